//! Leads from a pack's expressions to the graph, for tools that reason about what an author wrote.

use crate::graph::NodeId;
use crate::pack::ExpressionId;

/// Sorted; each pack is an index into [`super::Rules::packs`].
#[derive(Debug, Default)]
pub struct Trace(Vec<(u32, ExpressionId, NodeId)>);

impl Trace {
    pub(crate) fn new(mut entries: Vec<(u32, ExpressionId, NodeId)>) -> Self {
        entries.sort_unstable();
        entries.dedup();
        Self(entries)
    }

    /// The nodes that an expression became: one for each way in which its roles were filled.
    pub fn nodes(&self, pack: u32, expression: ExpressionId) -> impl Iterator<Item = NodeId> {
        let first = self.0.partition_point(|entry| (entry.0, entry.1) < (pack, expression));
        let entries = self.0[first..].iter();
        entries.take_while(move |it| (it.0, it.1) == (pack, expression)).map(|entry| entry.2)
    }
}
