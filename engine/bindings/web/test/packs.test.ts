import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, format, Rules, shippedFiles, World } from "cif-engine";
import { after, INN, only, rulesOf } from "./inn.ts";

test("a fault has a place and a mending, and keeps the pack from linking", () => {
  const source = "trait kind\ninfluence warmth = me.kimd";
  const { diagnostics, bytes } = compile([{ name: "inn", source }]);
  const { severity, file, line, column, replacement } = diagnostics[0] ?? assert.fail();
  assert.deepEqual(
    [severity, file, line, column, replacement],
    ["error", "inn.cif", 2, 23, "kind"],
  );
  assert.equal(bytes, undefined);
  assert.throws(() => rulesOf(source), /inn\.cif:2:23/);
});

test("a mod extends a compiled pack", () => {
  const { bytes } = compile([{ name: "inn", source: INN }]);
  assert.ok(bytes);
  const source = "extend influence goodwill { +10 }";
  const rules = new Rules([bytes, { name: "cheer", dependencies: ["inn"], source }]);
  const world = new World(rules, 2n ** 64n - 1n);
  assert.equal(world.addScene(rules.defaultScene() ?? ""), "inn");
  assert.equal(world.influence("goodwill", "ansel", "brid"), 12);
});

test("rules list what they declare", () => {
  const rules = rulesOf(INN);
  assert.deepEqual(
    [rules.scenes(), rules.influences(), rules.interactions(), rules.emotions()],
    [["inn"], ["goodwill"], ["greet"], ["shame"]],
  );
  assert.deepEqual(
    rules.facts().find(({ name }) => name === "friendly"),
    { name: "friendly", kind: "feeling", scope: "directed", min: -10, max: 10 },
  );
});

test("a folder saved on Windows gives the same pack as a clean one", () => {
  const manifest = '[pack]\nname = "inn"\n';
  const saved = Buffer.from(`\ufeff${INN.replaceAll("\n", "\r\n")}`, "utf16le");
  const clean = compile([{ files: { "pack.toml": manifest, "rules/inn.cif": INN } }]).bytes;
  assert.ok(clean);
  assert.deepEqual(
    compile([{ files: { "pack.toml": manifest, "rules\\inn.cif": saved } }]).bytes,
    clean,
  );
});

test("a shipped pack is found by name, as a dependency, and as sources", () => {
  const scenes = new Rules(["bannerlord"]).scenes();
  assert.notEqual(scenes.length, 0);
  assert.deepEqual(new Rules([{ files: shippedFiles("bannerlord") }]).scenes(), scenes);
  assert.deepEqual(
    new Rules([{ name: "empty", dependencies: ["bannerlord"], source: "" }]).scenes(),
    scenes,
  );
});

test("a language changes the words of the lines, and nothing else", () => {
  const rules = new Rules(["market"]);
  const [written, translated] = [null, "pt-BR"].map((language) => {
    const world = new World(rules, 1);
    world.setLanguage(language);
    world.addScene(rules.defaultScene() ?? "");
    return only("line", after(120_000, world));
  });
  assert.notDeepEqual(translated, written);
  assert.deepEqual(
    translated?.map(({ line }) => line),
    written?.map(({ line }) => line),
  );
});

test("what is no pack is refused", () => {
  assert.throws(() => new Rules(["bannerlrod"]), /no shipped pack is called `bannerlrod`/);
  assert.throws(() => new Rules("bannerlord" as never), /give an array/);
  assert.throws(() => new Rules([new Uint8Array(20)]), /not a cif pack/);
  assert.throws(() => new Rules([{ files: { "pack.toml": 5 as never } }]), /bad pack\.toml/);
});

test("format lays out a source, and refuses a broken one", () => {
  assert.equal(format("trait   kind,shy"), "trait kind, shy\n");
  assert.throws(() => format("trait {"), /1:/);
});

const DEEP: Record<string, (depth: number) => string> = {
  "formulas that use the one before": (depth) => chain(depth, "formula").join("\n"),
  "formulas that use the one after": (depth) => chain(depth, "formula").reverse().join("\n"),
  "influences that use the one after": (depth) => chain(depth, "influence").reverse().join("\n"),
  "a product": (depth) => `formula top = ${"me.kind * ".repeat(2 * depth)}1`,
  "a run of `else if`": (depth) =>
    `formula top = ${Array.from({ length: 2 * depth }, (_, n) => `if me.kind > ${n} then ${n} else `).join("")}1`,
};

function chain(depth: number, keyword: string): string[] {
  const name = (n: number): string => (n === depth ? "top" : `f${String(n).padStart(5, "0")}`);
  const links = Array.from(
    { length: depth },
    (_, n) => `${keyword} ${name(n + 1)} = ${name(n)} * me.kind`,
  );
  return [`${keyword} ${name(0)} = me.kind`, ...links];
}

for (const [shape, write] of Object.entries(DEEP)) {
  test(`${shape}: deep runs, and too deep is an error, not a trap`, () => {
    const world = new World(rulesOf(`trait kind\n${write(80)}`), 1);
    world.spawn({ id: "ansel", name: "Ansel", facts: { kind: 1 } });
    assert.equal(typeof world.evaluate("top", "ansel"), "number");
    const { diagnostics } = compile([{ name: "deep", source: `trait kind\n${write(10_000)}` }]);
    assert.equal(diagnostics[0]?.code, "too-deep");
  });
}
