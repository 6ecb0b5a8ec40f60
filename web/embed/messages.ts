/** What the element and its frame say to each other. Either may be on a page that others also write to. */
import type { Estimate } from "../api/types";

export type Theme = "light" | "dark";

export type ToFrame = { type: "script"; script: string } | { type: "theme"; theme: Theme };

export type ToElement =
  | { type: "loading" | "ready" }
  | { type: "error"; message: string }
  | { type: "size"; height: number }
  | { type: "change"; script: string }
  | { type: "estimate"; estimate: Estimate };

type Test = (value: unknown) => boolean;
type Shapes<Message extends { type: string }> = Record<Message["type"], Record<string, Test>>;

/** What each view's frame is called for screen readers. */
export const VIEWS = new Map([
  ["estimator", "Slurm job estimator"],
  ["terminal", "Slurm practice terminal"],
  ["lesson", "Slurm lesson"],
  ["all", "Slurm playground"],
]);

const VERSION = 1;
const TALLEST = 20_000;

const isText: Test = (value) => typeof value === "string";
const isNumber: Test = (value) => Number.isFinite(value);
const orNull = (test: Test) => (value: unknown) => value === null || test(value);
const listOf = (test: Test) => (value: unknown) => Array.isArray(value) && value.every(test);
const objectOf = (fields: Record<string, Test>) => (value: unknown) =>
  typeof value === "object" &&
  value !== null &&
  Object.entries(fields).every(([name, test]) => test((value as Record<string, unknown>)[name]));

const isEstimate = objectOf({
  accepted: (value) => typeof value === "boolean",
  diagnostics: listOf(objectOf({ line: isNumber, severity: isText, code: isText, message: isText })),
  partition: orNull(isText),
  nodes: listOf(isText),
  cost_per_hour: orNull(isNumber),
  cost: orNull(isNumber),
  total_cost: orNull(isNumber),
  wait_seconds: orNull(isNumber),
  assumed: listOf(isText),
});

export const TO_FRAME: Shapes<ToFrame> = {
  script: { script: isText },
  theme: { theme: (value) => value === "light" || value === "dark" },
};

export const TO_ELEMENT: Shapes<ToElement> = {
  loading: {},
  ready: {},
  error: { message: isText },
  size: { height: (value) => typeof value === "number" && value > 0 && value <= TALLEST },
  change: { script: isText },
  estimate: { estimate: isEstimate },
};

export function send(target: Window | null, origin: string, message: ToFrame | ToElement): void {
  target?.postMessage({ sandbatch: VERSION, ...message }, origin);
}

/** The event's message, if it comes from `source` and has one of these shapes. */
export function receive<Message extends { type: string }>(
  event: MessageEvent,
  source: Window | null,
  shapes: Shapes<Message>,
): Message | undefined {
  const { data } = event;
  if (!source || event.source !== source || data?.sandbatch !== VERSION) return undefined;
  const shape = Object.entries<Record<string, Test>>(shapes).find(([type]) => type === data.type);
  return shape && objectOf(shape[1])(data) ? data : undefined;
}
