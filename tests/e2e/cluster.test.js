import assert from "node:assert/strict";
import { button, EMPTY, pageTest, region, shows, showView } from "./harness.js";

const row = (page, card, name) =>
  region(page, card)
    .getByRole("row")
    .filter({ has: page.getByRole("rowheader", { name }) });

pageTest("the Cluster view lists the site's partitions, nodes and weights", EMPTY, async (page) => {
  await showView(page, "Cluster");
  await shows(page.getByRole("main"), /37\s+nodes\s+205\s+GPUs/);
  assert.equal(await region(page, "Partitions").getByRole("rowheader").count(), 13);
  await shows(
    row(page, "Partitions", /^3090$/),
    /Open\s+53 × RTX 3090\s+24 GB\s+3 d\s+7\s+aisurrey\[11-14,17-19]/,
  );
  await shows(row(page, "Partitions", "l40s_risk"), /Risk\s+30 min grace/);
  await shows(row(page, "Partitions", "nice-project"), /Project\s+account nice/);
  await shows(row(page, "Nodes", "aisurrey35"), /16\s+128000\s+2 × L40S.*fs_weka\s+nice-project, l40s_risk/s);
  await shows(row(page, "Billing weights", /^3090$/), /198\.50\s+0\.90\s+0\.11/);
});

pageTest("the chart shows a risk partition lying over an open one and two projects", EMPTY, async (page) => {
  await showView(page, "Cluster");
  const nodes = (name) =>
    row(page, "Who shares which nodes", name)
      .locator("i")
      .evaluateAll((marks) => marks.map((mark) => Number(mark.title.slice(-2))));
  assert.deepEqual(await nodes(/^3090$/), [11, 12, 13, 14, 17, 18, 19]);
  assert.deepEqual(await nodes("pair-project"), [15, 16]);
  assert.deepEqual(await nodes("cogvis-project"), [27, 28, 29]);
  assert.deepEqual(await nodes("3090_risk"), [11, 12, 13, 14, 17, 18, 19, 15, 16, 27]);
});

pageTest("assumed values and jargon explain themselves", EMPTY, async (page) => {
  await showView(page, "Cluster");
  assert.equal(await button(row(page, "Billing weights", "a100"), "assumed").count(), 0);
  await button(row(page, "Billing weights", "3090_risk"), "assumed").click();
  await shows(page.getByRole("note"), /No weights are published/);
  await button(page, "Fair share").press("Enter");
  await shows(page.getByRole("note"), /falls as you use the cluster/);
  await page.keyboard.press("Escape");
  await page.getByRole("note").waitFor({ state: "hidden" });
});
