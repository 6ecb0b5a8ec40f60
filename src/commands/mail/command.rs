//! `mail`.

use super::{Message, Topic};
use crate::commands::Context;
use crate::commands::options::{Manual, Stop};
use crate::units::{format_moment_as, format_moment_ctime};

const MANUAL: Manual = Manual(
    "Usage: mail [NUMBER | -s SUBJECT ADDRESS]
Lists your mail, shows one message, or sends standard input. What you send comes to yourself.

  -p, --print                show every message
  -H, --headers              list them, as it does anyway
  -s, --subject=SUBJECT      of the message to send
  -r, --return-address=FROM  is ignored
  -a, --attach=FILE          is ignored
",
);

/// The most that is kept of a message that a user sends.
const LONGEST: usize = 10_000;

pub fn run(context: &mut Context) -> Result<(), Stop> {
    let (options, user) = (MANUAL.parse(&context.arguments)?, context.process.user.clone());
    let messages: Vec<_> = context.cluster.mail.of(&user).cloned().collect();
    let text = match options.operands.first().map(|word| word.parse::<usize>()) {
        Some(Err(_)) => return send(context, options.value("subject").unwrap_or("(no subject)")),
        Some(Ok(number)) => {
            let message = number.checked_sub(1).and_then(|index| messages.get(index));
            in_full(message.ok_or_else(|| format!("mail: {number}: invalid message number\n"))?)
        }
        None if options.has("subject") => return Err("mail: no address was given\n".into()),
        None if messages.is_empty() => return Err(format!("No mail for {user}\n").into()),
        None if options.has("print") => messages.iter().map(|it| in_full(it)).collect::<Vec<_>>().join("\n"),
        None => messages.iter().zip(1..).map(|(message, number)| heading(number, message)).collect(),
    };
    context.print(&text);
    Ok(())
}

fn send(context: &mut Context, subject: &str) -> Result<(), Stop> {
    let Some(body) = context.read_input() else { return Ok(()) };
    let [subject, body] = [subject, &body].map(|text| text.chars().take(LONGEST).collect());
    let (time, user) = (context.now(), context.process.user.as_str().into());
    context.cluster.mail.deliver(Message { time, user, topic: Topic::Note, subject, body });
    Ok(())
}

fn heading(number: u32, message: &Message) -> String {
    let time = format_moment_as(message.time, "%a %b %e %H:%M");
    format!("{number:>3} {:<9} {time}  {}\n", message.sender(), message.subject)
}

fn in_full(message: &Message) -> String {
    let Message { user, subject, body, .. } = message;
    let (sender, date) = (message.sender(), format_moment_ctime(message.time));
    format!("From: {sender}\nTo: {user}\nDate: {date}\nSubject: {subject}\n\n{body}")
}
