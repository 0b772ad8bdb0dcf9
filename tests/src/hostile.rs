//! What the fuzz targets do with their input. Nothing here may panic, whatever the bytes.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use cif_dsl::{Checked, Input, Sources, check_all};
use cif_engine::pack::Type;
use cif_engine::{Newcomer, Pack, Rules, Scores, World};

use crate::checking::{manual_sources, render};
use crate::scenario::{link, packs_of, through_a_file, through_a_save};

/// Low, so that costly input runs into it quickly.
const WORK: u64 = 300_000;

/// The manual's pack, with its mod and without.
static MANUAL: LazyLock<[Arc<Rules>; 2]> = LazyLock::new(|| {
    let packs = packs_of(&manual_sources());
    [link(&packs), link(&packs[..1])]
});

/// What a line can name.
const AROUND_A_LINE: &str = r#"
    enum rank { commoner, noble }
    fact rank: rank
    fact title: text = "élan"
    fact coins: number rolled random(-2, 22)
    fact spouse: character
    feeling friendly in -10..10
    phrase echo { "ß {echo} {echo(you, me)}" }
    rumor news(who: character) { "{who} is {echo|back}" }
    interaction chat {
        roll price = round(random(0, 5))
        on opening { start rumor news(receiver) }
    }
    scene inn { character ann "Ann" }
    dialog chat {
"#;

/// A pack or a save with its checksum put right, as a forger would.
pub fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    if let Some((content, checksum)) = bytes.split_last_chunk_mut() {
        *checksum = crc32fast::hash(content).to_le_bytes();
    }
    bytes
}

/// A `.cif` file. After a byte 1 comes the file of a mod.
pub fn source(bytes: &[u8]) {
    let packs = [("base", &[][..]), ("mod", &["base"])].into_iter();
    let packs = packs.zip(bytes.splitn(2, |&byte| byte == 1)).map(|((name, needs), text)| {
        let mut sources = Sources::single(name, needs, "");
        sources.files.push(("more.cif".into(), text.into()));
        sources
    });
    lint_and_play(check_all(packs));
}

/// What stands between the quotes of a line.
pub fn template(bytes: &[u8]) {
    source(&[AROUND_A_LINE.as_bytes(), b"\"", bytes, b"\"\n}"].concat());
}

/// Formatting keeps a file sound, and a second time changes nothing.
pub fn format(bytes: &[u8]) {
    match cif_dsl::format_file("file.cif", bytes) {
        Ok(once) => assert!(cif_dsl::format_file("file.cif", &once).unwrap() == once),
        Err(errors) => _ = render(&errors.0[..1]),
    }
}

pub fn pack(bytes: &[u8]) {
    if let Ok(packs) = Pack::decode(&resealed(bytes.into())) {
        let names: Vec<_> = packs.iter().map(|pack| pack.name.as_str()).collect();
        let on_top = Sources::single("on_top", &names, "");
        check_all::<Input>([packs.clone().into(), on_top.into()]);
        lint_and_play(check_all([packs]));
    }
}

pub fn save(bytes: &[u8]) {
    let bytes = resealed(bytes.into());
    if let Ok((mut world, report)) = World::load(MANUAL[0].clone(), &bytes) {
        World::inspect(&bytes).unwrap();
        report.to_string();
        play(&mut world);
        world.reload(MANUAL[1].clone());
        play(&mut world);
    }
}

fn lint_and_play(checked: Checked) {
    let checked = checked.lint();
    render(&checked.diagnostics[..checked.diagnostics.len().min(8)]);
    checked.diagnostics.iter().for_each(|finding| drop(finding.to_json()));
    if let Ok(packs) = checked.into_packs() {
        let rules = through_a_file(&packs);
        let mut world = World::new(rules.clone(), 0);
        world.set_work_limit(WORK);
        for scene in rules.scenes.keys().take(3) {
            _ = world.add_scene(rules.names.label(*scene));
        }
        play(&mut world);
        world.reload(MANUAL[1].clone());
        world.reload(rules);
        through_a_save(&world);
    }
}

/// A little of everything that a game does. Calls may be refused, but the world must stay one that
/// can be saved, and go on from that save as it would have anyway.
pub fn play(world: &mut World) {
    let rules = world.rules().clone();
    world.set_work_limit(WORK);
    _ = world.add_place("road", "Road");
    let places: Vec<_> = world.places().map(|place| place.id).collect();
    for key in ["hero", "guest", "extra"] {
        let newcomer = Newcomer { is_player: key == "hero", ..Newcomer::new(key, key) };
        _ = world.spawn(&newcomer.at(places[0]));
    }
    let people: Vec<_> = world.characters().map(|who| who.id).take(6).collect();
    let (Some(&me), Some(&you)) = (people.first(), people.last()) else { return };
    for (&event, parameters) in rules.events.iter().take(12) {
        let arguments =
            parameters.iter().zip(people.iter().cycle()).map(|(it, &who)| match it.ty {
                Type::Bool => true.into(),
                Type::Number => 1e9.into(),
                Type::Character => who.into(),
                Type::Place => places[0].into(),
                ty => rules.values_of(ty).next().map_or("text", |it| rules.names.label(it)).into(),
            });
        _ = world.report(rules.names.label(event), &Vec::from_iter(arguments));
    }
    for &rule in rules.formulas.keys().chain(rules.phrases.keys()) {
        _ = world.evaluate(rules.names.label(rule), Some(me), Some(you));
    }
    _ = world.score_pairs(places[0], &mut Scores::default());
    _ = world.explain_pair(me, you, None);
    for pair in people.chunks_exact(2) {
        if let Some(offer) = world.offers(pair[1], pair[0]).unwrap_or_default().last() {
            _ = world.start_exchange(offer.proposal());
        }
    }
    _ = world.advance(Duration::from_secs(2));

    let mut twin = through_a_save(world);
    twin.set_work_limit(WORK);
    let [events, twins] = [&mut *world, &mut twin].map(|world| {
        for _ in 0..3 {
            _ = world.advance(Duration::from_secs(3));
            world.prompt().into_iter().for_each(|_| _ = world.choose(0));
        }
        _ = world.move_to(you, places.last().copied());
        _ = world.advance_calendar(Duration::from_secs(60));
        _ = (world.rumors(places[0]), world.memories(me), world.emotions(me), world.kill(me));
        Vec::from_iter(world.events())
    });
    assert_eq!(events, twins);
}
