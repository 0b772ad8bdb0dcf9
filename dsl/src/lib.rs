//! Compiles `.cif` sources into packs.
