//! Markdown as Yew nodes. No HTML is ever made, so a lesson cannot run script or fetch anything.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag};
use yew::prelude::*;
use yew::virtual_dom::VTag;

use crate::ui::components::{Button, Icon, Look};

/// What is nested deeper keeps only its text, so that drawing it cannot overflow the stack.
const DEEPEST: usize = 16;

/// `#` becomes the heading of level `top`. With `ontype`, a block of `sh` has a button that passes it on.
pub fn markdown(text: &str, top: usize, ontype: Option<&Callback<String>>) -> Html {
    let (mut open, mut nodes, mut flattened) = (Vec::new(), Vec::new(), 0);
    let (mut is_heading_row, mut code) = (false, String::new());
    for event in Parser::new_ext(text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(_) if open.len() == DEEPEST => flattened += 1,
            Event::End(_) if flattened > 0 => flattened -= 1,
            Event::Start(tag) => {
                is_heading_row = tag == Tag::TableHead || is_heading_row && tag == Tag::TableCell;
                code.clear();
                open.push((tag, std::mem::take(&mut nodes)));
            }
            Event::End(_) => {
                let Some((tag, siblings)) = open.pop() else { break };
                let children = std::mem::replace(&mut nodes, siblings);
                nodes.push(match tag {
                    Tag::CodeBlock(kind) => code_block(&kind, code.trim_end(), ontype),
                    tag => container(&tag, children, top, is_heading_row),
                });
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                code += &text;
                nodes.push(text.to_string().into());
            }
            Event::Code(text) => nodes.push(element("code", vec![text.to_string().into()])),
            Event::HardBreak => nodes.push(element("br", Vec::new())),
            Event::Rule => nodes.push(element("hr", Vec::new())),
            _ => nodes.push(" ".into()),
        }
    }
    html! { <div class="markdown">{ for nodes }</div> }
}

fn container(tag: &Tag, mut children: Vec<Html>, top: usize, is_heading_row: bool) -> Html {
    let name = match tag {
        Tag::Link { dest_url, .. } if is_safe(dest_url) => {
            let target = (!dest_url.starts_with('#')).then_some("_blank");
            return html! { <a href={dest_url.to_string()} {target} rel="noopener noreferrer">{ for children }</a> };
        }
        Tag::Table(_) if !children.is_empty() => {
            let rows = children.split_off(1);
            children.push(element("tbody", rows));
            "table"
        }
        Tag::TableHead => return element("thead", vec![element("tr", children)]),
        Tag::TableRow => "tr",
        Tag::TableCell if is_heading_row && !children.is_empty() => "th",
        Tag::TableCell => "td",
        Tag::Heading { level, .. } => heading(*level, top),
        Tag::Paragraph | Tag::HtmlBlock => "p",
        Tag::BlockQuote(_) => "blockquote",
        Tag::List(Some(_)) => "ol",
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        // An image is its description.
        _ => "span",
    };
    element(name, children)
}

fn heading(level: HeadingLevel, top: usize) -> &'static str {
    ["h1", "h2", "h3", "h4", "h5", "h6"][(level as usize + top - 2).min(5)]
}

fn code_block(kind: &CodeBlockKind, code: &str, ontype: Option<&Callback<String>>) -> Html {
    let is_command = matches!(kind, CodeBlockKind::Fenced(language) if &**language == "sh");
    let command = code.to_owned();
    html! {
        <div class="code">
            // A line breaks between words, and not at the dashes within one.
            <pre>{ for code.split_inclusive(char::is_whitespace).map(word) }</pre>
            if let Some(ontype) = ontype.filter(|_| is_command) {
                <Button
                    label="Put it in the terminal"
                    icon={Icon::TERMINAL}
                    icon_only=true
                    look={Look::Quiet}
                    onclick={ontype.reform(move |()| command.clone())}
                />
            }
        </div>
    }
}

fn word(text: &str) -> Html {
    let letters = text.trim_end();
    html! { <><span>{ letters }</span>{ &text[letters.len()..] }</> }
}

fn element(name: &'static str, children: Vec<Html>) -> Html {
    let mut element = VTag::new(name);
    element.add_children(children);
    element.into()
}

fn is_safe(url: &str) -> bool {
    ["https://", "http://", "mailto:", "#"].iter().any(|start| url.starts_with(start))
}
