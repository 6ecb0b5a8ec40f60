/** In the page, once `installStopwatch` has run there. */
declare const stopwatch: ReturnType<typeof import("./stopwatch.js").installStopwatch>;
