import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const path = "syntaxes/cif.tmLanguage.json";
const engine = loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new Registry({
  onigLib: engine.then(() => ({ createOnigScanner, createOnigString })),
  loadGrammar: async () => parseRawGrammar(readFileSync(path, "utf8"), path),
});

/** A line, a piece of it, and how the innermost scope of that piece starts. */
const cases: [string, string, string][] = [
  ["secret game fact coins: number", "secret", "storage.modifier"],
  ["trait kind, généreux", "généreux", "entity.name"],
  ["status angry for 2m", "2m", "constant.numeric"],
  ["feeling friendly in -10..10", "..", "keyword.operator"],
  ["/// Goes by what I think.", "Goes", "comment.line.documentation"],
  ["    initiator { +1 }", "initiator", "keyword.control"],
  ["    initiator.angry = true", "initiator", "variable.language"],
  ["    met when me.rich", "met", "keyword.control"],
  ["    met(me, you) = true", "met", "entity.name.function"],
  ["    intent is warm", "intent", "variable.language"],
  ["    +1 when me.last", "last", "variable.other.property"],
  ['    [rude] "Oh. You."', "rude", "entity.name.tag"],
  ['    "A // when {you}."', "when", "string"],
  ['    "A // when {you}."', "you", "variable.language"],
  ['    "It is {always|ever} so."', "ever", "string"],
  ['    "{n: one = not a coin | other = coins}"', "not", "string"],
  ['    "Say \\"no\\"." when festival', "when", "keyword.control"],
  ['    "Never closed {you', "Never", "string"],
];

for (const [line, piece, scope] of cases) {
  test(`\`${piece}\` in \`${line.trim()}\` is ${scope}`, async () => {
    const grammar = await registry.loadGrammar("source.cif");
    assert(grammar);
    const { tokens, ruleStack } = grammar.tokenizeLine(line, INITIAL);
    const found = tokens.find((token) => token.endIndex > line.indexOf(piece))?.scopes.at(-1);
    assert(found?.startsWith(scope), `found ${found}`);
    assert.equal(ruleStack.depth, 1, "the next line must start afresh");
  });
}
