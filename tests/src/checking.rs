//! Checks sources, and shows what is found as an author would see it.

use std::path::Path;

use cif_dsl::{Checked, Diagnostic, Sources};
use miette::{GraphicalReportHandler, GraphicalTheme};

/// Checks and lints the last of these packs. The others are at hand as its dependencies.
pub fn lint_last(packs: &[Sources]) -> Checked {
    let (named, others) = packs.split_last().expect("a pack is given");
    let find = |name: &str| {
        let is_it = |pack: &&Sources| {
            let mut manifests = pack.files.iter().filter(|(path, _)| path == cif_dsl::MANIFEST);
            manifests.any(|(_, bytes)| cif_dsl::Manifest::parse("", bytes).unwrap().name == name)
        };
        others.iter().find(is_it).cloned().map(Into::into)
    };
    cif_dsl::check(vec![named.clone().into()], &mut |wanted| Ok(find(wanted.name))).lint()
}

pub fn codes(diagnostics: &[Diagnostic]) -> Vec<&'static str> {
    diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

pub fn render(diagnostics: &[Diagnostic]) -> String {
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor());
    let (handler, mut text) = (handler.with_width(100), String::new());
    for diagnostic in diagnostics {
        handler.render_report(&mut text, &diagnostic.report()).unwrap();
    }
    text
}

/// A source above its findings.
pub fn beside(source: &str, diagnostics: &[Diagnostic]) -> String {
    format!(
        "{}\n\n{}\n{}\n",
        cif_dsl::printable(source.trim()),
        render(diagnostics),
        "═".repeat(80)
    )
}

pub fn shipped_sources(name: &str) -> Sources {
    Sources::new(name, cif_content::files(name).expect("the pack is shipped"))
}

/// A pack in `tests/packs`, without what is in folders of its own.
pub fn example_sources(name: &str) -> Sources {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("packs").join(name);
    let files =
        folder.read_dir().unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file()).map(
            |entry| {
                (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())
            },
        );
    Sources::new(name, files)
}

/// The examples of the language's manual as the pack `manual`, and its mod.
pub fn manual_sources() -> [Sources; 2] {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let chapters = docs.join("language").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<_> = chapters.chain([docs.join("language.md")]).collect();
    let blocks = |fence: &str| -> Vec<(String, String)> {
        let page_blocks = |page: &std::path::PathBuf| {
            let text = std::fs::read_to_string(page).unwrap();
            let blocks = text.split(fence).skip(1).filter_map(|block| block.split("```").next());
            (format!("{}.cif", page.file_stem().unwrap().display()), blocks.collect())
        };
        pages.iter().map(page_blocks).collect()
    };
    [("manual", &[][..], "```cif\n"), ("feud", &["manual"], "```cif mod\n")].map(
        |(name, needs, fence)| {
            let mut pack = Sources::single(name, needs, "");
            pack.files.extend(Sources::new("", blocks(fence)).files);
            pack
        },
    )
}
