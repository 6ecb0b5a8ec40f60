//! The user's mail, newest first.

use yew::prelude::*;

use crate::commands::{Cluster, Message, Topic};
use crate::ui::components::{Card, Icon, Item, Tone, badge, long_list};
use crate::ui::usage::address_of;
use crate::units::count_of;
use crate::units::format_moment_as;

pub fn card(cluster: &Cluster, user: &str) -> Html {
    let messages: Vec<_> = cluster.mail.of(user).cloned().collect();
    let count = messages.len();
    let actions = html! { <span class="small-print">{ count_of(count, "message") }</span> };
    let item = move |place: usize| {
        let index = count - 1 - place;
        // The key keeps a new message from opening in the place of one that was open.
        Item { content: html! { <><div key={index}>{ entry(&messages[index]) }</div></> }, ..Item::default() }
    };
    html! {
        <Card title="Mailbox" {actions}>
            if count == 0 {
                <p class="card-section faint">
                    { "No mail. Warnings about files come here, and so does news of any job that has " }
                    <code>{ "--mail-type" }</code>{ "." }
                </p>
            } else {
                <div class="mailbox">{ long_list(count, item) }</div>
            }
        </Card>
    }
}

fn entry(message: &Message) -> Html {
    let tone = match message.topic {
        Topic::PurgeWarning => Tone::Warning,
        Topic::Purged => Tone::Danger,
        Topic::Account => Tone::Info,
        Topic::Job(_) | Topic::Note => Tone::Neutral,
    };
    let heading = |subject: Html| {
        html! {
            <>
                { badge(tone, message.sender()) }
                <span class="mail-subject">{ subject }</span>
                <span class="mail-time">{ format_moment_as(message.time, "%-d %b %H:%M") }</span>
            </>
        }
    };
    match message.topic {
        Topic::Job(job) => {
            html! { <div class="mail-heading">{ heading(html! { <a href={address_of(job)}>{ &message.subject }</a> }) }</div> }
        }
        _ => html! {
            <details>
                <summary class="mail-heading">{ heading(message.subject.as_str().into()) }{ Icon::CHEVRON.html() }</summary>
                <pre class="verbatim">{ &message.body }</pre>
            </details>
        },
    }
}
