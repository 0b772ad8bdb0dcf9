//! Links sums of clauses, and the searches that clauses, quantifiers and effects share.

use std::mem::take;

use super::merge::Piece;
use super::{Linked, Linker, Problem, Site};
use crate::graph::{Domain, Loops, NodeId, Range, Search, Slot, Term, Untied};
use crate::pack::{self, Binder, Body, Change, Comparison, ExpressionId, Role};
use crate::rules::{Clause, Origin, Score, Symbol};

/// A clause, and the pack that it comes from.
pub type Written<'p> = (u32, &'p pack::Clause);

/// A search whose roles are in scope, but whose condition is not yet shared out among them.
pub struct Roles {
    pub inside: Site,
    pub slots: Vec<(Slot, Domain)>,
    pub when: NodeId,
}

impl<'p> Linker<'p> {
    pub(super) fn influence_clauses(&mut self, influence: Symbol) -> Vec<Written<'p>> {
        self.merge_clauses(self.merged.pieces(influence), |body| match body {
            Body::Influence(clauses) => clauses,
            _ => &[],
        })
    }

    /// The clauses that remain once each labelled one is replaced or removed.
    pub(super) fn merge_clauses(
        &mut self,
        pieces: &[Piece<'p>],
        clauses_of: impl Fn(&'p Body) -> &'p [pack::Clause],
    ) -> Vec<Written<'p>> {
        let all = pieces
            .iter()
            .flat_map(|piece| clauses_of(piece.body).iter().map(|clause| (piece.pack, clause)));
        let (changes, mut kept): (Vec<Written<'p>>, Vec<_>) =
            all.partition(|(_, clause)| matches!(clause.change, Change::Replace | Change::Remove));
        for (pack, change) in changes {
            let (origin, label) =
                (Origin { pack, span: change.span }, change.label.as_deref().unwrap_or_default());
            let is_meant =
                |(from, clause): &Written<'p>| *from <= pack && clause.label == change.label;
            let Some(at) = kept.iter().position(is_meant) else {
                let message = format!("there is no clause `[{label}]` left to {}", change.change);
                let help = "the change is skipped; another mod may have removed the clause";
                self.remark(*Problem::new("changes-removed", message, help), origin);
                continue;
            };
            self.note_override(Some(kept[at].0), origin, || format!("the clause `[{label}]`"));
            kept.retain(|written| !is_meant(written));
            if change.change == Change::Replace {
                kept.insert(at, (pack, change));
            }
        }
        kept
    }

    /// The sum of some written clauses, and of `clauses` that are linked already.
    pub(super) fn score(
        &mut self,
        site: Site,
        written: &[Written<'p>],
        mut clauses: Vec<Clause>,
    ) -> Score {
        for &(pack, clause) in written {
            let site = Site { pack, ..site };
            clauses.extend(
                self.attempt(site.origin(clause.span), |linker| linker.clause(site, clause)),
            );
        }
        let terms = clauses.iter().map(|clause| Term {
            weight: 1,
            value: clause.value,
            when: clause.search.before,
        });
        let sum = self.rules.graph.sum(terms);
        Score { total: self.rules.graph.saturate(sum), clauses }
    }

    fn clause(&mut self, site: Site, clause: &pack::Clause) -> Linked<Clause> {
        self.spend_step()?;
        let (inside, search, amount) =
            self.search_with_amount(site, &clause.search, clause.amount)?;
        let value = self.rules.graph.total(&search.steps, amount);
        for node in [value, search.before] {
            self.afford(self.rules.graph.facts(node).loops)?;
        }
        let mentions =
            self.mentions(inside, [clause.amount].into_iter().chain(clause.search.when))?;
        Ok(Clause {
            value,
            amount,
            search,
            roles: clause.search.binders.iter().map(|binder| binder.name.clone()).collect(),
            mentions,
            label: clause.label.clone(),
            text: clause.text.as_str().into(),
            doc: clause.doc.clone(),
            origin: site.origin(clause.span),
        })
    }

    /// Also gives the site in which the roles are in scope.
    pub(super) fn search_with_amount(
        &mut self,
        site: Site,
        search: &pack::Search,
        amount: ExpressionId,
    ) -> Linked<(Site, Search, NodeId)> {
        let roles = self.roles(site, search)?;
        let amount = self.lower(roles.inside, amount)?;
        Ok((roles.inside, self.plan(roles, &search.binders, amount)?, amount))
    }

    pub(super) fn roles(&mut self, site: Site, search: &pack::Search) -> Linked<Roles> {
        let (mut inside, mut slots, mut tests) = (site, Vec::new(), crate::graph::Operands::new());
        for binder in &search.binders {
            let domain = self.domain(inside, binder.domain)?;
            let excluded = self.lower_all(inside, &binder.except)?;
            let slot;
            (inside, slot) = self.with_local(inside, binder.local, Range::ROLE)?;
            let role = self.scope(inside).role(Role::Local(binder.local))?;
            let graph = &mut self.rules.graph;
            tests.extend(
                excluded.into_iter().map(|other| graph.compare(Comparison::NotEqual, role, other)),
            );
            slots.push((slot, domain));
        }
        tests.extend(search.when.map(|when| self.lower(inside, when)).transpose()?);
        Ok(Roles { inside, slots, when: self.rules.graph.all(tests) })
    }

    pub(super) fn domain(&mut self, site: Site, domain: pack::Domain) -> Linked<Domain> {
        Ok(match domain {
            pack::Domain::Anyone => Domain::Linked(Vec::new()),
            pack::Domain::Here => Domain::Here,
            pack::Domain::Earshot => Domain::Earshot,
            pack::Domain::At(place) => Domain::At(self.number(site, place)?),
            pack::Domain::Places => Domain::Places,
            pack::Domain::PlacesNear(place) => Domain::PlacesNear(self.number(site, place)?),
        })
    }

    pub(super) fn plan(
        &mut self,
        mut roles: Roles,
        binders: &[Binder],
        amount: NodeId,
    ) -> Linked<Search> {
        let search = self.rules.graph.search(take(&mut roles.slots), roles.when, amount);
        search.map_err(|Untied(index)| {
            let Binder { name, span, .. } = &binders[index];
            let mut problem = Problem::new(
                "untied-role",
                format!("nothing ties `{name}` down, so it would range over everyone alive"),
                format!(
                    "write `{name} here` for the people in this place, or add a pair test that \
                     strangers fail, between `{name}` and someone named before"
                ),
            );
            problem.origin = Some(roles.inside.origin(*span));
            problem
        })
    }

    /// How deeply roles nest inside a search that stands inside `outer`.
    pub(super) fn loops_inside(&self, outer: Loops, search: &Search) -> Loops {
        search.steps.iter().fold(outer, |loops, step| loops.around(&step.domain))
    }
}
