//! An update loses no work.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const LINES: &str = r#"
"You look well today." {
    [positive] "It is the country air." {
        "I live next door."
    }
}
"Hello."
[negative, rude] "Go away."
"#;
const TEXTS: [&str; 5] = ["T1", "T2", "T3", "T4", "T5"];

fn first_po(sources: &Sources, texts: &[&str]) -> String {
    filled(&updated(sources, ""), texts)
}

/// Each entry as `SOURCE=TRANSLATION`, after `?` if it is fuzzy and `~` if it is obsolete.
fn summary(po: &str) -> Vec<String> {
    let entry = |entry: &str| {
        let field = |keyword: &str| {
            let mut lines = entry.lines().map(|line| line.trim_start_matches("#~ "));
            lines.find_map(|line| line.strip_prefix(keyword)).unwrap().trim_matches('"')
        };
        let marks = [("#, fuzzy", "?"), ("#~", "~")].into_iter().filter(|it| entry.contains(it.0));
        format!(
            "{}{}={}",
            marks.map(|it| it.1).collect::<String>(),
            field("msgid "),
            field("msgstr ")
        )
    };
    po.split("\n\n").skip(1).map(entry).collect()
}

fn after(lines: &str) -> Vec<String> {
    summary(&updated(&greeting(lines), &first_po(&greeting(LINES), &TEXTS)))
}

#[test]
fn entries_tell_the_translator_who_speaks_and_when() {
    let lines = format!(
        "/// A friend.\nphrase pal {{ \"pal\" when me.coins > 1 }}\ndialog greet {{{LINES}}}
culture hill {{ dialog greet {{ [cordial, intensity 2] \"Cold, {{pal}}.\" }} }}"
    );
    insta::assert_snapshot!(updated(&pack(&lines), ""));
}

#[test]
fn a_translation_stays_in_use_when_its_line_moves_or_its_neighbours_change() {
    let moved = pack(
        "dialog shout { \"Go away.\" }
         dialog greet {\n\"New.\"\n[cordial] \"Hello.\" when true\n\"How are you?\" {
             \"It is the country air.\" { \"I live next door.\" } } }",
    );
    let old = first_po(&greeting(LINES), &TEXTS);
    let unchanged =
        ["Go away.=T5", "Hello.=T4", "It is the country air.=T2", "I live next door.=T3"];
    let new = summary(&updated(&moved, &old));
    assert!(unchanged.iter().all(|entry| new.contains(&entry.to_string())), "{new:?}");
    let before_any_update = heard(&mut world(&[with(moved, "lang/pt.po", old)], "pt"));
    assert_eq!(before_any_update, ["How are you?", "New.", "T2", "T3", "T4"]);
}

#[test]
fn an_edited_line_keeps_its_translation_as_fuzzy_and_the_text_that_it_was_made_for() {
    let mut po = first_po(&greeting(LINES), &TEXTS);
    for edit in ["You look well tonight.", "You look very well tonight."] {
        let edited = greeting(&LINES.replace("You look well today.", edit));
        po = updated(&edited, &po);
        assert_eq!(summary(&po)[..2], [&format!("?{edit}=T1"), "It is the country air.=T2"]);
        assert!(po.contains("#| msgid \"You look well today.\"\n") && !po.contains("#~"), "{po}");
        let lines = heard(&mut world(&[with(edited, "lang/pt.po", po.clone())], "pt"));
        assert!(lines.contains(&edit.into()) && !lines.contains(&"T1".into()));
    }
}

#[test]
fn an_edit_is_known_by_its_place_or_by_its_likeness() {
    assert_eq!(
        after(&LINES.replace("Hello.", "Top of the morning!"))[3],
        "?Top of the morning!=T4"
    );
    assert_eq!(
        after(&LINES.replace("\"Hello.", "\"Nice rain.\"\n\"Hello!"))[3..5],
        ["Nice rain.=", "?Hello!=T4"]
    );
    let moved_and_edited =
        format!("\"I live next door, you know.\"{}", LINES.replace("\"I live next door.\"", ""));
    assert_eq!(after(&moved_and_edited)[0], "?I live next door, you know.=T3");
    let all_rewritten = "\"A\" { [positive] \"B\" { \"C\" } }\n\"D\"\n[negative, rude] \"E\"";
    assert_eq!(after(all_rewritten), ["?A=T1", "?B=T2", "?C=T3", "?D=T4", "?E=T5"]);
}

#[test]
fn a_removed_line_leaves_an_obsolete_entry_which_returns_with_it() {
    let old = first_po(&greeting(LINES), &TEXTS);
    let without = updated(&greeting(&LINES.replace("\"Hello.\"", "")), &old);
    assert_eq!(summary(&without)[3..], ["Go away.=T5", "~Hello.=T4"]);
    assert_eq!(updated(&greeting(LINES), &without), old);
    let untranslated = updated(&greeting("\"Hello.\""), &updated(&greeting(LINES), ""));
    assert_eq!(summary(&untranslated), ["Hello.="]);
}

#[test]
fn replies_that_read_alike_keep_their_own_translations() {
    let [like, know] =
        ["Do you like it?", "Do you know him?"].map(|it| format!("\"{it}\" {{ \"I do.\" }}\n"));
    let old = first_po(&greeting(&format!("{like}{know}")), &["1", "Gosto.", "2", "Conheço."]);
    let replies = |lines: String| {
        let entries = summary(&updated(&greeting(&lines), &old));
        entries.into_iter().filter(|entry| entry.starts_with("I do.")).collect::<Vec<_>>()
    };
    assert_eq!(
        replies(format!("{know}{like}").replace('?', ", then?")),
        ["I do.=Conheço.", "I do.=Gosto."]
    );
    assert_eq!(replies(know), ["I do.=Conheço."]);
}

#[test]
fn comments_flags_header_fields_and_obsolete_entries_are_kept() {
    let old = r#"# Our glossary is in the wiki.
#, fuzzy
msgid ""
msgstr ""
"Last-Translator: Inês\n"
"Content-Type: text/plain; charset=CHARSET\n"
"X-Generator: Poedit 3.4\n"

# Too formal?
#
#no space
#. A note in the wrong kind of comment
#: gone.cif:1
#, no-wrap, max-length:20
msgctxt "dialog greet, initiator speaks, normal tone"
msgid "Hello."
msgstr "Olá."

# Only a comment.
msgctxt "dialog gone"
msgid "Untranslated."
msgstr ""

#, fuzzy
#~| msgid "Older."
#~ msgid "Old."
#~ msgstr ""
#~ "Velho.\n"
#~ "\tMuito."
# The end.
"#;
    insta::assert_snapshot!(updated(&greeting("\"Hello!\""), old));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_run_of_edits_loses_a_translation(
        versions in prop::collection::vec(prop::collection::vec((0..2, 0..4usize, "(a|b|cd) ?(e|fg)?"), 1..7), 2..5),
    ) {
        let (mut po, mut written) = (String::new(), 0);
        for lines in versions {
            let dialog = |(owner, name)| {
                let own = lines.iter().filter(|line| line.0 == owner).map(|(_, form, text)| {
                    ["\"@\"\n", "[rude] \"@\"\n", "[positive] \"@\"\n", "\"@\" { \"a\" }\n"][*form].replace('@', text)
                });
                format!("dialog {name} {{\n{}}}\n", own.collect::<String>())
            };
            po = updated(&pack(&[(0, "greet"), (1, "shout")].map(dialog).concat()), &po);
            for number in 0..written {
                prop_assert!(po.contains(&format!("\"T{number}\"")), "T{number} is not in\n{po}");
            }
            while let more = filled(&po, &[&format!("T{written}")]) && more != po {
                (po, written) = (more, written + 1);
            }
        }
    }
}
