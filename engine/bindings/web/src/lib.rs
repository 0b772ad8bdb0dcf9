//! The npm package's WebAssembly. wasm-bindgen writes the JavaScript and its types from these
//! items, so their comments are what a TypeScript user reads.

mod convert;
mod people;
mod queries;
mod rules;
mod saves;
mod talk;
mod world;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("../js/types.d.ts");
