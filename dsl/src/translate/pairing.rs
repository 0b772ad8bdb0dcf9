//! Finds the entry of each line whose text has not changed, wherever the line has gone.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Entry;
use super::likeness::Bigrams;
use super::messages::{Message, owner_of};

/// How many entries are weighed for one line.
pub(super) const MAX_CANDIDATES: usize = 32;

/// For each message, an index into `entries`: the one with its context and text, or else the most
/// fitting of those with its text whose own line is gone.
pub(crate) fn pair(messages: &[Message<'_>], entries: &[Entry]) -> Vec<Option<usize>> {
    let keys = entries.iter().map(|entry| (entry.context(), entry.source.as_str()));
    let by_key: FxHashMap<_, _> = keys.zip(0..).collect();
    let exact = |it: &Message<'_>| by_key.get(&(it.context.as_str(), it.source.as_str())).copied();
    let taken: FxHashSet<usize> = messages.iter().filter_map(exact).collect();

    let mut free = FxHashMap::<_, Vec<_>>::default();
    for (index, entry) in entries.iter().enumerate().filter(|(index, _)| !taken.contains(index)) {
        for owner in [Some(owner_of(entry.context())), None] {
            free.entry((entry.source.as_str(), owner)).or_default().push(index);
        }
    }
    let moved = |message: &Message<'_>| {
        let within = |owner| free.get(&(message.source.as_str(), owner));
        let candidates = within(Some(owner_of(&message.context))).or_else(|| within(None))?;
        let (notes, context) = (message.notes(), Bigrams::of(&message.context));
        candidates.iter().copied().take(MAX_CANDIDATES).min_by_key(|&index| {
            let entry = &entries[index];
            let shared = notes.iter().filter(|note| entry.comments.notes.contains(note)).count();
            (entry.is_obsolete, Reverse((shared, context.likeness(&Bigrams::of(entry.context())))))
        })
    };
    messages.iter().map(|message| exact(message).or_else(|| moved(message))).collect()
}
