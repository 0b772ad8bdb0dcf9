//! The shipped packs.
