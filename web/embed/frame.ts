/** The page's side of an embed. `src/ui/embed` is what it speaks for. */
import { parameter } from "../address";
import { receive, send, TO_FRAME, type ToElement, type ToFrame, VIEWS } from "./messages";

const SCRIPT = "#script=";

/** Any site may embed the page, and an embed holds nothing that its host did not give it or its reader type. */
function tell(message: ToElement): void {
  if (parent !== window) send(parent, "*", message);
}

class Embedder {
  #script?: string;
  #estimate?: string;

  constructor(private readonly view: string) {}

  /** Before anything is downloaded. */
  begin(): void {
    tell({ type: "loading" });
    if (!VIEWS.has(this.view)) throw `embed=${this.view} is not one of ${[...VIEWS.keys()].join(", ")}`;
    document.documentElement.dataset.embed = this.view;
    document.addEventListener("click", keepLinksFromHost);
  }

  startingScript(): string | undefined {
    if (!location.hash.startsWith(SCRIPT)) return undefined;
    // Unlike decodeURIComponent, this lets a stray % be.
    const text = location.hash.slice(SCRIPT.length).replaceAll("+", "%2B").replaceAll("&", "%26");
    return new URLSearchParams(`script=${text}`).get("script") ?? undefined;
  }

  connect(setScript: (script: string) => void, setDark: (isDark: boolean) => void): void {
    addEventListener("message", (event) => {
      const message = receive<ToFrame>(event, parent, TO_FRAME);
      if (message?.type === "theme") setDark(message.theme === "dark");
      if (message?.type !== "script") return;
      // The host knows of its own change.
      this.#script = message.script;
      setScript(message.script);
    });
    if (this.view === "estimator") {
      const measure = () =>
        tell({ type: "size", height: Math.ceil(document.body.getBoundingClientRect().height) });
      measure();
      new ResizeObserver(measure).observe(document.body);
    }
    tell({ type: "ready" });
  }

  reportScript(script: string): void {
    if (script !== this.#script) tell({ type: "change", script });
    this.#script = script;
  }

  reportEstimate(json: string): void {
    if (json !== this.#estimate) tell({ type: "estimate", estimate: JSON.parse(json) });
    this.#estimate = json;
  }

  reportFailure(message: string): void {
    tell({ type: "error", message });
  }
}

const view = parameter("embed");
export const embedder = view === undefined ? undefined : new Embedder(view);

/** A change of view must not fill the host's Back button, and another site must not open in the frame. */
function keepLinksFromHost(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  if (!(link instanceof HTMLAnchorElement) || event.defaultPrevented) return;
  if (link.getAttribute("href")?.startsWith("#")) {
    event.preventDefault();
    location.replace(link.href);
  } else if (!link.download) {
    link.target = "_blank";
  }
}
