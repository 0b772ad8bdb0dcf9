//! Completion: the names and words that fit at a cursor.

use std::borrow::Cow;

use cif_engine::pack::{Body, Setting, Space, Type, Variable};
use rustc_hash::FxHashSet;
use strum::{VariantArray, VariantNames};

use super::cursor::{Cursor, words};
use super::describe::{Description, Thing};
use super::scope::Scope;
use super::wants::{Want, wants};
use crate::compile::{TYPES, space_of};
use crate::symbols::{Meaning, Symbol, Symbols};
use crate::syntax::Keyword;
use crate::syntax::layout::MODIFIERS;
use crate::{Checked, Extent, FUNCTIONS, PROPERTIES};

/// More than anyone scrolls through. Typing on brings up the rest.
const MAX_COMPLETIONS: usize = 500;
const OPERAND_WORDS: &str =
    "not, believed, if, any, all, count, times, was, one of, true, false, nobody, nowhere";

#[derive(Debug, Clone, Default)]
pub struct Completions {
    /// The part of a word that has been typed, which a completion replaces.
    pub typed: Extent,
    /// The likeliest first.
    pub items: Vec<Completion>,
    /// Whether more fit than are listed.
    pub is_cut: bool,
}

#[derive(Debug, Clone)]
pub struct Completion {
    pub label: String,
    pub description: Description,
}

/// Completes a file of the pack that was checked by name. `text` may be newer than the check.
pub fn complete(checked: &Checked, text: &str, offset: usize) -> Completions {
    let Some(cursor) = Cursor::at(text, offset) else { return Completions::default() };
    let none = Symbols::default();
    let symbols =
        checked.units.iter().find(|unit| unit.is_named).map_or(&none, |unit| &unit.symbols);
    let (typed, mut seen) = (text[cursor.typed.range()].to_lowercase(), FxHashSet::default());
    let mut fitting = candidates(checked, symbols, &cursor).into_iter().filter(|(label, _)| {
        let mut letters = label.chars().flat_map(char::to_lowercase);
        typed.chars().all(|wanted| letters.any(|letter| letter == wanted))
            && seen.insert(label.clone())
    });
    let items = fitting.by_ref().take(MAX_COMPLETIONS).map(|(label, thing)| Completion {
        description: thing.describe(&label, checked, symbols),
        label: label.into(),
    });
    Completions { typed: cursor.typed, items: items.collect(), is_cut: fitting.next().is_some() }
}

pub(super) type Candidate<'a> = (Cow<'a, str>, Thing<'a>);

pub(super) fn candidates<'a>(
    checked: &'a Checked,
    symbols: &'a Symbols,
    cursor: &Cursor<'a>,
) -> Vec<Candidate<'a>> {
    let scope = Scope::at(cursor, symbols);
    let mut offer = Offer { scope: &scope, found: Vec::new() };
    for want in wants(cursor, &scope) {
        match want {
            Want::Labels => offer.words(labels(checked, cursor)),
            _ => offer.add(want),
        }
    }
    if let [.., pack, "::"] = words(&cursor.statement)[..] {
        let is_of_pack = |id| symbols[id].qualifier() == pack;
        offer.found.retain(|(_, thing)| matches!(*thing, Thing::Symbol(id) if is_of_pack(id)));
    }
    offer.found
}

struct Offer<'s, 'a> {
    scope: &'s Scope<'a>,
    found: Vec<Candidate<'a>>,
}

impl<'a> Offer<'_, 'a> {
    fn words(&mut self, words: impl IntoIterator<Item = impl ToString>) {
        self.found.extend(words.into_iter().map(|word| (word.to_string().into(), Thing::Word)));
    }

    fn symbols(&mut self, fits: impl Fn(&Symbol) -> bool) {
        let fitting = self.scope.symbols.iter().filter(|(_, symbol)| fits(symbol));
        let mut fitting: Vec<_> = fitting.collect();
        fitting.sort_by_key(|(_, symbol)| symbol.is_builtin());
        self.found
            .extend(fitting.iter().map(|&(id, it)| (it.name.short().into(), Thing::Symbol(id))));
    }

    fn add(&mut self, want: Want<'_>) {
        let stands_alone = |symbol: &Symbol| matches!(symbol.name.space, Space::Bare | Space::Pair);
        match want {
            Want::Words(list) => self.words(list.split(", ").filter(|word| !word.is_empty())),
            Want::Keywords => self.words(Keyword::VARIANTS.iter().chain(&MODIFIERS)),
            Want::Names(space) => self.symbols(|symbol| symbol.name.space == space),
            Want::Declared(keyword) => {
                self.symbols(|it| !it.is_builtin() && is_declared_by(it, keyword))
            }
            Want::Members(subject) => {
                let subject = subject.unwrap_or(Type::Character);
                self.symbols(|symbol| Some(symbol.name.space) == space_of(subject));
                self.words(PROPERTIES.iter().filter(|it| it.1 == subject).map(|it| it.0));
            }
            Want::Values(ty) => self.symbols(|symbol| symbol.value_type() == Some(ty)),
            Want::Locals => {
                let locals = self.scope.locals.iter().rev();
                self.found.extend(locals.map(|&local| (local.name.into(), Thing::Local(local))));
            }
            Want::Facts => {
                self.symbols(|it| stands_alone(it) && matches!(it.meaning, Meaning::Fact(_)))
            }
            Want::Operands => {
                self.add(Want::Locals);
                self.symbols(|symbol| stands_alone(symbol) && symbol.meaning != Meaning::Phrase);
                self.words(FUNCTIONS.map(|(name, _)| name));
                self.add(Want::Words(OPERAND_WORDS));
            }
            Want::Types => {
                self.words(TYPES.map(|(name, _)| name));
                self.add(Want::Names(Space::Enum));
            }
            Want::Settings => self.words(Setting::VARIANTS),
            Want::Variables => self.words(Variable::VARIANTS),
            Want::Labels => {}
        }
    }
}

fn is_declared_by(symbol: &Symbol, keyword: &str) -> bool {
    match symbol.meaning {
        Meaning::Formula(_) => {
            matches!(keyword, "constant" | "condition" | "formula" | "character")
        }
        _ => symbol.describe().rsplit(' ').next() == Some(keyword),
    }
}

/// The labels that any pack has given to clauses of the block that the cursor is in.
fn labels<'a>(checked: &'a Checked, cursor: &Cursor<'_>) -> impl Iterator<Item = &'a String> {
    let heads: Vec<_> = cursor.heads().map(|head| words(head)).collect();
    let is_receiver = heads.iter().any(|head| head[..] == ["receiver"]);
    let owner = heads.iter().find_map(|head| match head[..] {
        ["influence" | "interaction", .., name] => Some(name),
        _ => None,
    });
    let owner = owner.unwrap_or("everyone").to_owned();
    let declarations = checked.units.iter().flat_map(|unit| {
        unit.pack.declarations.iter().map(|it| (unit.pack.names.get(it.name.0 as usize), &it.body))
    });
    let owned = declarations.filter(move |(name, _)| name.is_some_and(|name| name.text == owner));
    let clauses = owned.flat_map(move |(_, body)| match body {
        Some(Body::Influence(clauses)) => &clauses[..],
        Some(Body::Interaction(it)) if is_receiver => &it.receiver,
        Some(Body::Interaction(it)) => &it.initiator,
        _ => &[],
    });
    clauses.filter_map(|clause| clause.label.as_ref())
}
