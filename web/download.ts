/** Downloads a large file over a connection that may be slow, stall or break. */

export interface Progress {
  /** From 0 to 1. */
  fraction: number;
  /** The connection is lost, and the download waits to try again. */
  isWaiting: boolean;
}

/** In milliseconds: how long a connection may be silent, and the rests between tries. */
const SILENCE = 15_000;
const FIRST_REST = 500;
const LONGEST_REST = 8000;

class Refusal extends Error {}

/** It tries for as long as the page is open, and fails only if the server refuses the file. */
export async function download(
  address: URL,
  size: number,
  report: (progress: Progress) => void,
): Promise<Blob> {
  const file = new PartialFile(address);
  const tell = (isWaiting: boolean) => report({ fraction: Math.min(file.length / size, 1), isWaiting });
  for (let rest = FIRST_REST; ; rest = Math.min(2 * rest, LONGEST_REST)) {
    try {
      await file.fetchRemainder(() => tell(false));
      return new Blob(file.chunks);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      tell(true);
      await restOrReconnection(rest);
    }
  }
}

class PartialFile {
  chunks: Uint8Array<ArrayBuffer>[] = [];
  length = 0;
  /** Bytes that the browser has decoded for us are not those that a range counts. */
  private canResume = false;

  constructor(private readonly address: URL) {}

  async fetchRemainder(progressed: () => void): Promise<void> {
    const control = new AbortController();
    let timer = setTimeout(() => control.abort(), SILENCE);
    try {
      const reader = await this.open(control.signal);
      for (let part = await reader.read(); !part.done; part = await reader.read()) {
        clearTimeout(timer);
        timer = setTimeout(() => control.abort(), SILENCE);
        this.chunks.push(part.value);
        this.length += part.value.length;
        progressed();
      }
    } finally {
      clearTimeout(timer);
    }
  }

  private async open(signal: AbortSignal) {
    const isResuming = this.canResume && this.length > 0;
    const headers: HeadersInit = isResuming ? { Range: `bytes=${this.length}-` } : {};
    const response = await fetch(this.address, { signal, headers });
    const { status, ok, body } = response;
    if (status !== 206 && (ok || status === 416)) [this.chunks, this.length] = [[], 0];
    if (status >= 500 || [408, 416, 429].includes(status)) throw new Error("worth another try");
    if (!ok || !body) throw new Refusal(`the server answered ${status} for ${this.address.pathname}`);
    this.canResume = !response.headers.has("Content-Encoding");
    return body.getReader();
  }
}

export function restOrReconnection(milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    const go = () => {
      removeEventListener("online", go);
      resolve();
    };
    addEventListener("online", go);
    setTimeout(go, milliseconds);
  });
}

/** Some servers unpack a `.gz` file on the way, and a development build is not packed. */
export async function unpacked(file: Blob): Promise<Blob> {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  if (first !== 0x1f || second !== 0x8b) return file;
  return new Response(file.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}
