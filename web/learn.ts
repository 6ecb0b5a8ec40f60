/** What lessons ask of the browser. `src/ui/learn` is the other side. */

export function setParameter(name: string, value: string): void {
  const address = new URL(location.href);
  address.searchParams.set(name, value);
  replaceAddress(address);
}

export function replaceFragment(fragment: string): void {
  replaceAddress(new URL(fragment, location.href));
}

/** Keeps the site that is open, which is where a lesson that names none runs. */
export function courseLink(lessons: string): string {
  const site = new URLSearchParams(location.search).get("site");
  const address = new URL(location.href);
  address.search = site ? `site=${encodeURIComponent(site)}&` : "";
  address.search += `course=${encodeURIComponent(lessons).replaceAll("%2C", ",")}`;
  address.hash = "learn";
  return address.href;
}

/** A step has begun: shows it with what the last one taught, and the part with the class `part`. */
export function followLesson(part: string, isFirstStep: boolean): void {
  revealStep();
  // An embed loads while the reader is elsewhere on its host's page, and must leave them there.
  const mayFocus = parent === window || document.hasFocus();
  if (part === "terminal") {
    if (mayFocus) openTerminal();
    else document.querySelector<HTMLElement>(".terminal [aria-label='Open the drawer']")?.click();
    return;
  }
  // Whatever had the focus may have gone with the last step. Someone who is typing keeps it.
  if (mayFocus && (isFirstStep || !document.activeElement?.closest(".terminal, .view"))) {
    document
      .querySelector<HTMLElement>(".lesson :is(.current, .lesson-end) > h3")
      ?.focus({ preventScroll: true });
  }
  if (isFirstStep) shutTerminal();
  if (part) whenDrawn(part, reveal);
}

/** The learner is on their way to a part, in another view. */
export function pointAt(part: string): void {
  shutTerminal();
  whenDrawn(part, (element) => {
    reveal(element);
    const control =
      element.querySelector("[role=textbox]") ?? element.querySelector("select, button:not([aria-disabled])");
    if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  });
}

/** Types a command, and leaves it to the learner to press Enter. */
export function putInTerminal(command: string): void {
  const field = openTerminal();
  if (!field) return;
  field.value = command;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  // A word in capitals is for the learner to replace.
  const blank = /(?<=[ ='])[A-Z][A-Z:]{3,}\b/.exec(command);
  if (blank) field.setSelectionRange(blank.index, blank.index + blank[0].length);
}

/** Deletes all that the page has stored, and opens it as a newcomer would. */
export function forgetEverything(): void {
  for (const name of ["localStorage", "sessionStorage"] as const) {
    try {
      const storage = window[name];
      for (const key of Object.keys(storage)) if (key.startsWith("sandbatch.")) storage.removeItem(key);
    } catch {
      // Storage is blocked, so it holds nothing.
    }
  }
  const address = new URL(location.href);
  address.searchParams.delete("lesson");
  replaceAddress(address);
  location.reload();
}

/** Scrolls the view alone, where `scrollIntoView` would move an embed's host too. */
function reveal(element: HTMLElement): void {
  const view = element.closest(".view");
  if (!view) return;
  const [inner, outer] = [element.getBoundingClientRect(), view.getBoundingClientRect()];
  // The controls of time stay at the top, over whatever is scrolled there.
  const covered = view.querySelector<HTMLElement>(".transport")?.offsetHeight ?? 0;
  const [toTop, toBottom] = [inner.top - outer.top - covered, inner.bottom - outer.bottom];
  if (toTop * toBottom > 0) view.scrollTop += Math.abs(toTop) < Math.abs(toBottom) ? toTop : toBottom;
}

function revealStep(): void {
  const body = document.querySelector<HTMLElement>(".lesson-body");
  const first = body?.querySelector<HTMLElement>(
    ".done:has([open]):not(:has(+ .done)), .current, .lesson-end",
  );
  if (body && first) body.scrollTop = first.offsetTop - body.offsetTop;
}

function whenDrawn(part: string, use: (element: HTMLElement) => void): void {
  setTimeout(() => document.querySelectorAll<HTMLElement>(`.view .card.${part}`).forEach(use), 50);
}

export function shutTerminal(): void {
  document.querySelector<HTMLElement>(".terminal.open [aria-label='Shut the drawer']")?.click();
}

function openTerminal(): HTMLTextAreaElement | null {
  document.querySelector<HTMLElement>(".terminal:not(.open) .screen")?.click();
  const field = document.querySelector<HTMLTextAreaElement>(".terminal textarea");
  field?.focus();
  return field;
}

function replaceAddress(address: URL): void {
  try {
    history.replaceState(null, "", address);
  } catch {
    // A sandboxed frame may refuse.
  }
}
