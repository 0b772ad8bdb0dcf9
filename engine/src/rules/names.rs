//! Symbols, and the names by which games and saves find them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Origin;
use crate::Error;
use crate::pack::{BUILTIN, Name, Space};

/// A name's number under one set of rules. The default is no name.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Symbol(pub(crate) u32);

impl Symbol {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// As a value in the graph.
    #[inline]
    pub fn raw(self) -> i64 {
        self.0.into()
    }

    pub fn from_raw(raw: i64) -> Self {
        Self(raw.try_into().unwrap_or(0))
    }
}

#[derive(Debug)]
struct Entry {
    name: Name,
    label: Arc<str>,
    origin: Origin,
}

/// Every name in force. What a mod removed has none.
#[derive(Debug)]
pub struct Names {
    entries: Vec<Entry>,
    by_name: FxHashMap<Name, Symbol>,
    by_space: FxHashMap<Space, Vec<Symbol>>,
    by_text: FxHashMap<String, SmallVec<[Symbol; 2]>>,
}

impl Names {
    /// Numbers the names from 1, in the order given.
    pub(crate) fn new(declared: impl Iterator<Item = (Name, Origin)>) -> Self {
        let none = Name { pack: String::new(), space: Space::Shared, text: String::new() };
        let entries = [(none, Origin::default())].into_iter().chain(declared);
        let entries =
            entries.map(|(name, origin)| Entry { label: name.short().into(), name, origin });
        let mut names = Self {
            entries: entries.collect(),
            by_name: FxHashMap::default(),
            by_space: FxHashMap::default(),
            by_text: FxHashMap::default(),
        };
        for (symbol, Entry { name, .. }) in (0..).map(Symbol).zip(&names.entries).skip(1) {
            names.by_name.insert(name.clone(), symbol);
            names.by_space.entry(name.space).or_default().push(symbol);
            names.by_text.entry(name.text.clone()).or_default().push(symbol);
        }
        for index in 1..names.entries.len() {
            let name = &names.entries[index].name;
            if names.find(name.space, &name.text).ok() != Some(Symbol(index as u32)) {
                names.entries[index].label = format!("{}::{}", name.pack, name.short()).into();
            }
        }
        names
    }

    /// Lets an earlier spelling lead to a symbol, unless something else has that name now.
    pub(crate) fn add_alias(&mut self, name: Name, symbol: Symbol) {
        self.by_name.entry(name).or_insert(symbol);
    }

    /// One more than the highest symbol.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// The symbol with this name, or that was renamed from it.
    pub fn get(&self, name: &Name) -> Option<Symbol> {
        self.by_name.get(name).copied()
    }

    pub fn name(&self, symbol: Symbol) -> &Name {
        &self.entry(symbol).name
    }

    /// Its name, with its pack's where another has the same. Empty for no name.
    pub fn label(&self, symbol: Symbol) -> &Arc<str> {
        &self.entry(symbol).label
    }

    /// Where it was declared.
    pub fn origin(&self, symbol: Symbol) -> Origin {
        self.entry(symbol).origin
    }

    pub fn in_space(&self, space: Space) -> impl Iterator<Item = Symbol> {
        self.by_space.get(&space).into_iter().flatten().copied()
    }

    /// The symbol that `name` or `pack::name` means.
    pub fn find(&self, space: Space, label: &str) -> Result<Symbol, Error> {
        let (pack, text) =
            label.split_once("::").map_or((None, label), |(p, text)| (Some(p), text));
        let mut fitting: SmallVec<[Symbol; 2]> =
            self.by_text.get(text).cloned().unwrap_or_default();
        fitting.retain(|symbol| {
            let name = self.name(*symbol);
            name.space == space && pack.is_none_or(|pack| pack == name.pack)
        });
        if fitting.len() > 1 {
            fitting.retain(|symbol| self.name(*symbol).pack != BUILTIN);
        }
        match fitting[..] {
            [symbol] => Ok(symbol),
            [] => Err(Error::UnknownName { space, name: label.into() }),
            _ => Err(Error::AmbiguousName {
                name: label.into(),
                packs: fitting.iter().map(|&symbol| self.name(symbol).pack.clone()).collect(),
            }),
        }
    }

    fn entry(&self, symbol: Symbol) -> &Entry {
        self.entries.get(symbol.index()).unwrap_or(&self.entries[0])
    }
}
