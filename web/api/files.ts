/** Reads files over HTTP, or in Node from the disk. */
import { fetchFile } from "../files";

/** What comes with this module, and so does not change under it. */
const own = new Map<string, Promise<Uint8Array | undefined>>();

/** As the page's `fetchFile`, but a relative address starts from this module. */
export function readFile(address: string, most: number): Promise<Uint8Array | undefined> {
  const url = new URL(address, import.meta.url);
  const bytes =
    own.get(address) ?? (url.protocol === "file:" ? onDisk(url, most) : fetchFile(url.href, most));
  if (!/^[a-z]+:/.test(address)) own.set(address, bytes);
  bytes.catch(() => own.delete(address));
  return bytes;
}

export async function readBytes(name: string): Promise<BufferSource> {
  const url = new URL(name, import.meta.url);
  if (url.protocol === "file:") return (await import("node:fs/promises")).readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw `${url} could not be fetched: its server answered ${response.status}.`;
  return response.arrayBuffer();
}

/** Where the caller's relative addresses start: the page, or the working folder. */
export async function here(): Promise<string | URL> {
  return (
    globalThis.document?.baseURI ??
    globalThis.location?.href ??
    (await import("node:url")).pathToFileURL("./")
  );
}

async function onDisk(url: URL, most: number): Promise<Uint8Array | undefined> {
  try {
    const { readFile, stat } = await import("node:fs/promises");
    const { size } = await stat(url);
    return size > most ? new Uint8Array(most + 1) : await readFile(url);
  } catch (error) {
    if (Object(error).code === "ENOENT") return undefined;
    throw String(Object(error).message);
  }
}
