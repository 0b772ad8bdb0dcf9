//! Finds every way down the trees of actions. Each becomes one interaction.

use rustc_hash::FxHashSet;

use super::actions::{Action, Actions};
use super::remarks::Remarks;

/// Actions that share children can have more ways than any pack could hold.
const MAX_WAYS: usize = 20_000;
/// Actions that are visited, and those on all ways together.
const MAX_STEPS: usize = 2_000_000;
const RED_ZONE: usize = 64 << 10;
const STACK: usize = 1 << 20;

pub(super) struct Way<'w> {
    /// The influence that it starts from.
    pub volition: &'w str,
    /// From the root down.
    pub above: Vec<&'w Action<'w>>,
    /// The action that gives it its name: a leaf, or the parent of two.
    pub action: &'w Action<'w>,
    /// One leaf, or an acceptance and a refusal that differ in nothing but what comes of them.
    pub leaves: Vec<&'w Action<'w>>,
}

impl<'w> Way<'w> {
    /// Those whose conditions and influence rules count.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &'w Action<'w>> {
        self.above.iter().copied().chain([self.action])
    }
}

pub(super) fn find<'w>(actions: &'w Actions<'w>, remarks: &mut Remarks) -> Vec<Way<'w>> {
    let (above, on_way, ways) = Default::default();
    let mut walk = Walk { actions, remarks, above, on_way, ways, steps: 0 };
    for root in actions.values() {
        let (Some(volition), before) = (&root.volition, walk.ways.len()) else { continue };
        walk.steps = walk.ways.iter().map(|way| way.above.len()).sum();
        if walk.visit(volition, root, [true; 2]).is_none() {
            walk.ways.truncate(before);
            let cause = "there are too many ways down its tree";
            walk.remarks.add(root.at, format!("the action `{}` is left out: {cause}", root.name));
        }
    }
    let ways = walk.ways;
    let reached = ways.iter().flat_map(|way| way.steps().chain(way.leaves.iter().copied()));
    let reached: FxHashSet<_> = reached.map(|action| &action.name).collect();
    for Action { at, name, .. } in actions.values().filter(|action| !reached.contains(&action.name))
    {
        let cause = "it is on no way from an action with an `intent` to a leaf";
        remarks.add(*at, format!("the action `{name}` is left out: {cause}"));
    }
    ways
}

struct Walk<'w, 'r> {
    actions: &'w Actions<'w>,
    remarks: &'r mut Remarks,
    above: Vec<&'w Action<'w>>,
    on_way: FxHashSet<&'w str>,
    ways: Vec<Way<'w>>,
    steps: usize,
}

impl<'w> Walk<'w, '_> {
    /// `open` is whether the actions above allow a refusal, and an acceptance. `None` is a tree
    /// that is too large.
    fn visit(&mut self, volition: &'w str, action: &'w Action<'w>, open: [bool; 2]) -> Option<()> {
        self.steps += 1 + action.children.len();
        (self.steps <= MAX_STEPS && self.ways.len() <= MAX_WAYS).then_some(())?;
        let open = [false, true].map(|it| open[usize::from(it)] && action.is_accept != Some(!it));
        self.on_way.insert(&action.name);
        let children = self.children(action);
        let is_plain = |leaf: &Action<'_>| {
            leaf.children.is_empty()
                && leaf.rules.is_empty()
                && leaf.conditions.roles().next().is_none()
        };
        let leaves = match children[..] {
            [] if action.children.is_empty() && open[usize::from(action.accepts())] => vec![action],
            [a, b]
                if open == [true; 2]
                    && a.accepts() != b.accepts()
                    && is_plain(a)
                    && is_plain(b) =>
            {
                if a.accepts() {
                    vec![a, b]
                } else {
                    vec![b, a]
                }
            }
            _ => Vec::new(),
        };
        if leaves.is_empty() {
            self.above.push(action);
            let mut visit =
                |child| stacker::maybe_grow(RED_ZONE, STACK, || self.visit(volition, child, open));
            let visited = children.into_iter().try_for_each(&mut visit);
            self.above.pop();
            self.on_way.remove(action.name.as_str());
            return visited;
        }
        self.on_way.remove(action.name.as_str());
        self.steps += self.above.len();
        self.ways.push(Way { volition, above: self.above.clone(), action, leaves });
        Some(())
    }

    fn children(&mut self, action: &'w Action<'w>) -> Vec<&'w Action<'w>> {
        let mut seen = FxHashSet::default();
        let find = |(name, at): &(String, _)| {
            let cause = match self.actions.get(name) {
                Some(_) if self.on_way.contains(name.as_str()) => "it leads in a circle",
                Some(child) => return seen.insert(&child.name).then_some(child),
                None => "no such action was imported",
            };
            self.remarks.add(
                *at,
                format!("the way from `{}` to `{name}` is left out: {cause}", action.name),
            );
            None
        };
        action.children.iter().filter_map(find).collect()
    }
}
