//! From a name to its declaration, and from a declaration to its uses.

use std::path::Path;

use cif_engine::pack::{self, Type};
use rustc_hash::FxHashMap;

use super::complete::candidates;
use super::cursor::{Cursor, all_words};
use super::describe::{Description, Thing, glossary, quote};
use super::outline::unread;
use super::scope::Local;
use crate::symbols::{Meaning, Occurrence, Referent, Ty};
use crate::syntax::File;
use crate::syntax::token::{TokenKind, tokens};
use crate::{Checked, Extent, Place, Unit};

/// How many unresolved names in a file are guessed at. Each guess reads a whole declaration.
const MAX_GUESSES: usize = 20;

/// What a name stands for, in a way that holds from one check to another.
#[derive(Debug, Clone)]
pub enum Target {
    /// The name in its declaration.
    Declared(Place),
    /// Built in, or from a compiled pack.
    Sourceless(pack::Name),
}

#[derive(Debug, Clone)]
pub struct Mention {
    pub place: Place,
    pub is_declaration: bool,
    /// If not, it is spelt the same, and an error kept the compiler from saying what it means.
    pub is_certain: bool,
}

/// One file of a checked pack.
#[derive(Clone, Copy)]
pub struct View<'a> {
    checked: &'a Checked,
    unit: &'a Unit,
    index: usize,
}

/// Whether a text has the form of a name.
pub fn is_name(text: &str) -> bool {
    let first = tokens(text, Extent::of(0, text)).next();
    first.is_some_and(|token| token.kind == TokenKind::Word && token.text == text)
}

impl<'a> View<'a> {
    /// Of the file with this [`crate::SourceFile::shown_path`].
    pub fn of(checked: &'a Checked, path: &Path) -> Option<Self> {
        Self::all(checked).find(|view| Path::new(&view.file().source.shown_path) == path)
    }

    pub fn all(checked: &'a Checked) -> impl Iterator<Item = Self> {
        let views = move |unit: &'a Unit| {
            (0..unit.files.len()).map(move |index| Self { checked, unit, index })
        };
        checked.units.iter().flat_map(views)
    }

    pub fn file(self) -> &'a File {
        &self.unit.files[self.index]
    }

    fn place(self, extent: Extent) -> Place {
        Place { file: self.file().source.clone(), extent }
    }

    fn text(self, extent: Extent) -> &'a str {
        &self.file().source.text()[extent.range()]
    }

    fn occurrences(self) -> &'a [Occurrence] {
        let all = &self.unit.occurrences;
        &all[all.partition_point(|it| it.file < self.index)
            ..all.partition_point(|it| it.file <= self.index)]
    }

    fn referent(self, word: Extent) -> Option<Referent> {
        let all = self.occurrences();
        all.get(all.partition_point(|it| it.extent < word))
            .filter(|it| it.extent == word)
            .map(|it| it.referent)
    }

    /// The word that an offset lies in or at the end of.
    pub fn word(self, offset: usize) -> Option<Extent> {
        let source = &self.file().source;
        let words = all_words(source.text(), source.line(source.position(offset).0));
        words.map(|word| word.extent).find(|word| word.start <= offset && offset <= word.end)
    }

    /// What completion would offer under this spelling.
    fn guess(self, word: Extent) -> Option<Thing<'a>> {
        let cursor = Cursor::at(self.file().source.text(), word.end)?;
        let mut offered = candidates(self.checked, &self.unit.symbols, &cursor).into_iter();
        offered.find(|(label, _)| label == self.text(word)).map(|(_, thing)| thing)
    }

    fn guess_target(self, word: Extent) -> Option<Target> {
        match self.guess(word)? {
            Thing::Symbol(id) => self.resolve(Referent::Symbol(id)),
            Thing::Local(local) => self.resolve(Referent::Local(local.extent?)),
            Thing::Word => None,
        }
    }

    pub fn target(self, word: Extent) -> Option<Target> {
        if let Some(referent) = self.referent(word) {
            return self.resolve(referent);
        }
        let namesake = |view: Self| {
            let found = unread(view.file()).find(|it| view.text(it.name) == self.text(word));
            Some(Target::Declared(view.place(found?.name)))
        };
        let is_faulty = self.checked.has_errors();
        is_faulty.then(|| {
            self.guess_target(word).or_else(|| Self::all(self.checked).find_map(namesake))
        })?
    }

    fn resolve(self, referent: Referent) -> Option<Target> {
        let owner = match referent {
            Referent::Local(extent) => return Some(Target::Declared(self.place(extent))),
            Referent::Symbol(id) => {
                let symbol = self.unit.symbols.get(id)?;
                let sourceless = || Target::Sourceless(symbol.name.clone());
                return Some(symbol.place.clone().map_or_else(sourceless, Target::Declared));
            }
            Referent::Slot(owner, _) | Referent::About(owner) | Referent::Id(owner, _) => owner,
        };
        // Each pack numbers the symbols its own way. The scene of a test has no name.
        let name = self.unit.symbols.get(owner).map(|symbol| &symbol.name);
        let declared = Self::all(self.checked).find_map(|view| {
            let is_own = std::ptr::eq(view.unit, self.unit);
            let owner = if is_own { owner } else { view.unit.symbols.find(name?)? };
            let wanted = match referent {
                Referent::Slot(_, index) => Referent::Slot(owner, index),
                Referent::Id(_, index) => Referent::Id(owner, index),
                _ => Referent::About(owner),
            };
            let found =
                view.occurrences().iter().find(|it| it.is_declaration && it.referent == wanted);
            Some(Target::Declared(view.place(found?.extent)))
        });
        // A scene's name also declares its own place.
        declared.or_else(|| {
            self.resolve(Referent::Symbol(owner)).filter(|_| matches!(referent, Referent::Id(_, 0)))
        })
    }

    pub fn describe(self, word: Extent) -> Option<Description> {
        let (name, symbols) = (self.text(word), &self.unit.symbols);
        let describe = |thing: Thing<'_>| thing.describe(name, self.checked, symbols);
        let thing = match self.referent(word) {
            Some(Referent::Symbol(id)) => symbols.get(id).map(|_| Thing::Symbol(id)),
            Some(referent) => Some(Thing::Local(Local {
                name,
                ty: self.type_of(referent, word),
                extent: Some(word),
            })),
            None => self.guess(word),
        };
        let mut description = describe(thing.unwrap_or(Thing::Word));
        match self.target(word) {
            Some(Target::Declared(place)) => description.code = quote(&place),
            _ if thing.is_some() => {}
            _ => {
                Cursor::at(self.file().source.text(), word.end)?;
                glossary(name)?;
            }
        }
        Some(description)
    }

    fn type_of(self, referent: Referent, word: Extent) -> Option<Ty> {
        let meaning = |owner| self.unit.symbols.get(owner).map(|symbol| &symbol.meaning);
        let known = match referent {
            Referent::About(_) => Some(Type::Character),
            Referent::Slot(owner, index) | Referent::Id(owner, index) => match meaning(owner) {
                Some(Meaning::Parameters(slots) | Meaning::Interaction { rolls: slots, .. }) => {
                    slots.get(index)?.1
                }
                Some(Meaning::Scene { ids, .. }) => Some(ids.get(index)?.1),
                _ => None,
            },
            Referent::Local(extent) => self.unit.local_types.get(&(self.index, extent)).copied(),
            Referent::Symbol(_) => None,
        };
        known.or_else(|| if let Thing::Local(local) = self.guess(word)? { local.ty } else { None })
    }

    /// Where this file names the target, in order.
    pub fn mentions(self, target: &Target) -> Vec<Mention> {
        let mention = |extent, is_certain| {
            let is_declaration =
                matches!(target, Target::Declared(it) if is_at(it, self.file(), extent));
            Mention { place: self.place(extent), is_declaration, is_certain }
        };
        let mut verdicts = FxHashMap::default();
        let namesakes =
            self.occurrences().iter().filter(|it| self.text(it.extent) == target.name());
        let certain = namesakes.filter(|it| {
            *verdicts
                .entry(it.referent)
                .or_insert_with(|| self.resolve(it.referent).as_ref() == Some(target))
        });
        let mut all: Vec<_> = certain.map(|it| mention(it.extent, true)).collect();
        let words = self
            .unresolved_reach(target)
            .into_iter()
            .flat_map(|reach| all_words(self.file().source.text(), reach));
        let unresolved =
            words.filter(|it| it.text == target.name() && self.referent(it.extent).is_none());
        for (count, word) in unresolved.enumerate() {
            let guess = (count < MAX_GUESSES).then(|| self.guess_target(word.extent)).flatten();
            if guess.as_ref().is_none_or(|guess| guess == target) {
                all.push(mention(word.extent, guess.is_some()));
            }
        }
        all.sort_by_key(|mention| mention.place.extent);
        all.dedup_by_key(|mention| mention.place.extent);
        all
    }

    /// Where the compiler may have missed a use of the target. After an error it passes over names.
    fn unresolved_reach(self, target: &Target) -> Option<Extent> {
        let whole =
            Some(Extent::of(0, self.file().source.text())).filter(|_| self.checked.has_errors())?;
        let Target::Declared(Place { file, extent }) = target else { return Some(whole) };
        let home = Self::of(self.checked, file.shown_path.as_ref())?;
        if home.referent(*extent) != Some(Referent::Local(*extent)) {
            return Some(whole);
        }
        let mut declarations =
            home.file().declarations.iter().map(|declaration| declaration.extent);
        declarations
            .find(|it| it.contains(*extent))
            .filter(|_| std::ptr::eq(home.file(), self.file()))
    }
}

fn is_at(place: &Place, file: &File, extent: Extent) -> bool {
    place.extent == extent && place.file.shown_path == file.source.shown_path
}

impl Target {
    pub fn name(&self) -> &str {
        match self {
            Self::Declared(Place { file, extent }) => &file.text()[extent.range()],
            Self::Sourceless(name) => name.short(),
        }
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Declared(a), Self::Declared(b)) => {
                a.extent == b.extent && a.file.shown_path == b.file.shown_path
            }
            (Self::Sourceless(a), Self::Sourceless(b)) => a == b,
            _ => false,
        }
    }
}
