/** It leaves harness.js alone, which would start Chromium. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { startFirefox } from "./helpers/firefox.js";
import { DIST } from "./helpers/paths.js";
import { PLAYGROUND_POLICY, serve } from "./helpers/server.js";
import { eventually } from "./helpers/waiting.js";

const MISSPELT = `#!/bin/bash
#SBATCH --partiton=3090 -G 1 -c 4 --mem=32G -t 2:00:00
echo begun
sleep 3000`;

// biome-ignore lint/performance/useDomNodeTextContent: what is drawn is what counts
const textOf = (page, selector) => page.$eval(selector, (element) => element.innerText);
const shows = (page, selector, pattern) => eventually(() => textOf(page, selector), pattern);
const press = (page, name) => page.locator(`::-p-xpath(//*[self::button or self::a][.="${name}"])`).click();
const atRest = (page) => page.waitForSelector(".simulate:not([aria-busy])");

async function step(page, name) {
  const before = await textOf(page, ".story");
  await press(page, name);
  await eventually(async () => (await textOf(page, ".story")) !== before, true);
  await atRest(page);
}

test("in Firefox a script is mended, estimated, run, shared and kept", async (t) => {
  const site = await serve(t, { folders: { "/play/": DIST }, policy: PLAYGROUND_POLICY });
  const { browser, open } = await startFirefox(t);
  const page = await open(`${site.origin}/play/?load=quiet`);
  await shows(page, ".estimate", /Accepted/);

  await page.locator(".cm-content").click();
  const modifier = process.platform === "darwin" ? "Meta" : "Control";
  await page.keyboard.down(modifier);
  await page.keyboard.press("a");
  await page.keyboard.up(modifier);
  await page.keyboard.type(MISSPELT);
  await shows(page, ".findings", /--partiton/);
  await shows(page, ".estimate", /Refused/);
  await shows(page, ".cm-content", /sleep 3000/);
  // A fix is for the text that it was found in.
  await eventually(async () => {
    await (await page.$(".findings .stack > .button"))?.click();
    return textOf(page, ".cm-content");
  }, /--partition=3090/);
  await shows(page, ".estimate", /Accepted.*411\.24/s);
  await shows(page, ".days", /busy day\s+(now|\d)/);
  // The page works by itself, if more slowly, where its worker does not start.
  assert.ok(site.requests.some(({ path }) => path.endsWith("worker.js")));
  assert.equal(page.workers().length, 1);

  await press(page, "Submit");
  await atRest(page);
  await shows(page, ".queue", /Mine.*alice/s);
  for (let steps = 0; steps < 4 && !/COMPLETED/.test(await textOf(page, ".my-job")); steps++) {
    await step(page, "Step");
  }
  await shows(page, ".my-job", /COMPLETED.*begun/s);
  await step(page, "Step back");
  await shows(page, ".my-job", /RUNNING/);
  const paused = await textOf(page, ".clock");
  await press(page, "Play");
  await eventually(async () => (await textOf(page, ".clock")) !== paused, true);
  await press(page, "Pause");
  await atRest(page);

  await page.type(".terminal textarea", "echo kept $((6 * 7)) > note; cat note slurm-*.out\n");
  await shows(page, "[role=log]", /kept 42\nbegun/);
  await atRest(page);
  const seen = await textOf(page, ".my-job");

  await press(page, "Share");
  const link = await (await page.waitForSelector("dialog input")).evaluate((input) => input.value);
  const other = await open(link, await browser.createBrowserContext());
  await shows(other, ".notices", /shared session/);
  await shows(other, ".my-job", seen);
  await other.close();

  await page.bringToFront();
  await page.reload();
  await shows(page, ".my-job", seen);
  await page.type(".terminal textarea", "tr a-z A-Z < note\n");
  await shows(page, "[role=log]", /KEPT 42/);
  await press(page, "Compose");
  await shows(page, ".cm-content", /--partition=3090.*sleep 3000/s);
});
