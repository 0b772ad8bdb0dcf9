//! Makes a state fit rules that it was not made under.

use std::cmp::Reverse;
use std::mem::take;

use super::dictionary::{Content, Dictionary, parameters};
use super::look_backs;
use super::renumber::Renumbering;
use super::report::{LoadReport, NoteKind, Tally};
use super::values::Arrears;
use crate::event::Breach;
use crate::limits::MAX_KEPT;
use crate::pack::Name;
use crate::rules::{Rules, Symbol};
use crate::sim::Sim;
use crate::state::{Argument, Exchange, Of, Rumor, Stage, State, Waiting};

/// Under the rules that `content` describes, every step here leaves the state as it is.
pub(super) fn refit(sim: &mut Sim<'_>, content: Content) -> LoadReport {
    let Content { meanings, watched, mut texts, .. } = content;
    let (rules, state, mut tally) = (sim.rules, &mut *sim.state, Tally::default());
    texts.retain(|id, _| !rules.texts.contains_key(id));
    state.texts.by_id.append(&mut texts);
    look_backs::enlist(state, watched);

    let old = Dictionary::new(meanings, state);
    let renumbering = Renumbering::new(rules, &old);
    let arrears = Arrears::assess(&renumbering, state, &mut tally);
    renumbering.apply(state, &mut tally);
    sort_out_rumors(state, rules, &mut tally);
    keep_promises(state, rules);
    state.rebuild_indexes();
    // What ran out while it was orphaned. What runs out just now is the next tick's, as ever.
    state.expire(rules, state.clock.now() - 1);
    look_backs::refit(state, rules, &arrears.old_defaults, &mut tally);

    break_off_misfits(sim, &mut tally);
    turn_out_surplus(sim, &mut tally);
    arrears.settle(sim, &mut tally);
    tally.into_report()
}

fn name<'a>(state: &'a State, rules: &'a Rules, symbol: Symbol) -> &'a Name {
    state.orphans.get(symbol).map_or(rules.names.name(symbol), |meaning| &meaning.name)
}

/// Whether these are the arguments that a rumor or an interaction takes now.
fn arguments_fit(state: &State, rules: &Rules, owner: Symbol, arguments: &[Argument]) -> bool {
    let types = arguments.iter().map(|argument| argument.ty);
    parameters(rules, owner).is_some_and(|now| now.iter().map(|it| it.ty).eq(types))
        && !arguments.iter().any(|argument| state.orphans.include(argument.ty, argument.raw))
}

fn is_readable(state: &State, rules: &Rules, rumor: &Rumor) -> bool {
    rules.rumors.contains_key(&rumor.kind)
        && arguments_fit(state, rules, rumor.kind, &rumor.arguments)
}

fn rumors_of(state: &mut State, holder: Of) -> Option<&mut Vec<Rumor>> {
    match holder {
        Of::Place(id) => Some(&mut state.place_mut(id)?.rumors),
        Of::Character(id) => Some(&mut state.character_mut(id)?.carried),
        Of::World | Of::Pair(..) => None,
    }
}

/// Sets aside the rumors that the rules cannot read, and hands back those that they can again.
fn sort_out_rumors(state: &mut State, rules: &Rules, tally: &mut Tally) {
    let mut set_aside = take(&mut state.orphans.rumors);
    set_aside.retain(|(holder, rumor)| state.exists(*holder) && state.is_about_the_living(rumor));
    let (returning, mut set_aside): (Vec<_>, Vec<_>) =
        set_aside.into_iter().partition(|(_, rumor)| is_readable(state, rules, rumor));

    let carriers = state.characters.iter().map(|(id, _)| Of::Character(id));
    for holder in Vec::from_iter(state.place_ids().map(Of::Place).chain(carriers)) {
        for rumor in rumors_of(state, holder).map(take).into_iter().flatten() {
            if is_readable(state, rules, &rumor) {
                rumors_of(state, holder).into_iter().for_each(|held| held.push(rumor.clone()));
            } else {
                tally.add(NoteKind::Orphaned, name(state, rules, rumor.kind), 1);
                set_aside.push((holder, rumor));
            }
        }
    }
    for (holder, rumor) in returning {
        if let Some(held) = rumors_of(state, holder).filter(|held| held.len() < MAX_KEPT) {
            tally.add(NoteKind::Returned, rules.names.name(rumor.kind), 1);
            let rank = |rumor: &Rumor| Reverse((rumor.interest, rumor.id));
            held.insert(held.partition_point(|other| rank(other) < rank(&rumor)), rumor);
        }
    }
    state.orphans.rumors = set_aside;
}

/// The game will never confirm a change to what is no longer its fact, or to a value that is gone.
fn keep_promises(state: &mut State, rules: &Rules) {
    let orphans = &state.orphans;
    state.promised.retain(|cell, raw| {
        rules.fact(cell.fact).is_none_or(|fact| {
            fact.kind == crate::pack::FactKind::GameFact && !orphans.include(fact.ty, *raw)
        })
    });
}

fn can_go_on(state: &State, rules: &Rules, exchange: &Exchange) -> bool {
    let Some(interaction) = rules.interactions.get(&exchange.interaction) else { return false };
    let has_rumor = match &exchange.rumor {
        Some(rumor) => is_readable(state, rules, rumor),
        None => interaction.rumor.is_none() || exchange.took_effect,
    };
    has_rumor
        && state.orphans.get(exchange.intent).is_none()
        && arguments_fit(state, rules, exchange.interaction, &exchange.rolls)
}

fn break_off_misfits(sim: &mut Sim<'_>, tally: &mut Tally) {
    let (rules, talk) = (sim.rules, sim.state.clock.talk);
    let all = sim.state.places.iter().flat_map(|place| &place.exchanges);
    let misfits = all.filter(|exchange| !can_go_on(sim.state, rules, exchange));
    for (id, interaction) in Vec::from_iter(misfits.map(|it| (it.id, it.interaction))) {
        tally.add(NoteKind::BrokenOff, name(sim.state, rules, interaction), 1);
        sim.break_off(id, Breach::Content);
    }
    // A player who was to answer a line that is gone has nothing to choose from.
    for exchange in sim.state.places.iter_mut().flat_map(|place| &mut place.exchanges) {
        if let (Waiting::Player { .. }, Stage::Rejoinder { .. }) =
            (exchange.waiting, exchange.stage)
            && exchange.last_line.is_some_and(|key| !rules.line_keys.contains_key(&key))
        {
            (exchange.waiting, exchange.due) = (Waiting::Time, talk);
        }
    }
}

/// No trigger runs for those who leave: the rules cannot afford to run in such a crowd.
fn turn_out_surplus(sim: &mut Sim<'_>, tally: &mut Tally) {
    for id in sim.state.place_ids() {
        let Some(place) = sim.state.place(id) else { continue };
        let surplus = place.cast.len().saturating_sub(sim.rules.max_cast());
        if surplus > 0 {
            tally.add_place(NoteKind::TurnedOut, &place.key, surplus);
            let mut cast = place.cast.clone();
            cast.sort_by_key(|&who| Some(who) != sim.state.player);
            cast.into_iter().rev().take(surplus).for_each(|who| sim.leave(who));
        }
    }
}
