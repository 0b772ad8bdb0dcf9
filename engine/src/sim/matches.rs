//! Walks the matches of a search, one at a time, so that each sees what the last one wrote.

use super::Sim;
use super::overrun::STEPS_PER_EFFECT;
use crate::chance::Purpose;
use crate::eval::Situation;
use crate::graph::Search;

type Visit<'v, 'w> = dyn FnMut(&mut Sim<'w>, &Situation) + 'v;

impl<'w> Sim<'w> {
    /// The first `bound` roles are filled already.
    pub(super) fn each_match(
        &mut self,
        search: &Search,
        bound: usize,
        situation: &mut Situation,
        visit: &mut Visit<'_, 'w>,
    ) {
        self.reseed(situation, Purpose::Effects);
        self.each_match_as_seeded(search, bound, situation, visit);
    }

    pub fn each_match_as_seeded(
        &mut self,
        search: &Search,
        bound: usize,
        situation: &mut Situation,
        visit: &mut Visit<'_, 'w>,
    ) {
        let decided = if bound == search.steps.len() { search.when } else { search.before };
        let mut session = self.open(situation);
        if session.holds(decided)
            && search.steps[..bound].iter().all(|step| session.holds(step.when))
        {
            self.fill_roles(search, bound, situation, visit);
        }
    }

    fn fill_roles(
        &mut self,
        search: &Search,
        bound: usize,
        situation: &mut Situation,
        visit: &mut Visit<'_, 'w>,
    ) {
        let Some(step) = search.steps.get(bound) else {
            return visit(self, situation);
        };
        // The last role tests everything again, since effects may have undone the earlier parts.
        let test = if bound + 1 == search.steps.len() { search.when } else { step.when };
        let mut candidates = self.evaluator.take_list();
        self.open(situation).members(&step.domain, &mut candidates);
        let mut rest = candidates.iter().copied();
        while self.spend(STEPS_PER_EFFECT) {
            let mut session = self.open(situation);
            let passes = |&candidate: &i64| {
                session.bind(step.slot, candidate);
                session.halts() || session.holds(test)
            };
            let Some(found) = rest.find(passes) else { break };
            situation.set(step.slot, found);
            self.fill_roles(search, bound + 1, situation, visit);
        }
        self.evaluator.return_list(candidates);
    }
}
