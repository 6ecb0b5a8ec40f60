import init from "sandbatch-wasm";
import { unpacked } from "../download";
import { linkRest, setFirstPart } from "../rest";
import { readBytes } from "./files";

let started: Promise<void> | undefined;

/** Loads both parts of the Wasm, once. After a failure the next call tries again. */
export function start(): Promise<void> {
  started ??= load();
  started.catch(() => {
    started = undefined;
  });
  return started;
}

async function load(): Promise<void> {
  const [first, rest] = await Promise.all([compile(BUILD.first), BUILD.rest && compile(BUILD.rest)]);
  setFirstPart(await init({ module_or_path: first }));
  if (rest) linkRest(rest);
}

/** From the page's own address for it, so that the two share a browser's cache. */
async function compile({ name }: WasmFile): Promise<WebAssembly.Module> {
  const file = await unpacked(new Blob([await readBytes(`${name}?v=${BUILD.version}`)]));
  return WebAssembly.compile(await file.arrayBuffer());
}
