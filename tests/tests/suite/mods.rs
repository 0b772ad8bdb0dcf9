//! Mods as a game meets them: compiled apart, stacked in an order, and taken away again.

use cif_dsl::{Input, Sources, check_all, compile};
use cif_engine::{Of, Pack, Rules, World};
use cif_tests::scenario::{every_way, link, packs_of, through_a_file, through_a_save};

const BASE: &str = "fact wallet: number = 5
    fact fame: number = 100
    influence price { [base] me.wallet }
    scene inn { character ann }";

fn base(version: &str, source: &str) -> Sources {
    let manifest = format!("[pack]\nname = \"base\"\nversion = \"{version}\"");
    Sources::new("", [("pack.toml", manifest.as_str()), ("base.cif", source)])
}

fn mod_of_base(name: &str, file: &str, source: &str) -> Sources {
    let manifest = format!("[pack]\nname = \"{name}\"\n[dependencies]\nbase = \"1.0\"");
    Sources::new("", [("pack.toml", manifest.as_str()), (file, source)])
}

/// As it is shipped: compiled against the first version of the base, and without it.
fn compiled_mod(name: &str, source: &str) -> Pack {
    let packs = packs_of(&[base("1.0.0", BASE), mod_of_base(name, "mod.cif", source)]);
    Pack::decode(&Pack::encode(&packs[1..])).unwrap().remove(0)
}

fn price(world: &mut World) -> f64 {
    world.add_scene("inn").unwrap();
    let ann = world.find("ann").unwrap();
    world.influence("price", ann, ann).unwrap().to_f64()
}

#[test]
fn a_compiled_mod_stacks_on_a_base_that_has_gained_renamed_and_lost_things() {
    let tax = compiled_mod("tax", "extend influence price { 2 * me.wallet\n +me.fame }");
    let updated = "trait able
        fact purse renamed from wallet: number = 7
        influence aardvark = me.able
        influence cost renamed from price { [base] me.purse\n +1000 }
        scene inn { character ann }";
    let rules = through_a_file(&[packs_of(&[base("1.3.0", updated)]).remove(0), tax]);
    assert_eq!(Vec::from_iter(rules.remarks().iter().map(|it| it.code)), ["vanished-name"]);
    let mut world = World::new(rules, 0);
    world.add_scene("inn").unwrap();
    let ann = world.find("ann").unwrap();
    assert_eq!(world.influence("cost", ann, ann).unwrap().to_f64(), 1021.0);
}

#[test]
fn a_compiled_mod_refuses_a_base_outside_its_versions() {
    let packs = [packs_of(&[base("2.0.0", BASE)]).remove(0), compiled_mod("tax", "")];
    let error = Rules::link(&packs).unwrap_err().to_string();
    assert!(error.starts_with("`tax` needs `base` ^1.0, but version 2.0.0 is loaded"), "{error}");
    let error = Rules::link(&packs[1..]).unwrap_err().to_string();
    assert!(error.starts_with("`tax` needs the pack `base`, which is not loaded"), "{error}");
}

#[test]
fn a_game_can_compile_a_mod_against_its_compiled_base() {
    let tax = mod_of_base("tax", "tax.cif", "extend influence price { +1 }");
    let packs = compile::<Input>([packs_of(&[base("1.0.0", BASE)]).into(), tax.into()]).unwrap();
    assert_eq!(price(&mut World::new(link(&packs), 0)), 6.0);
}

#[test]
fn the_later_mod_wins_whatever_its_files_are_called_and_wherever_the_base_is_listed() {
    let setting = |name, file, price: u32| {
        mod_of_base(name, file, &format!("extend influence price {{ replace [base] {price} }}"))
    };
    for [first, second] in [["00_a.cif", "zz_a.cif"], ["zz_a.cif", "00_a.cif"]] {
        let [cheap, dear] = [setting("cheap", first, 1), setting("dear", second, 9)];
        for (order, winner, expected) in
            [([&cheap, &dear], "dear", 9.0), ([&dear, &cheap], "cheap", 1.0)]
        {
            let sources = [order[0].clone(), base("1.0.0", BASE), order[1].clone()];
            every_way(&sources, 0, |world| assert_eq!(price(world), expected));
            let findings = check_all(sources).lint().diagnostics;
            let conflict = findings.iter().find(|finding| finding.code == "mod-conflict").unwrap();
            assert!(
                conflict.message.ends_with(&format!("`{winner}` wins")),
                "{}",
                conflict.message
            );
        }
    }
}

#[test]
fn two_mods_with_one_name_each_keep_their_own_through_absence_and_reordering() {
    let base = packs_of(&[base("1.0.0", BASE)]).remove(0);
    let [feud, court] = ["feud", "court"].map(|name| compiled_mod(name, "trait proud"));
    let mut world = World::new(link(&[base.clone(), feud.clone(), court.clone()]), 0);
    world.add_scene("inn").unwrap();
    let ann = Of::from(world.find("ann").unwrap());
    world.set("feud::proud", ann, 0.25).unwrap();
    world.set("court::proud", ann, -0.5).unwrap();

    let (mut world, report) =
        World::load(link(&[base.clone(), court.clone()]), &world.save()).unwrap();
    assert_eq!(report.to_string(), "orphaned: the fact `feud::proud`; 1 kept for its return");
    assert_eq!(world.get("proud", ann).unwrap().to_string(), "-0.5");
    world.set("proud", ann, 1).unwrap();

    let later = through_a_save(&through_a_save(&world)).save();
    let (world, report) = World::load(link(&[base, court, feud]), &later).unwrap();
    assert_eq!(report.to_string(), "returned: the fact `feud::proud`; 1 in force again");
    let both = ["feud::proud", "court::proud"].map(|it| world.get(it, ann).unwrap().to_string());
    assert_eq!(both, ["0.25", "1"]);
}

#[test]
fn a_pack_that_two_mods_need_acts_once() {
    let paying = format!("{BASE}\ntrigger pay on spawned {{ who.wallet += 1 }}");
    let [left, right] = ["left", "right"].map(|name| mod_of_base(name, "mod.cif", ""));
    let top = Sources::single("top", &["left", "right"], "");
    every_way(&[top, left, right, base("1.0.0", &paying)], 0, |world| {
        assert_eq!(price(world), 6.0)
    });
}
