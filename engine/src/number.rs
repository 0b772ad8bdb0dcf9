//! Fixed-point numbers: sums are exact, so no platform or regrouping can change a result.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

/// The raw value of 1.
pub(crate) const ONE: i64 = 10_000;
/// The raw value at which every result saturates. Half a million of them still add up in an `i64`.
pub(crate) const LIMIT: i64 = 1_000_000_000 * ONE;

/// A number with four decimals, within ±1,000,000,000.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(from = "f64")]
pub struct Number(i64);

impl Number {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(ONE);
    pub const MAX: Self = Self(LIMIT);
    pub const MIN: Self = Self(-LIMIT);

    /// From ten-thousandths, saturating.
    pub fn from_raw(raw: i64) -> Self {
        Self(raw.clamp(-LIMIT, LIMIT))
    }

    /// In ten-thousandths.
    pub const fn raw(self) -> i64 {
        self.0
    }

    /// The nearest number, or `None` if `value` is not finite or out of range.
    pub fn from_f64(value: f64) -> Option<Self> {
        (value.abs() <= Self::MAX.to_f64()).then(|| Self::from(value))
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / ONE as f64
    }

    /// The product, as rules work it out.
    pub fn times(self, factor: Self) -> Self {
        Self(multiply(self.0, factor.0))
    }

    /// The quotient, as rules work it out: zero if the divisor is.
    pub fn over(self, divisor: Self) -> Self {
        Self(divide(self.0, divisor.0))
    }
}

impl From<i32> for Number {
    fn from(whole: i32) -> Self {
        Self::from_raw(i64::from(whole) * ONE)
    }
}

/// Saturates, and takes NaN as zero. [`Number::from_f64`] refuses both instead.
impl From<f64> for Number {
    fn from(value: f64) -> Self {
        Self::from_raw((value * ONE as f64).round_ties_even() as i64)
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() && self.0 % ONE == 0 {
            serializer.serialize_i64(self.0 / ONE)
        } else {
            serializer.serialize_f64(self.to_f64())
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.to_f64(), f)
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The product of two raw values, rounded half to even.
pub(crate) fn multiply(a: i64, b: i64) -> i64 {
    rounded_quotient(i128::from(a) * i128::from(b), ONE.into())
}

/// The quotient of two raw values, rounded half to even. Dividing by zero gives zero.
pub(crate) fn divide(a: i64, b: i64) -> i64 {
    if b == 0 {
        0
    } else {
        rounded_quotient(
            i128::from(a) * i128::from(ONE) * i128::from(b.signum()),
            i128::from(b).abs(),
        )
    }
}

/// The greatest whole number that is not above a raw value.
pub(crate) fn floor(a: i64) -> i64 {
    a.wrapping_sub(a.rem_euclid(ONE))
}

fn rounded_quotient(dividend: i128, divisor: i128) -> i64 {
    let (quotient, remainder) = (dividend.div_euclid(divisor), dividend.rem_euclid(divisor));
    let rounds_up = 2 * remainder + (quotient & 1) > divisor;
    (quotient + i128::from(rounds_up)).clamp((-LIMIT).into(), LIMIT.into()) as i64
}
