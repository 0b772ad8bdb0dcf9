//! How alike two texts are, in any script.

/// A text's pairs of neighbouring characters, sorted, so that it is cheap to compare many times.
pub(super) struct Bigrams(Vec<u64>);

impl Bigrams {
    pub fn of(text: &str) -> Self {
        let letters = || text.chars().flat_map(char::to_lowercase).map(u64::from);
        let pairs = [0].into_iter().chain(letters()).zip(letters().chain([0]));
        let mut pairs: Vec<_> = pairs.map(|(first, second)| first << 32 | second).collect();
        pairs.sort_unstable();
        Self(pairs)
    }

    /// The Sørensen–Dice coefficient, in percent.
    pub fn likeness(&self, other: &Self) -> usize {
        let (mut left, mut right, mut shared) = (&self.0[..], &other.0[..], 0);
        while let ([a, after_a @ ..], [b, after_b @ ..]) = (left, right) {
            shared += usize::from(a == b);
            (left, right) =
                (if a <= b { after_a } else { left }, if b <= a { after_b } else { right });
        }
        200 * shared / (self.0.len() + other.0.len())
    }
}
