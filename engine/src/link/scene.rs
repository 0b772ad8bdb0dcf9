//! Links scenes.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::length::check_text;
use super::{Linked, Linker, Problem, milliseconds};
use crate::limits::MAX_DECLARED;
use crate::pack::{self, Body, Literal, Space};
use crate::rules::{Origin, Scene, SceneFact, SceneValue};

type Ids<'p> = IndexSet<&'p str, FxBuildHasher>;

impl<'p> Linker<'p> {
    pub(super) fn link_scenes(&mut self) {
        let mut declared = [0, 0];
        for (symbol, pieces) in self.merged.in_space(Space::Scene) {
            let (mut scene, mut ids) = (Scene::default(), Ids::default());
            for piece in pieces {
                if let Body::Scene(body) = piece.body {
                    self.attempt(piece.origin(), |linker| {
                        linker.add_to_scene(&mut scene, &mut ids, piece.pack, body)?;
                        count_declared(&mut declared, body)
                    });
                }
            }
            scene.ids = ids.into_iter().map(String::from).collect();
            self.rules.scenes.insert(symbol, scene);
        }
    }

    fn add_to_scene(
        &mut self,
        scene: &mut Scene,
        ids: &mut Ids<'p>,
        pack: u32,
        body: &'p pack::Scene,
    ) -> Linked<()> {
        for place in &body.places {
            let cast = place.cast.iter().flat_map(|member| [&member.id, &member.name]);
            cast.chain([&place.id, &place.name]).try_for_each(|text| check_text(text))?;
        }
        scene.is_default |= body.is_default;
        scene.includes.extend(self.symbols(pack, &body.includes)?);
        scene.places.extend_from_slice(&body.places);
        scene.roads.extend_from_slice(&body.roads);
        let mut number = |id: &'p String| ids.insert_full(id).0 as u32;
        for written in &body.facts {
            let Some(fact) = self.rules.fact(self.symbol(pack, written.fact)?) else { continue };
            let (fact, arity, secret) = (fact.symbol, fact.scope.arity(), fact.secret);
            if written.subjects.len() != arity {
                return Err(Problem::misfit(format!(
                    "`{}` with the wrong subjects",
                    self.label(fact)
                )));
            }
            if written.believer.is_some() && !secret {
                continue;
            }
            scene.facts.push(SceneFact {
                fact,
                subjects: std::array::from_fn(|at| written.subjects.get(at).map_or(0, &mut number)),
                believer: written.believer.as_ref().map(&mut number),
                value: match &written.value {
                    Literal::Character(id) => SceneValue::Character(number(id)),
                    Literal::Place(id) => SceneValue::Place(number(id)),
                    literal => SceneValue::Raw(self.raw(pack, literal)?),
                },
                ago_ms: milliseconds(written.ago_ms),
                origin: Origin { pack, span: written.span },
            });
        }
        Ok(())
    }
}

/// Adds a scene's characters and places to those so far. Only the scene that passes the limit fails.
fn count_declared(declared: &mut [usize; 2], scene: &pack::Scene) -> Linked<()> {
    let was_within = declared.iter().all(|&count| count <= MAX_DECLARED);
    declared[0] += scene.places.iter().map(|place| place.cast.len()).sum::<usize>();
    declared[1] += scene.places.len();
    if was_within && declared.iter().any(|&count| count > MAX_DECLARED) {
        let message = format!("scenes declare more than {MAX_DECLARED} characters or places");
        return Err(Problem::new("too-large", message, "let the game add the rest"));
    }
    Ok(())
}
