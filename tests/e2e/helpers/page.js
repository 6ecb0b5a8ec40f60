/** The page's parts, and what a user does with them. */
import { readFile } from "node:fs/promises";
import { eventually, shows } from "./waiting.js";

export async function openTab(profile, address) {
  const page = await profile.newPage();
  await page.goto(address);
  await whenLoaded(page);
  return page;
}

/** Waits for the page, and for CodeMirror to take over from the plain text area. */
export async function whenLoaded(page) {
  await page.getByRole("navigation", { name: "Views" }).waitFor();
  await page.locator(".editor > textarea").waitFor({ state: "detached" });
}

export const editor = (page) => page.getByRole("textbox", { name: "Job script" });
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const field = (page, name) => page.getByLabel(name, { exact: true });

export const estimate = (page) => region(page, "Estimate");
export const findings = (page) => page.getByRole("list", { name: "Findings" });
export const becomes = (page, script) => eventually(() => scriptText(page), script);
export const atRest = (page) => page.locator(".simulate:not([aria-busy])").waitFor();

/** Drops `files`, texts by name, on the page. */
export function drop(page, files) {
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}

export async function showView(page, name) {
  await page.getByRole("link", { name, exact: true }).first().click();
  await page.locator("a[aria-current]", { hasText: name }).waitFor();
}

/** Replaces the script through the clipboard's event, which keeps its bytes as they are. */
export async function pasteScript(page, script) {
  await page.locator(".cm-editor").first().waitFor();
  await editor(page).press("ControlOrMeta+a");
  await editor(page).evaluate((element, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, script);
}

export async function scriptText(page) {
  return (await editor(page).locator(".cm-line").allTextContents()).join("\n");
}

/** The file that the button called `name` gives. */
export async function downloaded(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}

/** Types a line at the terminal, and waits for `answer` if there is one. */
export async function enter(page, line, answer) {
  const terminal = page.getByRole("textbox", { name: "Terminal" });
  await terminal.fill(line);
  await terminal.press("Enter");
  if (answer) await shows(page.getByRole("log"), answer);
}

export async function openShare(page) {
  await button(page, "Share").click();
  const dialog = page.getByRole("dialog", { name: "Share this session" });
  await dialog.waitFor();
  return dialog;
}

export const linkIn = (dialog) => dialog.getByLabel("Link", { exact: true }).inputValue();
export const stored = (page) => page.evaluate(() => ({ ...localStorage }));

export const frameOf = (page, selector) => page.frameLocator(`${selector} > iframe`);
