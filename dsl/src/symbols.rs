//! The names that a pack can see, and where it uses them.

use cif_engine::Number;
use cif_engine::pack::{BUILTIN, FactKind, Literal, Name, Scope, Space, Type};
use rustc_hash::FxHashMap;

use crate::{Extent, Place};

/// An index into [`Symbols`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(usize);

pub type Ty = Type<SymbolId>;

/// A named value and its type, which is unknown if its declaration is faulty.
pub type Slot = (String, Option<Ty>);

#[derive(Debug, Clone)]
pub struct Symbol {
    pub name: Name,
    pub meaning: Meaning,
    pub doc: String,
    /// Of its declaration, if the source is at hand.
    pub place: Option<Place>,
    pub summary: Summary,
}

/// What other declarations need to know about a name, beyond its space.
#[derive(Debug, Clone, PartialEq)]
pub enum Meaning {
    Plain,
    /// Its declaration has an error, which is reported there.
    Faulty,
    Fact(FactShape),
    Emotion,
    Formula(Option<Ty>),
    Influence,
    Phrase,
    Enum(Vec<SymbolId>),
    /// Of this enum.
    Value(SymbolId),
    Interaction {
        about: Option<String>,
        rolls: Vec<Slot>,
    },
    /// Of an event or a kind of rumor.
    Parameters(Vec<Slot>),
    /// Its own characters and places, and the scenes that it includes.
    Scene {
        ids: Vec<(String, Ty)>,
        includes: Vec<SymbolId>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FactShape {
    pub kind: FactKind,
    pub scope: Scope,
    pub ty: Ty,
    pub secret: bool,
    pub range: (Number, Number),
}

/// What is known of an expression or a definition without running it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Summary {
    pub reads_me: bool,
    pub reads_you: bool,
    pub constant: Option<Constant>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Constant {
    /// Any literal but a named one, whose index means something only in one pack.
    Plain(Literal),
    Named(SymbolId),
}

/// A name, as it stands in a source file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence {
    /// An index into [`crate::Unit::files`].
    pub file: usize,
    pub extent: Extent,
    pub referent: Referent,
    pub is_declaration: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Referent {
    Symbol(SymbolId),
    /// A role, a `let` or a rumor's argument, declared here in the same file.
    Local(Extent),
    /// The nth argument of an event or a rumor, or the nth roll of an interaction.
    Slot(SymbolId, usize),
    /// The third party of an interaction.
    About(SymbolId),
    /// The nth character or place of a scene.
    Id(SymbolId, usize),
}

#[derive(Debug, Clone, Default)]
pub struct Symbols {
    list: Vec<Symbol>,
    by_text: FxHashMap<String, Vec<SymbolId>>,
}

impl Symbols {
    pub(crate) fn add(&mut self, symbol: Symbol) -> SymbolId {
        let id = SymbolId(self.list.len());
        self.by_text.entry(symbol.name.short().into()).or_default().push(id);
        self.list.push(symbol);
        id
    }

    /// A symbol that no name finds, so that a second declaration of a name can still be checked.
    pub(crate) fn add_hidden(&mut self, symbol: Symbol) -> SymbolId {
        self.list.push(symbol);
        SymbolId(self.list.len() - 1)
    }

    /// Forgets the latest symbols, all of which must be hidden.
    pub(crate) fn drop_hidden_from(&mut self, count: usize) {
        self.list.truncate(count);
    }

    /// `None` for the hidden symbols of a test, which are forgotten once it is compiled.
    pub fn get(&self, id: SymbolId) -> Option<&Symbol> {
        self.list.get(id.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        self.list.iter().enumerate().map(|(index, symbol)| (SymbolId(index), symbol))
    }

    /// The symbols of every space and pack that are written so.
    pub fn called(&self, text: &str) -> impl Iterator<Item = SymbolId> {
        self.by_text.get(text).into_iter().flatten().copied()
    }

    pub fn find(&self, name: &Name) -> Option<SymbolId> {
        self.called(name.short()).find(|&id| self[id].name == *name)
    }

    pub fn builtin(&self, space: Space, text: &str) -> Option<SymbolId> {
        self.called(text).find(|&id| self[id].name.space == space && self[id].is_builtin())
    }

    /// A type as a sentence names it: "a number".
    pub fn describe(&self, ty: Ty) -> String {
        String::from(match ty {
            Type::Bool => "a condition",
            Type::Number => "a number",
            Type::Text => "a text",
            Type::Character => "a character",
            Type::Place => "a place",
            Type::Rumor => "a rumor",
            Type::Culture => "a culture",
            Type::Intent => "an intent",
            Type::Interaction => "an interaction",
            Type::Goal => "a goal",
            Type::Emotion => "an emotion",
            Type::Enum(list) => return format!("a value of `{}`", self[list].name.text),
        })
    }
}

impl Symbol {
    pub fn is_builtin(&self) -> bool {
        self.name.pack == BUILTIN
    }

    /// Its pack, as it is written before `::`.
    pub(crate) fn qualifier(&self) -> String {
        self.name.pack.replace('-', "_")
    }

    /// The type that it has as a value of a list.
    pub fn value_type(&self) -> Option<Ty> {
        Some(match (self.name.space, &self.meaning) {
            (_, Meaning::Value(list)) => Type::Enum(*list),
            (_, Meaning::Emotion) => Type::Emotion,
            (Space::Culture, _) => Type::Culture,
            (Space::Intent, _) => Type::Intent,
            (Space::Interaction, _) => Type::Interaction,
            (Space::Goal, _) => Type::Goal,
            _ => return None,
        })
    }

    /// What kind of thing it is, as a sentence names it: "a feeling".
    pub fn describe(&self) -> String {
        with_article(&match &self.meaning {
            Meaning::Fact(fact) => fact.kind.to_string(),
            Meaning::Emotion => "emotion".into(),
            Meaning::Formula(Some(Type::Bool)) => "condition".into(),
            Meaning::Formula(_) => "formula".into(),
            Meaning::Influence => "influence".into(),
            Meaning::Phrase => "phrase".into(),
            _ => self.name.space.to_string(),
        })
    }
}

pub(crate) fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

impl std::ops::Index<SymbolId> for Symbols {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.list[id.0]
    }
}

impl std::ops::IndexMut<SymbolId> for Symbols {
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.list[id.0]
    }
}
