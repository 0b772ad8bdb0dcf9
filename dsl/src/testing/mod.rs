//! Runs the `test` blocks that authors write.
//!
//! No pack holds its tests. Their scenes, effects and conditions compile to an appendix of hidden
//! declarations, which is joined to the pack only to run them, through the calls that a game makes.
//!
//! ```
//! let source = "fact coins: number = 3\n test \"all start poor\" {\n scene { character ann }\n expect ann.coins < 5\n }";
//! let checked = cif_dsl::check_all([cif_dsl::Sources::single("town", &[], source)]);
//! let rules = checked.rules_under_test()?;
//! assert!(checked.tests().all(|test| test.run(&rules, Default::default()).is_ok()));
//! # Ok::<(), cif_dsl::Errors>(())
//! ```

mod claims;
mod exchange;
mod run;
pub(crate) mod script;

use std::sync::Arc;

use cif_engine::pack::{Declaration, Effect, Expression, Name};
use cif_engine::{Pack, Rules, World};

use self::script::Script;
use crate::{Checked, Errors, Place, Severity};

#[derive(Debug, Clone)]
pub struct Test {
    pub title: String,
    /// Of its title.
    pub place: Place,
    /// How many seeds it runs under.
    pub seeds: u32,
    pub(crate) script: Script,
}

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub first_seed: u64,
    /// Is handed the world before each step, as to save and load it.
    pub between_steps: Option<&'a dyn Fn(&mut World)>,
}

/// The first step of a test that went wrong.
#[derive(Debug, Clone)]
pub struct Failure {
    pub place: Place,
    pub seed: u64,
    pub message: String,
    /// What was read, said and weighed, as indented text.
    pub explanation: String,
}

/// A pack's tests, and what they add to the end of each of its lists.
#[derive(Debug, Clone, Default)]
pub(crate) struct Appendix {
    pub tests: Vec<Test>,
    pub names: Vec<Name>,
    pub expressions: Vec<Expression>,
    pub blocks: Vec<Vec<Effect>>,
    pub declarations: Vec<Declaration>,
}

impl Checked {
    /// The tests of the packs that were asked for, in the order written.
    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.units.iter().filter(|unit| unit.is_named).flat_map(|unit| &unit.appendix.tests)
    }

    /// The packs, with all that [`Self::tests`] need.
    pub fn packs_under_test(&self) -> Result<Vec<Pack>, Errors> {
        if self.has_errors() {
            return Err(self.errors());
        }
        let packs = self.units.iter().map(|unit| {
            let mut pack = unit.pack.clone();
            if unit.is_named {
                pack.names.extend_from_slice(&unit.appendix.names);
                pack.expressions.extend_from_slice(&unit.appendix.expressions);
                pack.blocks.extend_from_slice(&unit.appendix.blocks);
                pack.declarations.extend_from_slice(&unit.appendix.declarations);
            }
            pack
        });
        Ok(packs.collect())
    }

    /// [`Self::packs_under_test`], linked.
    pub fn rules_under_test(&self) -> Result<Arc<Rules>, Errors> {
        Rules::link(&self.packs_under_test()?).map(Arc::new).map_err(|error| {
            Errors(error.faults.iter().map(|it| self.diagnose(it, Severity::Error)).collect())
        })
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { place: Place { file, extent }, seed, message, explanation } = self;
        let step = file.text()[extent.range()].lines().next().unwrap_or_default();
        writeln!(f, "{}:{}: {step}", file.shown_path, file.position(extent.start).0)?;
        writeln!(f, "{message} (seed {seed})")?;
        if explanation.is_empty() { Ok(()) } else { write!(f, "\n{explanation}") }
    }
}
