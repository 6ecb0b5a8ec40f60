/** The page's side of `service-worker.ts`: it says when all is kept, and offers updates. */
import { parameter } from "./address";
import { restOrReconnection } from "./download";
import { button } from "./elements";
import { fetchFile } from "./files";
import { isOneFile } from "./inlined";
import { hideToast, showToast } from "./status";

/** In milliseconds. */
const READY_SHOWN = 6000;
const RETRY = 30_000;

/** What was fetched before the service worker could see it, such as a packaged site, and each one's limit. */
const unseen = new Map<string, number>();

/** As `fetchFile`, and the answer is kept for when there is no network. */
export function fetchAndKeep(address: string, most: number): Promise<Uint8Array | undefined> {
  if (!isKeptOffline()) unseen.set(address, most);
  return fetchFile(address, most);
}

/** Browsers have no service workers on plain HTTP, and an embed leaves its host's visitors alone. */
export async function workOffline(): Promise<void> {
  if (isOneFile || parameter("embed") !== undefined || !serviceWorkers()) return;
  const registration = await register();
  if (!registration) return;
  const isUpdate = () => registration.active !== null && navigator.serviceWorker.controller !== null;
  const watch = (worker: ServiceWorker | null) => {
    const follow = worker && (isUpdate() ? followUpdate : followInstall);
    if (worker) worker.onstatechange = () => follow?.(worker);
  };
  registration.onupdatefound = () => watch(registration.installing);
  watch(registration.installing);
  if (registration.waiting && isUpdate()) followUpdate(registration.waiting);
  // An installed copy may stay open for weeks.
  document.onvisibilitychange = () => document.hidden || registration.update().catch(() => {});
}

export function isKeptOffline(): boolean {
  return Boolean(serviceWorkers()?.controller);
}

function serviceWorkers(): ServiceWorkerContainer | undefined {
  try {
    return navigator.serviceWorker;
  } catch {
    // A sandboxed frame may not even ask.
    return undefined;
  }
}

async function register(): Promise<ServiceWorkerRegistration | undefined> {
  try {
    return await navigator.serviceWorker.register(new URL("sw.js", import.meta.url));
  } catch (error) {
    // Anything else is a refusal, which another try would not change.
    if (error instanceof TypeError) void restOrReconnection(RETRY).then(workOffline);
    return undefined;
  }
}

async function followInstall(worker: ServiceWorker): Promise<void> {
  if (worker.state === "activated") {
    worker.onstatechange = null;
    await Promise.allSettled([...unseen].map(([address, most]) => fetchFile(address, most)));
    const toast = showToast("Ready to work offline.");
    setTimeout(() => toast.remove(), READY_SHOWN);
  } else if (worker.state === "redundant") {
    void restOrReconnection(RETRY).then(workOffline);
  }
}

/** The page saves as it goes, so a reload loses nothing. It is still the user's to choose. */
function followUpdate(worker: ServiceWorker): void {
  if (worker.state !== "installed") return;
  const update = () => {
    // Another tab may have let it in already.
    if (worker.state !== "installed") location.reload();
    navigator.serviceWorker.oncontrollerchange = () => location.reload();
    worker.postMessage("take over");
  };
  showToast(
    "A new version is ready.",
    button("Update", update, "primary"),
    button("Later", hideToast, "quiet"),
  );
}
