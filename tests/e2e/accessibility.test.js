import assert from "node:assert/strict";
import {
  assertAccessible,
  EMPTY,
  editor,
  eventually,
  field,
  pageTest,
  pasteScript,
  region,
  scriptText,
  shows,
  showView,
} from "./harness.js";

const FAULTY = "#!/bin/bash\r\n#SBATCH --partiton=3090\r\n#SIM runtme=1h\r\npython train.py\r\n";

for (const [width, colorScheme] of [
  [1440, "light"],
  [1440, "dark"],
  [900, "dark"],
  [360, "light"],
]) {
  pageTest(
    `every view passes axe and fits ${width} px, in the ${colorScheme} theme`,
    { viewport: { width, height: 800 }, colorScheme, reducedMotion: "reduce" },
    async (page) => {
      await page.locator("details").evaluateAll((all) => all.map((each) => each.setAttribute("open", "")));
      await assertAccessible(page);
      await pasteScript(page, FAULTY);
      await shows(region(page, "Estimate"), /Refused/);
      await assertAccessible(page);
      for (const view of (await page.getByRole("navigation").getByRole("link").allTextContents()).slice(1)) {
        await showView(page, view);
        await assertAccessible(page);
      }
    },
  );
}

/** Presses Tab until `target` has the focus, which it must then show. */
async function tabTo(page, target, key = "Tab") {
  const hasFocus = () => target.evaluate((element) => element.matches(":focus-visible"));
  for (let presses = 0; presses < 80 && !(await hasFocus()); presses++) await page.keyboard.press(key);
  assert.ok(await hasFocus());
}

pageTest("a job can be composed with the keyboard alone", EMPTY, async (page) => {
  await tabTo(page, field(page, "GPUs"));
  await page.keyboard.press("ArrowUp");
  await shows(region(page, "Estimate"), /808\.24/);

  await tabTo(page, editor(page));
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("echo done");
  await eventually(() => scriptText(page), /echo done$/);

  // The editor must not trap the focus.
  await tabTo(page, field(page, "sbatch options"));
  await page.keyboard.type("-t 60");
  await shows(region(page, "Estimate"), /404\.12/);

  await tabTo(page, page.getByRole("link", { name: "Cluster" }), "Shift+Tab");
  await page.keyboard.press("Enter");
  await region(page, "Partitions").waitFor();
  assert.equal(await page.title(), "Cluster · Sandbatch");
});
