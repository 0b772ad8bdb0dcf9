//! Links facts, the signatures of events and rumors, and the rolls made at spawn.

use indexmap::IndexSet;

use super::{Linked, Linker, Problem, milliseconds};
use crate::graph::{Node, NodeId, Query, Range};
use crate::limits::MAX_ROLLED;
use crate::pack::{self, Body, FactKind, MAX_LOCALS, Parameter, Scope, Space, Type};
use crate::rules::{Fact, RumorKind, Symbol};

impl Linker<'_> {
    pub(super) fn link_facts(&mut self) {
        for space in [Space::Own, Space::Pair, Space::Local, Space::Bare] {
            self.each_piece(space, |linker, symbol, piece| {
                if let Body::Fact(fact) = piece.body {
                    linker.rules.facts[symbol.index()] =
                        Some(linker.fact(symbol, piece.pack, fact)?);
                }
                Ok(())
            });
        }
        for (symbol, _) in self.merged.in_space(Space::Goal) {
            self.rules.facts[symbol.index()] = Some(Fact {
                symbol,
                kind: FactKind::Derived,
                scope: Scope::Own,
                ty: Type::Bool,
                range: Range::FLAG,
                default: 0,
                lifetime_ms: None,
                secret: false,
                column: None,
                watches: Vec::new(),
            });
        }
    }

    fn fact(&mut self, symbol: Symbol, pack: u32, fact: &pack::Fact) -> Linked<Fact> {
        let ty = self.ty(pack, fact.ty)?;
        let range = match ty {
            Type::Number => Range::new(fact.range.0.raw(), fact.range.1.raw()),
            _ => ty.range(),
        };
        let space = match fact.scope {
            Scope::Global => Space::Bare,
            Scope::Own => Space::Own,
            Scope::Local => Space::Local,
            Scope::Directed | Scope::Mutual => Space::Pair,
        };
        if range.low > range.high || space != self.rules.names.name(symbol).space {
            return Err(Problem::misfit(format!("a malformed fact `{}`", self.label(symbol))));
        }
        Ok(Fact {
            symbol,
            kind: fact.kind,
            scope: fact.scope,
            ty,
            range,
            default: range.clamp(self.raw(pack, &fact.default)?),
            lifetime_ms: fact.lifetime_ms.map(milliseconds),
            secret: fact.secret,
            column: None,
            watches: Vec::new(),
        })
    }

    /// Gives a fact a column in the places' tables, if it can have one.
    pub(super) fn column(&mut self, symbol: Symbol) -> Option<u32> {
        let fact = self.rules.facts.get_mut(symbol.index())?.as_mut()?;
        // A character may die while a column names them.
        if fact.column.is_none() && fact.range.is_narrow() && fact.ty != Type::Character {
            let columns = &mut self.rules.columns;
            let columns = match (fact.scope, fact.ty == Type::Bool) {
                (Scope::Global | Scope::Local, _) => return None,
                (Scope::Own, true) => &mut columns.own_flags,
                (Scope::Own, false) => &mut columns.own_numbers,
                (_, true) => &mut columns.pair_flags,
                (_, false) => &mut columns.pair_numbers,
            };
            fact.column = Some(columns.len() as u32);
            columns.push(symbol);
        }
        fact.column
    }

    /// What other rules need to know of events, rumors and interactions before those are linked.
    pub(super) fn link_signatures(&mut self) {
        for space in [Space::Event, Space::Rumor, Space::Interaction] {
            self.each_piece(space, |linker, symbol, piece| {
                let tags = match piece.body {
                    Body::Event(parameters) => {
                        let parameters = linker.parameters(piece.pack, parameters)?;
                        linker.rules.events.entry(symbol).or_insert(parameters);
                        return Ok(());
                    }
                    Body::Rumor(kind) => {
                        let parameters = linker.parameters(piece.pack, &kind.parameters)?;
                        let linked = RumorKind { parameters, wording: Vec::new() };
                        linker.rules.rumors.entry(symbol).or_insert(linked);
                        &kind.tags
                    }
                    Body::Interaction(interaction) => &interaction.tags,
                    _ => return Ok(()),
                };
                let tags = linker.symbols(piece.pack, tags)?;
                linker.rules.tags.extend(tags.into_iter().map(|tag| (symbol, tag)));
                Ok(())
            });
        }
    }

    fn parameters(&self, pack: u32, parameters: &[Parameter]) -> Linked<Vec<Parameter<Symbol>>> {
        if parameters.len() > MAX_LOCALS.into() {
            return Err(Problem::misfit("too many arguments"));
        }
        parameters.iter().map(|parameter| self.parameter(pack, parameter)).collect()
    }

    pub(super) fn parameter(&self, pack: u32, parameter: &Parameter) -> Linked<Parameter<Symbol>> {
        Ok(Parameter { name: parameter.name.clone(), ty: self.ty(pack, parameter.ty)? })
    }

    pub(super) fn link_rolls(&mut self) {
        let mut rolls = crate::rules::Declared::default();
        self.each_piece(Space::Own, |linker, symbol, piece| {
            if let Body::Fact(pack::Fact { rolled: Some(formula), .. }) = *piece.body {
                let site = linker.open_site(piece.pack);
                rolls.insert(symbol, linker.number(site, formula)?);
                if rolls.len() == MAX_ROLLED + 1 {
                    let message = format!("more than {MAX_ROLLED} traits and facts are rolled");
                    return Err(Problem::new("too-large", message, "give some a default instead"));
                }
            }
            Ok(())
        });
        // Depth first, so that each roll follows those it reads. In a circle one sees a default.
        let mut seen = IndexSet::new();
        let mut stack: Vec<_> = rolls.keys().rev().map(|&symbol| (symbol, false)).collect();
        while let Some((symbol, is_ready)) = stack.pop() {
            let Some(&formula) = rolls.get(&symbol) else { continue };
            if is_ready {
                self.rules.rolls.push((symbol, formula));
            } else if seen.insert(symbol) {
                stack.push((symbol, true));
                stack.extend(self.facts_read(formula).into_iter().map(|read| (read, false)));
            }
        }
    }

    fn facts_read(&self, formula: NodeId) -> Vec<Symbol> {
        let graph = &self.rules.graph;
        let reads = graph.reachable(&[formula], |_| true).into_iter().filter_map(|id| match graph
            .node(id)
        {
            Node::Lookup(lookup) if let Query::Fact(symbol) = lookup.query => Some(symbol),
            _ => None,
        });
        reads.collect()
    }
}
