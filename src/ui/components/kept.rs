//! Parts of the page that are not drawn again, nor compared with the DOM, until their maker says so.

use std::rc::Rc;

use yew::prelude::*;

/// What `draw` gives, which it is asked for again only when `key` changes.
#[hook]
pub fn use_kept<K: PartialEq + 'static>(key: K, draw: impl FnOnce() -> Html) -> Html {
    kept(&use_memo(key, |_| draw()))
}

/// Yew passes over `content` for as long as it is the same `Rc`. Components in it still follow the store.
pub fn kept(content: &Rc<Html>) -> Html {
    html! { <Kept content={content.clone()} /> }
}

#[derive(Properties)]
struct KeptProps {
    content: Rc<Html>,
}

impl PartialEq for KeptProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.content, &other.content)
    }
}

#[component]
fn Kept(props: &KeptProps) -> Html {
    Html::clone(&props.content)
}
