use expect_test::expect;

use crate::commands::testing::Console;

const TREE: &str = r#"
[modules]
default = ["base"]
module = [
    { name = "base/1", sticky = true, loads = ["gcc/12", "mpi"] },
    { name = "gcc/12.3", family = "compiler", default = true },
    { name = "gcc/13.3", family = "compiler" },
    { name = "intel/2023", family = "compiler" },
    { name = "mpi/4", needs = ["gcc/12", "intel"] },
    { name = "mpi/5", needs = ["gcc/13"] },
    { name = "solver/2", needs = ["gcc/12 mpi/4"], commands = ["solve"], path = "/opt/solver", variables = { SOLVER = "2" }, description = "It solves." },
]
"#;

#[test]
fn a_module_brings_its_commands_and_variables_and_jobs_inherit_them() {
    expect![[r#"
        Currently Loaded Modules:
          1) gcc/12.3
          2) mpi/4
          3) base/1 (S)

          Where:
           S:  Module is Sticky, requires --force to unload or purge
        bash: solve: command not found
        2 /opt/solver:/usr/local/bin:/usr/bin:/usr/sbin
        gcc/12.3:mpi/4:base/1:solver/2
        [] /usr/local/bin:/usr/bin:/usr/sbin
        Lmod has detected the following error: The following module(s) are unknown: "nothing"

        Please check the spelling or version number. Also try "module spider ..."
        gcc/12.3
        mpi/4
        base/1
    "#]].assert_eq(&Console::with(TREE).run(
        "module list; solve --version; module load solver; solve --version && echo $SOLVER $PATH
         srun printenv LOADEDMODULES; ml -solver; echo \"[$SOLVER] $PATH\"; module load solver nothing; ml -t",
    ));
}

#[test]
fn another_compiler_swaps_or_sets_aside_what_needed_the_last() {
    expect![[r#"

        Inactive Modules:
          1) solver/2

        The following have been reloaded with a version change:
          1) gcc/12.3 => gcc/13.3
          2) mpi/4 => mpi/5
        Lmod has detected the following error: These module(s) or extension(s) exist but cannot be loaded as requested: "solver"
           Try: "module spider solver" to see how to load the module(s).
        --------------------------------------------------------------------------------
          solver: solver/2
        --------------------------------------------------------------------------------
            Description:
              It solves.

            You will need to load all module(s) on any one of the lines below before the "solver/2" module is available to load.

              gcc/12 mpi/4
        ----------------------------------- Modules ------------------------------------
           base/1 (S,L)   gcc/12.3 (D)   gcc/13.3 (L)   intel/2023     mpi/5 (L)

          Where:
           S:  Module is Sticky
           L:  Module is loaded
           D:  Default Module

        Use "module spider" to find all possible modules and extensions.

        Lmod is automatically replacing "gcc/13.3" with "intel/2023".

        The following have been reloaded with a version change:
          1) mpi/5 => mpi/4

        Lmod is automatically replacing "intel/2023" with "gcc/12.3".

        Activating Modules:
          1) solver/2
        The following modules were not unloaded:
          (Use "module --force purge" to unload all):

          1) gcc/12.3
          2) mpi/4
          3) base/1
        No modules loaded
        Resetting modules to system default.
        gcc/12.3:mpi/4:base/1
    "#]].assert_eq(&Console::with(TREE).run(
        "ml solver; module load gcc/13; module load solver; module spider solver; module avail
         module load intel; module load gcc; module purge; module --force purge; ml; module reset; echo $LOADEDMODULES",
    ));
}

#[test]
fn slurm_can_be_a_module_that_initadd_loads_at_each_login() {
    let table = "[modules]\nsystem = 'environment-modules'\nmodule = [{ name = 'slurm/slurm/23', commands = ['sbatch', 'sinfo'] }]";
    let mut console = Console::with(table);
    console.0.run_command("sinfo -ho %P");
    expect![[r#"
        p*
        bash: sinfo: command not found
        ERROR: Unable to locate a modulefile for 'slrum'
        module load slurm
        exit
    "#]]
    .assert_eq(
        &console.run(
            "sinfo; module initadd slrum; module initadd slurm; module initadd slurm; cat .bashrc; exit",
        ),
    );
    let printed = console.run("module list; sinfo -ho %P; module initrm slurm; cat .bashrc");
    assert_eq!(printed, "Currently Loaded Modulefiles:\n  1) slurm/slurm/23\np*\n");
}

#[test]
fn modules_that_load_each_other_in_a_circle_come_to_an_end() {
    let table = "[modules]\nmodule = [{ name = 'a/1', loads = ['a/2'] }, { name = 'a/2', loads = ['a/1'] }]";
    assert_eq!(Console::with(table).run("module load a; echo $?"), "0\n");
}
