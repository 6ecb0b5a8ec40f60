/** Serves dist/ on this machine and opens it in Chromium, for the benchmarks of the page. */
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const DIST = fileURLToPath(new URL("../dist", import.meta.url));

/** @type {Record<string, string>} */
const TYPES = { ".css": "text/css", ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml" };

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {(address: string, before?: (page: Page) => Promise<unknown>) => Promise<Page>} Open */

/**
 * Calls `body` with a way to open an address, such as `?site=narval#simulate`, in a fresh profile. Opening
 * one closes the last, so that its worker takes no more time.
 * @param {(open: Open) => Promise<unknown>} body
 */
export async function withBrowser(body) {
  if (!existsSync(join(DIST, "index.html"))) throw new Error("There is no dist/. Run scripts/build first.");
  const server = createServer(async (request, response) => {
    const file = new URL(request.url ?? "", "http://127.0.0.1").pathname.slice(1) || "index.html";
    const content = await readFile(join(DIST, file)).catch(() => undefined);
    const type = TYPES[extname(file)] ?? "application/octet-stream";
    response.writeHead(content ? 200 : 404, { "Content-Type": type }).end(content);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });
  try {
    await body(async (address, before) => {
      for (const context of browser.contexts()) await context.close();
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
      await before?.(page);
      await page.goto(`http://127.0.0.1:${port}/${address}`);
      return page;
    });
  } finally {
    await browser.close();
    server.close();
  }
}
