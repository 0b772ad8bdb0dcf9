//! What checking finds in a PO file, and where.

use cif_dsl::{Diagnostic, check_all};
use cif_tests::checking::{beside, codes};

use super::*;

const ENTRY: &str =
    "msgctxt \"dialog greet, initiator speaks, normal tone\"\nmsgid \"Hello, {you}.\"\n";

fn base() -> Sources {
    pack("phrase pal { \"pal\" }\ndialog greet { \"Hello, {you}.\" }")
}

/// Those in the file at `path`.
fn findings(path: &str, po: impl Into<Vec<u8>>) -> Vec<Diagnostic> {
    let mut found = check_all([with(base(), path, po)]).lint().diagnostics;
    found.retain(|it| it.place.as_ref().is_some_and(|place| place.file.path == path));
    found
}

/// Each of these files has one finding, besides its coverage.
fn report(path: &str, files: impl IntoIterator<Item = String>) -> String {
    let report = |po: String| {
        let mut found = findings(path, po.clone());
        found.retain(|it| it.code != "coverage");
        assert_eq!(found.len(), 1, "{}", beside(&po, &found));
        beside(&po, &found)
    };
    files.into_iter().map(report).collect()
}

#[test]
fn a_file_that_does_not_parse_is_told_where_and_why() {
    let files = [
        "msgstr \"Ele disse \"olá\" ontem\"",
        "msgstr \"Olá",
        "msgstr \"Olá”",
        "msgstr “Olá”",
        "msgstr Olá",
        "Msgstr \"Olá\"",
        "msgstr \"Olá\"\u{200B}",
        "msgstr \"Olá \\{\"",
        "msgstr \"Olá\"\nmsgstr \"Oi\"",
        "msgstr \"Olá\"\n# or\n\"Oi\"",
        "#~ msgstr \"Olá\"",
        "msgid_plural \"Hellos\"\nmsgstr[0] \"Olá\"",
        "<<<<<<< HEAD\nmsgstr \"Olá\"",
        "",
        &format!("msgstr \"Olá\"\n\n{ENTRY}msgstr \"Oi\""),
    ]
    .map(|rest| format!("{ENTRY}{rest}"));
    insta::assert_snapshot!(report("lang/pt.po", files));
}

#[test]
fn a_fault_inside_a_translation_is_shown_past_escapes_and_line_breaks() {
    let files = [
        "\"\\\"Olá\\\", {você}.\"",
        "\"\"\n\"Olá,\\n\"\n\"{you} {you.gendr: man = o | woman = a}\"",
        "\"{you} {you.gender: man = o | mulher = a}\"",
        "\"{you.gender\u{A0}: man = o | woman = a}\"",
        "\"{you} {me.coins: one = moeda | moedas}\"",
        "\"Olá, {\u{A0}you}\"",
        "\"Olá, {you.\"",
        "\"Olá, {you} \\\\o/\"",
    ];
    let own_phrase = "msgctxt \"phrase pal\"\nmsgid \"pal\"\nmsgstr \"{pal}\"".into();
    let files = files.map(|text| format!("{ENTRY}msgstr {text}")).into_iter().chain([own_phrase]);
    insta::assert_snapshot!(report("lang/pt.po", files));
}

#[test]
fn lint_checks_placeholders_plural_forms_and_stale_entries() {
    let files = [
        "Привет, {me}.",
        "{you} {me.coins: one = a | other = b}",
        "{you} {me.coins: two = a | other = b}",
    ];
    let stale = format!("{}msgstr \"Пока\"", ENTRY.replace("Hello", "Bye"));
    let files = files.map(|text| format!("{ENTRY}msgstr \"{text}\"")).into_iter().chain([stale]);
    insta::assert_snapshot!(report("lang/ru.po", files));
    for sound in [
        format!("# allow(missing-placeholder): it is implied\n{ENTRY}msgstr \"Привет\""),
        format!("{ENTRY}msgstr \"{{ you }} {{me.coins: one = a | few = b | other = c}}\""),
        format!("#, fuzzy\n{ENTRY}msgstr \"{{ты\""),
    ] {
        assert_eq!(codes(&findings("lang/ru.po", sound)), ["coverage"]);
    }
}

#[test]
fn lint_reports_coverage_and_counts_what_translations_read_as_used() {
    let po =
        format!("#, fuzzy\nmsgid \"pal\"\nmsgstr \"pá\"\n\n{ENTRY}msgstr \"{{you}} {{me.coins}}\"");
    let is_unused = |sources: Sources| {
        check_all([sources]).lint().diagnostics.iter().any(|it| it.message.contains("`coins`"))
    };
    assert!(is_unused(base()) && !is_unused(with(base(), "lang/pt.po", po.clone())));
    assert_eq!(
        findings("lang/pt.po", po)[0].message,
        "`pt` has 1 of 2 lines translated (50%), 1 fuzzy"
    );
}

#[test]
fn the_name_of_a_file_is_one_language_that_no_other_file_has() {
    for path in ["lang/french.po", "lang/pt (copy).po", "lang/old/pt.po", "lang/.po"] {
        assert_eq!(codes(&findings(path, "")), ["unknown-language"], "{path}");
    }
    let twins = with(with(base(), "lang/pt-BR.po", ""), "lang/pt_br.PO", "");
    assert_eq!(codes(&check_all([twins]).diagnostics), ["duplicate-name"]);
}

#[test]
fn a_file_reads_the_same_however_an_editor_saved_it() {
    let clean = filled(&updated(&base(), ""), &["pá", "Olá, {you}."]);
    let utf_16 = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let retyped = [
        format!("\u{FEFF}{}", clean.replace('\n', "\r\n")),
        clean.trim_end().replace("\n\n", "\n"),
        clean.replace("msgstr \"", "  msgstr\u{A0}\"").replace("\"\n", "\"\t\n"),
        clean.replace("\"Olá, {you}", "\"\"\n\"Olá, {y\"\n\"ou}"),
        clean.replace('á', "a\u{301}"),
    ];
    let expected = packs_of(&[with(base(), "lang/pt.po", clean.clone())]);
    for bytes in retyped.map(String::into_bytes).into_iter().chain([utf_16]) {
        let sources = with(base(), "lang/pt.po", bytes);
        assert_eq!(update_on(None, &sources, "pt", &[]).text, None);
        assert_eq!(packs_of(&[sources]), expected);
    }
    let windows_1252: Vec<_> = clean.chars().map(|character| character as u8).collect();
    assert_eq!(codes(&findings("lang/pt.po", windows_1252)), ["encoding"]);
}

#[test]
fn a_file_cut_or_mangled_anywhere_gives_findings_that_render() {
    let text = "\"\\\"好\\r\\n{you.gender: 😀 = e\"\n\"\u{301}}{yo\\t}\"";
    let po = format!(
        "#, 字\n{}msgstr {text}\n#~| x",
        ENTRY.replace(", initiator speaks, normal tone", "")
    );
    for at in 0..po.len() {
        let (before, after) = po.as_bytes().split_at(at);
        for bytes in [before.to_vec(), [before, &after[1..]].concat()] {
            let found = check_all([with(base(), "lang/pt.po", bytes)]).diagnostics;
            assert!(found.iter().all(|it| it.to_json()["file"] == "lang/pt.po"));
            assert_eq!(beside("", &found).contains("lang/pt.po"), !found.is_empty());
        }
    }
}
