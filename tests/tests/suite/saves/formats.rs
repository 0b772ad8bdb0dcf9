//! The files themselves: fixtures, and what is refused.

use cif_engine::{FormatError, Number, Pack, Value, What, World};
use cif_tests::scenario::{link, rules_of, talk};

const PACK: &[u8] = include_bytes!("../../../fixtures/format-1.cifpack");
const SAVE: &[u8] = include_bytes!("../../../fixtures/format-1.cifsave");
const ADVICE: &str = "a fixture no longer opens, so its format has changed: see docs/formats.md. \
    If that format was never released, run `cargo run -p cif-tests --example fixtures`";

#[test]
fn the_fixtures_open_and_play_on() {
    let packs = Pack::decode(PACK).expect(ADVICE);
    assert!(Pack::encode(&packs) == PACK, "{ADVICE}");
    let (mut world, report) = World::load(link(&packs), SAVE).expect(ADVICE);
    assert_eq!(report.to_string(), "returned: the fact `feud::proud`; 4 in force again");

    let [brid, dorn] = ["brid", "dorn"].map(|key| world.find(key).unwrap());
    assert_eq!(world.talk_time().as_secs(), 120);
    assert_eq!(world.who(brid).unwrap().to_string(), "Bríd");
    assert_eq!(world.get("rank", brid), Ok(Value::Text("noble".into())));
    assert_eq!(world.get("proud", brid), Ok(Value::Number(Number::from(0.625))));
    assert_eq!(world.get("owes", (dorn, brid)), Ok(Value::Number(Number::from(12.5))));
    let rumors = world.rumors(world.find_place("mill").unwrap()).unwrap();
    assert_eq!(rumors[0].text, "Dorn has put The Green Man to the torch");
    let events = talk(&mut world, 60);
    assert!(events.iter().any(|event| event.t <= 120_000), "untaken events are kept");
    assert!(events.iter().any(|it| it.t > 120_000 && matches!(it.what, What::Line { .. })));
}

#[test]
fn a_save_that_is_cut_or_altered_anywhere_is_refused() {
    let rules = rules_of("trait kind\nscene inn { character ann }");
    let mut world = World::new(rules.clone(), 0);
    world.add_scene("inn").unwrap();
    let save = world.save();
    for at in 0..save.len() {
        let mut altered = save.clone();
        altered[at] ^= 0x10;
        let expected =
            if at < 8 { FormatError::WrongKind("save") } else { FormatError::Checksum("save") };
        for bytes in [&save[..at], &altered] {
            assert_eq!(World::load(rules.clone(), bytes).unwrap_err(), expected);
        }
    }
    assert_eq!(World::load(rules, PACK).unwrap_err().to_string(), "this is not a cif save");
}

#[test]
fn a_save_of_a_later_format_is_refused_as_such() {
    let mut later = SAVE.to_vec();
    later[8] = 2;
    assert_eq!(
        World::load(rules_of(""), &cif_tests::hostile::resealed(later)).unwrap_err().to_string(),
        "this save has format 2, but this version of cif reads format 1"
    );
}

#[test]
fn a_save_reads_as_json_without_its_packs() {
    let json = World::inspect(SAVE).expect(ADVICE);
    let characters = json["characters"].as_array().unwrap();
    let brid = characters.iter().find(|character| character["id"] == "brid").unwrap();
    assert_eq!(brid["place"], "inn");
    assert_eq!(brid["facts"]["manual::rank"], "manual::rank.noble");
    assert_eq!(brid["facts"]["feud::proud (orphaned)"], 0.625);
    assert_eq!(json["clock"]["talk"], 120_000);
    assert_eq!(json["places"][1]["rumors"][0]["arguments"], serde_json::json!(["dorn", "inn"]));
}
