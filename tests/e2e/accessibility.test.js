/** With AUDIT set to a list of sites, the sweep takes each of them at every size, and prints what axe cannot judge. */
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  atRest,
  button,
  EMPTY,
  editor,
  enter,
  estimate,
  eventually,
  faultsOf,
  field,
  findings,
  keyboardFaultsOf,
  newProfile,
  openShare,
  openTab,
  PAGE,
  pageTest,
  pasteScript,
  region,
  scriptText,
  shows,
  showView,
} from "./harness.js";

const AUDIT = process.env.AUDIT?.split(",");
const FAULTY = "#!/bin/bash\r\n#SBATCH --partiton=3090\r\n#SIM runtme=1h\r\npython train.py\r\n";

const [WIDE, NARROW] = [
  { width: 1440, height: 900 },
  { width: 360, height: 740 },
];
/** A window of 1280 by 720 at 200%. */
const ZOOMED = { width: 640, height: 360 };

const go = (page, fragment) => page.evaluate((fragment) => location.assign(fragment), fragment);
const unfold = (page) =>
  page.locator("details").evaluateAll((all) => all.map((each) => each.setAttribute("open", "")));

/** Each leads on from the one before. */
const SCREENS = {
  async Compose(page) {
    await shows(estimate(page), /no edit does better|\d ideas?/);
  },
  async Simulate(page) {
    await button(page, "Submit").click();
    await button(page, "Until my job ends").or(button(page, "Until my job starts")).click();
    await atRest(page);
    await enter(page, "echo $((6 * 7))", /^42$/m);
  },
  async Share(page) {
    await openShare(page);
  },
  async "a job's usage"(page) {
    await page.keyboard.press("Escape");
    await button(page, "Shut the drawer").click();
    await showView(page, "Usage");
    await button(page, "Export CSV").waitFor();
    await region(page, "Jobs").getByRole("link").first().click();
    await page.getByRole("tabpanel").waitFor();
  },
  async Usage(page) {
    await showView(page, "Usage");
    await region(page, "Jobs").waitFor();
  },
  async "storage, and a file in the drawer"(page) {
    await go(page, "#usage/storage");
    await enter(page, "echo first > notes; nano notes");
    await field(page, "File").waitFor();
  },
  async Cluster(page) {
    await button(page, "Close").click();
    await button(page, "Shut the drawer").click();
    await showView(page, "Cluster");
  },
  async "a refused script, and a menu"(page) {
    await showView(page, "Compose");
    await pasteScript(page, FAULTY);
    await shows(estimate(page), /Refused/);
    await findings(page).getByRole("link").first().click();
    await field(page, "Explanation").waitFor();
    await button(page, "Templates").click();
  },
  async Admin(page) {
    await page.keyboard.press("Escape");
    await go(page, "#admin");
    await page.getByRole("button", { name: /^Switch to / }).click();
    await page
      .getByLabel(/^State of /)
      .first()
      .selectOption("DOWN");
    await shows(region(page, "Changes"), /averaged over/);
  },
  async Learn(page) {
    await showView(page, "Learn");
    await page.getByRole("link", { name: "Start the course" }).waitFor();
  },
  async "a lesson"(page) {
    await go(page, "#learn/first-job");
    await region(page, "Lesson").waitFor();
  },
  async "the demo"(page) {
    await go(page, "#demo");
    await page.locator(".demo .caption").waitFor();
  },
};

const FOLDED = ["Compose", "a job's usage", "Learn"];
/** These have something that sticks to the top, and going backwards is how a control slips under that. */
const STICKY = ["Compose", "Simulate", "a lesson"];

function plan(name) {
  const themes = [
    ["dark", NARROW],
    ["light", WIDE],
  ];
  if (!AUDIT) return { themes, walks: STICKY.includes(name) ? [["Shift+Tab", ZOOMED]] : [] };
  const walks = [
    ["Shift+Tab", ZOOMED],
    ["Shift+Tab", WIDE],
    ["Tab", NARROW],
  ];
  return { themes: [["light", NARROW], ["dark", WIDE], ...themes], walks };
}

for (const site of AUDIT ?? ["aisurrey"]) {
  test(`each screen of ${site} passes axe in both themes, and Tab goes round in plain sight`, async (t) => {
    const profile = await newProfile(t, { reducedMotion: "reduce" });
    const page = await openTab(profile, `${PAGE}?site=${site}&load=quiet`);
    const [found, doubted] = [[], new Set()];
    for (const [name, open] of Object.entries(SCREENS)) {
      await open(page);
      if (AUDIT || FOLDED.includes(name)) await unfold(page);
      const { themes, walks } = plan(name);
      for (const [colorScheme, size] of themes) {
        await Promise.all([page.emulateMedia({ colorScheme }), page.setViewportSize(size)]);
        const { faults, doubts } = await faultsOf(page);
        found.push(...faults.map((fault) => `${name}, ${colorScheme}, ${size.width} px: ${fault}`));
        for (const doubt of doubts) doubted.add(doubt);
      }
      for (const [key, size] of walks) {
        await page.setViewportSize(size);
        const faults = await keyboardFaultsOf(page, key);
        found.push(...faults.map((fault) => `${name}, ${key}, ${size.width} px: ${fault}`));
      }
      await page.setViewportSize(WIDE);
    }
    if (AUDIT) for (const doubt of doubted) t.diagnostic(`Undecided: ${doubt}`);
    assert.deepEqual(found, []);
  });
}

const hasFocus = (target) => target.evaluate((element) => element.matches(":focus-visible"));
const getsFocus = (target) => target.and(target.page().locator(":focus-visible")).waitFor();

/** Presses Tab until `target` has the focus, and then presses `keys`. */
async function tabTo(target, ...keys) {
  const { keyboard } = target.page();
  const isBehind = (element) => element.compareDocumentPosition(document.activeElement) & 4;
  const key = (await target.evaluate(isBehind)) ? "Shift+Tab" : "Tab";
  const handle = await target.elementHandle();
  for (let presses = 0; presses < 150 && !(await hasFocus(handle)); presses++) await keyboard.press(key);
  assert.ok(await hasFocus(handle), `Tab does not reach ${target}`);
  for (const each of keys) await keyboard.press(each);
}

pageTest("a job is written, mended, run and shared with the keyboard alone", EMPTY, async (page) => {
  const { keyboard } = page;
  await tabTo(button(page, "Skip to the view"), "Enter");
  await tabTo(field(page, "GPUs"));
  await shows(page.locator(".tip"), /^--gpus: /);
  await keyboard.press("Escape");
  assert.equal(await page.locator(".tip").count(), 0);
  await keyboard.press("ArrowUp");
  await shows(estimate(page), /808\.24/);

  await tabTo(button(page, "Templates"), "Enter");
  await page.locator(".menu:popover-open").waitFor();
  await tabTo(editor(page), "ControlOrMeta+Home", "ArrowDown", "End", "Enter");
  assert.equal(await page.locator(":popover-open").count(), 0);
  await keyboard.type("#SBATCH --comment=x --exclusiv");
  await keyboard.press("Escape");
  for (let presses = 0; presses < 15; presses++) await keyboard.press("ArrowLeft");
  await keyboard.press("F1");
  await shows(page.locator(".cm-tooltip-hover"), /--comment/);
  await keyboard.press("Escape");
  await page.locator(".cm-tooltip-hover").waitFor({ state: "detached" });
  await keyboard.press("End");
  await keyboard.type("x");
  await shows(page.locator(".announcement"), /^Refused.*1 error/s);
  await tabTo(findings(page).getByRole("button").first(), "Enter");
  await eventually(() => scriptText(page), /--exclusive$/m);
  await region(page, "Script").and(page.locator(":focus-within")).waitFor();

  await tabTo(button(page, "Submit"), "Enter");
  await getsFocus(page.getByRole("main", { name: "Simulate view" }));
  const latest = region(page, "What just happened").getByRole("status");
  await tabTo(button(page, "Play"), "Enter");
  await getsFocus(button(page, "Pause"));
  assert.equal(await latest.getAttribute("aria-live"), "off");
  await keyboard.press("Enter");
  await eventually(() => latest.getAttribute("aria-live"), "polite");
  const scrubber = page.getByRole("slider", { name: "Simulated time" });
  await tabTo(scrubber, "Home", "ArrowRight", "ArrowRight");
  await eventually(() => scrubber.getAttribute("aria-valuetext"), /10:02/);
  await atRest(page);
  const timeline = region(page, "Jobs by node").getByRole("img").first();
  assert.match(await timeline.getAttribute("aria-label"), /Jobs run on 1 of them now\. .* by \w+ 12:00\./);

  await tabTo(page.locator(".node").first(), "ArrowRight");
  await getsFocus(page.locator(".node").nth(1));
  await shows(page.getByRole("tooltip"), /CPUs in use/);
  await keyboard.press("Escape");
  await page.getByRole("tooltip").waitFor({ state: "detached" });

  await tabTo(button(page, "Step back"));
  for (let presses = 0; presses < 20 && (await button(page, "Step back").isEnabled()); presses++) {
    await keyboard.press("Enter");
    await atRest(page);
  }
  assert.ok((await button(page, "Step back").isDisabled()) && (await hasFocus(button(page, "Step back"))));

  await tabTo(button(page, "Share"), "Enter");
  await page.getByRole("dialog").waitFor();
  await keyboard.press("Escape");
  await getsFocus(button(page, "Share"));

  await tabTo(button(page, "Skip to the shell"), "Enter");
  await keyboard.type("sinf");
  await keyboard.press("Tab");
  assert.equal(await field(page, "Terminal").inputValue(), "sinfo ");
  await keyboard.press("Escape");
  await keyboard.press("Tab");
  assert.ok(!(await hasFocus(field(page, "Terminal"))));

  // A pointer may go on to a node's details, to read them under a magnifier.
  await page.locator(".node").first().hover();
  const details = await page.getByRole("tooltip").boundingBox();
  await page
    .getByRole("tooltip")
    .evaluate((it) => Promise.all(it.getAnimations().map((each) => each.finished)));
  await page.mouse.move(details.x + 20, details.y + 20);
  await page.waitForTimeout(800);
  await page.locator(".node-detail:hover").waitFor();
  await keyboard.press("Escape");
  await page.getByRole("tooltip").waitFor({ state: "detached" });
});

pageTest(
  "reduced motion stops every transition, and the demo's clock",
  { ...EMPTY, before: (page) => page.clock.install() },
  async (page) => {
    const isMoving = () =>
      page.evaluate(() =>
        [...document.querySelectorAll("*")]
          .flatMap((each) => [null, "::before", "::after"].map((part) => getComputedStyle(each, part)))
          .some(
            (it) =>
              it.transitionDuration !== "0s" || it.animationName !== "none" || it.scrollBehavior !== "auto",
          ),
      );
    await go(page, "#demo");
    const [picture, caption] = [page.locator(".demo .picture"), page.locator(".demo .caption")];
    await picture.waitFor();
    await page.clock.pauseAt(Date.now() + 60_000);
    const picturesIn = async (frames) => {
      const pictures = new Set();
      for (let frame = 0; frame < frames; frame++) {
        await page.clock.runFor(100);
        pictures.add(await picture.innerHTML());
      }
      return pictures.size;
    };
    assert.ok((await isMoving()) && (await picturesIn(10)) > 5);

    await page.emulateMedia({ reducedMotion: "reduce" });
    assert.equal(await isMoving(), false);
    assert.ok((await picturesIn(10)) <= 2);
    const before = await caption.innerText();
    await page.clock.runFor(16_000);
    assert.notEqual(await caption.innerText(), before);
    assert.match(await picture.getAttribute("aria-label"), /^Running: \w+ \(.+ Waiting: /);
  },
);
