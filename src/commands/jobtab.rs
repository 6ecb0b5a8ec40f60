//! `jobtab`: the tabs that an administrator adds to every job's page. The page's editor runs it too.

use super::options::{Manual, Options, Stop};
use super::queue::Selector;
use super::{Cluster, Context, Outcome};
use crate::shell::Launch;
use crate::shell::files::{Caller, FileError, FileSystem, Permission, ROOT};
use crate::site::{AdminLevel, JobTab, Site, TabKind, UserId};
use crate::units::Time;

/// Where an administrator puts the scripts that tabs run: `$LSF_BINDIR`, which is on everyone's path.
pub const SCRIPT_FOLDER: &str = "/usr/local/bin";

/// What is kept of that folder stays well within the size of a site.
const LONGEST_SCRIPT: usize = 32 << 10;
const MOST_SCRIPTS: usize = 32;

const MANUAL: Manual = Manual(
    "Usage: jobtab ACTION [LABEL] [OPTIONS]
Manages the tabs of a job's page in the Usage view. Only an administrator may change them.
It is the playground's own command.

  list                       each tab's label, kind and source
  add LABEL                  a tab, with --command or --link
  edit LABEL                 its --label, --command or --link
  remove LABEL
  show LABEL JOBID           what the tab shows for that job
  dump                       the tabs and the scripts in $LSF_BINDIR, as a site's tabs.toml

      --command=LINE         run in the shell as whoever looks; %J is the job's id
      --link=URL             a web address; %J is the job's id
      --label=LABEL          a new label
",
);

pub fn run(context: &mut Context) -> Outcome {
    act(context).unwrap_or_else(|stop| Outcome::Exit(context.stop(stop)))
}

fn may_edit_tabs(site: &Site, user: UserId) -> bool {
    site.accounts.user(user).admin_level == AdminLevel::Administrator
}

/// The first administrator whom one can play.
pub fn administrator(site: &Site) -> Option<&str> {
    let is_one = |name: &&str| site.accounts.user_named(name).is_some_and(|user| may_edit_tabs(site, user));
    site.about.personas.iter().map(|persona| persona.user.as_str()).find(is_one)
}

pub fn add_script_folder(files: &mut FileSystem, site: &Site, now: Time) -> Result<(), FileError> {
    files.create_folders(Caller::root(now), SCRIPT_FOLDER)?;
    files.set_owner(Caller::root(now), SCRIPT_FOLDER, administrator(site), administrator(site))?;
    let owner = Caller::new(administrator(site).unwrap_or(ROOT), SCRIPT_FOLDER, now);
    for (name, script) in &site.about.job_tabs.scripts {
        files.write(owner, name, script.as_bytes())?;
        files.set_mode(owner, name, 0o755)?;
    }
    Ok(())
}

/// The site's `tabs.toml` as it would now be.
pub fn tabs_in_toml(cluster: &Cluster) -> String {
    // A copy, so that looking does not count as an access.
    let (mut files, root) =
        (cluster.system.files.clone(), Caller::new(ROOT, SCRIPT_FOLDER, cluster.simulation.now()));
    let names = files.list(root, SCRIPT_FOLDER).unwrap_or_default();
    let script = |name: String| {
        files.access(root, &name, Permission::Execute).ok()?;
        let text = String::from_utf8(files.read(root, &name).ok()?).ok()?;
        (text.len() <= LONGEST_SCRIPT).then_some((name, text))
    };
    let mut tabs = cluster.simulation.site().about.job_tabs.clone();
    tabs.scripts = names.into_iter().filter_map(script).take(MOST_SCRIPTS).collect();
    tabs.in_toml()
}

fn act(context: &mut Context) -> Result<Outcome, Stop> {
    let (options, site) = (MANUAL.parse(&context.arguments)?, context.site());
    let mut tabs = site.about.job_tabs.tabs.clone();
    let place = |label: &str| {
        let place = site.about.job_tabs.tabs.iter().position(|tab| tab.label == label);
        place.ok_or_else(|| error(&format!("there is no tab labelled {label}")))
    };
    match options.operands.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] | ["list"] => {
            let line = |tab: &JobTab| format!("{}\t{}\t{}\n", tab.label, tab.kind.name(), tab.source);
            return Err(Stop::Answer(tabs.iter().map(line).collect()));
        }
        ["dump"] => return Err(Stop::Answer(tabs_in_toml(context.cluster))),
        ["show", label, job] => return show(context, &tabs[place(label)?], job),
        ["add" | "edit" | "remove", _] if !may_edit_tabs(&site, context.user) => {
            return Err(error("only an administrator may change job tabs"));
        }
        ["add", label] => tabs.push(written(&options, label, None)?),
        ["edit", label] => {
            let tab = &mut tabs[place(label)?];
            *tab = written(&options, options.value("label").unwrap_or(label), Some(tab))?;
        }
        ["remove", label] => drop(tabs.remove(place(label)?)),
        _ => return Err(MANUAL.help().into()),
    }
    let mut site = Site::clone(&site);
    site.about.job_tabs.tabs = tabs;
    site.about.job_tabs.check().map_err(|complaint| error(&complaint))?;
    context.controller_mut().replace_site(site);
    Ok(Outcome::Exit(0))
}

fn written(options: &Options, label: &str, old: Option<&JobTab>) -> Result<JobTab, Stop> {
    let (kind, source) = match (options.value("command"), options.value("link"), old) {
        (Some(command), None, _) => (TabKind::Command, command),
        (None, Some(link), _) => (TabKind::Link, link),
        (None, None, Some(old)) => (old.kind, old.source.as_str()),
        _ => return Err(error("give either --command or --link")),
    };
    JobTab::new(label, kind, source).map_err(|complaint| error(&complaint))
}

fn show(context: &mut Context, tab: &JobTab, job: &str) -> Result<Outcome, Stop> {
    Selector::parse(job).ok_or_else(|| error(&format!("{job} is not a job's id")))?;
    let source = tab.source_for(job);
    if tab.kind == TabKind::Link {
        return Err(Stop::Answer(source + "\n"));
    }
    let shell = Launch::Command(vec!["bash".into(), "-c".into(), source]);
    context.cluster.system.replace(context.pid, shell, (*context.process).clone());
    Ok(Outcome::Replaced)
}

fn error(complaint: &str) -> Stop {
    format!("jobtab: error: {complaint}\n").into()
}
