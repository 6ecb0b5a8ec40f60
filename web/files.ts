/** The files that the page fetches when it wants them. `api.js` uses this too, so it knows no DOM. */

const PATIENCE = 30_000;
/** Some stores, such as S3, answer 403 for a file that is not there. */
const MISSING = [403, 404, 410];

/**
 * Resolves to nothing if there is no such file, and fails with the cause in words. It stops once it has more
 * than `most` bytes, which is the caller's to refuse.
 */
export function fetchFile(address: string, most: number): Promise<Uint8Array | undefined> {
  const bytes = request(address, most).catch((error) => {
    throw typeof error === "string"
      ? error
      : "there is no connection, or its server does not allow this page";
  });
  // The caller may ask for many, and stop listening at the first failure.
  bytes.catch(() => {});
  return bytes;
}

export async function readUpTo(most: number, stream: ReadableStream<Uint8Array>): Promise<Uint8Array> {
  const [reader, chunks] = [stream.getReader(), [] as Uint8Array[]];
  let length = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    length += part.value.length;
    if (length > most) {
      reader.cancel().catch(() => {});
      return new Uint8Array(most + 1);
    }
    chunks.push(part.value);
  }
  const bytes = new Uint8Array(length);
  for (const chunk of chunks.reverse()) {
    length -= chunk.length;
    bytes.set(chunk, length);
  }
  return bytes;
}

async function request(address: string, most: number): Promise<Uint8Array | undefined> {
  const response = await fetch(address, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE) });
  // Some hosts answer with a web page for every file that they lack.
  const isPage = response.ok && response.headers.get("Content-Type")?.startsWith("text/html");
  if (isPage || MISSING.includes(response.status)) return undefined;
  if (!response.ok) throw `its server answered ${response.status}`;
  return response.body ? readUpTo(most, response.body) : new Uint8Array();
}
