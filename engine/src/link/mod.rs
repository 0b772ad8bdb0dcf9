//! Turns packs into [`Rules`]. Packs are untrusted: every index is checked here, and what links
//! cannot fail to evaluate.

mod clause;
mod cost;
mod effect;
mod expression;
mod facts;
mod interaction;
mod length;
mod lines;
mod lookup;
mod mentions;
mod merge;
mod mind;
mod scene;
mod scope;
mod settings;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use strum::VariantArray;

use self::merge::{Merged, Piece};
use self::scope::{RoleSet, Scope, ScopeId};
use crate::graph::{Graph, NodeId, Slots};
use crate::limits::{MAX_CAST, MAX_LINK_STEPS, MAX_PACKS};
use crate::pack::{
    BUILTIN, Cause, ExpressionId, Name, NameId, Outcome, Pack, Space, Span, Type, load_order,
};
use crate::rules::{Builtin, CastLimit, Fault, LinkError, Origin, PackInfo, Rules, Symbol, Trace};

/// Each expression of a pack may be visited this often before [`MAX_LINK_STEPS`] starts to count.
const STEPS_PER_EXPRESSION: usize = 20;

impl Rules {
    /// Links packs in the order given, each after its dependencies.
    pub fn link(packs: &[Pack]) -> Result<Self, LinkError> {
        Self::link_and(packs, |linker| linker.rules)
    }

    /// Also tells what each expression of the packs became.
    pub fn link_traced(packs: &[Pack]) -> Result<(Self, Trace), LinkError> {
        Self::link_and(packs, |linker| {
            let lowered = linker.lowered.into_iter();
            let trace =
                lowered.filter_map(|((site, id), (node, _))| Some((site.pack, id, node.ok()?)));
            (linker.rules, Trace::new(trace.collect()))
        })
    }

    fn link_and<T>(packs: &[Pack], finish: fn(Linker<'_>) -> T) -> Result<T, LinkError> {
        if packs.len() > MAX_PACKS {
            let message = format!("there are {} packs; the limit is {MAX_PACKS}", packs.len());
            let problem = Problem::new("too-large", message, "load fewer");
            return Err(LinkError { faults: vec![problem.at(&[], Origin::default())] });
        }
        let builtin = Pack::builtin();
        let packs: Vec<&Pack> = [&builtin].into_iter().chain(packs).collect();
        let identities: Vec<_> = packs.iter().map(|pack| pack.identity()).collect();
        let order = load_order(&identities).map_err(|error| {
            let help = "load each pack with the versions of the packs that it needs";
            LinkError {
                faults: vec![Problem::new("load-order", error, help).at(&[], Origin::default())],
            }
        })?;
        let packs: Vec<&Pack> = order.into_iter().map(|index| packs[index]).collect();
        let infos: Vec<PackInfo> = packs.iter().map(|pack| info(pack)).collect();

        let (merged, mut rules) = merge::merge(&packs, infos)?;
        rules.builtin = builtin_symbols(&rules);
        let expressions: usize = packs.iter().map(|pack| pack.expressions.len()).sum();
        let mut linker = Linker {
            packs: &packs,
            merged: &merged,
            rules,
            faults: IndexSet::default(),
            origin: Origin::default(),
            scopes: IndexSet::default(),
            lowered: FxHashMap::default(),
            roles_read: 0,
            needs: FxHashMap::default(),
            calls: FxHashMap::default(),
            calling: FxHashSet::default(),
            translations: lines::index_translations(&packs),
            steps_left: MAX_LINK_STEPS + STEPS_PER_EXPRESSION * expressions,
            slots_read: Slots::NONE,
            depth: 0,
        };
        linker.link_facts();
        linker.link_signatures();
        linker.link_rolls();
        linker.link_definitions();
        linker.link_settings();
        linker.link_minds();
        linker.link_phrases();
        linker.link_interactions();
        linker.link_triggers();
        linker.link_scenes();
        linker.limit_names();
        linker.limit_lines();
        linker.limit_tables();
        linker.limit_lanes();
        if linker.faults.is_empty() {
            let remarks = IndexSet::<_, FxBuildHasher>::from_iter(linker.rules.remarks.drain(..));
            linker.rules.remarks.extend(remarks);
            Ok(finish(linker))
        } else {
            Err(LinkError { faults: linker.faults.into_iter().collect() })
        }
    }

    fn empty(packs: Vec<PackInfo>, names: crate::rules::Names) -> Self {
        Self {
            packs,
            facts: vec![None; names.count()],
            names,
            graph: Graph::new(),
            rolls: Vec::new(),
            formulas: Default::default(),
            influences: Default::default(),
            intents: Default::default(),
            interactions: Default::default(),
            events: Default::default(),
            rumors: Default::default(),
            goals: Default::default(),
            phrases: Default::default(),
            scenes: Default::default(),
            emotions: Default::default(),
            triggers: Vec::new(),
            lines: Vec::new(),
            line_keys: Default::default(),
            ignored: Vec::new(),
            settings: Vec::new(),
            tags: Default::default(),
            texts: Default::default(),
            builtin: Default::default(),
            columns: Default::default(),
            schedule: Default::default(),
            cast_limit: CastLimit { size: MAX_CAST, reason: "no place holds more".into() },
            lane_bits: Default::default(),
            loop_origins: Vec::new(),
            remarks: Vec::new(),
            tapes: Default::default(),
        }
    }
}

fn info(pack: &Pack) -> PackInfo {
    PackInfo {
        name: pack.name.clone(),
        version: pack.version.clone(),
        language: pack.language.clone(),
        files: pack.files.clone(),
    }
}

fn builtin_symbol(rules: &Rules, space: Space, text: &str) -> Symbol {
    rules.names.get(&Name { pack: BUILTIN.into(), space, text: text.into() }).unwrap_or_default()
}

fn builtin_symbols(rules: &Rules) -> Builtin {
    let find = |space, text: &str| builtin_symbol(rules, space, text);
    let value = |text: String| find(Space::EnumValue, &text);
    Builtin {
        outcomes: std::array::from_fn(|at| value(format!("outcome.{}", Outcome::VARIANTS[at]))),
        causes: std::array::from_fn(|at| value(format!("cause.{}", Cause::VARIANTS[at]))),
        culture: find(Space::Own, "culture"),
        leads_party: find(Space::Own, "leads_party"),
        intention: find(Space::Own, "intention"),
        started: find(Space::Event, "started"),
        spawned: find(Space::Event, "spawned"),
        arrived: find(Space::Event, "arrived"),
        departed: find(Space::Event, "departed"),
        dying: find(Space::Event, "dying"),
        felt: find(Space::Event, "felt"),
    }
}

/// A fault that is yet to be given its place.
#[derive(Debug, Clone)]
struct Problem {
    code: &'static str,
    message: String,
    help: String,
    /// Where it lies, if not in what was being linked.
    origin: Option<Origin>,
}

type Linked<T> = Result<T, Box<Problem>>;

impl Problem {
    fn new(code: &'static str, message: impl ToString, help: impl ToString) -> Box<Self> {
        Box::new(Self { code, message: message.to_string(), help: help.to_string(), origin: None })
    }

    /// For what no compiler writes, or wrote against another version of a dependency.
    fn misfit(what: impl std::fmt::Display) -> Box<Self> {
        let help = "build the pack again, against the packs that it is loaded with";
        Self::new("misfit", format!("the compiled pack has {what}"), help)
    }

    fn at(self, packs: &[PackInfo], fallback: Origin) -> Fault {
        let Self { code, message, help, origin } = self;
        let origin = origin.unwrap_or(fallback);
        let place = crate::rules::Location::new(packs, origin);
        Fault { code, message, help, pack: place.pack, file: place.file, span: origin.span }
    }
}

/// The pack that something comes from, and the roles that it can see.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Site {
    pack: u32,
    scope: ScopeId,
}

impl Site {
    fn origin(self, span: Span) -> Origin {
        Origin { pack: self.pack, span }
    }

    fn within(self, piece: &Piece<'_>) -> Self {
        Self { pack: piece.pack, ..self }
    }
}

struct Linker<'p> {
    packs: &'p [&'p Pack],
    merged: &'p Merged<'p>,
    rules: Rules,
    faults: IndexSet<Fault>,
    /// Of what is being linked.
    origin: Origin,
    scopes: IndexSet<Scope, FxBuildHasher>,
    lowered: FxHashMap<(Site, ExpressionId), (Linked<NodeId>, RoleSet)>,
    /// The roles read by the expression being lowered, and by each definition.
    roles_read: RoleSet,
    needs: FxHashMap<Symbol, RoleSet>,
    calls: FxHashMap<(Symbol, ScopeId), NodeId>,
    calling: FxHashSet<Symbol>,
    translations: lines::Translations<'p>,
    /// The slots read by what was linked since this was last cleared.
    slots_read: Slots,
    steps_left: usize,
    depth: u32,
}

impl<'p> Linker<'p> {
    /// Links one piece of each declaration in a space, and notes what fails.
    fn each_piece(
        &mut self,
        space: Space,
        mut link: impl FnMut(&mut Self, Symbol, &'p Piece<'p>) -> Linked<()>,
    ) {
        for (symbol, pieces) in self.merged.in_space(space) {
            for piece in pieces {
                self.attempt(piece.origin(), |linker| link(linker, symbol, piece));
            }
        }
    }

    /// Notes a failure and goes on, so that one run finds the faults of every declaration.
    fn attempt<T>(
        &mut self,
        origin: Origin,
        link: impl FnOnce(&mut Self) -> Linked<T>,
    ) -> Option<T> {
        let outer = std::mem::replace(&mut self.origin, origin);
        let result = link(self);
        self.origin = outer;
        result.map_err(|problem| self.faults.insert(problem.at(&self.rules.packs, origin))).ok()
    }

    /// [`Symbol::NONE`] for what was removed, or is gone from a newer version of its pack.
    fn symbol(&self, pack: u32, name: NameId) -> Linked<Symbol> {
        self.merged
            .symbol(pack, name)
            .ok_or_else(|| Problem::misfit("a name that it does not list"))
    }

    /// Those of some names that are in force.
    fn symbols(&self, pack: u32, names: &[NameId]) -> Linked<Vec<Symbol>> {
        let symbols = names.iter().map(|&name| self.symbol(pack, name));
        symbols.filter(|symbol| !matches!(symbol, Ok(Symbol::NONE))).collect()
    }

    fn ty(&self, pack: u32, ty: Type) -> Linked<Type<Symbol>> {
        ty.try_map(|name| self.symbol(pack, name))
    }

    fn label(&self, symbol: Symbol) -> &str {
        self.rules.names.label(symbol)
    }
}

/// A time from a pack, kept within the clocks' range.
fn milliseconds(time: u64) -> i64 {
    time.min(crate::limits::MAX_TIME_MS as u64) as i64
}
