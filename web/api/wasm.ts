import init from "sandbatch-wasm";
import { isWhole, linkRest, setFirstPart } from "../rest";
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
  const compile = async (name: string) => WebAssembly.compile(await readBytes(name));
  setFirstPart(await init({ module_or_path: await compile("page_bg.wasm") }));
  if (!isWhole()) linkRest(await compile("page_rest.wasm"));
}
