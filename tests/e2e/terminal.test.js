import assert from "node:assert/strict";
import { button, EMPTY, enter, eventually, pageTest, region, shows, showView } from "./harness.js";

const terminal = (page) => page.getByRole("textbox", { name: "Terminal" });
const log = (page) => page.getByRole("log");
const typed = (page) => terminal(page).inputValue();
const prompt = (page) => page.locator(".command .prompt");

pageTest("a job goes from sbatch through squeue to its output file", EMPTY, async (page) => {
  await enter(page, "sbatch --wrap 'sleep 300; echo done on $(hostname)'", /Submitted batch job 1500000/);
  await enter(page, "squeue --me", /1500000 +debug +wrap +alice +R +0:02 +1 aisurrey-debug01/);
  await showView(page, "Simulate");
  await shows(region(page, "Queue"), /1500000/);
  await enter(page, "sleep 600; cat slurm-1500000.out", /\ndone on aisurrey-debug01/);
  await shows(region(page, "My job"), /COMPLETED/);
  await page.reload();
  await button(page, "Open the drawer").click();
  await shows(log(page), /\ndone on aisurrey-debug01/);
});

pageTest("Tab completes, the arrows recall, and a paste waits for Enter", EMPTY, async (page) => {
  await enter(page, "touch notes-a notes-b\nfor n in 1 2; do\necho n$n\ndone", /> done\nn1\nn2/);
  await terminal(page).fill("sbat");
  await terminal(page).press("Tab");
  assert.equal(await typed(page), "sbatch ");
  await terminal(page).fill("ls not");
  await terminal(page).press("Tab");
  assert.equal(await typed(page), "ls notes-");
  await terminal(page).press("Tab");
  await shows(page.locator(".choices"), /notes-a\s+notes-b/);

  await enter(page, "echo '<b>bold</b>'", /\n<b>bold<\/b>/);
  await terminal(page).press("ArrowUp");
  assert.equal(await typed(page), "echo '<b>bold</b>'");
  await terminal(page).press("ArrowDown");
  assert.equal(await typed(page), "");
  await terminal(page).press("Control+l");
  await eventually(() => log(page).textContent(), "");
});

pageTest("Ctrl-C stops a command, Ctrl-D ends its input, and a runaway is stopped", EMPTY, async (page) => {
  await enter(page, "watch squeue", /Every 2\.0s: squeue.*10:0[1-9]/);
  await terminal(page).press("Control+c");
  await enter(page, "wc -l");
  await enter(page, "one");
  await terminal(page).press("Control+d");
  await shows(log(page), /one\n1/);
  await enter(page, "while true; do :; done");
  await enter(page, "echo still $((1 + 1))", /still 2/);
});

pageTest("srun gives a shell on a node", EMPTY, async (page) => {
  await enter(page, "srun -p 3090 -G 1 --pty bash");
  await shows(prompt(page), /alice@aisurrey1\d/);
  await enter(page, "nvidia-smi -L", /GPU 0: NVIDIA .*RTX 3090/);
  await terminal(page).press("Control+d");
  await shows(prompt(page), /alice@aisurrey-submit01/);
});

pageTest("nano opens a file in the editor and saves it back", EMPTY, async (page) => {
  await enter(page, "echo first > notes; nano notes");
  const file = page.getByRole("textbox", { name: "File", exact: true });
  await shows(file, /first/);
  await page.keyboard.type("very ");
  await page.keyboard.press("Control+s");
  await terminal(page).waitFor();
  await page.keyboard.type("cat notes\n");
  await shows(log(page), /\nvery first/);
});

pageTest("a session can begin on my laptop", EMPTY, async (page) => {
  await button(page, "Open the drawer").click();
  await button(page, "Start on my laptop").click();
  await shows(prompt(page), /me@laptop/);
  await enter(page, "squeue", /command not found/);
});
