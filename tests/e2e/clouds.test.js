import {
  assertAccessible,
  button,
  EMPTY,
  enter,
  field,
  pageTest,
  region,
  shows,
  showView,
} from "./harness.js";

pageTest("a cloud job is priced in dollars, boots, and loses its spot instance", EMPTY, async (page) => {
  await field(page, "Site").selectOption("parallelcluster");
  // Two instances at 2.88 an hour, for 4 minutes of booting, 120 of work and 10 idle.
  await shows(region(page, "Estimate"), /12\.86\s+USD[\s\S]*Booting 4 min[\s\S]*Idle afterwards 10 min/);

  await showView(page, "Cluster");
  await page.getByRole("checkbox", { name: "A spot queue" }).check();
  await shows(region(page, "Instances"), /c5n\.18xlarge spot/);

  await showView(page, "Simulate");
  await enter(page, "sbatch -p spot --wrap 'sleep 1h'; sleep 5; squeue -ho %T", /\nCONFIGURING/);
  await shows(region(page, "My job"), /CONFIGURING/);
  await enter(page, "sleep 5m; squeue -ho %T", /\nRUNNING/);
  await button(page, "Interrupt the instance").click();
  await enter(page, "sleep 5; sacct -DnXo state", /NODE_FAIL/);
  await assertAccessible(page);
});

pageTest("the owner of a DGX cluster adds a user with cmsh", EMPTY, async (page) => {
  await field(page, "Site").selectOption("dgx-cloud");
  await shows(region(page, "Estimate"), /4\.00\s+GPU hours/);
  await enter(page, "sudo whoami", /alice is not in the sudoers file/);
  await field(page, "User").selectOption("root");
  await enter(page, "cmsh", /# cmsh/);
  await shows(page.locator(".command .prompt"), /\[head01\]%/);
  await enter(page, "user add ann", /\[head01\]% user add ann/);
  await enter(page, "commit; quit", /\[head01->user\*\[ann\*\]\]% commit; quit/);
  await enter(page, "sudo su - ann -c 'echo $USER in $PWD'", /\nann in \/home\/ann/);
  await field(page, "User").selectOption("ann");
  await enter(page, "id -un; hostname", /\nann\nslogin001/);

  // A link to another site brings that site's script, since this one was never edited.
  await page.goto(new URL("?site=parallelcluster&user=ec2-user", page.url()).href);
  await shows(region(page, "Estimate"), /Accepted[\s\S]*USD/);
});
