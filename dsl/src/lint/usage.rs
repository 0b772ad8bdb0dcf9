//! Finds names that nothing uses.

use cif_engine::pack::{FactKind, Name, Space};
use rustc_hash::FxHashSet;

use super::{Linter, warning};
use crate::Unit;
use crate::symbols::{Meaning, Occurrence, Referent, Symbol, SymbolId};

impl<'a> Linter<'a> {
    /// The names that `of_sources` gives, and all that packs without sources mention.
    fn names(&self, of_sources: impl Fn(&'a Unit) -> FxHashSet<SymbolId>) -> FxHashSet<&'a Name> {
        let mut names = FxHashSet::default();
        for (_, unit) in self.units() {
            match unit.manifest {
                Some(_) => {
                    names.extend(of_sources(unit).into_iter().map(|id| &unit.symbols[id].name))
                }
                None => names.extend(&unit.pack.names),
            }
        }
        names
    }

    pub(super) fn read_names(&self) -> FxHashSet<&'a Name> {
        self.names(|unit| unit.reads.clone())
    }

    pub(super) fn unused_names(&mut self) {
        let read = self.read_names();
        let used = self.names(|unit| {
            let uses = unit.occurrences.iter().filter(|it| !it.is_declaration);
            let symbols = uses.filter_map(|it| match it.referent {
                Referent::Symbol(id) => Some(id),
                _ => None,
            });
            // A value is a use of its enum.
            let or_enum =
                |id| if let Meaning::Value(list) = unit.symbols[id].meaning { list } else { id };
            symbols.chain(unit.review.uses.iter().copied()).map(or_enum).collect()
        });
        for (_, unit) in self.units() {
            for occurrence in unit.occurrences.iter().filter(|it| it.is_declaration) {
                let Referent::Symbol(id) = occurrence.referent else { continue };
                let Symbol { name, meaning, .. } = &unit.symbols[id];
                let found = match meaning {
                    _ if !used.contains(name) && self.needs_a_use(&unit.symbols[id]) => warning(
                        "unused",
                        format!("nothing uses `{}`", name.text),
                        "use it, or take it out",
                    ),
                    // Writing a game fact is a message to the game.
                    Meaning::Fact(fact)
                        if fact.kind != FactKind::GameFact && !read.contains(name) =>
                    {
                        warning(
                            "never-read",
                            format!("no rule or line reads the {} `{}`", fact.kind, name.text),
                            "read it somewhere, or take it out; if the game reads it, allow this",
                        )
                    }
                    _ => continue,
                };
                self.warn_at(unit, occurrence.file, occurrence.extent, found);
            }
        }
    }

    /// Whether it does nothing by being declared.
    fn needs_a_use(&self, symbol: &Symbol) -> bool {
        match symbol.meaning {
            // In a pack with no interactions, the influences are what the game is after.
            // A mod that brings the first one does not change that.
            Meaning::Influence => {
                let names = &self.rules.names;
                let pack = names.get(&symbol.name).map(|it| names.origin(it).pack);
                self.rules.interactions.keys().any(|&it| Some(names.origin(it).pack) <= pack)
            }
            Meaning::Fact(_) | Meaning::Formula(_) | Meaning::Phrase => true,
            _ => {
                matches!(symbol.name.space, Space::Enum | Space::Tag | Space::Event | Space::Rumor)
            }
        }
    }

    pub(super) fn unused_roles(&mut self) {
        for (_, unit) in self.units() {
            let locals =
                unit.occurrences.iter().filter(|it| matches!(it.referent, Referent::Local(_)));
            let (declared, uses): (Vec<&Occurrence>, Vec<_>) =
                locals.partition(|it| it.is_declaration);
            let used: FxHashSet<_> = uses.iter().map(|it| (it.file, it.referent)).collect();
            for role in declared.into_iter().filter(|it| !used.contains(&(it.file, it.referent))) {
                let name = &unit.files[role.file].source.text()[role.extent.range()];
                if !name.starts_with('_') {
                    let help = format!(
                        "was it meant somewhere in this rule? If it only counts, call it `_{name}`"
                    );
                    let found = warning("lone-role", format!("`{name}` is named only once"), help);
                    self.warn_at(
                        unit,
                        role.file,
                        role.extent,
                        found.replace_with(format!("_{name}")),
                    );
                }
            }
        }
    }
}
