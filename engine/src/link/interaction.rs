//! Links interactions, each with its own copy of the clauses that count for everyone.

use super::clause::{Roles, Written};
use super::effect::Nesting;
use super::merge::Piece;
use super::{Linked, Linker, Problem, Site, builtin_symbol};
use crate::graph::{Domain, NodeId, Query, Range, Search, Slot, Slots};
use crate::pack::{self, Body, Comparison, Property, Role, Setting, Space};
use crate::rules::{Choice, Clause, Interaction, Origin, Requirement, Symbol, Thresholds};

/// Where an interaction's parts are linked.
#[derive(Clone, Copy)]
struct Sites {
    initiator: Site,
    receiver: Site,
    /// Effects and lines, with the rolls so far.
    exchange: Site,
}

impl<'p> Linker<'p> {
    pub(super) fn link_interactions(&mut self) {
        let everyone =
            self.sides(self.merged.pieces(builtin_symbol(&self.rules, Space::Shared, "everyone")));
        let mut dialogs = self.dialogs();
        for (symbol, pieces) in self.merged.in_space(Space::Interaction) {
            let mut sites = self.sites(symbol, pieces);
            let [initiator, receiver] = self.sides(pieces);
            let commitments = self.commitments(symbol, sites.initiator);
            let mut interaction = Interaction {
                symbol,
                requirements: Vec::new(),
                possible: NodeId::TRUE,
                allowed: NodeId::TRUE,
                about: None,
                rumor: None,
                rolls: Vec::new(),
                initiator: self.score(
                    sites.initiator,
                    &[&initiator[..], &everyone[0]].concat(),
                    commitments,
                ),
                receiver: self.score(
                    sites.receiver,
                    &[&receiver[..], &everyone[1]].concat(),
                    Vec::new(),
                ),
                thresholds: Vec::new(),
                effects: Vec::new(),
                lines: Vec::new(),
            };
            for piece in pieces {
                if let Body::Interaction(body) = piece.body {
                    self.attempt(piece.origin(), |linker| {
                        linker.add_piece(&mut interaction, &mut sites, piece, body)
                    });
                }
            }
            self.split_requirements(&mut interaction);
            for (piece, lines) in dialogs.remove(&symbol).unwrap_or_default() {
                self.add_lines(symbol, sites.exchange.within(piece), lines, &mut interaction.lines);
            }
            self.rules.interactions.insert(symbol, interaction);
        }
    }

    /// The clauses of the initiator, and those of the receiver.
    fn sides(&mut self, pieces: &[Piece<'p>]) -> [Vec<Written<'p>>; 2] {
        [true, false].map(|is_initiator| {
            self.merge_clauses(pieces, |body| match body {
                Body::Interaction(body) if is_initiator => &body.initiator,
                Body::Interaction(body) => &body.receiver,
                _ => &[],
            })
        })
    }

    /// Scores are linked knowing which interaction they are for, so tests of it fold away.
    fn sites(&mut self, symbol: Symbol, pieces: &[Piece<'p>]) -> Sites {
        let has = |part: fn(&pack::Interaction) -> bool| {
            pieces.iter().any(|piece| matches!(piece.body, Body::Interaction(body) if part(body)))
        };
        let exchange = self.open_site(0);
        let graph = &mut self.rules.graph;
        let (me, you) = (graph.slot(Slot::ME, Range::ID), graph.slot(Slot::YOU, Range::ID));
        let mut known =
            vec![(Role::This, graph.constant(symbol.raw())), (Role::Outcome, NodeId::ZERO)];
        if !has(|body| body.about.is_some()) {
            known.push((Role::About, NodeId::ZERO));
        }
        let answering = self.with_roles(exchange, &known);
        if !has(|body| body.rumor.is_some()) {
            known.push((Role::Rumor, NodeId::ZERO));
        }
        let deciding = self.with_roles(exchange, &known);
        Sites {
            initiator: self.with_roles(deciding, &[(Role::Initiator, me), (Role::Receiver, you)]),
            receiver: self.with_roles(answering, &[(Role::Initiator, you), (Role::Receiver, me)]),
            exchange,
        }
    }

    fn add_piece(
        &mut self,
        interaction: &mut Interaction,
        sites: &mut Sites,
        piece: &Piece<'p>,
        body: &pack::Interaction,
    ) -> Linked<()> {
        let (initiator, receiver) = (sites.initiator.within(piece), sites.receiver.within(piece));
        for pack::Requirement { condition, text, span } in &body.requirements {
            let origin = initiator.origin(*span);
            let requirement = self.attempt(origin, |linker| {
                Ok(Requirement {
                    condition: linker.condition(initiator, Some(*condition))?,
                    mentions: linker.mentions(initiator, [*condition].into_iter())?,
                    text: text.clone(),
                    origin,
                })
            });
            interaction.requirements.extend(requirement);
        }
        if let Some(about) = &body.about {
            interaction.about = Some(self.about(initiator, about)?);
        }
        if let Some(rumor) = &body.rumor {
            interaction.rumor = Some(self.rumor_choice(initiator, rumor)?);
        }
        for &pack::Thresholds { when, lower, upper, span } in &body.thresholds {
            let (when, origin) = (self.condition(receiver, when)?, receiver.origin(span));
            let beaten = interaction.thresholds.iter().rfind(|earlier| earlier.when == when);
            let name = self.rules.names.label(interaction.symbol).clone();
            self.note_override(beaten.map(|earlier| earlier.origin.pack), origin, || {
                format!("the thresholds of `{name}`")
            });
            interaction.thresholds.push(Thresholds {
                when,
                lower: lower.raw(),
                upper: upper.raw(),
                origin,
            });
        }
        for roll in &body.rolls {
            let site = sites.exchange.within(piece);
            let (parameter, value) =
                (self.parameter(piece.pack, &roll.parameter)?, self.root(site, roll.value)?);
            (sites.exchange, _) =
                self.with_local(site, interaction.rolls.len() as u8, parameter.ty.range())?;
            interaction.rolls.push((parameter, value));
        }
        for &(moment, block) in &body.effects {
            let block = self.block(sites.exchange.within(piece), block, Nesting::default())?;
            interaction.effects.push((moment, block));
        }
        Ok(())
    }

    fn about(&mut self, site: Site, about: &pack::About) -> Linked<Choice> {
        let [binder] = &about.search.binders[..] else {
            return Err(Problem::misfit("a third party that is not one role"));
        };
        let domain = self.domain(site, binder.domain)?;
        let role = self.rules.graph.slot(Slot::ABOUT, Range::ID);
        let inside = self.with_roles(site, &[(Role::Local(binder.local), role)]);
        let mut tests = vec![self.condition(inside, about.search.when)?];
        for party in [Role::Me, Role::You] {
            let party = self.scope(site).role(party)?;
            tests.push(self.rules.graph.compare(Comparison::NotEqual, role, party));
        }
        if let Domain::At(place) = domain {
            // Candidates are gathered for all receivers at once, whose places may differ.
            let found = self.ask(Query::Property(Property::Place), [role][..].into(), Range::ID);
            tests.push(self.rules.graph.compare(Comparison::Equal, found, place));
        }
        let when = self.rules.graph.all(tests);
        let roles = Roles { inside, slots: vec![(Slot::ABOUT, domain)], when };
        let mut search = self.plan(roles, &about.search.binders, NodeId::UNIT)?;
        self.afford(self.loops_inside(self.rules.graph.facts(when).loops, &search))?;
        let best = self.number_or(inside, about.best, NodeId::ZERO)?;
        Ok(Choice {
            domain: search.steps.pop().map(|step| step.domain),
            when,
            viable: when,
            best,
            by_receiver: false,
        })
    }

    fn rumor_choice(&mut self, site: Site, choice: &pack::RumorChoice) -> Linked<Choice> {
        let (me, you) = (self.scope(site).role(Role::Me)?, self.scope(site).role(Role::You)?);
        let teller = if choice.asked {
            self.with_roles(site, &[(Role::Me, you), (Role::You, me)])
        } else {
            site
        };
        let (when, best) =
            (self.condition(teller, choice.when)?, self.setting_at(teller, Setting::RumorAppeal));
        Ok(Choice { domain: None, when, viable: when, best, by_receiver: choice.asked })
    }

    fn split_requirements(&mut self, interaction: &mut Interaction) {
        let graph = &mut self.rules.graph;
        interaction.allowed =
            graph.all(interaction.requirements.iter().map(|requirement| requirement.condition));
        let mut early = graph.conjuncts(&interaction.allowed).to_vec();
        early.retain(|&part| !graph.slots(part).meets(Slots::from(Slot::ABOUT).with(Slot::RUMOR)));
        interaction.possible = graph.all(early);
        for (slot, later, choice) in [
            (Slot::ABOUT, Slot::RUMOR.into(), &mut interaction.about),
            (Slot::RUMOR, Slots::NONE, &mut interaction.rumor),
        ] {
            let Some(choice) = choice else { continue };
            let mut tests = graph.conjuncts(&interaction.allowed).to_vec();
            tests.retain(|&part| graph.slots(part).meets(slot) && !graph.slots(part).meets(later));
            choice.viable = graph.all(tests.into_iter().chain([choice.when]));
        }
    }

    /// A clause for each goal that this interaction serves.
    fn commitments(&mut self, interaction: Symbol, site: Site) -> Vec<Clause> {
        let served =
            self.rules.goals.iter().filter(|(_, goal)| goal.served_by.contains(&interaction));
        let served: Vec<(Symbol, Origin)> =
            served.map(|(&goal, _)| (goal, self.rules.names.origin(goal))).collect();
        let clause = |(goal, origin): (Symbol, Origin)| {
            let intention = self.read_of_me(self.rules.builtin.intention);
            let wanted = self.rules.graph.constant(goal.raw());
            let when = self.rules.graph.compare(Comparison::Equal, intention, wanted);
            let value = self.setting_at(site, Setting::Commitment);
            Clause {
                value,
                amount: value,
                search: Search { before: when, steps: Vec::new(), when },
                roles: Vec::new(),
                mentions: Default::default(),
                label: None,
                text: format!("commitment when me.intention is {}", self.label(goal)).into(),
                doc: String::new(),
                origin,
            }
        };
        served.into_iter().map(clause).collect()
    }
}
