//! Times, counts of remembered exchanges, and look-backs.

use cif_engine::Number;
use cif_engine::pack::{self, Comparison, Expression as Node, ExpressionId, Literal, Space, Type};

use super::Compiler;
use super::context::{every, optional};
use super::reading::Stored;
use crate::syntax::literal::{TIME_HELP, has_unit, milliseconds};
use crate::syntax::{Expression, Form, Infix, LookBack, Prefix, Topic, Window, Word};
use crate::{Diagnostic, Extent};

/// What may follow the first part of `times`, each with an example of its value.
const FILTERS: [(&str, &str); 7] = [
    ("by", " me"),
    ("to", " you"),
    ("about", " x"),
    ("outcome", " negative"),
    ("last", " 5"),
    ("within", " 10m"),
    ("memorable", ""),
];

impl Compiler<'_> {
    /// A plain number is refused, since its unit would be a guess.
    pub(super) fn check_unit(&mut self, time: &Expression) -> Option<()> {
        match &time.bare().form {
            Form::Number(text) if !has_unit(text) && text != "0" => {
                let error =
                    Diagnostic::error("bad-number", format!("the time `{text}` has no unit"));
                self.report(time.extent, error.help(TIME_HELP))
            }
            _ => Some(()),
        }
    }

    /// A constant time, in milliseconds.
    pub(super) fn time(&mut self, time: &Expression) -> Option<u64> {
        self.check_unit(time)?;
        match self.constant_number(time)? {
            seconds if seconds >= Number::ZERO => Some(milliseconds(seconds)),
            _ => self.refuse(time.extent, "out-of-range", "a time cannot be negative", ""),
        }
    }

    /// A constant time that is not zero.
    pub(super) fn period(&mut self, time: &Expression) -> Option<u64> {
        match self.time(time)? {
            0 => self.refuse(
                time.extent,
                "out-of-range",
                "this time must be more than zero",
                TIME_HELP,
            ),
            period => Some(period),
        }
    }

    pub(super) fn times(
        &mut self,
        topic: &Topic,
        filters: &[(Word, Option<Expression>)],
        extent: Extent,
    ) -> Option<ExpressionId> {
        let what = match topic {
            Topic::Tagged(tag) => self.name_in(tag, Space::Tag).map(pack::Topic::Tagged),
            Topic::Interaction(what) if what.name().is_some_and(|name| name.is("anything")) => {
                Some(pack::Topic::Anything)
            }
            Topic::Interaction(what) => {
                self.typed(what, Type::Interaction).map(pack::Topic::Interaction)
            }
        };
        let mut times = pack::Times {
            what: what.unwrap_or(pack::Topic::Anything),
            by: None,
            to: None,
            about: None,
            outcome: None,
            last: None,
            within_ms: None,
            memorable: false,
        };
        every(filters.iter().map(|(word, value)| self.filter(&mut times, word, value.as_ref())))?;
        if times.by.or(times.to).is_none() {
            let message = "`times` must be told whose exchanges to count";
            return self.refuse(extent, "wrong-arguments", message, "add `by me`, `to me` or both");
        }
        what.map(|_| self.add(Node::Times(times)))
    }

    fn filter(
        &mut self,
        times: &mut pack::Times,
        word: &Word,
        value: Option<&Expression>,
    ) -> Option<()> {
        let Word { ref text, extent } = *word;
        let example = self.one_of((text, extent), "something that `times` can ask", FILTERS)?;
        let (slot, ty, value) = match (text.as_str(), value) {
            ("memorable", None) => {
                times.memorable = true;
                return Some(());
            }
            ("memorable", Some(_)) | (_, None) => {
                let message = format!("`{text}` is not written so");
                return self.refuse(
                    extent,
                    "wrong-arguments",
                    message,
                    format!("write `{text}{example}`"),
                );
            }
            ("within", Some(time)) => {
                let time = self.period(time)?;
                return self.once(&mut times.within_ms, time, extent);
            }
            ("last", Some(count)) => {
                let number = self.constant_number(count)?.to_f64();
                if number < 1.0 || number.fract() != 0.0 {
                    let message = "`last` needs a whole number above zero";
                    return self.refuse(count.extent, "out-of-range", message, "");
                }
                return self.once(&mut times.last, number as u32, extent);
            }
            ("by", Some(who)) => (&mut times.by, Type::Character, who),
            ("to", Some(who)) => (&mut times.to, Type::Character, who),
            ("about", Some(who)) => (&mut times.about, Type::Character, who),
            (_, Some(outcome)) => (&mut times.outcome, self.builtin_enum("outcome")?, outcome),
        };
        let value = self.typed(value, ty)?;
        self.once(slot, value, extent)
    }

    pub(super) fn was(&mut self, steps: &[LookBack]) -> Option<ExpressionId> {
        let steps = every(steps.iter().map(|LookBack { gap, test, window }| {
            let gap = optional(gap, |gap| self.time(gap));
            let (test, window) = (self.past_test(test), self.window(window));
            let ((target, comparison, value), (nearest_ms, furthest_ms)) = (test?, window?);
            let pack::Target { fact, subjects, .. } = target;
            let gap_ms = gap?.unwrap_or(1);
            Some(pack::LookBack {
                fact,
                subjects,
                comparison,
                value,
                gap_ms,
                nearest_ms,
                furthest_ms,
            })
        }))?;
        Some(self.add(Node::Was(steps)))
    }

    fn window(&mut self, window: &Window) -> Option<(Option<u64>, Option<u64>)> {
        Some(match window {
            Window::Ever => (Some(0), None),
            Window::AtStart => (None, None),
            Window::Within(time) => (Some(0), Some(self.time(time)?)),
            Window::Before(time) => (Some(self.time(time)?), None),
            Window::Between(first, second) => {
                let (first, second) = (self.time(first), self.time(second));
                (Some(first?.min(second?)), first.max(second))
            }
        })
    }

    fn past_test(&mut self, test: &Expression) -> Option<(pack::Target, Comparison, ExpressionId)> {
        let (fact, comparison, value) = match &test.bare().form {
            Form::Prefix(Prefix::Not, flag) => (&**flag, Comparison::Equal, Err(false)),
            Form::Chain(fact, rest) => match &rest[..] {
                [(Infix::Compare(comparison), value)] => (&**fact, *comparison, Ok(value)),
                _ => return self.not_one_fact(test.extent),
            },
            _ => (test, Comparison::Equal, Err(true)),
        };
        let Stored { target, shape, symbol } = self.stored(fact)?;
        self.reads.insert(symbol);
        if target.believer.is_some() {
            return self.not_one_fact(test.extent);
        }
        let needed = match (value, comparison) {
            (Err(_), _) => Type::Bool,
            (_, Comparison::Equal | Comparison::NotEqual) => shape.ty,
            _ => Type::Number,
        };
        let constant = match value {
            Err(flag) => self.literal(Literal::Bool(flag)),
            Ok(value) => {
                let id = self.typed(value, needed)?;
                self.constant_of(id, value.extent).map(|_| id)?
            }
        };
        Some((target, comparison, self.expect((constant, shape.ty), needed, fact.extent)?))
    }

    fn not_one_fact<T>(&mut self, extent: Extent) -> Option<T> {
        let help = "write a flag, `not` a flag, or a fact compared with a constant; beliefs keep no history";
        self.refuse(extent, "not-a-fact", "`was` looks back on one fact at a time", help)
    }
}
