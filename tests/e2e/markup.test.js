/** Markup from any source stays text. The host here has no Content-Security-Policy to hide a fault. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { startHost } from "./breakable.js";
import { button, DIST, eventually, field, pasteScript, region, showView } from "./harness.js";
import { enter, linkIn, newProfile, openShare, openTab } from "./journey.js";

/** It has no space, quote or slash, so it fits in a name of any kind. */
const tag = (place) => `<x-${place}>`;
const markup = (place) =>
  `${tag(place)}</text></svg><img src=x onerror=injected=1><script>injected=1</script>`;

const SLURM_CONF = `ClusterName=${tag("cluster")}
GresTypes=gpu
NodeName=${tag("node")},n2 CPUs=8 RealMemory=32000 Gres=gpu:g:2 Features=${tag("feature")}
PartitionName=${tag("partition")} Nodes=ALL Default=YES MaxTime=60
`;
const SITE = {
  "slurm.conf": SLURM_CONF,
  "site.toml": `format = 1
title = "${markup("title")}"
description = "${markup("description")}"
banner = "${markup("banner")}"
notes = ["${markup("note")}"]
docs_url = "javascript:injected=1"
ondemand_url = "javascript:injected=1"
billing.unit = "${markup("unit")}"
gpus.g = { label = "${markup("gpu")}", memory_gb = 24, watts = 300, relative_speed = 1 }
checks.links.late-directive = "javascript:injected=1"
template = [{ file = "a.sh", title = "${markup("template")}" }]
`,
  "a.sh": "#!/bin/bash\n",
  "tabs.toml": `format = 1\ntab = [{ label = "${tag("tab")}", command = "echo '${markup("printed")}'" }]\n`,
  "lesson.toml": `format = 1
title = "${markup("lesson")}"
[[step]]
title = "${markup("step")}"
text = "${markup("text")} [a link](javascript:injected=1)"
goal = "shown done"
solution = "$ echo done"
`,
};
const SCRIPT = `#!/bin/bash
#SBATCH --job-name='${markup("job")}' --gpus=1 --time=30 --output='${tag("log")}'
echo '${markup("output")}'
#SBATCH --comment='${markup("late")}'
#SIM runtime=10m
python train.py
`;

/** Each of `places` is on the page as text, and nothing has become an element, a link or a running script. */
async function staysText(page, ...places) {
  for (const place of places) await page.getByText(tag(place)).first().waitFor({ state: "attached" });
  const found = await page.evaluate(() => {
    const isAlien = (each) => /^(x-|img$|script$)/.test(each.localName) || each.matches("[href^=javascript]");
    const aliens = [...document.body.querySelectorAll("*")].filter(isAlien);
    return { aliens: aliens.map((each) => each.outerHTML), hasRun: "injected" in globalThis };
  });
  assert.deepEqual(found, { aliens: [], hasRun: false });
}

async function tourViews(page) {
  await showView(page, "Simulate");
  await staysText(page, "job", "output", "partition");
  await page
    .locator("main svg text", { hasText: tag("node") })
    .first()
    .waitFor({ state: "attached" });
  await showView(page, "Cluster");
  await staysText(page, "title", "description", "note", "gpu", "feature", "unit");
  await showView(page, "Usage");
  await region(page, "Jobs")
    .getByRole("link", { name: tag("job") })
    .click();
  await staysText(page, "job");
  await page.getByRole("tab", { name: tag("tab") }).click();
  await staysText(page, "tab", "printed");
  await showView(page, "Compose");
  await staysText(page, "late", "template", "file");
}

test("markup in jobs, files, output, charts, sites, tabs, lessons and links stays text", async (t) => {
  const texts = Object.fromEntries(Object.entries(SITE).map(([name, text]) => [`/site/${name}`, text]));
  const { origin } = await startHost(t, { "/": DIST }, texts);
  const page = await openTab(await newProfile(t), `${origin}/?site=./site&load=empty`);
  const file = { name: `${tag("file")}.sh`, mimeType: "text/plain", buffer: Buffer.from(SCRIPT) };
  await page.locator(".toolbar input[type=file]").setInputFiles(file);
  await staysText(page, "file", "late");
  await button(page, "Submit").click();
  await enter(page, "sleep 900; ls; cat *log*; sacct -X -P -o JobName,State", /COMPLETED/);
  await staysText(page, "banner", "log", "output", "job");
  await tourViews(page);

  await page.goto(await linkIn(await openShare(page)));
  await region(page, "Visit").waitFor();
  await page.keyboard.press("Escape");
  await tourViews(page);
  await pasteScript(page, `#!/bin/bash\nexport ${tag("secret")}TOKEN=abcdefgh\n`);
  await openShare(page);
  await staysText(page, "title", "secret");
  await page.keyboard.press("Escape");
  await button(page, "Back to my work").click();

  await showView(page, "Cluster");
  await button(page, "Import your own site").click();
  await page.locator("main textarea").fill(`${SLURM_CONF}${tag("setting")}=1\n`);
  await staysText(page, "setting");
  await page.locator("main textarea").fill(SLURM_CONF);
  await button(page, "Use this site").click();
  await eventually(() => field(page, "Site").inputValue(), /^own:/);
  await staysText(page, "partition", "node", "feature");

  await page.goto(`${origin}/?load=empty&lesson=site/lesson.toml`);
  await staysText(page, "lesson", "step", "text");
  await page.goto(
    `${origin}/?site=${encodeURIComponent(markup("address"))}#script=${encodeURIComponent(SCRIPT)}`,
  );
  await staysText(page, "address", "job");
});
