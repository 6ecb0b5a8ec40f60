//! `--exclusive` on a job that asks for only some of a node's GPUs.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::request::{Request, Sharing, remove_option};
use crate::units::count_of;

const CODE: &str = "exclusive-bill";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let option = script.option("exclusive").filter(|_| script.request.sharing == Sharing::Exclusive)?;
    let (whole, shared) = (
        script.placed.as_ref()?,
        script.place(Request { sharing: Sharing::Default, ..script.request.clone() })?,
    );
    let (held, asked) = (whole.allocation.resources.gpus, shared.allocation.resources.gpus);
    // With no GPU option at all, --exclusive is how the job asks for them.
    if held <= asked
        || (asked == 0 && script.calls().any(|call| call.needs_gpu() || call.launcher().is_some()))
    {
        return None;
    }
    let message = format!(
        "--exclusive waits for an empty node and is billed for all of it: {}, where the job asks for {asked}.",
        count_of(held, "GPU")
    );
    let (site, unit) = (script.site, &script.site.about.billing.unit);
    let help = format!(
        "It costs {:.2} {unit} an hour, and {:.2} without. Remove it unless you are timing something.",
        whole.rate(site),
        shared.rate(site)
    );
    let found = Diagnostic::warning(CODE, option.span.clone(), message).with_help(help);
    Some(if asked == 0 {
        found
    } else {
        found.with_fix("Remove --exclusive", remove_option(script.text, "exclusive"))
    })
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-p a100 --gres=gpu:1 --exclusive | python a.py"];
    let sound = [
        "-p a100 --gres=gpu:8 --exclusive | python a.py",
        "-p a100 --gres=gpu:1 --exclusive=user | python a.py",
        "-p a100 --exclusive | torchrun a.py",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r##"
        2: Warning: --exclusive waits for an empty node and is billed for all of it: 4 GPUs, where the job asks for 1.
          It costs 1830.87 units an hour, and 436.61 without. Remove it unless you are timing something.
          fix: Remove --exclusive: ["#SBATCH -p a100 --gres=gpu:1"]
    "##]],
    );
}
