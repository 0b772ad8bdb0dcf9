//! Categories and their types, as facts.

use std::rc::Rc;

use cif_engine::Number;
use cif_engine::pack::Scope;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::json::{Json, Read};
use super::names::{plain, word};
use super::{Importer, text};
use crate::{FUNCTIONS, PROPERTIES};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Value {
    Flag(bool),
    Amount(Number),
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Amount(amount) => amount.fmt(f),
        }
    }
}

pub(super) struct Category {
    pub name: String,
    pub scope: Scope,
    pub default: Value,
    range: (Number, Number),
    /// The steps after which a value is gone, where 0 is the next step too.
    pub duration: Option<i64>,
}

impl Category {
    pub fn clamp(&self, amount: Number) -> Number {
        amount.clamp(self.range.0, self.range.1)
    }

    fn declaration(&self, name: &str) -> String {
        let lifetime = self.duration.map(|steps| format!(" for {}s", steps.max(1)));
        let scope = match self.scope {
            Scope::Directed => "directed ",
            Scope::Mutual => "mutual ",
            _ => "",
        };
        let (low, high) = self.range;
        let head = match (self.default, self.scope) {
            (Value::Flag(false), Scope::Own) if lifetime.is_some() => format!("status {name}"),
            (Value::Flag(false), Scope::Mutual) if lifetime.is_none() => format!("relation {name}"),
            (Value::Flag(false), _) => format!("fact {name}: {scope}bool"),
            (Value::Flag(true), _) => format!("fact {name}: {scope}bool = true"),
            (amount, _) => format!("fact {name}: {scope}number in {low}..{high} = {amount}"),
        };
        head + &lifetime.unwrap_or_default()
    }
}

pub(super) struct Fact {
    pub category: Rc<Category>,
    /// The type, as the schema has it.
    pub title: String,
    pub name: String,
    /// The influences that want it lower, and higher.
    pub volitions: [String; 2],
}

impl Fact {
    /// What a volition is called, unless another has that name.
    pub fn usual_volitions(category: &Category, title: &str) -> [String; 2] {
        ["down", "up"].map(|way| plain(&format!("{}_{title}_{way}", category.name)))
    }
}

/// Finds a name as it is written, or else in any letter case.
pub(super) struct Index<T> {
    exact: IndexMap<String, T>,
    lowered: FxHashMap<String, usize>,
}

impl<T> Default for Index<T> {
    fn default() -> Self {
        Self { exact: IndexMap::new(), lowered: FxHashMap::default() }
    }
}

impl<T> Index<T> {
    fn insert(&mut self, name: &str, entry: T) {
        let (at, _) = self.exact.insert_full(name.into(), entry);
        self.lowered.entry(name.to_lowercase()).or_insert(at);
    }

    fn get(&mut self, name: &str) -> Option<&mut T> {
        let lowered = || self.lowered.get(&name.to_lowercase()).copied();
        let at = self.exact.get_index_of(name).or_else(lowered)?;
        Some(&mut self.exact[at])
    }
}

pub(super) type Schema = Index<(Rc<Category>, Index<Rc<Fact>>)>;

impl Importer {
    pub(super) fn read_schema(&mut self, entries: &[Json<'_>]) {
        let mut types = IndexMap::new();
        for &entry in entries {
            let read = self.read_category(entry);
            let Some((category, titles)) = self.remarks.or_left_out(read, || "a category".into())
            else {
                continue;
            };
            self.schema.insert(&category.name, (category.clone(), Index::default()));
            for title in titles {
                types.insert((category.name.clone(), title), category.clone());
            }
        }
        self.names.avoid(FUNCTIONS.map(|(name, _)| name));
        self.names.avoid(PROPERTIES.map(|(name, ..)| name));
        self.names.avoid(["culture", "leads_party", "intention"]);
        // Games ask for volitions by name, so these have the first choice.
        let mut uses: FxHashMap<String, usize> = FxHashMap::default();
        let mut claim = |((_, title), category): ((_, String), Rc<Category>)| {
            *uses.entry(word(&title)).or_default() += 1;
            (self.claim_volitions(&category, &title), category, title)
        };
        let types: Vec<_> = types.into_iter().map(&mut claim).collect();
        for (volitions, category, title) in types {
            let is_unique = uses.get(&word(&title)) == Some(&1);
            self.add_fact(category, title, volitions, is_unique);
        }
    }

    fn claim_volitions(&mut self, category: &Category, title: &str) -> [String; 2] {
        Fact::usual_volitions(category, title).map(|name| self.names.claim(&[&name]))
    }

    fn add_fact(
        &mut self,
        category: Rc<Category>,
        title: String,
        volitions: [String; 2],
        is_unique: bool,
    ) -> Rc<Fact> {
        let wanted = [&*word(&title), &*word(&format!("{} {title}", category.name))];
        let name = self.names.claim(&wanted[usize::from(!is_unique)..]);
        let fact = Rc::new(Fact { category, title, name, volitions });
        if let Some((_, types)) = self.schema.get(&fact.category.name) {
            types.insert(&fact.title, fact.clone());
        }
        fact
    }

    fn read_category(&mut self, entry: Json<'_>) -> Read<(Rc<Category>, Vec<String>)> {
        let mut entry = entry.object()?;
        let name = entry.need("category")?.text()?;
        if self.schema.exact.contains_key(&name) {
            return Err(entry.whole.flaw(format!("`{name}` is in the schema already")));
        }
        let scope = entry.need("directionType")?.one_of(&[
            ("undirected", Scope::Own),
            ("directed", Scope::Directed),
            ("reciprocal", Scope::Mutual),
        ])?;
        let mut number = |key, usual: i32| {
            entry.take(key).map_or(Ok(usual.into()), |json| self.remarks.number(json))
        };
        let range = (number("minValue", 0)?, number("maxValue", 100)?);
        if range.0 > range.1 {
            return Err(entry.whole.flaw("its `minValue` is above its `maxValue`"));
        }
        let default = match (entry.need("isBoolean")?.flag()?, entry.take("defaultValue")) {
            (true, default) => Value::Flag(default.map_or(Ok(false), Json::flag)?),
            (false, None) => Value::Amount(Number::ZERO.clamp(range.0, range.1)),
            (false, Some(json)) => {
                let written = self.remarks.number(json)?;
                let default = written.clamp(range.0, range.1);
                if default != written {
                    self.remarks
                        .add(json, format!("this default is out of range, and becomes {default}"));
                }
                Value::Amount(default)
            }
        };
        let duration = entry.take("duration").map(|json| self.read_duration(json, default));
        let duration = duration.transpose()?.flatten();
        let titles = entry.list("types")?.into_iter().map(Json::text).collect::<Read<_>>()?;
        // A type has its volitions if a rule feeds them, whatever the schema says.
        entry.take("actionable");
        self.remarks.unread(entry, "a category");
        Ok((Rc::new(Category { name, scope, default, range, duration }), titles))
    }

    fn read_duration(&mut self, json: Json<'_>, default: Value) -> Read<Option<i64>> {
        let steps = json.steps()?;
        let cause = match default {
            _ if steps < 0 => "it is negative",
            Value::Amount(_) if steps > 0 => "Ensemble counts down only flags",
            Value::Flag(true) if steps > 0 => "a value lapses to its default, and this one is true",
            _ => return Ok(Some(steps)),
        };
        self.remarks.add(json, format!("this duration is left out: {cause}"));
        Ok(None)
    }

    /// Ensemble runs with a type that its category lacks, so that can be added.
    pub(super) fn fact(
        &mut self,
        category: Json<'_>,
        title: Json<'_>,
        adds: bool,
    ) -> Read<Rc<Fact>> {
        let (name, written) = (category.text()?, title.text()?);
        let unknown =
            || category.flaw(format!("the schema has no category `{name}`, for `{written}`"));
        let (category, types) = self.schema.get(&name).ok_or_else(unknown)?;
        if let Some(fact) = types.get(&written) {
            return Ok(fact.clone());
        }
        let shown = written.replace('\u{A0}', "<no-break space>");
        let (category, lack) =
            (category.clone(), format!("the category `{name}` has no type `{shown}`"));
        if !adds {
            return Err(title.flaw(lack));
        }
        self.remarks.add(title, format!("{lack}, so it is added"));
        let volitions = self.claim_volitions(&category, &written);
        Ok(self.add_fact(category, written, volitions, true))
    }

    pub(super) fn write_facts(&mut self) {
        let declare = |fact: &Rc<Fact>| {
            let doc = format!("{}: {}", fact.category.name, fact.title);
            text::documented(&doc, &fact.category.declaration(&fact.name))
        };
        let categories = self.schema.exact.values().map(|(_, types)| &types.exact);
        let paragraphs: Vec<_> = (categories.filter(|types| !types.is_empty()))
            .map(|types| types.values().map(declare).collect::<Vec<_>>().join("\n"))
            .collect();
        self.write("facts.cif", &paragraphs.join("\n\n"));
    }
}
