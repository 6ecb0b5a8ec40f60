import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  button,
  cutOff,
  DIST,
  enter,
  eventually,
  field,
  LOST_CONNECTION,
  linkIn,
  newProfile,
  openShare,
  openTab,
  pasteScript,
  ROOT,
  region,
  scriptText,
  serve,
  shows,
  showView,
  temporaryFolder,
  whenLoaded,
} from "./harness.js";

const SCRIPT = "#!/bin/bash\n#SBATCH -p 3090 -G 1 -c 4 --mem=32G -t 2:00:00\n# mine\n";
const toast = (page) => page.locator(".toast");

test("one visit installs the page, which then works offline and updates without losing work", async (t) => {
  const site = temporaryFolder(t);
  cpSync(DIST, site, { recursive: true });
  const host = await serve(t, { folders: { "/play/": site } });
  const profile = await newProfile(t, { serviceWorkers: "allow", expected: LOST_CONNECTION });
  const page = await openTab(profile, `${host.origin}/play/?load=empty`);
  await shows(toast(page), /Ready to work offline/);
  const browser = await profile.newCDPSession(page);
  const { installabilityErrors } = await browser.send("Page.getInstallabilityErrors");
  // Every profile that Playwright makes is a private one.
  assert.deepEqual(
    installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
    [],
  );

  host.intercept = cutOff;
  await page.reload();
  await whenLoaded(page);
  await showView(page, "Learn");
  await shows(page.getByRole("list", { name: "The course" }), /A first job/);
  await showView(page, "Compose");
  await field(page, "Site").selectOption("parallelcluster");
  await shows(region(page, "Estimate"), /USD/);
  await field(page, "Site").selectOption("aisurrey");
  await shows(region(page, "Estimate"), /411\.24/);
  await pasteScript(page, SCRIPT);
  await enter(page, "sbatch --wrap 'sleep 300'", /Submitted batch job/);

  const index = join(site, "index.html");
  writeFileSync(index, readFileSync(index, "utf8").replace("<body>", '<body data-release="next">'));
  execFileSync("node", ["web/build/service-worker.js", site], { cwd: ROOT });
  host.intercept = undefined;
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await shows(toast(page), /A new version is ready/);
  assert.equal(await page.locator("body").getAttribute("data-release"), null);
  host.intercept = cutOff;
  await button(page, "Update").click();
  await page.locator("body[data-release=next]").waitFor();
  await eventually(() => scriptText(page), SCRIPT);
  await enter(page, "squeue --me", /wrap +alice +R/);
  const builds = await page.evaluate(async () => (await caches.keys()).filter((name) => /build/.test(name)));
  assert.equal(builds.length, 1);
});

/** For `host.intercept`: sends the files that match at 400 kbit/s, and notes their connections in `open`. */
function slowly(pattern, open) {
  return (request, response, body) => {
    if (!pattern.test(request.url)) return false;
    let sent = 0;
    const timer = setInterval(() => {
      response.write(body.subarray(sent, sent + 5000));
      sent += 5000;
    }, 100);
    response.setHeader("Content-Length", body.length).on("close", () => clearInterval(timer));
    return open.push(request.socket);
  };
}

test("on a classroom's plain HTTP and bad wifi, it shows progress, recovers and works", async (t) => {
  const host = await serve(t, { folders: { "/": DIST } });
  const [page, open] = [
    await (await newProfile(t, { serviceWorkers: "allow", expected: LOST_CONNECTION })).newPage(),
    [],
  ];
  const progress = () => page.getByRole("progressbar").evaluate((bar) => bar.value);
  const cutAndThen = async (intercept) => {
    const before = await progress();
    await eventually(async () => (await progress()) > before, true);
    host.intercept = cutOff;
    for (const socket of open.splice(0)) socket.destroy();
    await page.getByText("The connection is lost").waitFor();
    host.intercept = intercept;
  };
  const firstPart = slowly(/page_bg/, open);
  host.intercept = (request, ...rest) =>
    request.url.includes("page.css") ? cutOff(request) : firstPart(request, ...rest);
  await page.goto(`http://classroom.test:${host.port}/?load=empty`);
  assert.equal(await page.evaluate(() => isSecureContext), false);
  const secondPart = slowly(/page_rest/, open);
  await cutAndThen((request, ...rest) =>
    request.url.includes("editor.js") ? cutOff(request) : secondPart(request, ...rest),
  );

  // The estimate, typing and Submit need not wait for the second part.
  await shows(region(page, "Estimate"), /411\.24/);
  await page.getByRole("textbox", { name: "Job script" }).fill(SCRIPT.replace("2:00:00", "1:00:00"));
  await shows(region(page, "Estimate"), /205\.62/);
  await button(page, "Submit").click();
  await cutAndThen(undefined);
  await shows(region(page, "Queue"), /alice/);
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).margin), "0px");
  for (const part of ["page_bg", "page_rest"]) {
    assert.ok(host.requests.findLast(({ path }) => path.includes(part)).from > 0, `${part} was not resumed`);
  }

  // There is no `navigator.clipboard` here.
  const dialog = await openShare(page);
  await button(dialog, "Copy link").click();
  await shows(dialog.getByRole("status"), /Copied/);
  const link = await linkIn(dialog);
  await page.keyboard.press("Escape");
  await page.getByRole("textbox", { name: "Terminal" }).press("ControlOrMeta+v");
  await eventually(() => page.getByRole("textbox", { name: "Terminal" }).inputValue(), link);
});
