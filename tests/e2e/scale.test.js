import assert from "node:assert/strict";
import { narvalQueue } from "../../bench/narval-queue.js";
import {
  assertAccessible,
  atRest,
  button,
  drop,
  EMPTY,
  enter,
  eventually,
  field,
  PAGE,
  pageTest,
  region,
  shows,
  showView,
} from "./harness.js";

/** Rows that are drawn for the first time may be taller than was guessed, so the end can move on. */
const reachesEnd = (box, readLast, expected) =>
  eventually(
    () => box.evaluate((element) => element.scrollTo(0, element.scrollHeight)).then(readLast),
    expected,
  );
const attribute = (locator, name) => () => locator.getAttribute(name);

/** Leaves less than a kilobyte free, and gives the sessions and sites that are there. */
function fillStorage() {
  for (let size = 1 << 22; size >= 1 << 10; size >>= 1) {
    try {
      localStorage[`other.${size}`] ??= "x".repeat(size);
    } catch {}
  }
  return Object.entries(localStorage)
    .filter(([key]) => /^sandbatch\.(session|site)\./.test(key))
    .sort();
}

pageTest("a long queue on a large site is drawn as it scrolls, and saved packed", EMPTY, async (page) => {
  await page.route("**/snapshot.txt", (route) => route.fulfill({ body: "<html>" }));
  await field(page, "Site").selectOption("narval");
  await page.getByRole("link", { name: "Use today's real queue" }).click();
  await field(page, "Snapshot").waitFor();
  await drop(page, { "today.txt": narvalQueue(500) });
  await button(page, "Use this queue").click();
  await showView(page, "Simulate");
  await field(region(page, "Queue"), "Partition").selectOption("");

  const queue = page.getByRole("group", { name: "Jobs in the queue" });
  const [rows, reason] = [queue.locator("[aria-posinset]"), queue.getByRole("button").first()];
  await shows(queue, /^500 waiting/);
  const [label, size] = [
    await reason.getAttribute("aria-label"),
    await attribute(rows.first(), "aria-setsize")(),
  ];
  assert.equal(size, "520", "the jobs, and a heading for each partition");
  await reason.focus();
  await reachesEnd(queue, attribute(rows.last(), "aria-posinset"), size);
  assert.ok((await rows.count()) < 40);
  assert.equal(await page.locator(":focus").getAttribute("aria-label"), label);

  // The arrow keys go on to tiles that were not drawn.
  const tiles = region(page, "Nodes").locator(".node");
  assert.ok((await tiles.count()) < 200);
  await tiles.first().focus();
  await page.keyboard.press("End");
  await eventually(attribute(page.locator(":focus"), "aria-label"), /^ng159: 4 of 4 free/);
  await tiles.and(page.getByLabel(/^ng145/)).waitFor();
  await page.keyboard.press("ArrowUp");
  await eventually(attribute(page.locator(":focus"), "aria-label"), /^ng14\d/);
  assert.ok((await page.locator("*").count()) < 4000);

  const stored = await page.evaluate(() => JSON.stringify(localStorage));
  assert.ok(stored.includes("zlib") && stored.length < 500_000, `${stored.length} characters`);
  await page.reload();
  await field(region(page, "Queue"), "Partition").selectOption("");
  await shows(queue, /^500 waiting/);

  // Another queue would take this simulation's place, and there is no room to set it aside.
  await enter(page, "echo mine", /\nmine/);
  await atRest(page);
  const saved = await page.evaluate(fillStorage);
  await page.goto(`${PAGE}#cluster/queue`);
  await field(page, "Snapshot").waitFor();
  await drop(page, { "tomorrow.txt": narvalQueue(100) });
  await button(page, "Use this queue").click();
  await page.getByText("no room to keep the simulation that this would replace").waitFor();
  assert.deepEqual(await page.evaluate(fillStorage), saved);
});

pageTest("a long table has all its rows for a screen reader, and a few in the page", EMPTY, async (page) => {
  await enter(page, "for n in $(seq 60); do sbatch -H -J job$n --wrap true; done; seq 500", /\n500\n/);
  assert.match(await page.getByRole("log").textContent(), /\n1\n2\n.*\n250\n/s);
  await showView(page, "Usage");
  const box = page.getByRole("group", { name: "Jobs of the past 7 days" });
  const rows = box.locator("tbody [aria-rowindex]");
  assert.equal(await box.getByRole("table").getAttribute("aria-rowcount"), "61");
  await rows.first().getByRole("link").focus();
  while (!(await page.locator(":focus").innerText()).endsWith(" job35")) {
    await page.keyboard.press("Tab", { delay: 10 });
    assert.equal(await box.locator(":focus").count(), 1);
  }
  await reachesEnd(box, attribute(rows.last(), "aria-rowindex"), "61");
  await shows(rows.last(), /job1\s/);
  assert.ok((await rows.count()) < 40);
  await assertAccessible(page);
});
