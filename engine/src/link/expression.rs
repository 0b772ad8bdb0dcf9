//! Lowers a pack's expressions into the graph, putting each definition in place of its name.

use super::{Linked, Linker, Problem, Site};
use crate::graph::{Arithmetic, NodeId, Operands, Query, Range, Term};
use crate::limits::MAX_DEPTH;
use crate::pack::{Body, Expression, ExpressionId, Literal, Operator, Space};
use crate::rules::{Symbol, text_id};

impl<'p> Linker<'p> {
    /// Every constant, condition, formula and influence, as games and tools read them.
    pub(super) fn link_definitions(&mut self) {
        self.each_piece(Space::Bare, |linker, symbol, piece| {
            let site = linker.open_site(piece.pack);
            match *piece.body {
                Body::Formula { ty, value } => {
                    let formula = (linker.ty(piece.pack, ty)?, linker.root(site, value)?);
                    linker.rules.formulas.insert(symbol, formula);
                }
                Body::Influence(_) if !linker.rules.influences.contains_key(&symbol) => {
                    let clauses = linker.influence_clauses(symbol);
                    let score = linker.score(site, &clauses, Vec::new());
                    linker.rules.influences.insert(symbol, score);
                }
                _ => {}
            }
            Ok(())
        });
    }

    /// An expression that is evaluated by itself, with its cost checked.
    pub(super) fn root(&mut self, site: Site, id: ExpressionId) -> Linked<NodeId> {
        let node = self.lower(site, id)?;
        self.afford(self.rules.graph.facts(node).loops)?;
        self.slots_read = self.slots_read.with(self.rules.graph.slots(node));
        Ok(node)
    }

    pub(super) fn number(&mut self, site: Site, id: ExpressionId) -> Linked<NodeId> {
        let node = self.root(site, id)?;
        Ok(self.rules.graph.as_number(node))
    }

    pub(super) fn number_or(
        &mut self,
        site: Site,
        id: Option<ExpressionId>,
        default: NodeId,
    ) -> Linked<NodeId> {
        id.map_or(Ok(default), |id| self.number(site, id))
    }

    /// True if there is none.
    pub(super) fn condition(&mut self, site: Site, id: Option<ExpressionId>) -> Linked<NodeId> {
        let node = id.map_or(Ok(NodeId::TRUE), |id| self.root(site, id))?;
        Ok(self.rules.graph.as_flag(node))
    }

    pub(super) fn lower(&mut self, site: Site, id: ExpressionId) -> Linked<NodeId> {
        if let Some((known, roles)) = self.lowered.get(&(site, id)) {
            self.roles_read |= roles;
            return known.clone();
        }
        self.spend_step()?;
        let expression = self.expression(site.pack, id)?;
        check_depth(self.depth)?;
        self.depth += 1;
        let outer = std::mem::take(&mut self.roles_read);
        let node = crate::with_stack(|| self.lower_anew(site, expression));
        self.depth -= 1;
        // Rules that were lowered before add to the node's depth, but not to the recursion's.
        let node = node.and_then(|id| check_depth(self.rules.graph.facts(id).depth).map(|()| id));
        self.lowered.insert((site, id), (node.clone(), self.roles_read));
        self.roles_read |= outer;
        node
    }

    pub(super) fn lower_all(&mut self, site: Site, ids: &[ExpressionId]) -> Linked<Operands> {
        ids.iter().map(|&id| self.lower(site, id)).collect()
    }

    pub(super) fn expression(&self, pack: u32, id: ExpressionId) -> Linked<&'p Expression> {
        let expression = self.packs[pack as usize].expressions.get(id.0 as usize);
        expression.ok_or_else(|| Problem::misfit("an expression that it does not list"))
    }

    fn lower_anew(&mut self, site: Site, expression: &Expression) -> Linked<NodeId> {
        Ok(match *expression {
            Expression::Literal(ref literal) => self.literal(site.pack, literal)?,
            Expression::Role(role) => self.role(site, role)?,
            Expression::Read(ref target) => self.read(site, target)?,
            Expression::Call { definition, me, you } => {
                let (me, you) = (self.lower(site, me)?, self.lower(site, you)?);
                let inside = self.called_site(site, me, you);
                self.call(self.symbol(site.pack, definition)?, inside)?
            }
            Expression::Property(property, ref arguments) => {
                self.property(site, property, arguments)?
            }
            Expression::Not(a) => {
                let a = self.lower(site, a)?;
                self.rules.graph.not(a)
            }
            Expression::All(ref parts) => {
                let parts = self.lower_all(site, parts)?;
                self.rules.graph.all(parts)
            }
            Expression::Any(ref parts) => {
                let parts = self.lower_all(site, parts)?;
                self.rules.graph.any(parts)
            }
            Expression::Negate(a) => {
                let a = self.lower(site, a)?;
                self.binary(Operator::Subtract, NodeId::ZERO, a)
            }
            Expression::Abs(a) => {
                let a = self.lower(site, a)?;
                let sides = [a, self.binary(Operator::Subtract, NodeId::ZERO, a), NodeId::ZERO];
                sides.into_iter().fold(a, |most, side| self.binary(Operator::Max, most, side))
            }
            Expression::Floor(a) => {
                let a = self.lower(site, a)?;
                self.rules.graph.floor(a)
            }
            Expression::Binary(operator, a, b) => {
                let (a, b) = (self.lower(site, a)?, self.lower(site, b)?);
                self.binary(operator, a, b)
            }
            Expression::If { condition, then, otherwise } => {
                let parts = self.lower_all(site, &[condition, then, otherwise])?;
                self.rules.graph.choose(parts[0], parts[1], parts[2])
            }
            Expression::Total { ref search, amount } => {
                let (_, search, amount) = self.search_with_amount(site, search, amount)?;
                let value = self.rules.graph.total(&search.steps, amount);
                self.rules.graph.sum([Term { weight: 1, value, when: search.before }])
            }
            Expression::Tagged { subject, tag } => self.tagged(site, subject, tag)?,
            Expression::Times(ref times) => self.times(site, times)?,
            Expression::Was(ref look_backs) => self.was(site, look_backs)?,
            Expression::Random { low, high, salt } => self.random(site, low, high, salt)?,
        })
    }

    pub(super) fn binary(&mut self, operator: Operator, a: NodeId, b: NodeId) -> NodeId {
        let graph = &mut self.rules.graph;
        let arithmetic = match operator {
            Operator::Compare(comparison) => return graph.compare(comparison, a, b),
            Operator::Add | Operator::Subtract => {
                let sign = if operator == Operator::Add { 1 } else { -1 };
                let sum = graph.sum([Term::of(1, a), Term::of(sign, b)]);
                return graph.saturate(sum);
            }
            Operator::Multiply => Arithmetic::Multiply,
            Operator::Divide => Arithmetic::Divide,
            Operator::Min => Arithmetic::Min,
            Operator::Max => Arithmetic::Max,
        };
        graph.arithmetic(arithmetic, a, b)
    }

    pub(super) fn literal(&mut self, pack: u32, literal: &Literal) -> Linked<NodeId> {
        let query = match literal {
            Literal::Bool(value) => return Ok(NodeId::flag(*value)),
            Literal::Character(id) => Query::Character(id.as_str().into()),
            Literal::Place(id) => Query::Place(id.as_str().into()),
            // No value at all must not equal the name of something that is gone.
            Literal::Named(name) if self.symbol(pack, *name)? == Symbol::NONE => {
                return Ok(self.rules.graph.constant(Range::ID.high));
            }
            _ => {
                let raw = self.raw(pack, literal)?;
                return Ok(self.rules.graph.constant(raw));
            }
        };
        Ok(self.ask(query, Operands::new(), Range::ID))
    }

    /// The value of a literal that names no character or place.
    pub(super) fn raw(&mut self, pack: u32, literal: &Literal) -> Linked<i64> {
        Ok(match literal {
            Literal::Nothing | Literal::Character(_) | Literal::Place(_) => 0,
            Literal::Bool(value) => (*value).into(),
            Literal::Number(number) => number.raw(),
            Literal::Named(name) => self.symbol(pack, *name)?.raw(),
            Literal::Text(text) => {
                super::length::check_text(text)?;
                self.rules.texts.insert(text_id(text), text.as_str().into());
                text_id(text)
            }
        })
    }

    fn call(&mut self, definition: Symbol, inside: Site) -> Linked<NodeId> {
        let needs = self.needs.get(&definition).copied();
        let inside = needs.map_or(inside, |needs| self.keeping(inside, needs));
        self.roles_read |= needs.unwrap_or(0);
        if let Some(&node) = self.calls.get(&(definition, inside.scope)) {
            return Ok(node);
        }
        let Some(piece) = self.merged.pieces(definition).first() else {
            return Ok(NodeId::ZERO);
        };
        if !self.calling.insert(definition) {
            let message = format!("`{}` uses itself", self.label(definition));
            let mut problem = Problem::new("recursion", message, "a rule cannot be made of itself");
            problem.origin = Some(piece.origin());
            return Err(problem);
        }
        let outer = std::mem::take(&mut self.roles_read);
        let node = match *piece.body {
            Body::Formula { value, .. } => self.lower(inside.within(piece), value),
            Body::Influence(_) => {
                let clauses = self.influence_clauses(definition);
                Ok(self.score(inside, &clauses, Vec::new()).total)
            }
            _ => {
                Err(Problem::misfit(format!("a use of `{}` as a formula", self.label(definition))))
            }
        };
        self.calling.remove(&definition);
        if node.is_ok() && self.faults.is_empty() {
            self.needs.insert(definition, self.roles_read);
        }
        self.roles_read |= outer;
        node.inspect(|&node| _ = self.calls.insert((definition, inside.scope), node))
    }
}

fn check_depth(depth: u32) -> Linked<()> {
    if depth >= MAX_DEPTH {
        let message =
            format!("this rule nests more than {MAX_DEPTH} deep, with the rules that it uses");
        return Err(Problem::new("too-deep", message, "shorten the chain of rules"));
    }
    Ok(())
}
