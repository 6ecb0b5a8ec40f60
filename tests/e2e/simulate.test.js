import assert from "node:assert/strict";
import {
  atRest,
  button,
  EMPTY,
  editor,
  eventually,
  field,
  pageTest,
  pasteScript,
  region,
  shows,
  showView,
} from "./harness.js";

const RISKY = `#!/bin/bash
#SBATCH -p 3090_risk -w aisurrey27 -G 1 -c 4 --mem=32G -t 2:00:00
#SBATCH --open-mode=append
run=$SLURM_RESTART_COUNT
echo "attempt $((run + 1))"
#SIM runtime=90m checkpoint=20m
python train.py
`;

const QUIET = { load: "quiet" };

const job = (page) => region(page, "My job");
const story = (page) => region(page, "What just happened");
const latest = (page) => story(page).getByRole("status");
const clock = (page) => page.locator(".clock");

async function press(page, name) {
  await button(page, name).click();
  await atRest(page);
}

async function submit(page, script) {
  if (script) await pasteScript(page, script);
  await press(page, "Submit");
}

/** Steps until the latest sentence matches. */
async function stepTo(page, pattern) {
  for (let steps = 0; steps < 12 && !pattern.test(await latest(page).innerText()); steps++) {
    await press(page, "Step");
  }
  assert.match(await latest(page).innerText(), pattern);
}

pageTest("a typed script is estimated, preempted, completed and rewound", async (page) => {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.type(RISKY);
  await shows(region(page, "Estimate"), /411\.24[\s\S]*aisurrey27/);
  await submit(page);
  await shows(region(page, "Queue"), /Mine[\s\S]*alice/);
  await stepTo(page, /Your job \d+ starts on aisurrey27/);

  await press(page, "Reclaim the node");
  await stepTo(page, /has 30 min of grace/);
  await shows(job(page), /30:00 of grace left/);
  assert.equal(await page.locator('.node [data-ink="mine-grace"]').count(), 1);
  await stepTo(page, /is requeued/);
  await shows(job(page), /PENDING[\s\S]*Checkpoint at 33%\s+1 restart, no work lost/);
  await stepTo(page, /starts again/);

  const restarted = await page.locator("main").innerText();
  await stepTo(page, /completes after 1 h and/);
  await shows(job(page), /COMPLETED[\s\S]*attempt 1[\s\S]*attempt 2/);
  const completed = await page.locator("main").innerText();
  await press(page, "Step back");
  assert.equal(await page.locator("main").innerText(), restarted);
  await press(page, "Step");
  assert.equal(await page.locator("main").innerText(), completed);
});

pageTest("a script is stepped line by line, with its variables and output", EMPTY, async (page) => {
  await submit(page, RISKY.replace("run=$SLURM_RESTART_COUNT", "run=41"));
  const current = job(page).locator("[aria-current]");
  await press(page, "Next line");
  await shows(current, /^run=41/);
  // The button keeps the focus while the card changes round it.
  await page.keyboard.press("Enter");
  await shows(field(page, "Variables"), /run=41/);
  assert.doesNotMatch(await job(page).innerText(), /attempt 42/);
  await page.keyboard.press("Enter");
  await shows(current, /python train\.py/);
  await shows(job(page), /attempt 42/);
  await press(page, "Step back");
  await shows(current, /^echo/);
});

pageTest("Hold, Release and Cancel show and run their commands", EMPTY, async (page) => {
  await submit(page, "#!/bin/bash\n#SBATCH --begin=now+1hour -J '<img src=x>'\nsleep 600\n");
  await shows(job(page), /<img src=x>[\s\S]*scancel 1500000[\s\S]*scontrol hold 1500000/);
  await press(page, "Hold");
  await shows(region(page, "Queue"), /JobHeldUser\s+It is held until its owner releases it/);
  await press(page, "Until my job starts");
  await shows(latest(page), /waits for you/);
  await press(page, "Release");
  await press(page, "Until my job starts");
  await shows(clock(page), /11:00/);
  await press(page, "Cancel");
  await shows(job(page), /CANCELLED/);
  await button(page, "Open the drawer").click();
  await shows(
    page.getByRole("log"),
    /sbatch job\.sh[\s\S]*scontrol hold[\s\S]*scontrol release[\s\S]*scancel/,
  );
});

pageTest("a job that cannot be preempted says why, and offers one that can", EMPTY, async (page) => {
  await submit(page);
  await shows(job(page), /Jobs in 3090 are never preempted/);
  assert.equal(await button(page, "Reclaim the node").count(), 0);
  await press(page, "Try a borrowed node in 3090_risk");
  await press(page, "Reclaim the node");
  await shows(job(page), /of grace left.*work will be lost/);
  await press(page, "Until my job ends");
  await shows(job(page), /COMPLETED[\s\S]*411\.24[\s\S]*1 restart, 30 min of work lost/);
});

pageTest("a refused script is not submitted, and Slurm's words say why", EMPTY, async (page) => {
  await pasteScript(page, "#!/bin/bash\n#SBATCH -p nowhere\ntrue\n");
  await button(page, "Submit").click();
  await shows(page.getByRole("alert"), /invalid partition/i);
});

pageTest("time plays, pauses and scrubs, and all survives a reload", EMPTY, async (page) => {
  await submit(page);
  await button(page, "Play").click();
  await shows(clock(page), /10:[1-5]\d/);
  await press(page, "Pause");
  await field(page, "Simulated time").fill("120");
  await shows(job(page), /COMPLETED/);
  await field(page, "Simulated time").fill("45");
  await shows(job(page), /RUNNING[\s\S]*45:00[\s\S]*154\.2[12]/);

  await page.reload();
  await shows(job(page), /RUNNING[\s\S]*45:00/);
  await field(page, "Load").selectOption("quiet");
  await shows(job(page), /none yet/);
  await field(page, "Load").selectOption("empty");
  await shows(job(page), /45:00/);
  await button(page, "Reset").click();
  await page.getByRole("button", { name: "Start over" }).click();
  await shows(job(page), /none yet/);
});

pageTest("a damaged session is set aside, not lost", EMPTY, async (page) => {
  await page.evaluate(() => localStorage.setItem("sandbatch.session.aisurrey.empty", "{"));
  await page.reload();
  await shows(page.getByRole("alert"), /cannot be opened[\s\S]*Download what was saved/);
});

pageTest(
  "with no job of mine the cluster still steps, and the map works by keyboard",
  QUIET,
  async (page) => {
    await showView(page, "Simulate");
    const before = await story(page).innerText();
    await press(page, "Step");
    assert.notEqual(await story(page).innerText(), before);
    await page.getByRole("button", { name: /^aisurrey11:/ }).focus();
    await page.keyboard.press("ArrowRight");
    await shows(page.getByRole("tooltip"), /^aisurrey12 in 3090, 3090_risk[\s\S]*of 60 CPUs/);
    await field(region(page, "Queue"), "Partition").selectOption("a100");
    await eventually(
      () => region(page, "Jobs by node").getByRole("img").first().getAttribute("aria-label"),
      /6 nodes of a100/,
    );
  },
);

for (const [width, colorScheme] of [
  [1440, "light"],
  [360, "dark"],
]) {
  const options = { ...QUIET, viewport: { width, height: 900 }, colorScheme };
  pageTest(`Simulate and the terminal are accessible at ${width} px`, options, async (page) => {
    await submit(page, RISKY);
    await stepTo(page, /starts on/);
    await press(page, "Reclaim the node");
    await button(page, "Open the drawer").click();
  });
}
