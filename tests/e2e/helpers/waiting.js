import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

export const PATIENCE = Number(process.env.PATIENCE ?? 30_000);

/** Retries until `read()` gives `expected`, or a string that matches it if it is a pattern. */
export async function eventually(read, expected) {
  const compare = expected instanceof RegExp ? assert.match : assert.deepEqual;
  for (const deadline = Date.now() + PATIENCE; ; await sleep(50)) {
    try {
      return compare(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Waits until the visible text of `locator` matches. */
export function shows(locator, pattern) {
  return eventually(() => locator.innerText(), pattern);
}
