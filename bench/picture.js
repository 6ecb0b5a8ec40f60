/** Retakes the README's picture from dist/. */
import { fileURLToPath } from "node:url";
import { withBrowser } from "./browser.js";

await withBrowser(async (open) => {
  const page = await open("?theme=light");
  await page.getByRole("region", { name: "For newcomers" }).getByRole("button").click();
  await page.locator(".cm-editor").waitFor();
  // The forecasts refine for a while, so this waits until the estimate stands still.
  const estimate = page.getByRole("region", { name: "Estimate", exact: true });
  for (let shown = ""; shown !== (await estimate.innerText()); await page.waitForTimeout(5000)) {
    shown = await estimate.innerText();
  }
  await page.mouse.click(700, 25);
  await page.screenshot({ path: fileURLToPath(new URL("../docs/images/compose.png", import.meta.url)) });
});
