// Why an exchange happened, and why it went as it did: each score, clause by clause.

import type {
  Breakdown,
  Change,
  ExchangeExplanation,
  Grounds,
  Possibility,
  Share,
  SourceLocation,
  Value,
} from "cif-engine";
import { button, type Child, html, signed, words } from "./dom.ts";

const RUNNERS_UP = 3;

export interface Reader {
  nameOf(id: string): string;
  open(location: SourceLocation): void;
}

export function why(explanation: ExchangeExplanation | null, reader: Reader): HTMLElement[] {
  if (!explanation)
    return [html("p", { class: "hint" }, "The reasons for this one are no longer kept.")];
  const { initiator, chosen, intents, passed_over } = explanation;
  const { nameOf } = reader;
  const chance = intents.find(({ intent }) => intent === chosen.intent)?.chance ?? 1;
  const runnerUp = (it: Possibility): HTMLElement =>
    row(it.score, `${words(it.interaction)} with ${nameOf(it.receiver)}`);
  return [
    html(
      "section",
      {},
      html("h3", {}, `${nameOf(initiator)} chose `, html("em", {}, words(chosen.interaction))),
      hint(
        `Score ${signed(chosen.score)}. Intent: ${words(chosen.intent)} (${Math.round(100 * chance)}% likely).`,
      ),
      ...shares(chosen, reader),
      html("h4", {}, "Passed over"),
      ...passed_over.slice(0, RUNNERS_UP).map(runnerUp),
    ),
    html("section", {}, ...answer(chosen, reader), ...ending(explanation, reader)),
  ];
}

function answer({ receiver, response }: Possibility, reader: Reader): HTMLElement[] {
  const name = reader.nameOf(receiver);
  if (!response) return [html("h3", {}, `${name} has not answered`)];
  const { score, lower, upper, outcome } = response;
  return [
    html("h3", {}, `${name}’s answer was `, html("em", { "data-ending": outcome }, outcome)),
    hint(`Score ${signed(score)}. Neutral is from ${lower} to ${upper}.`),
    ...shares(response, reader),
  ];
}

function ending({ ending }: ExchangeExplanation, reader: Reader): HTMLElement[] {
  if (!ending) return [];
  if (ending.kind === "broken_off") return [html("h4", {}, `Broken off: ${ending.reason}`)];
  const change = ({ fact, subjects, from, to }: Change): HTMLElement =>
    reading(`${fact}(${subjects.map(reader.nameOf).join(", ")})`, `${brief(from)} → ${brief(to)}`);
  return [html("h4", {}, "What changed"), ...ending.changes.map(change)];
}

/** Those that count for something, the weightiest first. */
function shares({ shares }: Breakdown, reader: Reader): HTMLElement[] {
  const counted = shares.filter(({ amount }) => amount !== 0);
  return counted
    .sort((a, b) => Math.abs(b.amount) - Math.abs(a.amount))
    .map((it) => share(it, reader));
}

function share(share: Share, reader: Reader): HTMLElement {
  const { amount, text, doc, location, matches } = share;
  const matched = (matches?.listed ?? []).map((match) =>
    row(match.amount, match.values.map((value) => reader.nameOf(String(value))).join(", ")),
  );
  return html(
    "details",
    {},
    html("summary", {}, row(amount, html("code", {}, text))),
    ...(doc ? [hint(doc)] : []),
    ...matched,
    ...grounds(share, reader),
    button({ class: "link" }, () => reader.open(location), `${location.file}:${location.line}`),
  );
}

function grounds({ readings, influences }: Grounds, reader: Reader): HTMLElement[] {
  return [
    ...readings.map(({ text, value }) => reading(text, brief(value))),
    ...influences.flatMap((influence) => shares(influence, reader)),
  ];
}

function row(amount: number, label: Child): HTMLElement {
  const tone = amount < 0 ? "cold" : "warm";
  return html(
    "span",
    { class: "row" },
    html("span", { class: `amount ${tone}` }, signed(amount)),
    label,
  );
}

function reading(text: string, value: string): HTMLElement {
  return html("p", { class: "reading" }, html("code", {}, text), html("span", {}, value));
}

function hint(text: string): HTMLElement {
  return html("p", { class: "hint" }, text);
}

function brief(value: Value | undefined): string {
  return typeof value === "number" ? String(Number(value.toFixed(2))) : String(value ?? "none");
}
