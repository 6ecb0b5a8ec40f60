/** `one-file.js DIST FILE [--site NAME|DIR] [--course LIST]`: writes the whole page as one HTML file. */
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { filesUnder, withoutUnpacked } from "./files.js";

const FETCHED = /^(sites\/|lessons\/|page_\w+\.wasm|(editor|worker)\.js$|weights\.toml$)/;
const SITE_FILES = [
  "slurm.conf",
  "gres.conf",
  "accounts.cfg",
  "site.toml",
  "snapshot.txt",
  "tabs.toml",
  "weights.toml",
];

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { site: { type: "string" }, course: { type: "string" } },
});
const [dist, target] = positionals;
const read = (path) => readFileSync(join(dist, path), "utf8");

/** From each path within the page to the file that it stands for. */
const files = new Map();
for (const path of withoutUnpacked(filesUnder(dist)))
  if (FETCHED.test(path)) files.set(path, join(dist, path));
const baked = new URLSearchParams();
if (values.site !== undefined) baked.set("site", bakeSite(values.site));
if (values.course !== undefined) baked.set("course", values.course.split(",").map(bakeLesson).join(","));
writeFileSync(target, page());

function bakeSite(site) {
  if (files.has(`sites/${site}/slurm.conf`)) return site;
  if (!existsSync(join(site, "slurm.conf")))
    fail(`${site} is neither a built-in site nor a folder with a slurm.conf`);
  // An administrator's folder may hold keys and passwords too, so only what the site names is taken.
  const present = filesUnder(site);
  const taken = new Set(present.filter((path) => SITE_FILES.includes(path)));
  for (const path of taken) {
    files.set(`site/${path}`, join(site, path));
    const text = readFileSync(join(site, path), "utf8");
    for (const [, included, key] of text.matchAll(/^\s*include\s+"?([^\s"]+)|\bfile\s*=\s*["']([^"']+)/gim)) {
      const name = included?.startsWith("/") ? basename(included) : (included ?? key);
      if (present.includes(name)) taken.add(name);
    }
  }
  return "./site";
}

function bakeLesson(lesson, index) {
  if (files.has(`lessons/${lesson}.toml`)) return lesson;
  if (!statSync(lesson, { throwIfNoEntry: false })?.isFile())
    fail(`${lesson} is neither a built-in lesson nor a file`);
  const path = `course/${index + 1}/${basename(lesson).replace(/[^\w.-]/g, "-")}`;
  files.set(path, lesson);
  return path;
}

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
    .replace(
      "</head>",
      () => `<meta name="sandbatch" content="${baked.toString().replaceAll("&", "&amp;")}"></head>`,
    )
    .replace(/<link rel="stylesheet"[^>]*>/, () => `<style>${read("page.css")}</style>`)
    .replace("</body>", () => `${scripts}</body>`);
}

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}
