import assert from "node:assert/strict";
import { test } from "node:test";
import { World, type WorldEvent } from "cif-engine";
import { after, INN, inn, only, rulesOf } from "./inn.ts";

const GREETING = { initiator: "ansel", receiver: "brid", interaction: "greet" };

test("an exchange comes as an approach, its lines and its outcome", () => {
  const world = inn();
  const exchange = world.startExchange(GREETING);
  world.advanceQuietly(30_000);
  const events = world.events();
  assert.deepEqual(
    events.map(({ kind }) => kind),
    ["approach", "line", "line", "exchange"],
  );
  assert.deepEqual(
    only("line", events).map(({ text }) => text),
    ["Good day, Bríd.", "And to you."],
  );
  const [ended] = only("exchange", events);
  assert.equal(ended?.exchange, exchange);
  assert.deepEqual(ended.changes, [
    { fact: "friendly", fact_kind: "feeling", subjects: ["brid", "ansel"], from: 0, to: 1 },
  ]);
  assert.equal(world.memories("brid")[0]?.outcome, "positive");
  assert.equal(world.record("inn")[0]?.initiator, "ansel");
  assert.deepEqual(world.acquaintances("brid"), ["ansel"]);
});

test("how time is sliced, and how events are taken, changes nothing", () => {
  const world = inn();
  const sliced: WorldEvent[] = [];
  for (let frame = 0; frame < 4800; frame++) {
    world.advance(12.5);
    for (let event = world.nextEvent(); event; event = world.nextEvent()) sliced.push(event);
  }
  assert.notEqual(sliced.length, 0);
  assert.deepEqual(sliced, after(60_000, inn()));
  assert.equal(world.talkTime(), 60_000);
});

test("facts of every scope, and beliefs, are set and read", () => {
  const world = inn();
  world.set("festival", [], true);
  world.set("unrest", "inn", 2.5);
  world.set("coins", "brid", 500);
  world.set("friendly", ["ansel", "brid"], -4);
  world.setBelief("brid", "friendly", ["ansel", "brid"], 3);
  assert.deepEqual(
    [world.get("festival", []), world.get("unrest", "inn"), world.get("coins", ["brid"])],
    [true, 2.5, 100],
  );
  assert.equal(world.belief("brid", "friendly", ["ansel", "brid"]), 3);
  assert.equal(world.influence("goodwill", "ansel", "brid"), -2);
  assert.equal(world.evaluate("goodwill", "brid", "ansel"), 2);
});

test("a game event runs its triggers, and the game carries out effects on its own facts", () => {
  const world = inn();
  world.report("brawl", "ansel", "inn", 3);
  const events = world.events();
  assert.equal(world.get("unrest", "inn"), 3);
  assert.equal(world.rumors("inn")[0]?.text, "Ansel started a fight");
  assert.deepEqual([only("effect", events)[0]?.to, world.get("coins", "ansel")], [15, 20]);
  world.grantEffects(true);
  world.report("brawl", "brid", "inn", 1);
  assert.equal(world.get("coins", "brid"), 15);
  world.setWorkLimit(1);
  world.report("brawl", "brid", "inn", 1);
  assert.equal(only("overrun", world.events()).length, 1);
});

test("an emotion carries the appraisal that raises it, and fades with the calendar", () => {
  const world = inn();
  world.advanceQuietly(1000);
  world.report("brawl", "ansel", "inn", 3);
  const [felt] = only("emotion", world.events());
  assert.ok(felt);
  assert.equal(rulesOf(INN).appraise(felt).emotion, "shame");
  assert.deepEqual(world.goals("ansel"), ["respect"]);
  assert.deepEqual(world.emotions("ansel"), [{ emotion: "shame", intensity: 0.5 }]);
  world.advanceCalendar(3_600_000);
  assert.deepEqual([world.emotions("ansel"), world.calendarTime()], [[], 3_600_000]);
});

test("characters come, move and die, and places join and sleep", () => {
  const world = inn();
  world.addPlace("mill", "The mill");
  world.connect("inn", "mill");
  world.spawn({ id: "dorn", name: "Dorn 勇", place: "mill", facts: { kind: -1 } });
  world.recall({ id: "dorn", name: "Another", place: "inn" });
  world.moveTo("brid", "mill");
  world.kill("ansel");
  world.setLive("mill", false);
  assert.deepEqual(world.character("dorn"), {
    id: "dorn",
    name: "Dorn 勇",
    place: "inn",
    is_player: false,
    exchange: null,
  });
  assert.deepEqual(
    [world.cast("mill"), world.roads("inn"), world.has("ansel")],
    [["brid"], ["mill"], false],
  );
  assert.deepEqual(world.places()[1], { id: "mill", name: "The mill", is_live: false });
  assert.equal(world.characters().length, 2);
});

test("a held exchange waits for the game, which may also break it off", () => {
  const world = inn();
  world.setPacing({ hold_approaches: true, hold_lines: true });
  const exchange = world.startExchange(GREETING);
  assert.equal(only("line", after(10_000, world)).length, 0);
  world.proceed(exchange);
  assert.equal(only("line", after(10_000, world)).length, 1);
  world.breakOff(exchange);
  assert.equal(only("broken_off", world.events())[0]?.reason, "interrupted");
});

test("the player starts an offer, and chooses an answer", () => {
  const world = inn();
  world.spawn({ id: "hero", name: "Hero", place: "inn", is_player: true });
  const [offer] = world.offers("brid", "hero");
  assert.ok(offer);
  world.startExchange(offer);
  world.advanceQuietly(10_000);
  const choice = world.prompt()?.choices.findIndex(({ text }) => text === "Go away.");
  assert.ok(choice !== undefined);
  world.choose(choice);
  world.advanceQuietly(10_000);
  assert.equal(only("exchange", world.events())[0]?.outcome, "negative");
  assert.equal(world.prompt(), null);
});

test("explanations give the clauses behind a score", () => {
  const world = inn();
  assert.equal(world.explainInfluence("goodwill", "ansel", "brid").score, 2);
  assert.equal(
    world.explainPair("ansel", "brid").candidates[0]?.shares[0]?.location.file,
    "inn.cif",
  );
  assert.equal(world.inclination("ansel", 0)?.interaction, "greet");
  world.keepExplanations(1);
  const exchange = world.startExchange(GREETING);
  world.advanceQuietly(30_000);
  const { chosen, ending } = world.explanation(exchange) ?? assert.fail();
  assert.deepEqual([chosen.score, chosen.response?.score, ending?.kind], [3, 2, "finished"]);
  assert.equal(world.explanation(exchange + 1), null);
});

test("a save made mid-sentence carries on as the world does", () => {
  const world = inn();
  world.startExchange(GREETING);
  world.advance(2050);
  const loaded = World.load(rulesOf(INN), world.save());
  assert.deepEqual(loaded.notes, []);
  assert.deepEqual(after(60_000, loaded.world), after(60_000, world));
  assert.throws(() => World.load(rulesOf(INN), world.save().slice(0, 40)), /cut short/);
});

test("a reload takes up new lines, and says what it did to the state", () => {
  const world = inn();
  world.set("coins", "brid", 90);
  const notes = world.reload(rulesOf(INN.replace("0..100", "0..50").replace("Good day", "Hail")));
  assert.match(notes.find(({ kind }) => kind === "clamped")?.text ?? "", /coins/);
  assert.equal(world.get("coins", "brid"), 50);
  assert.match(only("line", after(60_000, world))[0]?.text ?? "", /^Hail/);
});

test("a bad call throws an error that names the cause, and changes nothing", () => {
  const world = inn();
  const untyped = undefined as never;
  const refusals: [() => unknown, RegExp][] = [
    [() => world.kill("nobody_at_all"), /nobody has the id `nobody_at_all`/],
    [() => world.kill(5 as never), /expected a string/],
    [() => world.cast("attic"), /no place has the id `attic`/],
    [() => world.advance(-1), /bad time/],
    [() => world.advance(Number.NaN), /bad time/],
    [() => world.advance(1e18), /limit/],
    [() => world.set("coins", "brid", Number.NaN), /`coins` takes a number/],
    [() => world.set("coins", untyped, 1), /bad subjects/],
    [() => world.get("unrest", "brid"), /no place has the id `brid`/],
    [() => world.report("brawl", "ansel"), /takes 3 arguments/],
    [() => world.spawn({ id: "x", name: "X", plaec: "inn" } as never), /unknown field `plaec`/],
    [() => world.spawn({ id: "x", name: "X", facts: { knid: 1 } }), /`knid`/],
    [() => world.proceed(untyped), /bad exchange/],
    [() => world.setEarshot(9, ["brid"]), /no such exchange/],
    [() => world.choose(0.5), /bad choice/],
    [() => world.setWorkLimit(-1), /bad steps/],
    [() => world.setLanguage("no such tongue"), /not a language/],
    [() => new World(rulesOf(INN), -1), /bad seed/],
    [() => World.load(rulesOf(INN), "text" as never), /bad save/],
  ];
  const before = world.save();
  for (const [call, cause] of refusals) assert.throws(call, cause);
  assert.deepEqual(world.save(), before);
  world.free();
  assert.throws(() => world.advance(1), /moved value/);
});
