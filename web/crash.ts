/** After a panic the Wasm cannot be trusted, so this alone gives the user's script back. */
import { button, element, saveAs } from "./elements";

const script = { name: "job.sh", text: "" };
let hasCrashed = false;

export function rememberScript(name: string | undefined, text: string): void {
  if (!hasCrashed) Object.assign(script, { name: name ?? script.name, text });
}

/** A trap, such as a full stack, ends the Wasm with no panic to report it. */
export function watchForTraps(): void {
  const check = (error: unknown) => {
    // Firefox has a kind of error of its own for it.
    const isOverflow =
      error instanceof Error && /^(Range|Internal)Error$/.test(error.name) && error.stack?.includes("wasm");
    if (error instanceof WebAssembly.RuntimeError || isOverflow) crash(String(error));
  };
  addEventListener("error", (event) => check(event.error));
  addEventListener("unhandledrejection", (event) => check(event.reason));
}

export function crash(cause: string): void {
  if (hasCrashed) return;
  hasCrashed = true;
  console.error(cause);
  const text = script.text || savedScript();
  const page = element(
    "main",
    { className: "crash stack" },
    element("h1", { className: "view-title" }, "Sandbatch has stopped"),
    element(
      "p",
      { role: "alert" },
      "This is a fault in Sandbatch, and not in what you did. Your script is safe.",
    ),
    element("textarea", { className: "input", ariaLabel: "Your script", readOnly: true, value: text }),
    element(
      "div",
      { className: "row" },
      button("Download the script", () => saveAs(script.name, text), "primary"),
      button("Reload", () => location.reload()),
      button("Start afresh", startAfresh),
    ),
    element("p", { className: "small-print" }, "Starting afresh sets your work aside, where Share lists it."),
    element("pre", { className: "verbatim" }, cause),
  );
  document.body.replaceChildren(page);
}

/** For a crash before the page was first drawn. */
function savedScript(): string {
  try {
    return String(JSON.parse(localStorage["sandbatch.work"]).draft.script);
  } catch {
    return "";
  }
}

/** For when the saved work is what causes the crash. `src/ui/storage/tabs.rs` has the same keys. */
function startAfresh(): void {
  try {
    const isWork = (key: string) => key === "sandbatch.work" || key.startsWith("sandbatch.session.");
    const keys = new URLSearchParams(location.search).has("embed") ? [] : Object.keys(localStorage);
    for (const key of keys.filter(isWork)) {
      localStorage[`sandbatch.aside.${Date.now()}-0.${key}`] = localStorage[key];
      localStorage.removeItem(key);
    }
    sessionStorage.removeItem("sandbatch.tab");
    history.replaceState(null, "", location.pathname + location.search);
  } catch {
    // What could not be set aside stays where it is.
  }
  location.reload();
}
