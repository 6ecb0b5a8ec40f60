/** `one-file.js DIST FILE [--site NAME|DIR] [--course LIST]`: writes the whole page as one HTML file. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { bake } from "./bake.js";
import { filesUnder, withoutUnpacked } from "./files.js";

const FETCHED = /^(sites\/|lessons\/|page_\w+\.wasm|(editor|worker)\.js$|weights\.toml$)/;

const { dist, target, files, tag } = bake();
const read = (path) => readFileSync(join(dist, path), "utf8");

for (const path of withoutUnpacked(filesUnder(dist)))
  if (FETCHED.test(path)) files.set(path, join(dist, path));
writeFileSync(target, page());

function page() {
  const packed = (file) => (file.endsWith(".gz") ? readFileSync(file) : gzipSync(readFileSync(file)));
  const inlined = JSON.stringify([...files].map(([path, file]) => [path, packed(file).toString("base64")]));
  const icon = `data:image/svg+xml,${encodeURIComponent(read("icon.svg"))}`;
  const scripts =
    `<script type="application/json" id="inlined">${inlined.replaceAll("<", "\\u003c")}</script>` +
    `<script type="module">${read("page.js").replace(/<(?=\/script|!--)/gi, "\\x3c")}</script>`;
  // Functions, since a replacement string would give `$` a meaning. The scripts go in last.
  return read("index.html")
    .replace(/<link rel="(manifest|apple-touch-icon)"[^>]*>|<script [^>]*><\/script>/g, "")
    .replace('"icon.svg"', () => `"${icon}"`)
    .replace("</head>", () => `${tag}</head>`)
    .replace(/<link rel="stylesheet"[^>]*>/, () => `<style>${read("page.css")}</style>`)
    .replace("</body>", () => `${scripts}</body>`);
}
