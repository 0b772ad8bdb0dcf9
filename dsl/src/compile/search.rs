//! Roles, and the quantifiers that bring them in.

use cif_engine::pack::{self, Comparison, Domain, Expression as Node, ExpressionId, Role, Type};

use super::Compiler;
use super::context::{Sees, every};
use super::expression::Value;
use crate::syntax::{Binder, Expression, Quantity, Search, Whereabouts};

impl Compiler<'_> {
    /// Leaves its roles in scope.
    pub(super) fn search(&mut self, search: &Search) -> Option<pack::Search> {
        let (binders, when) = (self.binders(&search.binders), self.when(&search.when));
        Some(pack::Search { binders: binders?, when: when? })
    }

    pub(super) fn binders(&mut self, binders: &[Binder]) -> Option<Vec<pack::Binder>> {
        every(binders.iter().map(|binder| self.binder(binder)))
    }

    pub(super) fn binder(&mut self, binder: &Binder) -> Option<pack::Binder> {
        let ty = if binder.is_place { Type::Place } else { Type::Character };
        let domain = self.domain(binder);
        let except = if binder.other { self.others(binder.is_place) } else { Vec::new() };
        let local = self.bind(&binder.name, Some(ty), true)?;
        let (name, span) = (binder.name.text.clone(), self.span(binder.name.extent));
        Some(pack::Binder { name, local, domain: domain?, except, span })
    }

    fn domain(&mut self, binder: &Binder) -> Option<Domain> {
        Some(match (binder.is_place, &binder.domain) {
            (false, None) => Domain::Anyone,
            (false, Some(Whereabouts::Here)) => Domain::Here,
            (false, Some(Whereabouts::Earshot)) => Domain::Earshot,
            (false, Some(Whereabouts::At(place))) => Domain::At(self.typed(place, Type::Place)?),
            (true, None) => Domain::Places,
            (true, Some(Whereabouts::Near(place))) => {
                Domain::PlacesNear(self.typed(place, Type::Place)?)
            }
            _ => {
                let message = format!("{} mixes up people and places", self.quote(binder.extent));
                let help =
                    "people are `here`, `at` a place or `in earshot`; `place p` may be `near` one";
                return self.refuse(binder.extent, "wrong-type", message, help);
            }
        })
    }

    /// Whom, or which places, `other` leaves out.
    fn others(&mut self, are_places: bool) -> Vec<ExpressionId> {
        let sees = self.context.sees;
        let (ty, parties) = match () {
            () if are_places => (Type::Place, &[Role::Here][..]),
            () if sees.intersects(Sees::YOU | Sees::TELLING) => {
                (Type::Character, &[Role::Me, Role::You][..])
            }
            () if sees.contains(Sees::ME) => (Type::Character, &[Role::Me][..]),
            () if sees.contains(Sees::EXCHANGE) => {
                (Type::Character, &[Role::Initiator, Role::Receiver][..])
            }
            () => (Type::Character, &[][..]),
        };
        let locals = (0..pack::MAX_LOCALS).zip(&self.context.locals);
        let earlier = locals.filter(|(_, local)| local.is_role && local.ty == Some(ty));
        let roles: Vec<_> =
            parties.iter().copied().chain(earlier.map(|(at, _)| Role::Local(at))).collect();
        roles.into_iter().map(|role| self.role(role)).collect()
    }

    pub(super) fn quantifier(
        &mut self,
        quantity: Quantity,
        roles: &[Binder],
        test: &Expression,
    ) -> Option<Value> {
        let (binders, test) = self.scoped(|this| (this.binders(roles), this.condition(test)));
        let (binders, test) = (binders?, test?);
        let when = Some(if quantity == Quantity::All { self.add(Node::Not(test)) } else { test });
        let amount = self.number(1);
        let count = self.add(Node::Total { search: pack::Search { binders, when }, amount });
        let comparison = match quantity {
            Quantity::Count => return Some((count, Type::Number)),
            Quantity::Any => Comparison::Greater,
            Quantity::All => Comparison::Equal,
        };
        let zero = self.number(0);
        Some((self.compare(comparison, count, zero), Type::Bool))
    }
}
