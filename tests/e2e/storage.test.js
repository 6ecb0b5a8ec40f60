import assert from "node:assert/strict";
import {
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

const SCRIPT = "#!/bin/bash\n#SBATCH -p 3090 -G 1 -c 4 --mem=32G\n# mine\n";
const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

pageTest("the script, the settings, the theme and the view survive a reload", EMPTY, async (page) => {
  const light = await background(page);
  await pasteScript(page, SCRIPT);
  await field(page, "sbatch options").fill("-t 120");
  await field(page, "Script arguments").fill("--seed 3");
  await field(page, "User").selectOption("bob");
  await button(page, "Switch between light and dark").click();
  await showView(page, "Cluster");
  const dark = await background(page);
  assert.notEqual(dark, light);

  await page.reload();
  await region(page, "Partitions").waitFor();
  assert.equal(await background(page), dark);
  await page.goBack();
  await eventually(() => scriptText(page), SCRIPT);
  await shows(region(page, "Estimate"), /411\.24/);
  assert.equal(await field(page, "Script arguments").inputValue(), "--seed 3");
  assert.equal(await field(page, "User").inputValue(), "bob");
});

for (const [saved, message, place] of [
  ['{"format":1,"draft":{"script":"#!/bin/ba', /is damaged/, /^sandbatch\.aside\./],
  ['{"format":999,"anything":true}', /newer version/, /^sandbatch\.work$/],
]) {
  pageTest(
    `saved work that cannot be read is kept and offered back: ${saved}`,
    { before: (page) => page.addInitScript((text) => (localStorage["sandbatch.work"] ??= text), saved) },
    async (page) => {
      await shows(page.getByRole("alert"), message);
      await shows(region(page, "Estimate"), /411\.24/);
      assert.equal((await downloaded(page, "Download what was saved")).text, saved);
      await pasteScript(page, SCRIPT);
      await eventually(async () => Object.values(await stored(page)).join(), /# mine/);
      await page.reload();
      await eventually(() => scriptText(page), SCRIPT);
      const keys = Object.entries(await stored(page)).flatMap(([key, text]) => (text === saved ? [key] : []));
      assert.match(keys.join(), place);
    },
  );
}

function blockStorage() {
  Object.defineProperty(window, "localStorage", {
    get() {
      throw new DOMException("Access is denied", "SecurityError");
    },
  });
}

pageTest(
  "blocked storage is reported, and the page works without it",
  { before: (page) => page.addInitScript(blockStorage) },
  async (page) => {
    await shows(page.getByRole("alert"), /will not survive a reload/);
    await pasteScript(page, SCRIPT);
    await shows(region(page, "Estimate"), /14,804\.64/);
    assert.equal((await downloaded(page, "Download the script")).text, SCRIPT);
    await button(page, "Dismiss").click();
    await page.getByRole("alert").waitFor({ state: "detached" });
  },
);
