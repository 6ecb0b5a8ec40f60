/** What the script tag says: where the playground's files are, and the defaults for every element. */

const tag =
  document.currentScript ?? document.querySelector("script[src$='embed.js'], script[src*='embed.js?']");

export const home = new URL(tag?.getAttribute("src") ?? "", document.baseURI);

/** `data-NAME` on the tag, or `?NAME=` in its address, for generators that cannot write attributes. */
export function option(name: string): string | null {
  return tag?.getAttribute(`data-${name}`) ?? home.searchParams.get(name);
}

/** The element's attribute, or else the tag's option. An address is made absolute, since the frame is elsewhere. */
export function setting(element: Element, name: string): string | undefined {
  const own = element.getAttribute(name);
  const value = own || option(name);
  if (!value) return undefined;
  const isAddress = ["site", "lesson"].includes(name) && /\/|\.toml$/.test(value);
  // The tag is on pages at every depth, so its addresses start from the playground.
  return isAddress ? new URL(value, own ? document.baseURI : home).href : value;
}
