//! The clauses of influences and of scoring blocks.

use cif_engine::pack::{self, Change, ExpressionId, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::{Local, every};
use super::{Compiler, Label};
use crate::suggest::nearest;
use crate::symbols::SymbolId;
use crate::syntax::{Clause, ClauseForm, Expression, Form, Infix, Search, Side, SyntaxError, Word};
use crate::{Diagnostic, Extent};

/// A `when` block around the clauses being compiled.
struct Group<'c> {
    when: &'c Expression,
    text: String,
    /// Its condition, by the number of roles that come into scope before the condition's own.
    compiled: FxHashMap<usize, Option<ExpressionId>>,
}

struct Block<'c> {
    owner: SymbolId,
    side: Option<Side>,
    groups: Vec<Group<'c>>,
    labels: FxHashSet<&'c str>,
    clauses: Vec<pack::Clause>,
}

impl Compiler<'_> {
    pub(super) fn clauses(
        &mut self,
        owner: SymbolId,
        side: Option<Side>,
        clauses: &[Clause],
    ) -> Option<Vec<pack::Clause>> {
        let mut block = Block {
            owner,
            side,
            groups: Vec::new(),
            labels: FxHashSet::default(),
            clauses: Vec::new(),
        };
        self.clause_list(clauses, &mut block).map(|()| block.clauses)
    }

    fn clause_list<'c>(&mut self, clauses: &'c [Clause], block: &mut Block<'c>) -> Option<()> {
        let laid_out = every(clauses.windows(2).map(|pair| self.check_indent(&pair[0], &pair[1])));
        let compiled =
            every(clauses.iter().map(|clause| self.scoped(|this| this.clause(clause, block))));
        laid_out.and(compiled).map(|_| ())
    }

    fn clause<'c>(&mut self, clause: &'c Clause, block: &mut Block<'c>) -> Option<()> {
        let (label, change, compiled) = match &clause.form {
            ClauseForm::Group { when, clauses } => {
                let (condition, text) = (self.condition(when), self.file().written(when.extent));
                block.groups.push(Group {
                    when,
                    text,
                    compiled: [(0, condition)].into_iter().collect(),
                });
                let compiled = self.clause_list(clauses, block);
                block.groups.pop();
                return condition.and(compiled);
            }
            ClauseForm::Remove(label) => {
                let nothing = (self.number(0), pack::Search { binders: Vec::new(), when: None });
                (Some(label), Change::Remove, Some(nothing))
            }
            ClauseForm::Amount { replaces, label, amount, search } => {
                let change = if *replaces { Change::Replace } else { Change::Declare };
                (label.as_ref(), change, self.weighed(amount, search, block))
            }
        };
        label.map_or(Some(()), |label| self.label(label, change, block))?;
        let (amount, search) = compiled?;
        let text =
            (block.groups.iter().rev()).fold(self.file().written(clause.extent), |inner, group| {
                format!("when {} {{ {inner} }}", &group.text[..group.text.floor_char_boundary(400)])
            });
        let (doc, span) = (self.file().doc(clause.extent.start), self.span(clause.extent));
        let label = label.map(|label| label.text.clone());
        block.clauses.push(pack::Clause { label, change, amount, search, text, doc, span });
        Some(())
    }

    fn weighed(
        &mut self,
        amount: &Expression,
        search: &Search,
        block: &mut Block<'_>,
    ) -> Option<(ExpressionId, pack::Search)> {
        let roles = search.binders.len();
        let shared = every(block.groups.iter_mut().map(|group| self.group_condition(group, roles)));
        let (compiled, value) = (self.search(search), self.amount(amount));
        if roles > 0 || search.when.is_some() {
            self.check_sum(amount)?;
        }
        let pack::Search { binders, when } = compiled?;
        let conditions = self.of_culture(Role::Me).into_iter().chain(shared?).chain(when);
        Some((value?, pack::Search { binders, when: self.all_of(conditions) }))
    }

    /// The condition cannot see a clause's roles, but must number its own after them.
    fn group_condition(&mut self, group: &mut Group<'_>, roles: usize) -> Option<ExpressionId> {
        group.compiled[&0]?;
        *group.compiled.entry(roles).or_insert_with(|| {
            self.scoped(|this| {
                let hidden =
                    Local { name: String::new(), ty: None, referent: None, is_role: false };
                this.context.locals.extend(std::iter::repeat_n(hidden, roles));
                this.condition(group.when)
            })
        })
    }

    fn check_sum(&mut self, amount: &Expression) -> Option<()> {
        let Form::Chain(_, rest) = &amount.form else { return Some(()) };
        if !matches!(rest[0].0, Infix::Add | Infix::Subtract) {
            return Some(());
        }
        let error = Diagnostic::error(
            "misleading-layout",
            "it is unclear how much of this sum the condition covers",
        )
        .help("put the sum in parentheses, or each part on a line of its own")
        .replace_with(format!("({})", &self.file().source.text()[amount.extent.range()]));
        self.report(amount.extent, error)
    }

    fn check_indent(&mut self, above: &Clause, clause: &Clause) -> Option<()> {
        self.well_formed(SyntaxError::check_indent(
            &self.file().source,
            above.extent,
            clause.extent,
        ))
    }

    fn label<'c>(&mut self, word: &'c Word, change: Change, block: &mut Block<'c>) -> Option<()> {
        let Word { ref text, extent } = *word;
        let label = Label { owner: block.owner, side: block.side, text: text.clone() };
        let extends = self.items[self.context.item].change == Change::Extend;
        if !block.labels.insert(text) {
            let message = format!("two clauses here have the label `{text}`");
            return self.refuse(extent, "duplicate-name", message, "give each a label of its own");
        }
        if change == Change::Declare {
            self.labels.insert(label);
        } else if extends && self.context.culture.is_none() {
            self.changed_labels.push((label, self.place(extent)));
        } else {
            return self.misplaced_change(change, extent);
        }
        Some(())
    }

    fn misplaced_change(&mut self, change: Change, extent: Extent) -> Option<()> {
        let message = format!("only an `extend` outside any culture can {change} a clause");
        self.refuse(extent, "bad-change", message, "move it into an `extend` block")
    }

    /// Each label that is replaced or removed must be declared somewhere.
    pub(super) fn check_labels(&mut self) {
        for (label, place) in std::mem::take(&mut self.changed_labels) {
            let owner = self.symbols[label.owner].name.short();
            if self.labels.contains(&label) || self.unreadable.contains(&label.text) {
                continue;
            }
            let siblings =
                self.labels.iter().filter(|it| (it.owner, it.side) == (label.owner, label.side));
            let message = format!("this part of `{owner}` has no clause labelled `{}`", label.text);
            let error = Diagnostic::error("unknown-name", message).at(&place.file, place.extent);
            let meant = || nearest(&label.text, siblings.map(|it| it.text.as_str()));
            self.diagnostics.push(error.suggest(self.seeks_near_names().then(meant).flatten()));
        }
    }
}
