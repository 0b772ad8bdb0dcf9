//! Answers one lookup from the sparse state.

use rand::Rng;

use super::View;
use crate::DAY_MS;
use crate::chance::{generator, mix};
use crate::graph::{ANY, Lookup, Query, Recall, Window};
use crate::number::ONE;
use crate::pack::Property;
use crate::rules::Symbol;
use crate::state::{Cell, Character, CharacterId, PlaceId, Record, Rumor, RumorId};

impl<'a> View<'a> {
    /// Linking has checked the number of arguments.
    #[inline]
    pub(super) fn answer(&self, lookup: &Lookup, arguments: &[i64]) -> i64 {
        let Self { rules, state, .. } = self;
        match lookup.query {
            Query::Fact(fact) => self.in_table(lookup, arguments).unwrap_or_else(|| {
                rules.fact(fact).map_or(0, |fact| state.read(fact, Cell::new(fact, arguments)))
            }),
            Query::Belief(fact) => rules.fact(fact).map_or(0, |fact| {
                state.belief(
                    CharacterId::from_raw(arguments[0]),
                    fact,
                    Cell::new(fact, &arguments[1..]),
                )
            }),
            Query::Emotion(emotion) => self
                .character(arguments[0])
                .map_or(0, |who| who.intensity(emotion, state.clock.now())),
            Query::Property(property) => {
                lookup.range.clamp(self.property(property, arguments).unwrap_or(0))
            }
            Query::Character(ref key) => state.find_character(key).map_or(0, CharacterId::raw),
            Query::Place(ref key) => state.find_place(key).map_or(0, PlaceId::raw),
            Query::Tagged(tag) => {
                rules.tags.contains(&(Symbol::from_raw(arguments[0]), tag)).into()
            }
            Query::Times(ref recall) => self.times(recall, arguments) * ONE,
            Query::Was(ref windows) => self.was(windows, arguments).is_some().into(),
            Query::Random(salt) => {
                let skipped = 2 + usize::from(self.situation.is_seed_personal);
                let keys = arguments[skipped..].iter().map(|&key| key as u64);
                let (a, b) = (arguments[0], arguments[1]);
                generator(mix(self.situation.seed ^ salt, keys)).random_range(a.min(b)..=a.max(b))
            }
        }
    }

    /// Whether the arguments that every lane shares already make each answer 0. Most of what
    /// `times` asks about has not happened with anyone, which one look at the memory shows.
    pub(super) fn is_zero_for_all(&self, lookup: &Lookup, shared: &[Option<i64>]) -> bool {
        let (Query::Times(recall), Some(Some(_))) = (&lookup.query, shared.first()) else {
            return false;
        };
        let widened: [i64; 6] = std::array::from_fn(|at| shared[at].unwrap_or(ANY));
        self.times(&Recall { last: usize::MAX, ..*recall }, &widened) == 0
    }

    /// The table answers sooner than the sparse state, for those who are present.
    #[inline(always)]
    fn in_table(&self, lookup: &Lookup, arguments: &[i64]) -> Option<i64> {
        let (table, column) = (self.table?, lookup.column?);
        let seat = |raw| self.state.seat(self.place, CharacterId::from_raw(raw));
        let (row, seat) = match *arguments {
            [who] => (table.own_row(column), seat(who)?),
            [a, b] => (table.pair_row(lookup.is_flag, column, seat(a)?, false), seat(b)?),
            _ => return None,
        };
        Some(table.get(lookup.is_flag, row, seat))
    }

    fn character(&self, raw: i64) -> Option<&'a Character> {
        self.state.character(CharacterId::from_raw(raw))
    }

    fn rumor(&self, raw: i64) -> Option<&'a Rumor> {
        let local = self.state.place(self.place).map_or(&[][..], |place| &place.rumors);
        self.state.meter.spend(local.len() / 4);
        self.situation.rumor().into_iter().chain(local).find(|rumor| rumor.id.raw() == raw)
    }

    fn property(&self, property: Property, arguments: &[i64]) -> Option<i64> {
        let state = self.state;
        let alive = |id: CharacterId| state.character(id).map(|_| id.raw());
        let belief = || {
            let character = self.character(arguments[0])?;
            state.meter.spend(character.heard.len() / 4);
            character.believes(RumorId::from_raw(arguments[1]))
        };
        Some(match property {
            Property::Player => state.player?.raw(),
            Property::Day => state.clock.calendar / DAY_MS * ONE,
            Property::Place => self.character(arguments[0])?.place.raw(),
            Property::Energy => self.character(arguments[0])?.energy,
            Property::Idle => state
                .clock
                .now()
                .saturating_sub(self.character(arguments[0])?.idle_since)
                .saturating_mul(ONE / 1000),
            Property::Busy => self.character(arguments[0])?.exchange.is_some().into(),
            Property::Near => {
                let roads = &state.place(PlaceId::from_raw(arguments[0]))?.roads;
                roads.contains(&PlaceId::from_raw(arguments[1])).into()
            }
            Property::Knows => belief().is_some().into(),
            Property::Doubts => (belief() == Some(false)).into(),
            Property::RumorKind => self.rumor(arguments[0])?.kind.raw(),
            Property::Interest => self.rumor(arguments[0])?.interest,
            Property::Liar => alive(self.rumor(arguments[0])?.liar)?,
            Property::Subject => alive(self.rumor(arguments[0])?.characters().next()?)?,
        })
    }

    fn times(&self, recall: &Recall, arguments: &[i64]) -> i64 {
        let &[owner, by, to, interaction, about, outcome] = arguments else { return 0 };
        let Some(owner) = self.character(owner) else { return 0 };
        let wanted = [by, to, interaction, about, outcome];
        if recall.memorable {
            self.count(owner.memorable.iter().map(|(record, _)| record), recall, wanted)
        } else {
            self.count(owner.exchanges.iter(), recall, wanted)
        }
    }

    #[inline(always)]
    fn count<'r>(
        &self,
        records: impl ExactSizeIterator<Item = &'r Record>,
        recall: &Recall,
        [by, to, interaction, about, outcome]: [i64; 5],
    ) -> i64 {
        let (rules, mut left, mut count) = (self.rules, recall.last, 0);
        self.state.meter.spend(records.len() / 2);
        let fits = |wanted: i64, found: i64| (wanted == ANY) | (wanted == found);
        for record in records {
            let is_between = fits(by, record.initiator.raw()) & fits(to, record.receiver.raw());
            if is_between & (left > 0) & fits(interaction, record.interaction.raw()) {
                count += i64::from(
                    fits(about, record.about.raw())
                        && fits(outcome, rules.builtin.outcome(Some(record.outcome)))
                        && self.state.clock.now().saturating_sub(record.at) <= recall.within_ms
                        && recall
                            .tag
                            .is_none_or(|tag| rules.tags.contains(&(record.interaction, tag))),
                );
            }
            left = left.saturating_sub(is_between.into());
        }
        count
    }

    /// `Some` if each look-back has a match later than those before were set.
    fn was(&self, windows: &[Window], arguments: &[i64]) -> Option<Option<i64>> {
        windows.iter().zip(arguments.chunks(2)).try_fold(None, |after, (window, subjects)| {
            let fact = self.rules.fact(window.fact)?;
            let set = self.state.earliest_match(fact, Cell::new(fact, subjects), window, after)?;
            Some(set.max(after))
        })
    }
}
