/** A plain file server with no policy, which a test can change and break. */
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { TYPES } from "./harness.js";

/**
 * `folders` maps the start of a path to a folder, the longest first, and `host.texts` maps a whole path to its text.
 * `host.intercept(request, response, body)` may answer in the server's place, and then returns true.
 */
export async function startHost(context, folders) {
  const host = { texts: {}, requests: [], intercept: undefined };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, host.origin).pathname.replace(/\/$/, "/index.html");
    const start = Object.keys(folders).find((each) => path.startsWith(each));
    const file = start && join(folders[start], path.slice(start.length));
    const body = host.texts[path] ?? (await readFile(file).catch(() => null));
    const from = Number(request.headers.range?.match(/^bytes=(\d+)-$/)?.[1] ?? 0);
    host.requests.push({ path, from });
    response.setHeader("Content-Type", TYPES[extname(path)] ?? "application/octet-stream");
    if (host.intercept?.(request, response, body)) return;
    if (from) response.setHeader("Content-Range", `bytes ${from}-${body.length - 1}/${body.length}`);
    response.writeHead(body === null ? 404 : from ? 206 : 200).end(from ? body.subarray(from) : body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  context.after(() => server.close().closeAllConnections());
  const { port } = server.address();
  return Object.assign(host, { port, origin: `http://127.0.0.1:${port}` });
}

/** For `host.intercept`: the network is gone. */
export function cutOff(request) {
  request.socket.destroy();
  return true;
}
