use expect_test::expect;

use crate::commands::testing::Console;
use crate::site::{Site, built_in};

fn narval() -> Console {
    Console::on(Site::read(&built_in("narval").unwrap(), &[]).site)
}

#[test]
fn approval_creates_the_default_project_and_then_its_member() {
    let mut console = narval();
    expect![[r#"
        erin has applied, and admin has been asked to approve.
        ccdb: erin is no approved principal investigator. The sponsor must register first.
        ccdb: Only an administrator can decide on a principal investigator.
          1 accounts  Tue Jan 13 10:00  erin has applied as a principal investigator
        erin now has the default project def-erin, and the role identifier pxq-730-01.
        frank has applied, and erin has been asked to approve.
        sudo: unknown user frank
        ccdb: Only the sponsor, erin, can decide on frank.
        frank is now a member of def-erin.
        Investigator     Role id     Default project       Members
        carol            vwt-348-01  def-carol             alice, bob
        dave             hbc-258-01  def-dave
        erin             pxq-730-01  def-erin              frank
        def-erin_cpu|cpu||10|1000
        def-erin_cpu||erin|1|1000
        def-erin_cpu||frank|1|1000
        def-erin_gpu|gpu||10|1000
        def-erin_gpu||erin|1|1000
        def-erin_gpu||frank|1|1000
    "#]].assert_eq(&console.run(
        "ccdb register erin --pi; ccdb register frank --sponsor=erin; ccdb approve erin; sudo -u admin mail
         sudo -u admin ccdb approve erin
         ccdb register frank --sponsor=$(ccdb list | awk '/^erin/ { print $2 }'); sudo -u frank id
         sudo -u admin ccdb approve frank; sudo -u erin ccdb approve frank; ccdb list
         sacctmgr -nP show assoc account=def-erin_cpu,def-erin_gpu format=account,parentname,user,share,maxsubmit",
    ));
    let frank = console.0.simulation().site().accounts.user_named("frank").unwrap();
    console.0.switch_persona(frank);
    expect![[r#"
          1 accounts  Tue Jan 13 10:00  Your CCDB account is active
        frank def-erin
        datasets  erin  frank
                                    Description                Space         # of files
                             /home (user frank)        3460MB/  50GB           6 / 500K
                          /scratch (user frank)        4096 B/  20TB           1 /1000K
                      /project (group def-erin)          40GB/1000GB           5 / 500K
        def-erin_cpu
        ls: cannot open directory '/project/def-carol': Permission denied
    "#]].assert_eq(&console.run(
        "mail; groups; ls projects/def-erin; diskusage_report; srun printenv SLURM_JOB_ACCOUNT; ls /project/def-carol",
    ));
}

#[test]
fn a_bad_or_declined_application_makes_no_account() {
    expect![[r#"
        ccdb: A username has 2 to 16 lower-case letters and digits, and starts with a letter.
        ccdb: The name bob is taken. Someone who has had an account renews it instead.
        ccdb: The name lab5 is taken. Someone who has had an account renews it instead.
        ccdb: alice is no approved principal investigator. The sponsor must register first.
        erin has applied, and carol has been asked to approve.
        ccdb: erin has applied already, and is waiting for approval.
        The application of erin is declined.
        ccdb: erin has no application that is waiting.
        id: ‘erin’: no such user
        Usage: ccdb register NAME --pi | --sponsor=ROLE-ID
    "#]].assert_eq(&narval().run(
        "ccdb register Bad/Name --pi; ccdb register bob --pi; ccdb register lab5 --pi; ccdb register erin --sponsor=alice
         ccdb register erin --sponsor=carol; ccdb register erin --pi; sudo -u carol ccdb decline erin
         sudo -u carol ccdb approve erin; id erin; ccdb register erin 2>&1 | head -1",
    ));
}
