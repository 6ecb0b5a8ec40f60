import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import {
  assertAccessible,
  atRest,
  button,
  downloaded,
  enter,
  eventually,
  field,
  linkIn,
  newProfile,
  openShare,
  openTab,
  PAGE,
  pasteScript,
  region,
  scriptText,
  shows,
  showView,
  stored,
  whenLoaded,
} from "./harness.js";

const SCRIPT = "#!/bin/bash\n#SBATCH -p 3090 -G 1 -c 4 --mem=32G -t 2:00:00\necho begun\nsleep 3000\n";
const OWN = "#!/bin/bash\n# the helpdesk's own\n";

const contentOf = (link) => inflateSync(Buffer.from(link.split("share=1.")[1], "base64url")).toString();

test("a link shows a helpdesk just what the user saw, and leaves its own work alone", async (t) => {
  const profile = await newProfile(t, { permissions: ["clipboard-read", "clipboard-write"] });
  const user = await openTab(profile, `${PAGE}?load=quiet&seed=7&user=bob`);
  await pasteScript(user, SCRIPT);
  await button(user, "Submit").click();
  await enter(user, "echo noted > note; sleep 600; echo slept $?", /slept 0/);
  await atRest(user);
  await button(user, "Step back").click();
  await atRest(user);
  const seen = await user.locator(".simulate").textContent();

  const requests = [];
  profile.on("request", (request) => requests.push(request.url()));
  const dialog = await openShare(user);
  await button(dialog, "Copy link").click();
  await shows(dialog.getByRole("status"), /Copied/);
  const link = await user.evaluate(() => navigator.clipboard.readText());
  assert.ok(link.startsWith(`${PAGE}#simulate&share=1.`));
  assert.deepEqual(requests, []);
  await user.close();

  const desk = await openTab(await newProfile(t), `${PAGE}?load=empty`);
  await pasteScript(desk, OWN);
  await enter(desk, "echo my own $((6 * 7))", /my own 42/);
  await eventually(
    async () => Object.values(await stored(desk)).join(),
    /"time":\d+,"steps":0,"actions":1},"digest":\d+}/,
  );
  const before = await stored(desk);
  await desk.goto(link);
  await shows(region(desk, "Visit"), /shared session/);
  await eventually(() => desk.locator(".simulate").textContent(), seen);
  assert.equal(await field(desk, "User").inputValue(), "bob");
  await showView(desk, "Compose");
  await eventually(() => scriptText(desk), SCRIPT);
  await pasteScript(desk, `${SCRIPT}# tried at the desk\n`);
  await desk.reload();
  await whenLoaded(desk);
  await eventually(() => scriptText(desk), SCRIPT);
  assert.deepEqual(await stored(desk), before);

  await button(desk, "Back to my work").click();
  await eventually(() => scriptText(desk), OWN);
  await eventually(() => desk.url(), `${PAGE}#compose`);

  // Keeping a visit sets the work that it replaces aside.
  await desk.goto(link);
  await button(desk, "Keep as my work").click();
  await atRest(desk);
  await eventually(async () => (await stored(desk))["sandbatch.work"], /echo begun/);
  await desk.reload();
  await eventually(() => desk.locator(".simulate").textContent(), seen);
  await button((await openShare(desk)).getByRole("listitem").filter({ hasText: "Script" }), "Open").click();
  await showView(desk, "Compose");
  await eventually(() => scriptText(desk), OWN);
});

test("secrets are offered for removal, a long session is a file, and a bad link says why", async (t) => {
  const profile = await newProfile(t, { permissions: ["clipboard-read", "clipboard-write"] });
  const page = await openTab(profile, `${PAGE}?load=empty`);
  const token = `hf_${"aB3".repeat(11)}`;
  await pasteScript(page, `${SCRIPT}export HF_TOKEN=${token}\n`);
  await enter(page, "export DB_PASSWORD=swordfish; echo set $?", /set 0/);
  let dialog = await openShare(page);
  await shows(dialog, /would share 2 possible secrets[\s\S]*HF_TOKEN=hf_…[\s\S]*DB_PASSWORD=…/);
  assert.ok(contentOf(await linkIn(dialog)).includes(token));
  await button(dialog, "Remove from what is shared").click();
  await shows(dialog, /2 possible secrets left out/);
  const link = await linkIn(dialog);
  await button(dialog, "Copy a short link to the script").click();
  await shows(dialog.getByRole("status"), /Copied/);
  const short = await page.evaluate(() => navigator.clipboard.readText());
  for (const text of [contentOf(link), short, (await downloaded(page, "Download session file")).text]) {
    assert.match(text, /HF_TOKEN(=|%3D)REMOVED/);
    assert.doesNotMatch(text, /aB3aB3|swordfish/);
  }
  await page.keyboard.press("Escape");
  assert.ok((await scriptText(page)).includes(token));

  const noise = Array.from({ length: 300 }, (_, line) =>
    createHash("sha512").update(`${line}`).digest("base64"),
  );
  await pasteScript(page, `${SCRIPT}# ${noise.join("\n# ")}\n`);
  dialog = await openShare(page);
  await shows(dialog, /too long for a link/);
  const file = await downloaded(page, "Download session file");
  assert.equal(file.name, "job.sandbatch.json");
  const upload = (text) => ({ name: file.name, mimeType: "application/json", buffer: Buffer.from(text) });
  await dialog.locator("input[type=file]").setInputFiles(upload(file.text));
  await shows(region(page, "Visit"), /session in job\.sandbatch\.json/);
  assert.equal((await downloaded(page, "Download")).text, `${SCRIPT}# ${noise.join("\n# ")}\n`);
  await button(page, "Back to my work").click();
  await (await openShare(page)).locator("input[type=file]").setInputFiles(upload(file.text.slice(0, 900)));
  await shows(page.getByRole("alert"), /job\.sandbatch\.json is damaged/);

  const newer = deflateSync(contentOf(link).replace('"format":1,"session"', '"format":2,"session"'));
  const middle = link.length >> 1;
  for (const [bad, message] of [
    [link.slice(0, 2083), /cut short/],
    [link.replace("share=1.", "share=2."), /newer version/],
    [`${link.slice(0, middle)}AAAA${link.slice(middle + 4)}`, /is damaged|cut short/],
    [`${PAGE}#share=1.${newer.toString("base64url")}`, /newer version/],
  ]) {
    await button(page, "Dismiss").click();
    await page.evaluate((hash) => location.assign(hash), new URL(bad).hash);
    await shows(page.getByRole("alert"), message);
    assert.equal(await region(page, "Visit").count(), 0);
  }

  await page.goto(short);
  await whenLoaded(page);
  await eventually(() => scriptText(page), `${SCRIPT}export HF_TOKEN=REMOVED\n`);
});

test("two tabs keep their own work, and a closed tab's can be opened again", async (t) => {
  const profile = await newProfile(t);
  const tabs = [await openTab(profile, `${PAGE}?load=empty`), await openTab(profile, PAGE)];
  for (const [index, tab] of tabs.entries()) {
    await pasteScript(tab, `${SCRIPT}# tab ${index}\n`);
    await enter(tab, `echo tab $((${index})) here`, new RegExp(`tab ${index} here`));
  }
  await shows(tabs[1].getByRole("alert"), /Another tab/);
  for (const [index, tab] of tabs.entries()) {
    await tab.reload();
    await eventually(() => scriptText(tab), `${SCRIPT}# tab ${index}\n`);
    await button(tab, "Open the drawer").click();
    await shows(tab.getByRole("log"), new RegExp(`tab ${index} here`));
  }
  await tabs[0].close();
  const items = (await openShare(tabs[1])).getByRole("listitem");
  await button(items.filter({ hasText: "Simulation on aisurrey, 1 action" }), "Open").click();
  await shows(tabs[1].getByRole("log"), /tab 0 here/);
  await openShare(tabs[1]);
  await button(items.filter({ hasText: "Script job.sh" }), "Open").click();
  await eventually(() => scriptText(tabs[1]), `${SCRIPT}# tab 0\n`);
});

function fillStorage() {
  for (let size = 1 << 22, index = 0; size > 0; index++) {
    try {
      localStorage.setItem(`filler ${index}`, "x".repeat(size));
    } catch {
      size >>= 1;
    }
  }
}

test("full storage offers the work as files, and so does the page after a panic", async (t) => {
  const page = await openTab(await newProfile(t, { expected: /panicked|unreachable/ }), `${PAGE}?load=empty`);
  await pasteScript(page, SCRIPT);
  await eventually(async () => (await stored(page))["sandbatch.work"], /echo begun/);
  await page.evaluate(fillStorage);
  await enter(page, "echo unsaved $?", /unsaved 0/);
  await shows(page.getByRole("alert"), /blocked or full/);
  assert.match((await downloaded(page, "Download the session")).text, /echo begun.*echo unsaved/);

  const unsaved = `${SCRIPT}# and this, for which there is no room\n`;
  await pasteScript(page, unsaved);
  // Yew panics when the browser will not make an element.
  await page.evaluate(() => {
    const make = document.createElement.bind(document);
    document.createElement = (tag) => make(tag === "dialog" ? "not a tag" : tag);
  });
  await button(page, "Share").click();
  await shows(page.locator("body"), /Sandbatch has stopped[\s\S]*panicked at/);
  await assertAccessible(page);
  assert.equal(await field(page, "Your script").inputValue(), unsaved);
  assert.deepEqual(await downloaded(page, "Download the script"), { name: "job.sh", text: unsaved });

  await page.evaluate(() => localStorage.removeItem("filler 0"));
  await button(page, "Start afresh").click();
  await shows(region(page, "Estimate"), /411\.24/);
  await shows(await openShare(page), /Set aside in this browser\s+Script job\.sh, 4 lines/);
});
