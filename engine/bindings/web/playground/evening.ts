// One run of a scene, and the panels that show it.

import {
  type Appraisal,
  type Fact,
  type Rules,
  type SourceLocation,
  World,
  type WorldEvent,
} from "cif-engine";
import { castOf } from "./cast.ts";
import { byId, clock, html, offer } from "./dom.ts";
import { drawGraph } from "./graph.ts";
import { Log } from "./log.ts";
import { Tavern } from "./tavern.ts";
import { why } from "./why.ts";

const KEPT_EXPLANATIONS = 1000;

/** What a click on the evening's panels asks of the rest of the page. */
export interface Surroundings {
  open(location: SourceLocation): void;
  showReasons(): void;
  showAppraisal(appraisal: Appraisal): void;
}

export class Evening {
  #facts: Fact[] = [];
  #picked: number | undefined;
  readonly #world: World;
  readonly #place: string;
  readonly #tavern: Tavern;
  readonly #log: Log;
  readonly #surroundings: Surroundings;

  constructor(rules: Rules, scene: string, seed: bigint, surroundings: Surroundings) {
    const world = new World(rules, seed);
    world.grantEffects(true);
    this.#place = world.addScene(scene) ?? "";
    this.#world = world;
    this.#surroundings = surroundings;
    const pick = (exchange: number): void => {
      this.#explain(exchange);
      surroundings.showReasons();
    };
    this.#tavern = new Tavern(byId("room"), pick);
    this.#log = new Log(byId("log"), {
      nameOf: this.#nameOf,
      onExchange: pick,
      onEmotion: surroundings.showAppraisal,
    });
    byId("place").textContent = world.places().find(({ id }) => id === this.#place)?.name ?? "";
    byId("why").replaceChildren(
      html("p", { class: "hint" }, "Click an exchange or a speech bubble."),
    );
    this.#adopt(rules);
  }

  advance(ms: number): void {
    this.#world.advance(ms);
    const events = this.#world
      .events()
      .filter(({ place }) => (place ?? this.#place) === this.#place);
    this.#show(events);
    if (events.length > 0) this.drawGraph();
  }

  /** Gives what the new rules did to the world. */
  reload(rules: Rules): string[] {
    const notes = this.#world.reload(rules);
    this.#adopt(rules);
    return notes.map(({ text }) => text);
  }

  drawGraph(): void {
    const { value } = byId<HTMLSelectElement>("tie");
    const fact = this.#facts.filter(isTie).find(({ name }) => name === value);
    drawGraph(byId("graph"), this.#world, castOf(this.#world, this.#facts, this.#place), fact);
  }

  end(): void {
    this.#world.free();
  }

  #adopt(rules: Rules): void {
    this.#world.keepExplanations(KEPT_EXPLANATIONS);
    this.#facts = rules.facts();
    offer(
      byId("tie"),
      this.#facts.filter(isTie).map(({ name }) => name),
      "friendly",
    );
    this.advance(0);
    this.drawGraph();
  }

  #show(events: WorldEvent[]): void {
    byId("clock").textContent = clock(this.#world.talkTime());
    this.#tavern.show(castOf(this.#world, this.#facts, this.#place), events);
    if (events.length > 0) this.#log.add(events);
    const picked = this.#picked ?? events.find((event) => event.kind === "exchange")?.exchange;
    if (picked !== undefined && events.some((it) => "exchange" in it && it.exchange === picked))
      this.#explain(picked);
  }

  #explain(exchange: number): void {
    this.#picked = exchange;
    this.#log.highlight(exchange);
    const reader = { nameOf: this.#nameOf, open: this.#surroundings.open };
    byId("why").replaceChildren(...why(this.#world.explanation(exchange), reader));
  }

  readonly #nameOf = (id: string): string =>
    this.#world.has(id) ? this.#world.character(id).name : id;
}

function isTie({ kind }: Fact): boolean {
  return kind === "feeling" || kind === "relation";
}
