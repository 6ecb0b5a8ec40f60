/** What the page says about itself: how far it has loaded, and that it is ready offline or has an update. */
import type { Progress } from "./download";
import { element } from "./elements";

/** A download that is over sooner than this is not worth a word. */
const QUIET_MILLISECONDS = 800;

const words = element("span", {});
const bar = element("progress", { ariaLabel: "Downloaded" });
const meter = element("div", { className: "loading" }, words, bar);
let began: number | undefined;
let toast: HTMLElement | undefined;

/** In the middle of the page until that is drawn, and then in a corner. With no arguments it ends. */
export function showProgress(what?: string, progress?: Progress): void {
  if (!progress) {
    if (toast?.contains(meter)) hideToast();
    return;
  }
  const text = progress.isWaiting ? "The connection is lost. Trying again…" : `${what}…`;
  if (words.textContent !== text) words.textContent = text;
  bar.value = progress.fraction;
  if (meter.isConnected) return;
  const boot = document.getElementById("boot");
  if (boot) {
    boot.replaceChildren(meter);
    return;
  }
  began ??= performance.now();
  if (progress.isWaiting || performance.now() > began + QUIET_MILLISECONDS) showToast(meter);
}

/** It takes the place of any other. */
export function showToast(...content: (Node | string)[]): HTMLElement {
  hideToast();
  toast = element("div", { className: "toast", role: "status" }, ...content);
  document.body.append(toast);
  return toast;
}

export function hideToast(): void {
  toast?.remove();
}
