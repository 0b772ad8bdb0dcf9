// What has been said and felt. An exchange leads to its reasons, and an emotion to its appraisal.

import type { Appraisal, WorldEvent } from "cif-engine";
import { button, type Child, clock, html, words } from "./dom.ts";

const MAX_ENTRIES = 200;

export interface Readers {
  nameOf(id: string): string;
  onExchange(exchange: number): void;
  onEmotion(appraisal: Appraisal): void;
}

export class Log {
  readonly #list: HTMLElement;
  readonly #readers: Readers;

  constructor(list: HTMLElement, readers: Readers) {
    this.#list = list;
    this.#readers = readers;
    list.replaceChildren();
  }

  add(events: WorldEvent[]): void {
    const list = this.#list;
    // A list that moves under the pointer is hard to click.
    const follows = !list.matches(":hover");
    for (const event of events) this.#note(event);
    while (list.childElementCount > MAX_ENTRIES) list.firstElementChild?.remove();
    if (follows) list.scrollTop = list.scrollHeight;
  }

  highlight(exchange: number): void {
    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.#entry(exchange)?.setAttribute("aria-current", "true");
  }

  #note(event: WorldEvent): void {
    const { nameOf, onExchange, onEmotion } = this.#readers;
    const heading = (...parts: Child[]): HTMLElement =>
      html("span", { class: "heading" }, html("time", {}, clock(event.t)), ...parts);
    if (event.kind === "approach") {
      const parties = html("b", {}, `${nameOf(event.initiator)} → ${nameOf(event.receiver)}`);
      const attributes = { class: "exchange", "data-exchange": event.exchange };
      this.#list.append(
        button(
          attributes,
          () => onExchange(event.exchange),
          heading(parties, words(event.interaction)),
        ),
      );
    } else if (event.kind === "line") {
      this.#entry(event.exchange)?.append(html("q", {}, event.text));
    } else if (event.kind === "exchange" || event.kind === "broken_off") {
      this.#entry(event.exchange)?.setAttribute(
        "data-ending",
        "outcome" in event ? event.outcome : event.kind,
      );
    } else if (event.kind === "emotion") {
      const remark = `${nameOf(event.character)} feels ${words(event.emotion)}`;
      this.#list.append(
        button(
          { class: "emotion", "data-emotion": event.emotion },
          () => onEmotion(event),
          heading(remark),
        ),
      );
    } else if (event.kind === "overrun") {
      const rules = event.rules.map(([name]) => name).join(", ");
      this.#list.append(html("p", { class: "error" }, heading(`${event.limit}: ${rules}`)));
    }
  }

  #entry(exchange: number): Element | null {
    return this.#list.querySelector(`[data-exchange="${exchange}"]`);
  }
}
