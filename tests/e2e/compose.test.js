import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import {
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
  shows,
  showView,
} from "./harness.js";

const HEADER = "#!/bin/bash\n#SBATCH --partition=3090 --gpus=1 --cpus-per-task=4 --mem=32G --time=02:00:00\n";
const BODY = "python train.py --device cuda\n";

pageTest("the first screen has a script and its answer, in its largest type", async (page) => {
  await becomes(page, /--partition=3090\n/);
  await shows(
    estimate(page),
    /Accepted.*411\.24 units.*308\.43 if it takes 1 h 30 min.*Starts.*aisurrey1\d/s,
  );
  await shows(estimate(page), /not money.*simulated.*198\.50.*3\.60.*3\.52.*billing=205/s);
  const largest = await page.locator("body *:visible").evaluateAll((all) => {
    const size = (element) => Number.parseFloat(getComputedStyle(element).fontSize);
    return all.filter((element) => size(element) > 20).map((element) => element.textContent);
  });
  assert.equal(largest.length, 2);
  assert.equal(largest[0], "411.24");
});

pageTest("typing a script prices it, and fills in the form", EMPTY, async (page) => {
  await editor(page).fill("");
  await shows(estimate(page), /Refused/);
  await editor(page).pressSequentially(HEADER.replace("02:00:00", "02:00:00 ") + BODY);
  await shows(estimate(page), /Accepted.*411\.24 units.*Starts\s+now/s);
  // The form and the estimate's details catch up at the pause.
  const names = ["Partition", "GPUs", "CPUs", "Memory", "Time limit"];
  const values = async () => (await Promise.all(names.map((name) => field(page, name).inputValue()))).join();
  await eventually(values, "3090,1,4,32G,02:00:00");
  await shows(estimate(page), /billing=205/);

  // Enter starts a line, though the value that was just typed is still on offer.
  await editor(page).fill("");
  await editor(page).pressSequentially("#!/bin/bash\n#SBATCH --partition=3090");
  await shows(page.locator(".cm-tooltip-autocomplete"), /3090_risk/);
  await page.waitForTimeout(200);
  await page.keyboard.press("Enter");
  await becomes(page, "#!/bin/bash\n#SBATCH --partition=3090\n");
});

pageTest("the shell's colours follow a quote over its lines", EMPTY, async (page) => {
  const coloured = async (kind) => (await page.locator(`.token-${kind}`).allTextContents()).join("|");
  await editor(page).fill("#!/bin/bash\nif true\nthen echo $HOME");
  await eventually(() => coloured("keyword"), "if|true|then");
  assert.equal(await coloured("variable"), "$HOME");
  for (const key of ["ControlOrMeta+Home", "ArrowDown", "End", " ", "'"]) await page.keyboard.press(key);
  await eventually(() => coloured("string"), "'|then echo $HOME");
  await page.keyboard.press("Backspace");
  await eventually(() => coloured("keyword"), "if|true|then");
});

pageTest("the form edits only its own words", EMPTY, async (page) => {
  const script = (first, second) =>
    `#!/bin/bash\n# é😀 mine\n#SBATCH ${first}   # why\n#SBATCH ${second}\n\n${BODY}`;
  const original = script("-p 3090 --gres gpu:1", "-t 60 --mem-per-cpu=2G");
  await pasteScript(page, original);
  await field(page, "Partition").selectOption("a100");
  await button(page, "Increase GPUs per node").click();
  await field(page, "Memory per CPU").fill("8");
  // Emptying a field on the way to a new value must not move its option.
  await field(page, "Time limit").fill("");
  await field(page, "Time limit").fill("3h");
  await becomes(page, script("-p a100 --gres gpu:2", "-t 03:00:00 --mem-per-cpu=8G"));
  await shows(estimate(page), /2,616\.72/);
  for (let edits = 0; edits < 4; edits++) await editor(page).press("ControlOrMeta+z");
  await becomes(page, original);
  await eventually(() => field(page, "Partition").inputValue(), "3090");
});

pageTest(
  "more options and the program's controls write their lines, and take them out",
  EMPTY,
  async (page) => {
    await pasteScript(page, HEADER + BODY);
    await page.getByText("More options").click();
    await field(page, "Array").fill("0-9");
    await field(page, "Held").check();
    await field(page, "Run time").fill("30m");
    await becomes(page, `${HEADER}#SBATCH --array=0-9\n#SBATCH --hold\n#SIM runtime=30m\n${BODY}`);
    await shows(
      estimate(page),
      /4,112\.40.*10 tasks of 411\.24 each.*1,028\.10 if each takes 30 min.*released/s,
    );
    await field(page, "Array").fill("");
    await field(page, "Run time").fill("");
    await field(page, "Held").uncheck();
    await becomes(page, HEADER + BODY);
  },
);

pageTest("a refusal is in Slurm's words, then in plain ones, and marks its field", EMPTY, async (page) => {
  await field(page, "Memory").fill("900G");
  await shows(
    estimate(page),
    /Refused.*sbatch: error: .*Requested node configuration is not available.*memory/s,
  );
  await eventually(() => field(page, "Memory").getAttribute("aria-invalid"), "true");
  assert.doesNotMatch(await estimate(page).innerText(), /411\.24/);
});

pageTest(
  "a finding is underlined in the right place after wide characters, and its fix works",
  EMPTY,
  async (page) => {
    const script = (option) => `${HEADER}# 日本語 😀😀\n#SBATCH --${option}=x\n${BODY}`;
    await pasteScript(page, script("job-nmae"));
    const underlined = page.locator(".cm-lintRange-error");
    await eventually(async () => (await underlined.allTextContents()).join(""), /^--job-nmae(=x)?$/);
    await underlined.first().hover();
    await page.locator(".cm-diagnosticAction").click();
    await becomes(page, script("job-name"));
    await findings(page).waitFor({ state: "detached" });
  },
);

pageTest(
  "pasted Windows line endings are noticed, priced all the same, and mended in one click",
  EMPTY,
  async (page) => {
    await pasteScript(page, (HEADER + BODY).replaceAll("\n", "\r\n"));
    await shows(estimate(page), /Refused.*DOS line breaks.*411\.24/s);
    await button(findings(page), "Use Unix line endings").click();
    await becomes(page, HEADER + BODY);
    await shows(estimate(page), /Accepted/);

    const handedOn = HEADER.replace("--gpus", "--account=def-kim --qos=high --gpu") + BODY;
    await pasteScript(page, handedOn.replaceAll("\n", "\r\n"));
    await shows(page.locator(".findings-summary"), /4 errors/);
    await button(page, "Apply all fixes").click();
    await becomes(page, HEADER + BODY);
  },
);

pageTest("options and this site's values are completed and explained", EMPTY, async (page) => {
  const accept = async (name) => {
    await page.getByRole("option", { name, selected: true }).and(page.locator("li")).click();
  };
  await editor(page).fill("#!/bin/bash\n#SBATCH ");
  await editor(page).pressSequentially("--parti");
  await accept("--partition=");
  await editor(page).pressSequentially("l40");
  await accept("l40s_risk");
  await becomes(page, "#!/bin/bash\n#SBATCH --partition=l40s_risk");
  // The estimate that follows the typing redraws the line, and a pointer that rests on it is forgotten.
  const hoverHelp = async () => {
    await page.mouse.move(0, 0);
    await page.locator(".token-value").hover();
    return page.locator(".cm-tooltip-hover").innerText({ timeout: 2000 });
  };
  await eventually(hoverHelp, /2 × L40S \(48 GB\).*preempted/);
  await button(estimate(page), "assumed").first().click();
  await shows(page.getByRole("note"), /No weights are published/);
});

pageTest("options on the command line override the script's", EMPTY, async (page) => {
  await field(page, "sbatch options").fill("--time=60");
  await estimate(page).getByText("Effective request").click();
  await shows(estimate(page), /205\.62 units.*Time limit\s+1 h from the command line.*general by default/s);
  await field(page, "sbatch options").fill("-J 'open");
  await shows(estimate(page), /Refused.*never closed/s);
});

pageTest("a project's partition is for its members", EMPTY, async (page) => {
  await field(page, "Partition").selectOption("pair-project");
  await shows(estimate(page), /Refused.*pair/s);
  await field(page, "User").selectOption("carol");
  await shows(estimate(page), /Accepted.*aisurrey15/s);
});

pageTest("every template is accepted with nothing to say against it", EMPTY, async (page) => {
  const costs = ["411.24", "943.32", "21,422.40", "1,250.72", "2,467.44"];
  assert.equal(
    readdirSync(new URL("../../static/sites/aisurrey/templates", import.meta.url)).length,
    costs.length,
  );
  for (const [index, cost] of costs.entries()) {
    await button(page, "Templates").click();
    await page.locator(".menu button").nth(index).click();
    await shows(estimate(page), new RegExp(`Accepted\\n.*${cost} units`, "s"));
    assert.equal(
      await findings(page)
        .getByText(/^(Error|Warning)/)
        .count(),
      0,
    );
  }
});

pageTest(
  "a template does not cost the user their own script, nor another view their Undo",
  EMPTY,
  async (page) => {
    await pasteScript(page, HEADER + BODY);
    for (const title of ["Job array", "Several GPUs"]) {
      await button(page, "Templates").click();
      await page.getByRole("button", { name: title }).click();
    }
    await button(page, "Bring it back").click();
    await becomes(page, HEADER + BODY);
    await showView(page, "Cluster");
    await showView(page, "Compose");
    await editor(page).press("ControlOrMeta+z");
    await becomes(page, /torchrun/);
  },
);
