//! Finds mistakes in packs that compile. A lint that is unsure says nothing.

mod allow;
mod clauses;
mod conditions;
mod dialog;
mod interactions;
mod prover;
mod scenes;
mod state;
mod triggers;
mod usage;

use std::collections::BTreeSet;

use cif_engine::graph::NodeId;
use cif_engine::pack::ExpressionId;
use cif_engine::rules::{Origin, Trace};
use cif_engine::{Pack, Rules};
use rustc_hash::FxHashSet;

pub use self::allow::LINTS;
pub(crate) use self::allow::allowed_codes;
use self::prover::Prover;
use crate::check::in_order;
use crate::syntax::{Body, Declaration};
use crate::{Checked, Diagnostic, Extent, Place, Severity, Unit};

/// Enough stack for the deepest proof in an unoptimised build.
const STACK: usize = 2 << 20;

/// A part of a source that a lint will look at, noted as it was compiled.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Mark {
    pub kind: MarkKind,
    pub file: usize,
    pub extent: Extent,
    pub expression: ExpressionId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MarkKind {
    Test,
    /// A test made of constants, which its author means as a switch.
    Switch,
    Divisor,
    /// A read of a private fact that is not `me`'s.
    Prying {
        is_in_influence: bool,
    },
}

/// A warning, and the pack that it lies in.
struct Finding {
    pack: String,
    diagnostic: Diagnostic,
}

struct Linter<'a> {
    rules: &'a Rules,
    trace: &'a Trace,
    /// By index into [`Rules::packs`]; the built-in pack has none.
    units: Vec<Option<&'a Unit>>,
    prover: Prover<'a>,
    findings: Vec<Finding>,
    /// The declarations in which a condition was found never to hold, by pack, file and start.
    dead: BTreeSet<(u32, usize, usize)>,
}

impl Checked {
    /// Adds the warnings for the named packs: their own faults, and what they break in their
    /// dependencies. After an error there are none, since they could follow from it.
    pub fn lint(mut self) -> Self {
        let Some(rules) = self.rules.as_ref().filter(|_| !self.has_errors()) else { return self };
        let is_named = |pack: &str| self.unit(pack).is_some_and(|unit| unit.is_named);
        let all = findings(&self, rules, &self.trace);
        let (own, inherited): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| is_named(&it.pack));
        let mut warnings = allow::sift(&self, own.into_iter().chain(self.newly_broken(inherited)));
        warnings.append(&mut self.diagnostics);
        self.diagnostics = in_order(warnings);
        self
    }

    /// Those findings in the dependencies that they do not have by themselves.
    fn newly_broken(&self, mut inherited: Vec<Finding>) -> Vec<Finding> {
        if inherited.is_empty() {
            return inherited;
        }
        let names = |is_named| self.units.iter().filter(move |unit| unit.is_named == is_named);
        let base: Vec<Pack> = names(false).map(|unit| unit.pack.clone()).collect();
        let Ok((rules, trace)) = Rules::link_traced(&base) else { return Vec::new() };
        let key = |Finding { diagnostic: it, .. }: &Finding| match &it.place {
            Some(Place { file, extent }) => (it.code, file.shown_path.clone(), *extent),
            None => (it.code, it.message.clone(), Extent::default()),
        };
        let before: FxHashSet<_> = findings(self, &rules, &trace).iter().map(key).collect();
        inherited.retain(|finding| !before.contains(&key(finding)));
        let mods = crate::suggest::listed(names(true).map(|unit| &unit.pack.name), "and");
        for finding in &mut inherited {
            finding.diagnostic.message = format!("with {mods}, {}", finding.diagnostic.message);
        }
        inherited
    }
}

fn findings(checked: &Checked, rules: &Rules, trace: &Trace) -> Vec<Finding> {
    let units = rules.packs.iter().map(|pack| checked.unit(&pack.name)).collect();
    let remarks = rules.remarks().iter().map(|remark| Finding {
        pack: remark.pack.clone(),
        diagnostic: checked.diagnose(remark, Severity::Warning),
    });
    let (prover, findings) = (Prover::new(rules), remarks.collect());
    let mut linter = Linter { rules, trace, units, prover, findings, dead: BTreeSet::new() };
    stacker::maybe_grow(STACK, STACK, || {
        linter.decided_conditions();
        linter.zero_divisors();
        linter.private_facts();
        linter.interactions();
        linter.clauses();
        linter.triggers();
        linter.crowded_places();
        linter.unset_state();
        linter.unused_names();
        linter.unused_roles();
        linter.translations();
    });
    linter.findings
}

pub(crate) fn warning(
    code: &'static str,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Diagnostic {
    Diagnostic::new(Severity::Warning, code, message).help(help)
}

impl<'a> Linter<'a> {
    /// Each with its index into [`Rules::packs`].
    fn units(&self) -> Vec<(u32, &'a Unit)> {
        (0..).zip(&self.units).filter_map(|(pack, unit)| Some((pack, (*unit)?))).collect()
    }

    fn translations(&mut self) {
        for (_, unit) in self.units() {
            let finding = |diagnostic| Finding { pack: unit.pack.name.clone(), diagnostic };
            self.findings.extend(unit.review.findings.iter().cloned().map(finding));
        }
    }

    /// What an expression became, wherever it is used.
    fn nodes(&self, pack: u32, mark: &Mark) -> impl Iterator<Item = NodeId> + use<'a> {
        self.trace.nodes(pack, mark.expression)
    }

    fn place(&self, origin: Origin) -> Option<Place> {
        self.units.get(origin.pack as usize).copied()??.place(origin.span)
    }

    fn warn(&mut self, origin: Origin, mut diagnostic: Diagnostic) {
        let location = self.rules.location(origin);
        diagnostic.place = self.place(origin);
        if diagnostic.place.is_none() {
            diagnostic.message = format!("{location}: {}", diagnostic.message);
        }
        self.findings.push(Finding { pack: location.pack, diagnostic });
    }

    fn warn_at(&mut self, unit: &Unit, file: usize, extent: Extent, diagnostic: Diagnostic) {
        let diagnostic = diagnostic.at(&unit.files[file].source, extent);
        self.findings.push(Finding { pack: unit.pack.name.clone(), diagnostic });
    }

    /// Whether a condition in the declaration at this place has been reported as never holding, so
    /// that more findings there may only follow from it.
    fn has_dead_condition(&self, origin: Origin) -> bool {
        let (file, unit) = (origin.span.file as usize, self.units[origin.pack as usize]);
        let around =
            unit.zip(self.place(origin)).map(|(unit, place)| around(unit, file, place.extent));
        around.is_some_and(|around| self.dead.contains(&(origin.pack, file, around.start)))
    }

    fn label(&self, symbol: cif_engine::rules::Symbol) -> &'a str {
        self.rules.names.label(symbol)
    }
}

/// The extent of the innermost declaration around some code.
fn around(unit: &Unit, file: usize, extent: Extent) -> Extent {
    fn find(declarations: &[Declaration], extent: Extent) -> Option<Extent> {
        let before = declarations.partition_point(|it| it.extent.start <= extent.start);
        let found = declarations[..before].last().filter(|it| extent.start < it.extent.end)?;
        match &found.body {
            Body::Culture(inner) => find(inner, extent).or(Some(found.extent)),
            _ => Some(found.extent),
        }
    }
    find(&unit.files[file].declarations, extent).unwrap_or(extent)
}
