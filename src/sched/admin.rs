//! What an administrator does to the cluster. The caller checks the user's rights.

use std::rc::Rc;

use super::layout::Layout;
use super::{Controller, JobId, JobState, NodeNote, Reason, SlurmError};
use crate::site::{AssociationId, NodeId, Site};

#[derive(Clone, Debug)]
pub enum NodeChange {
    /// Its jobs finish, and it takes no more.
    Drain(NodeNote),
    /// Its jobs are lost.
    Down(NodeNote),
    Undrain,
    Resume,
    /// Only the note changes.
    Note(NodeNote),
}

impl Controller {
    /// Takes a changed copy of the site. It has the same nodes, and every other list has only grown.
    pub fn replace_site(&mut self, site: Site) {
        // A QOS's usage factor may have changed under running jobs.
        let running = self.active.values().filter(|job| job.state == JobState::Running);
        let running: Vec<JobId> = running.map(|job| job.id).collect();
        running.iter().for_each(|&id| self.charge(id, -1.0));
        self.layout = Rc::new(Layout::of(&site));
        self.site = Rc::new(site);
        let waiting = self.active.values().filter(|job| job.is_pending());
        let changes = waiting.filter_map(|job| Some((job.id, self.changed_priorities(job)?)));
        for (id, priorities) in changes.collect::<Vec<_>>() {
            if let Some(job) = self.active.get_mut(id) {
                job.priorities = priorities;
            }
        }
        self.index = self.fresh_index();
        running.iter().for_each(|&id| self.charge(id, 1.0));
        self.recalculate_priorities();
        self.reschedule_all();
    }

    /// Sets the recorded usage, in billing units times seconds, of each given association.
    pub fn set_usage(&mut self, usage: impl IntoIterator<Item = (AssociationId, f64)>) {
        usage
            .into_iter()
            .for_each(|(association, usage)| self.fair_share.set_usage(association, usage, self.now));
        self.recalculate_priorities();
    }

    pub fn change_node(&mut self, id: NodeId, change: NodeChange) -> Result<(), SlurmError> {
        let node = &mut self.nodes[id.0];
        match change {
            NodeChange::Drain(note) => (node.draining, node.note) = (true, Some(note)),
            NodeChange::Down(note) => (node.down, node.note) = (true, Some(note)),
            NodeChange::Note(note) => node.note = Some(note),
            NodeChange::Undrain if node.draining => node.draining = false,
            NodeChange::Resume if node.draining || node.down => (node.draining, node.down) = (false, false),
            NodeChange::Undrain | NodeChange::Resume => return Err(SlurmError::InvalidNodeState),
        }
        if node.down || node.draining {
            self.in_service.remove(id);
        } else {
            node.note = None;
            self.in_service.insert(id);
        }
        if node.down {
            node.jobs.clone().into_iter().for_each(|job| self.lose_node(job, id));
        }
        self.reschedule_all();
        Ok(())
    }

    pub(super) fn lose_node(&mut self, id: JobId, node: NodeId) {
        let job = &self.active[id];
        let is_batch_host = job.allocation.as_ref().is_some_and(|held| held.shares[0].node == node);
        if job.completing || job.request.survives_node_failure && !is_batch_host {
            return;
        }
        let requeue = job.may_requeue(&self.site);
        self.edit(id, |job| job.will_requeue = requeue);
        self.stop(id, JobState::NodeFail, Reason::NodeFailed(self.site.node(node).name.clone()));
    }
}
