//! When to give up on something that never ends. Nobody is there to press Ctrl-C.

use crate::units::{DAY, Seconds, Time};
use crate::world::World;

/// A second or so of real time.
const MAX_EFFORT: u64 = 8_000_000;
const MAX_WAIT: Seconds = 400 * DAY;

/// An allowance of work and of simulated time, counted from when it is made.
pub struct Limits {
    last_effort: u64,
    last_time: Time,
}

impl Limits {
    pub fn from_now(world: &World) -> Self {
        Self { last_effort: world.effort() + MAX_EFFORT, last_time: world.now() + MAX_WAIT }
    }

    /// One step of the world. `Err` says why there will be no more.
    pub fn step(&self, world: &mut World) -> Result<(), String> {
        match world.next_time() {
            None => Err("stopped: it is waiting for something that will never happen".to_owned()),
            Some(time) if time > self.last_time => {
                Err(format!("stopped: it was still not over after {} simulated days", MAX_WAIT / DAY))
            }
            Some(_) if world.effort() > self.last_effort => {
                Err("stopped: too much work (an endless loop, or a very long wait on a busy cluster?)"
                    .to_owned())
            }
            Some(_) => {
                world.step();
                Ok(())
            }
        }
    }
}
