/** The sites in examples/, as MkDocs and Sphinx build them. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import {
  button,
  COMMAND_LINE,
  editor,
  eventually,
  frameOf,
  hostTest,
  ROOT,
  region,
  scriptText,
  shows,
} from "./harness.js";

const BLOCK = `#!/bin/bash
#SBATCH --partition=debug
#SBATCH --gpus=1 --cpus-per-task=2 --mem=10G
#SBATCH --time=00:30:00

nvidia-smi && echo "<done>"
`;

execFileSync(join(ROOT, "scripts/build-examples"), { env: { ...process.env, SANDBATCH: COMMAND_LINE } });

for (const generator of ["mkdocs", "sphinx"]) {
  hostTest(
    `the ${generator} example`,
    { viewport: { width: 1440, height: 900 } },
    async ({ page, serve }) => {
      const site = await serve({ folders: { "/guide/": join(ROOT, "target/examples", generator) } });
      await page.goto(`${site.origin}/guide/`);
      const written = frameOf(page, "sandbatch-playground");
      await shows(region(written, "Estimate"), /411\.24 units/);
      if (generator === "mkdocs") {
        await page.getByTitle("Switch to dark mode").click();
        await eventually(() => written.locator("html").getAttribute("data-theme"), "dark");
      }

      // Only the block with #SBATCH lines has the button, or this would not know which to click.
      await button(page, "Try it").click();
      const tried = page.locator("sandbatch-playground").last().frameLocator("iframe");
      // Half an hour of 124.4 + 2 × 0.5 + 10 × 0.08.
      await shows(region(tried, "Estimate"), /63\.10 units/);
      assert.equal(await scriptText(tried), BLOCK);
      const block = page.locator(".highlight", { hasText: "nvidia-smi" });
      assert.equal(await block.isVisible(), false);
      await button(page, "Back to the example").click();
      assert.deepEqual([await block.isVisible(), await editor(tried).isVisible()], [true, false]);

      await page.getByRole("link", { name: "Hardware and costs" }).first().click();
      await page.getByRole("row", { name: "3090 0.90 0.11 198.50", exact: true }).waitFor();
      assert.equal(await page.getByRole("table").count(), 3);
    },
  );
}

hostTest(
  "Try it finds the script in an excerpt, a transcript and a block that comes later",
  async ({ page, serve }) => {
    const blocks = `<script src="sandbatch/embed.js" data-try-it data-view="none"></script>
    <pre>  #SBATCH -t 5\n  hostname</pre>
    <pre>[me@login ~]$ cat job.sh\n#!/bin/sh\n#SBATCH -t 6\necho $ HOME\n[me@login ~]$ sbatch job.sh\nSubmitted</pre>
    <div class="no-try-it"><pre>#SBATCH -t 7</pre></div>
    <pre>grep '#SBATCH ' job.sh</pre>`;
    const site = await serve({
      folders: { "/sandbatch/": join(ROOT, "dist") },
      files: { "/index.html": blocks },
    });
    await page.goto(site.origin);
    await page.evaluate(() =>
      document.body.insertAdjacentHTML("beforeend", "<pre>#!/bin/sh<br>#SBATCH -t 8</pre>"),
    );
    await eventually(() => button(page, "Try it").count(), 3);
    for (let left = 3; left > 0; left--) await button(page, "Try it").first().click();
    assert.deepEqual(
      await page.locator("sandbatch-playground").evaluateAll((all) => all.map((it) => it.script)),
      [
        "#!/bin/bash\n#SBATCH -t 5\nhostname\n",
        "#!/bin/sh\n#SBATCH -t 6\necho $ HOME\n",
        "#!/bin/sh\n#SBATCH -t 8\n",
      ],
    );
  },
);
