//! The declarations through which a test reaches the engine. No source can name them.

use cif_engine::Number;
use cif_engine::pack::{
    self, Action, Body, Change, Effect, Expression as Node, ExpressionId, FactKind, Literal,
    NameId, Occasion, Parameter, Scope, Search, Space, Target, Type,
};
use strum::VariantArray;

use super::Hidden;
use crate::Extent;
use crate::compile::Compiler;
use crate::compile::expression::Value;
use crate::compile::names::is_bare;
use crate::symbols::{Meaning, Summary, Symbol, SymbolId, Ty};
use crate::testing::script::Aspect;

impl Compiler<'_> {
    pub(super) fn hidden_symbol(&mut self, space: Space, text: String) -> SymbolId {
        self.symbols.add_hidden(Symbol {
            name: pack::Name { pack: self.pack_name.into(), space, text },
            meaning: Meaning::Plain,
            doc: String::new(),
            place: None,
            summary: Summary::default(),
        })
    }

    /// Declares something under a name made up for it.
    pub(super) fn hide(
        &mut self,
        hidden: &mut Hidden,
        space: Space,
        body: Body,
        extent: Extent,
    ) -> (String, NameId) {
        let text = hidden.next_name();
        (text.clone(), self.hide_as(hidden, (space, text), body, extent))
    }

    fn hide_as(
        &mut self,
        hidden: &mut Hidden,
        (space, text): (Space, String),
        body: Body,
        extent: Extent,
    ) -> NameId {
        let symbol = self.hidden_symbol(space, text);
        let name = self.name_id(symbol);
        hidden.declarations.push(pack::Declaration {
            name,
            change: Change::Declare,
            body: Some(body),
            renamed_from: Vec::new(),
            doc: String::new(),
            span: self.span(extent),
        });
        name
    }

    pub(super) fn hide_formula(
        &mut self,
        hidden: &mut Hidden,
        (value, ty): Value,
        extent: Extent,
    ) -> String {
        let body = Body::Formula { ty: self.pack_type(ty), value };
        self.hide(hidden, Space::Bare, body, extent).0
    }

    /// An influence that is 1 where the condition holds, so that it can be explained.
    pub(super) fn hide_condition(
        &mut self,
        hidden: &mut Hidden,
        when: ExpressionId,
        extent: Extent,
    ) -> String {
        let clause = pack::Clause {
            label: None,
            change: Change::Declare,
            amount: self.number(1),
            search: Search { binders: Vec::new(), when: Some(when) },
            text: String::new(),
            doc: String::new(),
            span: self.span(extent),
        };
        self.hide(hidden, Space::Bare, Body::Influence(vec![clause]), extent).0
    }

    /// An event of one place, and its trigger.
    pub(super) fn hide_effects(
        &mut self,
        hidden: &mut Hidden,
        event: String,
        body: pack::BlockId,
        extent: Extent,
    ) {
        let parameters = vec![Parameter { name: "place".into(), ty: Type::Place }];
        let event = self.hide_as(hidden, (Space::Event, event), Body::Event(parameters), extent);
        let search = Search { binders: Vec::new(), when: None };
        let trigger = pack::Trigger { occasion: Occasion::Event(event), search, body };
        self.hide(hidden, Space::Trigger, Body::Trigger(trigger), extent);
    }

    /// A global fact: how to read it, and an effect that sets it.
    pub(super) fn hide_fact(
        &mut self,
        hidden: &mut Hidden,
        name: String,
        (value, ty): Value,
        extent: Extent,
    ) -> (Value, Effect) {
        let fact = pack::Fact {
            kind: FactKind::Fact,
            scope: Scope::Global,
            ty: self.pack_type(ty),
            range: (Number::MIN, Number::MAX),
            default: Literal::Nothing,
            lifetime_ms: None,
            secret: false,
            rolled: None,
        };
        let fact = self.hide_as(hidden, (Space::Bare, name), Body::Fact(fact), extent);
        let target = Target { fact, subjects: Vec::new(), believer: None };
        let read = self.add(Node::Read(target.clone()));
        (
            (read, ty),
            Effect { action: Action::Set { target, value, lasts: None }, span: self.span(extent) },
        )
    }

    /// Brings the words for the latest exchange into scope, but for those that mean something else.
    pub(super) fn bring_aspects(&mut self, extent: Extent, hidden: &mut Hidden) -> Option<()> {
        if hidden.aspects.is_empty() {
            let (nothing, mut resets) = (self.literal(Literal::Nothing), Vec::new());
            for &aspect in Aspect::VARIANTS {
                let (name, ty) = (aspect.fact(&hidden.prefix), self.type_of(aspect)?);
                let (value, reset) = self.hide_fact(hidden, name, (nothing, ty), extent);
                hidden.aspects.push((aspect.to_string(), value));
                resets.push(reset);
            }
            let body = self.block(resets);
            self.hide_effects(hidden, Aspect::reset(&hidden.prefix), body, extent);
        }
        for (word, value) in &hidden.aspects {
            let is_taken = self.symbols.called(word).any(|id| is_bare(&self.symbols[id]));
            if !is_taken && !self.context.ids.contains_key(word) {
                self.context.kept.insert(word.clone(), (Some(*value), None));
            }
        }
        Some(())
    }

    fn type_of(&self, aspect: Aspect) -> Option<Ty> {
        Some(match aspect {
            Aspect::Offered | Aspect::Finished => Type::Bool,
            Aspect::Initiator | Aspect::Receiver | Aspect::About => Type::Character,
            Aspect::This => Type::Interaction,
            Aspect::Intent => Type::Intent,
            Aspect::Outcome => self.builtin_enum("outcome")?,
            Aspect::Score | Aspect::Response => Type::Number,
        })
    }
}

impl Hidden {
    pub(super) fn next_name(&self) -> String {
        format!("{} {}", self.prefix, self.declarations.len())
    }
}
