//! Chance. Every draw comes from a PCG generator keyed by what it is for, so that one draw more or
//! less somewhere changes nothing elsewhere.

use rand::{Rng, RngCore};
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use crate::number::ONE;

pub(crate) type Generator = Pcg64Mcg;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Purpose {
    Cycle,
    Effects,
    Wording,
}

/// A source of seeds, with a separate run of them for each purpose.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Dice {
    key: u64,
    thrown: [u64; 3],
}

impl Dice {
    pub fn new(key: u64) -> Self {
        Self { key, thrown: [0; 3] }
    }

    pub fn throw(&mut self, purpose: Purpose) -> u64 {
        let thrown = &mut self.thrown[purpose as usize];
        *thrown = thrown.wrapping_add(1);
        mix(self.key, [purpose as u64, *thrown])
    }
}

/// A seed that is unrelated to any made from other keys.
pub(crate) fn mix(seed: u64, keys: impl IntoIterator<Item = u64>) -> u64 {
    let step = |seed: u64, key: u64| Generator::new(u128::from(key) << 65 | u128::from(seed) << 1);
    keys.into_iter().fold(seed, |seed, key| {
        step(seed.wrapping_add(key) ^ 0x9e37_79b9_7f4a_7c15, key).next_u64()
    })
}

pub(crate) fn generator(seed: u64) -> Generator {
    Generator::new(u128::from(mix(seed, [0])) << 64 | u128::from(seed))
}

/// True with a raw probability, taken as 0 below 0 and as 1 above 1.
pub(crate) fn happens(generator: &mut Generator, probability: i64) -> bool {
    generator.random_range(0..ONE) < probability
}

pub(crate) fn one_of<'a, T>(generator: &mut Generator, items: &'a [T]) -> Option<&'a T> {
    rand::seq::IndexedRandom::choose(items, generator)
}
