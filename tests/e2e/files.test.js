import assert from "node:assert/strict";
import {
  button,
  downloaded,
  EMPTY,
  editor,
  eventually,
  pageTest,
  region,
  scriptText,
  shows,
} from "./harness.js";

const SCRIPT = "#!/bin/bash\n#SBATCH -p a100 -G 1 -c 1 --mem=1G -t 60\npython café.py --device cuda\n";

async function open(page, name, buffer) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Open a file").click();
  await (await chooser).setFiles({ name, mimeType: "application/octet-stream", buffer });
}

pageTest("an opened file keeps its name and its bytes, carriage returns too", EMPTY, async (page) => {
  const bytes = SCRIPT.replaceAll("\n", "\r\n");
  await open(page, "mine.sbatch", Buffer.from(bytes));
  await shows(region(page, "Estimate"), /DOS line breaks.*436\.23/s);
  assert.deepEqual(await downloaded(page, "Download"), { name: "mine.sbatch", text: bytes });
});

pageTest("a UTF-16 file is read, with a word about it", EMPTY, async (page) => {
  await open(page, "notepad.sh", Buffer.from(`\ufeff${SCRIPT}`, "utf16le"));
  await eventually(() => scriptText(page), SCRIPT);
  await shows(page.getByRole("alert"), /UTF-16/);
});

pageTest("a file that is no script leaves the script alone", EMPTY, async (page) => {
  const before = await scriptText(page);
  await open(page, "weights.pt", Buffer.from([0x80, 2, 0, 0, 0, 9]));
  await shows(page.getByRole("alert"), /weights\.pt was not opened: it is not text/);
  await open(page, "huge.log", Buffer.alloc(5_000_000, "x"));
  await shows(page.getByRole("alert"), /huge\.log was not opened: a script may have at most 4 MB/);
  assert.equal(await scriptText(page), before);
});

pageTest("a file dropped on the editor replaces the script", EMPTY, async (page) => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "dropped.sh"));
    return data;
  }, SCRIPT);
  await editor(page).dispatchEvent("drop", { dataTransfer });
  await eventually(() => scriptText(page), SCRIPT);
  await shows(region(page, "Script"), /dropped\.sh/);
});

pageTest(
  "Copy puts the script on the clipboard",
  { ...EMPTY, permissions: ["clipboard-read", "clipboard-write"] },
  async (page) => {
    await button(page, "Copy").click();
    await eventually(() => page.evaluate(() => navigator.clipboard.readText()), await scriptText(page));
  },
);
