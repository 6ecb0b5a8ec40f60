//! A year of play on a small site, by what is counted at the end of each quarter.

use super::{Action, Focus, Goal, Progress, Session, Setup};
use crate::sched::Origin;
use crate::sim::{Load, OPENING};
use crate::site::SiteFiles;
use crate::units::DAY;

const SLURM_CONF: &str = "ClusterName=small
PriorityType=priority/multifactor
PriorityCalcPeriod=6:00:00
NodeName=n1 CPUs=4 RealMemory=16000
PartitionName=main Nodes=n1 Default=YES MaxTime=2-0
";
const SITE_TOML: &str = "format = 1
[load]
users = 2
[[load.partition]]
name = 'main'
demand = 0.7
median_hours = 8.0
cpus = [1, 2]
";

/// Events, samples, ended jobs and snapshots.
fn counts(session: &Session) -> [usize; 4] {
    let simulation = session.world().simulation();
    let journal = simulation.journal().unwrap();
    let history = simulation.controller().history().count();
    [journal.events().len(), journal.samples().len(), history, session.snapshots.positions().count()]
}

#[test]
fn a_year_keeps_no_more_than_its_first_quarter_and_all_of_the_users_own() {
    let files = [("slurm.conf", SLURM_CONF), ("site.toml", SITE_TOML)];
    let site = SiteFiles(files.map(|(name, text)| (name.into(), text.into())).into());
    let setup = Setup { site, overrides: Vec::new(), load: Load::Typical, seed: 1, user: "alice".into() };
    let mut session = Session::new(setup).unwrap();
    let quarters = [1, 2, 3, 4].map(|quarter| {
        session.act(Action::Type(format!("sbatch -t 5 -o q{quarter} --wrap 'echo {quarter}'")));
        assert_eq!(session.run(Goal::Time(OPENING + quarter * 92 * DAY), u64::MAX), Progress::Reached);
        counts(&session)
    });
    for (first, last) in quarters[0].into_iter().zip(quarters[3]) {
        assert!(first > 10 && last < 2 * first, "{quarters:?}");
    }
    assert!(session.event_count() > 10 * quarters[3][0] as u64, "{quarters:?}");

    let history = session.world().simulation().controller().history();
    assert_eq!(history.filter(|job| job.origin == Origin::Batch).count(), 4);
    session.act(Action::Type("cat q?".into()));
    session.run(Goal::Time(session.world().now()), u64::MAX);
    assert!(session.world().transcript().text().ends_with("1\n2\n3\n4\n"));
    // From the last command, back to the end of the last job.
    session.step_back(Focus::Mine);
    session.step_back(Focus::Mine);
    assert_eq!((session.world().now() - OPENING) / (92 * DAY), 3);
}
