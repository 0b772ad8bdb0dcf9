//! What sources compile to.

use std::collections::BTreeSet;

use cif_dsl::symbols::Referent;
use cif_dsl::{Input, Sources, check_all, compile};
use cif_engine::pack::{Body, Expression};
use cif_engine::{Newcomer, Pack, Value, World};
use cif_tests::checking::{codes, example_sources, manual_sources};

fn pack(files: &[(&str, &str)]) -> Pack {
    let mut sources = Sources::single("a", &[], "");
    sources.files.extend(Sources::new("", files.iter().copied()).files);
    compile([sources]).unwrap().remove(0)
}

/// What the last pack's formula `answer` comes to.
fn answer(packs: &[(&str, &[&str], &str)]) -> Value {
    let sources = packs.iter().map(|(name, needs, text)| Sources::single(name, needs, text));
    let mut world = World::new(check_all(sources).into_rules().unwrap(), 0);
    let [me, you] = ["a", "b"].map(|key| world.spawn(&Newcomer::new(key, key)).unwrap());
    world.evaluate("answer", Some(me), Some(you)).unwrap()
}

fn number(value: f64) -> Value {
    Value::Number(value.into())
}

fn salts(pack: &Pack) -> BTreeSet<u64> {
    let salt =
        |it: &Expression| if let Expression::Random { salt, .. } = it { Some(*salt) } else { None };
    pack.expressions.iter().filter_map(salt).collect()
}

fn line_ids(source: &str) -> BTreeSet<u64> {
    let pack =
        pack(&[("b.cif", &format!("interaction greet {{ }}\ndialog greet {{\n{source}\n}}"))]);
    let Some(Body::Dialog { lines, .. }) = &pack.declarations[1].body else { panic!("no dialog") };
    lines.iter().map(|line| line.id).collect()
}

#[test]
fn the_examples_of_the_manual_compile_as_one_pack_and_its_mod() {
    let packs = compile(manual_sources()).unwrap();
    assert!(packs[0].declarations.len() > 60 && packs[1].declarations.len() >= 6);
}

#[test]
fn a_mod_compiles_to_the_same_bytes_against_sources_and_against_a_compiled_base() {
    for [base, feud] in [manual_sources(), ["village", "feud"].map(example_sources)] {
        let bytes = Pack::encode(&compile([base.clone(), feud.clone()]).unwrap());
        let mut shuffled = base.clone();
        shuffled.files.reverse();
        let compiled = Pack::decode(&Pack::encode(&compile([shuffled]).unwrap())).unwrap();
        assert_eq!(Pack::encode(&compile::<Input>([feud.into(), compiled.into()]).unwrap()), bytes);
    }
}

#[test]
fn operators_bind_as_in_arithmetic_and_logic() {
    for (formula, expected) in [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("10 - 3 - 2", 5.0),
        ("-2 * -(1 + 2)", 6.0),
        ("1 +\n    2", 3.0),
        ("max(1,\n    2, 3) + clamp(7, 0, 5)", 8.0),
        ("round(2.5) + round(-0.5) + floor(-0.5) + abs(-2)", 4.0),
        ("2m + 500ms", 120.5),
        ("if not 1 > 2 and true or false and false then 1 else 0", 1.0),
        ("if false then 1 else if me is not you then 2 else 3", 2.0),
    ] {
        assert_eq!(
            answer(&[("a", &[], &format!("formula answer = {formula}"))]),
            number(expected),
            "{formula}"
        );
    }
}

#[test]
fn constants_stand_wherever_a_plain_value_does() {
    let base = "constant start = 7 / 2\nconstant limit = start * 2";
    let user = "fact coins: number in 0..limit = if limit > 5 then start else 0\nformula answer = me.coins";
    assert_eq!(answer(&[("base", &[], base), ("user", &["base"], user)]), number(3.5));
}

#[test]
fn the_roles_in_a_shared_condition_are_not_those_of_its_clauses() {
    let source = "influence total {\n when not any x here (false) and count place p (true) == 0 {\n +2\n +1 for each y here when y is me\n }\n}\nformula answer = total";
    assert_eq!(answer(&[("a", &[], source)]), number(2.0));
}

#[test]
fn equal_expressions_share_one_index() {
    let once = pack(&[("b.cif", "trait kind\nformula a = me.kind * 2")]);
    let thrice = pack(&[(
        "b.cif",
        "trait kind\nformula a = me.kind * 2\nformula b = (me.kind*2)\ninfluence c = +me.kind * 2",
    )]);
    assert_eq!(once.expressions, thrice.expressions);
}

#[test]
fn every_draw_has_its_own_salt_whatever_file_it_is_in() {
    let first = "settings { wait_time = random(1, 2) }\ntrait kind, shy";
    let second =
        "settings {\n line_time = random(1, 2)\n line_time *= random(1, 2) + random(1, 2)\n}";
    let salted = salts(&pack(&[("b.cif", first), ("c.cif", second)]));
    assert_eq!(salted.len(), 6);
    assert_eq!(salts(&pack(&[("z.cif", first), ("c.cif", &second.replace(", ", ","))])), salted);
}

#[test]
fn a_line_keeps_its_id_when_it_moves_and_when_its_neighbours_change() {
    let ids = line_ids("\"Hello\" { \"Yes\" }\n[positive] \"Yes\"");
    assert_eq!(ids.len(), 3);
    assert!(
        line_ids("[positive, rude] \"Yes\"\n\"New\"\n\"Hello\" when true { \"Yes\" }")
            .is_superset(&ids)
    );
    assert_eq!(line_ids("\"Hello\"\n\"Hello\"").len(), 2);
    let reworded = line_ids("\"Good day\" { \"Yes\" }\n[positive] \"Yes\"");
    assert_eq!(reworded.intersection(&ids).count(), 2);
}

#[test]
fn unrelated_mods_keep_their_own_names_and_a_common_user_says_which() {
    let [left, right] = [1, 2].map(|value| format!("fact proud: number = {value}"));
    let user = "formula answer = me.left::proud * 10 + me.right::proud";
    assert_eq!(
        answer(&[("left", &[], &left), ("right", &[], &right), ("user", &["left", "right"], user)]),
        number(12.0)
    );
    let packs = [
        ("left", &[][..], &left[..]),
        ("right", &[], &right),
        ("user", &["left", "right"], "formula a = me.proud"),
    ];
    let errors =
        compile(packs.map(|(name, needs, text)| Sources::single(name, needs, text))).unwrap_err();
    assert_eq!(errors.0[0].help.as_deref(), Some("write `left::proud` or `right::proud`"));
}

#[test]
fn a_pack_sees_what_its_dependencies_see_and_may_hide_a_built_in_name() {
    let packs = [
        ("top", &["middle"][..], "formula answer = high + low"),
        ("middle", &["base"], ""),
        ("base", &[], "constant high = 10"),
    ];
    assert_eq!(answer(&packs), number(9.0));
    let strangers = [
        Sources::single("base", &[], "constant a = 1"),
        Sources::single("other", &[], "formula b = a"),
    ];
    assert_eq!(codes(&compile(strangers).unwrap_err().0), ["unknown-name"]);
}

#[test]
fn a_mod_can_extend_and_replace_an_enum() {
    let base = ("base", &[][..], "enum rank { serf, lord }\nfact rank: rank = lord");
    for change in ["extend enum rank { king }", "replace enum rank { lord, king }"] {
        let user = "formula answer = me.rank is lord and me.rank is not king";
        assert_eq!(
            answer(&[base, ("mod", &["base"], change), ("user", &["mod"], user)]),
            Value::Bool(true)
        );
    }
}

#[test]
fn a_shared_dependency_loads_once_and_a_circle_is_one_error() {
    let diamond = |base_needs: &[&str]| {
        let needs = [("d", &["b", "c"][..]), ("b", &["a"]), ("c", &["a"]), ("a", base_needs)];
        compile(needs.map(|(name, needs)| Sources::single(name, needs, "")))
    };
    assert_eq!(
        diamond(&[]).unwrap().iter().map(|pack| &pack.name).collect::<Vec<_>>(),
        ["a", "b", "c", "d"]
    );
    let errors = diamond(&["d"]).unwrap_err().0;
    assert_eq!(errors.len(), 1);
    assert!(errors[0].message.ends_with("`d` needs `b` needs `a` needs `d`"), "{errors:?}");
}

#[test]
fn each_use_of_a_name_leads_to_its_declaration() {
    let source = "status día\ncondition a = any x here (x.día and me.día)";
    let unit = check_all([Sources::single("a", &[], source)]).units.remove(0);
    let uses = unit.occurrences.iter().filter(|it| !it.is_declaration).map(|it| {
        let declared = match it.referent {
            Referent::Symbol(id) => unit.symbols[id].place.as_ref().unwrap().extent,
            Referent::Local(extent) => extent,
            other => panic!("{other:?}"),
        };
        (&source[it.extent.range()], declared.start)
    });
    assert_eq!(uses.collect::<Vec<_>>(), [("x", 30), ("día", 7), ("día", 7)]);
}
