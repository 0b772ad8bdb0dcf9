//! Intents, interactions and `everyone`.

use cif_engine::pack::{self, Change, Expression as Node, Moment, Outcome, Role, Space};

use super::Compiler;
use super::context::{Sees, every, optional};
use super::items::Item;
use crate::Extent;
use crate::symbols::{Meaning, Referent, SymbolId};
use crate::syntax::{Binder, Effect, Expression, InteractionPart, Side, Word};

const MOMENTS: [(&str, Moment); 6] = [
    ("opening", Moment::Opening),
    ("reply", Moment::Reply),
    ("positive", Moment::Finish(Some(Outcome::Positive))),
    ("neutral", Moment::Finish(Some(Outcome::Neutral))),
    ("negative", Moment::Finish(Some(Outcome::Negative))),
    ("finish", Moment::Finish(None)),
];

impl Compiler<'_> {
    pub(super) fn intent(&mut self, strengths: &[(Word, Expression)]) -> Option<pack::Intent> {
        self.context.sees = Sees::PAIR;
        let mut intent = pack::Intent::default();
        every(strengths.iter().map(|(word, formula)| {
            let ways = [("personality", true), ("feelings", false)];
            let way = self.one_of((&word.text, word.extent), "a way to draw an intent", ways);
            let formula = self.amount(formula)?;
            let slot = if way? { &mut intent.by_personality } else { &mut intent.by_feelings };
            self.once(slot, formula, word.extent)
        }))?;
        Some(intent)
    }

    pub(super) fn interaction(
        &mut self,
        item: &Item<'_>,
        symbol: SymbolId,
        parts: &[(InteractionPart, Extent)],
    ) -> Option<pack::Interaction> {
        let extends = item.change == Change::Extend;
        let about = parts.iter().find_map(|(part, _)| match part {
            InteractionPart::About { role, .. } => Some(role.name.text.clone()),
            _ => None,
        });
        self.symbols[symbol]
            .meaning
            .change(item.change, Meaning::Interaction { about, rolls: Vec::new() });
        self.name_third_party(symbol);
        self.context.sees = Sees::SCORING;
        let mut built = pack::Interaction::default();
        if let Some(condition) = (!extends).then(|| self.of_culture(Role::Me)).flatten() {
            let culture = self.context.culture?;
            self.own_cultures.insert(symbol, culture);
            let text = format!("me.culture is {}", self.symbols[culture].name.text);
            let span = self.span(item.extent(self.file().source.text()));
            built.requirements.push(pack::Requirement { condition, text, span });
        }
        // Whoever answers a culture's own interaction is scored by it, whatever their culture.
        self.context.culture = self.context.culture.filter(|_| extends);
        let is_roll =
            |(part, _): &&(InteractionPart, Extent)| matches!(part, InteractionPart::Roll(..));
        let ordered =
            parts.iter().filter(is_roll).chain(parts.iter().filter(|part| !is_roll(part)));
        every(ordered.map(|(part, extent)| {
            self.check_extension(item, part, *extent)?;
            self.scoped(|this| this.interaction_part(symbol, &mut built, part, *extent))
        }))?;
        Some(built)
    }

    pub(super) fn name_third_party(&mut self, interaction: SymbolId) {
        if let Meaning::Interaction { about: Some(about), .. } = &self.symbols[interaction].meaning
        {
            self.context.about = Some((about.clone(), interaction));
        }
    }

    fn check_extension(
        &mut self,
        item: &Item<'_>,
        part: &InteractionPart,
        extent: Extent,
    ) -> Option<()> {
        let (message, help) = match part {
            InteractionPart::Roll(..) if item.change == Change::Extend => (
                "an `extend` cannot add a `roll`",
                "draw the value with `let` in an effect, or `replace` the interaction",
            ),
            InteractionPart::Tags(_)
            | InteractionPart::About { .. }
            | InteractionPart::Rumor { .. }
                if self.context.culture.is_some() =>
            {
                (
                    "this part of an interaction is the same in every culture",
                    "move it out of the culture",
                )
            }
            _ => return Some(()),
        };
        self.refuse(extent, "bad-change", message, help)
    }

    fn interaction_part(
        &mut self,
        symbol: SymbolId,
        built: &mut pack::Interaction,
        part: &InteractionPart,
        extent: Extent,
    ) -> Option<()> {
        let span = self.span(extent);
        match part {
            InteractionPart::Tags(tags) => built.tags.extend(self.names_in(tags, Space::Tag)?),
            InteractionPart::Requires(test) => {
                let mut condition = self.condition(test)?;
                if let Some(applies) = self.of_culture(Role::Me) {
                    let exempt = self.add(Node::Not(applies));
                    condition = self.add(Node::Any(vec![exempt, condition]));
                }
                let (text, span) = (self.file().written(test.extent), self.span(test.extent));
                built.requirements.push(pack::Requirement { condition, text, span });
            }
            InteractionPart::About { role, when, best } => {
                let about = self.about(symbol, role, when, best)?;
                self.once(&mut built.about, about, extent)?;
            }
            InteractionPart::Rumor { asked, when } => {
                let choice = pack::RumorChoice { asked: *asked, when: self.when(when)? };
                self.once(&mut built.rumor, choice, extent)?;
            }
            InteractionPart::Roll(name, value) => built.rolls.push(self.roll(symbol, name, value)?),
            InteractionPart::Scoring(side, clauses) => {
                let clauses = self.clauses(symbol, Some(*side), clauses)?;
                let list = if *side == Side::Initiator {
                    &mut built.initiator
                } else {
                    &mut built.receiver
                };
                list.extend(clauses);
            }
            InteractionPart::Thresholds(lower, upper) => {
                let ((lower, upper), when) = (self.range(lower, upper)?, self.of_culture(Role::Me));
                let mut slot = built.thresholds.pop();
                self.once(&mut slot, pack::Thresholds { when, lower, upper, span }, extent)?;
                built.thresholds.extend(slot);
            }
            InteractionPart::On(moment, effects) => {
                built.effects.push(self.moment(symbol, moment, effects)?)
            }
        }
        Some(())
    }

    fn about(
        &mut self,
        symbol: SymbolId,
        role: &Binder,
        when: &Option<Expression>,
        best: &Option<Expression>,
    ) -> Option<pack::About> {
        let (named, noted) = (self.context.about.take(), self.occurrences.len());
        let binder = self.binder(&Binder { other: true, ..role.clone() });
        let (when, best) = (self.when(when), optional(best, |best| self.amount(best)));
        self.context.about = named;
        self.rename_referent(noted, role.name.extent, Referent::About(symbol));
        if role.is_place {
            let message = "an interaction is about a character, not a place";
            return self.refuse(role.extent, "wrong-type", message, "");
        }
        Some(pack::About {
            search: pack::Search { binders: vec![binder?], when: when? },
            best: best?,
        })
    }

    /// Makes the occurrences of a local, from the `noted`th on, those of something that other
    /// declarations can name too.
    pub(super) fn rename_referent(&mut self, noted: usize, local: Extent, referent: Referent) {
        let (file, recent) = (self.context.file, self.occurrences[noted..].iter_mut());
        for occurrence in
            recent.filter(|it| it.file == file && it.referent == Referent::Local(local))
        {
            occurrence.referent = referent;
        }
    }

    fn roll(&mut self, symbol: SymbolId, name: &Word, value: &Expression) -> Option<pack::Roll> {
        self.context.sees |= Sees::CHANCE;
        self.bind_slots(symbol);
        let (value, ty) = self.value(value, None).unzip();
        let (noted, slot) =
            (self.occurrences.len(), Referent::Slot(symbol, self.context.locals.len()));
        let bound = self.bind(name, ty, false);
        self.rename_referent(noted, name.extent, slot);
        if let Meaning::Interaction { rolls, .. } = &mut self.symbols[symbol].meaning {
            rolls.push((name.text.clone(), ty));
        }
        let parameter =
            pack::Parameter { name: name.text.clone(), ty: self.pack_type(bound.and(ty)?) };
        Some(pack::Roll { parameter, value: value? })
    }

    fn moment(
        &mut self,
        symbol: SymbolId,
        word: &Word,
        effects: &[Effect],
    ) -> Option<(Moment, pack::BlockId)> {
        let moment = self.one_of((&word.text, word.extent), "a moment of an exchange", MOMENTS);
        self.context.sees = Sees::EFFECTS;
        self.context.sees.set(Sees::OUTCOME, moment != Some(Moment::Opening));
        self.bind_slots(symbol);
        let mut block = self.effects(effects)?;
        if let Some(condition) = self.of_culture(Role::Initiator) {
            let action = pack::Action::If { condition, then: block, otherwise: None };
            block = self.block(vec![pack::Effect { action, span: self.span(word.extent) }]);
        }
        Some((moment?, block))
    }

    pub(super) fn names_in(
        &mut self,
        names: &[crate::syntax::Name],
        space: Space,
    ) -> Option<Vec<pack::NameId>> {
        every(names.iter().map(|name| self.name_in(name, space)))
    }
}
