import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import {
  assertAccessible,
  becomes,
  button,
  DIST,
  EMPTY,
  editor,
  enter,
  estimate,
  eventually,
  frameOf,
  hostTest,
  htmlPage,
  JOB,
  PAGE,
  pageTest,
  pasteScript,
  region,
  shows,
  showView,
  stored,
  whenLoaded,
} from "./harness.js";

const MB = 1 << 20;

function paste(field, length) {
  return field.evaluate((element, length) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "x".repeat(length));
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, length);
}

/** The file is one megabyte many times over, so it takes no memory unless the page reads it. */
function dropLarge(target, name, megabytes) {
  return target.evaluate(
    (element, [name, megabytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(Array(megabytes).fill(new Blob(["x".repeat(1 << 20)])), name));
      element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, megabytes],
  );
}

pageTest("a paste, a file or a link past its limit is refused, and nothing is lost", EMPTY, async (page) => {
  await pasteScript(page, JOB);
  await enter(page, "echo kept > note; echo done", /done\s/);
  await eventually(async () => JSON.stringify(await stored(page)), /echo kept/);
  const refuses = async (pattern) => {
    await shows(page.getByRole("alert"), pattern);
    await button(page, "Dismiss").click();
  };
  const terminal = page.getByRole("textbox", { name: "Terminal" });

  await editor(page).press("ControlOrMeta+a");
  await paste(editor(page), 5 * MB);
  await refuses(/Nothing was pasted: a script may have at most 4 MB/);
  await paste(terminal, MB);
  await refuses(/Nothing was pasted: what is typed at once may have at most 256 KB/);
  await dropLarge(editor(page), "big.sh", 1000);
  await refuses(/big\.sh was not opened: a script may have at most 4 MB/);
  await dropLarge(editor(page), "big.sandbatch.json", 1000);
  await refuses(/was not opened: a session file may have at most 64 MB/);
  await page.goto(`${PAGE}#cluster/import`);
  await button(page, "Choose files").waitFor();
  await dropLarge(page.locator("body"), "snapshot.txt", 1000);
  await refuses(/snapshot\.txt was not opened: a snapshot or an import may have at most 200 MB/);
  await page.goto(`${PAGE}#compose&share=1.${deflateSync(Buffer.alloc(17 * MB, " ")).toString("base64url")}`);
  await refuses(/a link, once unpacked, may have at most 16 MB/);

  await page.goto(PAGE);
  await whenLoaded(page);
  await becomes(page, JOB);
  await enter(page, "cat note | tr a-z A-Z", /KEPT/);
});

hostTest(
  "a served site may be in any encoding, and an embed takes a long script",
  async ({ page, serve }) => {
    const conf =
      "NodeName=n1 CPUs=8\r\nPartitionName=all Nodes=n1 Default=YES MaxTme=5 TRESBillingWeights=CPU=3\r\n";
    const files = {
      "/ours/slurm.conf": Buffer.from(`\ufeff${conf}`, "utf16le"),
      "/ours/site.toml": Buffer.from('format = 1\rtitle = "Café"\r', "latin1"),
      "/index.html": htmlPage(
        '<script src="/playground/embed.js"></script>',
        '<sandbatch-playground site="/ours/" load="empty"><pre>#!/bin/sh\n#SBATCH -c 7 -t 60\n' +
          `# ${"x".repeat(100_000)}</pre></sandbatch-playground>`,
      ),
    };
    const site = await serve({ folders: { "/playground/": DIST }, files });
    await page.goto(`${site.origin}/playground/?site=/ours/&load=empty`);
    await showView(page, "Cluster");
    await page.getByRole("heading", { name: "Café" }).waitFor();
    await region(page, "This site's files").getByText("Not taken as written").click();
    await shows(region(page, "This site's files"), /slurm\.conf:2 MaxTme is not a known setting/);
    await assertAccessible(page);

    await page.goto(site.origin);
    const frame = frameOf(page, "sandbatch-playground");
    await shows(estimate(frame), /21\.00/);
    await page.locator("sandbatch-playground").evaluate((element) => {
      element.script = "x".repeat(5 << 20);
    });
    await shows(frame.getByRole("alert"), /a script may have at most 4 MB/);
    assert.match(await estimate(frame).innerText(), /21\.00/);

    const codes = await page.evaluate(async () => {
      const { check } = await import("/playground/api.js");
      return (await check(`#!/bin/sh\n${"x".repeat(50 << 20)}`)).diagnostics.map(({ code }) => code);
    });
    assert.equal(codes[0], "script-too-large");

    files["/ours/site.toml"] = Buffer.alloc(3 * MB, "#");
    await page.goto(`${site.origin}/playground/?site=/ours/&load=empty`);
    await shows(
      page.getByRole("alert"),
      /site\.toml could not be fetched: a site's TOML file may have at most 2 MB/,
    );
  },
);
