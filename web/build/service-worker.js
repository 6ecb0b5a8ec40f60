/** `service-worker.js DIR`: writes DIR/sw.js, which lists all else that is there. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { ESBUILD, filesUnder, versionOf, withoutUnpacked } from "./files.js";

/** These fit only each other. A host may well rewrite the rest on the way, so they are not checked. */
const EXACT = /^((page|worker|editor)\.js|.*\.wasm)$/;

const out = process.argv[2];
// A packaged site changes without a build, as when its queue is published, so it is fetched each time.
const paths = withoutUnpacked(
  filesUnder(out).filter((path) => path !== "sw.js" && !path.startsWith("site/")),
);
const hash = (path) =>
  createHash("sha256")
    .update(readFileSync(join(out, path)))
    .digest("base64");
// A server may unpack a `.gz` on the way, so either form is right.
const forms = (path) => (path.endsWith(".gz") ? [path, path.slice(0, -3)] : EXACT.test(path) ? [path] : []);
const integrity = (path) => forms(path).map((form) => `sha256-${hash(form)}`);
const [, version] = readFileSync(join(out, "index.html"), "utf8").match(/page\.js\?v=(\w+)/);

buildSync({
  ...ESBUILD,
  entryPoints: { sw: "web/service-worker.ts" },
  outdir: out,
  format: "iife",
  define: {
    BUILD: JSON.stringify({ version }),
    FILES: JSON.stringify(Object.fromEntries(paths.map((path) => [path, integrity(path).join(" ")]))),
    VERSION: JSON.stringify(versionOf(paths.map((path) => join(out, path)))),
  },
});
