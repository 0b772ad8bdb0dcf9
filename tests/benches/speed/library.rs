//! Seeded rule libraries, with a cast and its state, written as `.cif`.

use std::collections::BTreeMap;
use std::fmt::Write;

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

const ACQUAINTANCES: usize = 17;
pub const DEFAULT_NUMBER: i32 = 50;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    /// Thousands of small yes-or-no rules, a few with a third role.
    Flags,
    /// Hundreds of rules whose weights scale with traits and feelings.
    Amounts,
    /// The same, with fractional weights.
    Fractions,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Flag,
    Amount,
    Toward,
    Bond,
    Level,
}

impl Kind {
    pub fn is_pair(self) -> bool {
        self >= Self::Toward
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Amount | Self::Level)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact(pub Kind, pub usize);

impl std::fmt::Display for Fact {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", format!("{:?}", self.0).to_lowercase(), self.1)
    }
}

/// A fact of the first role, or of both.
#[derive(Clone, Copy)]
pub struct Read(pub Fact, pub [&'static str; 2]);

#[derive(Clone, Copy)]
pub enum Test {
    Is(Read, bool),
    Compares(Read, char, i32),
}

pub struct Rule {
    pub weight: f64,
    pub scale: Option<Read>,
    pub tests: Vec<Test>,
    pub has_third: bool,
}

pub struct Library {
    pub facts: Vec<Fact>,
    /// The rules of each influence.
    pub influences: Vec<Vec<Rule>>,
}

/// By fact, first subject and second subject.
pub type State = BTreeMap<(Fact, usize, usize), i32>;

impl Rule {
    /// Its amount and its tests, in a language that has this way of reading a fact.
    pub fn written(
        &self,
        read: impl Fn(Read) -> String,
        not: &str,
        number: impl Fn(f64) -> String,
    ) -> (String, Vec<String>) {
        let scale = self.scale.map(|scale| format!(" * {}", read(scale))).unwrap_or_default();
        let tests = self.tests.iter().map(|test| match *test {
            Test::Is(flag, holds) => format!("{}{}", if holds { "" } else { not }, read(flag)),
            Test::Compares(value, sign, bound) => {
                format!("{} {sign} {}", read(value), number(bound.into()))
            }
        });
        (number(self.weight) + &scale, tests.collect())
    }
}

impl Library {
    /// `copies` times as many rules as usual.
    pub fn new(shape: Shape, copies: usize) -> Self {
        use Kind::*;
        let mut rng = Pcg64Mcg::seed_from_u64(7);
        // Each kind of fact: how many there are, and its share of the tests.
        let (kinds, rules, influences, tests_in_a_rule) = match shape {
            Shape::Flags => (
                [(Flag, 75, 48), (Toward, 30, 26), (Level, 3, 15), (Bond, 3, 11)],
                4300,
                59,
                [0, 55, 37, 6, 2],
            ),
            _ => (
                [(Flag, 16, 30), (Amount, 12, 30), (Level, 6, 30), (Bond, 3, 10)],
                600,
                30,
                [30, 50, 20, 0, 0],
            ),
        };
        let read = |rng: &mut Pcg64Mcg, roles: [&'static str; 2], fits: fn(Kind) -> bool| {
            let &(kind, count, _) =
                kinds.choose_weighted(rng, |it| if fits(it.0) { it.2 } else { 0 }).unwrap();
            let common_first = (count as f64 * rng.random::<f64>().powf(1.5)) as usize;
            Read(Fact(kind, common_first), if rng.random() { roles } else { [roles[1], roles[0]] })
        };
        let facts =
            kinds.iter().flat_map(|&(kind, count, _)| (0..count).map(move |at| Fact(kind, at)));
        let mut library = Self {
            facts: facts.collect(),
            influences: (0..influences * copies).map(|_| Vec::new()).collect(),
        };
        for _ in 0..rules * copies {
            let count = *[0, 1, 2, 3, 4]
                .choose_weighted(&mut rng, |&count| tests_in_a_rule[count])
                .unwrap();
            let has_third = shape == Shape::Flags && rng.random_bool(0.055);
            let tests = (0..count).map(|at| {
                let found = match at {
                    0 | 1 if has_third => read(&mut rng, [["me", "you"][at], "x"], Kind::is_pair),
                    _ => read(&mut rng, ["me", "you"], |_| true),
                };
                let bounds = [
                    ('<', 20),
                    ('<', 34),
                    ('<', 40),
                    ('<', 67),
                    ('>', 33),
                    ('>', 60),
                    ('>', 66),
                    ('>', 80),
                ];
                match *bounds.choose(&mut rng).unwrap() {
                    (sign, bound) if found.0.0.is_number() => Test::Compares(found, sign, bound),
                    _ => Test::Is(found, rng.random_bool(0.94)),
                }
            });
            let tests = tests.collect();
            let size = f64::from(rng.random_range(1..4))
                * if shape == Shape::Fractions { 0.125 } else { 1.0 };
            let scale =
                (shape != Shape::Flags).then(|| read(&mut rng, ["me", "you"], Kind::is_number));
            let rule =
                Rule { weight: if rng.random() { size } else { -size }, scale, tests, has_third };
            library.influences[rng.random_range(0..influences * copies)].push(rule);
        }
        library
    }

    pub fn state(&self, size: usize) -> State {
        let (mut rng, mut state) = (Pcg64Mcg::seed_from_u64(size as u64), State::new());
        for a in 0..size {
            let known = (0..size).filter(|&b| b != a).choose_multiple(&mut rng, ACQUAINTANCES);
            for &fact in &self.facts {
                for &b in if fact.0.is_pair() { &known[..] } else { &[0] } {
                    let value = match fact.0 {
                        Kind::Flag => rng.random_bool(0.12).into(),
                        Kind::Toward => rng.random_bool(0.02).into(),
                        Kind::Bond => rng.random_bool(0.06).into(),
                        Kind::Amount | Kind::Level => rng.random_range(0..=100),
                    };
                    if value != 0 || fact.0.is_number() {
                        state.insert((fact, a, b), value);
                    }
                    if value != 0 && fact.0 == Kind::Bond {
                        state.insert((fact, b, a), value);
                    }
                }
            }
        }
        state
    }

    /// An influence for each list of rules, and an interaction that it scores.
    pub fn source(&self) -> String {
        let mut source = String::new();
        for fact in &self.facts {
            let scope = match fact.0 {
                Kind::Bond => "mutual ",
                kind if kind.is_pair() => "directed ",
                _ => "",
            };
            let ty = if fact.0.is_number() {
                format!("number in 0..100 = {DEFAULT_NUMBER}")
            } else {
                "bool".into()
            };
            writeln!(source, "fact {fact}: {scope}{ty}").unwrap();
        }
        let read = |Read(fact, [a, b]): Read| {
            if fact.0.is_pair() { format!("{fact}({a}, {b})") } else { format!("{a}.{fact}") }
        };
        for (index, rules) in self.influences.iter().enumerate() {
            writeln!(source, "\ninteraction act{index:04} {{ initiator {{ want{index:04} }} }}\ninfluence want{index:04} {{").unwrap();
            for rule in rules {
                let (amount, tests) = rule.written(read, "not ", |number| number.to_string());
                let (sign, each) = (
                    if rule.weight > 0.0 { "+" } else { "" },
                    if rule.has_third { " for each other x here" } else { "" },
                );
                writeln!(
                    source,
                    "    {sign}{amount}{each}{}{}",
                    if tests.is_empty() { "" } else { " when " },
                    tests.join(" and ")
                )
                .unwrap();
            }
            source.push_str("}\n");
        }
        source
    }
}
