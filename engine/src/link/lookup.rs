//! Lowers the expressions that ask something of the state.

use super::{Linked, Linker, Problem, Site, milliseconds};
use crate::graph::{ANY, Lookup, NodeId, Operands, Query, Range, Recall, Slot, Window};
use crate::limits::{MAX_KEPT, MAX_TIME_MS};
use crate::number::{LIMIT, ONE};
use crate::pack::{
    self, Body, ExpressionId, LookBack, NameId, Property, Role, Scope, Times, Topic, Type,
};
use crate::rules::{Fact, Symbol, Target, Test, Watch};

impl Linker<'_> {
    pub(super) fn ask(&mut self, query: Query, arguments: Operands, range: Range) -> NodeId {
        let is_flag = range == Range::FLAG && !matches!(query, Query::Random(_));
        let lookup = Lookup { query, arguments, range, is_flag, column: None, for_strangers: None };
        self.rules.graph.lookup(lookup)
    }

    pub(super) fn read(&mut self, site: Site, written: &pack::Target) -> Linked<NodeId> {
        if let Some(target) = self.target(site, written)? {
            return Ok(self.read_target(&target));
        }
        let symbol = self.symbol(site.pack, written.fact)?;
        match (self.merged.pieces(symbol).first().map(|piece| piece.body), &written.subjects[..]) {
            (Some(Body::Emotion(_)), [_]) => {
                let who = self.lower_all(site, &written.subjects)?;
                Ok(self.ask(Query::Emotion(symbol), who, Range::new(0, ONE)))
            }
            (Some(_), _) => {
                Err(Problem::misfit(format!("a use of `{}` as a fact", self.label(symbol))))
            }
            (None, _) => {
                let name = &self.packs[site.pack as usize].names[written.fact.0 as usize];
                match self.merged.removed(name).map(|piece| (piece.pack, piece.body)) {
                    Some((pack, Body::Fact(fact))) => self.literal(pack, &fact.default),
                    _ => Ok(NodeId::ZERO),
                }
            }
        }
    }

    /// `None` if it names no fact that is in force.
    pub(super) fn target(&mut self, site: Site, written: &pack::Target) -> Linked<Option<Target>> {
        let symbol = self.symbol(site.pack, written.fact)?;
        let Some(&Fact { scope, secret, .. }) = self.rules.fact(symbol) else {
            return Ok(None);
        };
        if written.subjects.len() != scope.arity() {
            return Err(Problem::misfit(format!(
                "`{}` with the wrong subjects",
                self.label(symbol)
            )));
        }
        let mut subjects = [NodeId::ZERO; 2];
        for (subject, &id) in subjects.iter_mut().zip(&written.subjects) {
            *subject = self.number(site, id)?;
        }
        let believer =
            written.believer.filter(|_| secret).map(|id| self.number(site, id)).transpose()?;
        Ok(Some(Target { fact: symbol, subjects, believer }))
    }

    pub(super) fn read_of_me(&mut self, fact: Symbol) -> NodeId {
        let me = self.rules.graph.slot(Slot::ME, Range::ID);
        self.read_target(&Target { fact, subjects: [me, NodeId::ZERO], believer: None })
    }

    fn read_target(&mut self, target: &Target) -> NodeId {
        let column = if target.believer.is_none() { self.column(target.fact) } else { None };
        let Some(fact) = self.rules.fact(target.fact) else {
            return NodeId::ZERO;
        };
        let mut arguments = Operands::from_slice(&target.subjects[..fact.scope.arity()]);
        if fact.scope == Scope::Mutual {
            // The role that is bound first goes first: its links are the ones to follow.
            arguments.sort_by_key(|&subject| (self.rules.graph.slots(subject).highest(), subject));
        }
        arguments.insert_many(0, target.believer);
        let query =
            target.believer.map_or(Query::Fact(fact.symbol), |_| Query::Belief(fact.symbol));
        let for_strangers = (fact.scope.arity() == 2).then_some(fact.default);
        let (range, is_flag) = (fact.range, fact.ty == Type::Bool);
        self.rules.graph.lookup(Lookup { query, arguments, range, is_flag, column, for_strangers })
    }

    pub(super) fn property(
        &mut self,
        site: Site,
        property: Property,
        arguments: &[ExpressionId],
    ) -> Linked<NodeId> {
        use Property::*;
        let (arity, range) = match property {
            Player => (0, Range::ID),
            Day => (0, Range::new(0, LIMIT)),
            Place | RumorKind | Liar | Subject => (1, Range::ID),
            Energy | Idle => (1, Range::new(0, LIMIT)),
            Busy => (1, Range::FLAG),
            Interest => (1, Range::new(0, ONE)),
            Near | Knows | Doubts => (2, Range::FLAG),
        };
        if arguments.len() != arity {
            return Err(Problem::misfit("a built-in value with the wrong arguments"));
        }
        let arguments = self.lower_all(site, arguments)?;
        Ok(self.ask(Query::Property(property), arguments, range))
    }

    pub(super) fn tagged(
        &mut self,
        site: Site,
        subject: ExpressionId,
        tag: NameId,
    ) -> Linked<NodeId> {
        let (subject, tag) = (self.lower(site, subject)?, self.symbol(site.pack, tag)?);
        Ok(match self.rules.graph.range(subject).single() {
            Some(known) => NodeId::flag(self.rules.tags.contains(&(Symbol::from_raw(known), tag))),
            None => self.ask(Query::Tagged(tag), Operands::from_elem(subject, 1), Range::FLAG),
        })
    }

    pub(super) fn times(&mut self, site: Site, times: &Times) -> Linked<NodeId> {
        let any = self.rules.graph.constant(ANY);
        let (interaction, tag) = match times.what {
            Topic::Anything => (None, None),
            Topic::Interaction(interaction) => (Some(interaction), None),
            Topic::Tagged(tag) => (None, Some(self.symbol(site.pack, tag)?)),
        };
        let given = [times.by, times.to, interaction, times.about, times.outcome];
        let mut arguments: Operands =
            given.into_iter().map(|id| self.number_or(site, id, any)).collect::<Linked<_>>()?;
        let me = self.role(site, Role::Me)?;
        let asks_receiver = times.by.is_none() || arguments[1] == me;
        arguments.insert(0, arguments[usize::from(asks_receiver)]);
        let last = times.last.map_or(MAX_KEPT, |last| MAX_KEPT.min(last as usize));
        let within_ms = times.within_ms.map_or(i64::MAX, milliseconds);
        let query = Query::Times(Recall { tag, last, within_ms, memorable: times.memorable });
        Ok(self.ask(query, arguments, Range::new(0, last as i64 * ONE)))
    }

    pub(super) fn was(&mut self, site: Site, look_backs: &[LookBack]) -> Linked<NodeId> {
        let (mut windows, mut arguments) = (Vec::new(), Operands::new());
        let mut for_strangers = None;
        for (index, look_back) in look_backs.iter().enumerate() {
            let LookBack { fact, ref subjects, comparison, value, gap_ms, nearest_ms, furthest_ms } =
                *look_back;
            let value = self.lower(site, value)?;
            let value = self.rules.graph.range(value).single().ok_or_else(|| {
                let message = "a look-back must compare its fact with a constant";
                Problem::new("not-constant", message, "compare with a number or a value of a list")
            })?;
            let written = pack::Target { fact, subjects: subjects.clone(), believer: None };
            let Some(target) = self.target(site, &written)? else {
                return Ok(NodeId::FALSE);
            };
            let (test, gap_ms) = (Test { comparison, value }, milliseconds(gap_ms));
            let [nearest_ms, furthest_ms] =
                [nearest_ms, furthest_ms].map(|it| it.map(milliseconds));
            // The first match and the latest are always kept. Only a test in the middle of a
            // sequence can need one between them from the distant past.
            let needs_all = index > 0 && index + 1 < look_backs.len();
            let horizon_ms =
                furthest_ms.or(if needs_all { Some(MAX_TIME_MS) } else { nearest_ms }).unwrap_or(0);
            if let Some(fact) = &mut self.rules.facts[target.fact.index()] {
                let is_followed = index + 1 < look_backs.len();
                match fact.watches.iter_mut().find(|watch| watch.test == test) {
                    Some(watch) => {
                        watch.horizon_ms = watch.horizon_ms.max(horizon_ms);
                        watch.is_followed |= is_followed;
                    }
                    None => fact.watches.push(Watch { test, horizon_ms, is_followed }),
                }
                let is_pair_test = look_backs.len() == 1 && fact.scope.arity() == 2;
                for_strangers = is_pair_test.then_some(test.passes(fact.default).into());
            }
            windows.push(Window { fact: target.fact, test, gap_ms, nearest_ms, furthest_ms });
            arguments.extend(target.subjects);
        }
        let (query, range) = (Query::Was(windows.into()), Range::FLAG);
        let lookup = Lookup { query, arguments, range, is_flag: true, column: None, for_strangers };
        Ok(self.rules.graph.lookup(lookup))
    }

    pub(super) fn random(
        &mut self,
        site: Site,
        low: ExpressionId,
        high: ExpressionId,
        salt: u64,
    ) -> Linked<NodeId> {
        let mut arguments = self.lower_all(site, &[low, high])?;
        let range = self.rules.graph.range(arguments[0]).hull(self.rules.graph.range(arguments[1]));
        for role in [Role::Me, Role::You, Role::Rumor] {
            arguments.push(self.role(site, role)?);
        }
        let scope = self.scope(site);
        // Other locals stay the same throughout one evaluation.
        let is_role = |local: &&NodeId| self.rules.graph.range(**local) == Range::ROLE;
        arguments.extend(scope.locals().iter().filter(is_role).copied());
        Ok(self.ask(Query::Random(salt), arguments, range))
    }
}
