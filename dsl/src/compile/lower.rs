//! Compiles the items in the order in which they need each other, and lists them as written.

use cif_engine::pack::{self, Change, Literal, Space, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Compiler;
use super::context::Sees;
use super::declare::is_definition;
use super::items::Item;
use super::summary::record;
use crate::Extent;
use crate::symbols::{Meaning, SymbolId};
use crate::syntax::{Body, Expression, Keyword};

impl<'a> Compiler<'a> {
    /// The items that have a symbol, with extensions after what they extend.
    fn indices(&self, round: impl Fn(Keyword) -> u8) -> Vec<(usize, SymbolId)> {
        let named = self.items.iter().enumerate().filter_map(|(at, item)| Some((at, item.symbol?)));
        let mut indices: Vec<_> = named.collect();
        indices.sort_by_key(|&(at, _)| {
            (round(self.items[at].keyword()), self.items[at].change == Change::Extend)
        });
        indices
    }

    /// Finds out what can be known of each name before any formula is read.
    pub(super) fn declare_shapes(&mut self) {
        for (index, symbol) in self.indices(|_| 0) {
            let item = self.enter(index);
            let meaning = match &item.declaration.body {
                _ if item.change == Change::Remove => continue,
                Body::Fact(fact) => {
                    self.fact_shape(&item, fact).map_or(Meaning::Faulty, Meaning::Fact)
                }
                Body::Event(parameters) | Body::Rumor { parameters, .. } => {
                    self.parameter_shapes(symbol, parameters)
                }
                Body::Scene { parts, .. } => self.scene_shape(&item, symbol, parts),
                _ => {
                    if is_definition(&self.symbols[symbol].meaning) {
                        self.pending.entry(symbol).or_default().push(index);
                    }
                    continue;
                }
            };
            if item.change == Change::Replace
                && self.check_same_shape(&item, symbol, &meaning).is_none()
            {
                self.items[index].symbol = None;
                continue;
            }
            self.symbols[symbol].meaning.change(item.change, meaning);
        }
    }

    fn check_same_shape(&mut self, item: &Item<'_>, symbol: SymbolId, new: &Meaning) -> Option<()> {
        let types =
            |slots: &[crate::symbols::Slot]| slots.iter().map(|slot| slot.1).collect::<Vec<_>>();
        let is_same = match (&self.symbols[symbol].meaning, new) {
            (_, Meaning::Faulty) => return None,
            (Meaning::Fact(old), Meaning::Fact(new)) => (old.scope, old.ty) == (new.scope, new.ty),
            (Meaning::Parameters(old), Meaning::Parameters(new)) => types(old) == types(new),
            _ => true,
        };
        if is_same {
            return Some(());
        }
        let message = format!(
            "this `{}` has another type than the one it replaces",
            self.symbols[symbol].name.text
        );
        let help = "keep its type, since other rules rely on it, or declare a new name";
        self.refuse(item.extent(self.file().source.text()), "bad-change", message, help)
    }

    /// Scenes need the ranges of facts, and dialogs the rolls of interactions. Definitions are
    /// compiled when they are first used.
    pub(super) fn lower_items(&mut self) {
        let round = |keyword| u8::from(matches!(keyword, Keyword::Dialog | Keyword::Scene));
        for (index, symbol) in self.indices(round) {
            if is_definition(&self.symbols[symbol].meaning)
                && self.items[index].change != Change::Remove
            {
                self.require(symbol, Extent::default());
            } else {
                self.lower_item(index, symbol);
            }
        }
    }

    /// Makes sure that a definition, used at `extent`, has been compiled.
    pub(super) fn require(&mut self, symbol: SymbolId, extent: Extent) -> Option<()> {
        if let Some(start) = self.in_progress.get_index_of(&symbol) {
            let text = |&id: &SymbolId| format!("`{}`", self.symbols[id].name.text);
            let mut circle: Vec<_> = self.in_progress[start..].iter().take(8).map(text).collect();
            circle.extend((self.in_progress.len() - start > 8).then(|| "…".into()));
            let help =
                format!("no rule may use itself: {} uses {}", circle.join(" uses "), circle[0]);
            return self.refuse(
                extent,
                "recursion",
                format!("{} depends on itself", circle[0]),
                help,
            );
        }
        if let Some(items) = self.pending.remove(&symbol) {
            let outer = std::mem::take(&mut self.context);
            self.in_progress.insert(symbol);
            stacker::maybe_grow(super::RED_ZONE, super::STACK, || {
                items.into_iter().for_each(|index| self.lower_item(index, symbol));
            });
            self.in_progress.pop();
            self.context = outer;
        }
        Some(())
    }

    fn lower_item(&mut self, index: usize, symbol: SymbolId) {
        let item = self.enter(index);
        if item.change == Change::Extend {
            self.anchor_draws(item.declaration.extent);
        }
        let compiled = match item.change {
            Change::Remove => Some(None),
            _ => self.body(&item, symbol).map(Some),
        };
        if let Some(Some(body)) = &compiled {
            record(&mut self.symbols[symbol].summary, item.change, body, &self.summaries);
        }
        let parent = item.parent.map(|parent| self.items[parent].symbol);
        for used in parent.flatten().into_iter().chain([symbol]) {
            self.name_id(used);
        }
        self.items[index].compiled = compiled.filter(|_| parent != Some(None));
    }

    fn body(&mut self, item: &Item<'a>, symbol: SymbolId) -> Option<pack::Body> {
        Some(match &item.declaration.body {
            Body::None if item.keyword() == Keyword::Character => {
                self.symbols[symbol].meaning = Meaning::Formula(Some(Type::Character));
                let value =
                    self.literal(Literal::Character(self.symbols[symbol].name.text.clone()));
                pack::Body::Formula { ty: Type::Character, value }
            }
            Body::None | Body::Enum(_) | Body::Culture(_) => pack::Body::Marker,
            Body::Fact(fact) => pack::Body::Fact(self.fact(symbol, fact)?),
            Body::Formula(value) => self.formula(item, symbol, value)?,
            Body::Influence(clauses) => pack::Body::Influence(
                self.seeing(Sees::RULE, |this| this.clauses(symbol, None, clauses))?,
            ),
            Body::Intent(strengths) => pack::Body::Intent(self.intent(strengths)?),
            Body::Interaction(parts) => {
                pack::Body::Interaction(self.interaction(item, symbol, parts)?)
            }
            Body::Lines(lines) if item.keyword() == Keyword::Dialog => {
                self.dialog(symbol, lines)?
            }
            Body::Lines(lines) => pack::Body::Phrase(self.phrase(lines)?),
            Body::Trigger(trigger) => pack::Body::Trigger(self.trigger(item, trigger)?),
            Body::Event(_) => pack::Body::Event(self.parameters(symbol)?),
            Body::Rumor { tags, wording, .. } => {
                pack::Body::Rumor(self.rumor(item, symbol, tags, wording)?)
            }
            Body::Goal(parts) => pack::Body::Goal(self.goal(parts)?),
            Body::Emotion(parts) => pack::Body::Emotion(self.emotion(item, parts)?),
            Body::Scene { is_default, title, parts } => {
                pack::Body::Scene(self.scene(item, symbol, (*is_default, title), parts)?)
            }
            Body::Settings(parts) => self.settings(parts)?,
            Body::Test(_) => return None,
        })
    }

    fn formula(
        &mut self,
        item: &Item<'a>,
        symbol: SymbolId,
        value: &Expression,
    ) -> Option<pack::Body> {
        let replaced =
            if let Meaning::Formula(ty) = self.symbols[symbol].meaning { ty } else { None };
        let expected = replaced.or((item.keyword() == Keyword::Condition).then_some(Type::Bool));
        self.symbols[symbol].meaning = Meaning::Formula(expected);
        self.context.sees = Sees::RULE;
        let (id, ty) = match expected {
            Some(ty) => (self.typed(value, ty)?, ty),
            None => self.value(value, None)?,
        };
        if expected.is_none() && ty == Type::Bool {
            self.mark_test(id, value.extent);
        }
        if item.keyword() == Keyword::Constant && self.summary(id).constant.is_none() {
            let message = "a constant cannot depend on the world";
            return self.refuse(value.extent, "not-constant", message, "declare it as a `formula`");
        }
        self.symbols[symbol].meaning = Meaning::Formula(Some(ty));
        Some(pack::Body::Formula { ty: self.pack_type(ty), value: id })
    }

    /// The declarations that neither have a fault nor rest on one that has. They make a pack that
    /// can be linked even after errors.
    pub(super) fn sound_declarations(&mut self) -> Vec<pack::Declaration> {
        let mut failed: Vec<_> =
            (0..self.items.len()).filter(|&at| self.items[at].compiled.is_none()).collect();
        let mut users = FxHashMap::<_, Vec<_>>::default();
        if !failed.is_empty() {
            self.uses
                .iter()
                .for_each(|&(symbol, user)| users.entry(symbol).or_default().push(user));
        }
        while let Some(index) = failed.pop() {
            let item = &mut self.items[index];
            item.compiled = None;
            if let Some(symbol) = item.symbol.filter(|_| item.change == Change::Declare) {
                self.unreadable.insert(self.symbols[symbol].name.short().into());
                failed.extend(users.remove(&symbol).into_iter().flatten());
            }
        }
        let mut declared = FxHashSet::default();
        (0..self.items.len()).filter_map(|index| self.declaration(index, &mut declared)).collect()
    }

    fn declaration(
        &mut self,
        index: usize,
        declared: &mut FxHashSet<pack::Name>,
    ) -> Option<pack::Declaration> {
        let (item, body) = (self.enter(index), self.items[index].compiled.take()?);
        let (symbol, file) = (item.symbol?, self.file());
        let name = &self.symbols[symbol].name;
        if item.change == Change::Declare && !declared.insert(name.clone()) {
            return None;
        }
        let doc = match item.change {
            Change::Declare => self.symbols[symbol].doc.clone(),
            _ => file.doc(item.declaration.extent.start),
        };
        let renamed_from =
            if item.change == Change::Remove { Vec::new() } else { self.former_names(&item, name) };
        let span = self.span(item.extent(file.source.text()));
        Some(pack::Declaration {
            name: self.name_id(symbol),
            change: item.change,
            body,
            renamed_from,
            doc,
            span,
        })
    }

    fn former_names(&self, item: &Item<'a>, name: &pack::Name) -> Vec<String> {
        let spellings = |item: &Item<'a>| {
            let declared = item.declared.into_iter();
            declared.flat_map(|it| {
                [&it.name.text].into_iter().chain(it.renamed_from.iter().map(|old| &old.text))
            })
        };
        match item.parent.filter(|_| name.space == Space::EnumValue) {
            None => spellings(item).skip(1).cloned().collect(),
            Some(list) => spellings(&self.items[list])
                .flat_map(|list| spellings(item).map(move |value| format!("{list}.{value}")))
                .skip(1)
                .collect(),
        }
    }
}
