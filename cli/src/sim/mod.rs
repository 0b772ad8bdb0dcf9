//! What `cif sim` counts, and how it shows it.

mod charts;
mod findings;
pub mod html;
pub mod observe;
mod summary;
pub mod text;

pub use self::summary::Summary;
