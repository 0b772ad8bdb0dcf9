//! The compiler and the tools around it, on the usual input and on ten times as much.

use std::sync::Arc;

use cif_dsl::syntax::File;
use cif_dsl::{Input, SourceFile, Sources, check_all, editor};
use cif_engine::{Pack, Rules};
use cif_tests::checking::shipped_sources;
use cif_tests::scenario::packs_of;

use crate::library::{Library, Shape};
use crate::median;

pub fn run() {
    println!("\n| | `bannerlord` | 4,300 rules | 43,000 rules |\n|---|---|---|---|");
    let generated = [1, 10].map(|copies| {
        Sources::single("library", &[], &Library::new(Shape::Flags, copies).source())
    });
    let columns: Vec<_> =
        [shipped_sources("bannerlord")].iter().chain(&generated).map(measure).collect();
    for (row, (name, _)) in columns[0].iter().enumerate() {
        println!(
            "| {name} |{}",
            columns.iter().map(|column| format!(" {} |", column[row].1)).collect::<String>()
        );
    }
}

fn measure(sources: &Sources) -> Vec<(&'static str, String)> {
    let code = sources.files.iter().filter(|(path, _)| path.ends_with(".cif"));
    let texts: Vec<_> = code.map(|(_, bytes)| str::from_utf8(bytes).unwrap()).collect();
    let bytes = Pack::encode(&packs_of(std::slice::from_ref(sources)));
    let parse = median(|| {
        texts
            .iter()
            .map(|text| File::parse(Arc::new(SourceFile::new("", "", text))))
            .collect::<Vec<_>>()
    });
    let compile = median(|| check_all([sources.clone()]));
    let lint = median(|| check_all([sources.clone()]).lint());
    let load = median(|| Rules::link(&Pack::decode(&bytes).unwrap()));
    let format =
        median(|| texts.iter().map(|text| cif_dsl::format(text).unwrap()).collect::<Vec<_>>());
    let checked = check_all([sources.clone()]);
    let base = checked.units.last().unwrap().pack.clone();
    let small_mod = Sources::single("on_top", &[&base.name], "trait proud");
    let stack =
        median(|| check_all::<Input>([vec![base.clone()].into(), small_mod.clone().into()]));
    let typed = format!("{}\ninfluence typed = me.", texts[0]);
    let complete = median(|| editor::complete(&checked, &typed, typed.len()));
    vec![
        ("Parsing", format!("{parse:.1?}")),
        ("Compiling and linking", format!("{compile:.1?}")),
        ("The same, with every lint", format!("{lint:.1?}")),
        ("Formatting", format!("{format:.1?}")),
        ("Completing a name in an editor", format!("{complete:.1?}")),
        ("Compiling a small mod onto the compiled pack", format!("{stack:.1?}")),
        ("Loading and linking the compiled pack", format!("{load:.1?}")),
        ("Loading, against compiling", format!("{:.1}x", compile.div_duration_f64(load))),
    ]
}
