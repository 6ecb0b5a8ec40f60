//! Having a project's owner take back the job's node, or finding out what that would need.

use yew::prelude::*;

use super::Scene;
use crate::advice::scene::Borrowing;
use crate::sched::Job;
use crate::session::Action;
use crate::sim::ReclaimError;
use crate::site::{PartitionKind, PreemptMode};
use crate::ui::components::{Button, Look};
use crate::ui::player::{Control, act, control};

/// Nothing at a site that lends no nodes, or once the preemption is under way.
pub fn offer(scene: &Scene, job: &Job) -> Option<Html> {
    let site = scene.site;
    if let Some(interruption) = spot_interruption(scene, job) {
        return Some(interruption);
    }
    let borrowing = Borrowing::nearest(site, job.partition())?;
    let partition = &site.partition(job.partition()).name;
    let may_be_preempted = scene.controller.preempt_terms(job).0 != PreemptMode::Off
        || job.is_pending()
            && job.partitions.iter().any(|&id| site.partition_kind(id) == PartitionKind::Risk);
    let outcome = scene.world.simulation().reclaiming_job(job.id);
    let (words, is_hopeless) = match &outcome {
        Ok(claim) => (
            format!("{} submits a job that outranks yours there.", site.accounts.user(claim.user).name),
            false,
        ),
        Err(_) if job.preemption.is_some() || job.completing => return None,
        Err(_) if !may_be_preempted => (format!("Jobs in {partition} are never preempted."), true),
        Err(ReclaimError::NoOwner) => ("No project owns the node that it is on.".to_owned(), true),
        Err(ReclaimError::Refused(cause)) => (cause.clone(), false),
        Err(_) => ("Once it runs on a project's node.".to_owned(), false),
    };
    if is_hopeless {
        let way = alternative(scene, &borrowing);
        return Some(html! { <div class="reclaim"><p class="small-print">{ words }{ " " }{ way }</p></div> });
    }
    Some(html! {
        <div class="reclaim">
            <Button
                label="Reclaim the node"
                title="A member of the project that owns the node submits a job that needs it"
                disabled={outcome.is_err()}
                onclick={act(scene.store, Action::Reclaim(job.id))}
            />
            <p class="small-print">{ words }</p>
        </div>
    })
}

/// To Slurm, an instance that is taken back is a node that stops without warning.
fn spot_interruption(scene: &Scene, job: &Job) -> Option<Html> {
    let mut nodes = job.allocation.as_ref().filter(|_| job.holds_nodes() && !job.completing)?.nodes();
    let node = nodes.find(|&node| scene.site.instance_of(node).is_some_and(|instance| instance.spot))?;
    let line = format!("sudo scontrol update NodeName={} State=POWER_DOWN_FORCE", scene.site.node(node).name);
    Some(html! {
        <div class="reclaim">
            <Button label="Interrupt the instance" title={line.clone()} onclick={act(scene.store, Action::Command(line))} />
            <p class="small-print">{ "The provider may take a spot instance back at any time." }</p>
        </div>
    })
}

fn alternative(scene: &Scene, borrowing: &Borrowing) -> Html {
    let options = borrowing.options(scene.site);
    let label = format!("Try a borrowed node in {}", scene.site.partition(borrowing.partition).name);
    let title = format!("sbatch {} {}", options.join(" "), scene.store.draft.file_name);
    html! { <Button {label} {title} look={Look::Quiet} onclick={control(scene.store, move |()| Control::Submit(options.clone()))} /> }
}
