/** `api.js`: the page's Wasm without the page. `types.d.ts` is its manual. */
import { ask, publishedWeights, siteFiles } from "sandbatch-wasm";
import { here, readFile } from "./files";
import type * as Api from "./types";
import { start } from "./wasm";

type Test = [description: string, passes: (value: unknown) => boolean];

const HOST = { fetchFile: readFile };
const isText = (value: unknown) => typeof value === "string";
const TEXT: Test = ["a string", isText];
const OPTIONS: Record<keyof Api.Options, Test> = {
  site: [
    "a name, a URL, or an object of file names and texts",
    (value) =>
      isText(value) || value instanceof URL || (isObject(value) && Object.values(value).every(isText)),
  ],
  load: TEXT,
  user: TEXT,
  seed: ["a whole number, 0 or more", (value) => Number.isSafeInteger(value) && Number(value) >= 0],
  weights: TEXT,
  fileName: TEXT,
  sbatchOptions: ["an array of strings", (value) => Array.isArray(value) && value.every(isText)],
};

export const check: typeof Api.check = async (script, options) => ({
  diagnostics: await answer(true, script, options),
});

export const estimate: typeof Api.estimate = (script, options) => answer(false, script, options);

async function answer(isCheck: boolean, script: string | Uint8Array, options: Api.Options = {}) {
  validate(script, options);
  const { load, user, seed, fileName = "job.sh", sbatchOptions = [] } = options;
  try {
    await start();
    const weights = options.weights ?? (await publishedWeights(HOST));
    const setting = JSON.stringify({ site: await filesOf(options), weights, load, user, seed });
    const bytes = typeof script === "string" ? new TextEncoder().encode(script) : script;
    return JSON.parse(ask(isCheck, setting, bytes, fileName, sbatchOptions));
  } catch (error) {
    throw typeof error === "string" ? new Error(error) : error;
  }
}

async function filesOf({ site, load }: Api.Options): Promise<unknown> {
  if (typeof site === "object" && !(site instanceof URL)) return site;
  const name = site && String(site);
  const address = name?.includes("/") ? new URL(name, await here()).href : name;
  return JSON.parse(await siteFiles(HOST, address, load === "snapshot"));
}

function validate(script: unknown, options: unknown): void {
  if (!isText(script) && !(script instanceof Uint8Array)) {
    throw new TypeError("The script must be a string or a Uint8Array.");
  }
  if (!isObject(options)) throw new TypeError("The options must be an object.");
  for (const [name, value] of Object.entries(options)) {
    const [, test] = Object.entries(OPTIONS).find(([known]) => known === name) ?? [];
    if (!test) throw new TypeError(`${name} is not an option (${Object.keys(OPTIONS).join(", ")}).`);
    if (value !== undefined && !test[1](value)) throw new TypeError(`${name} must be ${test[0]}.`);
  }
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
