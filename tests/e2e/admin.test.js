import assert from "node:assert/strict";
import { button, eventually, field, pageTest, region, shows, showView } from "./harness.js";

async function enter(page, label, text) {
  await field(page, label).fill(text);
  await field(page, label).press("Enter");
}

pageTest(
  "only an administrator compares a change, applies it and keeps it",
  { load: "quiet" },
  async (page) => {
    assert.equal(await page.getByRole("link", { name: "Admin", exact: true }).count(), 0);
    await showView(page, "Cluster");
    await page.getByRole("link", { name: "Try a change as its administrator" }).click();
    await shows(
      page.getByRole("alert"),
      /Access denied\s+This view is for administrators, and alice is not one/,
    );
    await button(page, "Switch to admin").click();

    const changes = region(page, "Changes");
    await enter(page, "Time limit of a100", "soon");
    await shows(changes.getByRole("alert"), /Invalid input MaxTime=soon/);
    assert.ok(await button(changes, "Apply").isDisabled());
    await button(changes, "Discard").click();

    await field(page, "State of a100").selectOption("DOWN");
    await shows(changes, /scontrol update PartitionName=a100 State=DOWN/);
    await shows(changes.getByRole("status"), /averaged over 4 simulated futures/);
    const started = changes.getByRole("row", { name: "Jobs started" }).getByRole("cell");
    const [before, after] = (await started.allInnerTexts()).map((text) => Number(text.replace(",", "")));
    assert.ok(after < before, `${after} jobs start without a100, and ${before} with it`);

    await field(page, "Quotas of").selectOption("bob");
    await enter(page, "Space, hard of bob in /mnt/fast/nobackup/users/bob", "1T");
    await shows(changes, /sudo setquota -u bob 0 1T 0 0 /);
    await button(changes, "Apply").click();
    await shows(changes, /None yet/);
    await eventually(() => page.evaluate(() => JSON.stringify(localStorage)), /administer/);
    await page.reload();
    await eventually(() => field(page, "State of a100").inputValue(), "DOWN");
  },
);
