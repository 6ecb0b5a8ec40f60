/** Loads the page's code: first what the first estimate needs, then the rest of the Wasm and the editor. */
import init from "sandbatch-wasm";
import { download, type Progress, restOrReconnection, unpacked } from "./download";
import { shared } from "./embed/sharing";
import { inlined } from "./inlined";
import { isWhole, linkRest, setFirstPart } from "./rest";
import { showProgress } from "./status";

export type EditorModule = typeof import("./editor/editor");

/** Compiled, so that a worker need not fetch or compile them again. */
export const modules: { first?: WebAssembly.Module; rest?: WebAssembly.Module } = {};
export let editorModule: EditorModule | undefined;

const EDITOR_REST = 2000;
let rest: Promise<boolean> | undefined;

export async function loadFirst(): Promise<void> {
  modules.first = await compile(BUILD.first, (progress) => showProgress("Loading Sandbatch", progress));
  setFirstPart(await init({ module_or_path: modules.first }), restAtOnce);
}

export function hasRest(): boolean {
  return isWhole() && editorModule !== undefined;
}

/** Resolves to whether it came. A lost connection only delays it. */
export function loadRest(): Promise<boolean> {
  rest ??= Promise.all([loadRestOfWasm(), loadEditor()])
    .then(hasRest, () => false)
    .finally(() => showProgress());
  return rest;
}

/** Where to load one of the page's scripts from. */
export async function scriptAddress(name: string): Promise<string> {
  const file = await inlined(name);
  return file ? URL.createObjectURL(new Blob([file], { type: "text/javascript" })) : addressOf(name).href;
}

async function loadRestOfWasm(): Promise<void> {
  if (!BUILD.rest) return;
  modules.rest = await compile(BUILD.rest, (progress) => showProgress("Loading the simulator", progress));
  linkRest(modules.rest);
}

async function loadEditor(): Promise<void> {
  const address = await scriptAddress("editor.js");
  // A browser remembers that an import failed, so each try needs an address of its own.
  for (let tries = 0; !editorModule; tries++) {
    try {
      editorModule = await import(tries ? `${address}&try=${tries}` : address);
    } catch (error) {
      if (!(error instanceof TypeError) || address.startsWith("blob:")) throw error;
      await restOrReconnection(EDITOR_REST);
    }
  }
}

function compile(wasm: WasmFile, report: (progress: Progress) => void): Promise<WebAssembly.Module> {
  const address = addressOf(wasm.name);
  return shared(address, async () => {
    const file = (await inlined(wasm.name)) ?? (await download(address, wasm.size, report));
    return ofThisBuild(await WebAssembly.compile(await (await unpacked(file)).arrayBuffer()));
  });
}

/** The site may have been updated since `page.js` was loaded, and parts of two builds do not fit. */
function ofThisBuild(module: WebAssembly.Module): WebAssembly.Module {
  const [stamp] = WebAssembly.Module.customSections(module, "sandbatch");
  if (new TextDecoder().decode(stamp) !== BUILD.version) throw new Error("it was updated while it loaded");
  return module;
}

/** The version keeps a cache from answering with an older file. */
function addressOf(name: string): URL {
  return new URL(`${name}?v=${BUILD.version}`, import.meta.url);
}

/** For code that needs the second part before it arrives. Wasm cannot wait, so the page must. */
function restAtOnce(): WebAssembly.Module {
  const request = new XMLHttpRequest();
  request.open("GET", addressOf("page_rest.wasm"), false);
  // A page may ask only for text in this way, and this encoding keeps every byte.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  const bytes = Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
  modules.rest = ofThisBuild(new WebAssembly.Module(bytes));
  return modules.rest;
}
