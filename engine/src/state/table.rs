//! A place's cast by column: flags as bit rows and numbers as vectors, one lane for each seat.

use super::{CharacterId, PlaceId, State};
use crate::eval::{Group, LANES};
use crate::pack::Type;
use crate::rules::{Fact, Rules, Symbol};

/// Everything is laid out in groups of [`LANES`] seats: a byte of flags, or a vector of numbers.
#[derive(Debug, Clone)]
pub(crate) struct Table {
    pub size: usize,
    /// Groups in one row.
    pub width: usize,
    pub ids: Vec<Group<i32>>,
    /// The rows of the facts that each character has; then, for each pair fact, a row for each
    /// first subject and a row for each second.
    pub flags: Vec<u8>,
    pub numbers: Vec<Group<i32>>,
    own_flags: usize,
    own_numbers: usize,
}

impl Table {
    fn new(rules: &Rules, size: usize) -> Self {
        let (columns, width) = (&rules.columns, size.div_ceil(LANES));
        let defaults = |own: &[Symbol], pair: &[Symbol]| -> Vec<(i64, usize)> {
            let default = |fact: &Symbol| rules.fact(*fact).map_or(0, |fact| fact.default);
            let own = own.iter().map(|fact| (default(fact), width));
            own.chain(pair.iter().map(|fact| (default(fact), 2 * size * width))).collect()
        };
        let (mut flags, mut numbers) = (Vec::new(), Vec::new());
        for (default, groups) in defaults(&columns.own_flags, &columns.pair_flags) {
            flags.resize(flags.len() + groups, if default == 0 { 0 } else { u8::MAX });
        }
        for (default, groups) in defaults(&columns.own_numbers, &columns.pair_numbers) {
            numbers.resize(numbers.len() + groups, Group::splat(default));
        }
        let (own_flags, own_numbers) = (columns.own_flags.len(), columns.own_numbers.len());
        Self {
            size,
            width,
            ids: vec![Group::splat(0); width],
            flags,
            numbers,
            own_flags,
            own_numbers,
        }
    }

    /// The first group of a fact that each character has.
    #[inline]
    pub fn own_row(&self, column: u32) -> usize {
        column as usize * self.width
    }

    /// The first group of the row in which `seat` is a pair fact's first subject, or its second.
    #[inline]
    pub fn pair_row(&self, is_flag: bool, column: u32, seat: usize, is_second: bool) -> usize {
        let own = if is_flag { self.own_flags } else { self.own_numbers };
        (own + (2 * column as usize + usize::from(is_second)) * self.size + seat) * self.width
    }

    #[inline]
    pub fn get(&self, is_flag: bool, row: usize, seat: usize) -> i64 {
        let (group, lane) = (row + seat / LANES, seat % LANES);
        if is_flag {
            (self.flags[group] >> lane & 1).into()
        } else {
            self.numbers[group].0[lane].into()
        }
    }

    fn set(&mut self, fact: &Fact, first: usize, second: Option<usize>, value: i64) {
        let (Some(column), is_flag) = (fact.column, fact.ty == Type::Bool) else { return };
        let lanes = match second {
            None => [Some((self.own_row(column), first)), None],
            Some(second) => [
                Some((self.pair_row(is_flag, column, first, false), second)),
                Some((self.pair_row(is_flag, column, second, true), first)),
            ],
        };
        for (row, seat) in lanes.into_iter().flatten() {
            let (group, lane) = (row + seat / LANES, seat % LANES);
            if is_flag {
                self.flags[group] = self.flags[group] & !(1 << lane) | u8::from(value != 0) << lane;
            } else {
                self.numbers[group].0[lane] = value as i32;
            }
        }
    }
}

impl State {
    /// Builds a place's table, unless it has one.
    pub fn lay_table(&mut self, rules: &Rules, id: PlaceId) {
        let Some(place) = self.place(id).filter(|place| place.table.is_none()) else { return };
        let cast = place.cast.clone();
        let mut table = Table::new(rules, cast.len());
        for (seat, &member) in cast.iter().enumerate() {
            table.ids[seat / LANES].0[seat % LANES] = member.raw() as i32;
            if let Some(character) = self.character_mut(member) {
                character.seat = seat;
            }
        }
        for character in cast.iter().filter_map(|&member| self.character(member)) {
            let own = character.values.iter().map(|(&fact, &value)| (fact, None, value));
            let ties = character.ties.iter().filter_map(|(&(fact, other), &value)| {
                Some((fact, Some(self.seat(id, other)?), value))
            });
            for (fact, second, value) in own.chain(ties) {
                if let Some(fact) = rules.fact(fact) {
                    table.set(fact, character.seat, second, self.unless_orphaned(fact, value));
                }
            }
        }
        if let Some(place) = self.place_mut(id) {
            place.table = Some(table);
        }
    }

    /// Where someone sits in a place that has a table.
    #[inline]
    pub fn seat(&self, place: PlaceId, who: CharacterId) -> Option<usize> {
        self.character(who)
            .filter(|character| character.place == place)
            .map(|character| character.seat)
    }

    /// Copies a written value into the table of the place where its subjects are.
    pub(super) fn mirror(
        &mut self,
        fact: &Fact,
        first: CharacterId,
        second: Option<CharacterId>,
        value: i64,
    ) {
        let place = self.place_of(first);
        let (Some(first), second) =
            (self.seat(place, first), second.map(|second| self.seat(place, second)))
        else {
            return;
        };
        if second != Some(None)
            && let Some(table) = self.place_mut(place).and_then(|place| place.table.as_mut())
        {
            table.set(fact, first, second.flatten(), value);
        }
    }
}
