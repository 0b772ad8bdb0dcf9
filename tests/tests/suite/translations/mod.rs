//! PO files: how they are updated, what is found in them, and what a game hears.

mod faults;
mod gettext;
mod playing;
mod updating;

use cif_dsl::translate::{Update, update};
use cif_dsl::{Input, Sources};
use cif_engine::{Event, What, World};
use cif_tests::scenario::{link, packs_of, talk};

const RULES: &str = "
enum gender { man, woman }
game fact gender: gender
game fact coins: number
interaction greet { initiator { +1 } }
interaction shout { requires false }
scene inn {
    character ann \"Ann\" { gender = woman }
    character bea \"Bea\" { gender = woman }
}";

/// The pack `base`, with this in `lines.cif`.
fn pack(lines: &str) -> Sources {
    with(Sources::single("base", &[], RULES), "lines.cif", lines)
}

fn greeting(lines: &str) -> Sources {
    pack(&format!("dialog greet {{\n{lines}\n}}"))
}

fn with(mut sources: Sources, path: &str, contents: impl Into<Vec<u8>>) -> Sources {
    sources.files.retain(|(other, _)| other != path);
    sources.files.push((path.into(), contents.into()));
    sources
}

fn update_on(
    base: Option<Input>,
    sources: &Sources,
    language: &str,
    including: &[String],
) -> Update {
    update(sources, &mut |_| Ok(base.clone()), language, including).unwrap()
}

/// What `po` becomes for these sources. A second run must change nothing.
fn updated(sources: &Sources, po: &str) -> String {
    let run = |po: &str| update_on(None, &with(sources.clone(), "lang/pt.po", po), "pt", &[]).text;
    let text = run(po).unwrap_or(po.into());
    assert_eq!(run(&text), None, "a second run changes\n{text}");
    text
}

/// Puts these texts, in PO syntax, into the first entries that have none.
fn filled(po: &str, texts: &[&str]) -> String {
    let fill = |po: String, text: &&str| {
        po.replacen("msgstr \"\"\n\n", &format!("msgstr \"{text}\"\n\n"), 1)
    };
    let mut po = texts.iter().fold(format!("{po}\n"), fill);
    po.pop();
    po
}

fn translated(sources: &Sources, language: &str, texts: &[&str]) -> Sources {
    let Update { path, text, .. } = update_on(None, sources, language, &[]);
    with(sources.clone(), &path, filled(&text.unwrap(), texts))
}

fn world(packs: &[Sources], language: &str) -> World {
    let mut world = World::new(link(&packs_of(packs)), 0);
    world.add_scene("inn").unwrap();
    world.set_language(Some(language)).unwrap();
    world
}

fn texts(events: Vec<Event>) -> Vec<String> {
    let text = |it: Event| if let What::Line { text, .. } = it.what { Some(text) } else { None };
    events.into_iter().filter_map(text).collect()
}

/// Each line that is said in some minutes, once and sorted.
fn heard(world: &mut World) -> Vec<String> {
    let mut lines = texts(talk(world, 180));
    lines.sort();
    lines.dedup();
    lines
}
