import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { button, DIST, editor, field, newProfile, ROOT, region, serve, shows } from "./harness.js";

const BUDGET = 1_000_000;
const LATER = /page_rest\.wasm|editor\.js/;

test("the first estimate needs at most 1 MB, gzipped, and editing needs no more", async (t) => {
  const host = await serve(t, { folders: { "/": DIST } });
  // Only the page's last resort asks for the plain file, and it is let through so that the test can say so.
  host.intercept = (request) => LATER.test(request.url) && !request.url.includes("page_rest.wasm?");
  const page = await (await newProfile(t)).newPage();
  const tooSoon = [];
  page.on("console", (message) => tooSoon.push(...(message.text().match(/(?<=late function )\d+/) ?? [])));
  await page.goto(host.origin);
  await shows(region(page, "Estimate"), /411\.24/);
  await button(page, "Increase GPUs").click();
  await field(page, "Partition").selectOption("2080ti");
  await editor(page).fill("#!/bin/bash\n#SBATCH -p 3090 -G 1 -c 4 --mem=32G -t 1:00:00\n#SBATCH --tmie=1\n");
  await shows(page.locator("main"), /tmie[\s\S]*--time/);
  await editor(page).fill("#!/bin/bash\n#SBATCH -p 3090 -G 1 -c 4 --mem=32G -t 1:00:00\n");
  await shows(region(page, "Estimate"), /205\.62/);

  const paths = [...new Set(host.requests.map(({ path }) => path))];
  assert.deepEqual(tooSoon.map(nameOfPlaceholder), [], "web/build/split.js leaves these for later");
  const sizes = paths.filter((path) => !LATER.test(path)).map((path) => [path, gzippedSize(path)]);
  const total = sizes.reduce((sum, [, size]) => sum + size, 0);
  console.log(`${total} bytes gzipped: ${sizes.map((entry) => entry.join(" ")).join(", ")}`);
  assert.ok(paths.includes("/page_bg.wasm.gz"));
  assert.ok(total <= BUDGET, `${total} bytes is over the budget of ${BUDGET}`);
});

function gzippedSize(path) {
  const file = readFileSync(join(DIST, path));
  return (path.endsWith(".gz") ? file : gzipSync(file)).length;
}

function nameOfPlaceholder(place) {
  const lines = readFileSync(join(ROOT, "target/page-placeholders.txt"), "utf8").split("\n");
  return lines.find((line) => line.startsWith(`${place}:`))?.replace(/\\5b\w+\\5d/g, "");
}
