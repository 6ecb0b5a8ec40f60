//! The page's side: it starts the worker, tells it of the world, and hands each reply to whoever asked.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use wasm_bindgen::prelude::*;
use yew::Callback;

use super::{Message, Reply, Task, json};
use crate::ui::host::{Background, host};
use crate::ui::state::State;
use crate::world::World;

thread_local! {
    static LINK: RefCell<Link> = RefCell::default();
    static HEAR: Closure<dyn FnMut(Option<String>)> = Closure::new(hear);
}

#[derive(Default)]
struct Link {
    background: Option<Background>,
    /// The one that the runner was last told of.
    world: Weak<World>,
    listeners: BTreeMap<u32, Callback<Reply>>,
    last_id: u32,
}

/// Dropping it stops the task.
pub struct Ticket(u32);

pub fn ask(state: &State, task: &Rc<Task>, listener: Callback<Reply>) -> Ticket {
    LINK.with_borrow_mut(|link| {
        let world = Rc::downgrade(&state.world);
        if task.needs_world() && !link.world.ptr_eq(&world) {
            link.send(&Message::World(Box::new(state.player.borrow().session().save())));
            link.world = world;
        }
        link.last_id += 1;
        link.listeners.insert(link.last_id, listener);
        link.send(&Message::Start(link.last_id, task.clone()));
        Ticket(link.last_id)
    })
}

impl Link {
    fn send(&mut self, message: &Message) {
        let start = || HEAR.with(|hear| host().start_background(hear));
        self.background.get_or_insert_with(start).send(&json(message));
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        LINK.with_borrow_mut(|link| {
            if link.listeners.remove(&self.0).is_some() {
                link.send(&Message::Stop(self.0));
            }
        });
    }
}

fn hear(replies: Option<String>) {
    let replies: Vec<Reply> = match replies {
        Some(text) => serde_json::from_str(&text).expect("the worker is the same build as its page"),
        // The next task starts another worker.
        None => LINK.with_borrow_mut(|link| {
            (link.background, link.world) = Default::default();
            link.listeners.keys().map(|&id| Reply::failed(id, "The background worker stopped.")).collect()
        }),
    };
    for reply in replies {
        // A listener may draw, and so ask for more, which is why the link is let go of first.
        let listener = LINK.with_borrow_mut(|link| match reply.is_done {
            true => link.listeners.remove(&reply.id),
            false => link.listeners.get(&reply.id).cloned(),
        });
        if let Some(listener) = listener {
            listener.emit(reply);
        }
    }
}
