//! Starts, suspends and resumes look-backs as the rules that make them come and go.

use super::dictionary::watched;
use super::report::{NoteKind, Tally};
use crate::rules::{Fact, Rules, Symbol, Test};
use crate::state::{Cell, State};

/// Before any moment of any world.
const ALWAYS: i64 = super::check::MOMENTS.low;

/// Lists the old rules' look-backs in the state, so that they are renumbered with it.
pub(super) fn enlist(state: &mut State, watched: Vec<(Symbol, Test)>) {
    for watch in watched {
        state.watched_since.entry(watch).or_insert(ALWAYS);
    }
}

pub(super) fn refit(
    state: &mut State,
    rules: &Rules,
    old_defaults: &[(Symbol, i64)],
    tally: &mut Tally,
) {
    // A history holds only departures from the default, so it says nothing under another.
    for (fact, old) in old_defaults.iter().filter_map(|&(it, old)| Some((rules.fact(it)?, old))) {
        let flipped = |test: &Test| test.passes(old) != test.passes(fact.default);
        for test in fact.watches.iter().map(|watch| watch.test).filter(flipped) {
            state.watched_since.remove(&(fact.symbol, test));
        }
    }
    for watch in watched(rules) {
        match state.watched_since.get(&watch) {
            Some(&ALWAYS) => _ = state.watched_since.remove(&watch),
            Some(_) => {}
            None => {
                state.watched_since.insert(watch, state.clock.now());
                tally.add(NoteKind::LookBackStarted, rules.names.name(watch.0), 1);
            }
        }
    }

    let stored = state.cells(rules).filter_map(|cell| Some((cell, rules.fact(cell.fact)?)));
    let tests = stored.flat_map(|(cell, fact)| fact.watches.iter().map(move |it| (cell, it.test)));
    for (cell, test) in Vec::from_iter(tests.chain(state.histories.keys().copied())) {
        if let Some(fact) = rules.fact(cell.fact) {
            bring_up_to_date(state, fact, cell, test);
        }
    }
}

/// While no rule looks back on a test, nobody records it, so it counts as not holding.
fn bring_up_to_date(state: &mut State, fact: &Fact, cell: Cell, test: Test) {
    let is_watched = fact.watches.iter().any(|watch| watch.test == test);
    let holds = is_watched && test.passes(state.unless_orphaned(fact, state.stored(fact, cell)));
    let held =
        |changes: &[(i64, bool)]| changes.last().map_or(test.passes(fact.default), |it| it.1);
    if holds != held(state.histories.get(&(cell, test)).map_or(&[], Vec::as_slice)) {
        let (now, changes) = (state.clock.now(), state.histories.entry((cell, test)).or_default());
        changes.pop_if(|(since, _)| *since >= now);
        if holds != held(changes) {
            changes.push((now, holds));
        }
    }
}
