//! What is kept of a session, and replaying it.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Logged, Position, Session};
use crate::format::JSON_FORMAT;
use crate::sim::{Load, Simulation};
use crate::site::{Site, SiteFiles};
use crate::snapshot::without_strangers;
use crate::units::Time;
use crate::world::World;

/// How a session begins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    #[serde(with = "super::packed_files")]
    pub site: SiteFiles,
    /// `KEY=VALUE` settings that replace those of `slurm.conf`.
    pub overrides: Vec<String>,
    pub load: Load,
    pub seed: u64,
    pub user: String,
}

/// It holds the site and every script and file that the user gave, but no history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save {
    format: u32,
    setup: Setup,
    log: Vec<Logged>,
    position: Position,
    /// Of the history up to `position`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    digest: Option<u32>,
}

/// Where a save was left, and its digest there.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Target {
    position: Position,
    digest: Option<u32>,
}

/// A save that is being replayed.
pub struct Restoring {
    session: Session,
    target: Target,
    /// False once the user has chosen to carry on in a history that differs.
    stops_at_divergence: bool,
    divergence: Option<Divergence>,
}

/// The replay stopped, because this release's history differs from the one that was saved. The actions
/// that are left stay in the session, as if they had been rewound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Divergence {
    pub time: Time,
    /// The first action that met a different history, and all after it. 0 if it differs only after the last.
    pub actions_left: usize,
    target: Target,
}

impl Setup {
    pub fn open(&self) -> Result<World, String> {
        let reading = Site::read(&self.site, &self.overrides);
        if reading.has_errors() {
            return Err(reading.findings.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"));
        }
        let site = reading.site;
        let user = site.accounts.user_named(&self.user).ok_or_else(|| {
            let known: Vec<&str> = site.about.personas.iter().map(|persona| persona.user.as_str()).collect();
            format!("There is no user named {} here. Choose one of {}.", self.user, known.join(", "))
        })?;
        let mut world =
            World::around(Simulation::open(Rc::new(site), self.load, self.seed)?, self.seed, user);
        // A session opens with the terminal at its prompt.
        while world.prompt().is_none() && world.step() {}
        Ok(world)
    }
}

impl Session {
    pub fn save(&self) -> Save {
        Save {
            format: JSON_FORMAT,
            setup: Setup::clone(&self.setup),
            log: self.log.clone(),
            position: self.position,
            digest: Some(digest(&self.world)),
        }
    }
}

impl Save {
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Fit to hand on, if it began with a real queue: see [`without_strangers`].
    pub fn without_strangers(mut self) -> Self {
        self.setup.site = without_strangers(self.setup.site);
        self
    }

    pub fn time(&self) -> Time {
        self.position.time
    }

    /// Those that had been rewound are not counted.
    pub fn action_count(&self) -> usize {
        self.position.actions
    }

    fn target(&self) -> Target {
        Target { position: self.position, digest: self.digest }
    }
}

impl Target {
    fn save(self, session: &Session) -> Save {
        Save { position: self.position, digest: self.digest, ..session.save() }
    }
}

impl Restoring {
    pub fn new(save: Save) -> Result<Self, String> {
        if save.format > JSON_FORMAT {
            return Err("This was saved by a newer Sandbatch. Update this one to open it.".into());
        }
        let is_in_order = save.log.iter().enumerate().all(|(index, logged)| logged.at.actions == index);
        if !is_in_order || !save.log.is_sorted_by_key(|logged| logged.at) {
            return Err("The saved actions are out of order, so the save is damaged.".into());
        }
        let target = save.target();
        Ok(Self::towards(Session { log: save.log, ..Session::new(save.setup)? }, target))
    }

    /// As [`Self::new`], but it keeps all that `earlier` has worked out and the save shares.
    pub fn after(mut earlier: Session, save: Save) -> Result<Self, String> {
        if *earlier.setup != save.setup {
            return Self::new(save);
        }
        let shared = earlier.log.iter().zip(&save.log).take_while(|(old, new)| old == new).count();
        let first_unshared = [&earlier.log, &save.log].into_iter().filter_map(|log| log.get(shared));
        earlier.restore_before(first_unshared.map(|logged| logged.at).fold(save.position, Position::min));
        earlier.forget_what_follows();
        let target = save.target();
        Ok(Self::towards(Session { log: save.log, ..earlier }, target))
    }

    /// Takes the actions that are left at their times, whatever history they now meet.
    pub fn past(divergence: Divergence, session: Session) -> Self {
        Self { stops_at_divergence: false, ..Self::towards(session, divergence.target) }
    }

    fn towards(session: Session, target: Target) -> Self {
        Self { session, target, stops_at_divergence: true, divergence: None }
    }

    /// What is being replayed.
    pub fn save(&self) -> Save {
        self.target.save(&self.session)
    }

    /// A session without the saved actions, to show in the meantime.
    pub fn opening(&self) -> Session {
        let Session { setup, snapshots, .. } = &self.session;
        Session::around(setup.clone(), snapshots.last_up_to(snapshots.first_position()).1.clone())
    }

    /// Replays for about `budget` units of effort. True when there is no more to do.
    pub fn poll(&mut self, budget: u64) -> bool {
        let (session, target) = (&mut self.session, self.target.position);
        let spent_at = session.world.effort().saturating_add(budget);
        let mut expected = self.target.digest;
        while session.position < target {
            if session.world.effort() >= spent_at {
                return false;
            }
            if self.stops_at_divergence
                && let Some(logged) = session.rewound_action_due().filter(|logged| logged.at < target)
                && logged.digest != digest(&session.world)
            {
                expected = Some(logged.digest);
                break;
            } else if !session.tick(target.time) {
                session.advance_clock(target.time);
                break;
            }
        }
        if self.stops_at_divergence && expected.is_some_and(|expected| expected != digest(&session.world)) {
            let actions_left = target.actions.saturating_sub(session.position.actions);
            self.divergence =
                Some(Divergence { time: session.world.now(), actions_left, target: self.target });
        }
        true
    }

    pub fn finish(self) -> (Session, Option<Divergence>) {
        (self.session, self.divergence)
    }
}

impl Divergence {
    /// The save that `session` was being replayed from.
    pub fn save(&self, session: &Session) -> Save {
        self.target.save(session)
    }
}

/// FNV-1a over what the scheduler has decided so far.
pub(super) fn digest(world: &World) -> u32 {
    let simulation = world.simulation();
    let mut facts = vec![simulation.journal().map_or(0, |journal| journal.count())];
    for job in simulation.controller().active_jobs() {
        facts.extend([job.id.0.into(), job.start_time.unwrap_or(0) as u64]);
        facts.extend(job.allocation.iter().flat_map(|held| held.nodes()).map(|node| node.0 as u64));
    }
    let bytes = facts.into_iter().flat_map(u64::to_le_bytes);
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests;
