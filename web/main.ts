import { startPage } from "sandbatch-wasm";
import { watchForTraps } from "./crash";
import { restOrReconnection } from "./download";
import { button, element } from "./elements";
import { embedder } from "./embed/frame";
import { keepFocus } from "./focus";
import { host } from "./host";
import { isOneFile } from "./inlined";
import { loadFirst, loadRest } from "./load";
import { isKeptOffline, workOffline } from "./offline";
import { showTips } from "./tips";

const STYLES_REST = 1000;
const root = document.getElementById("page") ?? document.body;

try {
  embedder?.begin();
  await Promise.all([loadFirst(), loadStyles()]);
  // With nothing to download, there is no reason to start with less than all.
  if (isOneFile || isKeptOffline()) await loadRest();
  watchForTraps();
  keepFocus();
  showTips();
  await startPage(root, host);
  setTimeout(() => loadRest().then(workOffline));
} catch (error) {
  embedder?.reportFailure(String(error));
  const cause = error instanceof Error ? error.message : error;
  const message = element("p", { role: "alert" }, `Sandbatch could not start: ${cause}.`);
  const reload = button("Reload", () => location.reload());
  root.replaceChildren(element("div", { className: "boot stack" }, message, element("div", {}, reload)));
}

/** A browser does not try again for a stylesheet that a broken connection cut off. */
async function loadStyles(): Promise<void> {
  const link = document.querySelector<HTMLLinkElement>("link[rel=stylesheet]");
  while (link && !getComputedStyle(document.documentElement).getPropertyValue("--canvas")) {
    const again = element("link", { rel: "stylesheet", href: link.href });
    document.head.append(again);
    const hasCome = await new Promise((end) => {
      again.onload = () => end(true);
      again.onerror = () => end(false);
    });
    if (hasCome) return;
    again.remove();
    await restOrReconnection(STYLES_REST);
  }
}
