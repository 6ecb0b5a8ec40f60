/** Puts a button under each code block that holds a job script. It swaps the block for a playground. */

import { element } from "../elements";
import { jobScriptIn } from "./code";
import { styledShadow } from "./shadow";
import css from "./try-it.css";

/** What Pygments and the themes over it wrap a block in. */
const WRAPPER = "div.highlight, div.codehilite, div[class^='highlight-']";
const LEFT_ALONE = "sandbatch-playground, .no-try-it";

const seen = new WeakSet<Element>();

export function offerTryIt(): void {
  offerOnNewBlocks();
  // Some themes fetch the next page without leaving this one.
  new MutationObserver(offerOnNewBlocks).observe(document.body, { childList: true, subtree: true });
}

function offerOnNewBlocks(): void {
  for (const pre of document.querySelectorAll("pre")) {
    if (seen.has(pre) || pre.closest(LEFT_ALONE)) continue;
    seen.add(pre);
    const script = jobScriptIn(pre);
    if (script) offer(wholeBlock(pre), script);
  }
}

function wholeBlock(pre: HTMLElement): HTMLElement {
  let block = pre.closest<HTMLElement>("table[class$='table']:has(td.linenos)") ?? pre;
  while (block.parentElement?.matches(WRAPPER)) block = block.parentElement;
  return block;
}

function offer(block: HTMLElement, script: string): void {
  const holder = element("div");
  const button = element("button", { type: "button", textContent: "Try it", ariaExpanded: "false" });
  const playground = document.createElement("sandbatch-playground");
  playground.append(element("pre", { textContent: script }));
  button.addEventListener("click", () => {
    const isOpen = button.ariaExpanded === "false";
    if (!playground.isConnected) holder.before(playground);
    // Hidden and not removed, so that it keeps what the reader has changed.
    show(playground, isOpen);
    show(block, !isOpen);
    button.ariaExpanded = String(isOpen);
    button.textContent = isOpen ? "Back to the example" : "Try it";
  });
  styledShadow(holder, css).append(button);
  block.after(holder);
}

function show(part: HTMLElement, isShown: boolean): void {
  part.style.setProperty("display", isShown ? "" : "none", "important");
}
