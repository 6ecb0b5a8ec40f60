//! Long work, done in a web worker so that the page never waits for it.
//!
//! A component gives [`use_task`] a [`Task`]. `link` carries it to the `runner`, which is this same
//! Wasm loaded again by `web/worker.ts`, and brings the results back as they come.

mod link;
mod runner;
mod task;

use std::cell::RefCell;
use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use task::Task;
use yew::prelude::*;

use super::state::use_store;
use crate::format::json;
use crate::session::Save;

/// What has been heard of a task.
#[derive(Debug, PartialEq)]
pub struct Progress<T> {
    /// The newest result, which may be partial.
    pub value: Option<Rc<T>>,
    /// The same, or until there is one, the last result of an earlier task.
    pub latest: Option<Rc<T>>,
    pub is_done: bool,
    /// Why it stopped short.
    pub failure: Option<String>,
}

/// Runs `task`, and draws the component again with each result. `T` is what the task reports.
///
/// It starts again when the task changes, or the world that it needs. The newest wins, and `None`
/// stops it.
#[hook]
pub fn use_task<T: DeserializeOwned + 'static>(task: Option<Rc<Task>>) -> Progress<T> {
    let store = use_store();
    let task = task.filter(|_| store.is_loaded);
    let revision = task.as_ref().filter(|task| task.needs_world()).map(|_| store.revision);
    let progress = use_memo((task.clone(), revision), |_| RefCell::new(Progress::<T>::default()));
    // A result for another site is no stand-in.
    let last_value = use_memo(store.settings.site.clone(), |_| RefCell::new(None));
    let redraw = use_force_update();
    use_effect_with((task, revision), {
        let (progress, last_value) = (progress.clone(), last_value.clone());
        move |(task, _)| {
            let hear = move |reply: Reply| {
                progress.borrow_mut().take_in(reply);
                if let Some(value) = &progress.borrow().value {
                    last_value.replace(Some(value.clone()));
                }
                redraw.force_update();
            };
            let ticket = task.as_ref().map(|task| link::ask(&store, task, Callback::from(hear)));
            move || drop(ticket)
        }
    });
    let (heard, latest) = (progress.borrow(), last_value.borrow().clone());
    Progress { value: heard.value.clone(), latest, is_done: heard.is_done, failure: heard.failure.clone() }
}

impl<T: DeserializeOwned> Progress<T> {
    fn take_in(&mut self, reply: Reply) {
        (self.is_done, self.failure) = (reply.is_done, reply.failure);
        match reply.report.as_deref().map(serde_json::from_str) {
            Some(Ok(value)) => self.value = Some(Rc::new(value)),
            Some(Err(error)) => self.failure = Some(format!("Its result cannot be read: {error}.")),
            None => {}
        }
    }
}

impl<T> Default for Progress<T> {
    fn default() -> Self {
        Self { value: None, latest: None, is_done: false, failure: None }
    }
}

/// From the page to the runner.
#[derive(Serialize, Deserialize)]
enum Message {
    /// The world for the tasks that follow.
    World(Box<Save>),
    Start(u32, Rc<Task>),
    Stop(u32),
}

/// From the runner to the page.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Reply {
    id: u32,
    /// In JSON, since only the component that asked knows its type.
    report: Option<String>,
    is_done: bool,
    failure: Option<String>,
}

impl Reply {
    fn failed(id: u32, cause: impl Into<String>) -> Self {
        Self { id, report: None, is_done: true, failure: Some(cause.into()) }
    }
}
