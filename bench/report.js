/** How every benchmark prints its figures: a line for each, with its target and whether that is met. */

/**
 * @typedef {object} Figure
 * @property {string} name
 * @property {number} value
 * @property {string} [unit] Such as "ms" or "×".
 * @property {number} [atMost] The target, if less is better.
 * @property {number} [atLeast] The target, if more is better.
 * @property {string} [note] What else a reader needs to judge it, such as the size of the input.
 */

const NAME_WIDTH = 52;
const NUMBER_WIDTH = 12;
const TARGET_WIDTH = 20;

/**
 * Prints one line. A figure with no target is there to explain the others.
 * @param {Figure} figure
 * @returns {boolean} False if it misses its target.
 */
export function report({ name, value, unit = "", atMost, atLeast, note = "" }) {
  const isMet = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
  const [bound, limit] = atMost === undefined ? ["at least", atLeast] : ["at most", atMost];
  const target = limit === undefined ? "" : `${bound} ${amount(limit, unit)}`;
  const verdict = limit === undefined ? "" : isMet ? "met" : "MISSED";
  const columns = [
    amount(value, unit).padStart(NUMBER_WIDTH),
    target.padEnd(TARGET_WIDTH),
    verdict.padEnd(6),
  ];
  console.log([name.padEnd(NAME_WIDTH), ...columns, note].join("  ").trimEnd());
  return isMet;
}

/**
 * Says that a figure could not be measured here, so that its absence is not taken for success.
 * @param {string} name
 * @param {string} why
 */
export function skip(name, why) {
  console.log(`${name.padEnd(NAME_WIDTH)}  ${"skipped".padStart(NUMBER_WIDTH)}  ${why}`);
}

/**
 * Runs the measurements that the command line names, or all of them.
 * @param {Record<string, () => unknown>} measurements
 */
export async function runChosen(measurements) {
  const [asked, known] = [process.argv.slice(2), Object.keys(measurements)];
  const unknown = asked.find((name) => !known.includes(name));
  if (unknown) {
    console.error(`There is no measurement called "${unknown}". There are: ${known.join(", ")}.`);
    process.exitCode = 2;
    return;
  }
  for (const name of asked.length ? asked : known) await measurements[name]?.();
}

/**
 * The least of `values` that `fraction` of them do not exceed: 0.5 is the median.
 * @param {number[]} values
 * @param {number} fraction
 */
export function percentile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.max(Math.ceil(fraction * values.length) - 1, 0)] ?? Number.NaN;
}

/** Three significant figures, and all of the whole part. */
function amount(/** @type {number} */ value, /** @type {string} */ unit) {
  const digits = Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return `${value.toLocaleString("en-GB", digits)} ${unit}`.trimEnd();
}
