/** `embed.js`, the one script that a host page loads. */
import { Playground } from "./element";
import { option } from "./options";
import { whenParsed } from "./shadow";
import { offerTryIt } from "./try-it";

if (!customElements.get("sandbatch-playground")) {
  customElements.define("sandbatch-playground", Playground);
  if (![null, "false"].includes(option("try-it"))) whenParsed(offerTryIt);
}
