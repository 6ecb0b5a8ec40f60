/** A stock Firefox, which Playwright cannot drive, so Puppeteer does over WebDriver BiDi. */
import assert from "node:assert/strict";
import puppeteer from "puppeteer-core";
import { PATIENCE } from "./waiting.js";

/** With those that Puppeteer sets, they leave Firefox nothing to ask of the network by itself. */
const QUIET = {
  "app.normandy.enabled": false,
  "browser.region.network.url": "",
  "browser.region.update.enabled": false,
  "browser.safebrowsing.provider.mozilla.updateURL": "",
  "browser.topsites.contile.enabled": false,
  "datareporting.usage.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.blocklist.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  // The tests' servers need no name, and whatever the list above misses does.
  "network.dns.disabled": true,
  // Puppeteer loosens this, and no user does.
  "security.fileuri.strict_origin_policy": true,
};

/** Gives `open(address, [profile])`, whose tabs fail the test `t` on any uncaught or console error. */
export async function startFirefox(t) {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    defaultViewport: { width: 1440, height: 900 },
    extraPrefsFirefox: QUIET,
    timeout: 2 * PATIENCE,
  });
  t.diagnostic(await browser.version());
  const problems = [];
  t.after(async () => {
    await browser.close();
    assert.deepEqual(problems, []);
  });
  const open = async (address, profile = browser) => {
    const page = await profile.newPage();
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    await page.goto(address);
    return page;
  };
  return { browser, open };
}
