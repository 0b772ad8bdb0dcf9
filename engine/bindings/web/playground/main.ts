// Wires the page: an edit is compiled, and whatever compiles is taken up by the running world.

import { Rules } from "cif-engine";
import { AppraisalPanel } from "./appraisal.ts";
import { compileAside } from "./compiler.ts";
import { byId, offer } from "./dom.ts";
import { Editor } from "./editor.ts";
import { Evening, type Surroundings } from "./evening.ts";
import { ORIGINALS, packsOf, Workspace } from "./workspace.ts";

const FRAME_MS = 100;
const TYPING_PAUSE_MS = 300;
const SKIP_MS = 60_000;
/** Long enough for the first words to have been spoken. */
const OPENING_MS = 8_000;
const TABS = ["why", "appraisal"] as const;

const scene = byId<HTMLSelectElement>("scene");
const seed = byId<HTMLInputElement>("seed");
const speed = byId<HTMLSelectElement>("speed");

addEventListener("error", ({ error }) => error && complain(error));

const workspace = new Workspace(() => {
  byId("unkept").hidden = false;
});
let edits = 0;
let checks = Promise.resolve();
const editor = new Editor(workspace, () => {
  const edit = ++edits;
  say("checking", "Checking…");
  setTimeout(() => check(edit), TYPING_PAUSE_MS);
});
const appraisal = new AppraisalPanel(byId("appraisal"));
const surroundings: Surroundings = {
  open: ({ pack, file, line }) => editor.open(`${pack}/${file}`, line),
  showReasons: () => showTab("why"),
  showAppraisal(felt) {
    appraisal.show(felt);
    showTab("appraisal");
  },
};
let rules: Rules | undefined;
let evening: Evening | undefined;

function say(state: "checking" | "running" | "faulty", text: string): void {
  byId("status").dataset.state = state;
  byId("status").textContent = text;
}

function complain(error: Error): void {
  say("faulty", error.message);
}

function showTab(shown: (typeof TABS)[number]): void {
  for (const tab of TABS) {
    byId(tab).hidden = tab !== shown;
    byId(`${tab}-tab`).ariaSelected = String(tab === shown);
  }
}

function restart(): void {
  if (!rules || !seed.reportValidity()) return;
  const next = new Evening(rules, scene.value, BigInt(seed.valueAsNumber), surroundings);
  evening?.end();
  evening = next;
  evening.advance(OPENING_MS);
}

/** Gives what the new rules did to the running world. */
function adopt(packs: Uint8Array): string[] {
  const next = new Rules([packs]);
  appraisal.judgeBy(next);
  rules?.free();
  rules = next;
  offer(scene, rules.scenes(), rules.defaultScene());
  if (evening) return evening.reload(rules);
  restart();
  return [];
}

/** Checks run one at a time, and one that a later edit has overtaken is dropped. */
function check(edit: number): void {
  const run = async (): Promise<void> => {
    if (edit !== edits) return;
    const { diagnostics, bytes } = await compileAside(packsOf(workspace.files));
    if (!bytes && !rules) {
      const original = await compileAside(packsOf(ORIGINALS));
      if (original.bytes) adopt(original.bytes);
    }
    if (edit !== edits) return;
    editor.report(diagnostics);
    if (bytes) say("running", ["Running these rules.", ...adopt(bytes)].join("\n"));
    else say("faulty", "The last rules without errors are still running.");
  };
  checks = checks.then(run).catch(complain);
}

for (const tab of TABS) byId(`${tab}-tab`).addEventListener("click", () => showTab(tab));
for (const control of [scene, seed]) control.addEventListener("change", restart);
byId("restart").addEventListener("click", restart);
byId("skip").addEventListener("click", () => evening?.advance(SKIP_MS));
byId("tie").addEventListener("change", () => evening?.drawGraph());
setInterval(() => evening?.advance(FRAME_MS * Number(speed.value)), FRAME_MS);
check(edits);
