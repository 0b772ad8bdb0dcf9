//! The operations on whole groups that the compiler cannot be trusted to turn into vector
//! instructions by itself. Narrow lanes use explicit vectors; wide ones, which are rare, do not.

use std::array::from_fn;

use pulp::Simd;
use pulp::bytemuck::{cast_slice, cast_slice_mut};

use super::{Group, LANES, Lane};

/// For each byte of a mask: all ones in the lanes whose bits are set.
pub static EXPANDED: [Group<i32>; 256] = {
    let mut table = [Group([0; LANES]); 256];
    let mut bit = 0;
    while bit < 256 * LANES {
        table[bit / LANES].0[bit % LANES] = -(((bit / LANES) >> (bit % LANES) & 1) as i32);
        bit += 1;
    }
    table
};

/// Runs an expression with the widest vectors that the processor has. What it calls must be
/// `#[inline(always)]`, so that it is compiled once for each instruction set.
macro_rules! vectorised {
    ($arch:expr, $simd:ident => $kernel:expr $(,)?) => {
        match $arch {
            #[cfg(target_arch = "x86_64")]
            pulp::Arch::V3($simd) => $crate::eval::vector::run(
                $simd,
                #[inline(always)]
                || $kernel,
            ),
            #[cfg(target_arch = "aarch64")]
            pulp::Arch::Neon($simd) => $crate::eval::vector::run(
                $simd,
                #[inline(always)]
                || $kernel,
            ),
            _ => {
                let $simd = pulp::Scalar128b;
                $kernel
            }
        }
    };
}

pub(super) use vectorised;

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
pub fn run(simd: impl Simd, kernel: impl FnMut()) {
    // A bare closure would be called through a shim that keeps it from being inlined.
    struct Kernel<F>(F);

    impl<F: FnMut()> pulp::WithSimd for Kernel<F> {
        type Output = ();

        #[inline(always)]
        fn with_simd<S: Simd>(mut self, _: S) {
            (self.0)();
        }
    }

    simd.vectorize(Kernel(kernel));
}

/// Adds `weight` times the values, in the lanes whose bits are set.
#[inline(always)]
pub fn add<S: Simd, L: Lane>(simd: S, sum: &mut Group<L>, values: &Group<L>, weight: L, bits: u8) {
    let kept = &EXPANDED[usize::from(bits)].0;
    if L::IS_WIDE {
        sum.0 = from_fn(|lane| {
            sum.0[lane].plus(values.0[lane].times(weight) & L::narrowed(kept[lane].into()))
        });
        return;
    }
    let sums: &mut [S::i32s] = cast_slice_mut(&mut sum.0);
    let (values, kept): (&[S::i32s], &[S::i32s]) = (cast_slice(&values.0), cast_slice(kept));
    let weight = simd.splat_i32s(weight.into() as i32);
    for at in 0..sums.len() {
        sums[at] =
            simd.add_i32s(sums[at], simd.and_i32s(simd.mul_i32s(values[at], weight), kept[at]));
    }
}

/// A bit for each lane in which `a` is less than `b`, or else equal to it.
#[inline(always)]
pub fn compare<S: Unit, L: Lane>(simd: S, a: &Group<L>, b: &Group<L>, is_less: bool) -> u8 {
    simd.signs(holds(simd, a, b, is_less))
}

/// The same, as all ones in those lanes.
#[inline(always)]
pub fn holds<S: Simd, L: Lane>(simd: S, a: &Group<L>, b: &Group<L>, is_less: bool) -> Group<i32> {
    let mut holds = Group([0i32; LANES]);
    if L::IS_WIDE {
        holds.0 = from_fn(|lane| {
            -i32::from(if is_less { a.0[lane] < b.0[lane] } else { a.0[lane] == b.0[lane] })
        });
    } else {
        let masks: &mut [S::u32s] = cast_slice_mut(&mut holds.0);
        let (a, b): (&[S::i32s], &[S::i32s]) = (cast_slice(&a.0), cast_slice(&b.0));
        for at in 0..masks.len() {
            let mask = if is_less {
                simd.less_than_i32s(a[at], b[at])
            } else {
                simd.equal_i32s(a[at], b[at])
            };
            masks[at] = simd.transmute_u32s_m32s(mask);
        }
    }
    holds
}

/// The bits that two groups share.
#[inline(always)]
pub fn and<S: Simd>(simd: S, mut a: Group<i32>, b: &Group<i32>) -> Group<i32> {
    let (all, b): (&mut [S::i32s], &[S::i32s]) = (cast_slice_mut(&mut a.0), cast_slice(&b.0));
    for at in 0..all.len() {
        all[at] = simd.and_i32s(all[at], b[at]);
    }
    a
}

/// An instruction set.
pub trait Unit: Simd {
    /// A bit for each lane that is negative.
    #[inline(always)]
    fn signs(self, group: Group<i32>) -> u8 {
        (0..LANES).fold(0, |bits, lane| bits | u8::from(group.0[lane] < 0) << lane)
    }
}

impl Unit for pulp::Scalar128b {}

#[cfg(target_arch = "aarch64")]
impl Unit for pulp::aarch64::Neon {}

#[cfg(target_arch = "x86_64")]
impl Unit for pulp::x86::V3 {
    #[inline(always)]
    fn signs(self, group: Group<i32>) -> u8 {
        self.avx._mm256_movemask_ps(pulp::cast(group.0)) as u8
    }
}
