//! Refuses a state that no world could have reached. Anyone can forge a checksum, and the engine
//! trusts its state. What depends on the rules, such as ranges, is mended by the later steps.

use std::collections::BTreeSet;

use crate::TICK_MS;
use crate::graph::Range;
use crate::limits::{
    MAX_CAST, MAX_CHARACTERS, MAX_HISTORY, MAX_KEPT, MAX_QUEUED_EVENTS, MAX_TIME_MS,
};
use crate::number::ONE;
use crate::pack::MAX_LOCALS;
use crate::state::{Character, CharacterId, Exchange, Place, PlaceId, Rumor, State};

type Checked = Result<(), &'static str>;

/// Both clocks and a lifetime add up within it, and nothing that is worked out from it overflows.
pub(super) const MOMENTS: Range = Range::new(-4 * MAX_TIME_MS, 4 * MAX_TIME_MS);
const SHARE: Range = Range::new(0, ONE);
/// No world counts so far, and none that starts here counts on to an overflow.
const MAX_COUNT: u64 = 1 << 62;

fn ensure(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn are_distinct<T: Ord>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = BTreeSet::new();
    items.all(|item| seen.insert(item))
}

pub(super) fn check(state: &State) -> Checked {
    check_time(state)?;
    ensure(state.characters.is_sound(), "its characters' ids do not add up")?;
    let characters = || state.characters.iter().map(|(_, character)| character);
    let exchanges = || state.places.iter().flat_map(|place| &place.exchanges);
    ensure(state.places.len() <= MAX_CHARACTERS, "it has too many places")?;
    ensure(are_distinct(characters().map(|it| &it.key)), "two characters share an id")?;
    ensure(are_distinct(state.places.iter().map(|it| &it.key)), "two places share an id")?;
    ensure(are_distinct(exchanges().map(|it| it.id)), "two exchanges share an id")?;
    ensure(state.player.is_none_or(|id| state.character(id).is_some()), "its player is dead")?;
    ensure(state.live.iter().all(|&id| state.place(id).is_some()), "a live place is missing")?;
    ensure(
        state.outbox.events.len() <= MAX_QUEUED_EVENTS
            && state.outbox.dropped.max(state.exchanges_started) <= MAX_COUNT,
        "it counts too many events or exchanges",
    )?;

    state.characters.iter().try_for_each(|(id, it)| check_character(state, id, it))?;
    state.place_ids().zip(&state.places).try_for_each(|(id, it)| check_place(state, id, it))?;
    state.orphans.rumors.iter().try_for_each(|(_, rumor)| check_rumor(rumor))?;
    // Each member of a cast, and each party to an exchange, has been seen to agree.
    let seated: usize = state.places.iter().map(|place| place.cast.len()).sum();
    let placed = characters().filter(|it| it.place != PlaceId::NOWHERE).count();
    ensure(seated == placed, "someone is missing from the cast of their place")?;
    let busy = characters().filter(|it| it.exchange.is_some()).count();
    ensure(busy == 2 * exchanges().count(), "someone is busy with no exchange")
}

fn check_time(state: &State) -> Checked {
    let (clock, elapsed) = (&state.clock, Range::new(0, MAX_TIME_MS + TICK_MS));
    ensure(
        elapsed.contains(clock.talk)
            && elapsed.contains(clock.calendar)
            && (MOMENTS.low..=0).contains(&clock.start)
            && clock.spare_nanos < TICK_MS as u64 * 1_000_000,
        "a clock is out of range",
    )?;
    let past = Range::new(MOMENTS.low, clock.now());
    let is_history = |changes: &Vec<(i64, bool)>| {
        changes.len() <= 2 * MAX_HISTORY
            && changes.is_sorted()
            && changes.iter().all(|(since, _)| past.contains(*since))
    };
    ensure(state.histories.values().all(is_history), "a history is out of order")?;
    ensure(
        state.expiries.values().all(|&at| MOMENTS.contains(at))
            && state.watched_since.values().all(|&since| past.contains(since)),
        "a time is out of range",
    )
}

fn check_character(state: &State, id: CharacterId, character: &Character) -> Checked {
    let Character { acquaintances, ties, exchanges, memorable, heard, carried, emotions, .. } =
        character;
    ensure(
        acquaintances.keys().all(|&other| other != id && state.character(other).is_some())
            && ties.keys().all(|(_, other)| acquaintances.contains_key(other)),
        "a tie leads to nobody",
    )?;
    let lengths = [exchanges.len(), memorable.len(), heard.len(), carried.len(), emotions.len()];
    ensure(lengths.iter().all(|&length| length <= MAX_KEPT), "someone remembers too much")?;
    ensure(emotions.iter().all(|felt| SHARE.contains(felt.peak)), "an emotion is out of range")?;
    carried.iter().try_for_each(check_rumor)
}

fn check_place(state: &State, id: PlaceId, place: &Place) -> Checked {
    let Place { cast, roads, rumors, refuted, record, recent_lines, .. } = place;
    ensure(
        cast.len() <= MAX_CAST
            && are_distinct(cast.iter())
            && cast.iter().all(|&member| state.place_of(member) == id),
        "a cast has someone who is not there",
    )?;
    ensure(roads.iter().all(|&to| to != id && state.place(to).is_some()), "a road leads nowhere")?;
    let lengths = [rumors.len(), refuted.len(), record.len(), recent_lines.len()];
    ensure(lengths.iter().all(|&length| length <= MAX_KEPT), "a place remembers too much")?;
    rumors.iter().try_for_each(check_rumor)?;
    place.exchanges.iter().try_for_each(|exchange| check_exchange(state, id, exchange))
}

fn check_exchange(state: &State, place: PlaceId, exchange: &Exchange) -> Checked {
    let Exchange { id, initiator, receiver, .. } = *exchange;
    let takes_part =
        |who| state.character(who).is_some_and(|it| (it.place, it.exchange) == (place, Some(id)));
    ensure(
        exchange.place == place
            && state.live.contains(&place)
            && initiator != receiver
            && [initiator, receiver].into_iter().all(takes_part),
        "an exchange lacks a party",
    )?;
    ensure(
        id.0 <= state.exchanges_started
            && MOMENTS.contains(exchange.due)
            && exchange.rolls.len() <= MAX_LOCALS.into()
            && exchange.scores.iter().all(|&score| Range::NUMBER.contains(score)),
        "an exchange is out of range",
    )?;
    exchange.rumor.iter().try_for_each(check_rumor)
}

fn check_rumor(rumor: &Rumor) -> Checked {
    ensure(
        Range::ROLE.contains(rumor.id.raw())
            && SHARE.contains(rumor.interest)
            && rumor.arguments.len() <= MAX_LOCALS.into(),
        "a rumor is out of range",
    )
}
