/** `static-site.js DIST DIR [--site NAME|DIR] [--course LIST]`: copies the page, to open on that site and course. */
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bake } from "./bake.js";

const { dist, target, files, tag } = bake();
cpSync(dist, target, { recursive: true });
for (const [path, file] of files) cpSync(file, join(target, path), { dereference: true });
const index = join(target, "index.html");
writeFileSync(
  index,
  readFileSync(index, "utf8").replace("</head>", () => `${tag}</head>`),
);
