//! Running a command on a copy of the world, to see what it prints.

use super::World;
use crate::site::UserId;
use crate::units::MINUTE;

/// Enough for any report, and little enough that the page does not stall.
const MOST_EFFORT: u64 = 1_000_000;
const MOST_BYTES: usize = 200_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Printed {
    /// Both streams, in order.
    pub text: String,
    /// `None` if it was given up: it worked or printed too much, or was not over in a minute.
    pub status: Option<u8>,
}

impl World {
    /// As the persona, on the login node. Nothing that it does lasts.
    pub fn run_aside(&self, line: &str) -> Printed {
        self.run_aside_as(self.persona(), line, MOST_EFFORT)
    }

    pub fn run_aside_as(&self, user: UserId, line: &str, most_effort: u64) -> Printed {
        let mut world = self.clone();
        world.cluster.system.take_captured();
        let shell = world.start_captured(user, line);
        let mut bytes = Vec::new();
        while world.ending(shell).is_none()
            && world.effort() < self.effort() + most_effort
            && bytes.len() <= MOST_BYTES
            && world.next_time().is_some_and(|time| time <= self.now() + MINUTE)
        {
            world.step();
            bytes.extend(world.cluster.system.take_captured().into_iter().flat_map(|(_, piece)| piece));
        }
        let status = world.ending(shell).filter(|_| bytes.len() <= MOST_BYTES).map(|ending| ending.status());
        bytes.truncate(MOST_BYTES);
        Printed { text: String::from_utf8_lossy(&bytes).into_owned(), status }
    }
}
