//! The charts of utilisation and of the viewer's fair share.

use std::rc::Rc;

use yew::prelude::*;

use super::Scene;
use super::chart::{Chart, Mark, Plot, Point};
use super::ink::{Ink, legend};
use crate::sched::NodeSet;
use crate::sim::Sample;
use crate::ui::components::{Card, Jargon, term};
use crate::units::{DAY, Seconds, format_duration_words};

const LONGEST_SPAN: Seconds = 7 * DAY;

pub fn card(scene: &Scene) -> Html {
    let now = scene.controller.now();
    let age = scene.report.as_ref().map_or(0, |report| now - report.first_submitted);
    let span = ((age / DAY + 1) * DAY).min(LONGEST_SPAN);
    let present = Sample::of(scene.controller);
    let past = scene.world.simulation().journal().into_iter().flat_map(|journal| journal.samples());
    let samples: Vec<&Sample> = past.filter(|sample| sample.time >= now - span).chain([&present]).collect();
    let trends = Trends { scene, samples, span };
    let actions = html! { <span class="faint">{ format!("the last {}", if span == DAY { "24 h".into() } else { format_duration_words(span) }) }</span> };
    html! { <Card title="Trends" class="trends" {actions}>{ trends.utilisation() }{ trends.fair_share() }</Card> }
}

struct Trends<'a> {
    scene: &'a Scene<'a>,
    /// The last is of the present.
    samples: Vec<&'a Sample>,
    span: Seconds,
}

impl Trends<'_> {
    fn utilisation(&self) -> Html {
        let whole = NodeSet::all(self.scene.site).resources(self.scene.site);
        let share = |used: u32, all: u32| (all > 0).then(|| f64::from(used) / f64::from(all));
        let gpus = self.series(&|sample| share(sample.gpus, whole.gpus));
        let cpus = self.series(&|sample| share(sample.cpus, whole.cpus));
        let (mut key, mut summary) = (Vec::new(), "Utilisation of the cluster.".to_owned());
        for (ink, name, series) in [(Ink::Other, "GPUs", &gpus), (Ink::Strong, "CPUs", &cpus)] {
            let Some(&(_, latest)) = series.last() else { continue };
            let percent = format!("{:.0}%", 100.0 * latest);
            summary += &format!(
                " {name}: {percent} allocated now, {:.0}% at the chart’s start.",
                100.0 * series[0].1
            );
            key.push((ink, html! { <>{ name }{ " " }<strong>{ percent }</strong></> }));
        }
        let marks = vec![
            (Ink::Other, Mark::Area(gpus.clone())),
            (Ink::Other, Mark::Line(gpus)),
            (Ink::Strong, Mark::Line(cpus)),
        ];
        self.figure(
            html! { <><span>{ "Utilisation" }</span>{ legend(key) }</> },
            summary,
            ["0%", "100%"],
            marks,
        )
    }

    fn fair_share(&self) -> Html {
        let Scene { site, viewer, report, .. } = self.scene;
        let usual =
            site.accounts.find_association(&site.accounts.user(*viewer).default_account, Some(*viewer));
        let association = report.as_ref().map(|report| report.job.association).or(usual);
        let factors = self.series(&|sample| sample.fair_share(association?));
        let (Some(&(_, first)), Some(&(_, latest))) = (factors.first(), factors.last()) else {
            return Html::default();
        };
        let summary =
            format!("Your fair-share factor, from 0 to 1: {latest:.2} now, {first:.2} at the chart’s start.");
        let caption = html! { <>{ term(Jargon::FAIR_SHARE, "My fair share") }<strong>{ format!("{latest:.2}") }</strong></> };
        self.figure(
            caption,
            summary,
            ["0.00", "1.00"],
            vec![(Ink::Mine, Mark::Area(factors.clone())), (Ink::Mine, Mark::Line(factors))],
        )
    }

    fn series(&self, value: &dyn Fn(&Sample) -> Option<f64>) -> Vec<Point> {
        self.samples.iter().filter_map(|sample| Some((sample.time, value(sample)?))).collect()
    }

    /// A chart of values from 0 to 1.
    fn figure(
        &self,
        caption: Html,
        description: String,
        [low, high]: [&str; 2],
        series: Vec<(Ink, Mark)>,
    ) -> Html {
        let now = self.scene.controller.now();
        let times = now - self.span..now;
        let rules = [0.0, 1.0].map(|value| (Ink::Grid, Mark::Line(vec![(times.start, value), (now, value)])));
        let labels = vec![(0.0, low.to_owned()), (1.0, high.to_owned())];
        let plot = Plot {
            description,
            times,
            values: 0.0..1.0,
            labels,
            marks: rules.into_iter().chain(series).collect(),
        };
        html! { <figure><figcaption>{ caption }</figcaption><Chart plot={Rc::new(plot)} /></figure> }
    }
}
