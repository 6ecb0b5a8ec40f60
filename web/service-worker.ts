/** Keeps one whole build of the site, so that it opens with no network and never mixes two builds. */

/** What `web/build/service-worker.js` found in `dist/`: each path, with its hash if it must match. */
declare const FILES: Record<string, string>;
declare const VERSION: string;

/** The little that is used of a service worker's scope, whose types cannot be loaded beside the DOM's. */
interface Lifecycle {
  waitUntil(work: Promise<unknown>): void;
}
declare const self: {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  oninstall(event: Lifecycle): void;
  onactivate(event: Lifecycle): void;
  onmessage(): void;
  onfetch(event: { request: Request; respondWith(response: Promise<Response>): void }): void;
};

const { scope } = self.registration;
/** Several copies of the site may share an origin, and so its caches. */
const BUILDS = `sandbatch ${scope} build `;
const CACHE = BUILDS + VERSION;
/** The last answers for what may change without a build: weights, and sites and lessons at a URL. */
const FETCHED = `sandbatch ${scope} fetched`;
const CHANGEABLE = "weights.toml";
/** After this long, a slow network loses to what was kept. */
const PATIENCE = 3000;

self.oninstall = (event) => event.waitUntil(keepBuild());
self.onactivate = (event) => event.waitUntil(dropOtherBuilds().then(() => self.clients.claim()));
self.onmessage = () => self.skipWaiting();

self.onfetch = (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  const address = request.url.replace(/[?#].*/, "");
  const path = address.startsWith(scope) ? address.slice(scope.length) || "index.html" : "";
  // `web/files.ts` asks in this way. All else that is not ours, such as a host's own pages, is left alone.
  const isText = request.cache === "no-cache" && request.destination === "";
  if (Object.hasOwn(FILES, path) && path !== CHANGEABLE) event.respondWith(fromBuild(path, request));
  else if (path === CHANGEABLE || isText) event.respondWith(networkFirst(request));
};

/** What an interrupted try has kept is not fetched again. */
async function keepBuild(): Promise<void> {
  const cache = await caches.open(CACHE);
  const keep = async ([path, integrity]: [string, string]) => {
    if (await cache.match(scope + path)) return;
    // With the page's own address for it, a large file comes from the browser's cache.
    const address = integrity ? `${scope}${path}?v=${BUILD.version}` : scope + path;
    const ask = (cache: RequestCache) => fetch(address, { integrity, cache });
    const response = await (integrity ? ask("force-cache").catch(() => ask("reload")) : ask("no-cache"));
    if (!response.ok && path === CHANGEABLE) return;
    if (!response.ok) throw new Error(`${path}: ${response.status}`);
    // A browser will not navigate to an answer that was redirected, as `index.html` often is.
    await cache.put(scope + path, new Response(await response.blob(), response));
  };
  const results = await Promise.allSettled(Object.entries(FILES).map(keep));
  if (results.some(({ status }) => status === "rejected")) throw new Error("the site did not all arrive");
}

async function dropOtherBuilds(): Promise<void> {
  const others = (await caches.keys()).filter((name) => name.startsWith(BUILDS) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
}

async function fromBuild(path: string, request: Request): Promise<Response> {
  return (await caches.match(scope + path, { cacheName: CACHE })) ?? fetch(request);
}

async function networkFirst(request: Request): Promise<Response> {
  const cache = await caches.open(FETCHED);
  const kept = (await cache.match(request)) ?? (await caches.match(request, { cacheName: CACHE }));
  const fresh = fetch(request).then(async (response) => {
    if (response.status >= 500) return kept ?? response;
    await cache.put(request, response.clone()).catch(() => {});
    return response;
  });
  if (!kept) return fresh;
  const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE, kept));
  return Promise.race([fresh.catch(() => kept), late]);
}

export {};
