//! What a game hears.

use cif_dsl::{Input, Sources, check_all, compile};
use cif_engine::Pack;
use cif_tests::checking::{lint_last, shipped_sources};
use cif_tests::scenario::{every_way, through_a_file};

use super::*;

#[test]
fn a_translation_selects_on_gender_where_its_line_does_not() {
    let text =
        "{me.gender: man = Obrigado | woman = Obrigada}, {you.gender: man = amigo | woman = amiga}";
    every_way(&[translated(&greeting("\"Thanks\""), "pt", &[text])], 0, |world| {
        world.add_scene("inn").unwrap();
        world.set_language(Some("pt")).unwrap();
        let bea = world.find("bea").unwrap();
        world.set("gender", bea, "man").unwrap();
        assert_eq!(heard(world), ["Obrigada, amigo", "Obrigado, amiga"]);
    });
}

#[test]
fn counts_take_the_plural_forms_of_each_language() {
    let base = greeting("\"{me.coins: one = coin | other = coins}\"");
    let base = translated(&base, "pt", &["{me.coins: one = moeda | other = moedas}"]);
    let packs =
        [translated(&base, "ru", &["{me.coins: one = монета | few = монеты | many = монет}"])];
    for (language, expected) in [
        ("en-GB", ["coins", "coin", "coins", "coins", "coins"]),
        ("pt-BR", ["moeda", "moeda", "moedas", "moedas", "moedas"]),
        ("ru-RU", ["монет", "монета", "монеты", "монет", "монета"]),
    ] {
        for (count, expected) in [0.0, 1.0, 2.0, 5.0, 21.0].into_iter().zip(expected) {
            let mut world = world(&packs, language);
            for who in ["ann", "bea"] {
                world.set("coins", world.find(who).unwrap(), count).unwrap();
            }
            assert_eq!(heard(&mut world), [expected], "{count} in {language}");
        }
    }
}

#[test]
fn a_line_falls_back_to_the_wider_language_and_then_to_the_source() {
    let base = greeting("\"1 bus\"\n\"2 water\"\n\"3 hello\"");
    for (narrow, wide, wanted) in [("pt_BR", "pt", "pt-BR"), ("zh-Hant", "zh", "zh-Hant-TW")] {
        let packs =
            [translated(&translated(&base, wide, &["1 wide", "2 wide"]), narrow, &["1 narrow"])];
        assert_eq!(heard(&mut world(&packs, wanted)), ["1 narrow", "2 wide", "3 hello"]);
        assert_eq!(heard(&mut world(&packs, wide)), ["1 wide", "2 wide", "3 hello"]);
    }
}

#[test]
fn quotes_backslashes_and_line_breaks_come_back_unchanged() {
    let base = greeting(r#""Say \"a\\nb\"\n\{or\} \| C:\\""#);
    let po = updated(&base, "");
    let exported = po.rsplit("msgid").next().unwrap().strip_suffix("msgstr \"\"\n").unwrap();
    assert_eq!(
        exported,
        " \"\"\n\"Say \\\"a\\\\\\\\nb\\\"\\n\"\n\"\\\\{or\\\\} \\\\| C:\\\\\\\\\"\n"
    );
    let copied = format!("{}{exported}\"!\"\n", po.strip_suffix(" \"\"\n").unwrap());
    let packs = [with(base.clone(), "lang/pt.po", updated(&base, &copied))];
    assert_eq!(heard(&mut world(&packs, "en")), ["Say \"a\\nb\"\n{or} | C:\\"]);
    assert_eq!(heard(&mut world(&packs, "pt")), ["Say \"a\\nb\"\n{or} | C:\\!"]);
}

#[test]
fn phrases_and_rumors_are_translated_in_their_own_scope() {
    let base = pack(
        "phrase pal { \"pal\" }\nrumor rich(who: character) { \"{who} is rich\" }
         dialog greet { \"Hello, {pal}\" }
         trigger news every 1s for each a { start rumor rich(a) }",
    );
    let texts = ["amiga", "alguém é {who.gender: woman = rica | man = rico}", "{pal}, olá"];
    let mut world = world(&[translated(&base, "pt", &texts)], "pt");
    assert_eq!(heard(&mut world), ["Amiga, olá"]);
    let rumors = world.rumors(world.find_place("inn").unwrap()).unwrap();
    assert_eq!(rumors[0].text, "alguém é rica");
}

#[test]
fn the_same_seed_gives_the_same_exchanges_whenever_the_language_is_switched() {
    let rules = through_a_file(&packs_of(&[shipped_sources("market")]));
    let mut untranslated = shipped_sources("market");
    untranslated.files.retain(|(path, _)| !path.starts_with("lang/"));
    let plain = link(&packs_of(&[untranslated]));
    for seed in 0..4 {
        let play = |rules: &std::sync::Arc<_>, languages: [Option<&str>; 2]| {
            let mut world = World::new(std::sync::Arc::clone(rules), seed);
            world.add_scene("square").unwrap();
            languages.map(|language| {
                world.set_language(language).unwrap();
                talk(&mut world, 95)
            })
        };
        let wordless = |halves: &[Vec<Event>; 2]| {
            let mut events = halves.concat();
            for event in &mut events {
                if let What::Line { text, .. } = &mut event.what {
                    text.clear();
                }
            }
            events
        };
        let (english, portuguese) = (play(&plain, [None; 2]), play(&rules, [Some("pt"); 2]));
        assert_eq!(wordless(&english), wordless(&portuguese));
        assert_eq!(play(&rules, [None, Some("pt")]), [english[0].clone(), portuguese[1].clone()]);
        let pairs: Vec<_> =
            texts(english.concat()).into_iter().zip(texts(portuguese.concat())).collect();
        assert!(
            pairs.len() > 20 && pairs.iter().all(|(english, portuguese)| english != portuguese)
        );
    }
}

#[test]
fn the_shipped_translation_is_whole_and_up_to_date() {
    let update = update_on(None, &shipped_sources("market"), "pt", &[]);
    assert_eq!((update.text, update.obsolete), (None, 0));
    assert_eq!(update.coverage.translated, update.coverage.lines);
}

#[test]
fn a_language_ships_as_a_compiled_mod_of_a_compiled_base_that_changes_later() {
    let base =
        |lines: &str| Pack::decode(&Pack::encode(&compile([greeting(lines)]).unwrap())).unwrap();
    let old = base("\"Hello\" { \"Well met\" }\n\"Morning\"");
    let language_mod = Sources::single("base_pt", &["base"], "");
    let po = update_on(Some(old.clone().into()), &language_mod, "pt", &[]).text.unwrap();
    assert!(po.contains("msgctxt \"base: dialog greet, receiver speaks, normal tone\""), "{po}");
    let texts = ["Olá", "Bem-{you.gender: woman = vinda | man = vindo}", "Bom dia"];
    let language_mod = with(language_mod, "lang/pt.po", filled(&po, &texts));
    let compiled = compile::<Input>([old.into(), language_mod.into()]).unwrap().remove(1);

    let new = base("\"New\"\n\"Morning\"\n\"Hello there\" { \"Well met\" }");
    let mut world = World::new(through_a_file(&[new, vec![compiled]].concat()), 0);
    world.add_scene("inn").unwrap();
    world.set_language(Some("pt")).unwrap();
    assert_eq!(heard(&mut world), ["Bem-vinda", "Bom dia", "Hello there", "New"]);
}

#[test]
fn a_mod_translates_its_own_lines_and_those_of_its_base_when_asked() {
    let base = translated(&greeting("\"Hello\"\n\"Morning\""), "pt", &["Olá", "Bom dia"]);
    let extra = Sources::single("extra", &["base"], "extend dialog greet { \"Hey\" }");
    let run = |extra: &Sources, including: &[String]| {
        update_on(Some(base.clone().into()), extra, "pt", including)
    };
    assert_eq!(run(&extra, &[]).coverage.lines, 1);
    let po = filled(&run(&extra, &["base".into()]).text.unwrap(), &["Oi"]);
    let extra = with(extra, "lang/pt.po", po);
    let again = run(&extra, &[]);
    assert_eq!((again.text, again.coverage.lines), (None, 3));
    assert_eq!(heard(&mut world(&[base, extra], "pt")), ["Bom dia", "Hey", "Oi"]);
}

#[test]
fn lines_that_a_mod_takes_away_are_not_offered_for_translation() {
    let extra = Sources::single("extra", &["base"], "replace dialog greet { \"Hey\" }");
    let base = pack("dialog greet { \"Hello\" }\ndialog shout { \"Fire\" }");
    let po = update_on(Some(base.into()), &extra, "pt", &["base".into()]).text.unwrap();
    assert!(po.contains("Hey") && po.contains("Fire") && !po.contains("Hello"), "{po}");
}

#[test]
fn a_pack_with_no_declarations_may_read_a_private_fact_in_a_translation() {
    let base = pack("feeling fond in 0..9\ndialog greet { \"Hello\" }");
    let po = "msgctxt \"base: dialog greet\"\nmsgid \"Hello\"\nmsgstr \"{fond(you, me)} {count x here (true)}\"";
    let packs = [base, with(Sources::single("base_pt", &["base"], ""), "lang/pt.po", po)];
    assert!(!lint_last(&packs).has_errors());
    assert_eq!(heard(&mut world(&packs, "pt")), ["0 2"]);
}

#[test]
fn the_example_of_the_manual_is_what_an_update_writes_and_it_compiles() {
    let manual = include_str!("../../../../docs/translating.md");
    let block = |fence| manual.split(fence).nth(1).unwrap().split("```").next().unwrap();
    let shop = Sources::single("shop", &[], block("```cif\n"));
    let po = updated(&shop, block("```po\n"));
    assert!(po.ends_with(block("```po\n")), "{po}");
    let checked = check_all([with(shop, "lang/pt.po", po)]).lint();
    let found = checked.diagnostics.iter().filter(|it| it.code != "missing-line");
    assert_eq!(
        found.map(|it| &it.message).collect::<Vec<_>>(),
        ["`pt` has 2 of 2 lines translated (100%)"]
    );
}
