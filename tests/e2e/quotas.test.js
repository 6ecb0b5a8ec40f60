import assert from "node:assert/strict";
import {
  assertAccessible,
  button,
  EMPTY,
  enter,
  eventually,
  field,
  pageTest,
  region,
  shows,
  showView,
} from "./harness.js";

const SCRATCH = "/mnt/fast/nobackup/scratch4weeks";

pageTest("the storage panel shows a quota, and a warned file is rescued or lost", EMPTY, async (page) => {
  await showView(page, "Usage");
  await page.getByRole("link", { name: "Storage and mail" }).click();
  const areas = page.getByRole("list", { name: "Storage areas" });
  await shows(areas, /No backup.*of 200 GB.*goes when you leave/s);

  await enter(page, "fallocate -l 180G /mnt/fast/nobackup/users/alice/data");
  await shows(areas, /19\d(\.\d)? GB of 200 GB\s+Nearly full/);
  await enter(
    page,
    `cd ${SCRATCH}; touch "it's <b>kept" lost; sbatch --mail-type=END -o /dev/null --wrap true`,
  );
  await enter(page, "sleep 24d; echo day 24", /^day 24/m);
  const [expiring, mailbox] = [region(page, "Files that will expire"), region(page, "Mailbox")];
  await shows(expiring.getByRole("row", { name: "lost" }), /24 days.*11 Feb.*in 4 days/s);
  await shows(mailbox, /2 files in \S+ will be deleted on 11 February.*Job_id=1500000 Name=wrap Ended/s);
  await mailbox.locator("summary").click();
  await shows(mailbox, /cannot be recovered.*it's <b>kept/s);
  await assertAccessible(page);

  await button(expiring.getByRole("row", { name: "kept" }), "Touch").click();
  await shows(expiring.getByRole("row", { name: "kept" }), /in 28 days/);
  await enter(page, "sleep 5d");
  await shows(mailbox, /Deleted 1 file from/);
  assert.deepEqual(await expiring.getByRole("rowheader").allInnerTexts(), [`${SCRATCH}/it's <b>kept`]);
});

pageTest(
  "on Narval an investigator and a member register, and the member runs a job",
  EMPTY,
  async (page) => {
    await field(page, "Site").selectOption("narval");
    await shows(region(page, "Estimate"), /12\.00/);
    await showView(page, "Cluster");
    const portal = region(page, "Get an account at CCDB");
    const register = async (name, label) => {
      await field(portal, "Username").fill(name);
      await field(portal, "Role").selectOption({ label });
      await button(portal, "Register").click();
    };
    await register("bob", "Principal investigator");
    await shows(portal.getByRole("alert"), /The name bob is taken/);
    await register("erin", "Principal investigator");
    await button(portal, "Approve as admin").click();
    await register("frank", "Member, sponsored by erin");
    await button(portal, "Approve as erin").click();
    await shows(portal.getByRole("row", { name: "def-erin" }), /frank/);
    await assertAccessible(page);

    await button(portal, "Log in as frank").click();
    await eventually(() => field(page, "User").inputValue(), "frank");
    await showView(page, "Compose");
    await button(page, "Submit").click();
    await shows(region(page, "Nodes"), /1,181 of 1,181 nodes idle.*of 159 nodes idle/s);
    await enter(page, "sleep 1; sq", /frank def-erin_gpu +train +R/);
    await shows(region(page, "Nodes"), /158 of 159 nodes idle/);
  },
);
