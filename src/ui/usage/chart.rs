//! A chart of usage, which tells its values under the pointer or the arrow keys.

use std::ops::Range;
use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use crate::commands::metering::Curve;
use crate::ui::simulate::chart::{Chart, Mark, Plot, Point};
use crate::ui::simulate::ink::{Ink, legend};
use crate::units::{Time, format_memory_words, format_moment_brief};

const KEY_STEPS: Time = 40;
/// Labels are padded to this many characters, so that charts above one another share their time axis.
const LABEL_WIDTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Cpus,
    Percent,
    Megabytes,
    Watts,
    MegabytesPerSecond,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    name: &'static str,
    ink: Ink,
    curve: Curve,
}

#[derive(PartialEq, Properties)]
pub struct UsageChartProps {
    pub title: AttrValue,
    pub unit: Unit,
    pub times: Range<Time>,
    pub series: Vec<Series>,
}

impl Series {
    pub fn first(name: &'static str, curve: Curve) -> Self {
        Self { name, ink: Ink::Mine, curve }
    }

    pub fn second(name: &'static str, curve: Curve) -> Self {
        Self { name, ink: Ink::Planned, curve }
    }

    pub fn limit(name: &'static str, curve: Curve) -> Self {
        Self { name, ink: Ink::Other, curve }
    }
}

impl Unit {
    fn format(self, value: f64) -> String {
        let number = |places: usize| {
            let text = format!("{value:.places$}");
            if text.contains('.') {
                text.trim_end_matches('0').trim_end_matches('.').to_owned()
            } else {
                text
            }
        };
        match self {
            Self::Cpus => format!("{} CPU{}", number(1), if value == 1.0 { "" } else { "s" }),
            Self::Percent => format!("{}%", number(0)),
            Self::Megabytes => format_memory_words(value.round() as u64),
            Self::Watts => format!("{} W", number(0)),
            Self::MegabytesPerSecond => format!("{} MB/s", number(if value < 1.0 { 2 } else { 1 })),
        }
    }
}

#[component]
pub fn UsageChart(props: &UsageChartProps) -> Html {
    let UsageChartProps { title, unit, times, series } = props;
    let cursor = use_state_eq(|| None::<Time>);
    let plot = Rc::new(plot(props));
    let (start, length) = (times.start, times.end - times.start);
    let place = {
        let cursor = cursor.setter();
        Callback::from(move |time: Time| cursor.set(Some(time.clamp(start, start + length - 1))))
    };
    let point = place.reform(move |event: PointerEvent| {
        let width = event.target_unchecked_into::<Element>().client_width().max(1);
        start + length * Time::from(event.offset_x()) / Time::from(width)
    });
    let at = *cursor;
    let onkeydown = move |event: KeyboardEvent| {
        let step = (length / KEY_STEPS).max(1);
        place.emit(match event.key().as_str() {
            "ArrowRight" | "ArrowUp" => at.map_or(start, |time| time + step),
            "ArrowLeft" | "ArrowDown" => at.map_or(start, |time| time - step),
            "Home" => start,
            "End" => start + length,
            _ => return,
        });
        event.prevent_default();
    };
    let leave = {
        let cursor = cursor.setter();
        Callback::from(move |()| cursor.set(None))
    };

    let drawn = || series.iter().filter(|series| !series.curve.spans().is_empty());
    let values = at.map(|time| {
        let value =
            |series: &Series| Some(format!("{} {}", series.name, unit.format(series.curve.at(time)?)));
        let values: Vec<String> = drawn().filter_map(value).collect();
        (format_moment_brief(time), if values.is_empty() { "Not running".into() } else { values.join(", ") })
    });
    let key = drawn().map(|series| (series.ink, Html::from(series.name))).collect();
    let share = at.map_or(0.0, |time| (time - start) as f64 / length as f64);
    html! {
        <figure class="usage-chart">
            <figcaption><strong>{ title }</strong>{ legend(key) }</figcaption>
            <div class="usage-plot">
                <Chart plot={plot.clone()} />
                <div
                    class="usage-cursor"
                    style={format!("left:{}px;--at:{share:.4}", plot.left_margin())}
                    role="slider"
                    tabindex="0"
                    aria-label={format!("{title}: moment")}
                    aria-valuemin="0"
                    aria-valuemax={length.to_string()}
                    aria-valuenow={(at.unwrap_or(start) - start).to_string()}
                    aria-valuetext={values.as_ref().map(|(moment, values)| format!("{moment}: {values}"))}
                    onpointermove={point.clone()}
                    onpointerdown={point}
                    onmouseleave={leave.reform(drop)}
                    onblur={leave.reform(drop)}
                    {onkeydown}
                >
                    if let Some((moment, values)) = values { <p><span class="faint">{ moment }</span>{ " " }{ values }</p> }
                </div>
            </div>
        </figure>
    }
}

fn plot(UsageChartProps { title, unit, times, series }: &UsageChartProps) -> Plot {
    let most = series.iter().map(|series| series.curve.peak()).fold(0.0, f64::max);
    let has_limit = series.iter().any(|series| series.ink == Ink::Other && series.curve.peak() > 0.0);
    let top = match unit {
        Unit::Percent => 100.0,
        _ if has_limit => most,
        _ => round_up(most),
    };
    let levels = [0.0, top / 2.0, top];
    let mut marks = levels
        .map(|value| (Ink::Grid, Mark::Line(vec![(times.start, value), (times.end, value)])))
        .into_iter()
        .collect::<Vec<_>>();
    for Series { ink, curve, .. } in series.iter().rev() {
        for stretch in curve.spans().chunk_by(|left, right| left.0.end == right.0.start) {
            let points: Vec<Point> = stretch
                .iter()
                .flat_map(|(times, value)| [(times.start, *value), (times.end, *value)])
                .collect();
            marks.extend((*ink == Ink::Mine).then(|| (*ink, Mark::Area(points.clone()))));
            marks.push((*ink, Mark::Line(points)));
        }
    }
    let describe = |Series { name, curve, .. }: &Series| {
        format!(" {name}: {} on average, {} at most.", unit.format(curve.mean()), unit.format(curve.peak()))
    };
    Plot {
        description: format!("{title}.{}", series.iter().map(describe).collect::<String>()),
        times: times.clone(),
        values: 0.0..top,
        labels: levels.map(|value| (value, label(&unit.format(value)))).to_vec(),
        marks,
    }
}

pub fn label(text: &str) -> String {
    format!("{text:>LABEL_WIDTH$}")
}

/// A round number whose half is round too.
fn round_up(value: f64) -> f64 {
    let scale = 10_f64.powf(value.max(0.1).log10().floor());
    [1.0, 2.0, 4.0, 6.0, 8.0]
        .map(|step| step * scale)
        .into_iter()
        .find(|&top| top >= value)
        .unwrap_or(10.0 * scale)
}
