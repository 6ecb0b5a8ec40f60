/** The browser's part of tests/surface/pinned.txt: what a release has made public, every later one keeps. */
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DIST, eventually, field, hostTest, htmlPage, ROOT, shows, whenLoaded } from "./harness.js";

const LINES = readFileSync(join(ROOT, "tests/surface/pinned.txt"), "utf8").split("\n");
const pinned = (kind) =>
  LINES.filter((line) => line.startsWith(`${kind} `)).map((line) => line.split(" ")[1]);

/** The page's title names the view. These show that a route within one has been followed. */
const SIGNS = {
  "cluster/import": /Your own site/,
  "cluster/queue": /scontrol -ado show/,
  "compose/check/late-directive": /ignore late-directive/,
  "usage/storage": /scratch4weeks/,
};

// `tsc` holds the code to these declarations.
test("the files, options, properties and events are the pinned ones", () => {
  for (const file of pinned("file")) assert.ok(existsSync(join(DIST, file)), file);
  const types = readFileSync(join(DIST, "api.d.ts"), "utf8");
  const members = (name) => {
    const body = types.split(`export interface ${name} `)[1].split("\n}")[0];
    return Array.from(body.matchAll(/^ {2}(?:readonly )?"?([\w-]+)"?\??:/gm), ([, member]) => member).sort();
  };
  assert.deepEqual(members("Options"), pinned("option"));
  assert.deepEqual(members("PlaygroundElement"), pinned("property"));
  assert.deepEqual(members("PlaygroundEvents"), pinned("event"));
});

hostTest(
  "the exports, attributes, views, parameters and routes are the pinned ones",
  async ({ page, serve }) => {
    const files = {
      "/host.html": htmlPage('<script src="/embed.js"></script>', "<sandbatch-playground view=none>x"),
    };
    const { origin } = await serve({ folders: { "/": DIST }, files });
    await page.goto(`${origin}/host.html`);
    assert.deepEqual(await page.evaluate(async () => Object.keys(await import("/api.js"))), pinned("export"));
    const attributes = await page.evaluate(
      () => customElements.get("sandbatch-playground").observedAttributes,
    );
    assert.deepEqual(attributes.sort(), pinned("attribute"));
    const [, views] = (await page.getByText("is not one of").innerText()).match(/one of (.*)\./);
    assert.deepEqual(views.split(", ").sort(), pinned("view"));

    // embed.test.js and lessons.test.js open the other three.
    const query = { load: "empty", seed: "7", site: "parallelcluster", theme: "dark", user: "root" };
    assert.deepEqual([...Object.keys(query), "course", "embed", "lesson"].sort(), pinned("parameter"));
    await page.goto(`${origin}/?${new URLSearchParams(query)}`);
    await whenLoaded(page);
    const settings = () => page.evaluate(() => JSON.parse(localStorage["sandbatch.work"]).settings);
    await eventually(settings, { site: query.site, load: "empty", user: "root", seed: 7, overrides: [] });
    assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
    await field(page, "Site").selectOption("aisurrey");

    for (const route of pinned("route").filter((route) => route !== "demo")) {
      await page.evaluate((route) => location.assign(`#${route}`), route);
      await eventually(() => page.title(), new RegExp(`^${route.split("/")[0]} `, "i"));
      if (route.includes("/"))
        await shows(page.locator("body"), SIGNS[route] ?? assert.fail(`${route} has no sign`));
    }
    await page.evaluate(() => location.assign("#demo"));
    await page.locator(".demo").waitFor();
  },
);
