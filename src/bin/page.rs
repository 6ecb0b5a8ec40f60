//! The Wasm module. It does nothing when loaded: the page, or a worker, calls what `ui` exports.

use sandbatch as _;

fn main() {}
