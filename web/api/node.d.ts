/** The little of Node that `files.ts` uses. */
declare module "node:fs/promises" {
  export function readFile(file: URL): Promise<Uint8Array<ArrayBuffer>>;
  export function stat(file: URL): Promise<{ size: number }>;
}

declare module "node:url" {
  export function pathToFileURL(path: string): URL;
}
