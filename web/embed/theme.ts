/** Tells light from dark by how the host page looks, since every docs theme marks it in another way. */
import type { Theme } from "./messages";

let brush: CanvasRenderingContext2D | null | undefined;

export function themeAround(element: Element): Theme {
  for (let at = parentOf(element); at; at = parentOf(at)) {
    const { isDark, isSolid } = judge(getComputedStyle(at).backgroundColor);
    if (isSolid) return isDark ? "dark" : "light";
  }
  // The background is the browser's own or a picture, and the text was chosen to stand out from it.
  return judge(getComputedStyle(element).color).isDark ? "light" : "dark";
}

/** Calls `changed` whenever the page's colours may have changed, at most once a frame. */
export function watchTheme(changed: () => void, signal: AbortSignal): void {
  let frame = 0;
  const soon = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(changed);
  };
  const observer = new MutationObserver(soon);
  observer.observe(document.documentElement, { attributes: true, childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", soon, { signal });
  // A style sheet that arrives, a colour that fades in, and a switch that is only a checkbox.
  for (const type of ["load", "transitionend", "change"]) {
    document.addEventListener(type, soon, { capture: true, signal });
  }
}

function parentOf(element: Element): Element | null {
  return element.parentNode instanceof ShadowRoot ? element.parentNode.host : element.parentElement;
}

function judge(colour: string): { isDark: boolean; isSolid: boolean } {
  const numbers = /^rgba?\((.*)\)$/.exec(colour)?.[1]?.split(",").map(Number);
  const [red = 0, green = 0, blue = 0, alpha = 1] = numbers ?? paint(colour);
  return { isDark: 0.3 * red + 0.59 * green + 0.11 * blue < 128, isSolid: alpha > 0.5 };
}

/** A canvas reads every colour space. */
function paint(colour: string): number[] {
  brush ??= document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  if (!brush) return [0, 0, 0, 0];
  brush.clearRect(0, 0, 1, 1);
  brush.fillStyle = colour;
  brush.fillRect(0, 0, 1, 1);
  return [...brush.getImageData(0, 0, 1, 1).data].map((value, index) => (index === 3 ? value / 255 : value));
}
