//! Reads back the work that `tabs` has set aside.

use std::rc::Rc;

use super::tabs::ASIDE;
use super::{KEY, Work, keys_after, read, remove, session};
use crate::format::read_json;
use crate::session::Save;
use crate::ui::draft::Draft;

pub struct Aside {
    key: String,
    /// When its tab opened, or it was replaced, in milliseconds since 1970.
    pub time: f64,
    pub text: String,
    pub held: Held,
}

pub enum Held {
    Script(Rc<Draft>),
    Session { site: String, save: Box<Save> },
    Unreadable,
}

/// Newest first. A script that is only the page's first is not work.
pub fn all_aside() -> Vec<Aside> {
    let all = keys_after(ASIDE).into_iter().rev().filter_map(|end| {
        let (tab, former_key) = end.split_once('.')?;
        let (key, time) = (format!("{ASIDE}{end}"), tab.split('-').next()?.parse().ok()?);
        let text = read(&key)?;
        Some(Aside { held: held(former_key, &text).unwrap_or(Held::Unreadable), key, time, text })
    });
    all.filter(|aside| !matches!(&aside.held, Held::Script(draft) if **draft == Draft::default())).collect()
}

impl Aside {
    pub fn delete(&self) {
        remove(&self.key);
    }
}

fn held(key: &str, text: &str) -> Option<Held> {
    if key == KEY {
        return Some(Held::Script(read_json::<Work>(text).ok()?.draft));
    }
    let save: Box<Save> = read_json(text).ok()?;
    Some(Held::Session { site: session::site_in_key(key, save.setup().load)?.to_owned(), save })
}
