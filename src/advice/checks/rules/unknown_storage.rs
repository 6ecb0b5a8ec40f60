//! Another cluster's file system.

use crate::advice::checks::script::{Script, is_inside};
use crate::diagnostic::Diagnostic;
use crate::site::{StorageArea, StorageKind};

const CODE: &str = "unknown-storage";
/// What clusters call their shared storage. Any other folder may well be there, undescribed.
const USUAL_NAMES: &str = "/scratch /project /projects /work /gpfs /lustre /cluster";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let areas = &script.site.about.storage;
    // A site that says where each user's data goes has described its storage.
    let is_own = |area: &&StorageArea| area.is_for_each("user") && area.kind != StorageKind::NodeLocal;
    let own = areas.iter().filter(is_own).max_by_key(|area| area.kind != StorageKind::Home)?;
    let is_missing = |folder: &&str| {
        // A container has what is bound to it, and a script that tests for a folder can do without.
        let is_provided =
            [":", "-d ", "-d \""].iter().any(|it| script.text.contains(&format!("{it}{folder}")));
        !is_provided && !areas.iter().any(|area| is_inside(&area.path, folder))
    };
    let (span, folder) = script.paths().into_iter().find_map(|path| {
        let folder = USUAL_NAMES.split(' ').find(|folder| is_inside(path.text, folder));
        Some((path.span, folder.filter(is_missing)?))
    })?;
    let message =
        format!("{folder} is not among this cluster's storage, so the job will not find what is there.");
    let help =
        format!("Your own folder here is {}. Copy the data, and change the path.", own.path_for("$USER"));
    Some(Diagnostic::warning(CODE, span, message).with_help(help))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-t 60 | date\ncd /scratch/$USER/run", "-o /gpfs/logs/%j.out | date"];
    let sound = [
        "-t 60 | ls /mnt/fast/nobackup/scratch4weeks $HOME/scratch \"$base\"/work /workspace",
        "-t 60 | apptainer exec -B $PWD:/work a.sif python /work/a.py",
        "-t 60 | if [ -d /scratch ]; then cd /scratch; fi",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        4: Warning: /scratch is not among this cluster's storage, so the job will not find what is there.
          Your own folder here is /mnt/fast/nobackup/users/$USER. Copy the data, and change the path.
        2: Warning: /gpfs is not among this cluster's storage, so the job will not find what is there.
          Your own folder here is /mnt/fast/nobackup/users/$USER. Copy the data, and change the path.
    "#]],
    );
}
