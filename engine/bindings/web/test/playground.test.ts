// The playground in headless Chromium. The world is paused and stepped, so that nothing races.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { context } from "esbuild";
import { chromium, type Page } from "playwright-core";

const PATIENCE_MS = 120_000;
const MARKUP = "<img src=x onerror=alert(1)><b>Hail</b>";
/** It outbids whatever the shipped pack offers. */
const MOD = `interaction zz_hail {
    initiator { +1000 }
    receiver { +1000 }
    thresholds 0..1
}
dialog zz_hail {
    "${MARKUP}"
    [positive] "${MARKUP}"
    [neutral] "${MARKUP}"
    [negative] "${MARKUP}"
}
`;

const server = await context({});
const { port } = await server.serve({
  host: "127.0.0.1",
  port: 0,
  servedir: fileURLToPath(new URL("../site", import.meta.url)),
});
const browser = await chromium.launch({
  executablePath: execFileSync("which", [process.env.CHROMIUM ?? "chromium"], {
    encoding: "utf8",
  }).trim(),
});

after(() => Promise.all([browser.close(), server.dispose()]));

/** Runs a test on a page of its own, which must raise no error. */
function visit(name: string, use: (page: Page) => Promise<void>): void {
  test(name, async (run) => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    run.after(() => page.close());
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(`http://127.0.0.1:${port}/`);
    await settled(page, "running");
    await use(page);
    assert.deepEqual(errors, []);
  });
}

async function settled(page: Page, state: "running" | "faulty"): Promise<void> {
  const status = page.locator('#status:not([data-state="checking"])');
  assert.equal(
    await status.getAttribute("data-state"),
    state,
    await page.locator(".source").innerText(),
  );
}

async function write(page: Page, source: string, state: "running" | "faulty"): Promise<void> {
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(source);
  await page.locator("#file option:checked", { hasText: "edited" }).waitFor({ state: "attached" });
  await settled(page, state);
}

async function pause(page: Page): Promise<void> {
  await page.selectOption("#speed", "paused");
  await page.click("#restart");
}

async function skipUntil(page: Page, selector: string): Promise<void> {
  for (let minute = 0; minute < 30; minute++) {
    if (await page.locator(selector).count()) return;
    await page.click("#skip");
  }
  assert.fail(`half an hour passed without ${selector}`);
}

visit("the tavern runs by itself, with speech, faces and a graph", async (page) => {
  const time = await page.innerText("#clock");
  await page.locator("#clock", { hasNotText: time }).waitFor();
  await pause(page);
  await skipUntil(page, ".bubble");
  await skipUntil(page, '.figure:not([data-emotion=""])');
  await skipUntil(page, "#graph .tie");
  assert.equal(await page.locator("#graph .node").count(), await page.locator(".figure").count());
});

visit("an edit reaches the running world, and its markup stays text", async (page) => {
  await pause(page);
  await page.click("#skip");
  const time = await page.innerText("#clock");
  await write(page, MOD, "running");
  assert.equal(await page.innerText("#clock"), time);
  await skipUntil(page, '.bubble:has-text("zz hail")');
  assert.equal(
    await page.locator(".bubble", { hasText: "zz hail" }).first().locator("span").textContent(),
    MARKUP,
  );
  assert.equal(await page.locator("#room img, #log img").count(), 0);
});

visit("a click on an exchange shows its clauses, and leads to their source", async (page) => {
  await write(page, MOD, "running");
  await pause(page);
  await page.click("#skip");
  await page.locator('#log [data-ending="positive"]', { hasText: "zz hail" }).last().click();
  assert.match(await page.innerText("#why"), /chose zz hail.*answer was positive/s);
  const clause = page.locator("#why > section > details", { hasText: "+1000.00" }).last();
  await clause.locator("summary").click();
  await clause.getByText("my_mod.cif:3").click();
  await page.locator(".cm-activeLine", { hasText: "receiver { +1000 }" }).waitFor();
});

visit("a fault is marked where it is while the world plays on, and can be mended", async (page) => {
  await write(page, 'trait zesty\nphrase zz { "😀" when me.zesti > 0 }\n', "faulty");
  assert.equal(await page.innerText(".cm-lintRange-error"), "zesti");
  assert.match(await page.innerText("#problems"), /my_mod\.cif:2.*zesty/s);
  await page.locator("#clock", { hasNotText: await page.innerText("#clock") }).waitFor();
  await page.locator(".cm-content").press("ControlOrMeta+Shift+KeyM");
  await page.locator(".cm-panel-lint .cm-diagnosticAction").click();
  await settled(page, "running");
  assert.match(await page.innerText(".cm-content"), /me\.zesty/);
});

visit("edits survive a reload, even faulty ones, until they are reverted", async (page) => {
  await write(page, "trait half writ", "faulty");
  await page.reload();
  await settled(page, "faulty");
  assert.equal(await page.innerText(".cm-content"), "trait half writ");
  assert.notEqual(await page.locator(".figure").count(), 0);
  await page.click("#revert");
  await page.reload();
  await settled(page, "running");
});

visit("the format button lays out the file", async (page) => {
  await write(page, "trait   zesty,zany", "running");
  await page.click("#format");
  assert.match(await page.innerText(".cm-content"), /^trait zesty, zany/);
});

visit("each emotion has a face of its own, and a felt one sets the sliders", async (page) => {
  await pause(page);
  await skipUntil(page, "#log .emotion");
  const felt = page.locator("#log .emotion").last();
  await felt.click();
  const verdict = page.locator(".verdict");
  assert.equal(await verdict.getAttribute("data-emotion"), await felt.getAttribute("data-emotion"));

  // The six profiles of the thesis, each as the positions of the nine sliders.
  const profiles = {
    happiness: "122411224",
    pride: "230421223",
    sadness: "232420002",
    fear: "331330101",
    rage: "231430333",
    shame: "230420222",
  };
  const faces = new Set<string>();
  for (const [emotion, positions] of Object.entries(profiles)) {
    for (const [index, slider] of (await page.getByRole("slider").all()).entries())
      await slider.fill(positions.charAt(index));
    assert.equal(await verdict.getAttribute("data-emotion"), emotion);
    faces.add(await verdict.locator(".face").innerHTML());
  }
  assert.equal(faces.size, 6);
  await page.fill('[name="relevance"]', "0");
  assert.match(await page.innerText(".stages"), /Too low.*no emotion/s);
});
