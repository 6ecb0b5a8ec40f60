//! The node whose details are on show: the one under the pointer or the focus.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use yew::prelude::*;

use crate::site::NodeId;

/// Time for the pointer to reach the details, where it keeps them open, as WCAG 1.4.13 asks.
const GRACE_MILLISECONDS: u32 = 600;

#[derive(Clone)]
pub struct Inspection {
    node: UseStateHandle<Option<NodeId>>,
    ending: Rc<RefCell<Option<Timeout>>>,
}

#[hook]
pub fn use_inspection() -> Inspection {
    Inspection { node: use_state_eq(|| None), ending: use_mut_ref(|| None) }
}

impl Inspection {
    pub fn node(&self) -> Option<NodeId> {
        *self.node
    }

    pub fn set(&self, node: Option<NodeId>) {
        self.ending.take();
        self.node.set(node);
    }

    pub fn setting<E>(&self, node: Option<NodeId>) -> Callback<E> {
        let inspection = self.clone();
        Callback::from(move |_| inspection.set(node))
    }

    pub fn on_pointer_leaving(&self) -> Callback<MouseEvent> {
        let inspection = self.clone();
        Callback::from(move |event: MouseEvent| {
            // It has gone to no other element, as when Escape is pressed.
            if event.related_target().is_none() {
                return inspection.set(None);
            }
            let node = inspection.node.setter();
            inspection.ending.replace(Some(Timeout::new(GRACE_MILLISECONDS, move || node.set(None))));
        })
    }
}
