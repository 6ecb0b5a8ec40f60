//! The commands that only some sites have, or have only while a module is loaded.

use super::{modules, storage};
use crate::commands::{Command, Context, Outcome, registration};
use crate::site::Site;

/// A site has those that its `[software] tools` lists.
const TOOLS: &[(&str, Command)] = &[("diskusage_report", Command::Report(storage::diskusage_report))];

pub fn site_commands(site: &Site) -> impl Iterator<Item = &str> {
    let portal = site.about.registration.iter().map(|it| &it.command);
    site.about.software.commands.keys().chain(&site.about.software.tools).chain(portal).map(String::as_str)
}

/// Whether the program comes with a module that is not loaded. A script from the editor is let off,
/// since its user may load that at login.
pub fn needs_module(context: &Context) -> bool {
    !context.process.lenient && modules::is_provided(context, &context.program) == Some(false)
}

/// `None` if the program is not one of the site's own.
pub(super) fn run(context: &mut Context) -> Option<Outcome> {
    let (site, name) = (context.site(), context.program.to_string());
    if let Some(portal) = site.about.registration.as_ref().filter(|it| it.command == name) {
        let answer = registration::run(context, portal);
        return Some(Outcome::Exit(answer.map_or_else(|stop| context.stop(stop), |()| 0)));
    }
    if let Some(line) = site.about.software.commands.get(&name) {
        let shell = ["bash".to_owned(), "-c".to_owned(), format!("{line} \"$@\""), name];
        let command = [&shell[..], &context.arguments[..]].concat();
        return Some(context.hand_over(&command, &[]));
    }
    let (_, tool) =
        TOOLS.iter().find(|(tool, _)| *tool == name && site.about.software.tools.contains(&name))?;
    Some(tool.run(context))
}
