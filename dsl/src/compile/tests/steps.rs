//! The steps of a test.

use cif_engine::Outcome;
use cif_engine::pack::{BlockId, Space, Type};
use strum::VariantArray;

use super::Hidden;
use crate::Extent;
use crate::compile::Compiler;
use crate::compile::context::{Local, Sees, every, optional};
use crate::symbols::{Constant, Referent, Ty};
use crate::syntax::literal::unescape;
use crate::syntax::{self, Claim, Effect, Expression, Forced, Form, Infix, Name, Step, Word};
use crate::testing::script::{self, Action};

#[derive(Clone, Copy)]
enum Detail {
    About,
    Intent,
    Outcome,
}

impl Compiler<'_> {
    pub(super) fn step(
        &mut self,
        step: &Step,
        extent: Extent,
        hidden: &mut Hidden,
    ) -> Option<script::Step> {
        let action = match step {
            Step::Scene(_) | Step::Stage { .. } => {
                let help = "give a test one scene, in its first line";
                return self.refuse(extent, "misplaced", "a scene cannot be set here", help);
            }
            Step::Effect(effect) => {
                let body = self.scoped(|this| this.test_effect(effect, hidden))?;
                let event = hidden.next_name();
                self.hide_effects(hidden, event.clone(), body, extent);
                Action::Report(event)
            }
            Step::Pass(clock, time) => Action::Pass(*clock, self.time(time)?),
            Step::Repeat(count, steps) => {
                if let Some((_, inner)) = steps.iter().find(|it| matches!(it.0, Step::Repeat(..))) {
                    let message = "a `repeat` cannot stand inside another";
                    return self.refuse(*inner, "misplaced", message, "multiply their counts");
                }
                let steps = every(steps.iter().map(|(step, at)| self.step(step, *at, hidden)));
                Action::Repeat(self.count(count)?, steps?)
            }
            Step::PlayerArrives => Action::PlayerArrives,
            Step::Decides(who) => Action::Decides(self.given(who, Type::Character, hidden)?),
            Step::Dies(who) => Action::Dies(self.given(who, Type::Character, hidden)?),
            Step::Exchange(forced) => Action::Exchange(self.forced(forced, hidden)?),
            Step::Expect(claim, frequency) => {
                let (claim, frequency) =
                    (self.claim(claim, hidden), optional(frequency, |it| self.frequency(it)));
                Action::Expect(claim?, frequency?)
            }
        };
        Some(script::Step { action, extent })
    }

    /// A `let` keeps its value in a fact, for the steps after it.
    fn test_effect(&mut self, effect: &Effect, hidden: &mut Hidden) -> Option<BlockId> {
        let place = Local { name: String::new(), ty: None, referent: None, is_role: false };
        self.context.locals.push(place);
        self.context.sees = Sees::CHANCE;
        let (syntax::Action::Let(name, value), None) = (&effect.action, &effect.when) else {
            return self.effects(std::slice::from_ref(effect));
        };
        let fact = format!("{}.{}", hidden.next_name(), name.text);
        let value = self.value(value, None);
        let (read, set) = value.map(|it| self.hide_fact(hidden, fact, it, effect.extent)).unzip();
        self.context.kept.insert(name.text.clone(), (read, Some(Referent::Local(name.extent))));
        self.bind(name, None, false)?;
        Some(self.block(vec![set?]))
    }

    fn given(&mut self, value: &Expression, ty: Ty, hidden: &mut Hidden) -> Option<String> {
        let id = self.typed(value, ty)?;
        Some(self.hide_formula(hidden, (id, ty), value.extent))
    }

    fn named_in(&mut self, name: &Name, space: Space) -> Option<String> {
        self.resolve_in(name, space).map(|symbol| self.full_name(symbol))
    }

    fn forced(&mut self, forced: &Forced, hidden: &mut Hidden) -> Option<script::Forced> {
        let parties = [&forced.initiator, &forced.receiver].into_iter().chain(&forced.hearers);
        let parties = every(parties.map(|who| self.given(who, Type::Character, hidden)));
        let interaction = self.named_in(&forced.interaction, Space::Interaction);
        let (mut about, mut intent, mut outcome) = (None, None, None);
        every(forced.details.iter().map(|(Word { text, extent }, value)| {
            let details = [
                ("about", Detail::About),
                ("intent", Detail::Intent),
                ("outcome", Detail::Outcome),
            ];
            match self.one_of((text, *extent), "a detail of an exchange", details)? {
                Detail::About => {
                    let who = self.given(value, Type::Character, hidden)?;
                    self.once(&mut about, who, *extent)
                }
                Detail::Intent => {
                    let Constant::Named(symbol) = self.constant(value, Type::Intent)? else {
                        return None;
                    };
                    self.once(&mut intent, self.full_name(symbol), *extent)
                }
                Detail::Outcome => {
                    let written = self.file().written(value.extent);
                    let outcomes = Outcome::VARIANTS.iter().map(|&it| (it, it));
                    let given = self.one_of((&written, value.extent), "an outcome", outcomes)?;
                    self.once(&mut outcome, given, *extent)
                }
            }
        }))?;
        let mut parties = parties?.into_iter();
        Some(script::Forced {
            verb: forced.verb,
            initiator: parties.next()?,
            receiver: parties.next()?,
            hearers: parties.collect(),
            interaction: interaction?,
            about,
            intent,
            outcome,
        })
    }

    fn claim(&mut self, claim: &Claim, hidden: &mut Hidden) -> Option<script::Claim> {
        Some(match *claim {
            Claim::Holds(ref condition) => {
                let holds = self.condition(condition)?;
                let left = match &condition.bare().form {
                    Form::Chain(left, rest) if matches!(rest[..], [(Infix::Compare(_), _)]) => {
                        let value = self.value(left, None)?;
                        Some((
                            self.file().written(left.extent),
                            self.hide_formula(hidden, value, left.extent),
                        ))
                    }
                    _ => None,
                };
                script::Claim::Holds {
                    influence: self.hide_condition(hidden, holds, condition.extent),
                    left,
                }
            }
            Claim::Said { negated, ref text, ref by } => {
                let by = optional(by, |who| self.given(who, Type::Character, hidden));
                script::Claim::Said { negated, text: self.well_formed(unescape(text))?, by: by? }
            }
            Claim::Emitted { negated, ref event } => {
                script::Claim::Emitted { negated, event: self.named_in(event, Space::Event)? }
            }
            Claim::Rumor { negated, ref kind, ref at } => {
                let at = optional(at, |place| self.given(place, Type::Place, hidden));
                script::Claim::Rumor { negated, kind: self.named_in(kind, Space::Rumor)?, at: at? }
            }
        })
    }

    fn frequency(&mut self, [least, most]: &[Word; 2]) -> Option<[f64; 2]> {
        match [least, most].map(|word| word.text.parse::<f64>()) {
            [Ok(least), Ok(most)] if least <= most && most <= 100.0 => Some([least, most]),
            _ => {
                let help = "write the lesser first, and neither above 100, as in `15%..25%`";
                self.refuse(
                    least.extent.to(most.extent),
                    "out-of-range",
                    "no share of seeds lies in this range",
                    help,
                )
            }
        }
    }
}
