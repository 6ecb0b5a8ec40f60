/** What a screen must pass to be usable without a mouse, or without sight. */
import assert from "node:assert/strict";
import axe from "axe-core";

const TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
/** Each is named, since axe leaves some of them off even when it is given their tag. */
const RULES = [...axe.getRules(TAGS), ...axe.getRules(["best-practice"]).filter((rule) => rule.enabled)].map(
  (rule) => rule.ruleId,
);

/** Fails on anything that `faultsOf` finds. */
export async function assertAccessible(page) {
  assert.deepEqual((await faultsOf(page)).faults, []);
}

/** `faults` are axe's, a view that scrolls sideways, and a chart with no figures. `doubts` are what axe cannot judge. */
export async function faultsOf(page) {
  if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
  return page.evaluate(async (rules) => {
    const options = { runOnly: rules, resultTypes: ["violations", "incomplete"], iframes: false };
    const { violations, incomplete } = await globalThis.axe.run(options);
    const lines = (results) =>
      results.flatMap(({ id, nodes }) =>
        nodes.map(({ html, any, all, none }) => `${id}: ${html} ${[...any, ...all, ...none][0]?.message}`),
      );
    const failing = (selector, isFault, fault) =>
      [...document.querySelectorAll(selector)].filter(isFault).map((each) => `${fault}: ${each.localName}`);
    const faults = [
      ...lines(violations),
      ...failing("html, main", (each) => each.scrollWidth > each.clientWidth, "too wide"),
      ...failing(".chart", (each) => !/\d/.test(each.ariaLabel), "no figures in its description"),
    ];
    return { faults, doubts: lines(incomplete) };
  }, RULES);
}

/**
 * Presses `key` until the focus has been round the page, or its dialog. Lists the controls that it missed, and
 * those where the focus could not be seen.
 */
export async function keyboardFaultsOf(page, key = "Tab") {
  const walk = await page.evaluateHandle(startWalk, key === "Tab");
  do await page.keyboard.press(key);
  while (await walk.evaluate((walk) => walk.look()));
  return walk.evaluate((walk) => walk.end());
}

/** Runs in the page. */
function startWalk(isForwards) {
  const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex]";
  const controls = [...(document.querySelector(":modal") ?? document).querySelectorAll(CONTROLS)].filter(
    (each) => each.tabIndex >= 0 && each.checkVisibility(),
  );
  const [seen, faults] = [new Set(), []];
  const fault = (what, element) => faults.push(`${what}: ${element.outerHTML.slice(0, 160)}`);
  const hasRing = (element) => element && getComputedStyle(element).outlineStyle !== "none";
  const isMarked = (element) =>
    hasRing(element) || hasRing(element.closest(".screen")) || element.matches(".cm-content, textarea");
  const isInSight = (element) =>
    [...element.getClientRects()].some(({ left, top, right, bottom }) => {
      const between = (from, to, end) =>
        [0.5, 0.2, 0.8].map((part) => Math.max(from, 0) * (1 - part) + Math.min(to, end) * part);
      return between(left, right, innerWidth).some((x) =>
        between(top, bottom, innerHeight).some((y) => element.contains(document.elementFromPoint(x, y))),
      );
    });
  const look = () => {
    const focused = document.activeElement;
    if (seen.has(focused) || focused === document.body) return false;
    seen.add(focused);
    if (!isMarked(focused)) fault("no mark of focus", focused);
    const { style } = focused;
    // A disabled button lets the pointer through, and an empty log has nothing to see.
    style.pointerEvents = "auto";
    if (!isInSight(focused) && !focused.matches("pre:empty")) fault("focused out of sight", focused);
    style.pointerEvents = "";
    return focused !== controls.at(isForwards ? -1 : 0);
  };
  const end = () => {
    const isMissed = (each) => !seen.has(each) && each.isConnected && each.tabIndex >= 0;
    for (const each of controls.filter(isMissed)) fault("not reached", each);
    return faults;
  };
  const first = controls.at(isForwards ? 0 : -1);
  first.focus();
  seen.add(first);
  return { look, end };
}
