use expect_test::expect;

use crate::commands::testing::Console;
use crate::site::Site;

#[test]
fn a_condition_that_cannot_hold_changes_nothing() {
    let mut console = Console::on(Site::lab());
    console.run("s() { sudo -u admin sacctmgr -inP \"$@\"; }; s add qos spare; s add account lone");
    expect![[r#"
         Unknown condition: user=alice
         Use keyword 'set' to modify SLURM_PRINT_VALUE
         Nothing deleted
        normal|
        spare|
        lone|lone|lone
    "#]]
    .assert_eq(&console.run(
        "s modify qos where user=alice set MaxJobs=3; s delete account lone cluster=other
        s show qos format=name,maxjobs; s show account lone",
    ));
}
