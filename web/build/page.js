/** `page.js DIR`: bundles the page around wasm-bindgen's output in DIR. */
import { appendFileSync, copyFileSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipAsync } from "@gfx/zopfli";
import { buildSync } from "esbuild";
import { ESBUILD, filesUnder, versionOf } from "./files.js";

const out = resolve(process.argv[2]);
const parts = ["page_bg.wasm", "page_rest.wasm"].filter((name) => existsSync(join(out, name)));
const sources = ["web", "static/styles"].flatMap((top) => filesUnder(top).map((path) => join(top, path)));
const version = versionOf([...parts.map((name) => join(out, name)), ...sources, "package-lock.json"]);
const [first, rest] = await Promise.all(parts.map(finishWasm));

const options = {
  ...ESBUILD,
  outdir: out,
  allowOverwrite: true,
  alias: { "sandbatch-wasm": join(out, "page.js"), "sandbatch-rest": "./web/rest.ts" },
  define: { BUILD: JSON.stringify({ version, first, rest }) },
};
// A worker from a blob, as the one-file page has, cannot be a module. It never asks for its own address.
const classic = { format: "iife", logOverride: { "empty-import-meta": "silent" } };
buildSync({ ...options, ...classic, entryPoints: ["web/worker.ts"] });
buildSync({ ...options, entryPoints: { page: "static/styles/index.css" } });
// A classic script, since only that knows its own tag and loads from another origin without CORS.
buildSync({
  ...options,
  ...classic,
  entryPoints: { embed: "web/embed/main.ts" },
  loader: { ".css": "text" },
});
buildSync({ ...options, format: "esm", entryPoints: { api: "web/api/main.ts" }, external: ["node:*"] });
copyFileSync("web/api/types.d.ts", join(out, "api.d.ts"));
// Last, since it takes the place of wasm-bindgen's file.
buildSync({
  ...options,
  format: "esm",
  entryPoints: { page: "web/main.ts", editor: "web/editor/editor.ts" },
});

const index = join(out, "index.html");
writeFileSync(index, readFileSync(index, "utf8").replace(/"(page\.(?:js|css))"/g, `"$1?v=${version}"`));

/** Adds the version as a custom section. Many servers do not compress Wasm, so a release has its own copy. */
async function finishWasm(name) {
  const body = Buffer.concat([Buffer.from(["sandbatch".length]), Buffer.from(`sandbatch${version}`)]);
  appendFileSync(join(out, name), Buffer.concat([Buffer.from([0, body.length]), body]));
  if (parts.length === 1) return { name, size: statSync(join(out, name)).size };
  // Zopfli's gzip is 5% smaller than zlib's. More iterations gain next to nothing.
  const packed = await gzipAsync(readFileSync(join(out, name)), { numiterations: 1 });
  writeFileSync(join(out, `${name}.gz`), packed);
  return { name: `${name}.gz`, size: packed.length };
}
