// Nine sliders, and the stages by which their appraisal becomes an emotion.

import type { Appraisal, Candidate, Rules, Verdict } from "cif-engine";
import { type Child, html, words } from "./dom.ts";
import { face } from "./face.ts";

const LEVELS = ["very_low", "low", "medium", "high", "very_high"] as const;
const SCALES: { [Variable in keyof Appraisal]: readonly Appraisal[Variable][] } = {
  unexpectedness: LEVELS,
  relevance: LEVELS,
  cause: ["self", "other", "chance"],
  probability: LEVELS,
  discrepancy: LEVELS,
  conduciveness: ["low", "high"],
  control: LEVELS,
  power: LEVELS,
  adjustment: LEVELS,
};
const VARIABLES = Object.keys(SCALES) as (keyof Appraisal)[];

export class AppraisalPanel {
  #rules: Rules | undefined;
  #appraisal: Appraisal = {
    unexpectedness: "high",
    relevance: "high",
    cause: "other",
    probability: "very_high",
    discrepancy: "high",
    conduciveness: "low",
    control: "high",
    power: "high",
    adjustment: "high",
  };
  readonly #sliders = html("div", { class: "sliders" });
  readonly #stages = html("ol", { class: "stages" });

  constructor(panel: HTMLElement) {
    panel.replaceChildren(this.#sliders, this.#stages);
    this.show(this.#appraisal);
  }

  /** Moves the sliders. */
  show(appraisal: Appraisal): void {
    this.#appraisal = appraisal;
    this.#sliders.replaceChildren(...VARIABLES.map((variable) => this.#slider(variable)));
    this.#judge();
  }

  judgeBy(rules: Rules): void {
    this.#rules = rules;
    this.#judge();
  }

  #judge(): void {
    const verdict = this.#rules?.appraise(this.#appraisal);
    if (verdict) this.#stages.replaceChildren(...stages(this.#appraisal, verdict));
  }

  #slider(variable: keyof Appraisal): HTMLElement {
    const scale: readonly string[] = SCALES[variable];
    const value = this.#appraisal[variable];
    const input = html("input", {
      type: "range",
      name: variable,
      max: scale.length - 1,
      value: scale.indexOf(value),
    });
    const reading = html("span", { class: "level" }, words(value));
    input.addEventListener("input", () => {
      const chosen = scale[input.valueAsNumber] ?? value;
      reading.textContent = words(chosen);
      this.#appraisal = { ...this.#appraisal, [variable]: chosen };
      this.#judge();
    });
    return html("label", {}, html("span", {}, variable), input, reading);
  }
}

function stages({ cause }: Appraisal, verdict: Verdict): HTMLElement[] {
  const result = html(
    "li",
    { class: "verdict", "data-emotion": verdict.emotion ?? "" },
    face({ id: "sitter", isWoman: false }, verdict.emotion),
    html("strong", {}, words(verdict.emotion ?? "no emotion")),
  );
  if (!verdict.is_relevant) return [stage("Relevance", "Too low to raise anything."), result];

  const candidates = verdict.candidates.toSorted((a, b) => a.distance - b.distance);
  const fitting = candidates
    .filter((it) => it.is_in_range && it.has_the_cause)
    .map((it) => it.emotion);
  return [
    stage("Relevance", "It matters enough to feel."),
    stage("Valence", `Rules out ${list(verdict.opposed)}.`),
    stage("Distance", "Nearest profile first.", ...candidates.map(distance)),
    stage("Cause", `Near enough, and caused by ${cause}: ${list(fitting)}.`),
    result,
  ];
}

function stage(name: string, remark: string, ...details: Child[]): HTMLElement {
  return html("li", {}, html("b", {}, name), " ", remark, ...details);
}

function distance({ emotion, distance, is_in_range }: Candidate): HTMLElement {
  return html(
    "div",
    { class: is_in_range ? "distance near" : "distance" },
    html("span", {}, words(emotion)),
    html("span", {}, html("i", { style: `width: ${25 * distance}%` })),
    html("span", { class: "amount" }, distance.toFixed(2)),
  );
}

function list(emotions: string[]): string {
  return emotions.map(words).join(", ") || "none";
}
