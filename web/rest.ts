/**
 * Links the second part of the Wasm, which `scripts/split` cut off. Until then, each of its functions is a
 * placeholder in the table that the two parts share. Workers and Node use this too, so it knows no DOM.
 */
let first: WebAssembly.Exports | undefined;
let placeholderCount = 0;
let isLinked = false;
let getAtOnce: (() => WebAssembly.Module) | undefined;

/** The first part imports these, each named after its place in the table. */
export const placeholders = new Proxy({}, { get: (_, place: string) => placeholderAt(Number(place)) });

/** `lastResort` gives the second part to a placeholder that is called too soon. */
export function setFirstPart(exports: WebAssembly.Exports, lastResort?: () => WebAssembly.Module): void {
  first = exports;
  getAtOnce = lastResort;
}

/** A development build is in one piece. */
export function isWhole(): boolean {
  return isLinked || placeholderCount === 0;
}

export function linkRest(module: WebAssembly.Module): void {
  if (isWhole() || !first) return;
  new WebAssembly.Instance(module, { primary: first });
  isLinked = true;
}

function placeholderAt(place: number): (...values: unknown[]) => unknown {
  placeholderCount += 1;
  return (...values) => {
    if (!isLinked && getAtOnce) {
      console.warn(`The page must wait for late function ${place}.`);
      linkRest(getAtOnce());
    }
    if (!isLinked) throw new Error("the second part of the Wasm has not been linked");
    const tables = Object.values(first ?? {}).filter((value) => value instanceof WebAssembly.Table);
    return tables.find((table) => table.length === placeholderCount)?.get(place)(...values);
  };
}
