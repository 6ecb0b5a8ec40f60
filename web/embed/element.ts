/** `<sandbatch-playground>`: its own text until the reader comes near, and then the playground in a frame. */
import type { Estimate, PlaygroundElement, PlaygroundEvents } from "../api/types";
import { element } from "../elements";
import { codeIn } from "./code";
import css from "./element.css";
import { receive, send, type Theme, TO_ELEMENT, type ToElement, type ToFrame, VIEWS } from "./messages";
import { home, setting } from "./options";
import { styledShadow, whenParsed } from "./shadow";
import { themeAround, watchTheme } from "./theme";

const PAGE = new URL("index.html", home);
const PASSED_ON = ["site", "load", "user", "seed", "lesson"];
const NEAR = "600px";
/** How long after a frame has loaded its first message may still be on the way. */
const LONGEST_IN_ADDRESS = 100_000;
const GREETING_MILLISECONDS = 3000;

export class Playground extends HTMLElement implements PlaygroundElement {
  static observedAttributes = [...PASSED_ON, "view", "theme"];

  readonly #box = element("div", { className: "box" });
  readonly #text = element("div", { className: "text" });
  readonly #status = element("p", { className: "status", role: "status" });
  #connection?: AbortController;
  #frame?: HTMLIFrameElement;
  #state: "asked" | "loading" | "ready" = "asked";
  #script?: string;
  #estimate: Estimate | null = null;
  /** What the frame was last told, or has said itself. */
  #known: { script?: string; theme?: Theme } = {};

  constructor() {
    super();
    this.#text.append(element("slot"));
    this.#box.append(this.#text, this.#status, element("slot", { name: "frame", className: "frame" }));
    styledShadow(this, css).append(this.#box);
  }

  get script(): string {
    return this.#script ?? codeIn(this);
  }

  set script(text: string) {
    this.#script = String(text);
    this.#updateFrame();
  }

  get estimate(): Estimate | null {
    return this.#estimate;
  }

  connectedCallback(): void {
    // A value that was given before this class was defined hides the setter.
    if (Object.hasOwn(this, "script")) {
      const { script } = this;
      Reflect.deleteProperty(this, "script");
      this.script = script;
    }
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    addEventListener("message", (event) => this.#hear(event), { signal });
    whenParsed(() => signal.aborted || this.#startWhenNear(signal));
  }

  disconnectedCallback(): void {
    this.#connection?.abort();
    this.#stop();
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if (name === "theme") this.#updateFrame();
    else if (this.#frame && before !== after) this.#start();
  }

  #startWhenNear(signal: AbortSignal): void {
    this.#text.classList.toggle("has-block", this.querySelector("pre") !== null);
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        watchTheme(() => this.#updateFrame(), signal);
        this.#start();
      },
      { rootMargin: NEAR },
    );
    observer.observe(this);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  #start(): void {
    this.#stop();
    const view = setting(this, "view") ?? (setting(this, "lesson") ? "lesson" : "estimator");
    const title = VIEWS.get(view);
    if (!title) {
      this.#fail(`view="${view}" is not one of ${[...VIEWS.keys()].join(", ")}`);
      return;
    }
    // A long script would not fit the frame's address, so it is sent once the frame is ready.
    const isLong = this.script.length > LONGEST_IN_ADDRESS;
    if (isLong) this.#script = this.script;
    this.#known = { script: isLong ? undefined : this.script, theme: this.#theme() };
    const frame = element("iframe", { slot: "frame", title: this.title || title, allow: "clipboard-write" });
    frame.src = this.#address(view);
    frame.addEventListener("load", () =>
      setTimeout(() => this.#expectGreeting(frame), GREETING_MILLISECONDS),
    );
    this.#box.dataset.view = view;
    this.#status.textContent = "Loading the playground…";
    this.#frame = frame;
    // Frames in a shadow root could not find each other, and would each download the Wasm.
    this.append(frame);
  }

  #stop(): void {
    this.#frame?.remove();
    this.#frame = undefined;
    this.#state = "asked";
    this.#estimate = null;
    this.#box.classList.remove("ready");
  }

  #address(view: string): string {
    const address = new URL(PAGE);
    const { script, theme = "light" } = this.#known;
    address.search = String(new URLSearchParams({ embed: view, theme }));
    for (const name of PASSED_ON) {
      const value = setting(this, name);
      if (value) address.searchParams.set(name, value);
    }
    // A fragment is not sent to the server.
    if (script) address.hash = String(new URLSearchParams({ script })).replaceAll("+", "%20");
    return address.href;
  }

  #theme(): Theme {
    const chosen = setting(this, "theme");
    return chosen === "light" || chosen === "dark" ? chosen : themeAround(this);
  }

  #updateFrame(): void {
    if (this.#state !== "ready") return;
    const tell = (message: ToFrame) => send(this.#frame?.contentWindow ?? null, home.origin, message);
    const [script, theme] = [this.#script, this.#theme()];
    if (script !== undefined && script !== this.#known.script) tell({ type: "script", script });
    if (theme !== this.#known.theme) tell({ type: "theme", theme });
    this.#known = { script, theme };
  }

  #hear(event: MessageEvent): void {
    if (event.origin !== home.origin) return;
    const message = receive<ToElement>(event, this.#frame?.contentWindow ?? null, TO_ELEMENT);
    switch (message?.type) {
      case "loading":
        this.#state = "loading";
        break;
      case "ready":
        this.#state = "ready";
        this.#box.classList.add("ready");
        this.#updateFrame();
        this.#emit("sandbatch-ready", null);
        break;
      case "error":
        this.#fail(message.message);
        break;
      case "size":
        // With the frame's border.
        this.#box.style.setProperty("--height", `${message.height + 2}px`);
        break;
      case "change":
        // A script that was set while the frame loaded is newer than the one that it starts with.
        if (this.#state !== "ready" && this.script !== this.#known.script) break;
        this.#script = this.#known.script = message.script;
        if (this.#state === "ready") this.#emit("sandbatch-change", { script: message.script });
        break;
      case "estimate":
        this.#estimate = message.estimate;
        this.#emit("sandbatch-estimate", message.estimate);
    }
  }

  #expectGreeting(frame: HTMLIFrameElement): void {
    if (frame !== this.#frame || this.#state !== "asked") return;
    this.#fail(`${PAGE} is missing, or this page may not frame it`);
  }

  #fail(cause: string): void {
    const message = `The playground could not start: ${cause.replace(/\.$/, "")}.`;
    this.#box.classList.remove("ready");
    this.#status.textContent = message;
    this.#emit("sandbatch-error", { message });
  }

  #emit<Type extends keyof PlaygroundEvents>(type: Type, detail: PlaygroundEvents[Type]["detail"]): void {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}
