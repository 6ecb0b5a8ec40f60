/** A file server that allows no caching, and that a test can change and break. */
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

export const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};

/** The two that the manual gives for embedding. */
export const PLAYGROUND_POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'";
export const hostPolicy = (playground = "") =>
  `default-src 'self'; script-src 'self' ${playground}; frame-src 'self' ${playground}`;

/** The ports of the sites that were started here. A page may ask no other. */
export const ports = new Set();
/** Those whose test is over. Its pages may outlive them by a moment, and what they then miss is no fault. */
export const finishedPorts = new Set();

/**
 * `folders` maps the start of a path to a folder, the longest first, and `files` maps a whole path to its text.
 * `policy` is the Content-Security-Policy, and `name` the host in the site's `origin`.
 *
 * A test may change the site's `files` and read its `requests`. If it sets `intercept(request, response, body)`,
 * that may answer in the server's place, and then returns true.
 */
export async function startSite({ folders = {}, files = {}, policy, name = "127.0.0.1" }) {
  const site = { files, requests: [], intercept: undefined };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, site.origin).pathname.replace(/\/$/, "/index.html");
    const from = Number(request.headers.range?.match(/^bytes=(\d+)-$/)?.[1] ?? 0);
    site.requests.push({ path, from });
    const body = path in files ? Buffer.from(files[path]) : await readFrom(folders, path);
    response.setHeader("Content-Type", TYPES[extname(path)] ?? "application/octet-stream");
    if (policy) response.setHeader("Content-Security-Policy", policy);
    if (site.intercept?.(request, response, body)) return;
    if (!body) return response.writeHead(404).end();
    if (from) response.setHeader("Content-Range", `bytes ${from}-${body.length - 1}/${body.length}`);
    response.writeHead(from ? 206 : 200).end(body.subarray(from));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  ports.add(port);
  finishedPorts.delete(port);
  const close = () => server.close().closeAllConnections();
  return Object.assign(site, { port, origin: `http://${name}:${port}`, close });
}

/** A site that lasts as long as the test `t`. */
export async function serve(t, options) {
  const site = await startSite(options);
  t.after(() => {
    finishedPorts.add(site.port);
    site.close();
  });
  return site;
}

/** For a site's `intercept`: the network is gone. */
export function cutOff(request) {
  request.socket.destroy();
  return true;
}

function readFrom(folders, path) {
  const start = Object.keys(folders).find((each) => path.startsWith(each));
  return start && readFile(join(folders[start], path.slice(start.length))).catch(() => {});
}
