//! Notes the influences and quantifiers in a rule before the graph melts them down, for explanations.

use smallvec::SmallVec;

use super::merge::Piece;
use super::{Linked, Linker, Site};
use crate::pack::{Body, Expression, ExpressionId};
use crate::rules::{Mentions, Quantifier, Use};

/// Keeps linking linear, however rules use one another.
const MAX_LOOKED_AT: usize = 64;

impl Linker<'_> {
    /// The roots have been lowered at this site.
    pub(super) fn mentions(
        &mut self,
        site: Site,
        roots: impl DoubleEndedIterator<Item = ExpressionId>,
    ) -> Linked<Mentions> {
        let mut pending: SmallVec<[_; 8]> = roots.rev().map(|id| (site, id, None)).collect();
        let mut mentions = Mentions::default();
        for _ in 0..MAX_LOOKED_AT {
            let Some((site, id, within)) = pending.pop() else { break };
            let mut visit = |ids: &[ExpressionId]| {
                pending.extend(ids.iter().rev().map(|&id| (site, id, within)))
            };
            match *self.expression(site.pack, id)? {
                Expression::Not(a)
                | Expression::Negate(a)
                | Expression::Abs(a)
                | Expression::Floor(a) => visit(&[a]),
                Expression::Binary(_, a, b) => visit(&[a, b]),
                Expression::All(ref parts) | Expression::Any(ref parts) => visit(parts),
                Expression::If { condition, then, otherwise } => {
                    visit(&[condition, then, otherwise])
                }
                Expression::Total { ref search, amount } => {
                    let value = self.lower(site, id)?;
                    if mentions.quantifiers.iter().all(|known| known.value != value) {
                        let span = search.binders.first().map(|it| it.span).unwrap_or_default();
                        let roles = search.binders.iter().map(|it| it.name.clone()).collect();
                        let (_, search, amount) = self.search_with_amount(site, search, amount)?;
                        let origin = site.origin(span);
                        mentions.quantifiers.push(Quantifier {
                            value,
                            search,
                            amount,
                            roles,
                            within,
                            origin,
                        });
                    }
                }
                Expression::Call { definition, me, you } => {
                    let (name, value) =
                        (self.symbol(site.pack, definition)?, self.lower(site, id)?);
                    let has_roles = self.rules.graph.facts(value).loops.total() > 0;
                    match self.merged.pieces(name) {
                        [Piece { body: Body::Influence(_), .. }, ..] => {
                            let (me, you) = (self.lower(site, me)?, self.lower(site, you)?);
                            let used = Use { influence: name, value, me, you };
                            if !mentions.influences.contains(&used) {
                                mentions.influences.push(used);
                            }
                        }
                        [piece @ Piece { body: Body::Formula { value, .. }, .. }, ..]
                            if has_roles =>
                        {
                            let (me, you) = (self.lower(site, me)?, self.lower(site, you)?);
                            let inside = self.called_site(site, me, you).within(piece);
                            pending.push((inside, *value, Some(name)));
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        Ok(mentions)
    }
}
