import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import {
  assertAccessible,
  button,
  downloaded,
  EMPTY,
  eventually,
  field,
  pageTest,
  pasteScript,
  region,
  scriptText,
  shows,
  showView,
  stored,
} from "./harness.js";

const panel = (page) => region(page, "Lesson");
const link = (page, name) => page.getByRole("link", { name, exact: true });
const step = (page, title) => shows(panel(page).locator("[aria-current=step] h3, .lesson-end h3"), title);

/** Tabs until the focus is on `target`, and presses Enter. */
async function choose(page, target, key = "Tab") {
  const element = await target.elementHandle();
  for (let presses = 0; !(await element.evaluate((it) => it === document.activeElement)); presses++) {
    assert.ok(presses < 80, `The keyboard does not reach ${target}`);
    await page.keyboard.press(key);
  }
  await page.keyboard.press("Enter");
}

/** The lesson has put the focus in the terminal. */
async function type(page, ...lines) {
  for (const line of lines) {
    await page.locator(".terminal textarea:focus").waitFor();
    await page.keyboard.insertText(line);
    await page.keyboard.press("Enter");
  }
}

async function openFile(page, name, fileName, text) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, name).click()]);
  await chooser.setFiles({ name: fileName, mimeType: "text/plain", buffer: Buffer.from(text) });
}

pageTest(
  "a newcomer completes three lessons by keyboard alone, and keeps their progress",
  EMPTY,
  async (page) => {
    const ownScript = await scriptText(page);
    await choose(page, link(page, "Take the one-hour course"));
    await choose(page, link(page, "Start the course"));

    await step(page, /Copy your project/);
    await choose(page, button(page, "Put it in the terminal"), "Shift+Tab");
    await type(page, "", "yes", "");
    await step(page, /Log in/);
    await type(page, "ssh alice@aisurrey-submit01.surrey.ac.uk", "", "sbatch project/job.sh");
    await step(page, /Lesson complete/);
    await choose(page, link(page, "Next lesson"), "Shift+Tab");

    await step(page, /List the partitions/);
    await type(page, "sinfo");
    await step(page, /Find a free node/);
    await type(page, "srun hostname");
    await shows(panel(page), /not one of the four/);
    await type(page, "srun -p rtx5000 true");
    await step(page, /Lesson complete/);
    await choose(page, link(page, "Next lesson"), "Shift+Tab");

    await step(page, /Submit the script/);
    await choose(page, button(page, "Submit"), "Shift+Tab");
    await step(page, /Let it finish/);
    await choose(page, button(page, "Skip to its end"));
    await step(page, /Read its output/);
    await page.reload();
    await step(page, /Read its output/);
    await type(page, "cat hello.out");
    await choose(page, button(page, "Go to the script"), "Shift+Tab");
    await page.locator(".cm-content:focus").waitFor();
    for (const key of ["Control+Home", "End", "Enter"]) await page.keyboard.press(key);
    await page.keyboard.insertText("#SBATCH -c 4");
    await choose(page, button(page, "Submit"));
    await choose(page, button(page, "Skip to its end"), "Shift+Tab");
    await step(page, /Lesson complete/);
    assert.match(page.url(), /\?lesson=first-job#simulate$/);
    await choose(page, button(page, "Leave the lesson"), "Shift+Tab");

    const tally = page.locator(".tally");
    await shows(tally, /3 of 10 done/);
    const exported = await downloaded(page, "Export progress");
    await showView(page, "Compose");
    assert.equal(await scriptText(page), ownScript);
    assert.equal(await link(page, "Take the one-hour course").count(), 0);

    await pasteScript(page, "#!/bin/bash\n# my secret\n");
    await showView(page, "Learn");
    await button(page, "Reset this laptop").click();
    await shows(tally, /0 of 10 done/);
    assert.doesNotMatch(JSON.stringify(await stored(page)), /secret|first-job/);
    await openFile(page, "Import progress", "notes.json", "[]");
    await shows(page.getByRole("alert"), /notes.json was not imported/);
    await openFile(page, "Import progress", exported.name, exported.text);
    await shows(tally, /3 of 10 done/);
  },
);

const OWN_LESSON = `format = 1
title = "Our <b>own</b>"
files."a.sh" = "#!/bin/bash\\n#SBATCH --time=5\\nsleep 1m\\n"
[[step]]
title = "Run it"
open = "a.sh"
text = '''
<script>window.hacked = 1</script>

<img src=x onerror="window.hacked = 1"> [bad](javascript:window.hacked=1) ![far](https://example.org/a.png)
[good](https://example.org/)

${"> ".repeat(5000)}deep
'''
goal = "job state=COMPLETED limit=10m"
solution = "set --time=10\\nsubmit\\nwait"
`;

pageTest(
  "a trainer opens their own lesson, and sends a course that ends with a take-away",
  EMPTY,
  async (page) => {
    await page.context().route("**/ours/one.toml", (route) => route.fulfill({ body: OWN_LESSON }));
    await showView(page, "Learn");
    await openFile(page, "Open a lesson file", "bad.toml", OWN_LESSON.replace("limit=", "limt="));
    await shows(page.getByRole("alert"), /bad.toml cannot be opened: line 15: `limt` .* `limit`/);

    await openFile(page, "Open a lesson file", "ours.toml", OWN_LESSON);
    await shows(panel(page), /Our <b>own<\/b>[\s\S]*<script>window.hacked[\s\S]*deep/);
    assert.equal(await panel(page).locator("script, img, b").count(), 0);
    assert.deepEqual(await panel(page).getByRole("link").allInnerTexts(), ["good"]);
    assert.equal(await page.evaluate(() => window.hacked), undefined);
    await button(page, "Leave the lesson").click();

    await page.getByText("Choose and order a course").click();
    const removers = page.getByRole("button", { name: /^Remove / });
    for (let left = 10; left > 0; left--) await removers.first().click();
    await field(page, "A lesson's link").fill("ours/one.toml");
    await button(page, "Add to my course").click();
    await field(page, "Add a lesson").selectOption("budget");
    await button(page, "Move What a job costs up").click();
    await page.getByRole("link", { name: /\?course=budget,ours%2Fone.toml#learn$/ }).click();
    await shows(page.getByRole("list", { name: "The course" }), /What a job costs[\s\S]*Our <b>own/);

    await link(page, "Our <b>own</b>").click();
    await shows(panel(page), /Lesson 2 of 2/);
    await button(page, "Submit").click();
    await button(page, "Skip to its end").click();
    await shows(panel(page), /its time limit is 5 min, and the goal needs 10 min/);
    await button(page, "Back a step").click();
    await shows(page.locator(".my-job"), /none yet/);
    await button(page, "Show the solution").click();
    await button(page, "Do it for me").click();
    await link(page, "Get your script and cheat sheet").click();

    assert.match((await downloaded(page, "Download your script")).text, /--time=10\n/);
    const sheet = await downloaded(page, "Download the cheat sheet");
    assert.match(sheet.text, /aisurrey-submit01.surrey.ac.uk[\s\S]*https:\/\/aisurrey-ondemand.surrey.ac.uk/);
    await assertAccessible(page);
    const printed = (await page.pdf({ format: "A4" })).toString("latin1");
    assert.equal(printed.match(/\/Type \/Page\b/g).length, 1);

    await button(page, "Reset the lesson").click();
    await step(page, /Run it/);
    assert.match(await scriptText(page), /--time=5\n/);
  },
);

/** Lets a test run the demo's timers by hand, and weigh the Wasm's memory. */
function takeTimers() {
  const [interval, timeout] = [window.setInterval, window.setTimeout];
  window.setInterval = (run, delay) => {
    if (delay === 100) window.nextFrame = run;
    return interval(run, delay === 100 ? 1e9 : delay);
  };
  window.setTimeout = (run, delay, ...rest) => {
    if (delay === 60_000) window.passMinute = run;
    return timeout(run, delay, ...rest);
  };
  const buffer = Object.getOwnPropertyDescriptor(WebAssembly.Memory.prototype, "buffer").get;
  Object.defineProperty(WebAssembly.Memory.prototype, "buffer", {
    get() {
      window.wasmBytes = () => buffer.call(this).byteLength;
      return buffer.call(this);
    },
  });
}

/** Lets a quiet minute pass, and presses a key the moment that the caption is back. It gives the caption. */
function pressAsDemoReturns() {
  // After a drawing that seems slow, Yew lets events in before it runs any effect.
  const now = Date.now;
  let late = 0;
  Date.now = () => now() + 20 * late++;
  return new Promise((done) => {
    new MutationObserver((_, observer) => {
      const caption = document.querySelector(".caption");
      if (!caption) return;
      observer.disconnect();
      Date.now = now;
      window.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
      done(caption.textContent);
    }).observe(document.body, { childList: true, subtree: true });
    window.passMinute();
  });
}

pageTest(
  "the demo loops without growing, hands over, comes back and saves nothing",
  { ...EMPTY, before: (page) => page.addInitScript(takeTimers) },
  async (page) => {
    const before = await stored(page);
    await page.goto(`${page.url().split("#")[0]}#demo`);
    const caption = page.locator(".demo .caption");
    await shows(caption, /Researchers take turns/);
    await page.waitForFunction(() => window.nextFrame);

    const scenes = ["backfill", "preemption"].map((name) => `../../static/lessons/demo-${name}.toml`);
    const texts = await Promise.all(scenes.map((path) => readFile(new URL(path, import.meta.url), "utf8")));
    const captions = texts.flatMap((text) => [...text.matchAll(/^text = "(.*)"/gm)].map((match) => match[1]));
    const playRound = () =>
      page.evaluate(async () => {
        const caption = () => document.querySelector(".caption").textContent;
        const seen = [caption()];
        while (seen.length === 1 || seen.at(-1) !== seen[0]) {
          for (let frame = 0; frame < 10; frame++) window.nextFrame();
          await Promise.resolve().then(() => new Promise((done) => setTimeout(done)));
          if (caption() !== seen.at(-1)) seen.push(caption());
        }
        return {
          seen: seen.slice(0, -1),
          bytes: window.wasmBytes(),
          elements: document.querySelectorAll("*").length,
        };
      });
    const first = await playRound();
    assert.deepEqual(first.seen, captions);
    let last;
    for (let round = 0; round < 8; round++) last = await playRound();
    assert.deepEqual([last.seen, last.elements], [first.seen, first.elements]);
    // The allocator may take another 64 kB page, depending on how its free space has come to lie.
    assert.ok(last.bytes - first.bytes <= 2 << 16, `It grew from ${first.bytes} to ${last.bytes} bytes`);

    await caption.click();
    await shows(page.getByRole("region", { name: "Demo" }), /It is yours/);
    await button(page, "Step").click();
    await page.waitForFunction(() => window.passMinute);
    assert.match(await page.evaluate(pressAsDemoReturns), /Researchers take turns/);
    await button(page, "End the demo").click();
    await link(page, "Start the course").waitFor();
    await eventually(() => stored(page), before);
  },
);
