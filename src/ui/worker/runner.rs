//! The worker's side: it keeps up with the user's world, and takes turns among the tasks.

use std::collections::VecDeque;
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::task::Work;
use super::{Message, Reply, Task, json};
use crate::session::{Restoring, Save, Session};

/// The effort of one turn.
const TURN: u64 = 500;
/// A partial result makes the page draw, so they come no more often than this many milliseconds.
const REPORT_GAP: f64 = 250.0;

#[wasm_bindgen]
#[derive(Default)]
pub struct Runner {
    /// The newest save, until a task needs its world.
    unopened: Option<Box<Save>>,
    restoring: Option<Restoring>,
    session: Option<Session>,
    /// The next to have a turn is at the front.
    turns: VecDeque<Turn>,
}

struct Turn {
    id: u32,
    task: Rc<Task>,
    /// `None` until it has started.
    work: Option<Box<dyn Work>>,
    /// The last report, and when it was made.
    reported: Option<(String, f64)>,
}

#[wasm_bindgen]
impl Runner {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn receive(&mut self, message: &str) {
        match serde_json::from_str(message).expect("the page is the same build as its worker") {
            Message::World(save) => self.unopened = Some(save),
            Message::Start(id, task) => self.turns.push_back(Turn { id, task, work: None, reported: None }),
            Message::Stop(id) => self.turns.retain(|turn| turn.id != id),
        }
    }

    /// Works for about this long, and gives the replies, if there are any.
    pub fn work(&mut self, milliseconds: f64) -> Option<String> {
        let replies = self.work_for(milliseconds, &js_sys::Date::now);
        (!replies.is_empty()).then(|| json(&replies))
    }

    #[wasm_bindgen(js_name = isBusy)]
    pub fn is_busy(&self) -> bool {
        !self.turns.is_empty()
    }
}

impl Runner {
    fn work_for(&mut self, milliseconds: f64, clock: &dyn Fn() -> f64) -> Vec<Reply> {
        let (deadline, mut replies) = (clock() + milliseconds, Vec::new());
        while clock() < deadline
            && let Some(mut turn) = self.turns.pop_front()
        {
            match self.take(&mut turn) {
                Ok(true) => {
                    let report = turn.work.and_then(|work| work.report());
                    replies.push(Reply { id: turn.id, report, is_done: true, failure: None });
                }
                Ok(false) => self.turns.push_back(turn),
                Err(cause) => replies.push(Reply::failed(turn.id, cause)),
            }
        }
        replies.extend(self.turns.iter_mut().filter_map(|turn| turn.news(clock())));
        replies
    }

    /// True when the task is done.
    fn take(&mut self, turn: &mut Turn) -> Result<bool, String> {
        if let Some(work) = &mut turn.work {
            return Ok(work.poll(TURN));
        }
        if !turn.task.needs_world() || self.catch_up()? {
            turn.work = Some(turn.task.start(self.session.as_ref())?);
        }
        Ok(false)
    }

    /// Replays some of the newest save. True when the world is the page's.
    fn catch_up(&mut self) -> Result<bool, String> {
        if let Some(save) = self.unopened.take() {
            let earlier = self.restoring.take().map(|restoring| restoring.finish().0).or(self.session.take());
            self.restoring = Some(match earlier {
                Some(earlier) => Restoring::after(earlier, *save)?,
                None => Restoring::new(*save)?,
            });
        }
        if let Some(restored) = self.restoring.take_if(|restoring| restoring.poll(TURN)) {
            self.session = Some(restored.finish().0);
        }
        Ok(self.restoring.is_none())
    }
}

impl Turn {
    fn news(&mut self, now: f64) -> Option<Reply> {
        if self.reported.as_ref().is_some_and(|(_, then)| now < then + REPORT_GAP) {
            return None;
        }
        let report = self.work.as_ref()?.report()?;
        let earlier = self.reported.replace((report.clone(), now));
        let is_new = earlier.is_none_or(|(earlier, _)| earlier != report);
        is_new.then_some(Reply { id: self.id, report: Some(report), is_done: false, failure: None })
    }
}
