/** Opens what earlier releases wrote. See tests/formats/README.md. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertAccessible,
  button,
  DIST,
  downloaded,
  enter,
  eventually,
  field,
  MISSING_FILE,
  newProfile,
  openShare,
  openTab,
  ROOT,
  region,
  scriptText,
  serve,
  shows,
  showView,
  stored,
} from "./harness.js";

const FORMATS = join(ROOT, "tests/formats");
const fixture = (name) => readFileSync(join(FORMATS, name), "utf8");

async function openWithStorage(t, values) {
  const { origin } = await serve(t, { folders: { "/": DIST } });
  const localStorage = Object.entries(values).map(([name, value]) => ({ name, value }));
  const profile = await newProfile(t, { storageState: { cookies: [], origins: [{ origin, localStorage }] } });
  return openTab(profile, origin);
}

/** All three fixtures hold this session on the site of `site-1`, in which two users submit, type and edit. */
async function assertWhole(page) {
  await showView(page, "Compose");
  await eventually(() => scriptText(page), /--job-name=kept[\s\S]*# naïve ✓\n$/);
  assert.equal(await field(page, "sbatch options").inputValue(), "--time=60");
  assert.equal(await field(page, "Script arguments").inputValue(), "first second");
  await eventually(() => field(page, "User").inputValue(), "bob");
  await shows(region(page, "Estimate"), /38\.00\s+crates/);
  await enter(page, "clear; date +%T; sacct -a -X -n -P -o JobName,State; cat ~/note; scontrol show part");
  await shows(page.getByRole("log"), /10:\d\d:\d\d\nkept\|COMPLETED\nwrap\|RUNNING\nwritten in nano/);
  assert.equal(await page.getByRole("alert").count(), 0);
}

test("a link and a session file of format 1 open whole", async (t) => {
  const { origin } = await serve(t, { folders: { "/": DIST } });
  const page = await openTab(await newProfile(t), `${origin}/?load=empty${fixture("link-1.txt").trim()}`);
  await assertWhole(page);
  await button(page, "Back to my work").click();
  const chooser = (await openShare(page)).locator("input[type=file]");
  await chooser.setInputFiles(join(FORMATS, "session-1.sandbatch.json"));
  await shows(region(page, "Visit"), /session-1/);
  await assertWhole(page);
});

test("browser storage of format 1 opens whole", async (t) => {
  const page = await openWithStorage(t, JSON.parse(fixture("storage-1.json")));
  await assertWhole(page);
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
  assert.equal(await field(page, "Site").inputValue(), "own:Harbour");
  await shows(await openShare(page), /Set aside in this browser\s+Script job\.sh, 2 lines/);
});

test("work from a release that scheduled differently is kept as it is, and can carry on", async (t) => {
  const saved = JSON.parse(fixture("storage-1-every-key.json"));
  const page = await openWithStorage(t, saved);
  await shows(page.getByRole("alert"), /schedules differently.*with 16 actions to come/);
  await assertAccessible(page);
  const { draft, session } = JSON.parse(fixture("session-1-every-action.sandbatch.json"));
  const shared = { format: 1, site: "own:Harbour", view: "compose", followed: null, draft, session };
  assert.deepEqual(JSON.parse((await downloaded(page, "Download the session")).text), shared);
  const now = await stored(page);
  for (const key in saved) assert.equal(now[key], saved[key], key);

  await button(page, "Carry on").click();
  await enter(page, "hostname", /laptop/);
  await page.reload();
  await enter(page, "clear; hostname", /laptop/);
  assert.equal(await page.getByRole("alert").count(), 0);
  await shows(await openShare(page), /Set aside in this browser\s+Simulation on own:Harbour, 16 actions/);
});

test("a site folder of format 1 opens whole from a URL, and a newer or missing one says so", async (t) => {
  const host = await serve(t, { folders: { "/harbour/": join(FORMATS, "site-1"), "/": DIST } });
  const page = await openTab(
    await newProfile(t, { expected: MISSING_FILE }),
    `${host.origin}/?site=./harbour/&load=empty`,
  );
  await eventually(() => scriptText(page), fixture("site-1/templates/unload.sh"));
  await shows(region(page, "Estimate"), /114\.00\s+crates/);
  await enter(page, "sinfo -h -o '%N %G'; sacctmgr -nP show user bob format=defaultaccount");
  await shows(page.getByRole("log"), /Welcome aboard, alice\.[\s\S]*crane\[1-2\] gpu:l4:2\ncrew/);
  await showView(page, "Cluster");
  await shows(page.locator("main"), /Two cranes on one dock[\s\S]*The tide is not modelled/);

  host.files["/harbour/site.toml"] = "format = 2\n";
  await page.reload();
  await shows(page.getByRole("alert"), /site\.toml.*reads `format = 1`.*as it was saved/);
  await page.goto(`${host.origin}/?site=./nowhere`);
  await shows(page.getByRole("alert"), /nowhere cannot be used.*needs a file named slurm\.conf/);
  assert.equal(await field(page, "Site").inputValue(), "aisurrey");
});
