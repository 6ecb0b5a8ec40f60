//! Nodes that an administrator has set aside for a time.

use super::{Controller, Job, NodeSet, SlurmError};
use crate::site::{AssociationId, PartitionId, Site, UserId};
use crate::units::Time;

#[derive(Clone, Debug, PartialEq)]
pub struct Reservation {
    pub name: String,
    pub start: Time,
    pub end: Time,
    pub nodes: NodeSet,
    pub partition: Option<PartitionId>,
    pub users: Vec<UserId>,
    pub accounts: Vec<String>,
    /// Upper case, as in `MAINT`.
    pub flags: Vec<String>,
}

impl Reservation {
    pub fn is_maintenance(&self) -> bool {
        self.has_flag("MAINT")
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.iter().any(|known| known == flag)
    }

    /// Whether it lasts for any part of the time from `start` until `end`.
    pub fn overlaps(&self, start: Time, end: Time) -> bool {
        self.start < end && start < self.end
    }

    pub(super) fn next_change(&self, now: Time) -> Option<Time> {
        [self.start, self.end].into_iter().find(|&time| time > now)
    }

    /// When both lists are given, a job must be on both.
    pub(super) fn admits(&self, site: &Site, user: UserId, association: AssociationId) -> bool {
        let mut accounts =
            site.accounts.lineage(association).map(|id| &site.accounts.association(id).account);
        (self.users.is_empty() || self.users.contains(&user))
            && (self.accounts.is_empty() || accounts.any(|account| self.accounts.contains(account)))
    }

    pub(super) fn is_named_by(&self, job: &Job) -> bool {
        job.request.reservation.as_deref() == Some(&self.name)
    }
}

impl Controller {
    /// Creates the reservation, or replaces the one with its name.
    pub fn set_reservation(&mut self, new: Reservation) -> Result<(), SlurmError> {
        let may_overlap =
            |reservation: &Reservation| reservation.is_maintenance() || reservation.has_flag("OVERLAP");
        let clashes = |old: &Reservation| {
            old.name != new.name
                && old.overlaps(new.start, new.end)
                && old.nodes.overlaps(&new.nodes)
                && !may_overlap(old)
        };
        if !may_overlap(&new) && self.reservations.iter().any(clashes) {
            return Err(SlurmError::ReservationOverlap);
        }
        let is_in_the_way = |job: &Job| {
            let on_its_nodes = job.allocation.as_ref().is_some_and(|held| held.touches(&new.nodes));
            on_its_nodes && job.end_time.is_some_and(|end| end > new.start) && !new.is_named_by(job)
        };
        if !new.has_flag("IGNORE_JOBS") && self.active.values().any(|job| is_in_the_way(job)) {
            return Err(SlurmError::NodesBusy);
        }
        match self.reservations.iter_mut().find(|old| old.name == new.name) {
            Some(old) => *old = new,
            None => {
                self.reservations.push(new);
                self.reservations_made += 1;
            }
        }
        self.reschedule_all();
        Ok(())
    }

    pub fn delete_reservation(&mut self, name: &str) -> Result<(), SlurmError> {
        let at = self
            .reservations
            .iter()
            .position(|old| old.name == name)
            .ok_or(SlurmError::InvalidReservation)?;
        if self.active.values().any(|job| job.holds_nodes() && self.reservations[at].is_named_by(job)) {
            return Err(SlurmError::ReservationInUse);
        }
        self.reservations.remove(at);
        self.reschedule_all();
        Ok(())
    }

    pub(super) fn reservation_of(&self, job: &Job) -> Option<&Reservation> {
        self.reservations.iter().find(|reservation| reservation.is_named_by(job))
    }

    /// The reservations that the job must keep clear of. Inside one, only maintenance counts.
    pub fn reservations_against<'a>(&'a self, job: &'a Job) -> impl Iterator<Item = &'a Reservation> {
        let is_outside = job.request.reservation.is_none();
        self.reservations
            .iter()
            .filter(move |other| !other.is_named_by(job) && (is_outside || other.is_maintenance()))
    }
}
