/**
 * `node bench/page.js [MEASUREMENT...]` times what a user waits for, in Chromium, on the present dist/.
 * Each time is taken inside the page, from the input event until the result is in the DOM and laid out.
 */
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { DIST, withBrowser } from "./browser.js";
import { percentile, report, runChosen, skip } from "./report.js";
import { installStopwatch } from "./stopwatch.js";

/** @typedef {import("./browser.js").Page} Page */
/** @typedef {import("./browser.js").Open} Open */

const LONG_SCRIPT = readFileSync(new URL("long-script.sh", import.meta.url), "utf8").trimEnd();
const COST = ".estimate .headline > :first-child .figure";
const START = ".estimate .headline > :last-child .figure";
const WEEK_IN_MINUTES = 7 * 24 * 60;
/** In milliseconds: the gap between a quick typist's keys, and how long each play is watched. */
const KEY_GAP = 90;
const PLAY_LENGTH = 3000;
const KEYS = 100;

await withBrowser((open) =>
  runChosen({
    load: () => load(open),
    "one-file": oneFile,
    typing: () => typing(open),
    start: () => firstStart(open),
    week: () => week(open),
    play: () => play(open, "AISurrey"),
    "play-narval": () => play(open, "Narval"),
  }),
);

/** A first visit, with nothing cached. */
async function load(/** @type {Open} */ open) {
  const times = [];
  let addresses = [""];
  for (let visit = 0; visit < 5; visit++) {
    const page = await open("", (page) => page.addInitScript(installStopwatch, COST));
    const shown = await page.evaluate(() => stopwatch.firstShown);
    times.push(shown.time);
    addresses = shown.addresses;
  }
  const paths = addresses.map((address) => new URL(address).pathname).concat("index.html");
  const bytes = [...new Set(paths)].reduce((sum, path) => sum + gzippedSize(path), 0);
  const name = "First estimate";
  report({
    name: `${name}: shown after`,
    value: percentile(times, 0.5),
    unit: "ms",
    atMost: 1000,
    note: "median of 5 first visits",
  });
  report({ name: `${name}: downloaded, gzipped`, value: bytes / 1000, unit: "kB", atMost: 1000 });
}

function oneFile() {
  const [name, file] = ["The one-file page", join(DIST, "../dist-package/sandbatch.html")];
  if (existsSync(file)) report({ name, value: statSync(file).size / 1e6, unit: "MB", atMost: 6 });
  else skip(name, "run scripts/package first");
}

/** Every key is one that changes the answer: a digit of the time limit, or a letter that makes a finding. */
async function typing(/** @type {Open} */ open) {
  const page = await openLongScript(open);
  const places = [
    { name: "cost", line: "--time=", key: "0", changes: COST },
    { name: "checks", line: "$PBS_O_WORKDI", key: "R", changes: ".script .findings" },
  ];
  for (const { name, line, key, changes } of places) {
    await goToEndOf(page, line);
    const times = [];
    for (let count = 0; count < KEYS; count++) {
      times.push(await timed(page, { changes }, () => page.keyboard.press(count % 2 ? "Backspace" : key)));
      await page.waitForTimeout(KEY_GAP);
    }
    const note = `${times.length} keys, 100 lines, busy AISurrey; median ${percentile(times, 0.5).toFixed(1)} ms`;
    report({
      name: `Keystroke to ${name}, 95th percentile`,
      value: percentile(times, 0.95),
      unit: "ms",
      atMost: 16,
      note,
    });
  }
}

/** The start by time limits comes with the cost. This waits for the worker's forecast to take its place. */
async function firstStart(/** @type {Open} */ open) {
  const page = await openLongScript(open);
  await goToEndOf(page, "--time=");
  const times = [];
  for (const key of ["0", "Backspace", "5", "Backspace", "9"]) {
    const until = { changes: COST, selector: START, matches: "about|Likely" };
    times.push(await timed(page, until, () => page.keyboard.press(key)));
    await page.waitForTimeout(300);
  }
  const note = "slowest of 5 edits, busy AISurrey";
  report({
    name: "Keystroke to a first forecast start",
    value: Math.max(...times),
    unit: "ms",
    atMost: 500,
    note,
  });
}

/** A job that may not begin for a week, and "Until my job starts". Then steps back all over that week. */
async function week(/** @type {Open} */ open) {
  const page = await openLoaded(open, "?load=busy");
  await page.getByLabel("sbatch options").fill("--begin=now+7days");
  await submit(page);
  const atRest = { changes: ".clock", selector: ".simulate:not([aria-busy])" };
  const time = await timed(page, atRest, () => button(page, "Until my job starts").click());
  const scrubber = page.getByRole("slider", { name: "Simulated time" });
  const minutes = Number(await scrubber.inputValue());
  if (minutes < WEEK_IN_MINUTES) throw new Error(`Only ${minutes} minutes were simulated.`);
  report({
    name: "A week of busy AISurrey",
    value: time,
    unit: "ms",
    atMost: 1000,
    note: `${(minutes / 1440).toFixed(2)} days`,
  });

  await button(page, "Every event").click();
  const times = [];
  // Not a whole number of hours, so that they fall at all distances from the session's snapshots.
  for (let minute = WEEK_IN_MINUTES; minute > 0; minute -= 499) {
    await scrubber.fill(String(minute));
    await page.locator(atRest.selector).waitFor();
    // The first step may only go to the last event, which is on show already.
    await button(page, "Step back").click();
    times.push(await timed(page, { changes: ".simulate" }, () => button(page, "Step back").click()));
  }
  const note = `slowest of ${times.length} places; median ${percentile(times, 0.5).toFixed(1)} ms`;
  report({ name: "Step back in that week", value: Math.max(...times), unit: "ms", atMost: 50, note });
}

/** With the user's job submitted, at the speed that the page opens with and at its greatest. */
async function play(/** @type {Open} */ open, /** @type {string} */ site) {
  const page = await openLoaded(open, `?site=${site.toLowerCase()}&load=busy`);
  await submit(page);
  const speed = page.getByLabel("Speed");
  const fastest = await speed.locator("option").last().getAttribute("value");
  for (const value of [await speed.inputValue(), fastest]) {
    await speed.selectOption({ value: value ?? "" });
    const name = `Play, busy ${site} at ${await speed.locator(":checked").textContent()}`;
    await button(page, "Play").click();
    const { frames, moves, longestFrame, longTasks } = await page.evaluate(
      (length) => stopwatch.watchFrames(length, ".clock"),
      PLAY_LENGTH,
    );
    await button(page, "Pause").click();
    const perSecond = (/** @type {number} */ count) => Math.round((1000 * count) / PLAY_LENGTH);
    report({
      name: `${name}: frames`,
      value: perSecond(frames),
      unit: "a second",
      atLeast: 60,
      note: `the clock moved in ${perSecond(moves)}`,
    });
    report({
      name: `${name}: tasks over 50 ms`,
      value: longTasks,
      atMost: 0,
      note: `longest frame ${longestFrame.toFixed(0)} ms`,
    });
  }
}

/**
 * Milliseconds from the key or the click that `act` makes, until the page shows what `until` describes.
 * @param {Page} page
 * @param {import("./stopwatch.js").Until} until
 * @param {() => Promise<unknown>} act
 */
async function timed(page, until, act) {
  await page.evaluate((until) => stopwatch.arm(until), until);
  await act();
  return page.evaluate(() => stopwatch.result);
}

/** It waits until the worker has finished with the first script, as it would while a user looks around. */
async function openLoaded(/** @type {Open} */ open, /** @type {string} */ address) {
  const page = await open(address, (page) => page.addInitScript(installStopwatch, COST));
  await page.locator(".cm-editor").waitFor();
  await forecastDone(page);
  return page;
}

async function openLongScript(/** @type {Open} */ open) {
  const page = await openLoaded(open, "?load=busy");
  await page.getByRole("textbox", { name: "Job script" }).press("ControlOrMeta+a");
  await timed(page, { changes: COST }, () => page.keyboard.insertText(`${LONG_SCRIPT}\ncd $PBS_O_WORKDI`));
  await forecastDone(page);
  return page;
}

function forecastDone(/** @type {Page} */ page) {
  return page.locator('.estimate > [aria-busy="false"]:not(.alternatives)').waitFor();
}

/** Only the lines in sight are in the DOM, so it first goes to the nearer end of the script. */
async function goToEndOf(/** @type {Page} */ page, /** @type {string} */ text) {
  const index = `${LONG_SCRIPT}\n${text}`.split("\n").findIndex((line) => line.includes(text));
  await page.keyboard.press(index < 50 ? "ControlOrMeta+Home" : "ControlOrMeta+End");
  await page.locator(".cm-line", { hasText: text }).click();
  await page.keyboard.press("End");
  await page.waitForTimeout(KEY_GAP);
}

async function submit(/** @type {Page} */ page) {
  await button(page, "Submit").click();
  await page.locator(".simulate:not([aria-busy]) .job-figures").waitFor();
}

function button(/** @type {Page} */ page, /** @type {string} */ name) {
  return page.getByRole("button", { name, exact: true });
}

function gzippedSize(/** @type {string} */ path) {
  const file = readFileSync(join(DIST, path));
  return (path.endsWith(".gz") ? file : gzipSync(file)).length;
}
