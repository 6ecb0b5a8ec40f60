/** For tests that open several pages, or pages at addresses of their own. */
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { browser, button, PATIENCE, shows, whenLoaded } from "./harness.js";

export { ROOT } from "./hosts.js";

/** A fresh browser profile, which fails the test on an uncaught error unless `mayThrow`. */
export async function newProfile(test, { mayThrow, ...options } = {}) {
  const defaults = { viewport: { width: 1440, height: 900 }, serviceWorkers: "block" };
  const profile = await browser.newContext({ ...defaults, ...options });
  profile.setDefaultTimeout(PATIENCE);
  const errors = [];
  profile.on("weberror", (error) => mayThrow || errors.push(error.error().stack));
  test.after(async () => {
    await profile.close();
    assert.deepEqual(errors, []);
  });
  return profile;
}

export async function openTab(profile, address) {
  const page = await profile.newPage();
  await page.goto(address);
  await whenLoaded(page);
  return page;
}

export function temporaryFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "sandbatch-"));
  test.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Types a line at the terminal, and waits for `answer` if there is one. */
export async function enter(page, line, answer) {
  const terminal = page.getByRole("textbox", { name: "Terminal" });
  await terminal.fill(line);
  await terminal.press("Enter");
  if (answer) await shows(page.getByRole("log"), answer);
}

export async function openShare(page) {
  await button(page, "Share").click();
  const dialog = page.getByRole("dialog", { name: "Share this session" });
  await dialog.waitFor();
  return dialog;
}

export const linkIn = (dialog) => dialog.getByLabel("Link", { exact: true }).inputValue();
export const stored = (page) => page.evaluate(() => ({ ...localStorage }));
