//! The command that stands for the site's registration portal.

use super::Decision;
use crate::commands::Context;
use crate::commands::options::{Manual, Stop};
use crate::site::Registration;

const MANUAL: Manual = Manual(
    "Usage: PORTAL register NAME --pi | --sponsor=ROLE-ID
       PORTAL approve NAME | decline NAME
       PORTAL list
Stands in for the web portal where people get their accounts. An administrator approves a principal
investigator, who gets a default project. A member is approved by their sponsor, and joins that project.

      --pi                   apply as a principal investigator
      --sponsor=ROLE-ID      apply as a member of this investigator's group
",
);

pub fn run(context: &mut Context, registration: &Registration) -> Result<(), Stop> {
    let named = |text: String| text.replace("PORTAL", &registration.command);
    let options = MANUAL.parse(&context.arguments).map_err(|stop| match stop {
        Stop::Answer(text) => Stop::Answer(named(text)),
        Stop::Refusal(text) => Stop::Refusal(named(text)),
        status => status,
    })?;
    let (cluster, operands) = (&mut *context.cluster, options.operands.iter().map(String::as_str));
    let answer = match operands.collect::<Vec<_>>()[..] {
        ["register", user] if options.has("pi") != options.has("sponsor") => {
            cluster.draft_application(user, options.value("sponsor")).map(|application| {
                let approver = cluster.approver(&application);
                cluster.apply(registration, application);
                format!("{user} has applied, and {approver} has been asked to approve.")
            })
        }
        ["approve", user] => cluster.decide(registration, user, context.user, Decision::Approved),
        ["decline", user] => cluster.decide(registration, user, context.user, Decision::Declined),
        ["list"] => Ok(listing(context)),
        _ => return Err(named(MANUAL.help()).into()),
    };
    context.println(&answer.map_err(|cause| format!("{}: {cause}\n", registration.command))?);
    Ok(())
}

fn listing(context: &Context) -> String {
    let cluster = &*context.cluster;
    let row = |[user, role, project, members]: [&str; 4]| {
        format!("{user:<17}{role:<12}{project:<22}{members}").trim_end().to_owned()
    };
    let mut lines = vec![row(["Investigator", "Role id", "Default project", "Members"])];
    lines.extend(
        cluster
            .investigators()
            .iter()
            .map(|it| row([&it.user, &it.role_id, &it.project, &it.members.join(", ")])),
    );
    let waiting = cluster.applications.iter().filter(|it| it.decision.is_none());
    lines.extend(
        waiting.map(|it| format!("{} is waiting for the approval of {}.", it.user, cluster.approver(it))),
    );
    lines.join("\n")
}
