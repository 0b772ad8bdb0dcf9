//! Gives each item its symbol: a new one, or the one that it changes.

use cif_engine::pack::{self, Change, FactKind, Space};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Compiler;
use super::items::Item;
use crate::symbols::{Meaning, Referent, Summary, Symbol, SymbolId};
use crate::syntax::{Keyword, Name};
use crate::{Diagnostic, Place};

const MAX_DOC_BYTES: usize = 32 << 20;

impl<'a> Compiler<'a> {
    /// New names come first, since a change may be written before what it changes. Values and
    /// dialogs need their enums and interactions.
    pub(super) fn declare_names(&mut self) {
        let round = |item: &Item<'_>| match (item.keyword(), item.change) {
            _ if item.is_value() => 3,
            (Keyword::Dialog, Change::Declare) if item.parent.is_none() => 3,
            (Keyword::Dialog, _) => 4,
            (Keyword::Everyone | Keyword::Settings, _) | (_, Change::Extend) => 2,
            (_, Change::Declare) => 0,
            _ => 1,
        };
        let mut order: Vec<_> = (0..self.items.len()).collect();
        order.sort_by_key(|&index| {
            let item = &self.items[index];
            (round(item), item.is_value() && item.declaration.change == Change::Extend)
        });
        let mut changed = FxHashMap::default();
        for index in order {
            let item = self.enter(index);
            let symbol = self.symbol_of(&item);
            self.items[index].symbol =
                symbol.filter(|&id| self.check_change(id, &mut changed).is_some());
        }
        self.drop_replaced_values();
    }

    fn symbol_of(&mut self, item: &Item<'a>) -> Option<SymbolId> {
        let Some(name) = item.declared.map(|declared| &declared.name) else {
            self.items[self.context.item].change = Change::Extend;
            return self.symbols.builtin(Space::Shared, &item.keyword().to_string());
        };
        match (item.space(), item.change) {
            (Some(Space::EnumValue), _) => self.declare_value(item, name),
            (Some(Space::Dialog), _) => self.declare_dialog(item, name),
            (Some(space), Change::Declare) => self.declare(item, name, space),
            (space, _) => {
                let keyword = item.keyword();
                self.resolve(name, &keyword.to_string(), |symbol| {
                    space.is_none_or(|space| symbol.name.space == space) && is_kind(symbol, keyword)
                })
            }
        }
    }

    fn declare(&mut self, item: &Item<'a>, name: &Name, space: Space) -> Option<SymbolId> {
        if matches!(space, Space::Bare | Space::Pair) {
            self.unreserved(&name.text, name.extent)?;
        }
        let meaning = match item.keyword() {
            Keyword::Constant | Keyword::Formula | Keyword::Condition | Keyword::Character => {
                Meaning::Formula(None)
            }
            Keyword::Influence => Meaning::Influence,
            Keyword::Phrase => Meaning::Phrase,
            Keyword::Emotion => Meaning::Emotion,
            Keyword::Enum => Meaning::Enum(Vec::new()),
            _ => Meaning::Plain,
        };
        let callable = |space, meaning: &Meaning| space == Space::Pair || is_definition(meaning);
        let twin = self.symbols.called(&name.text).find(|&id| {
            let other = &self.symbols[id];
            let read_alike =
                callable(space, &meaning) && callable(other.name.space, &other.meaning);
            !other.is_builtin() && (other.name.space == space || read_alike)
        });
        let full = pack::Name { pack: self.pack_name.into(), space, text: name.text.clone() };
        self.introduce(name, full, meaning, twin)
    }

    /// Every name in a declaration gets a copy of its comment, which is read only once.
    fn shared_doc(&mut self, start: usize, name: &Name) -> String {
        let key = (self.items[self.context.item].file, start);
        if self.last_doc.0 != Some(key) {
            self.last_doc = (Some(key), self.file().doc(start));
        }
        let was_within = self.doc_bytes <= MAX_DOC_BYTES;
        self.doc_bytes = self.doc_bytes.saturating_add(self.last_doc.1.len());
        if self.doc_bytes <= MAX_DOC_BYTES {
            return self.last_doc.1.clone();
        }
        if was_within {
            let message = format!(
                "`///` comments come to over {} MiB, counted for each name",
                MAX_DOC_BYTES >> 20
            );
            self.refuse::<()>(
                name.extent,
                "too-large",
                message,
                "shorten this one, or write it with `//`",
            );
        }
        String::new()
    }

    fn introduce(
        &mut self,
        written: &Name,
        name: pack::Name,
        meaning: Meaning,
        twin: Option<SymbolId>,
    ) -> Option<SymbolId> {
        let item = &self.items[self.context.item];
        let start = if item.is_value() { written.extent } else { item.declaration.extent }.start;
        let (doc, place) = (self.shared_doc(start, written), Some(self.place(written.extent)));
        let symbol = Symbol { name, meaning, doc, place, summary: Summary::default() };
        if written.pack.is_some() && symbol.name.space != Space::Dialog {
            let help = "leave out the pack, or write `extend` or `replace` before the declaration";
            let message = "a new name belongs to the pack that declares it";
            self.refuse::<()>(written.extent, "misplaced", message, help);
        }
        let id = match twin {
            None => self.symbols.add(symbol),
            Some(twin) => {
                self.report_twin(written, twin);
                self.symbols.add_hidden(symbol)
            }
        };
        self.note(written.extent, Referent::Symbol(id), true);
        Some(id)
    }

    fn report_twin(&mut self, name: &Name, twin: SymbolId) {
        let twin = &self.symbols[twin];
        let help = match &twin.name.pack {
            pack if pack == self.pack_name => {
                "rename one of them, or add to the first with `extend`".into()
            }
            pack => {
                format!("the pack `{pack}` declares it: write `extend` or `replace` to change it")
            }
        };
        let error =
            Diagnostic::error("duplicate-name", format!("`{}` is declared twice", name.text));
        let error = error.help(help).see(twin.place.clone(), "it is first declared here");
        self.report::<()>(name.extent, error);
    }

    fn declare_value(&mut self, item: &Item<'a>, name: &Name) -> Option<SymbolId> {
        let Some(list) = self.items[item.parent?].symbol else {
            self.unreadable.insert(name.text.clone());
            return None;
        };
        let meaning = Meaning::Value(list);
        let twin = self.symbols.called(&name.text).find(|&id| self.symbols[id].meaning == meaning);
        if let Some(kept) = twin.filter(|_| item.declaration.change == Change::Replace) {
            self.note(name.extent, Referent::Symbol(kept), false);
            self.items[self.context.item].change = Change::Replace;
            return Some(kept);
        }
        let text = format!("{}.{}", self.symbols[list].name.text, name.text);
        let full = pack::Name { pack: self.pack_name.into(), space: Space::EnumValue, text };
        let value = self.introduce(name, full, meaning, twin)?;
        if let Meaning::Enum(values) = &mut self.symbols[list].meaning {
            values.push(value);
        }
        Some(value)
    }

    /// Removes the values that a `replace enum` does not list.
    fn drop_replaced_values(&mut self) {
        let listed = self.items.iter().filter(|value| value.is_value());
        let kept: FxHashSet<_> = listed.filter_map(|value| value.symbol).collect();
        for index in 0..self.items.len() {
            let item = self.items[index].clone();
            let Some(list) = item.symbol.filter(|_| item.change == Change::Replace) else {
                continue;
            };
            let Meaning::Enum(values) = &mut self.symbols[list].meaning else { continue };
            for dropped in values.extract_if(.., |value| !kept.contains(value)) {
                let (parent, change, symbol) = (Some(index), Change::Remove, Some(dropped));
                self.items.push(Item { parent, change, symbol, ..item.clone() });
            }
        }
    }

    fn declare_dialog(&mut self, item: &Item<'a>, name: &Name) -> Option<SymbolId> {
        let interaction = self.resolve_in(name, Space::Interaction)?;
        let full = pack::Name { space: Space::Dialog, ..self.symbols[interaction].name.clone() };
        let (known, is_foreign) = (self.symbols.find(&full), full.pack != self.pack_name);
        let is_general = item.parent.is_none() && item.change == Change::Declare;
        if known.is_none() && matches!(item.change, Change::Replace | Change::Remove) {
            let message = format!("`{}` has no dialog to {}", name.text, item.change);
            return self.refuse(
                name.extent,
                "unknown-name",
                message,
                "write `dialog` alone to add one",
            );
        }
        // Several mods, and several cultures, may each be the first to give an interaction words.
        if item.change == Change::Declare && (is_foreign || !is_general) {
            self.items[self.context.item].change = Change::Extend;
        }
        match known {
            Some(_) if !is_general => known,
            _ => {
                let symbol = self.introduce(name, full, Meaning::Plain, known);
                self.occurrences.pop();
                symbol
            }
        }
    }

    /// Only another pack's declaration can be replaced or removed, and only once.
    fn check_change(
        &mut self,
        id: SymbolId,
        changed: &mut FxHashMap<SymbolId, Place>,
    ) -> Option<()> {
        let item = &self.items[self.context.item];
        let (change, extent) = (item.change, item.extent(self.file().source.text()));
        let (symbol, is_value) = (&self.symbols[id], item.is_value());
        let text = symbol.name.short();
        if change == Change::Declare || is_value || symbol.name.space == Space::Shared {
            return Some(());
        }
        let error = if symbol.is_builtin() {
            Diagnostic::error("bad-change", format!("`{text}` is built in, and cannot be changed"))
        } else if change == Change::Extend {
            return Some(());
        } else if symbol.name.pack == self.pack_name {
            Diagnostic::error("bad-change", format!("a pack cannot {change} its own `{text}`"))
                .help("edit the declaration itself")
                .see(symbol.place.clone(), "it is declared here")
        } else if let Some(first) = changed.insert(id, self.place(extent)) {
            Diagnostic::error("duplicate-name", format!("this pack changes `{text}` twice"))
                .help("keep one of the changes")
                .see(Some(first), "the other change is here")
        } else {
            return Some(());
        };
        self.report(extent, error)
    }
}

pub(super) fn is_definition(meaning: &Meaning) -> bool {
    matches!(meaning, Meaning::Formula(_) | Meaning::Influence | Meaning::Phrase)
}

/// Whether a change that starts with this keyword can be to this symbol.
fn is_kind(symbol: &Symbol, keyword: Keyword) -> bool {
    use Keyword::*;
    match (&symbol.meaning, keyword) {
        (Meaning::Fact(fact), Fact) => {
            matches!(fact.kind, FactKind::Fact | FactKind::GameFact | FactKind::Derived)
        }
        (Meaning::Fact(fact), _) => fact.kind.to_string() == keyword.to_string(),
        (Meaning::Formula(_), _) => matches!(keyword, Constant | Condition | Formula | Character),
        (Meaning::Influence, _) => keyword == Influence,
        (Meaning::Phrase, _) => keyword == Phrase,
        (Meaning::Emotion, _) => keyword == Emotion,
        // This pack's own facts have no meaning yet.
        _ if matches!(symbol.name.space, Space::Own | Space::Pair | Space::Local | Space::Bare) => {
            matches!(keyword, Trait | Status | Feeling | Relation | Fact)
        }
        _ => keyword != Fact,
    }
}
