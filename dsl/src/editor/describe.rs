//! What a name or a word means, as hover and completion show it.

use cif_engine::Number;
use cif_engine::pack::{Literal, Scope, Type};

use super::Kind;
use super::scope::Local;
use crate::symbols::{Constant, Meaning, Symbol, SymbolId, Symbols};
use crate::{Checked, FUNCTIONS, Place};

/// One word of the language a line, with what it means.
const GLOSSARY: &str = include_str!("glossary.txt");
/// How many bytes of a declaration's line are quoted.
const MAX_QUOTED: usize = 200;
const MAX_LISTED: usize = 20;

#[derive(Debug, Clone)]
pub struct Description {
    pub kind: Kind,
    /// The line that declares it, or how it is written.
    pub code: String,
    /// Its sort, type and range.
    pub detail: String,
    pub doc: String,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Thing<'a> {
    Symbol(SymbolId),
    Local(Local<'a>),
    Word,
}

impl Thing<'_> {
    pub fn describe(self, label: &str, checked: &Checked, symbols: &Symbols) -> Description {
        let (code, doc) = (label.into(), glossary(label).unwrap_or_default().into());
        let word = Description { kind: Kind::Keyword, code, detail: String::new(), doc };
        match self {
            Self::Symbol(id) => Description {
                kind: kind(&symbols[id]),
                code: symbols[id].place.as_ref().map_or(word.code, quote),
                detail: detail(&symbols[id], checked, symbols),
                doc: symbols[id].doc.clone(),
            },
            Self::Local(Local { ty, extent, .. }) => Description {
                kind: Kind::Variable,
                detail: ty.map(|ty| symbols.describe(ty)).unwrap_or_default(),
                doc: if extent.is_none() { word.doc } else { String::new() },
                ..word
            },
            Self::Word => match FUNCTIONS.iter().find(|(name, _)| *name == label) {
                Some((_, parameters)) => {
                    let code = format!("{label}({})", parameters.join(", "));
                    Description { kind: Kind::Rule, detail: code.clone(), code, ..word }
                }
                None => word,
            },
        }
    }
}

/// What the language means by a word, or by the first word of a phrase.
pub(super) fn glossary(phrase: &str) -> Option<&'static str> {
    let word = phrase.strip_prefix("for ").unwrap_or(phrase).split(' ').next()?;
    GLOSSARY.lines().find_map(|line| line.strip_prefix(word)?.strip_prefix(": "))
}

/// The line on which something stands.
pub(super) fn quote(Place { file, extent }: &Place) -> String {
    let line = file.text()[file.line(file.position(extent.start).0).range()].trim();
    let shown = &line[..line.floor_char_boundary(MAX_QUOTED)];
    let is_cut = shown.len() < line.len() || shown.ends_with(['{', '(']);
    format!("{shown}{}", if is_cut { " …" } else { "" })
}

fn kind(symbol: &Symbol) -> Kind {
    match symbol.meaning {
        Meaning::Fact(_) | Meaning::Emotion => Kind::Fact,
        Meaning::Formula(_) | Meaning::Influence | Meaning::Phrase => Kind::Rule,
        Meaning::Enum(_) => Kind::List,
        Meaning::Parameters(_) => Kind::Event,
        Meaning::Interaction { .. } | Meaning::Scene { .. } => Kind::Block,
        _ => Kind::Value,
    }
}

fn detail(symbol: &Symbol, checked: &Checked, symbols: &Symbols) -> String {
    let name = symbol.name.short();
    let value = symbol.read_type().map(|ty| match (ty, range(symbol, checked)) {
        (Type::Number, Some((low, high))) if low == high => format!("the number {low}"),
        (Type::Number, Some((low, high))) => format!("a number in {low}..{high}"),
        (Type::Bool, _) => "true or false".into(),
        _ => symbols.describe(ty),
    });
    let more = match &symbol.meaning {
        Meaning::Fact(fact) => Some(match fact.scope {
            Scope::Own => format!("read as me.{name}"),
            Scope::Directed | Scope::Mutual => format!("read as {name}(me, you)"),
            Scope::Local => format!("read as here.{name}"),
            Scope::Global => format!("read as {name}"),
        }),
        Meaning::Formula(_) | Meaning::Influence => match &symbol.summary {
            it if it.reads_you => Some(format!("read as {name} or {name}(me, you)")),
            it => it.reads_me.then(|| format!("read as {name} or {name}(me)")),
        },
        Meaning::Enum(values) => {
            Some(list(values.iter().map(|&id| symbols[id].name.short().into())))
        }
        Meaning::Parameters(slots) => Some(list(slots.iter().map(|(name, ty)| match ty {
            Some(ty) => format!("{name} ({})", symbols.describe(*ty)),
            None => name.clone(),
        }))),
        _ => None,
    };
    let sort = match symbol.meaning {
        Meaning::Value(list) => symbols.describe(Type::Enum(list)),
        _ => symbol.describe(),
    };
    let is_private = matches!(symbol.meaning, Meaning::Fact(fact) if fact.secret);
    let is_foreign = checked.unit(&symbol.name.pack).is_some_and(|unit| !unit.is_named);
    let (private, pack) = (
        is_private.then(|| "private".into()),
        is_foreign.then(|| format!("from {}", symbol.name.pack)),
    );
    let parts = [Some(sort), value, private, more, pack].into_iter().flatten();
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let rest = (items.len() > MAX_LISTED).then(|| "…".into());
    items.take(MAX_LISTED).chain(rest).collect::<Vec<_>>().join(", ")
}

/// The least and the most that a number can be, if anything bounds it.
fn range(symbol: &Symbol, checked: &Checked) -> Option<(Number, Number)> {
    let range = match (&symbol.meaning, &symbol.summary.constant) {
        (Meaning::Fact(fact), _) => fact.range,
        (Meaning::Emotion, _) => (0.0.into(), Number::ONE),
        (_, Some(Constant::Plain(Literal::Number(value)))) => (*value, *value),
        _ => {
            let rules = checked.rules.as_ref()?;
            let linked = rules.names.get(&symbol.name)?;
            let formula = rules.formulas.get(&linked).map(|&(_, node)| node);
            let range =
                rules.graph.range(formula.or_else(|| Some(rules.influences.get(&linked)?.total))?);
            (Number::from_raw(range.low), Number::from_raw(range.high))
        }
    };
    Some(range).filter(|&range| range != (Number::MIN, Number::MAX))
}
