import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { COMMAND_LINE, DIST, hostTest, htmlPage, JOB, PLAYGROUND_POLICY, ROOT } from "./harness.js";

const FAULTY = `${JOB}#SBATCH --mem=64G\n`;
const CONF = "NodeName=n1 CPUs=8\nPartitionName=all Nodes=n1 Default=YES TRESBillingWeights=CPU=3\n";
const WEIGHTS = 'format = 1\n[aisurrey]\ndate = "May 2027"\nweights.3090 = "GRES/gpu=100"\n';

const PROGRAM = `
import { check, estimate } from "sandbatch";
const [job, faulty, conf, weights] = ${JSON.stringify([JOB, FAULTY, CONF, WEIGHTS])};
const [load, small] = ["empty", "#!/bin/sh\\n#SBATCH -c 8 -t 30\\n"];
const why = (promise) => promise.then(() => "no error", String);
console.log(JSON.stringify({
  estimate: await estimate(job, { load: "quiet", seed: 7, user: "bob", fileName: "-", sbatchOptions: ["--gpus=8"] }),
  check: await check(new TextEncoder().encode(faulty), { fileName: "-" }),
  costs: [
    await estimate(small, { load, site: "./ours" }),
    await estimate(small, { load, site: { "slurm.conf": conf } }),
    await estimate(job, { load, weights }),
  ].map(({ cost }) => cost),
  rented: await estimate(small, { load, site: "parallelcluster", fileName: "-" }),
  errors: [
    await why(estimate()),
    await why(estimate(job, { partition: "a100" })),
    await why(estimate(job, { seed: -1 })),
    await why(estimate(job, { user: "alise" })),
    await why(estimate(job, { load: "full" })),
    await why(estimate(job, { load: "snapshot" })),
    await why(check(job, { site: "nowhere" })),
    await why(check(job, { weights: "format = 2" })),
  ],
}));`;

/** It compiles only if the types have exactly the keys of these answers. */
const typed = ({ estimate, check }) => `
import { check, type Estimate, estimate } from "sandbatch";
export const answer: Estimate = ${JSON.stringify(estimate)};
export const found: Awaited<ReturnType<typeof check>> = ${JSON.stringify(check)};
// @ts-expect-error
estimate("", { load: "full" });
document.querySelector("sandbatch-playground")?.addEventListener("sandbatch-estimate", (event) => event.detail.cost);`;

function commandLine(input, ...words) {
  return JSON.parse(spawnSync(COMMAND_LINE, words, { input, encoding: "utf8" }).stdout);
}

test("the npm package in an empty project answers as the command line does", (context) => {
  const project = mkdtempSync(join(tmpdir(), "sandbatch-"));
  context.after(() => rmSync(project, { recursive: true }));
  const run = (command, ...words) => execFileSync(command, words, { cwd: project, encoding: "utf8" });
  run(join(ROOT, "scripts/package-npm"), project);
  const [tarball] = readdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
  mkdirSync(join(project, "ours"));
  writeFileSync(join(project, "ours/slurm.conf"), CONF);
  writeFileSync(join(project, "program.js"), PROGRAM);

  const answers = JSON.parse(run(process.execPath, "program.js"));
  const setting = ["--load=quiet", "--seed=7", "--user=bob"];
  assert.deepEqual(
    answers.estimate,
    commandLine(JOB, "estimate", "-", "--json", ...setting, "--", "--gpus=8"),
  );
  assert.deepEqual(answers.check, commandLine(FAULTY, "check", "-", "--json"));
  assert.ok(answers.check.diagnostics.some(({ code, line }) => code === "late-directive" && line === 4));
  assert.deepEqual(answers.costs, [12, 12, 200]);
  const small = "#!/bin/sh\n#SBATCH -c 8 -t 30\n";
  assert.deepEqual(
    answers.rented,
    commandLine(small, "estimate", "-", "--json", "--load=empty", "--site=parallelcluster"),
  );
  const errors = [
    /^TypeError: The script must be a string/,
    /^TypeError: partition is not an option/,
    /^TypeError: seed must be a whole number/,
    /^Error: .*did you mean alice/,
    /^Error: .*full/,
    /^Error: This site publishes no snapshot/,
    /^Error: There is no site named nowhere/,
    /^Error: weights.toml, line 1/,
  ];
  for (const [index, pattern] of errors.entries()) assert.match(answers.errors[index], pattern);

  writeFileSync(join(project, "typed.ts"), typed(answers));
  run(join(ROOT, "node_modules/.bin/tsc"), "--strict", "--noEmit", "--module", "nodenext", "typed.ts");
});

hostTest("a page asks without any UI, and gets the weights that are served", async ({ page, serve }) => {
  const files = { "/index.html": htmlPage("", ""), "/tools/weights.toml": WEIGHTS };
  const site = await serve({ folders: { "/tools/": DIST }, files, policy: PLAYGROUND_POLICY });
  await page.goto(site.origin);
  const answer = await page.evaluate(
    async (job) => (await import("/tools/api.js")).estimate(job, { load: "empty" }),
    JOB,
  );
  assert.deepEqual([answer.cost, answer.weights_date], [200, "May 2027"]);
  assert.equal(await page.locator("body *").count(), 0);
});
