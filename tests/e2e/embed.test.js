import assert from "node:assert/strict";
import {
  assertAccessible,
  button,
  DIST,
  editor,
  eventually,
  field,
  frameOf,
  hostPolicy,
  hostTest,
  htmlPage,
  JOB,
  PLAYGROUND_POLICY,
  pasteScript,
  region,
  scriptText,
  shows,
} from "./harness.js";

const AT = "/a/deep/path/";
const SMALL_SITE =
  "ClusterName=small\nNodeName=n1 CPUs=8\nPartitionName=all Nodes=n1 Default=YES TRESBillingWeights=CPU=3\n";
const SMALL_JOB = "#!/bin/sh\n#SBATCH -c 8 -t 30\nsort <a && echo 100% + more\n";
/** It would show if any of it got in. */
const HOST_STYLES = `
  * { letter-spacing: 3px !important; }
  iframe { display: none !important; width: 10px !important; }
  .button, .card { color: red !important; }
  .gap { height: 4000px; }
  .night { background: oklch(20% 0.02 260); color: white; }`;

const guide = (playground) =>
  htmlPage(
    `<link rel="stylesheet" href="host.css"><script src="${playground}${AT}embed.js" data-load="empty"></script>`,
    `<p class="card">A guide</p>
     <sandbatch-playground id="first"><pre>\n${JOB}</pre></sandbatch-playground>
     <sandbatch-playground id="second" site="${playground}/ours/" theme="dark">
       ${SMALL_JOB.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("\n", "\n       ")}
     </sandbatch-playground>
     <div class="gap"></div>
     <sandbatch-playground id="far" view="terminal" user="bob"><pre>${JOB}</pre></sandbatch-playground>`,
  );

const servePlayground = (serve, files) =>
  serve({ folders: { [AT]: DIST }, files, policy: PLAYGROUND_POLICY });
const themeOf = (frame) => frame.locator("html").getAttribute("data-theme");
const heightOf = async (locator) => Math.round((await locator.boundingBox()).height);

function keepEvents() {
  globalThis.heard = [];
  for (const type of ["ready", "change", "estimate", "error"]) {
    addEventListener(`sandbatch-${type}`, ({ target, detail }) =>
      heard.push({ id: target.id, type, detail }),
    );
  }
}

const heardFrom = (page, id, type) =>
  page.evaluate(
    ([id, type]) => heard.filter((it) => it.id === id && it.type === type).map((it) => it.detail),
    [id, type],
  );

hostTest("several elements on another site's page, under a strict policy", async ({ page, serve }) => {
  const playground = await servePlayground(serve, { "/ours/slurm.conf": SMALL_SITE });
  const files = { "/index.html": guide(playground.origin), "/host.css": HOST_STYLES };
  const host = await serve({ files, policy: hostPolicy(playground.origin), name: "localhost" });
  await page.addInitScript(keepEvents);
  await page.goto(host.origin);
  const [first, second, far] = ["#first", "#second", "#far"].map((id) => frameOf(page, id));
  const element = page.locator("#first");

  // Each starts with its own text, on its own site.
  await shows(region(first, "Estimate"), /411\.24 units[\s\S]*Weights as of December 2026/);
  await shows(region(second, "Estimate"), /12\.00/);
  assert.deepEqual([await scriptText(first), await scriptText(second)], [JOB, SMALL_JOB]);
  assert.equal(await element.locator("pre").isVisible(), false);
  assert.equal(await page.locator("#far iframe").count(), 0);

  const link = await first.getByRole("link", { name: "Run it in Sandbatch" }).getAttribute("href");
  assert.equal(link, `${playground.origin}${AT}?site=aisurrey#script=${encodeURIComponent(JOB)}`);

  // No style passes either way.
  const style = (locator, name) => locator.evaluate((it, name) => getComputedStyle(it)[name], name);
  assert.equal(await style(region(first, "Estimate"), "letterSpacing"), "normal");
  assert.equal((await element.locator("iframe").boundingBox()).width, (await element.boundingBox()).width);
  assert.equal(await style(page.locator("p.card"), "borderTopWidth"), "0px");
  assert.equal(
    await page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length),
    1,
  );

  // The theme follows the host's colours, unless it is chosen.
  assert.deepEqual([await themeOf(first), await themeOf(second)], ["light", "dark"]);
  await page.evaluate(() => document.body.classList.add("night"));
  await eventually(() => themeOf(first), "dark");
  await page.locator("#second").evaluate((it) => it.setAttribute("theme", "light"));
  await eventually(() => themeOf(second), "light");

  // It grows and shrinks with its script, and never scrolls.
  const height = await heightOf(element);
  const longer = JOB.replace("02:00", "04:00") + "echo more\n".repeat(8);
  await pasteScript(first, longer);
  await eventually(async () => (await heightOf(element)) > height + 100, true);
  await eventually(() => first.locator("html").evaluate((it) => it.scrollHeight - it.clientHeight), 0);
  await eventually(async () => (await heardFrom(page, "first", "estimate")).at(-1).cost, 822.48);
  await element.evaluate((it, script) => Object.assign(it, { script }), JOB);
  await eventually(() => element.evaluate((it) => it.estimate.cost), 411.24);
  await eventually(() => heightOf(element), height);
  assert.deepEqual(await heardFrom(page, "first", "change"), [{ script: longer }]);
  assert.deepEqual(await heardFrom(page, "first", "ready"), [null]);

  // A message counts only from the right window, and in the right shape.
  const forged = { sandbatch: 1, type: "script", script: "from a neighbour" };
  await second.locator("html").evaluate((_, message) => parent[0].postMessage(message, "*"), forged);
  await page.evaluate(() => {
    postMessage({ sandbatch: 1, type: "change", script: "from the page" }, "*");
    for (const message of [
      null,
      "text",
      { sandbatch: 1, type: "script", script: 5 },
      { type: "script", script: "" },
    ]) {
      frames[0].postMessage(message, "*");
    }
  });
  await first.locator("html").evaluate(() => {
    const bad = [
      { type: "size", height: "9e9" },
      { type: "change" },
      { type: "estimate", estimate: { cost: 1 } },
      { type: "constructor" },
    ];
    for (const message of bad) parent.postMessage({ sandbatch: 1, ...message }, "*");
  });
  await field(first, "GPUs").fill("2");
  const withTwo = JOB.replace("gpus=1", "gpus=2");
  await eventually(() => heardFrom(page, "first", "change"), [{ script: longer }, { script: withTwo }]);
  assert.ok((await heardFrom(page, "first", "estimate")).every(({ cost }) => cost > 400));
  // The edit adds a note, and the false size adds nothing.
  assert.ok((await heightOf(element)) < 2 * height);
  await assertAccessible(await (await element.locator("iframe").elementHandle()).contentFrame());

  // The far one loads when it is reached, from what the others fetched.
  await page.locator("#far").scrollIntoViewIfNeeded();
  await field(far, "Terminal").fill("whoami; sbatch job.sh; squeue --me -ho '%P %l'");
  await field(far, "Terminal").press("Enter");
  await shows(region(far, "Login shell"), /bob\s+Submitted batch job \d+\s+3090 2:00:00/);
  const wasm = playground.requests.map(({ path }) => path).filter((path) => path.includes(".wasm"));
  assert.deepEqual(wasm, [...new Set(wasm)]);
  assert.ok(wasm.length > 0);
});

hostTest(
  "without JavaScript the script is there to read",
  { javaScriptEnabled: false },
  async ({ page, serve }) => {
    const site = await servePlayground(serve, { "/index.html": guide("") });
    await page.goto(site.origin);
    assert.equal((await page.locator("#first").innerText()).trim(), JOB.trim());
  },
);

hostTest(
  "the whole page in a plain iframe, a lesson, and elements that cannot start",
  async ({ page, serve }) => {
    const site = await servePlayground(serve, {
      "/index.html": htmlPage(
        `<script src="${AT}embed.js" defer></script>`,
        `<sandbatch-playground id="odd" view="everything"><pre>${JOB}</pre></sandbatch-playground>
       <sandbatch-playground id="lost" site="./nowhere/"></sandbatch-playground>
       <sandbatch-playground id="lesson" style="margin-top: 700px" lesson="first-job"></sandbatch-playground>
       <iframe id="plain" width="1000" height="700" src="${AT}?embed=all&load=empty&theme=dark#script=${encodeURIComponent(JOB)}"></iframe>`,
      ),
    });
    const saved = { "sandbatch.work": JSON.stringify({ format: 1, settings: { user: "carol" } }) };
    await page.addInitScript((saved) => window === top && Object.assign(localStorage, saved), saved);
    await page.goto(site.origin);
    const [plain, lesson] = [page.frameLocator("#plain"), frameOf(page, "#lesson")];

    await shows(
      page.locator("#odd").getByRole("status"),
      /view="everything" is not one of estimator, terminal/,
    );
    assert.ok(await page.locator("#odd pre").isVisible());
    await shows(page.locator("#lost").getByRole("status"), /could not start: .*nowhere/);

    await shows(lesson.getByRole("region", { name: "Lesson", exact: true }), /first job/i);
    assert.equal(await lesson.getByRole("heading", { name: "Sandbatch" }).isVisible(), false);

    await lesson.locator(".cm-editor").waitFor();
    assert.deepEqual(await page.evaluate(() => [scrollY, document.activeElement.tagName]), [0, "BODY"]);

    await editor(plain).waitFor();
    assert.deepEqual([await scriptText(plain), await themeOf(plain)], [JOB, "dark"]);
    assert.equal(await field(plain, "User").inputValue(), "alice");
    const pages = await page.evaluate(() => history.length);
    await button(plain, "Submit").click();
    await shows(region(plain, "Queue"), /alice\s+1 GPU, 2 h\s+RUNNING/);
    await plain.getByRole("link", { name: "Cluster", exact: true }).click();
    await region(plain, "Partitions").waitFor();
    // The reader's own work and Back button are as they were.
    assert.deepEqual(await page.evaluate(() => [{ ...localStorage }, history.length]), [saved, pages]);
  },
);
