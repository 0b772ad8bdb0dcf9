//! What setting up a scene brings into a world.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};

use super::{Rules, Scene, Symbol};

impl Rules {
    /// A scene and all that it includes, each after its own includes, but for those `seen` before.
    pub fn with_includes(
        &self,
        scene: Symbol,
        mut seen: BTreeSet<Symbol>,
    ) -> IndexMap<Symbol, &Scene> {
        let (mut stack, mut ordered) = (vec![(scene, false)], IndexMap::new());
        while let Some((symbol, is_ready)) = stack.pop() {
            let Some(scene) = self.scenes.get(&symbol) else { continue };
            if is_ready {
                ordered.insert(symbol, scene);
            } else if seen.insert(symbol) {
                stack.push((symbol, true));
                stack.extend(scene.includes.iter().rev().map(|&included| (included, false)));
            }
        }
        ordered
    }
}

impl Scene {
    /// The characters that these scenes together put in each place.
    pub fn casts<'s>(
        scenes: impl IntoIterator<Item = &'s Self>,
    ) -> BTreeMap<&'s str, IndexSet<&'s str>> {
        let mut casts = BTreeMap::<_, IndexSet<_>>::new();
        for place in scenes.into_iter().flat_map(|scene| &scene.places) {
            casts.entry(&*place.id).or_default().extend(place.cast.iter().map(|who| &*who.id));
        }
        casts
    }
}
