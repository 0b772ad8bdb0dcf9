//! Roles: which part of a condition each one decides, and which stored links lead to its matches.

use super::{Graph, Lookup, Node, NodeId, Operands, Query, Range, Slot, Slots, Term, Total};
use crate::rules::Symbol;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Search {
    /// The part of the condition that reads none of the roles.
    pub before: NodeId,
    pub steps: Vec<Step>,
    /// The whole condition.
    pub when: NodeId,
}

/// One role, and the part of the condition that can be decided once it is bound.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Step {
    pub slot: Slot,
    pub domain: Domain,
    pub when: NodeId,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Domain {
    Here,
    Earshot,
    At(NodeId),
    Places,
    PlacesNear(NodeId),
    /// Whoever one of these links leads to. [`Graph::search`] fills in an empty list.
    Linked(Vec<(NodeId, Link)>),
}

/// A way from one character to others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Link {
    Itself,
    /// Those toward whom it holds this fact.
    Toward(Symbol),
    /// Those whom it knows, or who know it.
    Acquainted,
    /// Those in its beliefs about this fact.
    Believed(Symbol),
}

/// The index of a role that ranges over everyone alive, with nothing to tie it down.
pub(crate) struct Untied(pub usize);

impl Domain {
    /// The slots that it reads, beside those of its anchors.
    pub(crate) fn slots(&self) -> Slots {
        match self {
            Self::Here => Slot::HERE.into(),
            Self::Earshot => Slots::from(Slot::HERE).with(Slot::INITIATOR).with(Slot::RECEIVER),
            _ => Slots::NONE,
        }
    }

    /// The nodes that say where to look.
    pub(crate) fn anchors(&self) -> Operands {
        match self {
            Self::Here | Self::Earshot | Self::Places => Operands::new(),
            Self::At(place) | Self::PlacesNear(place) => Operands::from_elem(*place, 1),
            Self::Linked(links) => links.iter().map(|(anchor, _)| *anchor).collect(),
        }
    }
}

impl Graph {
    /// Plans the search for `roles`, in rising slots. An `amount` that is zero for strangers ties a
    /// role down as a condition would.
    pub(crate) fn search(
        &mut self,
        roles: Vec<(Slot, Domain)>,
        when: NodeId,
        amount: NodeId,
    ) -> Result<Search, Untied> {
        let mut rest = Operands::from_slice(self.conjuncts(&when));
        let mut steps = Vec::new();
        for (index, (slot, mut domain)) in roles.into_iter().enumerate().rev() {
            if let Domain::Linked(links) = &mut domain {
                let tests = self.conjuncts(&when).iter().chain([&amount]);
                let ties = tests.filter_map(|&test| self.links_that_tie(slot, test));
                *links = ties.min_by_key(|links| self.cost(links)).ok_or(Untied(index))?;
            }
            let own: Operands;
            (own, rest) = rest.into_iter().partition(|&part| self.slots(part).meets(slot));
            steps.push(Step { slot, domain, when: self.all(own) });
        }
        steps.reverse();
        Ok(Search { before: self.all(rest), steps, when })
    }

    /// The sum of `amount` over the matches of a search, but for the search's `before`.
    pub(crate) fn total(&mut self, steps: &[Step], amount: NodeId) -> NodeId {
        let amount = self.as_number(amount);
        let sum = steps.iter().rev().fold(amount, |inner, step| {
            // A constant weight stays outside, so that all rules over these matches share one count.
            let (weight, amount) =
                self.range(inner).single().map_or((1, inner), |weight| (weight, NodeId::UNIT));
            let (yours, mine): (Operands, Operands) = self
                .conjuncts(&step.when)
                .iter()
                .copied()
                .partition(|&part| self.slots(part).meets(Slots::PER_RECEIVER));
            let (mine, yours) = (self.all(mine), self.all(yours));
            let total = Total { step: step.clone(), amount, mine, yours };
            let total = self.intern(Node::Total(Box::new(total)));
            let weighted = self.sum([Term::of(weight, total)]);
            self.saturate(weighted)
        });
        self.as_number(sum)
    }

    /// Links beyond which `test` is zero or false for whoever `slot` holds.
    fn links_that_tie(&self, slot: Slot, test: NodeId) -> Option<Vec<(NodeId, Link)>> {
        let reads_role = |id| self.slots(id).meets(slot);
        let for_strangers = |id| Some(Range::exactly(self.tie(slot, id)?.0));
        if self.range_assuming(test, reads_role, for_strangers).single() != Some(0) {
            return None;
        }
        let ties =
            self.reachable(&[test], reads_role).into_iter().filter_map(|id| self.tie(slot, id));
        Some(ties.flat_map(|(_, links)| links).collect())
    }

    /// If `id` relates `slot` to someone bound before it: its value for strangers, and the links
    /// to everyone else.
    fn tie(&self, slot: Slot, id: NodeId) -> Option<(i64, Vec<(NodeId, Link)>)> {
        let is_role = |id| matches!(*self.node(id), Node::Slot(held, _) if held == slot);
        let is_bound = |id| self.slots(id).highest() < slot;
        let partner = |a, b| {
            [(a, b), (b, a)].into_iter().find(|&(x, y)| is_role(x) && is_bound(y)).map(|(_, y)| y)
        };
        let Lookup { query, arguments, for_strangers, .. } = match self.node(id) {
            Node::Equal(a, b) => return Some((0, vec![(partner(*a, *b)?, Link::Itself)])),
            Node::Lookup(lookup) => &**lookup,
            _ => return None,
        };
        let links = match (query, &arguments[..]) {
            (Query::Fact(fact), &[a, b]) if partner(a, b) == Some(a) => {
                vec![(a, Link::Toward(*fact))]
            }
            (Query::Fact(_) | Query::Was(_), &[a, b]) => vec![(partner(a, b)?, Link::Acquainted)],
            (Query::Belief(fact), &[believer, a, b]) if is_bound(believer) => {
                partner(a, b)?;
                let truths = [Link::Itself, Link::Toward(*fact), Link::Believed(*fact)];
                truths.map(|link| (believer, link)).into()
            }
            _ => return None,
        };
        Some(((*for_strangers)?, links))
    }

    /// Links from one person are cheapest: they need not be followed again for each receiver.
    fn cost(&self, links: &[(NodeId, Link)]) -> (bool, bool, usize) {
        let varies = links.iter().any(|(anchor, _)| self.slots(*anchor).meets(Slots::PER_RECEIVER));
        (varies, links.iter().any(|(_, link)| *link == Link::Acquainted), links.len())
    }
}
