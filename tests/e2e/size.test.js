import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { DIST, pageTest, region, shows } from "./harness.js";

const BUDGET = 1_000_000;
const fetched = new Set();

function recordRequests(page) {
  page.context().on("request", (request) => {
    fetched.add(request.isNavigationRequest() ? "index.html" : basename(new URL(request.url()).pathname));
  });
}

pageTest("the first estimate needs at most 1 MB, gzipped", { before: recordRequests }, async (page) => {
  await shows(region(page, "Estimate"), /411\.24/);
  const sizes = [...fetched].map((file) => [file, gzipSync(readFileSync(join(DIST, file))).length]);
  const total = sizes.reduce((sum, [, size]) => sum + size, 0);
  console.log(`${total} bytes gzipped: ${sizes.map((entry) => entry.join(" ")).join(", ")}`);
  assert.ok(fetched.has("page_bg.wasm"));
  assert.ok(total <= BUDGET, `${total} bytes is over the budget of ${BUDGET}`);
});
