import { forgetParameter, pageAddress, parameter } from "./address";
import { Background } from "./background";
import { crash, rememberScript } from "./crash";
import type { EditorOptions } from "./editor/editor";
import { LazyEditor } from "./editor/lazy";
import { saveAs } from "./elements";
import { embedder } from "./embed/frame";
import { readUpTo } from "./files";
import { focusOn } from "./focus";
import { inlined, isOneFile } from "./inlined";
import * as learn from "./learn";
import { hasRest, loadRest } from "./load";
import { fetchAndKeep } from "./offline";
import { type Report, RowWatcher } from "./rows";

/**
 * What the page's Rust asks of JavaScript; `src/ui/host.rs` is the other side. It is handed over at
 * start, not imported, so that a worker can load the same Wasm without any of it.
 */
export const host = {
  loadRest,
  embedder,
  parameter,
  forgetParameter,
  pageAddress,
  hasRest,
  rememberScript,
  crash,
  focusOn,
  download: saveAs,
  ...learn,

  startBackground(hear: (replies?: string) => void): Background {
    return new Background(hear);
  },

  fetchFile(address: string, most: number): Promise<Uint8Array | undefined> {
    if (!isOneFile || /^https?:/.test(address)) return fetchAndKeep(address, most);
    return inlined(address).then((file) => file && readUpTo(most, file.stream()));
  },

  createEditor(parent: Element, options: EditorOptions): LazyEditor {
    return new LazyEditor(parent, options);
  },

  /** Resolves to whether the text reached the clipboard. */
  async copy(text: string): Promise<boolean> {
    try {
      await navigator.clipboard.writeText(text);
      return true;
    } catch {
      return copyBySelection(text);
    }
  },

  showDialog(dialog: HTMLDialogElement): void {
    dialog.showModal();
  },

  closeDialog(dialog: HTMLDialogElement): void {
    dialog.close();
  },

  hasSelection(): boolean {
    const field = document.activeElement;
    if (field instanceof HTMLTextAreaElement && field.selectionStart !== field.selectionEnd) return true;
    return Boolean(getSelection()?.toString());
  },

  /** Sizes are in sixteenths of a rem, so that what is drawn to fit grows with the text. */
  watchSize(element: Element, report: (width: number, height: number) => void): ResizeObserver {
    const observer = new ResizeObserver(() => {
      const scale = 16 / Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
      report(Math.floor(element.clientWidth * scale), Math.floor(element.clientHeight * scale));
    });
    observer.observe(element);
    return observer;
  },

  prefersStillness(): boolean {
    return matchMedia("(prefers-reduced-motion: reduce)").matches;
  },

  watchRows(list: HTMLElement, report: Report): RowWatcher {
    return new RowWatcher(list, report);
  },

  prefersDark(): boolean {
    return matchMedia("(prefers-color-scheme: dark)").matches;
  },
};

export type Host = typeof host;

/** The only way on plain HTTP, where there is no `navigator.clipboard`. */
function copyBySelection(text: string): boolean {
  const focused = document.activeElement;
  const area = document.createElement("textarea");
  area.className = "unseen";
  area.value = text;
  // All that is outside an open dialog is inert.
  (document.querySelector("dialog[open]") ?? document.body).append(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}
