//! The result of many runs. It holds only whole-number sums, so runs add up exactly, in any order.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use cif_engine::pack::FactKind;
use cif_engine::rules::{Clause, Line, Part, Symbol};
use cif_engine::{Outcome, Rules};
use serde::{Deserialize, Serialize};

pub type Counts = BTreeMap<String, i64>;

/// How many moments the feelings are sampled at, after the start.
pub const SAMPLES: usize = 12;

/// What must be the same for two results to add up.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub packs: Vec<String>,
    pub fingerprint: String,
    pub scene: String,
    pub time_ms: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Summary {
    pub setup: Setup,
    pub seeds: BTreeSet<u64>,
    pub interactions: Counts,
    pub intents: Counts,
    pub outcomes: Counts,
    pub emotions: Counts,
    /// By feeling: the pairs in one place, at the start and at each sample.
    pub feelings: BTreeMap<String, Vec<Spread>>,
    /// By relation: `formed` and `broken` in exchanges, and `standing` at the end.
    pub relations: BTreeMap<String, Counts>,
    /// By kind: how many `started`, and the `lies`, `hearers`, `doubters`, `places` and `exposed` among them.
    pub rumors: BTreeMap<String, Counts>,
    /// `lines`, and `repeats` of one of the 100 before; also `early_lines` and `early_repeats`.
    pub repetition: Counts,
    /// By place in the source: how often a line was said, and in how many runs a clause counted.
    pub lines: Counts,
    pub clauses: Counts,
    /// From one character to another: the sum over runs of each feeling at the end, in
    /// ten-thousandths, and the runs that ended with each relation.
    pub ties: BTreeMap<String, BTreeMap<String, Counts>>,
    /// From one character to another, and from one place to another: rumors that were news there.
    pub tellings: BTreeMap<String, Counts>,
    pub journeys: BTreeMap<String, Counts>,
    /// Of characters and places, by id.
    pub names: BTreeMap<String, String>,
    /// From the start of the lowest seed's run.
    pub conversations: Vec<String>,
}

/// Values of one feeling at one moment.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Spread {
    pub pairs: i64,
    /// In ten-thousandths.
    pub sum: i64,
    pub sum_of_sizes: i64,
    pub at_a_limit: i64,
}

pub trait Add {
    fn add(&mut self, other: Self);
}

impl Add for i64 {
    fn add(&mut self, other: Self) {
        *self = self.saturating_add(other);
    }
}

impl Add for Spread {
    fn add(&mut self, other: Self) {
        self.pairs.add(other.pairs);
        self.sum.add(other.sum);
        self.sum_of_sizes.add(other.sum_of_sizes);
        self.at_a_limit.add(other.at_a_limit);
    }
}

impl Add for Vec<Spread> {
    fn add(&mut self, other: Self) {
        self.resize(self.len().max(other.len()), Spread::default());
        self.iter_mut().zip(other).for_each(|(sum, more)| sum.add(more));
    }
}

impl<T: Add + Default> Add for BTreeMap<String, T> {
    fn add(&mut self, other: Self) {
        other.into_iter().for_each(|(name, more)| self.entry(name).or_default().add(more));
    }
}

/// The entry with this name, which is made if there is none.
pub fn entry<'m, T: Default>(map: &'m mut BTreeMap<String, T>, name: &str) -> &'m mut T {
    map.entry(name.into()).or_default()
}

impl Summary {
    /// No runs yet: a zero for everything that the rules could bring about.
    pub fn blank(rules: &Rules, scene: &str, fingerprint: String, time: Duration) -> Self {
        fn zeros<T: Default>(names: impl Iterator<Item = String>) -> BTreeMap<String, T> {
            names.map(|name| (name, T::default())).collect()
        }
        let label = |symbol: &Symbol| rules.names.label(*symbol).to_string();
        let facts = |kind| {
            rules.facts().filter(move |fact| fact.kind == kind).map(|fact| label(&fact.symbol))
        };
        let spoken = rules.lines.iter().filter(|line| rules.interactions.contains_key(&line.owner));
        let packs = rules
            .packs
            .iter()
            .skip(1)
            .map(|pack| format!("{} {}", pack.name, pack.version))
            .collect();
        Self {
            setup: Setup {
                packs,
                fingerprint,
                scene: scene.into(),
                time_ms: time.as_millis() as u64,
            },
            seeds: BTreeSet::new(),
            interactions: zeros(rules.interactions.keys().map(label)),
            intents: zeros(rules.intents.keys().map(label)),
            outcomes: zeros(
                [Outcome::Positive, Outcome::Neutral, Outcome::Negative]
                    .iter()
                    .map(Outcome::to_string),
            ),
            emotions: zeros(rules.emotions.keys().map(label)),
            feelings: zeros(facts(FactKind::Feeling)),
            relations: zeros(facts(FactKind::Relation)),
            rumors: zeros(rules.rumors.keys().map(label)),
            repetition: Counts::new(),
            lines: zeros(spoken.map(|line| line_name(rules, line))),
            clauses: zeros(rules.clauses().map(|clause| clause_name(rules, clause))),
            ties: BTreeMap::new(),
            tellings: BTreeMap::new(),
            journeys: BTreeMap::new(),
            names: BTreeMap::new(),
            conversations: Vec::new(),
        }
    }

    pub fn merged(mut self, mut other: Self) -> Result<Self, String> {
        if self.setup != other.setup {
            return Err("it comes from other packs, another scene or another length of run".into());
        }
        if self.seeds.len() < other.seeds.len() {
            std::mem::swap(&mut self, &mut other);
        }
        if let Some(seed) = other.seeds.iter().find(|seed| self.seeds.contains(seed)) {
            return Err(format!("seed {seed} would be counted twice"));
        }
        if other.seeds.first().is_some_and(|seed| Some(seed) < self.seeds.first()) {
            self.conversations = other.conversations;
        }
        self.seeds.extend(other.seeds);
        self.names.extend(other.names);
        self.interactions.add(other.interactions);
        self.intents.add(other.intents);
        self.outcomes.add(other.outcomes);
        self.emotions.add(other.emotions);
        self.feelings.add(other.feelings);
        self.relations.add(other.relations);
        self.rumors.add(other.rumors);
        self.repetition.add(other.repetition);
        self.lines.add(other.lines);
        self.clauses.add(other.clauses);
        self.ties.add(other.ties);
        self.tellings.add(other.tellings);
        self.journeys.add(other.journeys);
        Ok(self)
    }
}

pub fn clause_name(rules: &Rules, clause: &Clause) -> String {
    format!(
        "{}  {}",
        rules.location(clause.origin),
        clause.text.split_whitespace().collect::<Vec<_>>().join(" ")
    )
}

pub fn line_name(rules: &Rules, line: &Line) -> String {
    let parts = line.wordings.iter().take(1).flat_map(|wording| &wording.parts);
    let text: String =
        parts.map(|part| if let Part::Text(text) = part { text } else { "{...}" }).collect();
    format!("{}  {text}", rules.location(line.origin))
}
