//! Linked packs: everything that a world needs to know of its content, ready to evaluate.
//!
//! Games need only [`Rules::link`]. The rest is public for tools that reason about rules.

mod behaviour;
mod fact;
mod fault;
mod names;
mod staging;
mod trace;
mod words;

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub use self::behaviour::*;
pub use self::fact::*;
pub use self::fault::*;
pub use self::names::*;
pub use self::trace::Trace;
pub use self::words::*;
use crate::graph::{Graph, NodeId, Tape};
use crate::pack::{Cause, Outcome, Parameter, Setting, Space, Span, Type, Variable};

/// Declarations by symbol. Symbols are numbered by name, so no order of files shows in it.
pub type Declared<T> = IndexMap<Symbol, T, FxBuildHasher>;

/// Any number of worlds can share one, behind an [`Arc`].
#[derive(Debug)]
pub struct Rules {
    /// In load order, starting with the built-in one.
    pub packs: Vec<PackInfo>,
    pub names: Names,
    pub graph: Graph,
    /// By symbol. A goal is a fact too: whether it is held.
    pub(crate) facts: Vec<Option<Fact>>,
    /// Facts that are rolled at spawn, each after those that it reads.
    pub rolls: Vec<(Symbol, NodeId)>,
    /// Every constant, condition and formula.
    pub formulas: Declared<(Type<Symbol>, NodeId)>,
    pub influences: Declared<Score>,
    pub intents: Declared<Intent>,
    pub interactions: Declared<Interaction>,
    pub events: Declared<Vec<Parameter<Symbol>>>,
    pub rumors: Declared<RumorKind>,
    pub goals: Declared<Goal>,
    pub phrases: Declared<Vec<LineId>>,
    pub scenes: Declared<Scene>,
    /// In the order written.
    pub emotions: Declared<Emotion>,
    /// In the order written.
    pub triggers: Vec<Trigger>,
    pub lines: Vec<Line>,
    /// Appraisal variables that no distance counts.
    pub ignored: Vec<Variable>,
    pub(crate) line_keys: FxHashMap<u64, LineId>,
    pub(crate) settings: Vec<NodeId>,
    /// Pairs of an interaction or a kind of rumor, and a tag that it has.
    pub(crate) tags: FxHashSet<(Symbol, Symbol)>,
    pub(crate) texts: FxHashMap<i64, Arc<str>>,
    pub(crate) builtin: Builtin,
    pub(crate) columns: Columns,
    pub(crate) schedule: Schedule,
    pub(crate) cast_limit: CastLimit,
    pub(crate) lane_bits: LaneBits,
    /// Where the nodes with roles were written: each entry is for those below its count of nodes.
    pub(crate) loop_origins: Vec<(usize, Origin)>,
    pub(crate) remarks: Vec<Fault>,
    /// For a decision and for a pass over every pair. Each is laid out when first needed.
    pub(crate) tapes: [OnceLock<Tape>; 2],
}

#[derive(Debug, Clone)]
pub struct PackInfo {
    pub name: String,
    pub version: semver::Version,
    pub language: String,
    pub files: Vec<String>,
}

/// Where something was written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    /// An index into [`Rules::packs`].
    pub pack: u32,
    pub span: Span,
}

/// The built-in names that the engine gives meaning to.
#[derive(Debug, Default)]
pub(crate) struct Builtin {
    pub outcomes: [Symbol; 3],
    pub causes: [Symbol; 3],
    pub culture: Symbol,
    pub leads_party: Symbol,
    pub intention: Symbol,
    pub started: Symbol,
    pub spawned: Symbol,
    pub arrived: Symbol,
    pub departed: Symbol,
    pub dying: Symbol,
    pub felt: Symbol,
}

impl Builtin {
    pub fn outcome(&self, outcome: Option<Outcome>) -> i64 {
        outcome.map_or(0, |outcome| self.outcomes[outcome as usize].raw())
    }

    pub fn cause(&self, cause: Cause) -> i64 {
        self.causes[cause as usize].raw()
    }
}

/// Indices into [`Rules::triggers`], by what sets them off.
#[derive(Debug, Default)]
pub(crate) struct Schedule {
    pub after_exchange: Vec<usize>,
    pub timed: Vec<usize>,
    pub calendar: Vec<usize>,
    pub on_rumor: Vec<usize>,
    pub on_event: FxHashMap<Symbol, Vec<usize>>,
}

/// The largest cast that the rules can afford, and what makes it so.
#[derive(Debug)]
pub(crate) struct CastLimit {
    pub size: usize,
    pub reason: String,
}

/// The bits that the evaluator may keep for one lane.
#[derive(Debug, Default)]
pub(crate) struct LaneBits {
    pub all: u64,
    /// Of what relates `you` to a third role, which can be worked out for every pair at once.
    pub thirds: u64,
}

impl LaneBits {
    pub fn bytes(&self, lanes: usize, paired: usize) -> u64 {
        (self.all * lanes as u64 + self.thirds * (paired * paired) as u64) / 8
    }
}

impl Rules {
    #[inline]
    pub fn fact(&self, symbol: Symbol) -> Option<&Fact> {
        self.facts.get(symbol.index())?.as_ref()
    }

    pub fn facts(&self) -> impl Iterator<Item = &Fact> {
        self.facts.iter().flatten()
    }

    /// The values of a list, such as an enum or the cultures. Other types have none.
    pub fn values_of(&self, ty: Type<Symbol>) -> impl Iterator<Item = Symbol> {
        let space = match ty {
            Type::Enum(_) => Some(Space::EnumValue),
            Type::Culture => Some(Space::Culture),
            Type::Intent => Some(Space::Intent),
            Type::Interaction => Some(Space::Interaction),
            Type::Goal => Some(Space::Goal),
            Type::Emotion => Some(Space::Own),
            _ => None,
        };
        space.into_iter().flat_map(|space| self.names.in_space(space)).filter(move |value| match ty
        {
            Type::Enum(list) => {
                let owner = self.names.name(*value).text.rsplit_once('.').map(|(owner, _)| owner);
                owner == Some(&self.names.name(list).text)
            }
            Type::Emotion => self.emotions.contains_key(value),
            _ => true,
        })
    }

    pub fn setting(&self, setting: Setting) -> NodeId {
        self.settings[setting as usize]
    }

    /// The raw value of a setting that reads nothing.
    pub(crate) fn constant(&self, setting: Setting) -> i64 {
        self.graph.range(self.setting(setting)).low
    }

    /// The value of a `max_` setting.
    pub(crate) fn cap(&self, setting: Setting) -> usize {
        (self.constant(setting) / crate::number::ONE) as usize
    }

    /// Whether any line is written in, or translated into, a language or a region of it.
    pub fn has_language(&self, language: &str) -> bool {
        let wanted = language.parse::<unic_langid::LanguageIdentifier>().map(|it| it.language);
        let mut wordings = self.lines.iter().flat_map(|line| &line.wordings);
        wordings.any(|wording| Ok(wording.language.language) == wanted)
    }

    /// How many characters one place can hold under these rules.
    pub fn max_cast(&self) -> usize {
        self.cast_limit.size
    }

    pub(crate) fn check_cast(&self, place: &str, size: usize) -> Result<(), crate::Error> {
        let CastLimit { size: limit, ref reason } = self.cast_limit;
        if size > limit {
            return Err(crate::Error::PlaceFull {
                place: place.into(),
                limit,
                reason: reason.clone(),
            });
        }
        Ok(())
    }

    pub(crate) fn decision_tape(&self) -> &Tape {
        let totals = self.interactions.values().map(|interaction| interaction.initiator.total);
        self.tapes[0].get_or_init(|| self.graph.tape(totals))
    }

    pub(crate) fn pass_tape(&self) -> &Tape {
        let totals = self.influences.values().map(|influence| influence.total);
        self.tapes[1].get_or_init(|| self.graph.tape(totals))
    }

    pub(crate) fn loop_origin(&self, node: usize) -> Option<Origin> {
        let at = self.loop_origins.partition_point(|&(count, _)| count <= node);
        self.loop_origins.get(at).map(|&(_, origin)| origin)
    }

    /// What linking passed over without failing, such as a change to something that another mod
    /// removed, or two mods changing the same thing.
    pub fn remarks(&self) -> &[Fault] {
        &self.remarks
    }

    /// The scene marked `default` in the latest pack that has one, or else the only scene.
    pub fn default_scene(&self) -> Option<&str> {
        let marked = self.scenes.iter().filter(|(_, scene)| scene.is_default);
        let latest = marked.max_by_key(|(symbol, _)| self.names.origin(**symbol).pack);
        let only = self.scenes.first().filter(|_| self.scenes.len() == 1);
        latest.or(only).map(|(symbol, _)| &**self.names.label(*symbol))
    }

    pub fn location(&self, origin: Origin) -> Location {
        Location::new(&self.packs, origin)
    }
}
