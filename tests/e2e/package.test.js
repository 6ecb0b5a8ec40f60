/** What `scripts/package` writes. `api.test.js` installs the npm package. */
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  button,
  cutOff,
  downloaded,
  enter,
  field,
  LOST_CONNECTION,
  MISSING_FILE,
  newProfile,
  openShare,
  openTab,
  pasteScript,
  ROOT,
  region,
  serve,
  shows,
  showView,
  temporaryFolder,
} from "./harness.js";

const FORMATS = join(ROOT, "tests/formats");
const lesson = (page) => page.getByRole("region", { name: "Lesson", exact: true });

/** Opens `file` from disk with the network off, and fails the test if it asks for any other file. */
async function openFromDisk(t, file, query = "") {
  const [profile, address] = [await newProfile(t, { offline: true }), pathToFileURL(file).href];
  const problems = [];
  profile.on("request", (request) => {
    if (!request.url().startsWith(address) && !request.url().startsWith("blob:"))
      problems.push(request.url());
  });
  t.after(() => assert.deepEqual(problems, []));
  return openTab(profile, address + query);
}

test("the one-file page does everything from disk, and the archive is the site", async (t) => {
  const out = temporaryFolder(t);
  execFileSync(join(ROOT, "scripts/package"), ["--no-build", "--out", out], { stdio: "pipe" });
  const [archive, npm, html] = readdirSync(out).sort();
  assert.match(`${archive} ${npm} ${html}`, /^sandbatch-.+-site\.tar\.gz sandbatch-.+\.tgz sandbatch\.html$/);

  const page = await openFromDisk(t, join(out, html), "?load=quiet");
  await pasteScript(page, "#!/bin/bash\n#SBATCH -p 3090 -G 1 -c 4 --mem=32G -t 120\npython train.py\n");
  await shows(page.getByRole("group", { name: "Partitions side by side" }), /3090[\s\S]*a100/);
  assert.equal(page.workers().length, 1);
  await button(page, "Submit").click();
  await enter(page, "squeue --me", /alice/);
  await page.reload();
  await shows(region(page, "Queue"), /alice/);

  const dialog = await openShare(page);
  await shows(dialog, /opened from disk/);
  assert.match((await downloaded(page, "Download session file")).text, /python train\.py.*squeue --me/);
  await page.keyboard.press("Escape");
  await field(page, "Site").selectOption("parallelcluster");
  await enter(page, "sinfo -h", /idle~/);
  await showView(page, "Learn");
  await page.getByRole("link", { name: "A first job", exact: true }).click();
  await shows(lesson(page), /Submit the script/);
  await button(page, "Submit").click();
  await shows(lesson(page).locator("[aria-current=step]"), /Let it finish/);
  await page.close();

  execFileSync("tar", ["-xzf", archive], { cwd: out });
  const { origin } = await serve(t, { folders: { "/": join(out, archive.replace(".tar.gz", "")) } });
  await shows(region(await openTab(await newProfile(t), `${origin}/?load=empty`), "Estimate"), /411\.24/);
});

test("a site and a course can be baked in, and nothing else in the site's folder is", async (t) => {
  const folder = temporaryFolder(t);
  cpSync(join(FORMATS, "site-1"), join(folder, "harbour"), { recursive: true });
  writeFileSync(join(folder, "harbour/slurmdbd.conf"), "StoragePass=swordfish\n");
  // As after an import, the included file is at the top, whatever its path was.
  const conf = join(folder, "harbour/slurm.conf");
  writeFileSync(conf, readFileSync(conf, "utf8").replace(/^include .*/im, "Include conf.d/nodes.conf"));
  const steps = '[[step]]\ntitle = "Look"\ntext = "Run sinfo."\ngoal = "shown crane"\nsolution = "$ sinfo"\n';
  writeFileSync(join(folder, "our lesson.toml"), `format = 1\ntitle = "Finding the dock"\n${steps}`);
  const bake = (...options) =>
    spawnSync(join(ROOT, "scripts/package"), ["--no-build", "--out", "out", ...options], { cwd: folder });
  assert.match(`${bake("--site", "nowhere").stderr}`, /nowhere is neither a built-in site nor a folder/);
  assert.match(
    `${bake("--course=budget,nothing").stderr}`,
    /nothing is neither a built-in lesson nor a file/,
  );
  assert.equal(bake("--site", "harbour", "--course", "our lesson.toml,budget").status, 0);

  const file = join(folder, "out/sandbatch.html");
  assert.doesNotMatch(readFileSync(file, "utf8"), /site\/slurmdbd\.conf/);
  const page = await openFromDisk(t, file);
  await shows(page.getByRole("list", { name: "The course" }), /Finding the dock[\s\S]*What a job costs/);
  await showView(page, "Compose");
  await shows(region(page, "Estimate"), /114\.00\s+crates/);
  await showView(page, "Learn");
  await page.getByRole("link", { name: "Finding the dock", exact: true }).click();
  await shows(lesson(page), /Run sinfo/);
  await enter(page, "sinfo");
  await shows(lesson(page), /Lesson complete/);
  await page.close();

  const archive = readdirSync(join(folder, "out")).find((name) => name.endsWith(".tar.gz"));
  const listed = execFileSync("tar", ["-xvzf", join("out", archive)], { cwd: folder, encoding: "utf8" });
  assert.doesNotMatch(listed, /slurmdbd/);
  const host = await serve(t, { folders: { "/": join(folder, archive.replace(".tar.gz", "")) } });
  const expected = new RegExp(`${MISSING_FILE.source}|${LOST_CONNECTION.source}`);
  const hosted = await (await newProfile(t, { serviceWorkers: "allow", expected })).newPage();
  await hosted.goto(`${host.origin}/?embed=estimator&load=empty`);
  await shows(region(hosted, "Estimate"), /114\.00\s+crates/);

  await hosted.goto(`${host.origin}/?load=empty#compose`);
  await shows(hosted.locator(".toast"), /Ready to work offline/);
  host.intercept = cutOff;
  await hosted.reload();
  await shows(region(hosted, "Estimate"), /114\.00\s+crates/);
  assert.equal(await hosted.getByRole("alert").count(), 0);
});

test("the Pages workflow runs scripts that exist, and publishes what they write", () => {
  const workflow = readFileSync(join(ROOT, ".github/workflows/pages.yml"), "utf8");
  const [, script] = workflow.match(/run: (scripts\/\S+)/);
  const [, published] = workflow.match(/upload-pages-artifact@.*\s+with:\s+path: (\S+)/);
  assert.match(readFileSync(join(ROOT, script), "utf8"), /\|\| scripts\/build/);
  assert.ok(existsSync(join(ROOT, published, "index.html")));
  assert.match(workflow, /pages: write[\s\S]*actions\/deploy-pages@/);
});
