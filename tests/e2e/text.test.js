/** Markup in anything that a user, a site, a lesson or a link supplies must stay text. */
import assert from "node:assert/strict";
import {
  button,
  DIST,
  drop,
  enter,
  eventually,
  field,
  frameOf,
  hostTest,
  htmlPage,
  linkIn,
  openShare,
  region,
  scriptText,
  showView,
  whenLoaded,
} from "./harness.js";

/** It would break out of an attribute, a chart and a text area alike. */
const markup = (place) => `"></text></svg></textarea><img src=x onerror=hit()><script>hit()</script>${place}`;
/** For where a slash, a space or a quote is not allowed. */
const tag = (place) => `<marquee>${place}`;
const literally = (...texts) => new RegExp(texts.map((text) => text.replace(/[()./]/g, "\\$&")).join("[^]*"));

const SITE = {
  "slurm.conf": `ClusterName=odd
GresTypes=gpu
NodeName=${tag("node")}[1-2] CPUs=8 RealMemory=16000 Gres=gpu:t4:1 Features=${tag("feature")}
PartitionName=${tag("partition")} Nodes=ALL Default=YES TRESBillingWeights=CPU=1
`,
  "site.toml": `format = 1
title = '${markup("title")}'
description = '${markup("description")}'
notes = ['${markup("note")}']
banner = '${markup("banner")}'
docs_url = "javascript:hit()"
ondemand_url = "javascript:hit()"
billing = { unit = '${tag("unit")}', meaning = '${markup("meaning")}', weights_date = '${markup("date")}' }
gpus.t4 = { label = '${markup("card")}', memory_gb = 16, watts = 70 }
`,
  "tabs.toml": `format = 1
[[tab]]
label = '${tag("tab")}'
command = '''echo '${markup("tab output")}' '''
`,
};

const SCRIPT = `#!/bin/bash
#SBATCH -J '${markup("job")}' --gpus=1 -t 30 -o '${tag("log")}'
echo '${markup("output")}'
#SIM runtime=10m
python '${tag("program")}.py'
`;

const LESSON = `format = 1
title = '${markup("lesson")}'
[[step]]
title = '${markup("step")}'
text = 'Read ${markup("text")} [this](javascript:hit()) ![picture](x)'
goal = "job state=COMPLETED"
solution = "$ sbatch --wrap hostname\\nwait"
`;

/** Notes, in every frame, each element that only markup from outside could have made. */
function watchForMarkup() {
  const MADE = "img, marquee, body script, [onerror], a[href^='javascript:' i]";
  globalThis.hit = () => console.error("A script from outside ran.");
  new MutationObserver(() => {
    for (const element of document.querySelectorAll(MADE))
      console.error(`Markup got in: ${element.outerHTML}`);
  }).observe(document, { attributes: true, childList: true, subtree: true });
}

// It is served with no policy, which could hide a fault, and any console error fails it.
hostTest(
  "HTML and script stay text wherever they are put",
  { viewport: { width: 1440, height: 900 } },
  async ({ page, serve }) => {
    const inPage = SCRIPT.replaceAll("<", "&lt;");
    const guide = htmlPage(
      '<script src="play/embed.js"></script>',
      `<sandbatch-playground load="empty"><pre>${inPage}</pre></sandbatch-playground>`,
    );
    const host = await serve({
      folders: { "/play/": DIST },
      files: { "/guide.html": guide, "/lesson.toml": LESSON },
    });
    const [address, main] = [`${host.origin}/play/`, page.getByRole("main")];
    const holds = (locator, ...texts) => eventually(() => locator.textContent(), literally(...texts));
    await page.addInitScript(watchForMarkup);

    // A link's parameters and its script.
    await page.goto(
      `${address}?load=empty&seed=${encodeURIComponent(markup("seed"))}#script=${encodeURIComponent(SCRIPT)}`,
    );
    await whenLoaded(page);
    await holds(page.getByRole("alert"), markup("seed"));
    assert.equal(await scriptText(page), SCRIPT);
    await button(page, "Back to my work").click();

    // An imported site.
    await field(page, "Site").selectOption({ label: "Your own…" });
    await field(page, "Cluster description").waitFor();
    await drop(page, SITE);
    await button(page, "Use this site").click();
    await holds(
      main,
      markup("title"),
      markup("description"),
      tag("partition"),
      markup("card"),
      tag("feature"),
      markup("note"),
    );

    // A file's name, and a job's name and output.
    await showView(page, "Compose");
    await field(page, "Load").selectOption("empty");
    await drop(page, { [`${tag("file")}.sh`]: SCRIPT });
    await holds(region(page, "Script"), `${tag("file")}.sh`);
    await holds(region(page, "Estimate"), tag("unit"), tag("node"), markup("date"), markup("meaning"));
    await button(page, "Submit").click();
    await enter(
      page,
      `sleep 60; ls; cat '${tag("log")}'; squeue -o %j`,
      literally(tag("file"), tag("log"), markup("output"), markup("job")),
    );
    await holds(region(page, "My job"), markup("job"), markup("output"));
    await holds(region(page, "Queue"), tag("partition"), tag("node"));
    await holds(region(page, "Jobs by node").locator(".chart svg"), tag("node"));

    // The job's page, its charts and a custom tab.
    await showView(page, "Usage");
    await region(page, "Jobs")
      .getByRole("link", { name: markup("job") })
      .click();
    await button(page, "Run until it ends").click();
    await page.getByText("Flame graph").click();
    await holds(main, markup("job"), tag("program"));
    await page.getByRole("tab", { name: tag("tab") }).click();
    await holds(page.getByRole("tabpanel"), markup("tab output"));

    // All of that again, from a shared link.
    const link = await linkIn(await openShare(page));
    await page.goto(link.replace("#", "?load=empty#"));
    await region(page, "Visit").waitFor();
    await holds(main, markup("job"));
    await page.evaluate(() => location.assign("#learn/cheat-sheet"));
    await holds(main, "javascript:hit()");

    // A lesson that is not there, and one that is.
    await page.goto(`${address}?lesson=${encodeURIComponent(tag("missing"))}`);
    await holds(page.getByRole("alert"), tag("missing"));
    await page.goto(`${address}?lesson=/lesson.toml`);
    await holds(
      page.getByRole("region", { name: "Lesson", exact: true }),
      markup("lesson"),
      markup("step"),
      markup("text"),
    );

    await page.goto(`${host.origin}/guide.html`);
    await eventually(() => scriptText(frameOf(page, "sandbatch-playground")), SCRIPT);
  },
);
