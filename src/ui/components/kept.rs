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
    html! { <Kept content={Same(content.clone())} /> }
}

/// A property that is compared by its address. A plain `Rc` is compared by all that it holds.
pub struct Same<T>(pub Rc<T>);

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(PartialEq, Properties)]
struct KeptProps {
    content: Same<Html>,
}

#[component]
fn Kept(props: &KeptProps) -> Html {
    Html::clone(&props.content.0)
}
