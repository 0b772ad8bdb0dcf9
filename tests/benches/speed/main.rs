//! Every figure in `docs/performance.md`: `cargo bench -p cif-tests [-- race | world | tools]`.

mod baseline;
mod library;
mod race;
mod tools;
mod world;

use std::alloc::System;
use std::time::{Duration, Instant};

#[global_allocator]
static HEAP: cap::Cap<System> = cap::Cap::new(System, usize::MAX);

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, run) in [("race", race::run as fn()), ("world", world::run), ("tools", tools::run)] {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            run();
        }
    }
}

fn time<T>(run: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let _result = std::hint::black_box(run());
    start.elapsed()
}

/// Of at least three runs, and half a second of them.
fn median<T>(mut run: impl FnMut() -> T) -> Duration {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || start.elapsed() < Duration::from_millis(500) {
        times.push(time(&mut run));
    }
    times.sort_unstable();
    times[times.len() / 2]
}
