import assert from "node:assert/strict";
import {
  button,
  DIST,
  enter,
  frameOf,
  hostTest,
  htmlPage,
  JOB,
  linkIn,
  openShare,
  PLAYGROUND_POLICY,
  pasteScript,
  region,
  shows,
  showView,
  whenLoaded,
} from "./harness.js";

const weights = (date, gpu) => `format = 1\n[aisurrey]\ndate = "${date}"\nweights.3090 = "GRES/gpu=${gpu}"\n`;
const costs = (scope, cost, date) =>
  shows(region(scope, "Estimate"), new RegExp(`${cost} units[^]*Weights as of ${date}`));

hostTest(
  "new weights reach an installed copy, a saved session and an embed, and an old link is asked",
  { serviceWorkers: "allow", viewport: { width: 1440, height: 900 } },
  async ({ page, serve }) => {
    const guide = htmlPage(
      '<script src="play/embed.js"></script>',
      `<sandbatch-playground load="empty"><pre>${JOB}</pre></sandbatch-playground>`,
    );
    const site = await serve({
      folders: { "/play/": DIST },
      files: { "/guide.html": guide },
      policy: PLAYGROUND_POLICY,
    });
    await page.goto(`${site.origin}/play/?load=empty`);
    await whenLoaded(page);
    await pasteScript(page, JOB);
    await costs(page, "411.24", "December 2026");
    await enter(page, "sbatch -p 3090 -G 1 -c 4 --mem=32G -t 60 --wrap 'sleep 3000'", /Submitted batch job/);
    const link = await linkIn(await openShare(page));
    await page.waitForFunction(() => navigator.serviceWorker.controller);

    // The job that is running keeps its rate, and the next pays the new one.
    site.files["/play/weights.toml"] = weights("March 2027", 100);
    await page.reload();
    await costs(page, "200.00", "March 2027");
    await shows(page.getByRole("alert"), /weights have changed.*March 2027/);
    await enter(
      page,
      "sbatch -p 3090 -G 1 -t 60 --wrap 'sleep 3000'; sleep 60; sacct -XnP -o alloctres",
      /billing=205[\s\S]*billing=100/,
    );

    await page.evaluate((link) => location.assign(link), link.replace("#", "?load=empty#"));
    const offer = page.getByRole("status").filter({ has: button(page, "Reprice") });
    await shows(offer, /weights of December 2026.*those of March 2027/);
    await costs(page, "411.24", "December 2026");
    await button(page, "Reprice").click();
    await costs(page, "200.00", "March 2027");
    assert.equal(await offer.count(), 0);
    await showView(page, "Cluster");
    await shows(region(page, "Billing weights"), /3090\s+100\.00/);

    site.files["/play/weights.toml"] = weights("June 2027", 50);
    await page.goto(`${site.origin}/guide.html`);
    const embed = frameOf(page, "sandbatch-playground");
    await costs(embed, "100.00", "June 2027");

    site.files["/play/weights.toml"] = weights("July 2027", "lots");
    await page.reload();
    await shows(embed.getByRole("alert"), /Costs may be out of date\. weights\.toml, line 4/);
    await costs(embed, "411.24", "December 2026");
  },
);
