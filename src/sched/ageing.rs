//! A waiting job's priority moves with its age and its owner's fair share. It is worked out when it is asked for,
//! so that a new calculation period changes no job's record, and copies of the controller go on sharing them.

use std::rc::Rc;

use super::fair_share::FairShare;
use crate::site::{AssociationId, Site};
use crate::units::Time;

/// A job's priority in one partition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Priority {
    Fixed(u32),
    Moving {
        /// The points that come from neither age nor fair share.
        steady: f64,
        association: u32,
        /// For a job from a snapshot, how far its real priority was above the one calculated here.
        offset: i64,
    },
}

/// What all moving priorities go by until the next calculation.
#[derive(Clone)]
pub(super) struct Calculation {
    time: Time,
    max_age: f64,
    age_weight: f64,
    /// By association.
    share_points: Rc<[f64]>,
}

impl Calculation {
    pub fn new(site: &Site, fair_share: &FairShare, time: Time) -> Self {
        let config = &site.config.priority;
        let points = |id| fair_share.standing(AssociationId(id)).factor * f64::from(config.weight_fair_share);
        Self {
            time,
            max_age: config.max_age.max(1) as f64,
            age_weight: config.weight_age.into(),
            share_points: (0..site.accounts.associations.len()).map(points).collect(),
        }
    }

    /// From 0 to 1.
    pub fn age_factor(&self, eligible_time: Option<Time>) -> f64 {
        (eligible_time.map_or(0, |since| self.time - since) as f64 / self.max_age).clamp(0.0, 1.0)
    }

    /// Never 0 for one that moves, since that would mean held.
    pub fn value(&self, priority: Priority, eligible_time: Option<Time>) -> u32 {
        match priority {
            Priority::Fixed(value) => value,
            Priority::Moving { steady, association, offset } => {
                let share = self.share_points.get(association as usize).copied().unwrap_or(0.0);
                let points = self.age_factor(eligible_time) * self.age_weight + share + steady;
                (i64::from((points as u32).max(1)) + offset).clamp(1, u32::MAX.into()) as u32
            }
        }
    }
}

#[test]
fn a_priority_grows_while_the_job_waits_in_a_record_that_does_not_change() {
    use crate::units::HOUR;
    let mut controller = super::Controller::for_site(Site::from_conf(
        "PriorityType=priority/multifactor\nPriorityWeightAge=1200\nPriorityMaxAge=12:00:00\nNodeName=n1 CPUs=1\n\
         PartitionName=all Nodes=ALL Default=YES\n",
    ));
    let [_, id] = ["-t 210", "-t 600"].map(|options| controller.sbatch("alice", options).unwrap());
    let record = controller.job(id).unwrap().clone();
    controller.wait(3 * HOUR);
    assert!(Rc::ptr_eq(&record, controller.job(id).unwrap()));
    assert_eq!(controller.priority(&record), 299);
    controller.wait(3 * HOUR);
    assert_eq!(controller.priority(controller.job(id).unwrap()), 349, "it stays as it was at the start");
}
