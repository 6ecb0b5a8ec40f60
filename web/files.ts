/** The files that the page fetches when it wants them. `api.js` uses this too, so it knows no DOM. */

/** As much as a site's files may hold together. */
const LARGEST_TEXT = 4 << 20;
const TEXT_PATIENCE = 30_000;
/** Some stores, such as S3, answer 403 for a file that is not there. */
const MISSING = [403, 404, 410];

/** Resolves to nothing if there is no such file, and fails with the cause in words. */
export function fetchText(address: string): Promise<string | undefined> {
  const text = readText(address).catch((error) => {
    throw typeof error === "string"
      ? error
      : "there is no connection, or its server does not allow this page";
  });
  // The caller may ask for many, and stop listening at the first failure.
  text.catch(() => {});
  return text;
}

async function readText(address: string): Promise<string | undefined> {
  const response = await fetch(address, { cache: "no-cache", signal: AbortSignal.timeout(TEXT_PATIENCE) });
  // Some hosts answer with a web page for every file that they lack.
  const isPage = response.ok && response.headers.get("Content-Type")?.startsWith("text/html");
  if (isPage || MISSING.includes(response.status)) return undefined;
  if (!response.ok) throw `its server answered ${response.status}`;
  const text = await response.text();
  if (text.length > LARGEST_TEXT) throw `it is larger than ${LARGEST_TEXT >> 20} MB`;
  return text;
}
