//! The demo: lessons that play their own solutions, with each step's text as a caption, for ever.

use std::ops::Range;
use std::rc::Rc;

use super::{Attempt, Move, Performance, Script, Step};
use crate::sched::{Job, Origin};
use crate::session::{Goal, Player, Session};
use crate::units::{Seconds, Time};

/// Each `wait` of a solution is spread over this many frames.
pub const FRAMES_IN_A_WAIT: Seconds = 80;

/// Each scene starts from a copy of its opening, so nothing adds up from one round to the next.
pub struct Demo {
    scenes: Vec<Attempt>,
    scene: usize,
    step: usize,
    player: Player,
    script: Script,
    performance: Performance,
    /// The wait that is being shown, and how many of its frames have been.
    wait: Option<(Range<Time>, Seconds)>,
}

/// One run of a job, on neighbouring GPUs of a node.
pub struct Block {
    pub job: Rc<Job>,
    pub gpus: Range<u32>,
    /// Up to the present.
    pub times: Range<Time>,
}

impl Demo {
    /// `scenes` are at their starts, and there is at least one.
    pub fn new(mut scenes: Vec<Attempt>) -> Self {
        let (player, script) = scenes[0].restart_step(0);
        let performance = Performance::of(&scenes[0].lesson.steps[0].solution);
        let mut demo = Self { scenes, scene: 0, step: 0, player, script, performance, wait: None };
        demo.next_frame();
        demo
    }

    pub fn attempt(&self) -> &Attempt {
        &self.scenes[self.scene]
    }

    pub fn step(&self) -> &Step {
        &self.attempt().lesson.steps[self.step]
    }

    pub fn session(&self) -> &Session {
        self.player.session()
    }

    pub fn script(&self) -> &Script {
        &self.script
    }

    /// From the scene's start to its end.
    pub fn span(&self) -> Range<Time> {
        let moves = self.attempt().lesson.steps.iter().flat_map(|step| &step.solution);
        let waits = moves.map(|next| if let Move::WaitFor(length) = next.value { length } else { 0 });
        let start = self.attempt().start_time();
        start..start + waits.sum::<Seconds>().max(1)
    }

    pub fn blocks(&self) -> Vec<Block> {
        let (controller, now) =
            (self.session().world().simulation().controller(), self.session().world().now());
        let mut blocks = Vec::new();
        for job in controller.history().chain(controller.active_jobs()) {
            let (Some(start), Some(held)) = (job.start_time, &job.allocation) else { continue };
            let gpus: Vec<u32> = held.shares.iter().take(1).flat_map(|share| share.gpu_indices()).collect();
            let times = start.max(self.span().start)..job.ended_at().unwrap_or(now);
            let runs = gpus.chunk_by(|before, after| before + 1 == *after);
            let block = |run: &[u32]| Block {
                job: job.clone(),
                gpus: run[0]..run[run.len() - 1] + 1,
                times: times.clone(),
            };
            blocks.extend(runs.filter(|_| job.origin != Origin::Background).map(block));
        }
        blocks.sort_by_key(|block| (block.times.start, block.job.id));
        blocks
    }

    pub fn next_frame(&mut self) {
        while self.wait.is_none() {
            match self.performance.next_move().map(|next| next.value.clone()) {
                Some(Move::WaitFor(length)) => {
                    self.performance.skip_move();
                    let now = self.session().world().now();
                    self.wait = Some((now..now + length, 0));
                }
                // A test plays the scenes, so no move fails.
                Some(_) => {
                    _ = self.performance.play_next(
                        &self.scenes[self.scene],
                        &mut self.player,
                        &mut self.script,
                    );
                    self.come_to_rest();
                }
                None => self.next_step(),
            }
        }
        let Some((times, frames)) = self.wait.take() else { return };
        self.player
            .run(Goal::Time(times.start + (times.end - times.start) * (frames + 1) / FRAMES_IN_A_WAIT));
        self.come_to_rest();
        self.wait = Some((times, frames + 1)).filter(|(_, frames)| *frames < FRAMES_IN_A_WAIT);
    }

    /// Goes to the end of the wait that is being shown, or else of the next, with nothing in between.
    pub fn next_still(&mut self) {
        self.next_frame();
        if let Some((_, frames)) = &mut self.wait {
            *frames = FRAMES_IN_A_WAIT - 1;
            self.next_frame();
        }
    }

    fn next_step(&mut self) {
        self.step += 1;
        if self.step == self.attempt().lesson.steps.len() {
            (self.scene, self.step) = ((self.scene + 1) % self.scenes.len(), 0);
            (self.player, self.script) = self.scenes[self.scene].restart_step(0);
        }
        self.performance = Performance::of(&self.step().solution);
    }

    fn come_to_rest(&mut self) {
        while self.player.is_moving() {
            self.player.advance(1000, &|| true);
        }
    }
}
