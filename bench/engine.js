/** The scheduler's speed, natively and in Wasm, and how its time grows. `scripts/bench` sets the paths. */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { withBrowser } from "./browser.js";
import { narvalQueueFile } from "./narval-queue.js";
import { report, runChosen, skip } from "./report.js";

const { SANDBATCH = "target/release/sandbatch", TRACE, BASELINE, REPLAY_WASM } = process.env;
const NO_TRACE = "give scripts/bench an SWF file";

/**
 * The least CPU time of several runs, in seconds, and what the command printed.
 * @param {string[]} command
 * @param {{ input?: string, runs?: number }} options
 */
function timed(command, { input = "", runs = 5 } = {}) {
  const once = () => {
    const script = 'TIMEFORMAT="%3U %3S"; time "$@"';
    const env = { ...process.env, LC_ALL: "C" };
    const run = spawnSync("bash", ["-c", script, "bash", ...command], { input, env, encoding: "utf8" });
    if (run.status !== 0) throw new Error(`${command.join(" ")} failed:\n${run.stderr}`);
    const [user = Number.NaN, system = Number.NaN] = run.stderr.trim().split(/\s+/).slice(-2).map(Number);
    return { seconds: user + system, output: run.stdout };
  };
  return Array.from({ length: runs }, once).reduce((best, run) => (run.seconds < best.seconds ? run : best));
}

/** @type {(log: string, runs?: number, ...options: string[]) => ReturnType<typeof timed>} */
const replayed = (log, runs, ...options) =>
  timed([SANDBATCH, "replay", "-", "--json", ...options], { input: log, runs: runs ?? 5 });

async function replay() {
  if (!TRACE) return skip("Replay", NO_TRACE);
  const log = readFileSync(TRACE, "utf8");
  const native = replayed(log);
  const { jobs, mean_wait_seconds: wait } = JSON.parse(native.output);
  const note = `${jobs} jobs, mean wait ${wait} s`;
  report({ name: "Replay with backfill, CPU time", value: native.seconds, unit: "s", note });

  if (BASELINE) {
    const { seconds } = timed([BASELINE, TRACE, "backfill"]);
    const note = `it takes ${seconds.toFixed(3)} s`;
    report({ name: "  against the baseline", value: native.seconds / seconds, unit: "×", atMost: 6, note });
  } else {
    skip("  against the baseline", "give scripts/bench its source too");
  }

  if (!REPLAY_WASM) return skip("  in Wasm, against native", "only scripts/bench builds it");
  const wasm = await replayInChromium(REPLAY_WASM, log);
  if (Math.abs(wasm.wait - wait) > 0.001) throw new Error(`In Wasm the mean wait is ${wasm.wait} s.`);
  const value = wasm.seconds / native.seconds;
  report({
    name: "  in Wasm, against native",
    value,
    unit: "×",
    atMost: 2,
    note: `${wasm.seconds.toFixed(3)} s`,
  });
}

/**
 * @param {string} file
 * @param {string} log
 */
async function replayInChromium(file, log) {
  let best = { seconds: Number.NaN, wait: Number.NaN };
  await withBrowser(async (open) => {
    const page = await open("page.css");
    const run = async (/** @type {{ code: string, log: string }} */ { code, log }) => {
      const bytes = Uint8Array.from(atob(code), (letter) => letter.charCodeAt(0));
      // Libraries declare imports that a replay never calls.
      const unused = () => {
        throw new Error("The replay called out of Wasm.");
      };
      const imports = new Proxy({}, { get: () => new Proxy({}, { get: () => unused }) });
      /** @type {any} */
      const { exports } = (await WebAssembly.instantiate(bytes, imports)).instance;
      const text = new TextEncoder().encode(log);
      const address = exports.room_for_log(text.length);
      new Uint8Array(exports.memory.buffer).set(text, address);
      const runs = Array.from({ length: 5 }, () => {
        const [start, wait] = [performance.now(), exports.replay_log()];
        return { seconds: (performance.now() - start) / 1000, wait };
      });
      return runs.reduce((best, run) => (run.seconds < best.seconds ? run : best));
    };
    best = await page.evaluate(run, { code: readFileSync(file, "base64"), log });
  });
  return best;
}

/**
 * The two sizes take turns and their means are compared, since the machine's speed drifts, and only a short run
 * can fall wholly within a good spell.
 * @param {string} name
 * @param {number} jobs
 * @param {(jobs: number) => number} seconds
 */
function reportGrowth(name, jobs, seconds) {
  const ROUNDS = 3;
  let [few, many] = [0, 0];
  for (let round = 0; round < ROUNDS; round++) {
    few += seconds(jobs) / 2 / ROUNDS;
    many += seconds(10 * jobs) / ROUNDS;
    few += seconds(jobs) / 2 / ROUNDS;
  }
  const note = `${few.toFixed(2)} s for ${jobs} jobs, ${many.toFixed(2)} s for ${10 * jobs}`;
  report({ name, value: many / few, unit: "×", atMost: 12, note });
}

/** The trace, played over again each time that its last job has arrived. */
function longerLog() {
  if (!TRACE) return skip("Ten times the jobs: a longer log", NO_TRACE);
  const lines = readFileSync(TRACE, "utf8").trim().split("\n");
  const header = lines.filter((line) => line.startsWith(";"));
  const jobs = lines.slice(header.length).map((line) => line.trim().split(/\s+/).map(Number));
  const span = jobs.at(-1)?.[1] ?? 0;
  const line = (/** @type {unknown} */ _, /** @type {number} */ at) => {
    const [, arrival = 0, ...rest] = jobs[at % jobs.length] ?? [];
    return [at + 1, arrival + span * Math.floor(at / jobs.length), ...rest].join(" ");
  };
  const log = (/** @type {number} */ length) => [...header, ...Array.from({ length }, line)].join("\n");
  reportGrowth("Ten times the jobs: a longer log", jobs.length, (count) => replayed(log(count), 1).seconds);
}

/** Jobs of 1 to 8 CPUs and up to two hours, all submitted in the same second to 100 CPUs. */
function deeperQueue() {
  const line = (/** @type {unknown} */ _, /** @type {number} */ at) => {
    const [cpus, seconds] = [2 ** (at % 4), 60 + ((at * 2654435761) % 7140)];
    return `${at + 1} 0 0 ${seconds} ${cpus} -1 -1 ${cpus} ${2 * seconds} -1 1 ${at % 31}`;
  };
  const log = (/** @type {number} */ length) =>
    ["; MaxProcs: 100", ...Array.from({ length }, line)].join("\n");
  const ageing = ["PriorityType=priority/multifactor", "PriorityWeightAge=1000"];
  for (const [name, settings] of Object.entries({
    "Ten times the jobs: a deeper queue": [],
    "  with priorities that age": ageing,
    "  and with fair share": [...ageing, "PriorityWeightFairshare=10000"],
  })) {
    const options = settings.flatMap((setting) => ["--set", setting]);
    // With fewer, the queue is shorter than bf_max_job_test for much of the run, and passes are that much cheaper.
    reportGrowth(name, 5000, (count) => replayed(log(count), 1, ...options).seconds);
  }
}

/** Each task's script really runs, and writes its output file. On Narval they all run at once. */
function largerArray() {
  const limits = ["MaxArraySize=10001", "MaxJobCount=20000", "AccountingStorageEnforce=associations"];
  const options = ["--load", "empty", ...limits.flatMap((setting) => ["--set", setting])];
  for (const [name, { site, tasks, job }] of Object.entries({
    "Ten times the jobs: a larger array": {
      site: "aisurrey",
      tasks: 1000,
      job: "-p 2080ti --wrap 'hostname; sleep 600'",
    },
    // The command line allows too little work for 10,000 of these.
    "  of programs, all at once": { site: "narval", tasks: 500, job: "--wrap 'srun python train.py'" },
  })) {
    reportGrowth(name, tasks, (count) => {
      const input = `touch train.py; sbatch --wait --array=1-${count} -t 30 --mem=1G ${job}`;
      return timed([SANDBATCH, "shell", "--site", site, ...options], { input, runs: 1 }).seconds;
    });
  }
}

/** Scripts that cannot start at once, each submitted alone. */
function blockedJobs() {
  const options = ["--load", "empty", "--user", "admin", "--set", "MaxJobCount=20000"];
  const waits = ["", "-d afterok:$id", "-d singleton -J turn", "--begin=now+1day", "-d afterany:$id"];
  const limit = "sacctmgr -i modify qos normal set MaxJobsPerUser=10 MaxSubmitJobsPerUser=15000";
  for (const [name, { setup, extras }] of Object.entries({
    "Ten times the jobs: dependent or deferred": { setup: "", extras: waits },
    "  or singletons of many names": { setup: "", extras: ["-d singleton -J of$((id / 3))"] },
    "  or under a limit": { setup: limit, extras: [""] },
  })) {
    // The shell stops a script that does too much in one second.
    const line = (/** @type {unknown} */ _, /** @type {number} */ at) =>
      `id=$(sbatch --parsable -p 2080ti -t 30 --mem=1G ${extras[at % extras.length]} ` +
      `--wrap 'sleep ${60 + ((at * 7919) % 1500)}')${at % 200 ? "" : "; sleep 1"}`;
    reportGrowth(name, 1000, (length) => {
      const end = `sleep ${length * 5}m; test -z "$(squeue -h)"`;
      const input = [setup, ...Array.from({ length }, line), end].join("\n");
      return timed([SANDBATCH, "shell", ...options], { input, runs: 1 }).seconds;
    });
  }
}

/** A snapshot of Narval is read, and six hours pass. */
function longerRealQueue() {
  reportGrowth("Ten times the jobs: a real queue", 2000, (count) => {
    const command = [SANDBATCH, "shell", "--site", "narval", "--snapshot", narvalQueueFile(count)];
    return timed(command, { input: "sleep 6h", runs: 1 }).seconds;
  });
}

await runChosen({
  replay,
  log: longerLog,
  snapshot: longerRealQueue,
  array: largerArray,
  blocked: blockedJobs,
  queue: deeperQueue,
});
