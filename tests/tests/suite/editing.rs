//! Completion, hover and navigation, as an editor asks for them. `§` marks the cursor.

use cif_dsl::editor::{Description, Target, View, complete, outline};
use cif_dsl::syntax::Keyword;
use cif_dsl::{Checked, FUNCTIONS, PROPERTIES, Sources};
use cif_engine::pack::Setting;
use cif_tests::checking::{lint_last, manual_sources};

/// A mod of the manual's pack with this text, and the cursor's offset in it.
fn checked(marked: &str) -> (Checked, String, usize) {
    let ([manual, _], text) = (manual_sources(), marked.replace('§', ""));
    let checked = lint_last(&[manual, Sources::single("own", &["manual"], &text)]);
    (checked, text, marked.find('§').unwrap_or(0))
}

fn own(checked: &Checked) -> View<'_> {
    View::of(checked, "own.cif".as_ref()).unwrap()
}

fn hover(marked: &str) -> Option<Description> {
    let (checked, _, at) = checked(marked);
    own(&checked).describe(own(&checked).word(at)?)
}

/// The lines on which the file mentions the name at the cursor, with `?` where that is unsure.
fn mentions(marked: &str) -> String {
    let (checked, _, at) = checked(marked);
    let view = own(&checked);
    let found = view.mentions(&view.target(view.word(at).unwrap()).unwrap());
    let lines = found.iter().map(|it| {
        let line = it.place.file.position(it.place.extent.start).0;
        format!("{line}{}", if it.is_certain { "" } else { "?" })
    });
    lines.collect::<Vec<_>>().join(" ")
}

#[test]
fn completion_offers_what_fits_the_place() {
    let (checked, ..) = checked("");
    for (marked, offered, withheld) in [
        ("§", "trait interaction extend", "me kind"),
        ("trait §", "", "kind me"),
        ("extend influence §", "goodwill", "greet single"),
        ("dialog §", "greet toast", "goodwill"),
        ("fact a: §", "number rank directed", "kind"),
        ("fact a: rank = §", "noble", "hill"),
        ("influence a = me.§", "kind coins rage energy", "unrest friendly interest"),
        ("influence a = me.spouse.place.§", "unrest", "kind"),
        ("influence a = rumor.§", "interest liar", "kind"),
        ("influence a = 0.§", "", "kind me"),
        ("influence a = fri§", "friendly", "dating"),
        ("influence a = manual::§", "goodwill", "me max"),
        ("influence a = §", "me you goodwill friendly festival max", "kind daytime hearer"),
        ("influence a {\n    +1 §", "when and", "me goodwill"),
        ("influence a {\n    +1 when me.angry and\n        §", "me single", "when"),
        ("influence a {\n    +1 when intent is §", "warm hostile", "noble me"),
        ("influence a {\n    +1 when you.rank is not §", "noble", "warm"),
        ("influence a {\n    +1 when this is tagged §", "kindly", "greet"),
        ("influence a {\n    +1 when me wants §", "respect", "kindly"),
        ("influence a {\n    friendly(me, §) for each other pal here\n}", "pal", ""),
        ("condition a = any pal (dating(me, §", "pal", ""),
        ("condition a = any pal (dating(me, pal)) and §", "me", "pal"),
        ("condition a = was (me.angry) §", "within ever", "and"),
        ("influence a = times(§", "greet this anything", "me"),
        ("influence a = times(this, §", "by last", "me"),
        ("influence a = times(this, by me, outcome §", "negative", "warm"),
        ("extend influence goodwill { remove [§", "temper", "repetition"),
        ("interaction a {\n    §", "requires thresholds", "trait me"),
        ("interaction a {\n    on §", "opening finish", "raid"),
        (
            "interaction a {\n    roll tip = 1\n    on reply { receiver.coins += §",
            "tip outcome",
            "me",
        ),
        ("trigger a on §", "raid arrived hearing", "burning"),
        ("trigger a on raid {\n    §", "raider village emit dating", "me initiator"),
        ("trigger a on raid {\n    village.§", "unrest", "kind"),
        ("trigger a on hearing burning when §", "hearer raider", "me"),
        ("trigger a on raid {\n    let heir = raider.rank\n    if heir is §", "noble", "me"),
        ("trigger a on raid {\n    if true { let b = 1 }\n    start rumor §", "burning", "raid"),
        ("dialog treat {\n    \"Bríd, {§}\"\n}", "you price daytime", ""),
        ("dialog treat {\n    \"{you.rank: §", "noble other", "you"),
        ("dialog treat {\n    \"{you} §\"\n}", "", "you"),
        ("dialog treat {\n    \"\\{§", "", "you"),
        ("dialog treat {\n    [§", "rude positive", "you"),
        ("dialog grumble {\n    \"Hm.\" when §", "foe me", "price"),
        (
            "scene a {\n    include inn\n    place b { character eda }\n    dating(§",
            "ansel eda",
            "me",
        ),
        ("scene a { character b { kind = 1, §", "coins culture", "friendly"),
        ("scene a { character b { culture = §", "hill", "noble"),
        ("emotion a {\n    power §", "high open", "me"),
        ("goal a {\n    served by greet, §", "treat", "me"),
        ("settings {\n    §", "energy_gain", "me"),
        ("settings {\n    emotion_time = §", "intensity me", "you"),
        ("test \"a\" {\n    scene inn\n    ansel does §", "greet", "me"),
        ("test \"a\" {\n    scene inn\n    expect §", "brid outcome said", "me"),
        ("influence a {\ninfluence b {\n    // me.§", "", "kind"),
    ] {
        let found = complete(&checked, &marked.replace('§', ""), marked.find('§').unwrap());
        let labels: Vec<_> = found.items.iter().map(|item| item.label.as_str()).collect();
        let fits = offered.split_whitespace().all(|word| labels.contains(&word))
            && !withheld.split_whitespace().any(|word| labels.contains(&word));
        assert!(fits, "{marked}\ngot {labels:?}");
    }
}

#[test]
fn hover_gives_the_declaration_its_comment_its_type_and_its_range() {
    let liked = hover("influence a = is_§liked").unwrap();
    assert_eq!(liked.code, "influence is_liked = believed friendly(you, me) / 2");
    assert_eq!(liked.doc, "Goes by what I think they feel, which may be wrong.");
    for (marked, detail) in [
        ("influence a = is_§liked", "an influence · a number in -5..5"),
        (
            "influence a = me.coins§",
            "a fact · a number in 0..1000 · read as me.coins · from manual",
        ),
        ("influence a = §close", "the number 3"),
        ("condition a = intent is §hostile", "an intent"),
        ("trigger a on raid { §village.unrest = 1 }", "a place"),
        ("trigger a on raid {\nlet b = 1 + 1\nvillage.unrest = §b\n}", "a number"),
        (
            "influence a {\n    +1 when §friendly(me, you) >\n}",
            "a feeling · a number in -10..10 · private",
        ),
        ("phrase a { \"😀 {me.§kind}\" }", "a trait"),
    ] {
        let found = hover(marked).unwrap().detail;
        assert!(found.contains(detail), "{marked}: {found}");
    }
    assert!(hover("phrase a { \"be §kind\" }").is_none() && hover("// §me").is_none());
}

#[test]
fn the_words_of_the_language_are_explained() {
    use strum::{VariantArray, VariantNames};
    let settings = Setting::VARIANTS.iter().map(ToString::to_string);
    let others = Keyword::VARIANTS
        .iter()
        .copied()
        .chain(FUNCTIONS.map(|it| it.0))
        .chain(PROPERTIES.map(|it| it.0));
    let words: Vec<_> = settings.chain(others.map(String::from)).collect();
    let (checked, text, _) = checked(&words.join("\n"));
    for (line, _) in text.match_indices('\n').chain([(text.len(), "")]) {
        let word = own(&checked).word(line).unwrap();
        assert!(
            own(&checked).describe(word).is_some_and(|it| !it.doc.is_empty()),
            "{}",
            &text[word.range()]
        );
    }
}

#[test]
fn references_follow_meaning_and_not_spelling() {
    for (marked, lines) in [
        ("trait §odd\nintent odd\ninfluence a = me.odd\ncondition b = intent is odd // odd", "1 3"),
        ("condition a = any x here (\n§x.angry)\ncondition b = any x here (x.angry)", "1 2"),
        (
            "event e(§who: character)\ntrigger a on e { who.angry = true }\ntrigger b on dying { who.angry = true }",
            "1 2",
        ),
        ("interaction a { roll §tip = 1 }\ndialog a { \"a tip of {tip}\" }", "1 2"),
        ("scene §a { character b }\nscene c {\ninclude a\nplace d\nroad a, d\n}", "1 3 5"),
        ("scene a { character §b }\ntest \"t\" {\nscene a\nexpect b.angry\n}", "1 4"),
        (
            "test \"t\" {\nscene { character b }\nexpect §b.angry\n}\ntest \"u\" {\nscene { character b }\nexpect b.angry\n}",
            "2 3",
        ),
    ] {
        assert_eq!(mentions(marked), lines, "{marked}");
    }
}

#[test]
fn names_are_followed_into_and_out_of_code_that_does_not_parse() {
    assert_eq!(mentions("trait §odd\ninfluence a {\n    me.odd *\n    odd odd\n}"), "1 3 4? 4?");
    let (checked, _, at) = checked("influence a {\n    1 +\n}\ninfluence b = §a");
    let target = own(&checked).target(own(&checked).word(at).unwrap());
    assert!(matches!(target, Some(Target::Declared(place)) if place.extent.start == 10));
}

#[test]
fn the_outline_lists_declarations_whether_they_parse_or_not() {
    let (checked, text, _) = checked(
        "trait a, b\nextend influence c {\n    1 +\n}\n\nenum d { e }\nsettings {}\ntest \"f\" {}",
    );
    let shown = outline(own(&checked).file())
        .into_iter()
        .map(|it| format!("{} {} {}", it.keywords, &text[it.name.range()], it.children.len()));
    let expected = [
        "trait a 0",
        "trait b 0",
        "extend influence c 0",
        "enum d 1",
        "settings settings 0",
        "test \"f\" 0",
    ];
    assert_eq!(shown.collect::<Vec<_>>(), expected);
}

#[test]
fn every_offset_of_half_written_text_gets_an_answer() {
    let whole = "trigger é on raid { pick x here { x.coins += max(1, 2) } }\n}\n\
                 dialog greet { [rude] \"😀 {you.rank: noble = \\\" | other = 你}\" when a::b }\n";
    for (cut, _) in whole.char_indices() {
        let checked = cif_dsl::check_all([Sources::single("own", &[], &whole[..cut])]);
        let (view, text) = (own(&checked), &whole[..cut]);
        assert!(outline(view.file()).iter().all(|heading| heading.whole.contains(heading.name)));
        for (at, _) in text.char_indices().chain([(cut, ' ')]) {
            assert!(complete(&checked, text, at).typed.end <= at);
            let word = view.word(at).inspect(|&word| drop(view.describe(word)));
            let found =
                word.and_then(|word| view.target(word)).map(|target| view.mentions(&target));
            assert!(found.is_none_or(|found| !found.is_empty()));
        }
    }
}
