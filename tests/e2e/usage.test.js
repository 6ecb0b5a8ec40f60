import assert from "node:assert/strict";
import {
  assertAccessible,
  button,
  downloaded,
  EMPTY,
  enter,
  eventually,
  field,
  pageTest,
  pasteScript,
  region,
  scriptText,
  shows,
  showView,
} from "./harness.js";

/** 2 CPUs and 8 GB would do, and it uses only one of its GPUs. An hour costs 16 + 16.64 + 870.2. */
const OVERSIZED = `#!/bin/bash
#SBATCH -J '=<b>big</b>' -p a100 -w aisurrey21
#SBATCH --gpus=2
#SBATCH --cpus-per-task=16
#SBATCH --mem=128G
#SBATCH --time=10:00:00
export ENABLE_CONTINUOUS_PROFILING=1
#SIM runtime=2h mem=8G cpu-util=10 gpu-util=50 gpu-mem=20G writes=7200M
torchrun --nproc_per_node=1 train.py
`;

const RECIPE = `cat > $LSF_BINDIR/gpu_acct.sh <<'END'
#!/bin/sh
if [ -z "$1" ]
then
echo "Usage $0 <jobID>"
else
OUTPUT=\`bhist -a -l -gpu $1\`
grep -q 'GPU Energy Consumed' <<< $OUTPUT && bhist -a -l -gpu $1 || echo "Not a GPU job."
fi
END
chmod 755 $LSF_BINDIR/gpu_acct.sh`;

const SEFF = `Job ID: 4242
State: COMPLETED (exit code 0)
Nodes: 1
Cores per node: 16
CPU Utilized: 1-00:00:00
Job Wall-clock time: 10:00:00
Memory Utilized: 9.50 GB
Memory Efficiency: 14.84% of 64.00 GB`;

const tab = (page, name) => page.getByRole("tab", { name, exact: true });
const panel = (page) => page.getByRole("tabpanel");

async function openJob(page, id) {
  await showView(page, "Usage");
  await region(page, "Jobs").getByRole("link", { name: id }).click();
}

async function submitAndFinish(page, id) {
  await button(page, "Submit").click();
  await region(page, "My job").waitFor();
  await openJob(page, id);
  await button(page, "Run until it ends").click();
  await shows(page.locator(".usage-heading"), /COMPLETED/);
}

async function addTab(page, label, kind, source) {
  await field(page, "Tab label").fill(label);
  await field(page, "Content from").selectOption(kind);
  await page.getByRole("textbox", { name: kind, exact: true }).fill(source);
  await button(page, "Add tab").click();
}

pageTest("an over-sized job is right-sized, and its resubmission costs less", EMPTY, async (page) => {
  await pasteScript(page, OVERSIZED);
  await shows(region(page, "Estimate"), /902\.84 an hour[\s\S]*Energy\s+about [\d.]+ kWh · \d+ g CO₂e/);
  await submitAndFinish(page, "1500000");
  // 230 W and 60 W of GPUs, and 32 + 48 + 6.4 W of the host, for two hours.
  await shows(region(page, "Totals"), /1,805\.68[\s\S]*4\.00[\s\S]*753 Wh[\s\S]*159 g/);

  const power = page.getByRole("slider", { name: "Power: moment", exact: true });
  await power.hover();
  await shows(power, /In all 376 W, GPUs 290 W/);
  const memory = page.getByRole("slider", { name: "Memory: moment", exact: true });
  await memory.press("ArrowRight");
  await shows(memory, /Used 8 GB, Limit 128 GB/);
  assert.match(
    (await downloaded(page, "Export CSV")).text,
    /,7200,1\.6,8192,376\.4,0,1,50,20480,230,0,0,60,/,
  );
  await page.getByText("Flame graph").click();
  await shows(region(page, "More detail"), /This is an example[\s\S]*9: torchrun[\s\S]*train\.py 2 h/);
  await assertAccessible(page);

  await tab(page, "Metrics").press("ArrowRight");
  await shows(
    panel(page),
    /2,088,000 J[\s\S]*GPU 0\s+A100\s+7,200 s\s+1,656,000 J\s+50%[\s\S]*20 GB of 80 GB/,
  );
  await tab(page, "Metrics").click();
  await shows(region(page, "Right-size it"), /would cost 876\.80 units instead of 1,805\.68/);
  await button(page, "Apply in Compose").click();
  await eventually(
    () => scriptText(page),
    /--gpus=1\n.*task=2\n.*mem=10G\n.*time=02:30:00\n[\s\S]*cpu-util=80/,
  );

  await submitAndFinish(page, "1500001");
  await shows(region(page, "Totals"), /876\.80/);
  await shows(region(page, "Right-size it"), /its request fits/);
  await page.getByRole("link", { name: "All jobs" }).click();
  await shows(region(page, "Totals"), /2,682\.48[\s\S]*6\.00/);
  assert.match(
    (await downloaded(page, "Export CSV")).text,
    /\r\n1500001,'=<b>big<\/b>,alice,a100,COMPLETED,/,
  );
  assert.equal(await page.locator("main b").count(), 0);

  await field(page, "Output of seff or sacct -P").fill("hello");
  await shows(region(page, "Right-size a real job"), /neither what/);
  await field(page, "Output of seff or sacct -P").fill(SEFF);
  await shows(region(page, "Right-size a real job"), /would cost 45\.60 units instead of 243\.20/);
  await page.setViewportSize({ width: 390, height: 800 });
  await assertAccessible(page);
  await button(page, "Apply in Compose").click();
  await eventually(() => scriptText(page), /task=3\n.*mem=12G\n.*time=12:30:00/);
});

pageTest("an administrator adds LSF's GPU accounting tab, which stays with the site", EMPTY, async (page) => {
  await showView(page, "Usage");
  await button(page, "Run an over-sized example").click();
  await shows(page.locator(".usage-heading"), /COMPLETED/);
  await shows(region(page, "I/O and network"), /collected only on nodes that run Rocky Linux 9/);

  await button(page, "Edit tabs").click();
  await button(page, "Switch to admin").click();
  await enter(page, RECIPE);
  await addTab(page, "GPU accounting", "Command", "gpu_acct.sh %J");
  await addTab(page, "<i>Wiki</i>", "Link", "javascript:alert(1)");
  await shows(region(page, "Job tabs"), /Not saved: a link starts with https/);
  await addTab(page, "<i>Wiki</i>", "Link", "https://example.org/%J");
  await tab(page, "<i>Wiki</i>").click();
  assert.equal(await panel(page).getByRole("link").getAttribute("href"), "https://example.org/1500000");
  await button(page, "Edit <i>Wiki</i>").click();
  await field(page, "Tab label").fill("Wiki");
  await button(page, "Save tab").click();
  await button(page, "Remove Wiki").click();
  await tab(page, "GPU accounting").click();
  await shows(panel(page), /Job <1500000>[\s\S]*SM Utilization[\s\S]*GPU Energy Consumed/);
  await assertAccessible(page);

  // Another seed is another session, with none of this one's actions.
  await page.goto(page.url().replace(/#.*/, "?seed=2#compose"));
  await pasteScript(page, "#!/bin/bash\nsleep 60\n");
  await submitAndFinish(page, "1500000");
  assert.deepEqual(await page.getByRole("tab").allTextContents(), ["Metrics", "GPU accounting"]);
  await tab(page, "GPU accounting").click();
  await shows(panel(page), /gpu_acct\.sh 1500000\s+Not a GPU job\./);
});
