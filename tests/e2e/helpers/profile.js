/** The browser, and fresh profiles in it. */
import assert from "node:assert/strict";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { finishedPorts, ports } from "./server.js";
import { PATIENCE } from "./waiting.js";

export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  // A browser trusts 127.0.0.1 as it does HTTPS, so plain HTTP needs another name for it.
  args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP classroom.test 127.0.0.1"],
});
after(() => browser.close());

/** For `newProfile`'s `expected`. */
export const MISSING_FILE = /status of 404/;
export const LOST_CONNECTION = /net::ERR_|fetching the script/;

/**
 * A profile that lasts as long as the test `t`, and fails it on a request to a site that the tests did not start,
 * and on any uncaught or console error that does not match `expected`. The other options are Playwright's.
 */
export async function newProfile(t, { expected, ...options } = {}) {
  const defaults = { viewport: { width: 1440, height: 900 }, serviceWorkers: "block" };
  const profile = await browser.newContext({ ...defaults, ...options });
  profile.setDefaultTimeout(PATIENCE);
  profile.on("page", reloadAtHumanSpeed);
  const problems = [];
  const report = (problem) => {
    // A test that has already failed shows only its own error, and this is the likelier cause.
    t.diagnostic(problem);
    problems.push(problem);
  };
  const onError = (text) => expected?.test(text) || report(text);
  profile.on("weberror", (error) => onError(error.error().stack));
  profile.on("console", (message) => {
    const isOver = finishedPorts.has(Number(message.location().url.match(/:(\d+)\//)?.[1]));
    if (message.type() === "error" && !isOver) onError(message.text());
  });
  profile.on("request", (request) => {
    const { protocol, port } = new URL(request.url());
    if (protocol.startsWith("http") && !ports.has(Number(port))) report(`A request to ${request.url()}`);
  });
  t.after(async () => {
    await profile.close();
    assert.deepEqual(problems, []);
  });
  return profile;
}

/** On a busy machine Yew shows a change a few tasks before it runs the effect that saves it. */
function reloadAtHumanSpeed(page) {
  const reload = page.reload.bind(page);
  page.reload = async (options) => {
    for (let turn = 0; turn < 3; turn++) await sleep(50).then(() => page.evaluate("0"));
    return reload(options);
  };
}
