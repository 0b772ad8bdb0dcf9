//! From the syntax trees of one pack to its compiled form: names, types and the interned graph.
//!
//! A function here gives `None` once a fault has been reported, and its callers pass that on
//! without a word. So no error follows from another.

mod clauses;
mod context;
mod declare;
mod dialog;
mod effects;
mod emotions;
mod expression;
mod facts;
mod faults;
mod functions;
mod graph;
mod import;
mod interaction;
mod items;
mod lower;
mod marks;
mod memory;
mod names;
mod reading;
mod resolve;
mod scene;
mod search;
mod settings;
mod summary;
mod tests;
mod translation;
mod world;

use cif_engine::Pack;
use cif_engine::pack::{Effect, Expression};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::context::Context;
pub use self::context::RESERVED;
pub(crate) use self::context::Sees;
pub(crate) use self::facts::TYPES;
pub use self::functions::FUNCTIONS;
use self::items::Item;
pub(crate) use self::names::ROLES;
pub use self::reading::PROPERTIES;
pub(crate) use self::reading::space_of;
use self::translation::Language;
pub(crate) use self::translation::Review;
use crate::lint::Mark;
use crate::symbols::{Occurrence, Summary, SymbolId, Symbols, Ty};
use crate::syntax::{File, Side};
use crate::translate::LanguageFile;
use crate::{Diagnostic, Extent, Manifest, Place, Unit};

/// With less stack left than this, the compiler moves to a new one.
const RED_ZONE: usize = 256 << 10;
const STACK: usize = 4 << 20;

/// A clause's label, and the block that it belongs to.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Label {
    owner: SymbolId,
    side: Option<Side>,
    text: String,
}

#[derive(Default)]
struct Compiler<'a> {
    pack_name: &'a str,
    files: &'a [File],
    items: Vec<Item<'a>>,
    context: Context,
    /// The translation being compiled, which stands in for the file.
    translated: Option<&'a File>,
    diagnostics: Vec<Diagnostic>,

    symbols: Symbols,
    occurrences: Vec<Occurrence>,
    local_types: FxHashMap<(usize, Extent), Ty>,
    /// Names that a faulty declaration may have declared. Their uses are not reported.
    unreadable: FxHashSet<String>,
    /// The items of each definition that is yet to be compiled.
    pending: FxHashMap<SymbolId, Vec<usize>>,
    /// The definitions being compiled, each for the sake of the one before it.
    in_progress: IndexSet<SymbolId, FxBuildHasher>,
    /// The culture in which an interaction is declared.
    own_cultures: FxHashMap<SymbolId, SymbolId>,
    /// How many expressions are being compiled, each for the sake of the one before it.
    depth: u32,
    labels: FxHashSet<Label>,
    changed_labels: Vec<(Label, Place)>,
    /// Which item uses which symbol.
    uses: FxHashSet<(SymbolId, usize)>,
    reads: FxHashSet<SymbolId>,
    marks: Vec<Mark>,
    review: Review,
    /// Scenes, characters and places that scenes and tests have taken in so far.
    gathered: usize,
    /// The file and offset of the last declaration, with its comment; and the bytes of all so far.
    last_doc: (Option<(usize, usize)>, String),
    doc_bytes: usize,

    names: IndexSet<SymbolId, FxBuildHasher>,
    expressions: IndexSet<Expression, FxBuildHasher>,
    summaries: Vec<Summary>,
    blocks: Vec<Vec<Effect>>,
    /// How often each hash has been asked for.
    hashes: FxHashMap<u64, u32>,
}

/// Compiles a pack against the packs that it can see, given in load order.
pub(crate) fn compile(
    manifest: Manifest,
    files: Vec<File>,
    languages: Vec<LanguageFile>,
    visible: &[&Unit],
) -> (Unit, Vec<Diagnostic>) {
    let languages: Vec<_> = languages.into_iter().map(Language::from).collect();
    let mut compiler = Compiler { pack_name: &manifest.name, files: &files, ..Compiler::default() };
    compiler.unreadable.extend(files.iter().flat_map(|file| &file.unread_names).cloned());
    visible.iter().for_each(|unit| compiler.import(unit));
    let declarations = stacker::maybe_grow(RED_ZONE, STACK, || {
        compiler.list_items();
        compiler.declare_names();
        compiler.declare_shapes();
        compiler.lower_items();
        compiler.check_labels();
        compiler.sound_declarations()
    });
    let pack = Pack {
        language: manifest.language.clone(),
        dependencies: manifest.dependencies.clone(),
        files: files.iter().map(|file| file.source.path.clone()).collect(),
        names: compiler.pack_names(),
        declarations,
        ..Pack::new(&manifest.name, manifest.version.clone())
    };
    let dependencies: Vec<_> = visible.iter().map(|unit| &unit.pack).collect();
    // The tests come last, since their indices go on from those of the pack.
    let (translations, appendix) = stacker::maybe_grow(STACK, STACK, || {
        let translate = |language| compiler.translations(language, (&pack, &dependencies));
        (languages.iter().flat_map(translate).collect(), compiler.compile_tests())
    });
    let names = compiler.pack_names();
    let Compiler {
        symbols,
        mut occurrences,
        local_types,
        unreadable,
        reads,
        marks,
        review,
        diagnostics,
        ..
    } = compiler;
    let expressions = compiler.expressions.into_iter().collect();
    let pack = Pack { names, expressions, blocks: compiler.blocks, translations, ..pack };
    occurrences.sort_unstable();
    occurrences.dedup();
    let manifest = Some(manifest);
    (
        Unit {
            manifest,
            files,
            symbols,
            occurrences,
            local_types,
            unreadable,
            reads,
            marks,
            review,
            appendix,
            ..Unit::compiled(pack)
        },
        diagnostics,
    )
}
