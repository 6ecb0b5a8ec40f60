/**
 * The second part of the Wasm, which `scripts/split` cut off. Until it is linked, each of its functions
 * is a placeholder in the table that the two parts share.
 */
import { compileShared } from "./embed/sharing";

const address = new URL("page_rest.wasm", import.meta.url);
let first: WebAssembly.Exports | undefined;
let placeholderCount = 0;
let isLinked = false;

/** The first part imports these, each named after its place in the table. */
export const placeholders = new Proxy({}, { get: (_, place: string) => placeholderAt(Number(place)) });

export function setFirstPart(exports: WebAssembly.Exports): void {
  first = exports;
}

/** Resolves to whether the second part is there. */
export async function loadRest(compile = () => compileShared(address)): Promise<boolean> {
  // A development build is in one piece.
  if (isLinked || placeholderCount === 0) return true;
  try {
    link(await compile());
  } catch {
    // The page says so, and a placeholder tries again if the user carries on.
  }
  return isLinked;
}

function link(module: WebAssembly.Module): void {
  if (isLinked || !first) return;
  new WebAssembly.Instance(module, { primary: first });
  isLinked = true;
}

/** For a user who gets to the second part before it arrives. Wasm cannot wait, so the page must. */
function downloadAtOnce(): Uint8Array<ArrayBuffer> {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  // A page may ask only for text in this way, and this encoding keeps every byte.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  return Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
}

function placeholderAt(place: number): (...values: unknown[]) => unknown {
  placeholderCount += 1;
  return (...values) => {
    if (!isLinked) link(new WebAssembly.Module(downloadAtOnce()));
    const tables = Object.values(first ?? {}).filter((value) => value instanceof WebAssembly.Table);
    return tables.find((table) => table.length === placeholderCount)?.get(place)(...values);
  };
}
