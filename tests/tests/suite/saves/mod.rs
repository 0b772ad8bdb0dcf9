//! Saves, changed content and hot reload.

mod changed_content;
mod formats;
mod random_edits;
mod resuming;
