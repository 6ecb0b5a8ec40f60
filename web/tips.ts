/** Gives the keyboard what the pointer gets by hovering, and lets Escape put either away. */
import { element } from "./elements";

/** As long as a browser waits with its own tooltip, so that tabbing past a control shows nothing. */
const DELAY_MILLISECONDS = 600;
const GAP = 6;

export function showTips(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let tip: HTMLElement | undefined;
  let isByTab = false;
  const hide = () => {
    clearTimeout(timer);
    tip?.remove();
  };
  const press = (key?: string) => {
    hide();
    isByTab = key === "Tab";
    if (key === "Escape") endHovering();
  };
  addEventListener("keydown", ({ key }) => press(key), true);
  addEventListener("pointerdown", () => press(), true);
  addEventListener("wheel", hide, { passive: true });
  addEventListener("focusout", hide);
  addEventListener("focusin", ({ target }) => {
    hide();
    if (!isByTab || !(target instanceof Element)) return;
    timer = setTimeout(() => {
      tip = tipFor(target);
    }, DELAY_MILLISECONDS);
  });
}

function tipFor(control: Element): HTMLElement | undefined {
  const words = control.closest<HTMLElement>("[title]")?.title;
  if (!words || !control.isConnected) return undefined;
  // A screen reader has the title itself.
  const tip = element("div", { className: "popover tip", popover: "manual", ariaHidden: "true" }, words);
  document.body.append(tip);
  tip.showPopover();
  const [box, { width, height }] = [control.getBoundingClientRect(), tip.getBoundingClientRect()];
  const fitsBelow = box.bottom + GAP + height < innerHeight;
  tip.style.top = `${fitsBelow ? box.bottom + GAP : box.top - GAP - height}px`;
  tip.style.left = `${Math.max(GAP, Math.min(box.left, innerWidth - width - GAP))}px`;
  return tip;
}

/** A node's details, a chart's values and the editor's help all end when the pointer leaves. */
function endHovering(): void {
  for (const each of document.querySelectorAll(":hover, :focus")) {
    each.dispatchEvent(new MouseEvent("mouseleave"));
  }
}
