//! Links triggers and blocks of effects.

use super::{Linked, Linker, Problem, Site};
use crate::graph::{Domain, Loops, NodeId, Operands, Range, Search, Slot, Slots};
use crate::limits::MAX_BLOCK_DEPTH;
use crate::pack::{
    self, BlockId, Body, Expression, ExpressionId, FactKind, Occasion, Operator, Parameter, Reach,
    Space,
};
use crate::rules::{Action, Appraisal, Block, Effect, Stake, Symbol, Target, Trigger};

/// What a block stands inside.
#[derive(Clone, Copy, Default)]
pub struct Nesting {
    blocks: u32,
    loops: Loops,
}

impl Linker<'_> {
    pub(super) fn link_triggers(&mut self) {
        self.each_piece(Space::Trigger, |linker, symbol, piece| {
            if let Body::Trigger(trigger) = piece.body
                && let Some(trigger) = linker.trigger(symbol, piece.pack, trigger)?
            {
                let schedule = &mut linker.rules.schedule;
                let due = match trigger.occasion {
                    Occasion::Exchange => &mut schedule.after_exchange,
                    Occasion::Every { .. } => &mut schedule.timed,
                    Occasion::Calendar { .. } => &mut schedule.calendar,
                    Occasion::Event(event) => schedule.on_event.entry(event).or_default(),
                    Occasion::Rumor { .. } => &mut schedule.on_rumor,
                };
                due.push(linker.rules.triggers.len());
                linker.rules.triggers.push(trigger);
            }
            Ok(())
        });
    }

    /// `None` if its event or rumor is gone.
    fn trigger(
        &mut self,
        symbol: Symbol,
        pack: u32,
        trigger: &pack::Trigger,
    ) -> Linked<Option<Trigger>> {
        let period = |period_ms: u64| super::milliseconds(period_ms).max(crate::TICK_MS) as u64;
        let (occasion, parameters): (_, Option<&[Parameter<Symbol>]>) = match trigger.occasion {
            Occasion::Exchange => (Occasion::Exchange, Some(&[])),
            Occasion::Every { period_ms, at_ms } => {
                let period_ms = period(period_ms);
                (Occasion::Every { period_ms, at_ms: at_ms.map(|at| at % period_ms) }, Some(&[]))
            }
            Occasion::Calendar { period_ms } => {
                (Occasion::Calendar { period_ms: period(period_ms) }, Some(&[]))
            }
            Occasion::Event(event) => {
                let event = self.symbol(pack, event)?;
                (Occasion::Event(event), self.rules.events.get(&event).map(Vec::as_slice))
            }
            Occasion::Rumor { reaction, kind: None } => {
                (Occasion::Rumor { reaction, kind: None }, Some(&[]))
            }
            Occasion::Rumor { reaction, kind: Some(kind) } => {
                let kind = self.symbol(pack, kind)?;
                let parameters = self.rules.rumors.get(&kind).map(|kind| &kind.parameters[..]);
                (Occasion::Rumor { reaction, kind: Some(kind) }, parameters)
            }
        };
        let Some(parameters) = parameters else { return Ok(None) };
        let ranges: Vec<Range> = parameters.iter().map(|parameter| parameter.ty.range()).collect();
        self.slots_read = Slots::NONE;
        let site = self.open_site(pack);
        let site = self.with_arguments(site, ranges)?;

        let mut roles = self.roles(site, &trigger.search)?;
        if let (
            Occasion::Every { .. } | Occasion::Calendar { .. },
            Some((_, first @ Domain::Linked(_))),
        ) = (occasion, roles.slots.first_mut())
        {
            *first = Domain::Here;
        }
        let inside = roles.inside;
        let search = self.plan(roles, &trigger.search.binders, NodeId::UNIT)?;
        let nesting = self.nest(Nesting::default(), &search)?;
        let body = self.block(inside, trigger.body, nesting)?;
        let is_over_places =
            matches!(search.steps.first(), Some(step) if step.domain == Domain::Places);
        let is_local = self.slots_read.meets(Slot::HERE) && !is_over_places;
        Ok(Some(Trigger { symbol, occasion, is_local, search, body }))
    }

    pub(super) fn block(&mut self, mut site: Site, id: BlockId, nesting: Nesting) -> Linked<Block> {
        let effects = self.packs[site.pack as usize].blocks.get(id.0 as usize);
        let effects = effects.ok_or_else(|| Problem::misfit("a block that it does not list"))?;
        if nesting.blocks >= MAX_BLOCK_DEPTH {
            let message = format!("effects are nested more than {MAX_BLOCK_DEPTH} deep");
            return Err(Problem::new("too-deep", message, "split them over several triggers"));
        }
        let nesting = Nesting { blocks: nesting.blocks + 1, ..nesting };
        let mut block = Block::new();
        for effect in effects {
            let origin = site.origin(effect.span);
            let outer = std::mem::replace(&mut self.origin, origin);
            let action = crate::with_stack(|| self.action(&mut site, &effect.action, nesting));
            self.origin = outer;
            let placed = action.map_err(|mut problem| {
                problem.origin.get_or_insert(origin);
                problem
            });
            block.extend(placed?.map(|action| Effect { action, origin }));
        }
        Ok(block)
    }

    fn block_or_none(
        &mut self,
        site: Site,
        id: Option<BlockId>,
        nesting: Nesting,
    ) -> Linked<Block> {
        id.map_or(Ok(Block::new()), |id| self.block(site, id, nesting))
    }

    /// `None` if what it acts on is gone. A `let` moves `site` on.
    fn action(
        &mut self,
        site: &mut Site,
        action: &pack::Action,
        nesting: Nesting,
    ) -> Linked<Option<Action>> {
        self.spend_step()?;
        let here = *site;
        Ok(Some(match *action {
            pack::Action::Set { ref target, value, lasts } => {
                let is_relative = match *self.expression(here.pack, value)? {
                    Expression::Binary(Operator::Add | Operator::Subtract, left, _) => {
                        matches!(self.expression(here.pack, left)?, Expression::Read(read) if read == target)
                    }
                    _ => false,
                };
                let Some(target) = self.writable(here, target)? else { return Ok(None) };
                let lasts = lasts.map(|lasts| self.number(here, lasts)).transpose()?;
                Action::Set { target, value: self.root(here, value)?, lasts, is_relative }
            }
            pack::Action::Let { local, value } => {
                let value = self.root(here, value)?;
                let slot;
                (*site, slot) = self.with_local(here, local, self.rules.graph.range(value))?;
                Action::Let { slot, value }
            }
            pack::Action::If { condition, then, otherwise } => Action::If {
                condition: self.condition(here, Some(condition))?,
                then: self.block(here, then, nesting)?,
                otherwise: self.block_or_none(here, otherwise, nesting)?,
            },
            pack::Action::ForEach { ref search, body } => {
                let (search, _, body) = self.search_and_body(here, search, body, nesting)?;
                Action::ForEach { search, body }
            }
            pack::Action::Pick { ref search, best, body, otherwise } => {
                let (search, inside, body) = self.search_and_body(here, search, body, nesting)?;
                let best = self.number_or(inside, best, NodeId::ZERO)?;
                Action::Pick {
                    search,
                    best,
                    body,
                    otherwise: self.block_or_none(here, otherwise, nesting)?,
                }
            }
            pack::Action::Transfer { amount, ref from, ref to } => {
                let (Some(from), Some(to)) = (self.writable(here, from)?, self.writable(here, to)?)
                else {
                    return Ok(None);
                };
                Action::Transfer { amount: self.number(here, amount)?, from, to }
            }
            pack::Action::Emit { event, ref arguments } => {
                let event = self.symbol(here.pack, event)?;
                let Some(arity) = self.rules.events.get(&event).map(Vec::len) else {
                    return Ok(None);
                };
                Action::Emit { event, arguments: self.arguments(here, event, arguments, arity)? }
            }
            pack::Action::Move { who, to } => {
                Action::Move { who: self.number(here, who)?, to: self.number(here, to)? }
            }
            pack::Action::StartRumor { kind, ref arguments, reach, liar } => {
                let kind = self.symbol(here.pack, kind)?;
                let Some(arity) = self.rules.rumors.get(&kind).map(|kind| kind.parameters.len())
                else {
                    return Ok(None);
                };
                let reach = match reach {
                    Reach::At(place) => Reach::At(self.number(here, place)?),
                    Reach::Near(place) => Reach::Near(self.number(here, place)?),
                    Reach::Everywhere => Reach::Everywhere,
                };
                let arguments = self.arguments(here, kind, arguments, arity)?;
                Action::StartRumor {
                    kind,
                    arguments,
                    reach,
                    liar: self.number_or(here, liar, NodeId::ZERO)?,
                }
            }
            pack::Action::Tell { teller, hearer } => Action::Tell {
                teller: self.number(here, teller)?,
                hearer: self.number(here, hearer)?,
            },
            pack::Action::Expose { by } => Action::Expose { by: self.number(here, by)? },
            pack::Action::Appraise(ref appraisal) => {
                Action::Appraise(self.appraisal(here, appraisal)?)
            }
        }))
    }

    fn search_and_body(
        &mut self,
        site: Site,
        search: &pack::Search,
        body: BlockId,
        nesting: Nesting,
    ) -> Linked<(Search, Site, Block)> {
        let roles = self.roles(site, search)?;
        let inside = roles.inside;
        let search = self.plan(roles, &search.binders, NodeId::UNIT)?;
        let nesting = self.nest(nesting, &search)?;
        Ok((search, inside, self.block(inside, body, nesting)?))
    }

    fn nest(&mut self, nesting: Nesting, search: &Search) -> Linked<Nesting> {
        let read = search.steps.iter().map(|step| step.domain.slots());
        self.slots_read =
            read.fold(self.slots_read, Slots::with).with(self.rules.graph.slots(search.when));
        let tested = self.rules.graph.facts(search.when).loops;
        let over_cast = nesting.loops.over_cast.saturating_add(tested.over_cast);
        let over_links = nesting.loops.over_links.saturating_add(tested.over_links);
        self.afford(self.loops_inside(Loops { over_cast, over_links }, search))?;
        Ok(Nesting { loops: self.loops_inside(nesting.loops, search), ..nesting })
    }

    fn writable(&mut self, site: Site, target: &pack::Target) -> Linked<Option<Target>> {
        let target = self.target(site, target)?;
        Ok(target.filter(|target| {
            self.rules.fact(target.fact).is_some_and(|fact| fact.kind != FactKind::Derived)
        }))
    }

    fn arguments(
        &mut self,
        site: Site,
        owner: Symbol,
        given: &[ExpressionId],
        arity: usize,
    ) -> Linked<Operands> {
        if given.len() != arity {
            return Err(Problem::misfit(format!(
                "`{}` with the wrong arguments",
                self.label(owner)
            )));
        }
        given.iter().map(|&id| self.root(site, id)).collect()
    }

    fn appraisal(&mut self, site: Site, appraisal: &pack::Appraisal) -> Linked<Appraisal> {
        let mut stakes = Vec::new();
        for stake in &appraisal.stakes {
            let (goal, when) =
                (self.symbol(site.pack, stake.goal)?, self.condition(site, stake.when)?);
            stakes.push(Stake { goal, met: stake.met, when });
        }
        let given =
            appraisal.given.iter().map(|&(variable, id)| Ok((variable, self.number(site, id)?)));
        Ok(Appraisal {
            given: given.collect::<Linked<_>>()?,
            who: self.number(site, appraisal.who)?,
            likelihoods: appraisal
                .likelihoods
                .iter()
                .map(|&id| self.number(site, id))
                .collect::<Linked<_>>()?,
            culprit: self.number_or(site, appraisal.culprit, NodeId::ZERO)?,
            stakes,
        })
    }
}
