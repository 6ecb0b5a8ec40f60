//! Opening a link or a session file. Each is a visit, so the user's own work is untouched.

use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use super::shared::Shared;
use crate::format::{Unreadable, read_json};
use crate::input::{limits, text_of, unix_text};
use crate::session::{BadLink, Player, Restoring, unpack};
use crate::ui::address;
use crate::ui::draft::Draft;
use crate::ui::place::{Visit, Visiting};
use crate::ui::reading::bytes_of;
use crate::ui::state::{Action, Notice, State, Store};
use crate::ui::storage;

pub const FILE_ENDING: &str = ".sandbatch.json";

pub fn open_file(store: &Store, file: File) {
    let dispatcher = store.dispatcher();
    spawn_local(async move {
        dispatcher.dispatch(match bytes_of(&file, limits::SESSION_FILE).await.map(text_of) {
            Ok(text) => Action::OpenSessionFile { name: file.name(), text: unix_text(&text).into() },
            Err(notice) => Action::Notify(notice),
        });
    });
}

impl State {
    /// `link` is the part of the fragment that starts with `share=` or `script=`.
    pub(in crate::ui) fn follow_link(&mut self, link: String) {
        if self.link() == Some(&link) {
            return;
        }
        let opened = match link.split_once('=') {
            Some(("script", script)) => self.visit_script(script),
            other => unpack(other.unwrap_or_default().1).map_err(link_problem).and_then(|text| {
                // The address says which view, since the visitor may have moved on from the first.
                let (view, route) = (self.view, self.route.clone());
                self.visit_shared(&text, "This link", "This is a shared session.".into())?;
                (self.view, self.route) = (view, route);
                Ok(())
            }),
        };
        match (opened, self.visit.as_mut().and_then(Rc::get_mut)) {
            (Ok(()), Some(Visiting { link: own, .. })) => *own = Some(link),
            (Ok(()), None) => {}
            (Err(problem), _) => self.notify(Notice::new(problem)),
        }
    }

    pub(in crate::ui) fn open_session_file(&mut self, name: &str, text: &str) {
        if let Err(problem) = self.visit_shared(text, name, format!("This is the session in {name}.")) {
            self.notify(Notice::new(problem));
        }
    }

    /// `source` is what an error calls the text.
    fn visit_shared(&mut self, text: &str, source: &str, banner: String) -> Result<(), String> {
        let shared: Shared = read_json(text).map_err(|problem| match problem {
            Unreadable::Damaged => format!("{source} is damaged, or is not a Sandbatch session."),
            Unreadable::Newer => newer(source),
        })?;
        check_script(&shared.draft.script, source)?;
        let restoring =
            Restoring::new(shared.session).map_err(|cause| format!("{source} cannot be opened. {cause}"))?;
        let (view, route) = address::place_named(&shared.view);
        let (site, draft, player) = (shared.site, shared.draft, Player::restoring(restoring));
        self.visit(Visit { site, player, draft, view: Some(view), banner: Some(banner) });
        (self.route, self.followed) = (route.into(), shared.followed);
        Ok(())
    }

    fn visit_script(&mut self, encoded: &str) -> Result<(), String> {
        let script = js_sys::decode_uri_component(encoded).map_err(|_| link_problem(BadLink::Truncated))?;
        let draft = Draft { script: script.into(), ..Draft::default() };
        check_script(&draft.script, "This link")?;
        let player = storage::fresh_player(&self.home().settings, &self.home().files)?;
        let (site, banner) = (self.home().settings.site.clone(), "This script came from a link.".to_owned());
        self.visit(Visit { site, player, draft, view: None, banner: Some(banner) });
        Ok(())
    }
}

fn check_script(script: &str, source: &str) -> Result<(), String> {
    limits::SCRIPT.check(script.len()).map_err(|refusal| format!("{source} was not opened: {refusal}."))
}

fn link_problem(problem: BadLink) -> String {
    let advice = "Ask for it again, or for a session file, which Share also gives.";
    match problem {
        BadLink::Truncated => {
            format!("This link is cut short, as mail and chat can do to long ones. {advice}")
        }
        BadLink::Damaged => format!("This link is damaged. {advice}"),
        BadLink::TooLarge => format!("This link was not opened: {}. Ask for a session file.", limits::LINK),
        BadLink::Newer => newer("This link"),
    }
}

fn newer(source: &str) -> String {
    format!(
        "{source} comes from a newer version of Sandbatch. Update this page, or open it where it was made."
    )
}
