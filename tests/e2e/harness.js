/** All that a test imports. Run the tests with `scripts/test e2e`. */
import { after, test } from "node:test";
import { whenLoaded } from "./helpers/page.js";
import { DIST } from "./helpers/paths.js";
import { MISSING_FILE, newProfile } from "./helpers/profile.js";
import { PLAYGROUND_POLICY, serve, startSite } from "./helpers/server.js";

export * from "./helpers/accessibility.js";
export * from "./helpers/page.js";
export * from "./helpers/paths.js";
export * from "./helpers/profile.js";
export * from "./helpers/server.js";
export * from "./helpers/waiting.js";

/** Not the root, because the page must work under any path. */
const BASE = "/docs/playground/";
const playground = await startSite({ folders: { [BASE]: DIST }, policy: PLAYGROUND_POLICY });
after(playground.close);

/** The address of dist/ on a strict host. */
export const PAGE = playground.origin + BASE;

export const EMPTY = { load: "empty" };

export const JOB =
  "#!/bin/bash\n#SBATCH -p 3090 --gpus=1 -c 4 --mem=32G\n#SBATCH --time=02:00:00\npython train.py\n";

export const htmlPage = (head, body) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>Guide</title>${head}<body>${body}`;

/**
 * `pageTest(name, [options], body)` is a test with the page open in a fresh profile. `options` are `newProfile`'s,
 * `before(page)`, and `load`: a test that is not about the queue starts sooner on an empty cluster.
 */
export function pageTest(name, ...rest) {
  const body = rest.pop();
  const { before, load, ...options } = rest[0] ?? {};
  test(name, async (t) => {
    const page = await (await newProfile(t, options)).newPage();
    if (load) await page.addInitScript(saveLoad, load);
    await before?.(page);
    await page.goto(PAGE);
    await whenLoaded(page);
    await body(page);
  });
}

/**
 * `hostTest(name, [options], body)` is a test of the playground in other people's sites. `body` gets a blank `page`
 * in a fresh profile, and `serve(options)`, which starts a site.
 */
export function hostTest(name, ...rest) {
  const body = rest.pop();
  const options = { viewport: { width: 1100, height: 800 }, expected: MISSING_FILE, ...rest[0] };
  test(name, async (t) => {
    const page = await (await newProfile(t, options)).newPage();
    await body({ page, serve: (site) => serve(t, site) });
  });
}

function saveLoad(load) {
  const saved = { format: 1, settings: { site: "aisurrey", load, user: "alice" } };
  localStorage["sandbatch.work"] ??= JSON.stringify(saved);
}
