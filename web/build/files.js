/** What the build's scripts share. */
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";

export const ESBUILD = {
  bundle: true,
  minify: true,
  target: ["es2022", "chrome111", "firefox121", "safari16.4"],
  logLevel: "warning",
};

/** The paths of the files under `folder`, in order, without hidden ones. */
export function filesUnder(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((path) => path.replaceAll(sep, "/"));
  return paths.filter((path) => !/(^|\/)\./.test(path) && statSync(join(folder, path)).isFile()).sort();
}

/** A short name for the contents of these files. */
export function versionOf(files) {
  const hash = createHash("sha256");
  for (const file of files) hash.update(readFileSync(file));
  return hash.digest("hex").slice(0, 12);
}

/** The page fetches the gzipped copy of a file that has one. */
export function withoutUnpacked(paths) {
  return paths.filter((path) => !paths.includes(`${path}.gz`));
}
