//! What a `test` block cannot show: effects that wait for a game, and rules that never end.

use cif_dsl::Sources;
use cif_engine::{Input, Value, What};
use cif_tests::scenario::{every_way, talk};

#[test]
fn two_mods_whose_handlers_undo_each_other_are_stopped_and_named() {
    let base = "fact open: global bool\nevent opened\nevent closed\nscene inn { character ann }
        trigger morning every 1s { emit opened }";
    let sources = [
        Sources::single("base", &[], base),
        Sources::single(
            "curfew",
            &["base"],
            "trigger shut on opened { open = false\n emit closed }",
        ),
        Sources::single(
            "revel",
            &["base"],
            "trigger force on closed { open = true\n emit opened }",
        ),
    ];
    every_way(&sources, 0, |world| {
        world.add_scene("inn").unwrap();
        let overrun = talk(world, 1).into_iter().find_map(|event| match event.what {
            What::Overrun { rules, .. } => Some(rules),
            _ => None,
        });
        let named: Vec<_> =
            overrun.unwrap().into_iter().map(|(rule, at)| format!("{rule} {at}")).collect();
        for rule in ["shut curfew/", "force revel/"] {
            assert!(named.iter().any(|it| it.starts_with(rule)), "{named:?}");
        }
        assert_eq!(world.talk_time().as_secs(), 1);
    });
}

#[test]
fn effects_on_a_game_fact_wait_for_the_game_and_never_spend_a_coin_twice() {
    let source = "game fact gold: number in 0..100 = 10\nevent pay(a: character, b: character)
        trigger paying on pay { transfer 7 from a.gold to b.gold }
        scene inn { character ann\n character bo }";
    every_way(&[Sources::single("base", &[], source)], 0, |world| {
        world.add_scene("inn").unwrap();
        for _ in 0..3 {
            world.report("pay", &[Input::Text("ann"), Input::Text("bo")]).unwrap();
        }
        let asked = world.events().filter_map(|event| match event.what {
            What::Effect(change) => Some(format!("{} {}", change.subjects[0], change.to)),
            _ => None,
        });
        assert_eq!(asked.collect::<Vec<_>>(), ["ann 3", "bo 17", "ann 0", "bo 20"]);
        let ann = world.find("ann").unwrap();
        assert_eq!(world.get("gold", ann), Ok(Value::Number(10.into())));
    });
}
