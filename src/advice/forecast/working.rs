//! Long work that is written as plain code, and can still be done a little at a time.
//!
//! The work is an `async` block that pauses in [`Pace::spend`] whenever its budget is gone. Nothing
//! else ever wakes it, so there is no executor.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

pub struct Working<T> {
    /// `None` once it is done.
    work: Option<Pin<Box<dyn Future<Output = ()>>>>,
    pace: Pace,
    result: Board<T>,
}

/// What is left of a budget, in the units of `World::effort`.
#[derive(Clone, Default)]
pub(super) struct Pace(Rc<Cell<u64>>);

/// Where the work leaves its newest result.
pub(super) struct Board<T>(Rc<RefCell<Option<T>>>);

impl<T: Clone> Working<T> {
    pub(super) fn start<F: Future<Output = ()> + 'static>(work: impl FnOnce(Pace, Board<T>) -> F) -> Self {
        let (pace, result) = (Pace::default(), Board(Rc::default()));
        Self { work: Some(Box::pin(work(pace.clone(), Board(result.0.clone())))), pace, result }
    }

    /// Works for about this much effort. True when there is no more to do.
    pub fn poll(&mut self, budget: u64) -> bool {
        self.pace.0.set(budget);
        self.work.take_if(|work| work.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready());
        self.work.is_none()
    }

    /// The result so far. It stays `None` if there is nothing to say about the job.
    pub fn latest(&self) -> Option<T> {
        self.result.0.borrow().clone()
    }

    pub fn finish(mut self) -> Option<T> {
        while !self.poll(u64::MAX) {}
        self.latest()
    }
}

impl Pace {
    pub async fn spend(&self, effort: u64) {
        self.0.set(self.0.get().saturating_sub(effort));
        let mut must_pause = self.0.get() == 0;
        let pause =
            |_: &mut Context| if std::mem::take(&mut must_pause) { Poll::Pending } else { Poll::Ready(()) };
        std::future::poll_fn(pause).await;
    }
}

impl<T> Board<T> {
    pub fn post(&self, result: T) {
        self.0.replace(Some(result));
    }
}
