//! Applies `extend`, `replace` and `remove` in load order, and numbers the names that remain.

use std::collections::BTreeMap;
use std::mem::discriminant;

use rustc_hash::FxHashMap;

use super::Problem;
use crate::pack::{BUILTIN, Body, Change, Declaration, Name, NameId, Pack, Space};
use crate::rules::{Fault, LinkError, Names, Origin, PackInfo, Rules, Symbol};

/// A declaration, or an extension of one.
#[derive(Debug, Clone, Copy)]
pub struct Piece<'p> {
    pub pack: u32,
    pub declaration: &'p Declaration,
    pub body: &'p Body,
}

impl Piece<'_> {
    pub fn origin(&self) -> Origin {
        Origin { pack: self.pack, span: self.declaration.span }
    }
}

#[derive(Default)]
struct Entry<'p> {
    pieces: Vec<Piece<'p>>,
    /// Its place in the order written.
    position: usize,
    removed_by: Option<u32>,
}

pub struct Merged<'p> {
    /// By symbol, from 1.
    entries: Vec<(Space, Entry<'p>)>,
    /// By pack, then by name.
    symbols: Vec<Vec<Symbol>>,
    /// What a mod removed, for the defaults that its readers get.
    removed: FxHashMap<Name, Piece<'p>>,
}

impl<'p> Merged<'p> {
    pub fn symbol(&self, pack: u32, name: NameId) -> Option<Symbol> {
        self.symbols[pack as usize].get(name.0 as usize).copied()
    }

    pub fn pieces(&self, symbol: Symbol) -> &[Piece<'p>] {
        self.entries.get(symbol.index().wrapping_sub(1)).map_or(&[], |(_, entry)| &entry.pieces)
    }

    pub fn removed(&self, name: &Name) -> Option<&Piece<'p>> {
        self.removed.get(name)
    }

    /// By name; but triggers and emotions, whose order matters, as written.
    pub fn in_space(&self, space: Space) -> Vec<(Symbol, &[Piece<'p>])> {
        let entries = (1..).map(Symbol).zip(&self.entries);
        let mut found: Vec<_> = entries.filter(|(_, entry)| entry.0 == space).collect();
        found.sort_by_key(|(_, (_, entry))| {
            let body = entry.pieces.first().map(|piece| piece.body);
            matches!(body, Some(Body::Trigger(_) | Body::Emotion(_))).then_some(entry.position)
        });
        found.into_iter().map(|(symbol, (_, entry))| (symbol, &entry.pieces[..])).collect()
    }
}

struct Merger<'a, 'p> {
    packs: &'a [&'p Pack],
    infos: &'a [PackInfo],
    entries: BTreeMap<&'p Name, Entry<'p>>,
    renamed: FxHashMap<Name, &'p Name>,
    faults: Vec<Fault>,
    remarks: Vec<Fault>,
}

pub fn merge<'p>(
    packs: &[&'p Pack],
    infos: Vec<PackInfo>,
) -> Result<(Merged<'p>, Rules), LinkError> {
    let mut merger = Merger {
        packs,
        infos: &infos,
        entries: BTreeMap::new(),
        renamed: FxHashMap::default(),
        faults: Vec::new(),
        remarks: Vec::new(),
    };
    for (index, pack) in (0..).zip(packs) {
        let (extensions, others): (Vec<_>, Vec<_>) =
            pack.declarations.iter().partition(|declaration| declaration.change == Change::Extend);
        for declaration in others.into_iter().chain(extensions) {
            merger.apply(index, declaration);
        }
    }
    let Merger { entries, renamed, faults, mut remarks, .. } = merger;
    if !faults.is_empty() {
        return Err(LinkError { faults });
    }

    let (gone, kept): (Vec<_>, Vec<_>) =
        entries.into_iter().partition(|(_, entry)| entry.removed_by.is_some());
    let declared = kept.iter().map(|(name, entry)| ((*name).clone(), entry.pieces[0].origin()));
    let mut names = Names::new(declared);
    add_aliases(&mut names, renamed);
    let removed: FxHashMap<_, _> =
        gone.into_iter().map(|(name, entry)| (name.clone(), entry.pieces[0])).collect();
    let mut symbols = Vec::new();
    for (index, pack) in (0..).zip(packs) {
        let mut resolve = |name: &Name| {
            names.get(name).unwrap_or_else(|| {
                if !removed.contains_key(name) && name.space != Space::Dialog {
                    remarks.push(
                        vanished(pack, name).at(&infos, Origin { pack: index, span: NOWHERE }),
                    );
                }
                Symbol::NONE
            })
        };
        symbols.push(pack.names.iter().map(&mut resolve).collect());
    }
    let entries = kept.into_iter().map(|(name, entry)| (name.space, entry)).collect();
    let mut rules = Rules::empty(infos, names);
    rules.remarks = remarks;
    Ok((Merged { entries, symbols, removed }, rules))
}

const NOWHERE: crate::pack::Span =
    crate::pack::Span { file: u32::MAX, line: 0, column: 0, length: 0 };

fn vanished(pack: &Pack, name: &Name) -> Box<Problem> {
    let Name { pack: owner, space, text } = name;
    Problem::new(
        "vanished-name",
        format!("`{}` uses the {space} `{text}`, which `{owner}` no longer has", pack.name),
        "it is treated as removed; build the mod again to see where it is used",
    )
}

/// The values of a renamed enum follow it, though their own names have not changed.
fn add_aliases(names: &mut Names, renamed: FxHashMap<Name, &Name>) {
    let mut renamed = Vec::from_iter(renamed);
    renamed.sort();
    for (old, new) in renamed {
        if old.space == Space::Enum {
            let prefix = format!("{}.", new.text);
            for value in Vec::from_iter(names.in_space(Space::EnumValue)) {
                let name = names.name(value);
                if let Some(short) = name.text.strip_prefix(&prefix) {
                    names.add_alias(
                        Name { text: format!("{}.{short}", old.text), ..name.clone() },
                        value,
                    );
                }
            }
        }
        if let Some(symbol) = names.get(new) {
            names.add_alias(old, symbol);
        }
    }
}

impl<'p> Merger<'_, 'p> {
    fn apply(&mut self, pack: u32, declaration: &'p Declaration) {
        let origin = Origin { pack, span: declaration.span };
        match self.change(pack, declaration) {
            Ok(None) => {}
            Ok(Some(remark)) => self.remarks.push(remark.at(self.infos, origin)),
            Err(fault) => self.faults.push(fault.at(self.infos, origin)),
        }
    }

    /// Gives a remark if the change was skipped, or undid another mod's.
    fn change(
        &mut self,
        pack: u32,
        declaration: &'p Declaration,
    ) -> super::Linked<Option<Box<Problem>>> {
        let written = self.packs[pack as usize].names.get(declaration.name.0 as usize);
        let written = written.ok_or_else(|| Problem::misfit("a declaration without a name"))?;
        let change = declaration.change;
        let is_current = change == Change::Declare || self.entries.contains_key(written);
        let name = self.renamed.get(written).copied().filter(|_| !is_current).unwrap_or(written);
        let Name { space, text, .. } = name;
        let piece = declaration.body.as_ref().map(|body| Piece { pack, declaration, body });
        if piece.is_none() != (change == Change::Remove) {
            return Err(Problem::misfit(format!("a malformed declaration of `{text}`")));
        }
        if name.pack == BUILTIN && pack != 0 && change != Change::Extend {
            let message = format!("`{text}` is built in, and can only be extended");
            return Err(Problem::new("built-in", message, "use `extend`"));
        }
        for old in &declaration.renamed_from {
            self.renamed.insert(Name { text: old.clone(), ..name.clone() }, name);
        }

        let position = self.entries.len();
        let Some(entry) = self.entries.get_mut(name) else {
            if piece.is_some() && (change == Change::Declare || *space == Space::Dialog) {
                self.entries.insert(
                    name,
                    Entry { pieces: Vec::from_iter(piece), position, removed_by: None },
                );
            }
            // Anything else names what a newer base has dropped, which gets a remark of its own.
            return Ok(None);
        };
        let (author, packs) = (&self.packs[pack as usize].name, self.packs);
        if let Some(remover) = entry.removed_by {
            let remover = &packs[remover as usize].name;
            let message =
                format!("`{author}` cannot {change} the {space} `{text}`: `{remover}` removed it");
            let help = format!("the change is skipped; drop it, or load without `{remover}`");
            return Ok(
                (change != Change::Remove).then(|| Problem::new("changes-removed", message, help))
            );
        }
        if piece.is_some_and(|piece| discriminant(piece.body) != discriminant(entry.pieces[0].body))
        {
            return Err(Problem::misfit(format!("a change to `{text}` that is of another kind")));
        }
        match (change, piece) {
            (Change::Declare, _) if *space != Space::Dialog => {
                Err(Problem::misfit(format!("a second declaration of `{text}`")))
            }
            (Change::Declare | Change::Extend, _) => {
                entry.pieces.extend(piece);
                Ok(None)
            }
            (_, replacement) => {
                let mut changers = entry.pieces.iter().rev().map(|piece| piece.pack);
                let loser = changers.find(|&other| {
                    packs[other as usize].name != name.pack && are_rivals(packs, other, pack)
                });
                match replacement {
                    Some(piece) => entry.pieces = vec![piece],
                    None => entry.removed_by = Some(pack),
                }
                let what = format!("the {space} `{text}`");
                Ok(loser.map(|loser| conflict(packs, loser, pack, &what)))
            }
        }
    }
}

/// Whether `later` changes what `earlier` did without knowing of it.
pub fn are_rivals(packs: &[&Pack], earlier: u32, later: u32) -> bool {
    let mut needed = indexmap::IndexSet::from([&packs[later as usize].name]);
    // Dependencies load first, so one pass backwards finds them all.
    for pack in packs.iter().rev() {
        if needed.contains(&pack.name) {
            needed.extend(pack.dependencies.iter().map(|dependency| &dependency.name));
        }
    }
    earlier != 0 && !needed.contains(&packs[earlier as usize].name)
}

pub fn conflict(packs: &[&Pack], loser: u32, winner: u32, what: &str) -> Box<Problem> {
    let (loser, winner) = (&packs[loser as usize].name, &packs[winner as usize].name);
    Problem::new(
        "mod-conflict",
        format!("`{loser}` and `{winner}` both change {what}, and `{winner}` wins"),
        format!("the later pack wins; load `{winner}` before `{loser}` to turn that round"),
    )
}

impl super::Linker<'_> {
    /// Notes that `winner` overrides one part of a declaration, if an unrelated mod had changed it.
    pub(super) fn note_override(
        &mut self,
        loser: Option<u32>,
        winner: Origin,
        what: impl FnOnce() -> String,
    ) {
        if let Some(loser) = loser.filter(|&loser| are_rivals(self.packs, loser, winner.pack)) {
            self.remark(*conflict(self.packs, loser, winner.pack, &what()), winner);
        }
    }

    pub(super) fn remark(&mut self, problem: Problem, origin: Origin) {
        self.rules.remarks.push(problem.at(&self.rules.packs, origin));
    }
}
