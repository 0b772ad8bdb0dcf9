//! Runs the Rust snippets of the embedding guide as doc tests.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct Guide;
