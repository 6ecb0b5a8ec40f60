/** Measures how much memory a page holds. */
import { readFile } from "node:fs/promises";

/** @typedef {import("playwright-core").Page} Page */

/** Runs before the page's or a worker's own code, to see its Wasm start. A Wasm memory never shrinks. */
function noteWasmMemory() {
  /** @type {Set<WebAssembly.Memory>} */
  const memories = new Set();
  const noting = (/** @type {(...parts: never[]) => Promise<unknown>} */ start) => {
    return async (/** @type {never[]} */ ...parts) => {
      const result = /** @type {WebAssembly.Instance & { instance?: WebAssembly.Instance }} */ (
        await start(...parts)
      );
      const exported = Object.values((result.instance ?? result).exports);
      for (const each of exported) if (each instanceof WebAssembly.Memory) memories.add(each);
      return result;
    };
  };
  const { instantiate, instantiateStreaming } = WebAssembly;
  Object.assign(WebAssembly, {
    instantiate: noting(instantiate),
    instantiateStreaming: noting(instantiateStreaming),
  });
  const wasmBytes = () => [...memories].reduce((sum, memory) => sum + memory.buffer.byteLength, 0);
  Object.assign(globalThis, { wasmBytes });
}

/** Call it before the page is opened. */
export async function watchMemory(/** @type {Page} */ page) {
  await page.addInitScript(noteWasmMemory);
  await page.context().route(/\/worker\.js/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${noteWasmMemory})();\n${await response.text()}` });
  });
}

/** In MB: the Wasm memory of the page and of its workers, and the page's JavaScript heap with its DOM. */
export async function memoryOf(/** @type {Page} */ page) {
  const [own = 0, ...others] = await Promise.all([
    page.evaluate("wasmBytes() / 1e6"),
    ...page.workers().map((worker) => worker.evaluate("wasmBytes() / 1e6")),
  ]);
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize, embedderHeapUsedSize } = await session.send("Runtime.getHeapUsage");
  await session.detach();
  const [workers, heap] = [
    others.reduce((sum, size) => sum + size, 0),
    (usedSize + embedderHeapUsedSize) / 1e6,
  ];
  const note = `page ${own.toFixed(0)}, workers ${workers.toFixed(0)}, heap ${heap.toFixed(0)}`;
  return { value: own + workers + heap, unit: "MB", note };
}

/** In MB, the most that the process of any tab has held, with the browser's own needs. Only Linux tells. */
export async function peakOfProcess(/** @type {Page} */ page) {
  const session = await page.context().browser()?.newBrowserCDPSession();
  const { processInfo = [] } = (await session?.send("SystemInfo.getProcessInfo")) ?? {};
  const peaks = processInfo
    .filter(({ type }) => type === "renderer")
    .map(async ({ id }) => {
      const status = await readFile(`/proc/${id}/status`, "utf8").catch(() => "");
      return (Number(status.match(/VmHWM:\s*(\d+) kB/)?.[1] ?? 0) * 1024) / 1e6;
    });
  return Math.max(0, ...(await Promise.all(peaks))) || undefined;
}
