//! The one path by which the command line, an editor and a game check and compile packs.

use std::sync::Arc;

use cif_engine::pack::Span;
use cif_engine::rules::Trace;
use cif_engine::{Fault, Pack, Rules};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compile::Review;
use crate::gather::{Content, Member, gather, has_extension, intended};
use crate::lint::Mark;
use crate::symbols::{Occurrence, SymbolId, Symbols, Ty};
use crate::syntax::File;
use crate::{
    Diagnostic, Errors, Extent, Fetch, Input, MAX_FILE_SIZE, Manifest, Place, Severity, SourceFile,
    Sources,
};

/// One pack, with all that was learnt about its sources. A pack that came compiled has none.
#[derive(Debug, Clone)]
pub struct Unit {
    /// After errors it lacks the faulty declarations, and those that rest on them.
    pub pack: Pack,
    /// Asked for, and not just depended on.
    pub is_named: bool,
    pub manifest: Option<Manifest>,
    /// In the order of [`Pack::files`].
    pub files: Vec<File>,
    /// Every name that it can see, those of its dependencies too.
    pub symbols: Symbols,
    /// Where it declares and uses names, in the order written.
    pub occurrences: Vec<Occurrence>,
    /// The type of each role and named value, by file and by where it is declared.
    pub(crate) local_types: FxHashMap<(usize, Extent), Ty>,
    /// Names that its faulty declarations may have declared.
    pub(crate) unreadable: FxHashSet<String>,
    pub(crate) appendix: crate::testing::Appendix,
    /// The facts that it reads, other than to add to them.
    pub(crate) reads: FxHashSet<SymbolId>,
    pub(crate) marks: Vec<Mark>,
    pub(crate) review: Review,
}

impl Unit {
    pub(crate) fn compiled(pack: Pack) -> Self {
        Self {
            pack,
            is_named: false,
            manifest: None,
            files: Vec::new(),
            symbols: Symbols::default(),
            occurrences: Vec::new(),
            local_types: FxHashMap::default(),
            unreadable: FxHashSet::default(),
            appendix: Default::default(),
            reads: FxHashSet::default(),
            marks: Vec::new(),
            review: Review::default(),
        }
    }

    /// Where a span of its pack lies, if the source is at hand.
    pub fn place(&self, span: Span) -> Option<Place> {
        let file = self.files.get(span.file as usize)?.source.clone();
        Some(Place { extent: file.extent(span), file })
    }
}

#[derive(Debug, Default)]
pub struct Checked {
    /// In load order, dependencies included.
    pub units: Vec<Unit>,
    /// What of the packs could be linked. It is all of them only if there is no error.
    pub rules: Option<Rules>,
    /// What the packs' expressions became in those rules.
    pub(crate) trace: Trace,
    /// By file and place.
    pub diagnostics: Vec<Diagnostic>,
}

impl Checked {
    /// Of packs that could not be read, for this reason.
    pub fn unreadable(problem: String) -> Self {
        Self { diagnostics: vec![Diagnostic::error("unreadable", problem)], ..Self::default() }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The compiled packs in load order, dependencies included.
    pub fn into_packs(self) -> Result<Vec<Pack>, Errors> {
        if self.has_errors() {
            return Err(self.errors());
        }
        Ok(self.units.into_iter().map(|unit| unit.pack).collect())
    }

    pub fn into_rules(mut self) -> Result<Rules, Errors> {
        self.rules.take().filter(|_| !self.has_errors()).ok_or_else(|| self.errors())
    }

    pub(crate) fn errors(&self) -> Errors {
        Errors(self.diagnostics.iter().filter(|it| it.is_error()).cloned().collect())
    }

    pub fn unit(&self, name: &str) -> Option<&Unit> {
        self.units.iter().find(|unit| unit.pack.name == name)
    }

    fn compile(&mut self, member: Member, builtin: &Unit) {
        let unit = match member.content {
            Content::Compiled(pack) => Unit::compiled(pack),
            Content::Sources(manifest, sources) => {
                let ((files, syntax_errors), strays) = (parse(&sources), strays(&sources));
                let is_unread = |error: &Diagnostic| {
                    error.place.as_ref().is_some_and(|place| place.file.text().is_empty())
                };
                let is_incomplete = !strays.is_empty() || syntax_errors.iter().any(is_unread);
                let (languages, po_errors) = crate::translate::read_all(&sources);
                let visible = visible(&manifest, builtin, &self.units);
                let (unit, errors) = crate::compile::compile(manifest, files, languages, &visible);
                // What a file that was not read declares is missing everywhere else.
                let follow_on = errors.into_iter().filter(|_| !is_incomplete);
                let errors = strays.into_iter().chain(syntax_errors).chain(po_errors);
                self.diagnostics.extend(errors.chain(follow_on));
                unit
            }
        };
        self.units.push(Unit { is_named: member.is_named, ..unit });
    }

    fn link(&mut self) {
        // The linker needs the packs side by side, so they are lent to it and not copied.
        let lend = |unit: &mut Unit| {
            let empty = Pack::new("", unit.pack.version.clone());
            std::mem::replace(&mut unit.pack, empty)
        };
        let packs: Vec<_> = self.units.iter_mut().map(lend).collect();
        let linked = Rules::link_traced(&packs);
        self.units.iter_mut().zip(packs).for_each(|(unit, pack)| unit.pack = pack);
        let is_whole = !self.has_errors();
        match linked {
            Ok((rules, trace)) => (self.rules, self.trace) = (Some(rules), trace),
            Err(error) => {
                // What is left of a faulty pack need not fit together.
                let faults = error.faults.iter().filter(|fault| is_whole || fault.code != "misfit");
                let errors: Vec<_> = faults.map(|it| self.diagnose(it, Severity::Error)).collect();
                self.diagnostics.extend(errors);
            }
        }
    }

    /// A fault that the linker found, at its place in the source if that is at hand.
    pub(crate) fn diagnose(&self, fault: &Fault, severity: Severity) -> Diagnostic {
        let Fault { code, message, help, pack, file, span } = fault;
        let place = self.unit(pack).filter(|_| span.line > 0).and_then(|unit| unit.place(*span));
        let message = match place {
            None if !file.is_empty() => format!("{pack}/{file}:{}: {message}", span.line),
            _ => message.clone(),
        };
        Diagnostic { place, ..Diagnostic::new(severity, code, message).help(help) }
    }
}

/// Checks, compiles and links packs, given in load order. `fetch` is asked for each dependency
/// that is not among them.
pub fn check(inputs: Vec<Input>, fetch: &mut Fetch<'_>) -> Checked {
    let members = match gather(inputs, fetch) {
        Ok(members) => members,
        Err(diagnostics) => return Checked { diagnostics, ..Checked::default() },
    };
    let (builtin, mut checked) = (Unit::compiled(Pack::builtin()), Checked::default());
    for member in members {
        checked.compile(member, &builtin);
    }
    checked.link();
    checked.diagnostics = in_order(checked.diagnostics);
    checked
}

/// Checks packs that are all at hand, as sources or compiled.
pub fn check_all<I: Into<Input>>(inputs: impl IntoIterator<Item = I>) -> Checked {
    check(inputs.into_iter().map(Into::into).collect(), &mut |_| Ok(None))
}

/// Compiles packs that are all at hand, as sources or compiled. Gives them in load order.
pub fn compile<I: Into<Input>>(inputs: impl IntoIterator<Item = I>) -> Result<Vec<Pack>, Errors> {
    check_all(inputs).into_packs()
}

fn strays(sources: &Sources) -> Vec<Diagnostic> {
    let refuse = |path: &str, meant: String| {
        let file = Arc::new(SourceFile::new(&sources.location, path, ""));
        let help = format!("make it `{meant}`; to leave it out, start its name with a dot");
        let error = Diagnostic::error("stray-file", format!("`{path}` would not be read"));
        error.at(&file, Extent::default()).help(help)
    };
    sources.files.iter().filter_map(|(path, _)| Some(refuse(path, intended(path)?))).collect()
}

/// Of all the `.cif` files in a pack.
const MAX_SOURCE_SIZE: usize = 2 * MAX_FILE_SIZE;

fn parse(sources: &Sources) -> (Vec<File>, Vec<Diagnostic>) {
    let mut wanted: Vec<_> =
        sources.files.iter().filter(|(path, _)| has_extension(path, "cif")).collect();
    wanted.sort_by_key(|(path, _)| path);
    let (mut errors, mut size) = (Vec::new(), 0);
    let past_limit = wanted.iter().position(|(_, bytes)| {
        size += bytes.len().min(MAX_FILE_SIZE);
        size > MAX_SOURCE_SIZE
    });
    if let Some(at) = past_limit {
        let file = Arc::new(SourceFile::new(&sources.location, &wanted[at].0, ""));
        let message =
            format!("with this file, the pack has over {} MiB of rules", MAX_SOURCE_SIZE >> 20);
        let error = Diagnostic::error("too-large", message).at(&file, Extent::default());
        return (Vec::new(), vec![error.help("split it into several packs")]);
    }
    let files = wanted.into_iter().map(|(path, bytes)| {
        let (source, error) = SourceFile::decode(&sources.location, path, bytes);
        let file = File::parse(Arc::clone(&source));
        let syntax =
            file.errors.iter().map(|error| Diagnostic::from_syntax(error.clone(), &source));
        let is_decoded = |it: &Diagnostic| {
            it.place
                .as_ref()
                .is_some_and(|place| !source.text()[place.extent.range()].contains('\u{FFFD}'))
        };
        let is_clean = error.is_none();
        errors.extend(error.into_iter().chain(syntax.filter(|it| is_clean || is_decoded(it))));
        file
    });
    (files.collect(), errors)
}

/// The built-in pack, and those of `earlier` that a pack depends on, directly or not.
fn visible<'u>(manifest: &Manifest, builtin: &'u Unit, earlier: &'u [Unit]) -> Vec<&'u Unit> {
    let mut needed: FxHashSet<_> = manifest.dependencies.iter().map(|it| &it.name).collect();
    let mut visible = Vec::new();
    for unit in earlier.iter().rev() {
        if needed.contains(&unit.pack.name) {
            needed.extend(unit.pack.dependencies.iter().map(|it| &it.name));
            visible.push(unit);
        }
    }
    std::iter::once(builtin).chain(visible.into_iter().rev()).collect()
}

/// By file and place, each once.
pub(crate) fn in_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    fn key(diagnostic: &Diagnostic) -> (Option<(&str, usize)>, &str) {
        let place = diagnostic.place.as_ref();
        (
            place.map(|place| (place.file.shown_path.as_str(), place.extent.start)),
            &diagnostic.message,
        )
    }
    diagnostics.sort_by(|a, b| key(a).cmp(&key(b)));
    diagnostics.dedup_by(|a, b| key(a) == key(b));
    diagnostics
}
