/** Serves dist/ as a strict host would, and opens it in real Chromium. Run these with `scripts/test e2e`. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));

/** Not the root, because the page must work under any path. */
const BASE = "/docs/playground/";
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'";
export const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};
export const PATIENCE = Number(process.env.PATIENCE ?? 30_000);

const server = createServer(serve).listen(0, "127.0.0.1");
await once(server, "listening");
const origin = `http://127.0.0.1:${server.address().port}`;
export const PAGE = origin + BASE;
export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  // A browser trusts 127.0.0.1 as it does HTTPS, so plain HTTP needs another name for it.
  args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP classroom.test 127.0.0.1"],
});
after(async () => {
  await browser.close();
  server.close();
});

/**
 * `pageTest(name, [options], body)` is a test with the page open in a fresh browser profile. It also fails
 * on any console error, and on any request to another origin. `options` are Playwright's context options,
 * `before(page)`, and `load`: a test that is not about the queue starts sooner on an empty cluster.
 */
export function pageTest(name, ...rest) {
  const body = rest.pop();
  const { before, load, ...options } = rest[0] ?? {};
  test(name, async () => {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      serviceWorkers: "block",
      ...options,
    });
    context.setDefaultTimeout(PATIENCE);
    const problems = [];
    context.on("weberror", (error) => problems.push(error.error().stack));
    context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== origin) problems.push(`A request to ${request.url()}`);
    });
    try {
      const page = await context.newPage();
      if (load) await page.addInitScript(saveLoad, load);
      await before?.(page);
      await page.goto(origin + BASE);
      await whenLoaded(page);
      await body(page);
    } finally {
      await context.close();
      // If the body failed too, this is the likelier cause.
      assert.deepEqual(problems, []);
    }
  });
}

/** Waits for the page, and for CodeMirror to take over from the plain text area. */
export async function whenLoaded(page) {
  await page.getByRole("navigation", { name: "Views" }).waitFor();
  await page.locator(".editor > textarea").waitFor({ state: "detached" });
}

export const EMPTY = { load: "empty" };

export const editor = (page) => page.getByRole("textbox", { name: "Job script" });
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const field = (page, name) => page.getByLabel(name, { exact: true });

export const estimate = (page) => region(page, "Estimate");
export const findings = (page) => page.getByRole("list", { name: "Findings" });
export const becomes = (page, script) => eventually(() => scriptText(page), script);
export const atRest = (page) => page.locator(".simulate:not([aria-busy])").waitFor();

/** Drops `files`, texts by name, on the page. */
export function drop(page, files) {
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}

export async function showView(page, name) {
  await page.getByRole("link", { name, exact: true }).click();
  await page.locator("a[aria-current]", { hasText: name }).waitFor();
}

/** Replaces the script through the clipboard's event, which keeps its bytes as they are. */
export async function pasteScript(page, script) {
  await page.locator(".cm-editor").first().waitFor();
  await editor(page).press("ControlOrMeta+a");
  await editor(page).evaluate((element, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, script);
}

export async function scriptText(page) {
  return (await editor(page).locator(".cm-line").allTextContents()).join("\n");
}

/** The file that the button called `name` gives. */
export async function downloaded(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}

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

/** Fails on anything that axe finds, and if the view scrolls sideways. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
  assert.deepEqual(found, []);
  const tooWide = await page
    .locator("html, main")
    .evaluateAll((all) =>
      all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.tagName),
    );
  assert.deepEqual(tooWide, []);
}

function saveLoad(load) {
  const saved = { format: 1, settings: { site: "aisurrey", load, user: "alice" } };
  localStorage["sandbatch.work"] ??= JSON.stringify(saved);
}

async function serve(request, response) {
  const { pathname } = new URL(request.url, origin);
  const file = pathname.slice(BASE.length) || "index.html";
  const body = pathname.startsWith(BASE) ? await readFile(join(DIST, file)).catch(() => null) : null;
  const type = TYPES[extname(file)] ?? "application/octet-stream";
  response.writeHead(body ? 200 : 404, { "Content-Type": type, "Content-Security-Policy": POLICY }).end(body);
}
