//! Scenes.

use cif_engine::pack::{
    self, Change, ExpressionId, FactKind, Literal, SceneFact, ScenePlace, Space, Type,
};
use indexmap::{IndexMap, IndexSet};

use super::Compiler;
use super::context::{every, optional};
use super::items::Item;
use crate::Extent;
use crate::symbols::{Constant, Meaning, Referent, SymbolId, Ty};
use crate::syntax::literal::unescape;
use crate::syntax::{Expression, Name, ScenePart, Word};

type Parts = [(ScenePart, Extent)];

/// The most scenes, characters and places that a pack's scenes and tests may take in, each counted
/// every time that it is included.
const MAX_GATHERED: usize = 5_000_000;

#[derive(Default)]
struct Stage {
    scene: pack::Scene,
    places: IndexMap<String, ScenePlace>,
    /// Set inside a `place` block.
    is_inner: bool,
    /// Set inside an `ago` block.
    ago_ms: Option<u64>,
}

/// A scene that only gathers other scenes and places has no place of its own.
fn has_own_place(item: &Item<'_>, parts: &Parts) -> bool {
    let gathers = |(part, _): &(ScenePart, Extent)| {
        matches!(part, ScenePart::Include(_) | ScenePart::Place { .. })
    };
    parts.iter().any(|(part, _)| matches!(part, ScenePart::Character { .. }))
        || item.change != Change::Extend && !parts.iter().any(gathers)
}

/// The characters and places that these parts bring in.
fn ids<'p>(parts: &'p Parts, found: &mut Vec<(&'p Word, Ty)>) {
    for (part, _) in parts {
        match part {
            ScenePart::Character { id, .. } => found.push((id, Type::Character)),
            ScenePart::Place { id, parts, .. } => {
                found.push((id, Type::Place));
                ids(parts, found);
            }
            _ => {}
        }
    }
}

impl Compiler<'_> {
    pub(super) fn scene_shape(
        &mut self,
        item: &Item<'_>,
        symbol: SymbolId,
        parts: &Parts,
    ) -> Meaning {
        let own = has_own_place(item, parts)
            .then(|| (self.symbols[symbol].name.text.clone(), Type::Place));
        let mut found = Vec::new();
        ids(parts, &mut found);
        let ids =
            own.into_iter().chain(found.iter().map(|(id, ty)| (id.text.clone(), *ty))).collect();
        let included = parts.iter().flat_map(|(part, _)| match part {
            ScenePart::Include(names) => &names[..],
            _ => &[],
        });
        let includes = included.filter_map(|name| self.resolve_in(name, Space::Scene)).collect();
        Meaning::Scene { ids, includes }
    }

    pub(super) fn scene(
        &mut self,
        item: &Item<'_>,
        symbol: SymbolId,
        (is_default, title): (bool, &Option<Word>),
        parts: &Parts,
    ) -> Option<pack::Scene> {
        let cast = self.gather_ids(item, symbol, parts);
        let id = self.symbols[symbol].name.text.clone();
        let mut stage = Stage {
            scene: pack::Scene { is_default, ..pack::Scene::default() },
            ..Stage::default()
        };
        if has_own_place(item, parts) {
            self.open_place(&mut stage, &id, title)?;
        }
        self.context.place =
            self.context.ids.get(&id).filter(|(ty, _)| *ty == Type::Place).map(|_| id);
        if cast.is_some() && self.context.place.is_none() && has_own_place(item, parts) {
            let name = &self.symbols[symbol].name.text;
            let message =
                format!("`{name}` is this scene's place, and a character that it includes");
            let extent = item.extent(self.file().source.text());
            return self.refuse(extent, "duplicate-name", message, "rename one of them");
        }
        self.scene_parts(&mut stage, parts).and(cast)?;
        Some(pack::Scene { places: stage.places.into_values().collect(), ..stage.scene })
    }

    /// Brings into scope the characters and places of a scene and of all that it includes.
    pub(super) fn gather_ids(
        &mut self,
        item: &Item<'_>,
        symbol: SymbolId,
        parts: &Parts,
    ) -> Option<()> {
        if self.gathered > MAX_GATHERED {
            return None;
        }
        let (mut scenes, mut clashes, mut is_circular) =
            (IndexSet::from([symbol]), IndexSet::new(), false);
        for index in 0.. {
            let Some(&scene) = scenes.get_index(index) else { break };
            let Meaning::Scene { ids, includes } = &self.symbols[scene].meaning else { continue };
            is_circular |= includes.contains(&symbol);
            scenes.extend(includes);
            self.gathered += includes.len() + ids.len();
            for (at, (id, ty)) in ids.iter().enumerate() {
                let known = self.context.ids.insert(id.clone(), (*ty, Referent::Id(scene, at)));
                if known
                    .is_some_and(|(known, _)| known == Type::Character || *ty == Type::Character)
                {
                    clashes.insert(id.clone());
                }
            }
        }
        let mut found = Vec::new();
        ids(parts, &mut found);
        let checked = every(found.iter().rev().map(|(Word { text, extent }, _)| {
            self.note(*extent, self.context.ids.get(text)?.1, true);
            self.unreserved(text, *extent)?;
            if !clashes.swap_remove(text) {
                return Some(());
            }
            let message = format!("this scene has more than one `{text}`");
            self.refuse(
                *extent,
                "duplicate-name",
                message,
                "give each character and place an id of its own",
            )
        }));
        let extent = item.extent(self.file().source.text());
        if self.gathered > MAX_GATHERED {
            let message = format!(
                "with this one, scenes take in more than {MAX_GATHERED} characters, places and scenes"
            );
            return self.refuse(
                extent,
                "too-large",
                message,
                "include fewer scenes in one another",
            );
        }
        if is_circular {
            return self.refuse(
                extent,
                "recursion",
                "this scene includes itself",
                "remove one `include`",
            );
        }
        checked.map(|_| ())
    }

    fn open_place(&mut self, stage: &mut Stage, id: &str, title: &Option<Word>) -> Option<()> {
        let name = self.title(id, title)?;
        stage.places.entry(id.into()).or_insert(ScenePlace {
            id: id.into(),
            name,
            cast: Vec::new(),
        });
        Some(())
    }

    fn title(&mut self, id: &str, title: &Option<Word>) -> Option<String> {
        Some(
            optional(title, |title| self.well_formed(unescape(title)))?
                .unwrap_or_else(|| id.into()),
        )
    }

    fn scene_parts(&mut self, stage: &mut Stage, parts: &Parts) -> Option<()> {
        self.scoped(|this| {
            every(parts.iter().map(|(part, extent)| this.scene_part(stage, part, *extent)))
        })?;
        Some(())
    }

    fn scene_part(&mut self, stage: &mut Stage, part: &ScenePart, extent: Extent) -> Option<()> {
        match (part, stage.ago_ms) {
            (ScenePart::Set { target, value }, ago_ms) => {
                let fact = self.scene_fact(target, value, extent)?;
                stage.scene.facts.push(SceneFact { ago_ms: ago_ms.unwrap_or(0), ..fact });
            }
            (ScenePart::Character { id, title, values }, None) => {
                let facts =
                    every(values.iter().map(|(fact, value)| self.own_fact(id, fact, value)));
                let character = pack::SceneCharacter {
                    id: id.text.clone(),
                    name: self.title(&id.text, title)?,
                };
                stage.places.get_mut(self.context.place.as_ref()?)?.cast.push(character);
                stage.scene.facts.extend(facts?);
            }
            (ScenePart::Place { id, title, parts }, None) if !stage.is_inner => {
                self.open_place(stage, &id.text, title)?;
                let outer = self.context.place.replace(id.text.clone());
                stage.is_inner = true;
                let done = self.scene_parts(stage, parts);
                (self.context.place, stage.is_inner) = (outer, false);
                done?;
            }
            (ScenePart::Include(names), None) if !stage.is_inner => {
                stage.scene.includes.extend(self.names_in(names, Space::Scene)?);
            }
            (ScenePart::Road(stops), None) => {
                every(stops.iter().map(|Word { text, extent }| {
                    let name = Name { pack: None, text: text.clone(), extent: *extent };
                    let value = self.bare_name(&name, Some(Type::Place))?;
                    let id = self.expect(value, Type::Place, *extent)?;
                    self.id_of(id, *extent)
                }))
                .map(|ids| {
                    stage
                        .scene
                        .roads
                        .extend(ids.windows(2).map(|it| (it[0].clone(), it[1].clone())))
                })?;
            }
            (ScenePart::Past { ago, parts }, None) => {
                let ago_ms = self.time(ago);
                stage.ago_ms = ago_ms.or(Some(0));
                let done = self.scene_parts(stage, parts);
                stage.ago_ms = None;
                ago_ms.and(done)?;
            }
            _ => {
                return self.refuse(
                    extent,
                    "misplaced",
                    "this cannot stand inside that block",
                    "move it out, into the scene",
                );
            }
        }
        Some(())
    }

    fn own_fact(&mut self, id: &Word, fact: &Name, value: &Expression) -> Option<SceneFact> {
        let symbol = self.member((Type::Character, id.extent), fact)?;
        if !matches!(self.symbols[symbol].meaning, Meaning::Fact(it) if it.kind != FactKind::Derived)
        {
            return self.not_stored(fact.extent);
        }
        let (span, value) =
            (self.span(fact.extent.to(value.extent)), self.stored_value(symbol, value)?);
        let subjects = vec![id.text.clone()];
        Some(SceneFact {
            fact: self.name_id(symbol),
            subjects,
            believer: None,
            value,
            ago_ms: 0,
            span,
        })
    }

    fn scene_fact(
        &mut self,
        target: &Expression,
        value: &Expression,
        extent: Extent,
    ) -> Option<SceneFact> {
        let stored = self.writable(target)?;
        let value = self.stored_value(stored.symbol, value);
        let pack::Target { fact, subjects, believer } = stored.target;
        let subjects =
            subjects.iter().map(|&it| self.id_of(it, target.extent)).collect::<Option<_>>()?;
        let believer = optional(&believer, |&believer| self.id_of(believer, target.extent))?;
        Some(SceneFact {
            fact,
            subjects,
            believer,
            value: value?,
            ago_ms: 0,
            span: self.span(extent),
        })
    }

    fn id_of(&mut self, subject: ExpressionId, extent: Extent) -> Option<String> {
        match &self.summary(subject).constant {
            Some(Constant::Plain(Literal::Character(id) | Literal::Place(id)))
                if self.context.ids.contains_key(id) =>
            {
                Some(id.clone())
            }
            _ => {
                let message = "a scene can only set facts of its own characters and places";
                self.refuse(extent, "not-constant", message, "name them by their ids")
            }
        }
    }
}
