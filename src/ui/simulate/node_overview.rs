//! All the nodes of a large site at a glance, with a small cell for each.

use std::collections::BTreeMap;
use std::fmt::Write;

use yew::prelude::*;

use super::ink::Ink;
use crate::advice::scene::{Holder, NodeGroup};
use crate::site::Site;
use crate::units::{count_of, format_number};

/// In pixels, from one cell to the next. A site with very many nodes gets the smaller.
const PITCHES: [usize; 3] = [7, 5, 3];
const MOST_PIXELS: usize = 72;

/// Each node is in the colour of the job on it that matters most to the viewer.
pub fn overview(site: &Site, groups: &[NodeGroup], width: usize) -> Html {
    let largest = groups.iter().map(|group| group.tiles.len()).max().unwrap_or(0);
    let fits = |pitch: &usize| largest * pitch * pitch <= width * MOST_PIXELS;
    // On a telephone, more rows are better than cells too small to see.
    let pitch = PITCHES.into_iter().find(fits).unwrap_or(PITCHES[if largest > 2000 { 2 } else { 1 }]);
    let group = |group: &NodeGroup| {
        let name = group.kind.map_or("No GPU", |kind| site.gpu_label(kind));
        let idle = group.tiles.iter().filter(|tile| tile.foremost == Holder::Nobody).count();
        html! {
            <div class="node-group">
                <p><strong>{ name }</strong>{ format!(" {} of {} idle", format_number(idle as u64), count_of(group.tiles.len(), "node")) }</p>
                { cells(group, pitch, (width / pitch).max(1)) }
            </div>
        }
    };
    html! { <div class="node-overview">{ for groups.iter().map(group) }</div> }
}

/// One path for each colour, since an element for each node would be slow to draw again and again.
fn cells(group: &NodeGroup, pitch: usize, columns: usize) -> Html {
    let (mut paths, side) = (BTreeMap::<Holder, String>::new(), pitch - 1);
    for (index, tile) in group.tiles.iter().enumerate() {
        let (x, y) = (index % columns * pitch, index / columns * pitch);
        _ = write!(paths.entry(tile.foremost).or_default(), "M{x} {y}h{side}v{side}h-{side}z");
    }
    let (width, height) = (columns * pitch, group.tiles.len().div_ceil(columns) * pitch);
    html! {
        <svg aria-hidden="true" viewBox={format!("0 0 {width} {height}")} style={format!("width:{}rem", width as f64 / 16.0)}>
            for (holder, d) in paths { <path data-ink={Ink::from(holder).name()} {d} /> }
        </svg>
    }
}
