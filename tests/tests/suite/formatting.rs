//! The formatter changes layout, and nothing else.

use cif_dsl::{Sources, check_all, compile, format, format_file};
use cif_tests::checking::{codes, example_sources, manual_sources, shipped_sources};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

fn assert_formats(cases: &[(&str, &str)]) {
    for (written, expected) in cases {
        assert_eq!(format(written).unwrap(), *expected);
        assert_eq!(format(expected).unwrap(), *expected);
    }
}

/// Loads, in their order, that use every part of the language.
fn loads() -> [Vec<Sources>; 2] {
    [manual_sources().into(), vec![shipped_sources("bannerlord")]]
}

fn rewritten(load: &[Sources], mut rewrite: impl FnMut(&str) -> String) -> Vec<Sources> {
    let mut load = load.to_vec();
    let files = load.iter_mut().flat_map(|pack| &mut pack.files);
    for (_, bytes) in files.filter(|(path, _)| path.ends_with(".cif")) {
        *bytes = rewrite(str::from_utf8(bytes).unwrap()).into();
    }
    load
}

/// The compiled packs, without places and without the spaces in quoted code.
fn meaning(load: Vec<Sources>) -> String {
    let packs = serde_json::to_string(&compile(load).unwrap()).unwrap();
    let parts = packs.split("{\"file\":").map(|part| part.split_once('}').unwrap_or_default().1);
    parts.collect::<String>().replace(' ', "")
}

/// The same code, with careless spacing and comments strewn in.
fn dishevelled(text: &str, chance: &mut Pcg32) -> String {
    let mut careless = String::new();
    for line in text.lines() {
        let is_code = !line.contains('"') && !line.contains("//");
        let is_signed = line.trim_start().starts_with(['+', '-']);
        let mut pick = |choices: &[&'static str]| choices[chance.random_range(0..choices.len())];
        careless += if is_signed { " " } else { pick(&[" ", "\t", "       "]) };
        for character in line.trim_start().chars() {
            let is_loose = is_code && " (),{}[]".contains(character);
            careless += if is_loose { pick(&["", " ", "\t", "\u{A0}"]) } else { "" };
            careless.push(character);
        }
        careless +=
            if is_code { pick(&["\n", "  \n", "\n\n\n", "// é {\n", "\n // (\n"]) } else { "\n" };
    }
    careless
}

#[test]
fn spaces_are_evened_out() {
    assert_formats(&[
        ("trait   a ,b", "trait a, b\n"),
        ("fact a :number in - 1 .. + 2=-1", "fact a: number in -1..+2 = -1\n"),
        ("formula a=max (1,2)-1*-me .m::b", "formula a = max(1, 2) - 1 * -me.m::b\n"),
        (
            "condition a=not(any x(b (x))or was(c)ever)",
            "condition a = not (any x (b(x)) or was (c) ever)\n",
        ),
        (
            "influence a{[ b ]-2 when times (this,by me)>0.5}",
            "influence a { [b] -2 when times(this, by me) > 0.5 }\n",
        ),
        ("fact a:b rolled one of(c,d)", "fact a: b rolled one of (c, d)\n"),
        ("interaction a{thresholds - 1..1}", "interaction a { thresholds -1..1 }\n"),
        ("event a (b :place)", "event a(b: place)\n"),
        ("phrase a{\"b  ,{ c }// \\\" \"when d}", "phrase a { \"b  ,{ c }// \\\" \" when d }\n"),
        ("trait  मित्र,e\u{301}", "trait मित्र, e\u{301}\n"),
        (
            "test\"a\"{expect b in 5 % .. 9% of seeds}",
            "test \"a\" { expect b in 5%..9% of seeds }\n",
        ),
        ("tag  sen\u{303}or\ntag b", "tag sen\u{303}or\ntag b\n"),
        (" \n\n", ""),
    ]);
}

#[test]
fn a_block_stands_on_one_line_or_has_its_braces_clear() {
    assert_formats(&[
        ("influence a\n{ +1\n+2 }\ntrait b", "influence a {\n    +1\n    +2\n}\ntrait b\n"),
        ("\n\ngoal a {\n\n}\n\n\n\ngoal b { }", "goal a {}\n\ngoal b {}\n"),
        ("enum a {\n\nb,\n\t\tc\n\n}", "enum a {\n    b,\n    c\n}\n"),
        (
            "trigger a on b { if c {\nd = 1 }\nelse\n{ d = 2 } }",
            "trigger a on b {\n    if c {\n        d = 1\n    } else { d = 2 }\n}\n",
        ),
    ]);
}

#[test]
fn lines_that_carry_on_are_indented() {
    assert_formats(&[
        ("trait a,\nb", "trait a,\n    b\n"),
        ("formula a = if b then 1\nelse 2", "formula a = if b then 1\n    else 2\n"),
        (
            "trigger a on b when c and\nd {\ne = 1\n}",
            "trigger a on b when c and\n    d {\n    e = 1\n}\n",
        ),
        (
            "trigger a on b when (\nc or (\nd\n)\n  ) {\ne = 1\n}",
            "trigger a on b when (\n    c or (\n        d\n    )\n) {\n    e = 1\n}\n",
        ),
    ]);
}

#[test]
fn comments_stay_where_they_are() {
    assert_formats(&[
        ("  //a  \n\n\n  ///  b\ntrait c//d\n   // e", "//a\n\n///  b\ntrait c //d\n// e\n"),
        ("goal a { // b\n// c\n}", "goal a { // b\n    // c\n}\n"),
        (
            "influence a // b\n  {\n+1 + // c\n// d\n2\n}",
            "influence a // b\n{\n    +1 + // c\n        // d\n        2\n}\n",
        ),
    ]);
}

#[test]
fn faulty_syntax_and_misleading_layout_are_refused() {
    let deep = format!("formula a = {}1{}", "(".repeat(99), ")".repeat(99));
    for (text, code) in [
        ("trait a\ninfluence b {", "syntax"),
        ("influence a {\n    1\n        + 2\n}", "misleading-layout"),
        (&deep, "too-deep"),
    ] {
        assert_eq!(codes(&format(text).unwrap_err().0), [code]);
    }
}

#[test]
fn a_decimal_comma_is_not_made_into_two_numbers() {
    let formatted = format("formula a  = max(0,5, 1)").unwrap();
    let checked = check_all([Sources::single("a", &[], &formatted)]);
    assert_eq!(codes(&checked.diagnostics), ["decimal-comma"]);
}

#[test]
fn encodings_and_line_ends_are_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for (encode, end) in encodings.iter().flat_map(|it| ["\n", "\r\n", "\r"].map(|end| (it, end))) {
        let formatted = format_file("a.cif", &encode(&format!("// 😀{end}trait  é"))).unwrap();
        assert_eq!(formatted, encode(&format!("// 😀{end}trait é{end}")));
    }
    assert_formats(&[("\u{FEFF}tag a\ntag b\r\ntag c\r\n", "\u{FEFF}tag a\r\ntag b\r\ntag c\r\n")]);
    assert_eq!(codes(&format_file("a.cif", b"// caf\xE9").unwrap_err().0), ["encoding"]);
}

#[test]
fn the_example_packs_are_in_the_style() {
    let packs = ["village", "feud"].map(example_sources);
    assert!(rewritten(&packs, |text| format(text).unwrap()) == packs);
}

#[test]
fn careless_text_keeps_its_meaning_and_comments_and_settles_in_one_run() {
    let mut chance = Pcg32::seed_from_u64(1);
    let ink = |text: &str| text.split_whitespace().collect::<String>();
    for load in loads() {
        let careless = rewritten(&load, |text| dishevelled(text, &mut chance));
        let tidy = rewritten(&careless, |text| {
            let formatted = format(text).unwrap();
            assert_eq!(ink(&formatted), ink(text));
            assert_eq!(format(&formatted).unwrap(), formatted);
            formatted
        });
        assert!(meaning(tidy) == meaning(careless), "{} changed", load[0].location);
    }
}

#[test]
fn the_example_in_the_manual_comes_out_as_shown() {
    let page = include_str!("../../../docs/editor.md");
    let block = |fence| page.split_once(fence).unwrap().1.split_once("```").unwrap().0;
    assert_formats(&[(block("```cif untidy\n"), block("```cif tidy\n"))]);
}
