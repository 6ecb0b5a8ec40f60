//! Which job had which part of which node, and when.

use std::ops::Range;

use super::Holder;
use crate::sched::{Controller, Share};
use crate::site::{NodeId, UserId};
use crate::units::Time;

/// The part of a node's row, below its GPUs, that shows its jobs without any.
const STRIP: Range<f64> = 1.0..1.08;

#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    pub node: NodeId,
    /// Its part of the node, from 0 to 1: by GPU, or by CPU on a node that has none.
    pub band: Range<f64>,
    /// While the job runs, until its time limit or the end of its grace.
    pub times: Range<Time>,
    pub holder: Holder,
}

/// Every run on `nodes` that lasted beyond `since`, with the viewer's own last.
pub fn bars(controller: &Controller, nodes: &[NodeId], since: Time, viewer: UserId) -> Vec<Bar> {
    let over = controller.history().rev().take_while(|job| job.end_time >= Some(since));
    let mut bars = Vec::new();
    for job in over.chain(controller.active_jobs().filter(|job| job.holds_nodes())) {
        let (Some(start), Some(end), Some(held)) = (job.start_time, job.end_time, &job.allocation) else {
            continue;
        };
        for share in held.shares.iter().filter(|share| nodes.contains(&share.node)) {
            for band in bands(controller, share) {
                let bar = |times, holder| Bar { node: share.node, band: band.clone(), times, holder };
                let grace = job.preemption.map_or(end, |claim| claim.time.min(end));
                let holder = Holder::of(controller, job, viewer);
                bars.push(bar(start..grace, before_grace(holder)));
                bars.extend((grace < end).then(|| bar(grace..end, holder)));
            }
        }
    }
    bars.sort_by_key(|bar| bar.holder);
    bars
}

fn before_grace(holder: Holder) -> Holder {
    match holder {
        Holder::Leaving => Holder::Borrower,
        Holder::MeLeaving => Holder::Me,
        holder => holder,
    }
}

/// One for each unbroken run of the share's devices.
fn bands(controller: &Controller, share: &Share) -> Vec<Range<f64>> {
    let node = controller.site().node(share.node);
    let (indices, count): (Vec<u32>, _) = match node.gpus.len() {
        0 => (share.cpu_ids.to_vec(), f64::from(node.cpus)),
        _ if share.gpus == 0 => return vec![STRIP],
        gpus => (share.gpu_indices().collect(), gpus as f64),
    };
    let runs = indices.chunk_by(|before, after| before + 1 == *after);
    runs.map(|run| f64::from(run[0]) / count..f64::from(run[run.len() - 1] + 1) / count).collect()
}
