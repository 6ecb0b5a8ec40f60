/** Wasm has less stack than a native program, so the limits on nesting are tried in the browser too. */
import assert from "node:assert/strict";
import { DIST, hostTest, htmlPage } from "./harness.js";

/** Just within each limit, and far past them all. */
const DEPTHS = [6, 15, 23, 31, 47, 79, 127, 250, 1000, 20_000];
const nest = (depth, open, core, close) => open.repeat(depth) + core + close.repeat(depth);

const scripts = (depth) => [
  nest(depth, "( ", "true", " )"),
  nest(depth, "if true; then ", "true", "; fi"),
  nest(depth, "case a in a) ", "true", ";; esac"),
  `echo ${nest(depth, '"$(echo ', "a", ')"')}`,
  `echo ${nest(depth, "${a:-", "a", "}")}`,
  `echo ${nest(depth, "{a,", "b", "}")}`,
  `echo $((${nest(depth, "(", "1", ")")})) $((${nest(depth, "-", "1", "")})) $((${nest(depth, "2**", "1", "")}))`,
  `echo $((${nest(depth, "a[", "1", "]")}))`,
  `[[ ${nest(depth, "( ! ", "a", " )")} ]]`,
  `test ${nest(depth, "\\( ", "a", " \\)")}; expr ${nest(depth, "\\( ", "1", " \\)")}`,
  `shopt -s extglob\n[[ a == ${nest(depth, "@(", "a", ")")} ]]`,
  nest(depth, "true && ", "true", ""),
  nest(depth, "eval ", "true", ""),
  `f() { (($1)) && f $(($1 - 1)); }; f ${depth}`,
  `f() { (($1)) && echo $(f $(($1 - 1))); }; f ${depth}`,
  `awk 'BEGIN { ${nest(depth, "if (1) { ", `print ${nest(depth, "(", "1", ")")}`, " }")} }'`,
  `awk 'function f(n) { return n ? 1 + f(n - 1) : 0 } BEGIN { print f(${depth}) }'`,
  `echo a | grep -E '${nest(depth, "(", "a", ")*")}'`,
  `echo a | sed '${nest(depth, "{", "p", "}")}'`,
  `echo '${nest(depth, "(", "1", ")")}' | bc`,
  `python -c 'print(${nest(depth, "(", "1", ")")})'`,
  `mkdir -p ${"a/".repeat(depth)}; find a; cp -r a b; du a; rm -r a`,
  `#SBATCH --constraint=${nest(depth, "(", "a", ")")}\ntrue`,
  `#SBATCH --nodelist=${nest(depth, "n[", "1", "]")}\ntrue`,
];

const CONF = "NodeName=n1 CPUs=8\nPartitionName=all Nodes=n1 Default=YES\n";
const sites = (depth) => [
  { "slurm.conf": CONF, "site.toml": `format = 1\na = ${nest(depth, "[", "1", "]")}` },
  { "slurm.conf": CONF, "site.toml": `format = 1\na = ${nest(depth, "{a = ", "1", "}")}` },
  { "slurm.conf": CONF, "site.toml": `format = 1\n${"a.".repeat(depth)}a = 1` },
];

hostTest("no depth of nesting overflows the Wasm stack", async ({ page, serve }) => {
  const site = await serve({ folders: { "/playground/": DIST }, files: { "/index.html": htmlPage("", "") } });
  await page.goto(site.origin);
  const cases = DEPTHS.flatMap((depth) => [
    ...scripts(depth).map((body) => ({ body, site: { "slurm.conf": CONF } })),
    ...sites(depth).map((site) => ({ body: "true", site })),
  ]);
  const { answers, crashes, slept } = await page.evaluate(async (cases) => {
    const { estimate } = await import("/playground/api.js");
    const ask = (body, site) => estimate(`#!/bin/bash\n#SBATCH -t 5\n${body}\n`, { site, load: "empty" });
    const result = { answers: 0, crashes: [], slept: (await ask("sleep 77", cases[0].site)).end_seconds };
    for (const { body, site } of cases) {
      try {
        await ask(body, site);
        result.answers++;
      } catch (error) {
        if (!/site\.toml/.test(error.message))
          result.crashes.push(`${error}: ${body.slice(0, 60)} ${body.length}`);
      }
    }
    return result;
  }, cases);
  assert.equal(slept, 77, "an estimate runs the script");
  assert.deepEqual(crashes, []);
  assert.equal(answers, DEPTHS.length * scripts(1).length);
});
