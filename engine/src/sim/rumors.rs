//! How rumors start, spread, fade and are found out.

use std::cmp::Reverse;

use super::Sim;
use super::cascade::Job;
use super::fallout::keep_latest;
use super::overrun::STEPS_PER_EFFECT;
use crate::Number;
use crate::chance::{Purpose, generator, happens};
use crate::eval::Situation;
use crate::event::{Hearsay, RumorStep, RumorView, What};
use crate::graph::Slot;
use crate::number::{ONE, multiply};
use crate::pack::{Reach, Reaction, Setting};
use crate::rules::{Rules, Symbol};
use crate::state::{Argument, CharacterId, Heard, PlaceId, Rumor, RumorId};

const NOBODY: CharacterId = CharacterId::NOBODY;

impl Rumor {
    fn fade(&mut self, rules: &Rules) {
        self.interest =
            multiply(self.interest, ONE - rules.constant(Setting::RumorFade).clamp(0, ONE));
    }
}

impl Sim<'_> {
    pub fn start_rumor(
        &mut self,
        kind: Symbol,
        arguments: &[i64],
        reach: Reach<PlaceId>,
        liar: CharacterId,
    ) -> Option<Rumor> {
        let typed = self.rules.rumors.get(&kind)?.parameters.iter().zip(arguments);
        let arguments = typed.map(|(parameter, &raw)| Argument {
            ty: parameter.ty,
            raw: parameter.ty.range().clamp(raw),
        });
        self.state.rumors_started = self.state.rumors_started % i32::MAX as u32 + 1;
        let id = RumorId::from_bits(self.state.rumors_started);
        let rumor = Rumor { id, kind, arguments: arguments.collect(), interest: ONE, liar };

        let (origin, mut places) = match reach {
            Reach::At(place) => (place, Vec::new()),
            Reach::Near(place) => (
                place,
                self.state.place(place).into_iter().flat_map(|it| it.roads.clone()).collect(),
            ),
            Reach::Everywhere => (PlaceId::NOWHERE, self.state.place_ids().collect()),
        };
        places.push(origin);
        for place in places {
            let held = self.state.place(place).map_or(0, |place| place.rumors.len());
            if !self.spend(STEPS_PER_EFFECT + 4 * held) {
                break;
            }
            self.lodge(place, &rumor);
        }
        self.learn(liar, id, true);
        self.announce(origin, RumorStep::Started, &rumor, [liar, NOBODY]);
        Some(rumor)
    }

    /// Gives a place a rumor, and says whether that is news to it. Of two that say the same, the
    /// newer stays.
    fn lodge(&mut self, at: PlaceId, rumor: &Rumor) -> bool {
        let cap = self.rules.cap(Setting::MaxPlaceRumors);
        let is_about_living = self.state.is_about_the_living(rumor);
        let Some(place) = self.state.place_mut(at) else { return false };
        let says_the_same = |held: &Rumor| {
            (held.kind, &held.arguments, held.liar) == (rumor.kind, &rumor.arguments, rumor.liar)
        };
        if !is_about_living
            || place.refuted.contains(&rumor.id)
            || place.rumors.iter().any(|held| says_the_same(held) && held.id >= rumor.id)
        {
            return false;
        }
        place.rumors.retain(|held| !says_the_same(held));
        place.rumors.push(rumor.clone());
        place.rumors.sort_by_key(|held| Reverse((held.interest, held.id)));
        place.rumors.truncate(cap);
        let is_kept = place.rumors.iter().any(|held| held.id == rumor.id);
        for subject in rumor.characters().filter(|_| is_kept) {
            self.state.note_talk_of(subject, at);
        }
        is_kept
    }

    /// Says whether it is news to them.
    fn learn(&mut self, who: CharacterId, rumor: RumorId, believed: bool) -> bool {
        let cap = self.rules.cap(Setting::MaxKnownRumors);
        let unaware =
            self.state.character_mut(who).filter(|character| character.believes(rumor).is_none());
        unaware
            .map(|character| keep_latest(&mut character.heard, Heard { rumor, believed }, cap))
            .is_some()
    }

    pub(super) fn tell(&mut self, teller: CharacterId, hearer: CharacterId, situation: &Situation) {
        let (Some(rumor), Some(listener)) = (situation.rumor(), self.state.character(hearer))
        else {
            return;
        };
        let (place, mut generator) = (listener.place, generator(situation.seed));
        let heard = situation.clone().with(Slot::ME, hearer.raw()).with(Slot::YOU, teller.raw());
        let believed = happens(&mut generator, self.setting(&heard, Setting::Credence));
        let is_news = self.learn(hearer, rumor.id, believed);
        self.learn(teller, rumor.id, true);
        let (step, reaction) = match (is_news, believed) {
            (false, _) => (RumorStep::Repeated, None),
            (true, true) => (RumorStep::Believed, Some(Reaction::Hearing)),
            (true, false) => (RumorStep::Doubted, Some(Reaction::Doubting)),
        };
        self.announce(place, step, rumor, [teller, hearer]);
        if let Some(reaction) = reaction {
            self.cascade.push(Job::Rumor { reaction, rumor: rumor.clone(), hearer, teller });
        }
        let mut local = self.state.place_mut(place).into_iter().flat_map(|place| &mut place.rumors);
        if let Some(held) = local.find(|held| held.id == rumor.id) {
            held.fade(self.rules);
        }
    }

    pub(super) fn expose(&mut self, by: CharacterId, situation: &Situation) {
        let (cap, id) = (self.rules.cap(Setting::MaxKnownRumors), situation.place());
        let Some(rumor) = situation.rumor().filter(|rumor| rumor.liar != NOBODY) else { return };
        let Some(place) =
            self.state.place_mut(id).filter(|place| !place.refuted.contains(&rumor.id))
        else {
            return;
        };
        place.rumors.retain(|held| held.id != rumor.id);
        keep_latest(&mut place.refuted, rumor.id, cap.max(1));
        let cast = place.cast.clone();
        self.announce(id, RumorStep::Exposed, rumor, [by, NOBODY]);
        for hearer in cast {
            let Some(character) = self.state.character_mut(hearer) else { continue };
            character.carried.retain(|carried| carried.id != rumor.id);
            if hearer != rumor.liar && character.believes(rumor.id).is_some() {
                self.cascade.push(Job::Rumor {
                    reaction: Reaction::Exposing,
                    rumor: rumor.clone(),
                    hearer,
                    teller: by,
                });
            }
        }
    }

    /// A party that leaves takes the rumors that appeal most to its leader.
    pub(super) fn take_rumors_along(&mut self, leader: CharacterId, from: PlaceId) {
        let mut situation = Situation::at(from).with(Slot::ME, leader.raw());
        self.reseed(&mut situation, Purpose::Cycle);
        let mut rumors =
            self.state.place(from).map(|place| place.rumors.clone()).unwrap_or_default();
        let appeal = self.rules.setting(Setting::RumorAppeal);
        let mut session = self.open(&situation);
        rumors.sort_by_cached_key(|rumor| {
            session.bind(Slot::RUMOR, rumor.id.raw());
            Reverse(session.value(appeal))
        });
        rumors.truncate(self.rules.cap(Setting::MaxPartyRumors));
        if let Some(character) = self.state.character_mut(leader) {
            character.carried = rumors;
        }
    }

    /// Leaving a rumor counts as a telling, so news grows weaker as it travels.
    pub(super) fn leave_rumors(&mut self, leader: CharacterId, place: PlaceId) {
        let carried = self.state.character_mut(leader).map(|it| std::mem::take(&mut it.carried));
        for mut rumor in carried.into_iter().flatten() {
            rumor.fade(self.rules);
            if self.lodge(place, &rumor) {
                self.announce(place, RumorStep::Carried, &rumor, [leader, NOBODY]);
            }
        }
    }

    pub fn view_rumor(&mut self, rumor: &Rumor, place: PlaceId) -> RumorView {
        let mut situation = Situation::at(place);
        situation.seed = rumor.id.raw() as u64;
        RumorView {
            id: rumor.id,
            topic: self.rules.names.label(rumor.kind).clone(),
            text: self.render_rumor(rumor, &situation),
            interest: Number::from_raw(rumor.interest),
            is_lie: rumor.liar != NOBODY,
        }
    }

    fn announce(
        &mut self,
        place: PlaceId,
        step: RumorStep,
        rumor: &Rumor,
        parties: [CharacterId; 2],
    ) {
        let ([teller, hearer], rumor) =
            (parties.map(|id| self.state.who(id)), self.view_rumor(rumor, place));
        self.tell_game(place, What::Rumor(Hearsay { step, rumor, teller, hearer }));
    }
}
