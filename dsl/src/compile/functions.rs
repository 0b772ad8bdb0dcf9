//! The built-in functions, and chance.

use cif_engine::Number;
use cif_engine::pack::{Comparison, Expression as Node, Operator, Property, Type};

use super::Compiler;
use super::context::{Sees, every};
use super::expression::Value;
use crate::Extent;
use crate::symbols::Ty;
use crate::syntax::{Expression, Name, SyntaxError};

/// The built-in functions, each with the names of its arguments.
pub const FUNCTIONS: [(&str, &[&str]); 9] = [
    ("min", &["a", "b"]),
    ("max", &["a", "b"]),
    ("abs", &["x"]),
    ("clamp", &["x", "low", "high"]),
    ("floor", &["x"]),
    ("round", &["x"]),
    ("random", &["low", "high"]),
    ("chance", &["p"]),
    ("near", &["place", "place"]),
];

impl Compiler<'_> {
    pub(super) fn random_choice(
        &mut self,
        values: &[Expression],
        hint: Option<Ty>,
        extent: Extent,
    ) -> Option<Value> {
        self.check_chance(extent)?;
        if values.is_empty() {
            let message = "`one of` has nothing to choose from";
            return self.refuse(extent, "wrong-arguments", message, "write `one of (a, b, c)`");
        }
        let (count, values) = (values.len() as i32, self.alike(values.iter(), hint)?);
        let draw = self.random_below(count.into());
        let below = (1..count).map(|limit| {
            let limit = self.number(limit);
            self.compare(Comparison::Less, draw, limit)
        });
        let conditions = below.collect();
        Some(self.choice(conditions, values))
    }

    fn check_chance(&mut self, extent: Extent) -> Option<()> {
        if self.context.sees.contains(Sees::CHANCE) {
            return Some(());
        }
        let help = "chance belongs in effects, `roll`, `rolled` and settings; roll a fact and read it here";
        self.refuse(extent, "misplaced-chance", "chance cannot be used here", help)
    }

    /// Checks the number of arguments against an example of the call.
    pub(super) fn check_count(
        &mut self,
        (name, extent): (&Name, Extent),
        arguments: &[Expression],
        (parameters, fits): (&[&str], bool),
    ) -> Option<()> {
        let gaps = || {
            arguments.windows(2).map(|pair| Extent::from(pair[0].extent.end..pair[1].extent.start))
        };
        let is_spaced = gaps().any(|gap| gap.end - gap.start > 1);
        let text = self.file().source.text().as_bytes();
        let is_decimal = |gap: &Extent| {
            gap.end - gap.start == 1
                && text[gap.start - 1].is_ascii_digit()
                && text[gap.end].is_ascii_digit()
        };
        if arguments.len() > parameters.len()
            && (is_spaced || !fits)
            && let Some(comma) = gaps().find(is_decimal)
        {
            let error = SyntaxError::decimal_comma(self.file().source.text(), comma.start);
            return self.well_formed(Err(error));
        }
        if fits {
            return Some(());
        }
        let (text, wanted) = (&name.text, parameters.len());
        let plural = if wanted == 1 { "" } else { "s" };
        let message =
            format!("`{text}` takes {wanted} value{plural}, but is given {}", arguments.len());
        self.refuse(
            extent,
            "wrong-arguments",
            message,
            format!("write `{text}({})`", parameters.join(", ")),
        )
    }

    pub(super) fn function(
        &mut self,
        (name, extent): (&Name, Extent),
        parameters: &[&str],
        arguments: &[Expression],
    ) -> Option<Value> {
        let takes_more = (name.is("min") || name.is("max")) && arguments.len() > 2;
        self.check_count(
            (name, extent),
            arguments,
            (parameters, takes_more || arguments.len() == parameters.len()),
        )?;
        if name.is("random") || name.is("chance") {
            self.check_chance(extent)?;
        }
        let ty = if name.is("near") { Type::Place } else { Type::Number };
        let values = every(arguments.iter().map(|argument| self.typed(argument, ty)))?;
        let id = match (name.text.as_str(), &values[..]) {
            ("near", _) => {
                return Some((self.add(Node::Property(Property::Near, values)), Type::Bool));
            }
            ("chance", &[odds]) => {
                let draw = self.random_below(Number::ONE);
                return Some((self.compare(Comparison::Less, draw, odds), Type::Bool));
            }
            ("random", &[low, high]) => self.random(low, high),
            ("abs", &[x]) => self.add(Node::Abs(x)),
            ("floor", &[x]) => self.add(Node::Floor(x)),
            ("round", &[x]) => {
                let half = self.number(0.5);
                let raised = self.add(Node::Binary(Operator::Add, x, half));
                self.add(Node::Floor(raised))
            }
            ("clamp", &[x, low, high]) => {
                let raised = self.add(Node::Binary(Operator::Max, x, low));
                self.add(Node::Binary(Operator::Min, raised, high))
            }
            (text, _) => {
                let operator = if text == "min" { Operator::Min } else { Operator::Max };
                values.into_iter().reduce(|a, b| self.add(Node::Binary(operator, a, b)))?
            }
        };
        Some((id, Type::Number))
    }
}
