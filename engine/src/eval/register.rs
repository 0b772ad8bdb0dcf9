//! Where lanes are kept, and the arithmetic of one lane in each width.

use super::{Evaluator, Shape};
use crate::graph::NodeId;
use crate::number::{self, ONE};

/// Lanes in a group: one byte of a mask, and one 256-bit vector of narrow numbers.
pub(crate) const LANES: usize = 8;

#[derive(Debug, Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Group<L>(pub [L; LANES]);

impl<L: Lane> Group<L> {
    #[inline(always)]
    pub fn splat(value: i64) -> Self {
        Self([L::narrowed(value); LANES])
    }
}

/// The bits of 32 groups. Bits beyond a mask's lanes may hold anything.
pub type MaskBlock = [u8; 32];

#[derive(Debug, Clone, Default)]
pub struct Register<T> {
    pub stamp: u64,
    /// For a mask: whether no bit is set.
    pub is_empty: bool,
    pub data: Vec<T>,
}

/// A register for each node in each shape.
#[derive(Debug, Default)]
pub(crate) struct Bank<T>([Vec<Register<T>>; 3]);

impl<T: Clone + Default> Bank<T> {
    #[inline(always)]
    pub(super) fn get(&self, id: NodeId, shape: Shape) -> &[T] {
        &self.0[shape as usize][id.index()].data
    }

    /// The register, if it bears this stamp.
    #[inline(always)]
    pub(super) fn fresh(&self, id: NodeId, shape: Shape, stamp: u64) -> Option<&Register<T>> {
        self.0[shape as usize].get(id.index()).filter(|register| register.stamp == stamp)
    }

    /// A register's buffer, with this length and any content, for the caller to fill at once.
    #[inline(always)]
    pub(super) fn claim(
        &mut self,
        id: NodeId,
        shape: Shape,
        length: usize,
        stamp: u64,
    ) -> &mut Vec<T> {
        let registers = &mut self.0[shape as usize];
        if registers.len() <= id.index() {
            registers.resize(id.index() + 1, Register::default());
        }
        let register = &mut registers[id.index()];
        if register.data.len() != length {
            register.data.resize(length, T::default());
        }
        register.stamp = stamp;
        &mut register.data
    }

    /// Lends out that buffer, until [`Self::put`].
    #[inline(always)]
    pub(super) fn take(&mut self, id: NodeId, shape: Shape, length: usize) -> Vec<T> {
        std::mem::take(self.claim(id, shape, length, 0))
    }

    #[inline(always)]
    pub(super) fn put(&mut self, id: NodeId, shape: Shape, register: Register<T>) {
        // What is left of `take` owns nothing.
        std::mem::forget(std::mem::replace(&mut self.0[shape as usize][id.index()], register));
    }
}

/// A width of number. Range analysis picks one that holds the result; sums may wrap on their way
/// to it, and padding may hold anything.
pub(crate) trait Lane:
    pulp::bytemuck::Pod + Default + Ord + Into<i64> + std::ops::BitAnd<Output = Self> + 'static
{
    type Other: Lane;
    const IS_WIDE: bool;

    fn bank(memory: &Evaluator) -> &Bank<Group<Self>>;
    fn bank_mut(memory: &mut Evaluator) -> &mut Bank<Group<Self>>;
    fn narrowed(value: i64) -> Self;
    fn multiply(self, other: Self) -> Self;
    fn divide(self, other: Self) -> Self;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self::narrowed(self.into().wrapping_add(other.into()))
    }

    #[inline(always)]
    fn times(self, weight: Self) -> Self {
        Self::narrowed(self.into().wrapping_mul(weight.into()))
    }
}

impl Lane for i64 {
    type Other = i32;
    const IS_WIDE: bool = true;

    fn bank(memory: &Evaluator) -> &Bank<Group<Self>> {
        &memory.wide
    }

    fn bank_mut(memory: &mut Evaluator) -> &mut Bank<Group<Self>> {
        &mut memory.wide
    }

    #[inline(always)]
    fn narrowed(value: i64) -> Self {
        value
    }

    fn multiply(self, other: Self) -> Self {
        number::multiply(self, other)
    }

    fn divide(self, other: Self) -> Self {
        number::divide(self, other)
    }
}

/// Products and quotients go through `f64`, which has vector instructions for them. Where the
/// result fits 32 bits the dividend is below 2^45, so the rounding is that of exact arithmetic.
impl Lane for i32 {
    type Other = i64;
    const IS_WIDE: bool = false;

    #[inline(always)]
    fn bank(memory: &Evaluator) -> &Bank<Group<Self>> {
        &memory.narrow
    }

    #[inline(always)]
    fn bank_mut(memory: &mut Evaluator) -> &mut Bank<Group<Self>> {
        &mut memory.narrow
    }

    #[inline(always)]
    fn narrowed(value: i64) -> Self {
        value as Self
    }

    #[inline(always)]
    fn multiply(self, other: Self) -> Self {
        round(f64::from(self) * f64::from(other) / ONE as f64)
    }

    #[inline(always)]
    fn divide(self, other: Self) -> Self {
        let quotient = round(f64::from(self) * ONE as f64 / f64::from(other));
        if other == 0 { 0 } else { quotient }
    }
}

/// Half to even. Adding 1.5 × 2^52 leaves the rounded value in the low bits, with no branch.
#[inline(always)]
fn round(value: f64) -> i32 {
    (value + (3u64 << 51) as f64).to_bits() as i32
}
