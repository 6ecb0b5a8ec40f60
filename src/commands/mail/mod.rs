//! The users' mail. Nothing leaves the playground: a message is for a user, whatever its address.

mod command;
mod jobs;

use std::rc::Rc;

pub(super) use command::run;
use rpds::{Queue, RedBlackTreeSet};

use crate::sched::JobId;
use crate::units::Time;

const MOST_KEPT: usize = 500;

#[derive(Clone, Default)]
pub struct Mail {
    messages: Queue<Rc<Message>>,
    /// The arrays whose start (false) or end (true) has been reported.
    summaries: RedBlackTreeSet<(JobId, bool)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub time: Time,
    pub user: Rc<str>,
    pub topic: Topic,
    pub subject: String,
    pub body: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// From `--mail-type`.
    Job(JobId),
    PurgeWarning,
    Purged,
    Account,
    /// The user sent it with `mail`.
    Note,
}

impl Mail {
    /// Oldest first.
    pub fn of<'a>(&'a self, user: &'a str) -> impl Iterator<Item = &'a Rc<Message>> {
        self.messages.iter().filter(move |message| &*message.user == user)
    }

    /// Forgets what has been reported of the other arrays. The messages stay.
    pub(super) fn keep_arrays(&mut self, keep: impl Fn(JobId) -> bool) {
        self.summaries = self.summaries.iter().copied().filter(|&(id, _)| keep(id)).collect();
    }

    pub fn deliver(&mut self, message: Message) {
        if self.messages.len() == MOST_KEPT {
            self.messages.dequeue_mut();
        }
        self.messages.enqueue_mut(Rc::new(message));
    }
}

impl Message {
    pub fn sender(&self) -> &str {
        match self.topic {
            Topic::Job(_) => "slurm",
            Topic::PurgeWarning | Topic::Purged => "storage",
            Topic::Account => "accounts",
            Topic::Note => &self.user,
        }
    }
}
