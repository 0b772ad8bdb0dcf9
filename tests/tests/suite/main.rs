//! The engine and the compiler, through their public interfaces.

mod bannerlord;
mod behaviour;
mod calls;
mod compiling;
mod editing;
mod effects;
mod ensemble;
mod errors;
mod evaluator;
mod explanations;
mod formatting;
mod hosts;
mod limits;
mod lint_soundness;
mod lints;
mod look_backs;
mod mods;
mod overruns;
mod planted_mistakes;
mod saves;
mod soak;
mod sources;
mod test_blocks;
mod translations;
