//! What lessons ask of JavaScript. `web/learn.ts` is the other side, and says what each does.

use wasm_bindgen::prelude::*;

use crate::ui::host::Host;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method, js_name = setParameter)]
    pub fn set_parameter(this: &Host, name: &str, value: &str);

    #[wasm_bindgen(method, js_name = replaceFragment)]
    pub fn replace_fragment(this: &Host, fragment: &str);

    #[wasm_bindgen(method, js_name = courseLink)]
    pub fn course_link(this: &Host, lessons: &str) -> String;

    #[wasm_bindgen(method, js_name = followLesson)]
    pub fn follow_lesson(this: &Host, part: &str, is_first_step: bool);

    #[wasm_bindgen(method, js_name = pointAt)]
    pub fn point_at(this: &Host, part: &str);

    #[wasm_bindgen(method, js_name = putInTerminal)]
    pub fn put_in_terminal(this: &Host, command: &str);

    #[wasm_bindgen(method, js_name = shutTerminal)]
    pub fn shut_terminal(this: &Host);

    #[wasm_bindgen(method, js_name = forgetEverything)]
    pub fn forget_everything(this: &Host);
}
