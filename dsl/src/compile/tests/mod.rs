//! Compiles `test` blocks, once the pack itself is done, so that all they add comes last in its lists.

mod hidden;
mod steps;

use cif_engine::pack::{self, Change, Space};

use super::Compiler;
use super::context::{every, optional};
use super::items::Item;
use crate::Extent;
use crate::symbols::{Meaning, SymbolId};
use crate::syntax::literal::unescape;
use crate::syntax::{Body, Step, Test, Word};
use crate::testing::script::{Action, Script};
use crate::testing::{self, Appendix};

const MAX_COUNT: u32 = 100_000;
/// For a test that expects a frequency and does not say.
const DEFAULT_SEEDS: u32 = 200;

/// The hidden declarations so far.
#[derive(Default)]
struct Hidden {
    /// Has a space in it, so that no author's name is the same.
    prefix: String,
    declarations: Vec<pack::Declaration>,
    aspects: Vec<(String, super::expression::Value)>,
}

impl<'a> Compiler<'a> {
    /// Takes what the tests add back off the compiler's lists.
    pub(super) fn compile_tests(&mut self) -> Appendix {
        let found = self.list_tests();
        let symbols = self.symbols.iter().count();
        let (names, expressions, blocks) =
            (self.names.len(), self.expressions.len(), self.blocks.len());
        // What only a test reads or asks is no part of the pack that lint judges.
        let for_lint = (std::mem::take(&mut self.reads), std::mem::take(&mut self.marks));
        let mut hidden = Hidden { prefix: format!("{} test", self.pack_name), ..Hidden::default() };
        let tests = found.into_iter().filter_map(|(index, test)| {
            let item = self.enter(index);
            self.anchor_draws(test.title.extent);
            self.test_block(&item, test, &mut hidden)
        });
        let appendix = Appendix {
            tests: tests.collect(),
            names: self.names.drain(names..).map(|id| self.symbols[id].name.clone()).collect(),
            expressions: self.expressions.drain(expressions..).collect(),
            blocks: self.blocks.split_off(blocks),
            declarations: hidden.declarations,
        };
        (self.reads, self.marks) = for_lint;
        self.symbols.drop_hidden_from(symbols);
        appendix
    }

    /// Each test's symbol is a scene whose own place is `here`.
    fn list_tests(&mut self) -> Vec<(usize, &'a Test)> {
        let mut found = Vec::new();
        for (file, parsed) in self.files.iter().enumerate() {
            for declaration in &parsed.declarations {
                let Body::Test(test) = &declaration.body else { continue };
                let symbol = Some(self.hidden_symbol(Space::Scene, "here".into()));
                let (declared, parent, change) = (None, None, Change::Declare);
                found.push((self.items.len(), &**test));
                self.items.push(Item {
                    file,
                    declaration,
                    declared,
                    parent,
                    change,
                    symbol,
                    compiled: None,
                });
            }
        }
        found
    }

    fn test_block(
        &mut self,
        item: &Item<'_>,
        test: &Test,
        hidden: &mut Hidden,
    ) -> Option<testing::Test> {
        let (title, seeds) =
            (self.well_formed(unescape(&test.title)), optional(&test.seeds, |it| self.count(it)));
        let (scene, steps) = match test.steps.split_first() {
            Some(((step @ (Step::Scene(_) | Step::Stage { .. }), extent), rest)) => {
                (Some(self.stage(item, item.symbol?, step, *extent, hidden)?), rest)
            }
            _ => (None, &test.steps[..]),
        };
        self.bring_aspects(item.declaration.extent, hidden)?;
        let steps = every(steps.iter().map(|(step, extent)| self.step(step, *extent, hidden)))?;
        let all = steps.iter().flat_map(|step| match &step.action {
            Action::Repeat(_, inner) => &inner[..],
            _ => std::slice::from_ref(step),
        });
        let frequencies = all.filter_map(|step| match step.action {
            Action::Expect(_, frequency) => Some(frequency.is_some()),
            _ => None,
        });
        let Some(has_frequency) = frequencies.max() else {
            let help = "add a line such as `expect outcome is positive`";
            return self.refuse(test.title.extent, "empty-test", "this test expects nothing", help);
        };
        Some(testing::Test {
            title: title?,
            place: self.place(test.title.extent),
            seeds: seeds?.unwrap_or(if has_frequency { DEFAULT_SEEDS } else { 1 }),
            script: Script { scene, prefix: hidden.prefix.clone(), steps },
        })
    }

    /// Brings a scene's characters and places into scope, and gives its name.
    fn stage(
        &mut self,
        item: &Item<'_>,
        own: SymbolId,
        step: &Step,
        extent: Extent,
        hidden: &mut Hidden,
    ) -> Option<String> {
        match step {
            Step::Stage { title, parts } => {
                self.symbols[own].meaning = self.scene_shape(item, own, parts);
                let scene = self.scene(item, own, (false, title), parts)?;
                Some(self.hide(hidden, Space::Scene, pack::Body::Scene(scene), extent).0)
            }
            Step::Scene(name) => {
                let scene = self.resolve_in(name, Space::Scene)?;
                self.symbols[own].meaning =
                    Meaning::Scene { ids: Vec::new(), includes: vec![scene] };
                self.gather_ids(item, own, &[])?;
                self.context.place =
                    Some(name.text.clone()).filter(|id| self.context.ids.contains_key(id));
                Some(self.full_name(scene))
            }
            _ => None,
        }
    }

    /// As a world finds it, whatever other packs declare.
    fn full_name(&self, symbol: SymbolId) -> String {
        let pack::Name { pack, text, .. } = &self.symbols[symbol].name;
        format!("{pack}::{text}")
    }

    fn count(&mut self, Word { text, extent }: &Word) -> Option<u32> {
        text.parse().ok().filter(|count| (1..=MAX_COUNT).contains(count)).or_else(|| {
            let help = format!("write a whole number from 1 to {MAX_COUNT}");
            self.refuse(
                *extent,
                "out-of-range",
                format!("`{text}` is no count that a test can use"),
                help,
            )
        })
    }
}
