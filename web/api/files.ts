/** Reads files over HTTP, or in Node from the disk. */
import { fetchText } from "../files";

/** What comes with this module, and so does not change under it. */
const own = new Map<string, Promise<string | undefined>>();

/** As the page's `fetchText`, but a relative address starts from this module. */
export function readText(address: string): Promise<string | undefined> {
  const url = new URL(address, import.meta.url);
  const text = own.get(address) ?? (url.protocol === "file:" ? textOnDisk(url) : fetchText(url.href));
  if (!/^[a-z]+:/.test(address)) own.set(address, text);
  text.catch(() => own.delete(address));
  return text;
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

async function textOnDisk(url: URL): Promise<string | undefined> {
  try {
    return new TextDecoder().decode(await readBytes(url.href));
  } catch (error) {
    if (Object(error).code === "ENOENT") return undefined;
    throw String(Object(error).message);
  }
}
