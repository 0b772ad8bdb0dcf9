//! Lists one item for each name that a declaration declares or changes.

use cif_engine::pack::{self, Change, Scope, Space};

use super::{Compiler, Context};
use crate::Extent;
use crate::symbols::{SymbolId, with_article};
use crate::syntax::{Body, Declaration, Declared, Keyword};

#[derive(Clone)]
pub(super) struct Item<'a> {
    pub file: usize,
    pub declaration: &'a Declaration,
    /// `None` for `everyone` and `settings`.
    pub declared: Option<&'a Declared>,
    /// The item of the culture or the enum that this one stands in.
    pub parent: Option<usize>,
    pub change: Change,
    /// `None` if its name is faulty.
    pub symbol: Option<SymbolId>,
    /// `None` until it is compiled, and if it is faulty. A removal has no body.
    pub compiled: Option<Option<pack::Body>>,
}

impl Item<'_> {
    pub fn keyword(&self) -> Keyword {
        self.declaration.keyword
    }

    pub fn is_value(&self) -> bool {
        self.keyword() == Keyword::Enum && self.parent.is_some()
    }

    /// Of its name, or else of its first word.
    pub fn extent(&self, text: &str) -> Extent {
        let start = self.declaration.extent.start;
        let word = text[start..].split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        self.declared.map_or(Extent::of(start, word), |declared| declared.name.extent)
    }

    /// The space of its name; `None` for `remove fact`, which does not say.
    pub fn space(&self) -> Option<Space> {
        use Keyword::*;
        Some(match (self.keyword(), &self.declaration.body) {
            (Fact, Body::Fact(fact)) => match fact.scope {
                None | Some(Scope::Own) => Space::Own,
                Some(Scope::Directed | Scope::Mutual) => Space::Pair,
                Some(Scope::Local) => Space::Local,
                Some(Scope::Global) => Space::Bare,
            },
            (Fact, _) => return None,
            (Trait | Status | Emotion, _) => Space::Own,
            (Feeling | Relation, _) => Space::Pair,
            (Constant | Condition | Formula | Character | Influence | Phrase, _) => Space::Bare,
            (Enum, _) if self.is_value() => Space::EnumValue,
            (Enum, _) => Space::Enum,
            (Intent, _) => Space::Intent,
            (Tag, _) => Space::Tag,
            (Everyone | Settings, _) => Space::Shared,
            (Interaction, _) => Space::Interaction,
            (Dialog, _) => Space::Dialog,
            (Trigger, _) => Space::Trigger,
            (Event, _) => Space::Event,
            (Rumor, _) => Space::Rumor,
            (Culture, _) => Space::Culture,
            (Goal, _) => Space::Goal,
            (Scene | Test, _) => Space::Scene,
        })
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn list_items(&mut self) {
        for (index, file) in self.files.iter().enumerate() {
            self.context.file = index;
            let listed = file.declarations.iter().filter(|it| it.keyword != Keyword::Test);
            listed.for_each(|declaration| self.list(declaration, None));
        }
    }

    fn list(&mut self, declaration: &'a Declaration, parent: Option<usize>) {
        let Declaration { change, ref names, ref body, .. } = *declaration;
        let file = self.context.file;
        let item = Item {
            file,
            declaration,
            declared: None,
            parent,
            change,
            symbol: None,
            compiled: None,
        };
        let declared = names.iter().map(Some).chain(names.is_empty().then_some(None));
        for item in declared.map(|declared| Item { declared, ..item.clone() }) {
            if self.check_placement(&item).is_none() {
                self.unreadable.extend(item.declared.map(|declared| declared.name.text.clone()));
                continue;
            }
            let index = Some(self.items.len());
            self.items.push(item.clone());
            match body {
                Body::Enum(values) => self.items.extend(values.iter().map(|value| Item {
                    declared: Some(value),
                    parent: index,
                    change: Change::Declare,
                    ..item.clone()
                })),
                Body::Culture(inner) => {
                    inner.iter().for_each(|declaration| self.list(declaration, index));
                }
                _ => {}
            }
        }
    }

    fn check_placement(&mut self, item: &Item<'_>) -> Option<()> {
        use Keyword::*;
        let (keyword, extent) = (item.keyword(), item.extent(self.file().source.text()));
        let kind = with_article(&keyword.to_string());
        let is_shared = matches!(keyword, Everyone | Settings);
        let grows = matches!(keyword, Influence | Interaction | Dialog | Phrase | Rumor | Goal)
            || matches!(keyword, Intent | Enum | Culture | Scene);
        let is_local = is_shared || matches!(keyword, Interaction | Dialog | Trigger);
        let has_block = matches!(&item.declaration.body, Body::Culture(inner) if !inner.is_empty());
        let (message, help) = match item.change {
            _ if item.parent.is_some() && !is_local => {
                (format!("{kind} cannot be declared inside a culture"), "move it out of the block")
            }
            Change::Extend if !grows && !is_shared => {
                (format!("{kind} cannot be extended"), "write `replace`, and give the whole of it")
            }
            Change::Replace if is_shared => (
                format!("`{keyword}` cannot be replaced, since every pack adds to it"),
                "write `extend`, and change its parts one by one",
            ),
            Change::Replace | Change::Remove if item.parent.is_some() && keyword == Dialog => (
                "a culture can only add to a dialog".into(),
                "to change it for everyone, move this out of the culture",
            ),
            _ if has_block && item.declaration.names.len() > 1 => {
                ("a block cannot belong to several cultures".into(), "declare each on its own")
            }
            _ => return Some(()),
        };
        self.refuse(extent, "misplaced", message, help)
    }

    /// Makes an item the one being compiled.
    pub(super) fn enter(&mut self, index: usize) -> Item<'a> {
        let item = &self.items[index];
        let culture = item.parent.filter(|_| !item.is_value()).and_then(|it| self.items[it].symbol);
        self.context = Context { file: item.file, item: index, culture, ..Context::default() };
        Item { compiled: None, ..*item }
    }
}
