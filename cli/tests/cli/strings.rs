//! `cif strings`

use std::fs;

use crate::checking::{run, workshop, write};

const MANUAL: &str = include_str!("../../../docs/translating.md");
const LINES: &str = "interaction greet { }\ndialog greet { \"Hello, {you}.\" }";

#[test]
fn the_language_mod_of_the_manual_translates_a_shipped_pack() {
    let folder = workshop();
    let manifest = MANUAL.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    write(&folder, "market_ru/pack.toml", manifest);
    let (status, said) = run(&folder, &["strings", "market_ru", "--lang", "ru"]);
    assert!(status == 0 && said.contains("ru.po: written; 0 of 24 lines"), "{said}");
    let path = folder.path().join("market_ru/lang/ru.po");
    let po = fs::read_to_string(&path).unwrap();
    fs::write(&path, po.replace("msgstr \"\"\n\n", "msgstr \"Привет\"\n\n")).unwrap();
    assert_eq!(run(&folder, &["build", "market_ru", "--without-dependencies"]).0, 0);
    for pack in ["market_ru", "market_ru.cifpack"] {
        let (status, talk) = run(&folder, &["run", pack, "--lang", "ru", "--for", "30s"]);
        assert!(status == 0 && talk.contains(": Привет\n"), "{talk}");
    }
}

#[test]
fn it_updates_each_file_under_its_own_name_despite_faults_inside_translations() {
    let folder = workshop();
    write(&folder, "feud/lines.cif", LINES);
    write(&folder, "feud/lang/pt_BR.po", "msgid \"Hello, {you}.\"\nmsgstr \"Oi, {você}.\"");
    assert_eq!(run(&folder, &["strings", "feud", "--lang", "pt-br", "--lang", "de"]).0, 0);
    let (status, said) = run(&folder, &["strings", "feud"]);
    let expected = "feud/lang/de.po: up to date; 0 of 1 lines translated (0%)\n\
                    feud/lang/pt_BR.po: up to date; 1 of 1 lines translated (100%)\n";
    assert_eq!((status, said.replace('\\', "/").as_str()), (0, expected));
}

#[test]
fn a_file_is_left_alone_if_it_or_the_pack_does_not_parse() {
    let sound = "msgid \"Hello, {you}.\"\nmsgstr \"Oi, {you}.\"";
    for (lines, po, place) in [
        (LINES, "msgid \"a\"\nmsgstr \"b\"c\"", "pt.po:2:10"),
        (&LINES[1..], sound, "lines.cif:1:1"),
    ] {
        let folder = workshop();
        write(&folder, "feud/lines.cif", lines);
        write(&folder, "feud/lang/pt.po", po);
        let (status, said) = run(&folder, &["strings", "feud", "--lang", "pt"]);
        assert!(status == 1 && said.contains(place), "{said}");
        assert_eq!(fs::read_to_string(folder.path().join("feud/lang/pt.po")).unwrap(), po);
    }
}

#[test]
fn what_cannot_be_translated_is_refused_with_the_reason() {
    let folder = workshop();
    write(&folder, "feud/lines.cif", LINES);
    for (arguments, expected, reason) in [
        (&["feud"][..], 2, "start one with `--lang`"),
        (&["feud", "--lang", "../pt"], 2, "is not a language code"),
        (&["market", "--lang", "ru"], 2, "a mod that depends on it"),
        (&["feud", "--lang", "en"], 1, "no lines to translate"),
        (&["feud", "--lang", "pt", "--include", "bace"], 1, "did you mean `base`?"),
    ] {
        let (status, said) = run(&folder, &[&["strings"], arguments].concat());
        assert!(status == expected && said.contains(reason), "{said}");
    }
    assert!(!folder.path().join("feud/lang").exists());
}
