//! The cast and its history, as a scene.

use std::collections::BTreeMap;

use cif_engine::pack::Scope;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::json::{Json, Read};
use super::names::{Names, plain};
use super::predicates::Change;
use super::schema::Value;
use super::{Importer, text};

/// How many values go into one file, so that each stays well within the size of a source file.
const VALUES_PER_FILE: usize = 10_000;

/// By Ensemble's id.
pub(super) type Cast = IndexMap<String, Character>;

pub(super) struct Character {
    id: String,
    name: String,
}

/// What is set at each step: by target, the default and the value.
type Past = BTreeMap<i64, IndexMap<String, (Value, Value)>>;

impl Importer {
    pub(super) fn read_cast(&mut self, entries: &[(Option<String>, Json<'_>)]) -> Cast {
        let mut read = IndexMap::new();
        for (key, json) in entries {
            let character = self.read_character(key.clone(), *json).and_then(|(key, name)| {
                let twice = || json.flaw(format!("`{key}` is in the cast already"));
                if read.contains_key(&key) { Err(twice()) } else { Ok((key, (name, *json))) }
            });
            read.extend(self.remarks.or_left_out(character, || "a character".into()));
        }
        // JavaScript puts keys that are numbers first, and triggers go by that order.
        read.sort_by_cached_key(|key, _| {
            key.parse::<u32>().ok().filter(|number| number.to_string() == *key).unwrap_or(u32::MAX)
        });
        self.cast_size = read.len();
        let mut ids = Names::default();
        let name = |(key, (name, json)): (String, (String, Json<'_>))| {
            let id = ids.claim(&[&plain(&key)]);
            if id != plain(&key) {
                self.remarks.add(json, format!("the character `{key}` gets the id `{id}`"));
            }
            (key, Character { id, name })
        };
        read.into_iter().map(name).collect()
    }

    /// The id and the name.
    fn read_character(&mut self, key: Option<String>, json: Json<'_>) -> Read<(String, String)> {
        let Ok(mut from) = json.object() else {
            return json.text().map(|name| (key.unwrap_or_else(|| name.clone()), name));
        };
        let name = from.optional("name", Json::text)?.filter(|name| !name.is_empty());
        let id = if key.is_some() { key } else { from.optional("id", Json::text)? };
        let id = id.or(name.clone()).ok_or_else(|| json.flaw("it has no `id` and no `name`"))?;
        self.remarks.unread(from, "a character");
        Ok((id.clone(), name.unwrap_or(id)))
    }

    pub(super) fn write_scene(&mut self, name: &str, cast: &Cast, history: &[Json<'_>]) {
        let mut ids = Names::default();
        ids.avoid(cast.values().map(|character| character.id.as_str()));
        let name = ids.claim(&[name, "world"]);
        let introduce =
            |it: &Character| format!("character {} \"{}\"", it.id, text::escaped(&it.name));
        let mut parts: Vec<_> = cast.values().map(introduce).collect();
        parts.push("\n".into());

        let past = self.read_history(history, cast);
        let now = past.keys().next_back().copied().unwrap_or(0);
        let mut values = Vec::new();
        let first = past.iter().find_map(|(&step, values)| Some((step, values.first()?)));
        if let Some((1.., (target, (default, _)))) = first {
            values.push((now, "// The story begins here, with everything at its default.".into()));
            values.push((now, format!("{target} = {default}")));
        }
        for (step, set) in &past {
            values.extend(
                set.iter().map(|(target, (_, value))| (now - step, format!("{target} = {value}"))),
            );
        }
        let mut files = values.chunks(VALUES_PER_FILE).map(dated);
        parts.extend(files.next().unwrap_or_default());
        self.write("scene.cif", &text::block(&format!("default scene {name}"), &parts));
        for (number, parts) in (2..).zip(files) {
            let extension = text::block(&format!("extend scene {name}"), &parts);
            self.write(&format!("scene_{number}.cif"), &extension);
        }
    }

    fn read_history(&mut self, entries: &[Json<'_>], cast: &Cast) -> Past {
        let mut steps: BTreeMap<i64, Vec<Json<'_>>> = BTreeMap::new();
        for entry in entries {
            let read = entry.object().and_then(|mut from| {
                let (step, data) = (from.need("pos")?.steps()?, from.list("data")?);
                steps.entry(step).or_default().extend(data);
                self.remarks.unread(from, "a step of history");
                Ok(())
            });
            self.remarks.or_left_out(read, || "a step of history".into());
        }
        // A scene sets values, so those that history adds to are worked out here.
        let (mut past, mut latest) = (Past::new(), FxHashMap::<String, (i64, Value)>::default());
        for (step, records) in steps {
            let set = past.entry(step).or_default();
            for json in records {
                let read = self.read_record(json, cast);
                let Some(change) = self.remarks.or_left_out(read, || "a record of history".into())
                else {
                    continue;
                };
                let category = &change.subject.fact.category;
                let target = change.subject.written(|key| &cast[key].id);
                let lasts =
                    |(since, _): &&(i64, Value)| *since == step || category.duration.is_none();
                let old =
                    latest.get(&target).filter(lasts).map_or(category.default, |(_, old)| *old);
                let value = change.applied_to(old);
                latest.insert(target.clone(), (step, value));
                set.insert(target, (category.default, value));
            }
        }
        past
    }

    fn read_record(&mut self, json: Json<'_>, cast: &Cast) -> Read<Change> {
        let mut from = json.object()?;
        if !from.is_active()? {
            return Err(json.flaw("it is not active"));
        }
        let mut change = self.read_change(&mut from, false)?;
        let subject = &mut change.subject;
        let scope = subject.fact.category.scope;
        subject.second.take_if(|_| scope == Scope::Own);
        if let Some(stranger) = subject.roles().find(|key| !cast.contains_key(*key)) {
            return Err(json.flaw(format!("`{stranger}` is not in the cast")));
        }
        let is_turned =
            |second: &&mut String| cast.get_index_of(*second) < cast.get_index_of(&subject.first);
        if let Some(second) =
            subject.second.as_mut().filter(|_| scope == Scope::Mutual).filter(is_turned)
        {
            std::mem::swap(&mut subject.first, second);
        }
        self.remarks.unread(from, "a record of history");
        Ok(change)
    }
}

/// Lines of a scene, in a block for each time that lies some steps ago.
fn dated(lines: &[(i64, String)]) -> Vec<String> {
    let write = |together: &[(i64, String)]| {
        let lines: Vec<_> = together.iter().map(|(_, line)| line.clone()).collect();
        match together[0].0 {
            0 => lines.join("\n"),
            ago => text::block(&format!("{ago}s ago"), &lines),
        }
    };
    lines.chunk_by(|a, b| a.0 == b.0).map(write).collect()
}
