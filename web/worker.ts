/** The background worker. Its first message is the page's compiled Wasm, and the rest are for the runner. */
import init from "sandbatch-wasm";
import { pump } from "./pump";
import { linkRest, setFirstPart } from "./rest";

/** How soon it hears that a task is no longer wanted. */
const SLICE_MILLISECONDS = 30;

const early: string[] = [];
let send = (message: string): unknown => early.push(message);

self.onmessage = ({ data }) => (typeof data === "string" ? send(data) : start(data).catch(reportError));
self.onmessageerror = () => reportError(new Error("this browser cannot pass Wasm to a worker"));

async function start(modules: { first: WebAssembly.Module; rest?: WebAssembly.Module }): Promise<void> {
  setFirstPart(await init({ module_or_path: modules.first }));
  if (modules.rest) linkRest(modules.rest);
  send = pump(SLICE_MILLISECONDS, (replies) => postMessage(replies));
  // An empty message says that it is up.
  postMessage("");
  for (const message of early.splice(0)) send(message);
}
