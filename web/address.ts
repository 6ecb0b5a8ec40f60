/** The page's query. `src/ui/address.rs` gives it meaning. */

/** What `scripts/package` baked in, written as a query is. */
const baked = new URLSearchParams(document.querySelector<HTMLMetaElement>("meta[name=sandbatch]")?.content);

export function parameter(name: string): string | undefined {
  return new URLSearchParams(location.search).get(name) ?? baked.get(name) ?? undefined;
}

export function forgetParameter(name: string): void {
  const address = new URL(location.href);
  if (!parameter(name)) return;
  // An empty value hides a baked one.
  if (baked.has(name)) address.searchParams.set(name, "");
  else address.searchParams.delete(name);
  try {
    history.replaceState(null, "", address);
  } catch {
    // A sandboxed frame may refuse.
  }
}

/** Where others can open the full page. */
export function pageAddress(): string | undefined {
  if (!location.protocol.startsWith("http")) return undefined;
  return location.origin + location.pathname.replace(/\/index\.html$/, "/");
}
