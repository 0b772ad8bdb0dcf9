//! Goals, appraisals and emotion profiles.

use cif_engine::pack::{self, Cause, FactKind, Level, Space, Type, Variable};
use strum::VariantArray;

use super::Compiler;
use super::context::{Sees, every};
use super::items::Item;
use crate::Extent;
use crate::suggest::listed;
use crate::symbols::{Meaning, Symbol};
use crate::syntax::{AppraisalPart, EmotionPart, Expression, GoalPart, Word};

/// Each with whether it is a condition, which follows `when`.
const GOAL_PARTS: [(&str, bool); 6] = [
    ("relevance", false),
    ("prospects", false),
    ("adopt", true),
    ("drop", true),
    ("met", true),
    ("remedy", true),
];

/// The words of an enum of the engine, each with its value.
pub(super) fn words<T: VariantArray + Copy>() -> impl Iterator<Item = (T, T)> {
    T::VARIANTS.iter().map(|&variant| (variant, variant))
}

impl Compiler<'_> {
    pub(super) fn goal(&mut self, parts: &[GoalPart]) -> Option<pack::Goal> {
        self.context.sees = Sees::ME;
        let mut goal = pack::Goal::default();
        every(parts.iter().map(|part| match part {
            GoalPart::ServedBy(names) => {
                self.names_in(names, Space::Interaction).map(|it| goal.served_by.extend(it))
            }
            GoalPart::Formula { word, when, value } => {
                self.goal_formula(&mut goal, word, *when, value)
            }
        }))?;
        Some(goal)
    }

    fn goal_formula(
        &mut self,
        goal: &mut pack::Goal,
        word: &Word,
        when: bool,
        value: &Expression,
    ) -> Option<()> {
        let Word { ref text, extent } = *word;
        if when != self.one_of((text, extent), "a part of a goal", GOAL_PARTS)? {
            let help = if when {
                format!("write `{text} if ... then ... else ...`")
            } else {
                format!("write `{text} when`")
            };
            let message = format!("`{text}` {} `when`", if when { "takes no" } else { "needs" });
            return self.refuse(extent, "syntax", message, help);
        }
        let value = self.typed(value, if when { Type::Bool } else { Type::Number })?;
        let slot = match text.as_str() {
            "relevance" => &mut goal.relevance,
            "prospects" => &mut goal.prospects,
            "adopt" => &mut goal.adopt,
            "drop" => &mut goal.drop,
            "met" => &mut goal.met,
            _ => {
                goal.remedies.push(value);
                return Some(());
            }
        };
        self.once(slot, value, extent)
    }

    pub(super) fn variable(&mut self, text: &str, extent: Extent) -> Option<Variable> {
        self.one_of((text, extent), "a variable of appraisal", words())
    }

    pub(super) fn appraisal(
        &mut self,
        who: &Expression,
        parts: &[AppraisalPart],
    ) -> Option<pack::Appraisal> {
        let who = self.character(who);
        let (mut likelihoods, mut culprit, mut stakes, mut given) = (vec![], None, vec![], vec![]);
        let mut seen = [None; Variable::VARIANTS.len()];
        every(parts.iter().map(|part| {
            match part {
                AppraisalPart::Likelihood(value) => likelihoods.push(self.amount(value)?),
                AppraisalPart::CausedBy(value) => {
                    let id = self.character(value)?;
                    self.once(&mut culprit, id, value.extent)?;
                }
                AppraisalPart::Stake { met, goal, when } => {
                    let (goal, when) = (self.name_in(goal, Space::Goal), self.when(when));
                    stakes.push(pack::Stake { goal: goal?, met: *met, when: when? });
                }
                AppraisalPart::Given(word, value) => {
                    let variable = self.variable(&word.text, word.extent)?;
                    self.once(&mut seen[variable as usize], (), word.extent)?;
                    let ty = if variable == Variable::Cause {
                        self.builtin_enum("cause")?
                    } else {
                        Type::Number
                    };
                    given.push((variable, self.typed(value, ty)?));
                }
            }
            Some(())
        }))?;
        Some(pack::Appraisal { who: who?, likelihoods, culprit, stakes, given })
    }

    pub(super) fn emotion(
        &mut self,
        item: &Item<'_>,
        parts: &[EmotionPart],
    ) -> Option<pack::Emotion> {
        let mut emotion = pack::Emotion { cause: None, levels: Vec::new(), sets: Vec::new() };
        let mut seen = [None; Variable::VARIANTS.len()];
        let is_status = |symbol: &Symbol| matches!(symbol.meaning, Meaning::Fact(it) if it.kind == FactKind::Status);
        every(parts.iter().map(|part| match part {
            EmotionPart::Sets(names) => {
                let statuses =
                    every(names.iter().map(|name| self.resolve(name, "status", is_status)))?;
                emotion.sets.extend(statuses.into_iter().map(|status| self.name_id(status)));
                Some(())
            }
            EmotionPart::Level { variable: word, level } => {
                let variable = self.variable(&word.text, word.extent)?;
                self.once(&mut seen[variable as usize], (), word.extent)?;
                self.level(&mut emotion, variable, level)
            }
        }))?;
        let missing: Vec<_> =
            Variable::VARIANTS.iter().filter(|&&it| seen[it as usize].is_none()).collect();
        if !missing.is_empty() {
            let message = format!("this profile leaves out {}", listed(missing, "and"));
            let help = "a profile gives all nine variables; write `open` where any value fits";
            return self.refuse(
                item.extent(self.file().source.text()),
                "missing-part",
                message,
                help,
            );
        }
        emotion.levels.sort_by_key(|&(variable, _)| variable as usize);
        Some(emotion)
    }

    fn level(
        &mut self,
        emotion: &mut pack::Emotion,
        variable: Variable,
        word: &Word,
    ) -> Option<()> {
        fn or_open<T: ToString + Copy>(
            words: impl Iterator<Item = (T, T)>,
        ) -> Vec<(String, Option<T>)> {
            words
                .map(|(word, it)| (word.to_string(), Some(it)))
                .chain([("open".into(), None)])
                .collect()
        }
        let (written, what) =
            ((word.text.as_str(), word.extent), format!("a value of `{variable}`"));
        let level = match variable {
            Variable::Cause => {
                emotion.cause = self.one_of(written, &what, or_open(words::<Cause>()))?;
                None
            }
            Variable::Conduciveness => {
                Some(self.one_of(written, &what, [Level::Low, Level::High].map(|it| (it, it)))?)
            }
            _ => self.one_of(written, &what, or_open(words::<Level>()))?,
        };
        emotion.levels.extend(level.map(|level| (variable, level)));
        Some(())
    }
}
