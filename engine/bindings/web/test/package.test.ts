// The package as a user gets it: packed, and installed into an empty project.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const project = mkdtempSync(join(tmpdir(), "cif-web-"));

function run(command: string, ...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(command, args, {
    cwd: project,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  assert.equal(status, 0, `${command} ${args.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

function snippets(page: string, language: string): string {
  const blocks = readFileSync(join(PACKAGE, page), "utf8").matchAll(/^```(\w*)\n(.*?)^```/gms);
  return [...blocks].flatMap(([, tag, code]) => (tag === language ? [code] : [])).join("\n");
}

before(() => {
  writeFileSync(join(project, "package.json"), JSON.stringify({ type: "module" }));
  run("npm", "install", "--offline", `./${run("npm", "pack", "--loglevel=error", PACKAGE).trim()}`);
});

after(() => rmSync(project, { recursive: true }));

test("the guide's snippets type-check and run", () => {
  writeFileSync(join(project, "guide.ts"), snippets("../../../docs/web.md", "ts"));
  run(
    join(PACKAGE, "node_modules/.bin/tsc"),
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "guide.ts",
  );
  assert.match(run(process.execPath, "guide.js"), /^(Ansel|Bríd): ./);
});

test("the README's snippet runs", () => {
  writeFileSync(join(project, "readme.js"), snippets("README.md", "js"));
  assert.match(run(process.execPath, "readme.js"), /^\w+: ./);
});

test("the conformance script resumes from its save as it played", () => {
  const script = join(PACKAGE, "test/conformance.mjs");
  const played = run(process.execPath, script, "play", "save");
  const resumed = run(process.execPath, script, "resume", "save");
  assert.match(resumed, /\tline\t/);
  assert.equal(resumed, played.slice(played.indexOf("\nsequel\n") + 1));
});
