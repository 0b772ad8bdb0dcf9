//! Plants one kind of mistake in every declaration of the shipped pack that can take it, and counts
//! how many of them lint finds in that declaration.

use cif_dsl::syntax::{Body, Declaration, Keyword};
use cif_dsl::{Extent, Sources, Unit, check_all};
use cif_tests::checking::{render, shipped_sources};
use regex_lite::Regex;

/// In declarations of these kinds, the first match of a pattern is replaced.
struct Mistake {
    name: &'static str,
    kinds: &'static [Keyword],
    pattern: &'static str,
    replacement: &'static str,
    /// Replace every match, not just the first.
    everywhere: bool,
    codes: &'static [&'static str],
}

const fn mistake(
    (name, kinds): (&'static str, &'static [Keyword]),
    (pattern, replacement): (&'static str, &'static str),
    codes: &'static [&'static str],
) -> Mistake {
    Mistake { name, kinds, pattern, replacement, everywhere: false, codes }
}

const RULES: &[Keyword] = &[
    Keyword::Influence,
    Keyword::Interaction,
    Keyword::Condition,
    Keyword::Trigger,
    Keyword::Phrase,
];
const SCORES: &[Keyword] = &[Keyword::Influence, Keyword::Interaction];
const INFLUENCES: &[Keyword] = &[Keyword::Influence];
const INTERACTIONS: &[Keyword] = &[Keyword::Interaction];
const DIALOGS: &[Keyword] = &[Keyword::Dialog];
const TRIGGERS: &[Keyword] = &[Keyword::Trigger];
const DECIDED: &[&str] = &["never-true", "always-true"];
const SIGNED_CLAUSE: &str = r"(?m)^( +)\+([\d.]+(?: when .*)?)$";

const MISTAKES: [Mistake; 16] = [
    mistake(
        ("a bound that is far too large", RULES),
        (r"( [<>]=? -?)(\d)", "${1}10000$2"),
        DECIDED,
    ),
    mistake(
        ("`and` for `or`", RULES),
        (r"(intent is \w+) or (intent is \w+)", "$1 and $2"),
        DECIDED,
    ),
    mistake(
        ("a test beside its opposite", SCORES),
        (r"(?m)^( +[+-][\d.]+ when) (.*)$", "$1 ($2) and not ($2)"),
        DECIDED,
    ),
    mistake(
        ("requirements at odds", INTERACTIONS),
        (r"(?m)^ +requires (.*)$", "$0\nrequires not ($1)"),
        &["never-offered"],
    ),
    mistake(
        ("thresholds off the scale", INTERACTIONS),
        (r"thresholds \S+", "thresholds -100..100"),
        &["unreachable-outcome"],
    ),
    mistake(("a clause pasted twice", SCORES), (SIGNED_CLAUSE, "$0\n$0"), &["duplicate-clause"]),
    mistake(
        ("a clause and its negative", SCORES),
        (SIGNED_CLAUSE, "$0\n$1-$2"),
        &["cancelling-clauses"],
    ),
    Mistake {
        everywhere: true,
        ..mistake(
            ("an outcome left unanswered", DIALOGS),
            (r"\[neutral", "[negative"),
            &["missing-line"],
        )
    },
    mistake(
        ("an answer after another outcome", DIALOGS),
        (r#"(\[positive\] ".*" \{\s+)""#, "$1[negative] \""),
        &["never-said"],
    ),
    mistake(("a feeling for a belief", SCORES), (r"believed ", ""), &["private-fact"]),
    mistake(
        ("a role too many", TRIGGERS),
        (r"for each ((?:other )?\w+(?: here)?) when", "for each $1, extra here when"),
        &["lone-role"],
    ),
    mistake(("a trait as divisor", INFLUENCES), (r"/ [\d.]+", "/ me.charm"), &["zero-divisor"]),
    mistake(
        ("a handler that moves whoever arrives", TRIGGERS),
        (r"on arrived.*\{\n", "${0}move who to place\n"),
        &["trigger-loop"],
    ),
    mistake(
        ("three roles over the room", INFLUENCES),
        (SIGNED_CLAUSE, "$1+1 for each p here, q here, r here when p.charm < q.charm + r.charm"),
        &["costly-rule"],
    ),
    mistake(
        ("a copy under another name", INFLUENCES),
        (r"(?s)^influence (\w+)(.*)", "$0\ninfluence ${1}_copy$2"),
        &["unused"],
    ),
    mistake(
        ("a write to a new fact", TRIGGERS),
        (
            r"(?s)^trigger (\w+)( after exchange[^\n]*\{\n)(.*)",
            "trigger $1${2}initiator.did_$1 = true\n$3\nstatus did_$1",
        ),
        &["never-read"],
    ),
];

/// The declarations of a file. Those inside a culture stand for it.
fn leaves(declarations: &[Declaration]) -> Vec<(&Declaration, bool)> {
    let leaves = declarations.iter().flat_map(|declaration| match &declaration.body {
        Body::Culture(inner) => inner.iter().map(|it| (it, true)).collect(),
        _ => vec![(declaration, false)],
    });
    leaves.collect()
}

/// The pack with the mistake in it, and where that was planted.
fn plant(mistake: &Mistake, clean: &Unit) -> (Sources, Vec<(String, Extent)>) {
    let pattern = Regex::new(mistake.pattern).unwrap();
    let (mut sources, mut planted) = (Sources::single("planted", &[], ""), Vec::new());
    for file in &clean.files {
        let (old, mut new, mut copied) = (file.source.text(), String::new(), 0);
        for (declaration, is_in_culture) in leaves(&file.declarations) {
            // A culture's lines only add to the general ones, and a culture declares no state.
            let can_take = !is_in_culture
                || !matches!(declaration.keyword, Keyword::Dialog | Keyword::Trigger);
            let text = &old[declaration.extent.range()];
            if can_take && mistake.kinds.contains(&declaration.keyword) && pattern.is_match(text) {
                new += &old[copied..declaration.extent.start];
                let changed =
                    pattern.replacen(text, usize::from(!mistake.everywhere), mistake.replacement);
                planted.push((file.source.path.clone(), Extent::of(new.len(), &changed)));
                (new, copied) = (new + &changed, declaration.extent.end);
            }
        }
        let text = (new + &old[copied..]).replace("// allow(", "// (");
        sources.files.push((file.source.path.clone(), text.into()));
    }
    (sources, planted)
}

#[test]
fn lint_finds_nine_in_ten_mistakes_planted_in_the_shipped_pack() {
    let clean = check_all([shipped_sources(cif_content::DEFAULT)]).units.remove(0);
    let (mut all_planted, mut all_found) = (0, 0);
    for mistake in &MISTAKES {
        let (sources, planted) = plant(mistake, &clean);
        let checked = check_all([sources]).lint();
        assert!(!checked.has_errors(), "{}: {}", mistake.name, render(&checked.diagnostics));
        let findings = checked.diagnostics.iter().filter(|it| mistake.codes.contains(&it.code));
        let places: Vec<_> = findings.filter_map(|it| it.place.as_ref()).collect();
        let is_found = |(path, extent): &&(String, Extent)| {
            places.iter().any(|place| place.file.path == *path && extent.contains(place.extent))
        };
        let found = planted.iter().filter(is_found).count();
        println!("{found:3} of {:3}: {}", planted.len(), mistake.name);
        assert!(found > 0, "{}", mistake.name);
        (all_planted, all_found) = (all_planted + planted.len(), all_found + found);
    }
    println!("{all_found} of {all_planted}");
    assert!(all_planted >= 100 && all_found * 10 >= all_planted * 9);
}
