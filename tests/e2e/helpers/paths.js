import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const DIST = join(ROOT, "dist");
/** `scripts/test` builds it. */
export const COMMAND_LINE = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug/sandbatch");

export function temporaryFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "sandbatch-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}
