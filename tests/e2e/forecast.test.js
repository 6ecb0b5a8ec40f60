import assert from "node:assert/strict";
import {
  assertAccessible,
  becomes,
  button,
  EMPTY,
  editor,
  estimate,
  eventually,
  field,
  findings,
  pageTest,
  pasteScript,
  region,
  shows,
  showView,
} from "./harness.js";

const TRAIN = "python train.py --device cuda";
const job = (options, body = TRAIN) => `#!/bin/bash\n#SBATCH ${options}\n${body}\n`;

const offers = (page) => page.getByRole("group", { name: "Partitions side by side" });
const open = (page, title) => estimate(page).locator("summary", { hasText: title }).click();

pageTest("a dry run finds a mistake, a fix mends one, and partitions are compared", EMPTY, async (page) => {
  // Only running the script shows that the last task has no rate.
  const rates = `rates=(0.1 0.01)\nrate=\${rates[SLURM_ARRAY_TASK_ID * 2]}\n${TRAIN} --lr "$rate"`;
  await pasteScript(page, job("-p 3090 --gpus=1 -t 60 --array=0-1", rates));
  await shows(findings(page), /In a dry run, line 4 read rates.*past the end/);

  const script = (memory) =>
    job(`-p 3090 --gpus=1 -c 4 --mem=${memory} -t 120`, `#SIM runtime=90m gpu-mem=18G\n${TRAIN}`);
  await pasteScript(page, script("32"));
  await findings(page).getByRole("link", { name: "memory-without-unit" }).click();
  await shows(page.getByRole("complementary", { name: "Explanation" }), /megabytes/);
  await page.waitForURL(/#compose\/check\/memory-without-unit$/);
  await button(page, "Close the explanation").click();
  await button(findings(page), "Write 32G").click();
  await becomes(page, script("32G"));
  await findings(page).waitFor({ state: "detached" });

  await shows(
    offers(page),
    /3090\s+24 GB\s+308\.43\s+now\s+1\.5 h.*a100\s+80 GB\s+302\.\d\d\s+now\s+41 min/s,
  );
  assert.doesNotMatch(await offers(page).innerText(), /2080ti/);
  await field(page, "GPU memory needed, GB").fill("50");
  await eventually(() => offers(page).getByRole("button").allInnerTexts(), ["3090", "a100"]);
  await open(page, "Speeds and break-even");
  await shows(estimate(page), /a100 is cheaper than 3090 if it is 2\.2 times faster/);
  await field(page, "A100, times as fast").fill("3");
  await shows(estimate(page), /Use a100\s+It starts now\. It saves 86\.80 units/);
  await button(page, "Switch to a100").click();
  await becomes(page, /-p a100 .*speed=3\n/s);
  await shows(estimate(page), /221\.63 if it takes 30 min/);

  await open(page, "Explain an error");
  await field(page, "Slurm error or pending reason").fill("7 a100 train alice PD 0:00 1 (QOSMaxGRESPerUser)");
  await shows(estimate(page), /limits the GPUs .* that one user may have at once/);

  const sweep = `#SIM runtime=90m\n${TRAIN} --seed $((100 + SLURM_ARRAY_TASK_ID))`;
  await pasteScript(page, job("-p 3090 --gpus=1 -c 4 --mem=32G -t 120 -a 1-40%8 -o run-%a.log", sweep));
  await shows(
    estimate(page),
    /40 tasks.*Last task ends\s+in about 8 h.*12,337\.20 units.*GPU hours\s+60\.0/s,
  );
  await field(page, "Needed within, or by").fill("17:00");
  await shows(estimate(page), /\b0% chance that every task is done by Tue 17:00/);
  await field(page, "Needed within, or by").fill("8h");
  await shows(estimate(page), /100% chance/);
  await open(page, "Each task");
  await shows(estimate(page), /40\s+--seed 140\s+run-40\.log/);
  await assertAccessible(page);
});

pageTest("a job that waits is told why, and what would start it now", EMPTY, async (page) => {
  const terminal = page.getByRole("textbox", { name: "Terminal" });
  await terminal.fill(
    "sbatch -p rtx8000 -G2 -t 240 --wrap 'sleep 4h'; sbatch -p rtx8000 -G4 -t 600 --wrap 'sleep 10h'; sleep 60",
  );
  await terminal.press("Enter");
  await terminal.fill("condor_rm 7");
  await terminal.press("Enter");
  await shows(page.locator(".terminal"), /not HTCondor\. Use: scancel 7/);
  const script = (limit) => job(`-p rtx8000 --gpus=1 --nice=50 -t ${limit}`, `#SIM runtime=2h\n${TRAIN}`);
  await pasteScript(page, script("12:00:00"));
  await shows(
    estimate(page),
    /Starts in about.*Ask for 3 h\s+It starts now, not in.*1500001 of alice: \d+ points more/s,
  );
  await button(page, "Apply: Ask for 3 h").click();
  await becomes(page, script("03:00:00"));
  await shows(estimate(page), /Starts\s+now/);

  await showView(page, "Simulate");
  await button(page, "Why is job 1500001 waiting?").first().click();
  await shows(region(page, "Queue"), /It needs 4 GPUs, and rtx8000 has 2 free/);
  await assertAccessible(page);
});

pageTest("on a simulated queue the worker gives ranges, and the newest script wins", async (page) => {
  await eventually(() => page.workers().length, 1);
  // This one would keep the worker busy for a long time.
  await pasteScript(page, job("-p a100 --gpus=4 -t 3-0 --array=1-1000"));
  await shows(estimate(page), /1,000 tasks/);
  await pasteScript(page, job("-p a100 -t 4:00:00"));
  await editor(page).press("ControlOrMeta+Home");
  await editor(page).press("ArrowDown");
  await editor(page).press("End");
  await editor(page).pressSequentially(" --gpus=4");
  await shows(estimate(page), /Starts in about.*\d (min|h) to \d.* in 8 futures of 10.*illustration/s);
  await shows(estimate(page), /quiet day\s+(now|\d).*typical day\s+(now|\d).*busy day\s+(now|\d)/s);

  const priority = async () =>
    Number(/priority ([\d,]+)/.exec(await estimate(page).innerText())[1].replace(",", ""));
  const before = await priority();
  await open(page, "Your fair share");
  await shows(estimate(page), /After this job\s+0\.\d\d.*28 d later/s);
  await field(page, "Recent usage, units").fill("900,000");
  await eventually(async () => (await priority()) < before / 2, true);
  await field(page, "Recent usage, units").fill("");

  await pasteScript(page, job("-p l40s_risk --gpus=1 -t 8:00:00"));
  await shows(estimate(page), /\d% chance that it is preempted.*Without checkpoints.*Saving every 30 min/s);
  await assertAccessible(page);
});
