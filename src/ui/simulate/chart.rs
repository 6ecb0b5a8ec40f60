//! Charts over time. Plotters draws them as SVG, and the style sheet colours them.

use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use yew::prelude::*;

use super::ink::Ink;
use crate::ui::components::use_size;
use crate::units::{DAY, HOUR, MINUTE, Seconds, Time, format_moment_as};

/// Plotters rounds to whole units, so a pixel is several.
const UNITS_PER_PIXEL: i32 = 4;
/// In pixels, as are the lengths below.
const AXIS_HEIGHT: i32 = 18;
const TOP_MARGIN: i32 = 6;
const LABEL_GAP: i32 = 6;
const LETTER_WIDTH: f64 = 6.2;
const LEAST_TICK_SPACING: i64 = 56;

#[derive(Debug, PartialEq)]
pub struct Plot {
    /// What it shows, for those who cannot see it.
    pub description: String,
    pub times: Range<Time>,
    /// From the bottom to the top.
    pub values: Range<f64>,
    /// At the left.
    pub labels: Vec<(f64, String)>,
    /// Later ones are drawn over earlier ones.
    pub marks: Vec<(Ink, Mark)>,
}

pub type Point = (Time, f64);

#[derive(Debug, PartialEq)]
pub enum Mark {
    /// By two opposite corners.
    Block([Point; 2]),
    Frame([Point; 2]),
    Line(Vec<Point>),
    /// Down to zero.
    Area(Vec<Point>),
    /// Centred on the point.
    Text(Point, String),
}

#[derive(PartialEq, Properties)]
pub struct ChartProps {
    pub plot: Rc<Plot>,
}

/// Fills the room that it is given.
#[component]
pub fn Chart(ChartProps { plot }: &ChartProps) -> Html {
    let element = use_node_ref();
    let size = use_size(&element);
    let svg = plot.svg(size).unwrap_or_default();
    html! {
        <div class="chart" ref={element} role="img" aria-label={plot.description.clone()}>
            { Html::from_html_unchecked(svg.into()) }
        </div>
    }
}

impl Plot {
    /// The pixels that the labels take.
    pub fn left_margin(&self) -> i32 {
        let longest_label = self.labels.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0);
        (longest_label as f64 * LETTER_WIDTH) as i32 + 2 * LABEL_GAP
    }

    /// `None` if there is no room. Plotters escapes all text.
    fn svg(&self, (width, height): (i32, i32)) -> Option<String> {
        let left = self.left_margin();
        if width < 2 * left || height < 2 * AXIS_HEIGHT {
            return None;
        }
        let mut svg = String::new();
        let mut paths = self.draw(&mut svg, (width, height), left)?.into_iter();
        let svg = Ink::ALL.into_iter().fold(svg, |svg, ink| {
            let (colour, name) = (format!("#0000{:02X}", ink as u8), ink.name());
            svg.replace(&format!("fill=\"{colour}\""), &format!("class=\"filled\" data-ink=\"{name}\""))
                .replace(&format!("stroke=\"{colour}\""), &format!("class=\"stroked\" data-ink=\"{name}\""))
        });
        svg.lines()
            .map(|line| if line.starts_with("<circle") { paths.next() } else { Some(format!("{line}\n")) })
            .collect()
    }

    /// A browser is slow with a thousand rectangles, and Plotters has no paths. So it draws a circle in
    /// the place of each run of blocks, and this gives the paths to exchange them for.
    fn draw(&self, svg: &mut String, (width, height): (i32, i32), left: i32) -> Option<Vec<String>> {
        let units = |pixels: i32| pixels * UNITS_PER_PIXEL;
        let root =
            SVGBackend::with_string(svg, (units(width) as u32, units(height) as u32)).into_drawing_area();
        let mut chart = ChartBuilder::on(&root)
            .margin_left(units(left))
            .margin_top(units(TOP_MARGIN))
            .margin_bottom(units(AXIS_HEIGHT))
            .build_cartesian_2d(self.times.start as f64..self.times.end as f64, self.values.clone())
            .ok()?;
        let place = |(time, value): Point| (time.clamp(self.times.start, self.times.end) as f64, value);
        let write = |text: &str, ink, side, (x, y): (i32, i32), (right, down): (i32, i32)| {
            let style = TextStyle::from(("inherit", 1)).pos(Pos::new(side, VPos::Center));
            root.draw_text(text, &style.color(&colour(ink)), (x + units(right), y + units(down))).ok()
        };

        for time in ticks(&self.times, width - left) {
            let ends = [self.values.start, self.values.end].map(|value| place((time, value)));
            chart.draw_series(LineSeries::new(ends.to_vec(), colour(Ink::Grid))).ok()?;
            let text = format_moment_as(time, if time % DAY == 0 { "%a %-d" } else { "%H:%M" });
            write(&text, Ink::Label, HPos::Center, chart.backend_coord(&ends[0]), (0, AXIS_HEIGHT * 2 / 3))?;
        }
        for (value, text) in &self.labels {
            let at = chart.backend_coord(&place((self.times.start, *value)));
            write(text, Ink::Label, HPos::Right, at, (-LABEL_GAP, 0))?;
        }
        let mut paths = Vec::new();
        let are_like_blocks = |(ink, mark): &(Ink, Mark), (next_ink, next): &(Ink, Mark)| {
            ink == next_ink && mark.block().is_some() && next.block().is_some()
        };
        for run in self.marks.chunk_by(are_like_blocks) {
            let (ink, mark) = &run[0];
            let placed = |points: &[Point]| points.iter().copied().map(place).collect::<Vec<_>>();
            match mark {
                Mark::Block(_) => {
                    let blocks = run.iter().filter_map(|(_, mark)| mark.block());
                    paths.push(path(
                        *ink,
                        blocks.map(|corners| corners.map(|at| chart.backend_coord(&place(at)))),
                    ));
                    root.draw(&Circle::new((0, 0), 1, colour(*ink))).ok()?
                }
                Mark::Frame(corners) => {
                    _ = chart.draw_series([Rectangle::new(corners.map(place), colour(*ink))]).ok()?
                }
                Mark::Line(points) => {
                    _ = chart.draw_series(LineSeries::new(placed(points), colour(*ink))).ok()?
                }
                Mark::Area(points) => {
                    _ = chart.draw_series(AreaSeries::new(placed(points), 0.0, colour(*ink))).ok()?
                }
                Mark::Text(at, text) => {
                    write(text, *ink, HPos::Center, chart.backend_coord(&place(*at)), (0, 0))?
                }
            }
        }
        root.present().ok().and(Some(paths))
    }
}

impl Mark {
    fn block(&self) -> Option<[Point; 2]> {
        if let Self::Block(corners) = self { Some(*corners) } else { None }
    }
}

/// One element for all of `blocks`. Each is traced clockwise, so that two that overlap leave no hole.
fn path(ink: Ink, blocks: impl Iterator<Item = [(i32, i32); 2]>) -> String {
    let mut outline = String::new();
    for [(x, y), (other_x, other_y)] in blocks.filter(|[one, other]| one.0 != other.0) {
        let (left, top, right, bottom) = (x.min(other_x), y.min(other_y), x.max(other_x), y.max(other_y));
        _ = write!(outline, "M{left} {top}H{right}V{bottom}H{left}Z");
    }
    format!("<path class=\"filled\" data-ink=\"{}\" d=\"{outline}\"/>", ink.name())
}

/// A stand-in, which `Plot::svg` exchanges for the ink's name.
fn colour(ink: Ink) -> RGBColor {
    RGBColor(0, 0, ink as u8)
}

/// Round times that are far enough apart to be labelled, and from the edges too.
fn ticks(times: &Range<Time>, pixels: i32) -> impl Iterator<Item = Time> {
    let least = (times.end - times.start) * LEAST_TICK_SPACING / i64::from(pixels);
    let steps: [Seconds; 8] = [HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 4 * DAY];
    let minutes = [1, 2, 5, 10, 15, 30].map(|count| count * MINUTE);
    let is_short = times.end - times.start < 3 * HOUR;
    let step =
        minutes.into_iter().filter(|_| is_short).chain(steps).find(|&step| step >= least).unwrap_or(7 * DAY);
    ((times.start + least / 4) / step + 1..=(times.end - least / 3) / step).map(move |count| count * step)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::OPENING;

    #[test]
    fn a_narrow_chart_has_fewer_ticks() {
        let hours = |pixels| {
            ticks(&(OPENING..OPENING + 12 * HOUR), pixels).map(|time| time % DAY / HOUR).collect::<Vec<_>>()
        };
        assert_eq!(hours(400), [12, 14, 16, 18, 20]);
        assert_eq!(hours(150), [12, 18]);
    }

    #[test]
    fn colours_are_left_to_the_style_sheet_and_text_stays_text() {
        let plot = Plot {
            description: String::new(),
            times: 0..HOUR,
            values: 0.0..1.0,
            labels: vec![(0.5, "<b>".into())],
            marks: [0, 600].map(|start| (Ink::Mine, Mark::Block([(start, 0.0), (start + 60, 1.0)]))).into(),
        };
        let svg = plot.svg((300, 100)).unwrap();
        assert!(svg.contains("class=\"filled\" data-ink=\"mine\"") && !svg.contains('#'), "{svg}");
        assert_eq!(["<path", "Z", "<circle"].map(|part| svg.matches(part).count()), [1, 2, 0], "{svg}");
        assert!(svg.contains("&lt;b&gt;"), "{svg}");
        assert_eq!(plot.svg((0, 0)), None);
    }
}
