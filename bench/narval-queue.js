/** Makes up a crowded day on Narval, as `scontrol -ado show job` and `sshare -aP` would print it. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const TAKEN = Date.parse("2026-01-13T10:00:00Z");
const HOUR = 3_600_000;
const USERS = 600;
const USERS_IN_A_GROUP = 4;
/** The time limits of the partitions `_b1` to `_b5`, in hours. */
const BUCKETS = [3, 12, 24, 72, 168];

/**
 * The kinds of job. `last` is the last node of each bucket, `from` the first that this kind fills, and `share`
 * its part of the queue.
 */
const KINDS = [
  { family: "cpubase_bycore", cpus: 16, gpus: 0, from: 1, last: [557, 531, 505, 356, 212], share: 0.6 },
  { family: "cpubase_bynode", cpus: 64, gpus: 0, from: 558, last: [1125, 1099, 1060, 821, 363], share: 0.1 },
  { family: "gpubase_bygpu", cpus: 12, gpus: 1, from: 1, last: [78, 78, 72, 52, 12], share: 0.27 },
  { family: "gpubase_bynode", cpus: 48, gpus: 4, from: 79, last: [156, 156, 144, 104, 13], share: 0.03 },
];

/** @typedef {(typeof KINDS)[number]} Kind */

/** The path of a file that holds it until this process ends. Bytes from the driver would cost the page 700 MB. */
export function narvalQueueFile(/** @type {number} */ waiting) {
  const folder = mkdtempSync(join(tmpdir(), "sandbatch-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "today.txt"), narvalQueue(waiting));
  return join(folder, "today.txt");
}

/** The base and GPU nodes are full, and `waiting` separate jobs wait for them. It is the same every time. */
export function narvalQueue(/** @type {number} */ waiting) {
  let state = 1;
  const below = (/** @type {number} */ bound) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % bound;
  };
  /** @type {string[]} */
  const jobs = [];
  for (const kind of KINDS) {
    const size = kind.gpus ? 48 : 64;
    for (let node = kind.from; node <= Math.max(...kind.last); node++) {
      const buckets = kind.last.filter((last) => node <= last).length;
      for (let place = 0; place < size / kind.cpus; place++) {
        jobs.push(job(jobs.length, kind, below(buckets), below, { node, place }));
      }
    }
  }
  for (const kind of KINDS) {
    for (let count = Math.round(waiting * kind.share); count > 0; count--) {
      jobs.push(job(jobs.length, kind, below(BUCKETS.length), below));
    }
  }
  const header = `Snapshot=1 Taken=${moment(TAKEN)} User=alice`;
  return [header, ...jobs, ...shares(), "SnapshotEnd=1", ""].join("\n");
}

/**
 * @param {number} index
 * @param {Kind} kind
 * @param {number} bucket
 * @param {(bound: number) => number} below Draws a whole number.
 * @param {{ node: number, place: number }} [run] Where it runs, unless it waits.
 */
function job(index, kind, bucket, below, run) {
  const [user, gpus] = [below(USERS), kind.gpus];
  const cpus = run || kind.family !== "cpubase_bycore" ? kind.cpus : 2 ** below(5);
  const [shortest, longest] = [BUCKETS[bucket - 1] ?? 0, BUCKETS[bucket] ?? 0];
  const hours = shortest + 1 + below(longest - shortest);
  const start = TAKEN - below(hours * 1200) * 1000;
  const submitted = moment((run ? start : TAKEN) - below(3 * 86_400) * 1000);
  const tres = `cpu=${cpus},mem=${cpus * 3}G,node=1,billing=${cpus}${gpus ? `,gres/gpu=${gpus}` : ""}`;
  const node = run && (gpus ? `ng${digits(run.node, 3)}` : `nc${digits(run.node, 4)}`);
  const span = (/** @type {number} */ each) => run && `${run.place * each}-${(run.place + 1) * each - 1}`;
  const folder = `/scratch/user${user}/experiment-${below(10_000)}`;
  return [
    `JobId=${51_000_000 + index} JobName=run-${below(100_000)} UserId=user${user}(${3000 + user})`,
    `GroupId=user${user}(${3000 + user}) MCS_label=N/A Priority=${Math.round(1e6 * factor(user)) + below(4000)}`,
    `Nice=0 Account=${account(user, gpus ? "gpu" : "cpu")} QOS=normal`,
    run ? "JobState=RUNNING Reason=None" : "JobState=PENDING Reason=Priority",
    "Dependency=(null) Requeue=0 Restarts=0 BatchFlag=1 Reboot=0 ExitCode=0:0 DerivedExitCode=0:0",
    `TimeLimit=${Math.floor(hours / 24)}-${digits(hours % 24, 2)}:00:00 TimeMin=N/A`,
    `SubmitTime=${submitted} EligibleTime=${submitted} AccrueTime=${submitted}`,
    run
      ? `StartTime=${moment(start)} EndTime=${moment(start + hours * HOUR)}`
      : "StartTime=Unknown EndTime=Unknown",
    `Deadline=N/A SuspendTime=None SecsPreSuspend=0 Scheduler=Main Partition=${kind.family}_b${bucket + 1}`,
    `AllocNode:Sid=narval1:0 ReqNodeList=(null) ExcNodeList=(null) NodeList=${node ?? ""} NumNodes=1`,
    `NumCPUs=${cpus} NumTasks=1 CPUs/Task=${cpus} ReqB:S:C:T=0:0:*:* ReqTRES=${tres}`,
    `AllocTRES=${run ? tres : "(null)"} Socks/Node=* NtasksPerN:B:S:C=0:0:*:* CoreSpec=*`,
    run && `Nodes=${node} CPU_IDs=${span(cpus)} Mem=${cpus * 3072}`,
    run && `GRES=${gpus ? `gpu:a100:${gpus}(IDX:${span(gpus)})` : ""}`,
    `MinCPUsNode=${cpus} MinMemoryCPU=3G MinTmpDiskNode=0 Features=(null) DelayBoot=00:00:00 OverSubscribe=OK`,
    `Contiguous=0 Licenses=(null) Network=(null) Command=${folder}/job.sh WorkDir=${folder}`,
    `StdErr=${folder}/job.out StdIn=/dev/null StdOut=${folder}/job.out`,
    gpus && `TresPerNode=gres/gpu:${gpus}`,
  ]
    .filter(Boolean)
    .join(" ");
}

function shares() {
  const rows = ["Account|User|RawShares|NormShares|RawUsage|EffectvUsage|FairShare", "root|||0|0|1|"];
  const usage = (/** @type {number} */ user) => Math.round(5e7 * (1 - factor(user)));
  for (let first = 0; first < USERS; first += USERS_IN_A_GROUP) {
    const members = Array.from({ length: USERS_IN_A_GROUP }, (_, place) => first + place);
    const sum = members.reduce((sum, user) => sum + usage(user), 0);
    for (const name of [account(first, "cpu"), account(first, "gpu")]) {
      rows.push(` ${name}||10|0|${sum}|0|`);
      rows.push(
        ...members.map((user) => `  ${name}|user${user}|1|0|${usage(user)}|0|${factor(user).toFixed(6)}`),
      );
    }
  }
  return rows;
}

const factor = (/** @type {number} */ user) => (user + 1) / USERS;
const moment = (/** @type {number} */ time) => new Date(time).toISOString().slice(0, 19);

function account(/** @type {number} */ user, /** @type {string} */ suffix) {
  return `def-group${Math.floor(user / USERS_IN_A_GROUP)}_${suffix}`;
}

function digits(/** @type {number} */ number, /** @type {number} */ count) {
  return String(number).padStart(count, "0");
}
