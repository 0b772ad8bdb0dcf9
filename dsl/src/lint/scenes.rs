//! Finds scenes that the engine would refuse to set up, since a place has too large a cast.

use std::collections::BTreeSet;

use cif_engine::limits::MAX_CAST;
use cif_engine::rules::Scene;
use indexmap::IndexMap;

use super::{Linter, warning};

impl Linter<'_> {
    /// Reports each place once, at the scene that includes the fewest others.
    pub(super) fn crowded_places(&mut self) {
        let (rules, limit) = (self.rules, self.rules.max_cast());
        let mut crowded = IndexMap::new();
        for &scene in rules.scenes.keys() {
            let included = rules.with_includes(scene, BTreeSet::new());
            let casts = Scene::casts(included.values().copied());
            for (place, cast) in casts.into_iter().filter(|it| it.1.len() > limit) {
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
