import init, { startPage } from "sandbatch-wasm";
import { embedder } from "./embed/frame";
import { compileShared } from "./embed/sharing";
import { host } from "./host";
import { setFirstPart } from "./rest";

const root = document.getElementById("page") ?? document.body;

try {
  embedder?.begin();
  setFirstPart(await init({ module_or_path: await compileShared(new URL("page_bg.wasm", import.meta.url)) }));
  await startPage(root, host);
} catch (error) {
  embedder?.reportFailure(String(error));
  const message = document.createElement("p");
  message.className = "boot";
  message.role = "alert";
  message.textContent = `Sandbatch could not start (${error}). Check your connection, then reload the page.`;
  root.replaceChildren(message);
}
