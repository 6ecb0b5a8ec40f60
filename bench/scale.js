/**
 * A big cluster and a long run, in Chromium: `node bench/scale.js [snapshot] [arrays] [year]`.
 * Each time runs from a click or a key to the first frame that shows its result.
 */
import { statSync } from "node:fs";
import { withBrowser } from "./browser.js";
import { memoryOf, peakOfProcess, watchMemory } from "./memory.js";
import { narvalQueueFile } from "./narval-queue.js";
import { percentile, report, runChosen, skip } from "./report.js";

/** @typedef {import("playwright-core").Page} Page */

const WAITING = 20_000;
const MOST_MEGABYTES = 1000;
const PATIENCE = 300_000;
const VIEWS = ["Simulate", "Cluster", "Usage", "Learn", "Compose"];
const STEPS = 10;

await runChosen({ snapshot, arrays, year });

/** As many separate jobs of other users, from a snapshot of the real queue. */
async function snapshot() {
  // From a file, as a user gives it. The driver's way to hand over bytes takes seconds and 700 MB in the page.
  const file = narvalQueueFile(WAITING);
  await withPage("?site=narval&load=empty", async (page) => {
    await page.getByRole("link", { name: "Use today's real queue" }).click();
    const hasEstimate = () =>
      page.waitForFunction(() =>
        /in line for.*from a snapshot/.test(document.querySelector("main")?.textContent ?? ""),
      );
    const read = await timed(page, async () => {
      await page.locator("main input[multiple]").setInputFiles(file);
      await page.getByText(/running and 20,?000 waiting jobs/).waitFor();
    });
    const size = `${(statSync(file).size / 1e6).toFixed(0)} MB of scontrol's output`;
    report({ name: "Snapshot of 20,000 waiting: read", value: read, unit: "ms", note: size });
    const opened = await timed(page, () => press(page, "Use this queue").then(hasEstimate));
    report({ name: "Snapshot: open, to the estimate", value: opened, unit: "ms" });
    const reloaded = await timed(page, () => page.reload().then(hasEstimate));
    const stored = await page.evaluate(() => JSON.stringify(localStorage).length / 1e6);
    const note = `${stored.toFixed(1)} MB in the browser's storage`;
    report({ name: "Snapshot: reload, to the estimate", value: reloaded, unit: "ms", note });
    await press(page, "Submit");
    await use(page, "Snapshot");
  });
}

/** As many tasks of the user's own, on a typical day. */
async function arrays() {
  await withPage("?site=narval#simulate", async (page) => {
    await enter(page, "sudo -u admin sacctmgr -i modify user alice set MaxSubmitJobs=30000");
    const submit = "sbatch --array=1-7000 --time=12:00:00 --cpus-per-task=16 --wrap 'sleep 10h'";
    const submitted = await timed(page, () => enter(page, `for n in 1 2 3; do ${submit}; done`));
    const tasks = await enter(page, "squeue --me --array --noheader --states=PD --format=%i | wc -l");
    const note = `${Number.parseInt(tasks, 10).toLocaleString("en-GB")} wait`;
    report({ name: "Arrays of 21,000 tasks: submit", value: submitted, unit: "ms", note });
    await use(page, "Arrays");
  });
}

/** With a job of the user's own in each quarter. */
async function year() {
  await withPage("#simulate", async (page) => {
    for (const months of [3, 6, 9, 12]) {
      await enter(page, "sbatch --wrap hostname; sleep 92d");
      await showView(page, "Simulate");
      report({ name: `A year of AISurrey: memory after ${months} months`, ...(await memoryOf(page)) });
    }
  });
}

/** Goes through the views, the steps and the terminal, lets an hour pass, and says what that took. */
async function use(/** @type {Page} */ page, /** @type {string} */ name) {
  await showView(page, "Simulate");
  await page.getByRole("region", { name: "Queue" }).getByLabel("Partition").selectOption("");
  for (const label of ["Step", "Step back"]) {
    await press(page, "Every event");
    const times = [];
    while (times.length < STEPS)
      times.push(await timed(page, () => press(page, label).then(() => rest(page))));
    const note = `median of ${STEPS}; slowest ${Math.max(...times).toFixed(0)} ms`;
    report({ name: `${name}: ${label.toLowerCase()}`, value: percentile(times, 0.5), unit: "ms", note });
  }
  const listed = await timed(page, () => enter(page, "squeue"));
  report({ name: `${name}: squeue`, value: listed, unit: "ms" });
  const slept = await timed(page, () => enter(page, "sleep 1h"));
  report({ name: `${name}: sleep 1h`, value: slept, unit: "ms" });

  await showView(page, "Learn");
  const views = [];
  for (const view of VIEWS) {
    const time = await timed(page, () => showView(page, view));
    views.push({ view, time, elements: await page.locator("*").count() });
  }
  for (const [what, key, unit] of /** @type {const} */ ([
    ["switch view, slowest", "time", "ms"],
    ["elements in the page, most", "elements", ""],
  ])) {
    const [worst] = views.toSorted((a, b) => b[key] - a[key]);
    if (worst) report({ name: `${name}: ${what}`, value: worst[key], unit, note: worst.view });
  }
  // The worker is given time to replay all this, and to forecast from it.
  await page.waitForTimeout(5000);
  report({ name: `${name}: memory`, ...(await memoryOf(page)), atMost: MOST_MEGABYTES });
  const [peak, label] = [await peakOfProcess(page), `${name}: the tab's whole process, at its peak`];
  if (peak) report({ name: label, value: peak, unit: "MB", atMost: MOST_MEGABYTES });
  else skip(label, "only Linux tells");
}

/** @param {string} address @param {(page: Page) => Promise<void>} body */
function withPage(address, body) {
  return withBrowser(async (open) => {
    const page = await open(address, watchMemory);
    page.setDefaultTimeout(PATIENCE);
    await body(page);
  });
}

/** In milliseconds. */
async function timed(/** @type {Page} */ page, /** @type {() => Promise<unknown>} */ action) {
  const start = performance.now();
  await action();
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
  return performance.now() - start;
}

/** It skips Playwright's own wait for the button to keep still, which would count as the page's time. */
function press(/** @type {Page} */ page, /** @type {string} */ label) {
  return page
    .locator("button", { hasText: new RegExp(`^${label}$`) })
    .first()
    .dispatchEvent("click");
}

function rest(/** @type {Page} */ page) {
  return page.waitForFunction(() => document.querySelector(".simulate:not([aria-busy])"));
}

async function showView(/** @type {Page} */ page, /** @type {string} */ view) {
  const link = `nav a[href="#${view.toLowerCase()}"]`;
  await page.locator(link).first().dispatchEvent("click");
  await page.waitForFunction((link) => document.querySelector(`${link}[aria-current]`), link);
}

/** Types a command, and gives the last line of its output. */
async function enter(/** @type {Page} */ page, /** @type {string} */ command) {
  const [field, mark] = [page.locator(".terminal textarea"), `end-${Math.round(performance.now())}`];
  await field.fill(`${command}; echo ${mark}`);
  await field.press("Enter");
  const ending = await page.waitForFunction((mark) => {
    const lines = document
      .querySelector("[role=log]")
      ?.lastElementChild?.textContent?.slice(-500)
      .split("\n");
    return lines?.at(-2) === mark ? lines.slice(-3) : undefined;
  }, mark);
  return (await ending.jsonValue())?.[0] ?? "";
}
