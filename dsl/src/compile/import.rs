//! Reads the names of a dependency from its compiled pack, which may hold anything.

use cif_engine::pack::{Body, Change, Clause, Declaration, NameId, Parameter, Space, Type};

use super::summary::{record, summarize};
use super::{Compiler, Label};
use crate::Unit;
use crate::operands::of_definition;
use crate::symbols::{FactShape, Meaning, Slot, Summary, Symbol, SymbolId};
use crate::syntax::Side;

impl Compiler<'_> {
    pub(super) fn import(&mut self, unit: &Unit) {
        let pack = &unit.pack;
        for declaration in &pack.declarations {
            let Some(name) = pack.names.get(declaration.name.0 as usize) else { continue };
            let is_new = declaration.change == Change::Declare || name.space == Space::Dialog;
            if is_new && self.symbols.find(name).is_none() {
                self.symbols.add(Symbol {
                    name: name.clone(),
                    meaning: Meaning::Plain,
                    doc: declaration.doc.clone(),
                    place: unit.place(declaration.span),
                    summary: Summary::default(),
                });
            }
        }
        let known: Vec<_> = pack.names.iter().map(|name| self.symbols.find(name)).collect();
        let symbol = |name: NameId| known.get(name.0 as usize).copied().flatten();
        let (first, extensions): (Vec<_>, Vec<_>) = (pack.declarations.iter())
            .filter_map(|declaration| Some((symbol(declaration.name)?, declaration)))
            .partition(|(id, declaration)| {
                declaration.change != Change::Extend || self.symbols[*id].name.space == Space::Enum
            });
        let declarations = [first, extensions].concat();
        let mut latest_enum = None;
        for &(id, declaration) in &declarations {
            match self.symbols[id].name.space {
                Space::Enum => latest_enum = Some(self.import_enum(id)),
                Space::EnumValue => self.import_value(id, latest_enum, declaration.change),
                _ => self.import_body(id, declaration, &symbol),
            }
        }
        self.import_summaries(unit, declarations, &symbol);
        self.unreadable.extend(unit.unreadable.iter().cloned());
    }

    fn import_enum(&mut self, id: SymbolId) -> SymbolId {
        if self.symbols[id].meaning == Meaning::Plain {
            self.symbols[id].meaning = Meaning::Enum(Vec::new());
        }
        id
    }

    /// A value follows the declaration, or the extension, of its enum.
    fn import_value(&mut self, id: SymbolId, list: Option<SymbolId>, change: Change) {
        let Some(list) = list else { return };
        self.symbols[id].meaning = Meaning::Value(list);
        match (&mut self.symbols[list].meaning, change) {
            (Meaning::Enum(values), Change::Declare) => values.push(id),
            (Meaning::Enum(values), Change::Remove) => values.retain(|&value| value != id),
            _ => {}
        }
    }

    fn import_body(
        &mut self,
        id: SymbolId,
        declaration: &Declaration,
        symbol: &impl Fn(NameId) -> Option<SymbolId>,
    ) {
        let ty = |ty: Type| ty.try_map(|name| symbol(name).ok_or(())).ok();
        let slot = |parameter: &Parameter| -> Slot { (parameter.name.clone(), ty(parameter.ty)) };
        let Some(body) = &declaration.body else { return };
        let meaning = match body {
            Body::Fact(fact) => ty(fact.ty).map_or(Meaning::Faulty, |ty| {
                let (kind, scope, secret, range) = (fact.kind, fact.scope, fact.secret, fact.range);
                Meaning::Fact(FactShape { kind, scope, ty, secret, range })
            }),
            Body::Formula { ty: declared, .. } => Meaning::Formula(ty(*declared)),
            Body::Influence(clauses) => {
                self.import_labels(id, None, clauses);
                Meaning::Influence
            }
            Body::Interaction(interaction) => {
                self.import_labels(id, Some(Side::Initiator), &interaction.initiator);
                self.import_labels(id, Some(Side::Receiver), &interaction.receiver);
                let role =
                    interaction.about.as_ref().and_then(|about| about.search.binders.first());
                Meaning::Interaction {
                    about: role.map(|role| role.name.clone()),
                    rolls: interaction.rolls.iter().map(|roll| slot(&roll.parameter)).collect(),
                }
            }
            Body::Phrase(_) => Meaning::Phrase,
            Body::Emotion(_) => Meaning::Emotion,
            Body::Event(parameters) => Meaning::Parameters(parameters.iter().map(slot).collect()),
            Body::Rumor(kind) => Meaning::Parameters(kind.parameters.iter().map(slot).collect()),
            Body::Scene(scene) => {
                let places = scene.places.iter().map(|place| (place.id.clone(), Type::Place));
                let cast = scene.places.iter().flat_map(|place| &place.cast);
                Meaning::Scene {
                    ids: places.chain(cast.map(|who| (who.id.clone(), Type::Character))).collect(),
                    includes: scene.includes.iter().filter_map(|&name| symbol(name)).collect(),
                }
            }
            _ => Meaning::Plain,
        };
        self.symbols[id].meaning.change(declaration.change, meaning);
    }

    fn import_labels(&mut self, owner: SymbolId, side: Option<Side>, clauses: &[Clause]) {
        let labels = clauses.iter().filter_map(|clause| clause.label.clone());
        self.labels.extend(labels.map(|text| Label { owner, side, text }));
    }

    /// A definition's expressions come before every call of it, so one pass finds all summaries.
    fn import_summaries(
        &mut self,
        unit: &Unit,
        declarations: Vec<(SymbolId, &Declaration)>,
        symbol: &impl Fn(NameId) -> Option<SymbolId>,
    ) {
        let mut definitions: Vec<_> = (declarations.into_iter())
            .filter_map(|(id, Declaration { change, body, .. })| {
                let last = of_definition(body.as_ref()?).into_iter().max()?;
                Some((last.0 as usize, id, *change, body.as_ref()?))
            })
            .collect();
        definitions.sort_by_key(|&(last, ..)| last);
        let (mut definitions, mut summaries) = (definitions.into_iter().peekable(), Vec::new());
        for (index, expression) in unit.pack.expressions.iter().enumerate() {
            summaries.push(summarize(expression, &summaries, &self.symbols, symbol));
            while let Some((_, id, change, body)) = definitions.next_if(|(last, ..)| *last == index)
            {
                record(&mut self.symbols[id].summary, change, body, &summaries);
            }
        }
    }
}

impl Meaning {
    /// Takes in a declaration of the name, or a change to it.
    pub(super) fn change(&mut self, change: Change, new: Meaning) {
        match (self, new) {
            (this, new) if change != Change::Extend => *this = new,
            (Self::Interaction { about, .. }, Self::Interaction { about: new @ Some(_), .. }) => {
                *about = new;
            }
            (Self::Scene { ids, includes }, Self::Scene { ids: more, includes: others }) => {
                ids.extend(more);
                includes.extend(others);
            }
            _ => {}
        }
    }
}
