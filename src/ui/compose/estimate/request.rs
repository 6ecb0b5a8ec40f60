//! The request as Slurm sees it, with the defaults filled in.

use yew::prelude::*;

use crate::advice::{Figures, Setting, SettingSource, holdings};
use crate::ui::components::{Disclosure, assumed, fact};

pub fn effective(figures: &Figures) -> Html {
    html! {
        <Disclosure title="Effective request" summary={holdings(&figures.allocation)}>
            <dl class="facts">{ for figures.settings.iter().map(line) }</dl>
        </Disclosure>
    }
}

fn line(setting: &Setting) -> Html {
    let (source, doubt) = match &setting.source {
        SettingSource::Script => ("", None),
        SettingSource::CommandLine => (" from the command line", None),
        SettingSource::Default => (" by default", None),
        SettingSource::AssumedDefault(why) => (" by default", Some(assumed(why))),
    };
    fact(setting.label, html! { <>{ &setting.value }<span class="faint">{ source }</span>{ doubt }</> })
}
