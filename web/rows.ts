/** Measures a long list for `src/ui/components/long_list.rs`, which decides what to draw. */

/**
 * `top` and `bottom` are the edges of the box that scrolls, in pixels from the list's top. `heights` are those
 * of the list's children, and `focused` is the one that has the focus, or -1.
 */
export type Report = (top: number, bottom: number, heights: Float64Array, focused: number) => void;

/** Reports at once, and whenever any of that may have changed. */
export class RowWatcher {
  readonly #list: HTMLElement;
  readonly #box: Element;
  readonly #report: Report;
  readonly #sizes = new ResizeObserver(() => this.measureSoon());
  readonly #listening = new AbortController();
  #frame = 0;

  constructor(list: HTMLElement, report: Report) {
    this.#list = list;
    this.#box = scrollingBox(list);
    this.#report = report;
    const { signal } = this.#listening;
    this.#box.addEventListener("scroll", () => this.measureSoon(), { signal, passive: true });
    list.addEventListener("focusin", () => this.measureSoon(), { signal });
    this.#sizes.observe(list);
    this.#sizes.observe(this.#box);
  }

  /** In the next frame, when the layout has to be worked out anyway. */
  measureSoon(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      const children = Array.from(this.#list.children);
      const top = this.#top();
      const heights = Float64Array.from(children, (child) => child.getBoundingClientRect().height);
      const focused = children.findIndex((child) => child.contains(document.activeElement));
      if (top > 0) holdColumns(this.#list);
      this.#report(top, top + this.#box.clientHeight, heights, focused);
    });
  }

  /** Scrolls the list's box, and nothing around that, so that this child is at its top. */
  reveal(child: number): void {
    const place = this.#list.children[child]?.getBoundingClientRect();
    if (place) this.#box.scrollTop += place.top - this.#box.getBoundingClientRect().top;
  }

  disconnect(): void {
    cancelAnimationFrame(this.#frame);
    this.#sizes.disconnect();
    this.#listening.abort();
  }

  #top(): number {
    return this.#box.getBoundingClientRect().top - this.#list.getBoundingClientRect().top;
  }
}

function scrollingBox(list: Element): Element {
  let box = list.parentElement;
  while (box && !/auto|scroll/.test(getComputedStyle(box).overflowY)) box = box.parentElement;
  return box ?? document.documentElement;
}

/** Otherwise a table's columns would jump about as other rows are drawn. */
function holdColumns(list: Element): void {
  if (!(list instanceof HTMLTableSectionElement)) return;
  const headings = Array.from(list.parentElement?.querySelectorAll<HTMLElement>("thead th") ?? []);
  if (headings[0]?.style.width) return;
  const widths = headings.map((heading) => heading.getBoundingClientRect().width);
  headings.forEach((heading, index) => {
    heading.style.cssText = `box-sizing: border-box; width: ${widths[index]}px`;
  });
}
