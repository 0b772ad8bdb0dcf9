// The room: tables for two. Whoever starts an exchange takes the seat beside the other party, so
// each table has at most one conversation, and no bubble covers another.

import type { EventOf, WorldEvent } from "cif-engine";
import type { Person } from "./cast.ts";
import { button, html, words } from "./dom.ts";
import { face } from "./face.ts";

interface Conversation {
  approach: EventOf<"approach">;
  line?: EventOf<"line">;
  bubble?: HTMLElement;
}

export class Tavern {
  /** Seats `2n` and `2n + 1` share table `n`. */
  #seats: (string | undefined)[] = [];
  readonly #figures = new Map<string, HTMLElement>();
  readonly #conversations = new Map<number, Conversation>();
  readonly #tables = html("div");
  readonly #room: HTMLElement;
  readonly #onPick: (exchange: number) => void;

  constructor(room: HTMLElement, onPick: (exchange: number) => void) {
    this.#room = room;
    this.#onPick = onPick;
    room.replaceChildren(this.#tables);
  }

  show(cast: Person[], events: WorldEvent[]): void {
    this.#seat(cast);
    for (const event of events) this.#follow(event);
    this.#layTables();
    for (const person of cast) this.#draw(person);
    for (const conversation of this.#conversations.values()) this.#speak(conversation);
  }

  #seat(cast: Person[]): void {
    const present = new Set(cast.map(({ id }) => id));
    for (const [id, figure] of this.#figures) {
      if (present.delete(id)) continue;
      figure.remove();
      this.#figures.delete(id);
      this.#seats[this.#seats.indexOf(id)] = undefined;
    }
    for (const id of present) {
      const free = this.#seats.indexOf(undefined);
      if (free < 0) this.#seats.push(id, undefined);
      else this.#seats[free] = id;
    }
  }

  #follow(event: WorldEvent): void {
    if (event.kind === "approach") {
      const [from, host] = [
        this.#seats.indexOf(event.initiator),
        this.#seats.indexOf(event.receiver),
      ];
      if (from < 0 || host < 0) return;
      this.#seats[from] = this.#seats[host ^ 1];
      this.#seats[host ^ 1] = event.initiator;
      this.#conversations.set(event.exchange, { approach: event });
    } else if ("exchange" in event) {
      const conversation = this.#conversations.get(event.exchange);
      conversation?.bubble?.remove();
      if (conversation && event.kind === "line") {
        this.#conversations.set(event.exchange, { approach: conversation.approach, line: event });
      } else {
        this.#conversations.delete(event.exchange);
      }
    }
  }

  get #columns(): number {
    return Math.ceil(Math.sqrt(this.#seats.length / 2));
  }

  #layTables(): void {
    const count = this.#seats.length / 2;
    if (this.#tables.childElementCount === count) return;
    this.#room.style.setProperty("--columns", String(this.#columns));
    this.#room.style.setProperty("--rows", String(Math.ceil(count / this.#columns)));
    this.#tables.replaceChildren(
      ...Array.from({ length: count }, (_, table) =>
        this.#put(html("div", { class: "table" }), 2 * table),
      ),
    );
  }

  #put(element: HTMLElement, seat: number): HTMLElement {
    element.style.setProperty("--column", String((seat >> 1) % this.#columns));
    element.style.setProperty("--row", String(Math.floor((seat >> 1) / this.#columns)));
    element.style.setProperty("--side", String(seat & 1));
    return element;
  }

  #draw(person: Person): void {
    const figure =
      this.#figures.get(person.id) ?? this.#room.appendChild(html("div", { class: "figure" }));
    this.#figures.set(person.id, this.#put(figure, this.#seats.indexOf(person.id)));
    const emotion = person.emotion ?? "";
    if (figure.dataset.emotion === emotion) return;
    figure.dataset.emotion = emotion;
    figure.replaceChildren(
      face(person, person.emotion),
      html("span", { class: "name" }, person.name),
      html("span", { class: "feeling" }, words(emotion)),
    );
  }

  #speak(conversation: Conversation): void {
    const { approach, line } = conversation;
    if (!line) return;
    conversation.bubble ??= this.#room.appendChild(
      button(
        { class: `bubble ${line.tone}`, title: line.text },
        () => this.#onPick(approach.exchange),
        html("small", {}, words(approach.interaction)),
        html("span", {}, line.text),
      ),
    );
    this.#put(conversation.bubble, this.#seats.indexOf(line.speaker));
  }
}
