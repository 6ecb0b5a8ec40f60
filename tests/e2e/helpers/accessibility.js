import assert from "node:assert/strict";
import axe from "axe-core";

/** Fails on anything that axe finds, and if the view scrolls sideways. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
  assert.deepEqual(found, []);
  const tooWide = await page
    .locator("html, main")
    .evaluateAll((all) =>
      all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.tagName),
    );
  assert.deepEqual(tooWide, []);
}
