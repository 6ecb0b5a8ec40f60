/** Sandbatch's JavaScript API. Results have the keys of the command line's JSON. */

/** The script's mistakes in order of position, with those that only a dry run shows. */
export function check(script: string | Uint8Array, options?: Options): Promise<{ diagnostics: Diagnostic[] }>;

/** Whether Slurm takes the job, what it costs, and where and when it starts. */
export function estimate(script: string | Uint8Array, options?: Options): Promise<Estimate>;

export interface Options {
  /** A built-in site's name, a site folder's URL, or the text of each file by name. Default: `aisurrey`. */
  site?: string | URL | Record<string, string>;
  /** How busy other users keep the cluster. `snapshot` is the site's published queue. Default: `typical`. */
  load?: "empty" | "quiet" | "typical" | "busy" | "snapshot";
  /** Who submits. Default: `alice`, or else the site's first user. */
  user?: string;
  /** Chooses the other users' jobs. Default: 1. */
  seed?: number;
  /** The text of a `weights.toml`. Default: the one beside this module. */
  weights?: string;
  /** Names the script in diagnostics. Default: `job.sh`. */
  fileName?: string;
  /** The words between `sbatch` and the file's name, which override the script's own options. */
  sbatchOptions?: string[];
}

export interface Diagnostic {
  file: string;
  /** Counted from 1. */
  line: number;
  severity: "error" | "warning" | "note";
  /** A stable name, such as `late-directive`. */
  code: string;
  message: string;
  /** What to do about it. */
  help: string | null;
  /** What real Slurm prints here. */
  slurm_says: string | null;
}

/** Costs are in the site's units, to two decimals. What a refused job lacks is `null` or empty. */
export interface Estimate {
  /** Whether `sbatch` would take the script as it is. */
  accepted: boolean;
  diagnostics: Diagnostic[];
  partition: string | null;
  nodes: string[];
  cost_per_hour: number | null;
  /** The rate as Slurm shows it, without its fraction. */
  billing: number | null;
  /** Of one job or array task at its time limit, if it has one. */
  cost: number | null;
  /** Of all its tasks at their time limit. */
  total_cost: number | null;
  /** Of one job or array task at its `#SIM` run time, if it states one. */
  expected_cost: number | null;
  /** The simulated energy of all its tasks at their expected run time. */
  energy_kwh: number | null;
  /** What that energy emits, as CO₂ equivalent. */
  co2_grams: number | null;
  /** When the site's billing weights were last set, in the site's words. */
  weights_date: string | null;
  /** 1, or the number of array tasks. */
  tasks: number | null;
  /** The median wait in the simulated queue; `null` if it is held or can never start. */
  wait_seconds: number | null;
  /** The wait's 10th and 90th percentiles. These and `end_seconds` are also `null` beyond what was simulated. */
  wait_low_seconds: number | null;
  wait_high_seconds: number | null;
  /** The median time until the job, or an array's last task, has ended. */
  end_seconds: number | null;
  /** For all its tasks, at their run time or else their limit. */
  gpu_hours: number | null;
  /** From 0 to 1, for the job or any of its tasks; `null` where no job is ever preempted. */
  preemption_chance: number | null;
  /** Its place in its partition's queue, from 1; `null` if it starts at once. */
  queue_position: number | null;
  priority: number | null;
  /** A sentence for each assumption behind the figures. */
  assumed: string[];
}

/** `<sandbatch-playground>`, which `embed.js` defines. */
export interface PlaygroundElement extends HTMLElement {
  /** The script as the reader now has it. Setting it replaces it. */
  script: string;
  /** The latest estimate, once there is one. */
  readonly estimate: Estimate | null;
}

/** They bubble. */
export interface PlaygroundEvents {
  "sandbatch-ready": CustomEvent<null>;
  "sandbatch-change": CustomEvent<{ script: string }>;
  "sandbatch-estimate": CustomEvent<Estimate>;
  "sandbatch-error": CustomEvent<{ message: string }>;
}

declare global {
  interface HTMLElementTagNameMap {
    "sandbatch-playground": PlaygroundElement;
  }
  interface GlobalEventHandlersEventMap extends PlaygroundEvents {}
}
