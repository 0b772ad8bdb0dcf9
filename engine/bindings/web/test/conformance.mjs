// The script of engine/bindings/conformance/README.md, which every host plays.

import { readFileSync, writeFileSync } from "node:fs";
import { Rules, World } from "cif-engine";

/** @import { Change, EventOf, Value, WorldEvent } from "cif-engine" */
/** @typedef {string | number | boolean | null | undefined} Field */

/** @param {Field[]} fields */
function print(...fields) {
  console.log("%s", fields.map((field) => field ?? "-").join("\t"));
}

/** @param {Value | undefined} value @returns {Field} */
function scaled(value) {
  return typeof value === "number" ? Math.round(value * 10_000) : value;
}

/** @param {EventOf<"approach" | "exchange" | "broken_off">} event @returns {Field[]} */
function parties({ exchange, initiator, receiver, interaction, intent, about }) {
  return [exchange, initiator, receiver, interaction, intent, about];
}

/** @param {Change} change @returns {Field[]} */
function change({ fact, subjects, from, to }) {
  return [fact, ...subjects, scaled(from), scaled(to)];
}

/** @param {WorldEvent} it @returns {Field[]} */
function fields(it) {
  switch (it.kind) {
    case "approach":
      return parties(it);
    case "line":
      return [it.exchange, it.speaker, it.listener, it.tone, it.line, it.text];
    case "prompt":
      return [it.exchange];
    case "exchange":
      return [...parties(it), it.outcome, ...it.changes.flatMap(change)];
    case "broken_off":
      return [...parties(it), it.reason];
    case "emotion": {
      const feeling = [it.character, it.emotion, scaled(it.intensity), it.lasts_ms];
      return [...feeling, it.culprit, it.source, it.goal, it.cause, it.adjustment];
    }
    case "rumor":
      return [
        it.step,
        it.id,
        it.topic,
        scaled(it.interest),
        it.is_lie,
        it.teller,
        it.hearer,
        it.text,
      ];
    case "effect":
      return change(it);
    case "emitted":
      return [it.event, ...Object.entries(it.arguments).flat().map(scaled)];
    case "moved":
      return [it.character, it.from];
    case "overrun":
      return [it.limit];
    case "dropped":
      return [it.count];
  }
}

/** @param {World} world @param {WorldEvent} event */
function answer(world, event) {
  if (event.kind === "approach" || event.kind === "line") {
    try {
      world.proceed(event.exchange);
    } catch {
      // It is not held.
    }
  } else if (event.kind === "prompt") {
    const choices = world.prompt()?.choices;
    if (!choices) return;
    print("choices", ...choices.map(({ text }) => text));
    world.choose(choices.length - 1);
  } else if (event.kind === "effect" && event.subjects.length === 1) {
    if (event.subjects.every((id) => world.has(id)))
      world.set(event.fact, event.subjects, event.to ?? null);
  }
}

/** @param {World} world @param {number} frames */
function run(world, frames) {
  for (let frame = 0; frame < frames; frame++) {
    world.advance(250);
    for (let event = world.nextEvent(); event; event = world.nextEvent()) {
      print(event.t, event.kind, event.place, ...fields(event));
      answer(world, event);
    }
  }
}

/** @param {Rules} rules @returns {World} */
function opening(rules) {
  const world = new World(rules, 7);
  const [place, culture] = ["tavern", "sturgia"];
  world.addScene("tavern");
  world.spawn({
    id: "hero",
    name: "Ætta 勇",
    place,
    is_player: true,
    facts: { culture, gold: 120 },
  });
  world.spawn({ id: "raider", name: "Ragna", place, facts: { culture, valor: 1.5 } });
  world.addPlace("village", "Odrysa");
  world.connect(place, "village");
  world.set("friendly", ["irene", "raider"], -2.5);
  run(world, 240);
  world.report("raid", "raider", "village");
  const [offer] = world.offers("hero", "irene");
  if (offer) world.startExchange(offer);
  run(world, 1201);
  return world;
}

/** @param {World} world */
function sequel(world) {
  print("sequel");
  world.setPacing({ hold_approaches: false, hold_lines: false });
  run(world, 240);
  world.advanceCalendar(24 * 60 * 60 * 1000);
  world.moveTo("raider", "village");
  world.kill("pell");
  world.setPacing({ hold_approaches: true, hold_lines: true });
  run(world, 1200);
  print(
    "end",
    scaled(world.influence("goodwill", "irene", "raider")),
    scaled(world.get("gold", "hero")),
  );
}

/** @param {Rules} rules @param {number} frameMs */
function timeTavern(rules, frameMs) {
  let [events, best] = [0, Number.POSITIVE_INFINITY];
  for (let round = 0; round < 9; round++) {
    const world = new World(rules, 7);
    world.addScene("tavern");
    const start = performance.now();
    for (let time = 0; time < 3_600_000; time += frameMs) {
      world.advance(frameMs);
      events += world.events().length;
    }
    best = Math.min(best, performance.now() - start);
    world.free();
  }
  print(events, best.toFixed(1));
}

const [mode, argument = ""] = process.argv.slice(2);
const rules = new Rules(["bannerlord"]);
if (mode === "play") {
  const world = opening(rules);
  writeFileSync(argument, world.save());
  sequel(world);
} else if (mode === "resume") {
  sequel(World.load(rules, readFileSync(argument)).world);
} else if (mode === "time" && Number(argument) > 0) {
  timeTavern(rules, Number(argument));
} else {
  console.error("usage: conformance.mjs play FILE | resume FILE | time FRAME_MS");
  process.exitCode = 2;
}
