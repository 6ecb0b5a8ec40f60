/** Other people's web sites, for the tests that put the playground in one. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { browser, PATIENCE, TYPES } from "./harness.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** `scripts/test` builds it. */
export const COMMAND_LINE = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug/sandbatch");

/** The two that docs/embedding.md gives. */
export const PLAYGROUND_POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'";
export const hostPolicy = (playground = "") =>
  `default-src 'self'; script-src 'self' ${playground}; frame-src 'self' ${playground}`;

export const JOB =
  "#!/bin/bash\n#SBATCH -p 3090 --gpus=1 -c 4 --mem=32G\n#SBATCH --time=02:00:00\npython train.py\n";

export const htmlPage = (head, body) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>Guide</title>${head}<body>${body}`;

/**
 * `hostTest(name, body)` gives `body` a `page` in a fresh profile, and `serve({ folders, files, policy })`,
 * which starts a site that allows no caching. Its `files` may be changed, and its `requests` read. The test
 * fails on a request to any other origin, and on any console error but a missing file's.
 */
export function hostTest(name, ...rest) {
  const body = rest.pop();
  test(name, async () => {
    const context = await browser.newContext({
      viewport: { width: 1100, height: 800 },
      serviceWorkers: "block",
      ...rest[0],
    });
    context.setDefaultTimeout(PATIENCE);
    const [sites, problems] = [[], []];
    context.on("weberror", (error) => problems.push(error.error().stack));
    context.on("console", (message) => {
      if (message.type() === "error" && !message.text().includes("status of 404"))
        problems.push(message.text());
    });
    context.on("request", (request) => {
      const { origin } = new URL(request.url());
      if (!sites.some((site) => site.origin === origin)) problems.push(`A request to ${request.url()}`);
    });
    const serve = async (options) => sites[sites.push(await startSite(options)) - 1];
    try {
      await body({ page: await context.newPage(), serve });
    } finally {
      await context.close();
      for (const site of sites) site.server.close();
      assert.deepEqual(problems, []);
    }
  });
}

export const frameOf = (page, selector) => page.frameLocator(`${selector} > iframe`);

async function startSite({ folders = {}, files = {}, policy, name = "127.0.0.1" }) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html");
    requests.push(path);
    const start = Object.keys(folders).find((each) => path.startsWith(each));
    const body =
      files[path] ??
      (start && (await readFile(join(folders[start], path.slice(start.length))).catch(() => {})));
    response.setHeader("Content-Type", TYPES[extname(path)] ?? "text/plain");
    if (policy) response.setHeader("Content-Security-Policy", policy);
    response.writeHead(body === undefined ? 404 : 200).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { origin: `http://${name}:${server.address().port}`, server, files, requests };
}
