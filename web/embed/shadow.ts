/** A shadow root with `css`, in a sheet that needs no leave from the host's Content-Security-Policy. */
export function styledShadow(host: Element, css: string): ShadowRoot {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  return root;
}

/** Runs `then` once the whole document has been read. */
export function whenParsed(then: () => void): void {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", then);
  else then();
}
