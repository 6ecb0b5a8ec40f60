use expect_test::expect;

use crate::commands::testing::Console;
use crate::site::{Site, built_in};

fn narval() -> Console {
    Console::on(Site::read(&built_in("narval").unwrap(), &[]).site)
}

#[test]
fn approval_creates_the_default_project_and_then_its_member() {
    let mut console = narval();
    expect![[""]].assert_eq(&console.run(
        "ccdb register erin --pi; ccdb register frank --sponsor=erin; ccdb approve erin; sudo -u admin mail
         sudo -u admin ccdb approve erin
         ccdb register frank --sponsor=$(ccdb list | awk '/^erin/ { print $2 }'); sudo -u frank id
         sudo -u admin ccdb approve frank; sudo -u erin ccdb approve frank; ccdb list
         sacctmgr -nP show assoc account=def-erin_cpu,def-erin_gpu format=account,parentname,user,share,maxsubmit",
    ));
    let frank = console.0.simulation().site().accounts.user_named("frank").unwrap();
    console.0.switch_persona(frank);
    expect![[""]].assert_eq(&console.run(
        "mail; groups; ls projects/def-erin; diskusage_report; srun printenv SLURM_JOB_ACCOUNT; ls /project/def-carol",
    ));
}

#[test]
fn a_bad_or_declined_application_makes_no_account() {
    expect![[""]].assert_eq(&narval().run(
        "ccdb register Bad/Name --pi; ccdb register bob --pi; ccdb register lab5 --pi; ccdb register erin --sponsor=alice
         ccdb register erin --sponsor=carol; ccdb register erin --pi; sudo -u carol ccdb decline erin
         sudo -u carol ccdb approve erin; id erin; ccdb register erin 2>&1 | head -1",
    ));
}
