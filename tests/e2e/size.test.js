import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { DIST, pageTest, region, shows } from "./harness.js";

const BUDGET = 1_000_000;
const fetched = new Set();

/** Keeps the second part of the Wasm back until `letRestIn` is called, and notes all else. */
let letRestIn;
async function holdRestBack(page) {
  const held = new Promise((resolve) => {
    letRestIn = resolve;
  });
  await page.route("**/page_rest.wasm", (route) => held.then(() => route.continue()));
  page.context().on("request", (request) => {
    fetched.add(request.isNavigationRequest() ? "index.html" : basename(new URL(request.url()).pathname));
  });
}

pageTest("the first estimate needs at most 1 MB, gzipped", { before: holdRestBack }, async (page) => {
  await shows(region(page, "Estimate"), /411\.24/);
  fetched.delete("page_rest.wasm");
  const sizes = [...fetched].map((file) => [file, gzipSync(readFileSync(join(DIST, file))).length]);
  const total = sizes.reduce((sum, [, size]) => sum + size, 0);
  console.log(`${total} bytes gzipped: ${sizes.map((entry) => entry.join(" ")).join(", ")}`);
  assert.ok(fetched.has("page_bg.wasm"));
  assert.ok(total <= BUDGET, `${total} bytes is over the budget of ${BUDGET}`);
  letRestIn();
});

/** The fetch in the background never ends, so only a placeholder's own request can succeed. */
async function loseBackgroundFetch(page) {
  await page.route("**/page_rest.wasm", (route) => {
    if (route.request().resourceType() === "xhr") route.continue();
  });
}

pageTest(
  "Submit works before the second part has arrived",
  { load: "empty", before: loseBackgroundFetch },
  async (page) => {
    await page.getByRole("button", { name: "Submit", exact: true }).click();
    await shows(region(page, "Queue"), /alice/);
  },
);
