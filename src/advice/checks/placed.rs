//! What a request gets on an idle cluster, so that no finding depends on today's queue.

use std::rc::Rc;

use crate::request::Request;
use crate::sched::{Allocation, Controller, Job, Refusal, Share, Submission};
use crate::site::Site;
use crate::units::Seconds;

#[derive(Clone)]
pub struct Placed {
    pub job: Rc<Job>,
    pub allocation: Allocation,
    pub time_limit: Seconds,
}

impl Placed {
    /// `None` if it is accepted, and could never run. What only says when to start is left out.
    pub fn on(idle: &Controller, submission: Submission) -> Result<Option<Self>, Refusal> {
        let request = Request {
            dependency: None,
            reservation: None,
            begin: None,
            deadline: None,
            hold: false,
            ..submission.request
        };
        let (mut controller, site) = (idle.clone(), idle.site());
        let id = controller.submit(Submission { request, ..submission })?;
        let Some(job) = controller.records_of(id).next() else { return Ok(None) };
        Ok(job.partitions.iter().find_map(|&id| {
            let partition = site.partition(id);
            let time_limit = job.time_limit.unwrap_or(partition.max_time);
            let allocation = controller.idle_allocation(job, id, &partition.nodes)?;
            (time_limit <= partition.max_time).then(|| Self { job: job.clone(), allocation, time_limit })
        }))
    }

    pub fn nodes(&self) -> u32 {
        self.allocation.shares.len() as u32
    }

    pub fn tasks(&self) -> u32 {
        self.allocation.shares.iter().map(|share| share.tasks).sum()
    }

    /// Of the node that runs the script.
    pub fn first_share(&self) -> &Share {
        &self.allocation.shares[0]
    }

    pub fn gpus_per_node(&self) -> u32 {
        self.first_share().gpus.count_ones()
    }

    /// The least and the greatest index of an array.
    pub fn index_range(&self) -> Option<(u32, u32)> {
        let indices = &self.job.array.as_ref()?.submitted;
        Some((*indices.iter().min()?, *indices.iter().max()?))
    }

    pub fn rate(&self, site: &Site) -> f64 {
        self.allocation.bill(site).rate
    }
}
