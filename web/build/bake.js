/** An administrator's own site and course, as the packages take them in. */
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { filesUnder } from "./files.js";

const SITE_FILES = [
  "slurm.conf",
  "gres.conf",
  "accounts.cfg",
  "site.toml",
  "snapshot.txt",
  "tabs.toml",
  "weights.toml",
];

/**
 * Reads the arguments `DIST TARGET [--site NAME|DIR] [--course LIST]`. `files` goes from each path within the
 * page to the file that it stands for, and `tag` makes the page open on them.
 */
export function bake() {
  const { positionals, values } = parseArgs({
    allowPositionals: true,
    options: { site: { type: "string" }, course: { type: "string" } },
  });
  const [dist, target] = positionals;
  const [files, query] = [new Map(), new URLSearchParams()];
  if (values.site !== undefined) query.set("site", bakeSite(values.site, dist, files));
  const lessons = values.course?.split(",").map((lesson, index) => bakeLesson(lesson, index, dist, files));
  if (lessons) query.set("course", lessons.join(","));
  const tag = `<meta name="sandbatch" content="${query.toString().replaceAll("&", "&amp;")}">`;
  return { dist, target, files, tag };
}

function bakeSite(site, dist, files) {
  if (/^[\w-]+$/.test(site) && existsSync(join(dist, "sites", site, "slurm.conf"))) return site;
  if (!existsSync(join(site, "slurm.conf")))
    fail(`${site} is neither a built-in site nor a folder with a slurm.conf`);
  // An administrator's folder may hold keys and passwords too, so only what the site names is taken.
  const present = filesUnder(site);
  const taken = new Set(present.filter((path) => SITE_FILES.includes(path)));
  const [, cluster = ""] =
    readFileSync(join(site, "slurm.conf"), "utf8").match(/^\s*ClusterName\s*=\s*"?([^\s"]+)/im) ?? [];
  for (const path of taken) {
    files.set(`site/${path}`, join(site, path));
    const text = readFileSync(join(site, path), "utf8");
    for (const [, included, key] of text.matchAll(/^\s*include\s+"?([^\s"]+)|\bfile\s*=\s*["']([^"']+)/gim)) {
      const name = included?.replaceAll("%c", cluster.toLowerCase());
      // An import puts every included file at the folder's top.
      for (const each of name ? [name, basename(name)] : [key]) if (present.includes(each)) taken.add(each);
    }
  }
  return "./site";
}

function bakeLesson(lesson, index, dist, files) {
  if (/^[\w-]+$/.test(lesson) && existsSync(join(dist, "lessons", `${lesson}.toml`))) return lesson;
  if (!statSync(lesson, { throwIfNoEntry: false })?.isFile())
    fail(`${lesson} is neither a built-in lesson nor a file`);
  const path = `course/${index + 1}/${basename(lesson).replace(/[^\w.-]/g, "-")}`;
  files.set(path, lesson);
  return path;
}

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}
