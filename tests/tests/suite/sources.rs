//! Files as people save them, and sources at the limits.

use cif_dsl::{Checked, Extent, SourceFile, Sources, check_all, compile, parse_time};
use cif_engine::Pack;
use cif_tests::checking::{codes, render};

const TEXT: &str = r#"trait kind
status 怒り for 2m

/// Goes by “feel”.
influence warmth {
    me.kind // how 🙂 they are
    +1 when me.怒り and
        not you.怒り
}
interaction greet { initiator { warmth } }
dialog greet {
    "Olá, {you}. “Fine” 🌞 {day|morning} #1 <b>\"x\"</b> // kept" {
        [positive] "你好"
    }
}
scene inn { character a "Bríd" { kind = -0.5 } }
"#;

fn checked(path: &str, bytes: impl Into<Vec<u8>>) -> Checked {
    let manifest = b"[pack]\nname = \"a\"".to_vec();
    check_all([Sources::new("", [("pack.toml", manifest), (path, bytes.into())])]).lint()
}

fn compiled(bytes: impl Into<Vec<u8>>) -> Pack {
    checked("a.cif", bytes).into_packs().unwrap().remove(0)
}

pub fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(128 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let marked = format!("\u{FEFF}{}", TEXT.replace('\n', "\r\n"));
    for bytes in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        TEXT.replace('\n', "\r").into(),
        TEXT.replacen('\n', "\r\n", 6).into(),
        TEXT.trim_end().into(),
        TEXT.replace("    ", "\u{A0}\u{A0}\u{A0}\u{A0}").into(),
    ] {
        assert_eq!(compiled(bytes), compiled(TEXT));
    }
    let upper_case = checked("a.CIF", TEXT).into_packs().unwrap().remove(0);
    assert_eq!(upper_case.declarations, compiled(TEXT).declarations);
}

#[test]
fn composed_and_decomposed_accents_are_the_same_names_and_lines() {
    let composed = format!("{TEXT}trait café, 한\ninfluence taste = me.café + me.한");
    let forms = [("é", "e\u{301}"), ("á", "a\u{301}"), ("한", "\u{1112}\u{1161}\u{11AB}")];
    for times in [1, usize::MAX] {
        let decompose = |text: String, (whole, parts)| text.replacen(whole, parts, times);
        assert_eq!(
            compiled(forms.into_iter().fold(composed.clone(), decompose)),
            compiled(&*composed)
        );
    }
    assert_eq!(codes(&checked("a.cif", "trait café, cafe\u{301}").diagnostics), ["duplicate-name"]);
}

#[test]
fn an_opening_brace_may_have_its_own_line() {
    let (moved, plain) = (compiled(TEXT.replace(" {\n", "\n{\n")), compiled(TEXT));
    assert_eq!((moved.expressions, moved.names), (plain.expressions, plain.names));
}

#[test]
fn quotes_and_slashes_inside_a_line_stay() {
    let pack = format!("{:?}", compiled(TEXT));
    assert!(
        pack.contains(r#"". “Fine” 🌞 ""#) && pack.contains(r#"" #1 <b>\"x\"</b> // kept""#),
        "{pack}"
    );
}

#[test]
fn other_encodings_are_named_with_their_place() {
    let found =
        checked("a.cif", b"trait kind\nphrase a { \"Ol\xE1\" }\nformula caf\xE9 = 1".to_vec())
            .diagnostics;
    assert_eq!(
        found.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "a.cif:2:15: this character is not UTF-8: it may be Windows-1252 (save the file as UTF-8)"
        ]
    );
    let unmarked: Vec<_> = TEXT.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(checked("a.cif", unmarked).diagnostics[0].message.contains("UTF-16"));
}

#[test]
fn a_file_cut_at_any_byte_gives_findings_that_render() {
    for length in 0..TEXT.len() {
        for part in [&TEXT.as_bytes()[..length], &TEXT.as_bytes()[length..]] {
            let found = checked("a.cif", part).diagnostics;
            assert_eq!(render(&found).is_empty(), found.is_empty());
            assert!(found.iter().all(|it| it.to_json()["column"].is_u64()), "{found:?}");
        }
    }
}

#[test]
fn a_fault_in_a_very_long_line_renders_briefly() {
    let found = checked("a.cif", format!("formula a = {} x", "1 + ".repeat(20_000))).diagnostics;
    assert!(render(&found).contains("a.cif:1:80014") && render(&found).len() < 1500);
}

#[test]
fn deep_nesting_is_refused_on_a_small_stack() {
    on_a_small_stack(|| {
        for depth in [70, 50_000] {
            let nest = |open: &str, inner: &str, close: &str| {
                open.repeat(depth) + inner + &close.repeat(depth)
            };
            for source in [
                format!("formula a = {}", nest("(", "1", ")")),
                format!("formula a = {}", nest("if true then ", "1", " else 0")),
                format!("formula a = {}", nest("was (", "true", ") ever")),
                format!("phrase a {{ \"{{{}}}\" }}", nest("abs(", "1", ")")),
                format!("influence a {{ {} }}", nest("when true { ", "1", " }")),
                format!("trigger a every 1s {{ {} }}", nest("if true { ", "", " }")),
                nest("culture a { ", "", " }"),
            ] {
                assert_eq!(codes(&checked("a.cif", source).diagnostics), ["too-deep"]);
            }
        }
    });
}

#[test]
fn nesting_up_to_the_limit_and_long_flat_chains_compile_on_a_small_stack() {
    on_a_small_stack(|| {
        for formula in [
            "-(1 + 2 * ".repeat(62) + "me.kind" + &")".repeat(62),
            vec!["me.kind > 0"; 10_000].join(" and "),
            vec!["me.kind"; 10_000].join(" + "),
            "if me.kind > 0 then 1 else ".repeat(2_000) + "0",
            format!("me{}", ".spouse".repeat(2_000)),
        ] {
            compiled(format!("trait kind\nfact spouse: character\nformula a = {formula}"));
        }
    });
}

#[test]
fn a_long_chain_of_conditions_that_each_use_the_last_twice_stays_small() {
    on_a_small_stack(|| {
        let link = |at: usize| {
            format!(
                "condition c{} = (c{at} or me.kind > 0.5) and (c{at} or you.kind > 0)\n",
                at + 1
            )
        };
        let source: String = (0..1_000).rev().map(link).collect();
        let pack = compiled(source + "trait kind\ncondition c0 = me.kind < 0");
        assert!(pack.expressions.len() < 4_100);
    });
}

#[test]
fn an_oversized_file_is_refused() {
    let found = checked("a.cif", vec![b' '; cif_dsl::MAX_FILE_SIZE + 1]).diagnostics;
    assert_eq!(codes(&found), ["too-large"]);
}

#[test]
fn too_many_roles_are_one_error() {
    let roles: Vec<_> = (0..300).map(|at| format!("x{at} here")).collect();
    let source = format!("status angry\ncondition a = any {} (x299.angry)", roles.join(", "));
    assert_eq!(
        codes(&compile([Sources::single("a", &[], &source)]).unwrap_err().0),
        ["too-many-roles"]
    );
}

#[test]
fn times_are_read_with_their_units() {
    let read = ["500ms", "3s", "1.5m", "1h", "7d", "0"].map(|time| parse_time(time).unwrap());
    assert_eq!(read, [500, 3_000, 90_000, 3_600_000, 604_800_000, 0]);
    for faulty in ["5", "5min", "-1s", "", "1,5m", "99999d"] {
        assert!(parse_time(faulty).is_err(), "{faulty}");
    }
}

#[test]
fn a_fault_inside_nested_look_backs_is_found_without_reading_each_twice() {
    let source = format!("condition c = {}?", "if was (me.a) ever then was (".repeat(30));
    let found = checked("a.cif", source).diagnostics;
    assert!(matches!(&found[..], [only] if only.message.contains("found `?`")), "{found:?}");
}

#[test]
fn columns_count_characters_all_along_a_long_line() {
    let line = "aé語🍺b".repeat(200);
    let file = SourceFile::new("", "a.cif", &format!("é\n{line}"));
    for (index, (at, _)) in line.char_indices().chain([(line.len(), ' ')]).enumerate() {
        let extent = Extent::of("é\n".len() + at, &line[at..]);
        assert_eq!(file.position(extent.start), (2, index + 1));
        assert_eq!(file.extent(file.span(0, extent)), extent);
    }
}

#[test]
fn a_file_that_is_not_read_is_the_only_error() {
    let unmarked: Vec<u8> = "trait kind".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (path, bytes, code, advice) in [
        ("people.cif", &unmarked[..], "encoding", "UTF-8"),
        ("people.cif.txt", b"trait kind", "stray-file", "make it `people.cif`"),
        ("lang/pt.po.TXT", b"", "stray-file", "make it `lang/pt.po`"),
        ("pt.po", b"", "stray-file", "make it `lang/pt.po`"),
    ] {
        let mut sources = cif_dsl::Sources::single("base", &[], "influence warmth = me.kind");
        assert!(cif_dsl::Sources::includes(path));
        sources.files.push((path.into(), bytes.into()));
        let found = cif_dsl::check_all([sources]).diagnostics;
        assert!(codes(&found) == [code] && render(&found).contains(advice), "{}", render(&found));
    }
}

#[test]
fn a_comma_that_may_part_thousands_is_not_made_a_point() {
    for (number, advice) in [("1,000", "thousands"), ("0,125", "`0.25`"), ("1,5", "`0.25`")] {
        let found = checked("a.cif", format!("constant purse = {number}")).diagnostics;
        assert!(render(&found).contains(advice), "{}", render(&found));
    }
}
