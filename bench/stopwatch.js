/** The part of bench/page.js that runs inside the page, so that no time of the driver's is counted. */

/**
 * @typedef {object} Until
 * @property {string} changes The selector of an element whose text must change, or that must come or go.
 * @property {string} [selector] After that, this element must have text, which must match.
 * @property {string} [matches]
 */

/**
 * Makes the global `stopwatch`. It is sent to the page as text, so it uses nothing outside itself.
 * @param {string} first The selector of what the page is first waited for to show.
 */
export function installStopwatch(first) {
  const PATIENCE = 20_000;
  const textOf = (/** @type {string} */ selector) => document.querySelector(selector)?.textContent;

  /** @returns {Promise<number>} The time at which `isShown` came to hold, and the page was laid out. */
  const when = (/** @type {() => boolean} */ isShown) =>
    new Promise((resolve, reject) => {
      const observer = new MutationObserver(() => {
        if (!isShown()) return;
        observer.disconnect();
        document.body.getBoundingClientRect();
        resolve(performance.now());
      });
      observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
      setTimeout(() => reject(new Error("The page never showed what was waited for.")), PATIENCE);
    });

  const stopwatch = {
    /** With the addresses of all that had arrived by then. */
    firstShown: when(() => Boolean(textOf(first))).then((time) => ({
      time,
      addresses: performance.getEntriesByType("resource").map((entry) => entry.name),
    })),
    result: Promise.resolve(0),

    /** `result` becomes the time from the next key or click. */
    arm(/** @type {Until} */ { changes, selector, matches = "." }) {
      const before = textOf(changes);
      let start = Number.NaN;
      for (const name of ["keydown", "click"]) {
        addEventListener(name, (event) => (start ||= event.timeStamp), { capture: true, once: true });
      }
      const isMatched = () => !selector || new RegExp(matches).test(textOf(selector) ?? "");
      stopwatch.result = when(() => textOf(changes) !== before && isMatched()).then((end) => end - start);
    },

    /** Counts the frames of the next `length` milliseconds, and those in which the text of `moving` changed. */
    async watchFrames(/** @type {number} */ length, /** @type {string} */ moving) {
      const counts = { frames: 0, moves: 0, longestFrame: 0, longTasks: 0 };
      const observer = new PerformanceObserver((list) => {
        counts.longTasks += list.getEntries().length;
      });
      observer.observe({ type: "longtask" });
      const start = await new Promise(requestAnimationFrame);
      for (let [last, text] = [start, textOf(moving)]; last < start + length - 1; counts.frames++) {
        const [now, newText] = [await new Promise(requestAnimationFrame), textOf(moving)];
        counts.longestFrame = Math.max(counts.longestFrame, now - last);
        counts.moves += Number(newText !== text);
        [last, text] = [now, newText];
      }
      counts.longTasks += observer.takeRecords().length;
      observer.disconnect();
      return counts;
    },
  };
  Object.assign(globalThis, { stopwatch });
  return stopwatch;
}
