//! Finds scenes that the engine would refuse to set up, since a place has too large a cast.

use cif_engine::Rules;
use cif_engine::limits::MAX_CAST;
use cif_engine::rules::Symbol;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::{Linter, warning};

impl Linter<'_> {
    /// Reports each place once, at the scene that includes the fewest others.
    pub(super) fn crowded_places(&mut self) {
        let (rules, limit) = (self.rules, self.rules.max_cast());
        let mut crowded = IndexMap::new();
        for &scene in rules.scenes.keys() {
            let included = with_includes(rules, scene);
            for (place, cast) in casts(rules, &included).into_iter().filter(|it| it.1.len() > limit)
            {
                let found = (included.len(), scene, cast.len());
                let least = crowded.entry(place).or_insert(found);
                *least = std::cmp::min_by_key(*least, found, |it| it.0);
            }
        }
        for (place, (_, scene, size)) in crowded {
            let name = self.label(scene);
            let message = format!(
                "`{name}` cannot be set up: `{place}` has {size} characters, and a place holds {limit}"
            );
            let mut help = String::from("move some of them to another place");
            if limit < MAX_CAST {
                help += &format!(
                    "; `cif run --scene {name}` says what lowers the limit from {MAX_CAST}"
                );
            }
            self.warn(rules.names.origin(scene), warning("costly-rule", message, help));
        }
    }
}

fn with_includes(rules: &Rules, scene: Symbol) -> IndexSet<Symbol> {
    let (mut found, mut next) = (IndexSet::from([scene]), 0);
    while let Some(symbol) = found.get_index(next) {
        found.extend(rules.scenes.get(symbol).into_iter().flat_map(|scene| &scene.includes));
        next += 1;
    }
    found
}

/// The characters that these scenes together put in each place.
fn casts<'r>(rules: &'r Rules, scenes: &IndexSet<Symbol>) -> IndexMap<&'r str, FxHashSet<&'r str>> {
    let mut casts = IndexMap::<_, FxHashSet<_>>::new();
    for place in scenes.iter().filter_map(|it| rules.scenes.get(it)).flat_map(|it| &it.places) {
        casts.entry(&*place.id).or_default().extend(place.cast.iter().map(|who| &*who.id));
    }
    casts
}
