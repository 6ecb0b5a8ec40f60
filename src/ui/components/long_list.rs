//! Lists and tables of any length. Only the rows in sight are drawn, and each says where it stands among all.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use yew::prelude::*;

use super::window::{Piece, SHORT, Window};
use crate::ui::host::{RowReport, RowWatcher, host};

/// A row of a list.
#[derive(Default)]
pub struct Item {
    pub class: Option<&'static str>,
    pub title: Option<String>,
    pub content: Html,
}

/// A list within a box that scrolls. `item` is asked only for the rows that are drawn.
pub fn long_list(count: usize, item: impl Fn(usize) -> Item + 'static) -> Html {
    html! { <LongList {count} shape={Shape::List} item={Callback::from(item)} /> }
}

#[derive(Clone, PartialEq)]
pub enum Shape {
    List,
    /// Rows that only lay things out, and mean nothing to a screen reader.
    Plain,
    /// With the cells of its heading.
    Table(Html),
}

#[derive(PartialEq, Properties)]
pub struct LongListProps {
    pub count: usize,
    pub shape: Shape,
    pub item: Callback<usize, Item>,
    /// A row to scroll to whenever it becomes another. It and the two ends are always drawn, for keys to jump to.
    #[prop_or_default]
    pub shown: Option<usize>,
}

#[derive(Default)]
struct Drawing {
    window: Window,
    /// What the page holds now, and what that was worked out for.
    pieces: Vec<Piece>,
    count: usize,
    kept: Vec<usize>,
    watcher: Option<RowWatcher>,
}

#[component]
pub fn LongList(props: &LongListProps) -> Html {
    let (list, LongListProps { count, shape, .. }) = (use_node_ref(), props);
    let pieces = use_pieces(&list, *count, props.shown);
    let mut before = None;
    let rows = pieces.into_iter().map(|piece| match piece {
        Piece::Row(index) => {
            before = Some(index);
            row(props, index)
        }
        Piece::Gap(height) => gap(shape, height, before),
    });
    let rows: Html = rows.collect();
    match shape {
        Shape::List => html! { <ul ref={list}>{ rows }</ul> },
        Shape::Plain => html! { <div ref={list}>{ rows }</div> },
        Shape::Table(heading) => html! {
            <table aria-rowcount={(count + 1).to_string()}>
                <thead><tr aria-rowindex="1">{ heading.clone() }</tr></thead>
                <tbody ref={list}>{ rows }</tbody>
            </table>
        },
    }
}

/// It is keyed by its place, so it keeps its element, and the focus, while others come and go.
fn row(LongListProps { count, shape, item, .. }: &LongListProps, index: usize) -> Html {
    let Item { class, title, content } = item.emit(index);
    match shape {
        Shape::List => html! {
            <li key={index} {class} {title} aria-posinset={(index + 1).to_string()} aria-setsize={count.to_string()}>{ content }</li>
        },
        Shape::Plain => html! { <div key={index} {class} {title}>{ content }</div> },
        Shape::Table(_) => {
            html! { <tr key={index} {class} {title} aria-rowindex={(index + 2).to_string()}>{ content }</tr> }
        }
    }
}

fn gap(shape: &Shape, height: f64, after: Option<usize>) -> Html {
    let tag = match shape {
        Shape::List => "li",
        Shape::Plain => "div",
        Shape::Table(_) => "tr",
    };
    html! { <@{tag} key={format!("after {after:?}")} class="rows-gap" aria-hidden="true" style={format!("height:{height:.2}px")} /> }
}

/// What to draw in `list`. The component is drawn again when scrolling changes that.
#[hook]
fn use_pieces(list: &NodeRef, count: usize, shown: Option<usize>) -> Vec<Piece> {
    let (drawing, redraw) = (use_mut_ref(Drawing::default), use_force_update());
    use_effect_with(count > SHORT || shown.is_some(), {
        let (list, drawing) = (list.clone(), drawing.clone());
        move |&is_needed| {
            let report = reporter(drawing.clone(), redraw);
            let element = list.cast().filter(|_| is_needed);
            drawing.borrow_mut().watcher = element.map(|element| host().watch_rows(&element, &report));
            move || {
                drawing.borrow_mut().watcher.take().inspect(|watcher| watcher.disconnect());
                drop(report);
            }
        }
    });
    use_effect_with(shown, {
        let drawing = drawing.clone();
        move |&shown| {
            let Drawing { pieces, watcher, .. } = &*drawing.borrow();
            let place = pieces.iter().position(|&piece| Some(piece) == shown.map(Piece::Row));
            watcher.as_ref().zip(place).inspect(|(watcher, place)| watcher.reveal(*place));
        }
    });
    let drawing = &mut *drawing.borrow_mut();
    let kept = shown.map(|shown| vec![0, shown, count.saturating_sub(1)]).unwrap_or_default();
    (drawing.pieces, drawing.count, drawing.kept) = (drawing.window.pieces(count, &kept), count, kept);
    // What comes before the list may have grown or shrunk, and no event tells of that.
    drawing.watcher.iter().for_each(RowWatcher::measure_soon);
    drawing.pieces.clone()
}

fn reporter(drawing: Rc<RefCell<Drawing>>, redraw: UseForceUpdateHandle) -> RowReport {
    Closure::new(move |top, bottom, heights: Vec<f64>, focused: i32| {
        let is_stale = {
            let Drawing { window, pieces, count, kept, .. } = &mut *drawing.borrow_mut();
            window.measure(pieces, &heights, top..bottom, focused.try_into().ok());
            !Piece::are_alike(&window.pieces(*count, kept), pieces)
        };
        if is_stale {
            redraw.force_update();
        }
    })
}
