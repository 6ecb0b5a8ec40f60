import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import {
  assertAccessible,
  button,
  downloaded,
  drop,
  EMPTY,
  eventually,
  field,
  linkIn,
  openShare,
  pageTest,
  pasteScript,
  region,
  shows,
} from "./harness.js";

const recorded = (name) => readFile(new URL(`../slurm-lab/snapshots/${name}`, import.meta.url), "utf8");
const report = (page) => region(page, "3. Check what was read");
const TAKEN = /from a snapshot taken at 10:54 UTC on 25 Dec 2026/;

pageTest("a site is pasted, mended, used, exported and forgotten", EMPTY, async (page) => {
  await field(page, "Site").selectOption({ label: "Your own…" });
  const conf = "ClusterName=tiny\nInclude nodes.conf\nPartitionName=main Nodes=ALL Default=YES Colour=red\n";
  await field(page, "Cluster description").fill(conf);
  await shows(
    report(page),
    /pasted text, line 2: the included file nodes.conf was not given.*still AISurrey/s,
  );
  await drop(page, { "nodes.conf": "NodeName=n[1-3] CPUs=8 RealMemory=16000\n" });
  await shows(report(page), /3 nodes with 24 CPUs.*Assumed.*No accounts.*Skipped.*line 3: Colour/s);
  await assertAccessible(page);

  await button(page, "Use this site").click();
  await shows(page.getByRole("main"), /tiny.*3\s+nodes/s);
  const exported = await downloaded(page, "Export this site");
  assert.ok(exported.name === "tiny.tar" && exported.text.includes(conf));

  await button(page, "Forget this site").click();
  await eventually(() => field(page, "Site").inputValue(), "aisurrey");
  await eventually(() => page.evaluate(() => JSON.stringify(localStorage).includes("Colour")), false);
  await button(page, "Import your own site").click();
  await field(page, "Cluster description").waitFor();
  await drop(page, { [exported.name]: exported.text });
  await shows(report(page), /3 nodes with 24 CPUs/);
});

pageTest(
  "a snapshot gives the estimate, outlasts a reload, and can be shared and published",
  EMPTY,
  async (page) => {
    let published = "";
    await page.context().route("**/snapshot.txt", (route) => route.fulfill({ body: published || "<html>" }));
    await page.getByRole("link", { name: "Use today's real queue" }).click();
    await shows(page.getByRole("main"), /scontrol -ado show/);
    await drop(page, { "today.txt": await recorded("gpus-1.txt") });
    await shows(report(page), /30 running and 70 waiting jobs/);
    await button(page, "Use this queue").click();
    await pasteScript(page, "#!/bin/bash\n#SBATCH -p debug --gres=gpu:2 -t 30\nhostname\n");
    await shows(region(page, "Estimate"), /in line for debug/);
    await shows(region(page, "Estimate"), TAKEN);
    await page.reload();
    await shows(region(page, "Estimate"), TAKEN);

    const dialog = await openShare(page);
    await shows(dialog, /numbers for the names of other users/);
    const shared = await page.context().newPage();
    await shared.goto(await linkIn(dialog));
    await region(shared, "Visit").waitFor();
    await shows(region(shared, "Estimate"), /Starts in about/);
    await shows(region(shared, "Estimate"), TAKEN);
    await shared.close();
    await page.keyboard.press("Escape");

    await page.getByRole("link", { name: "Take a new one" }).click();
    published = (await downloaded(page, "Download it without names")).text;
    assert.doesNotMatch(published, /alice|general/);
    await assertAccessible(page);
    await page.goto(new URL("?site=aisurrey&load=snapshot", page.url()).href);
    await shows(region(page, "Estimate"), TAKEN);
    assert.equal(await field(page, "Site").inputValue(), "aisurrey");
  },
);
