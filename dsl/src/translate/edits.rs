//! Finds the entries of lines that were edited: by their likeness, or by the gap that they fill.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Entry;
use super::likeness::Bigrams;
use super::messages::{Message, owner_of};
use super::pairing::MAX_CANDIDATES;

/// The least likeness of an edited line to what it was: within its declaration, and beyond it.
const ALIKE_NEARBY: usize = 50;
const ALIKE_ELSEWHERE: usize = 70;
/// How many of a line's words are looked up.
const MAX_WORDS: usize = 16;

/// A message or an entry that has no partner yet.
struct Loose<'a> {
    index: usize,
    context: &'a str,
    source: &'a str,
    bigrams: Bigrams,
    /// The entries of the nearest unedited lines before and after it.
    gap: [Option<usize>; 2],
    /// How many loose ones with its context come before it.
    rank: usize,
}

/// Fills the holes in `pairs` that it can, each with an entry of its own.
pub(super) fn pair_edited(
    messages: &[Message<'_>],
    entries: &[Entry],
    pairs: &mut [Option<usize>],
) {
    let taken: FxHashSet<_> = pairs.iter().flatten().copied().collect();
    let new = messages.iter().zip(&*pairs).map(|(it, &entry)| (&*it.context, &*it.source, entry));
    let new = loose(new.collect());
    let old = entries.iter().enumerate();
    let mut old =
        loose(old.map(|(at, it)| (it.context(), &*it.source, taken.get(&at).copied())).collect());
    old.retain(|it| !entries[it.index].is_obsolete);

    let mut matches: Vec<_> = Index::of(&old).matches(&new).collect();
    matches.sort_unstable();
    let mut used = FxHashSet::default();
    for (_, message, entry) in matches {
        if pairs[message].is_none() && used.insert(entry) {
            pairs[message] = Some(entry);
        }
    }
}

/// Takes each one's context, its text and, if it is paired, its entry.
fn loose<'a>(all: Vec<(&'a str, &'a str, Option<usize>)>) -> Vec<Loose<'a>> {
    let (mut found, mut ranks) = (Vec::<Loose<'_>>::new(), FxHashMap::<_, usize>::default());
    let (mut before, mut gap_start) = (None, 0);
    for (index, (context, source, entry)) in all.into_iter().enumerate() {
        if entry.is_some() {
            found[gap_start..].iter_mut().for_each(|it| it.gap[1] = entry);
            (before, gap_start) = (entry, found.len());
        } else {
            let (rank, bigrams) = (ranks.entry(context).or_default(), Bigrams::of(source));
            found.push(Loose { index, context, source, bigrams, gap: [before, None], rank: *rank });
            *rank += 1;
        }
    }
    found
}

/// Narrows the search, so that time stays linear however many lines were edited.
struct Index<'a> {
    old: &'a [Loose<'a>],
    by_context: FxHashMap<&'a str, Vec<usize>>,
    by_word: FxHashMap<&'a str, Vec<usize>>,
}

/// The better sorts first.
type Fit = (Reverse<usize>, usize);

impl<'a> Index<'a> {
    fn of(old: &'a [Loose<'a>]) -> Self {
        let mut index =
            Self { old, by_context: FxHashMap::default(), by_word: FxHashMap::default() };
        for (at, it) in old.iter().enumerate() {
            index.by_context.entry(it.context).or_default().push(at);
            it.words().for_each(|word| index.by_word.entry(word).or_default().push(at));
        }
        index
    }

    /// Each with the index of its message, and that of its entry.
    fn matches(&self, new: &[Loose<'_>]) -> impl Iterator<Item = (Fit, usize, usize)> {
        new.iter().flat_map(|new| {
            let candidates = self.candidates(new).into_iter().map(|at| &self.old[at]);
            candidates.filter_map(|old| Some((new.fit(old)?, new.index, old.index)))
        })
    }

    /// Those at about its place in its context, and those that share a rare word with it.
    fn candidates(&self, new: &Loose<'_>) -> Vec<usize> {
        let nearby = self.by_context.get(new.context).into_iter().flat_map(|all| {
            let start = new.rank.min(all.len()).saturating_sub(MAX_CANDIDATES / 2);
            all[start..].iter().take(MAX_CANDIDATES)
        });
        let lists = new.words().filter_map(|word| self.by_word.get(word));
        let sharing = lists.filter(|list| list.len() <= MAX_CANDIDATES).flatten();
        let mut candidates: Vec<_> = nearby.chain(sharing).copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }
}

impl<'a> Loose<'a> {
    /// Its declaration counts as one of them.
    fn words(&self) -> impl Iterator<Item = &'a str> {
        let words = self.source.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        words.take(MAX_WORDS).chain([owner_of(self.context)])
    }

    fn fit(&self, old: &Self) -> Option<Fit> {
        let is_nearby = owner_of(self.context) == owner_of(old.context);
        let least = if is_nearby { ALIKE_NEARBY } else { ALIKE_ELSEWHERE };
        let likeness = Some(self.bigrams.likeness(&old.bigrams)).filter(|&it| it >= least);
        let has_same_context = self.context == old.context;
        let same_sides = self.gap.iter().zip(&old.gap).filter(|(new, old)| new == old).count();
        let by_place = if has_same_context { same_sides } else { 0 };
        let bonus = 10 * (usize::from(is_nearby) + usize::from(has_same_context) + by_place);
        let fit = (Reverse(likeness.unwrap_or(0) + bonus), self.rank.abs_diff(old.rank));
        (likeness.is_some() || by_place > 0).then_some(fit)
    }
}
