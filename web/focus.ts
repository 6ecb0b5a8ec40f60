/** Keeps the keyboard's place: when the control that has the focus goes, the part that held it takes it. */

const PARTS = "details, form, dialog, section, main";

export function keepFocus(): void {
  /** The focused element, then all that it is in. */
  let path: Element[] = [];
  // A timer lets a view that has a better place for the focus move it first.
  const watcher = new MutationObserver(() => path[0]?.isConnected || setTimeout(() => rescue(path)));

  addEventListener("focusin", (event) => {
    path = event.composedPath().filter((each) => each instanceof Element);
    watcher.disconnect();
    // Only these, since the rest of the page changes in every frame of play.
    for (const parent of path.slice(1)) watcher.observe(parent, { childList: true });
    if (path[0]) closePopoversApartFrom(path[0]);
  });
}

/** Moves the focus to the first match that is drawn, whether or not it is a control. */
export function focusOn(selector: string): void {
  const found = [...document.querySelectorAll<HTMLElement>(selector)].find((each) => each.offsetHeight > 0);
  if (found) focus(found);
}

function rescue(path: Element[]): void {
  // An embed must not take the focus from its host.
  if (document.activeElement !== document.body || !document.hasFocus()) return;
  // Not the next control, which a second press of Enter would set off unseen.
  const part = path.find((each) => each.isConnected)?.closest<HTMLElement>(PARTS);
  if (part) focus(part.querySelector(":scope > summary") ?? part);
  else focusOn("main");
}

function focus(element: HTMLElement): void {
  if (element.tabIndex < 0 && !element.hasAttribute("tabindex")) {
    element.tabIndex = -1;
    element.onblur = () => {
      // It keeps the focus while another window is in front.
      if (document.activeElement !== element) element.removeAttribute("tabindex");
    };
  }
  element.focus({ preventScroll: true });
}

/** One that Tab has left behind would cover the controls that come next. */
function closePopoversApartFrom(focused: Element): void {
  for (const popover of document.querySelectorAll<HTMLElement>("[popover=auto]:popover-open")) {
    const isItsButton = focused.getAttribute("popovertarget") === popover.id;
    // A click on the words in a popover gives the focus to whatever is around it.
    if (!isItsButton && !popover.contains(focused) && !focused.contains(popover)) popover.hidePopover();
  }
}
