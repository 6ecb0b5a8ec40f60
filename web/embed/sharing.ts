/** Lets the playgrounds on one page share a download, whatever the server says about caching. */

type Downloads = Map<string, Promise<unknown>>;

const KEY = Symbol.for("sandbatch.downloads");
const own: Downloads = new Map();

/** What a neighbouring frame has fetched from `address`, or is fetching; otherwise what `download` gives. */
export function shared<Value>(address: URL, download: () => Promise<Value>): Promise<Value> {
  Reflect.set(globalThis, KEY, own);
  const result = borrow<Value>(address.href)?.catch(download) ?? download();
  own.set(address.href, result);
  result.catch(() => own.delete(address.href));
  return result;
}

function borrow<Value>(address: string): Promise<Value> | undefined {
  for (let index = 0; index < parent.length; index++) {
    const frame = parent[index];
    const theirs = frame && frame !== window ? downloadsOf(frame)?.get(address) : undefined;
    if (!frame || !theirs) continue;
    return new Promise((resolve, reject) => {
      // A frame that is taken off the page never finishes.
      frame.addEventListener("pagehide", reject);
      theirs.then((value) => resolve(structuredClone(value) as Value)).catch(reject);
    });
  }
  return undefined;
}

function downloadsOf(frame: Window): Downloads | undefined {
  try {
    return Reflect.get(frame, KEY);
  } catch {
    // It is from another origin.
    return undefined;
  }
}
