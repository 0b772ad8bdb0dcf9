//! Equations 4.1 to 4.13 of Filipe Silveira's thesis, each held to its value or distribution.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use cif_dsl::Sources;
use cif_engine::{CharacterId, Proposal, Rules, Tone, What};

use super::{RULES, Room, person, with_mod};

const INTENTS: [&str; 5] = ["neutral", "positive", "negative", "romantic", "embellish"];

/// Lets the tests read energy, and gives them lines whose tones and intensities are known.
static PROBED: LazyLock<Arc<Rules>> = LazyLock::new(|| {
    let probe = r#"
        formula energy_now = me.energy
        interaction probe { initiator { +3 } }
        dialog probe {
            [rude] "1"
            [rude, intensity 2] "2"
            [rude, intensity 3] "3"
            "1"
            [intensity 2] "2"
            [intensity 3] "3"
            [cordial] "1"
            [cordial, intensity 2] "2"
            [cordial, intensity 3] "3"
        }
    "#;
    with_mod(Sources::single("probe", &["bannerlord"], probe))
});

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}

fn share<T>(sample: &[T], test: impl Fn(&T) -> bool) -> f64 {
    sample.iter().filter(|&item| test(item)).count() as f64 / sample.len() as f64
}

/// Someone with these traits, alone with the player, who starts nothing.
fn subject(
    rules: &Arc<Rules>,
    seed: u64,
    traits: &[(&str, f64)],
) -> (Room, CharacterId, CharacterId) {
    let mut room = Room::new(rules, seed);
    let (me, you) = room.pair(person("me", traits), person("you", &[]).as_player());
    (room, me, you)
}

fn value(formula: &str, traits: &[(&str, f64)]) -> f64 {
    let (mut room, me, you) = subject(&RULES, 0, traits);
    room.number(formula, me, you)
}

/// The energy after each tick, up to the one on which they approach.
fn energies(traits: &[(&str, f64)]) -> Vec<f64> {
    let (mut room, me, you) = subject(&PROBED, 0, traits);
    let mut energies = Vec::new();
    while room.world.exchange_of(me).is_none() {
        energies.push(room.number("energy_now", me, you));
        room.world.advance(Duration::from_millis(100)).unwrap();
    }
    energies
}

#[track_caller]
fn assert_intents(room: &mut Room, me: CharacterId, expected: [f64; 5]) {
    let drawn: Vec<_> =
        (0..1500).map(|draw| room.world.inclination(me, draw).unwrap().unwrap().intent).collect();
    for (intent, expected) in INTENTS.into_iter().zip(expected) {
        assert_near(share(&drawn, |it| &**it == intent), expected, 0.035);
    }
}

/// The tone and the intensity of the probe's opener, in many worlds.
fn openers(traits: &[(&str, f64)]) -> Vec<(Tone, String)> {
    let opener = |seed| {
        let (mut room, me, you) = subject(&PROBED, seed, traits);
        room.world.start_exchange(Proposal::new(me, you, "probe")).unwrap();
        room.world.advance_quietly(Duration::from_millis(1200)).unwrap();
        room.world.events().find_map(|event| match event.what {
            What::Line { tone, text, .. } => Some((tone, text)),
            _ => None,
        })
    };
    (0..1000).map(|seed| opener(seed).unwrap()).collect()
}

#[test]
fn equation_4_1_sets_the_energy_at_which_someone_acts() {
    let traits = [("annoying", 0.5), ("calculating", -1.0), ("curious", 0.5)];
    let threshold = 0.5 - 0.08 * 0.5 - 0.06 - 0.06 * 0.5;
    assert_near(value("threshold_to_act", &[]), 0.5, 0.0);
    assert_near(value("threshold_to_act", &traits), threshold, 1e-9);
    let last = energies(&traits).pop().unwrap();
    assert!(last < threshold && last > threshold - 0.013, "acted after {last}");
}

#[test]
fn equation_4_2_fills_the_average_character_in_five_seconds() {
    let traits = [("stubborn", 1.0), ("calculating", 0.5), ("curious", 0.2), ("shy", 0.4)];
    assert_near(value("pace", &traits), 0.01 - 0.001 - 0.0005 + 0.0002 - 0.002, 1e-9);
    assert_near(energies(&[]).len() as f64, 50.0, 2.0);
}

#[test]
fn equation_4_3_varies_each_gain_evenly_by_a_tenth() {
    let energies = energies(&[("shy", 0.5), ("calculating", 1.0)]);
    let noise: Vec<_> = energies.windows(2).map(|pair| (pair[1] - pair[0]) / 0.0065).collect();
    // Energy has four decimals, which is a hundredth of this pace.
    assert_near(share(&noise, |it| (0.89..=1.11).contains(it)), 1.0, 0.0);
    for edge in [0.95, 1.0, 1.05] {
        assert_near(share(&noise, |&it| it < edge), (edge - 0.9) / 0.2, 0.15);
    }
}

#[test]
fn equation_4_4_rises_with_annoying_and_falls_with_careful_and_calculating() {
    assert_near(value("impulsiveness", &[("annoying", 1.0)]), 0.65, 1e-9);
    assert_near(value("impulsiveness", &[("careful", 1.0), ("calculating", 0.4)]), 0.19, 1e-9);
    let wholly_deliberate = [("annoying", -1.0), ("careful", 1.0), ("calculating", 1.0)];
    assert_near(value("impulsiveness", &wholly_deliberate), 0.0, 0.0);
}

#[test]
fn equations_4_6_and_4_7_give_each_intent_its_strength() {
    let traits = [("kind", 1.0), ("helpful", -0.5), ("charm", 0.5), ("shy", 1.0), ("liar", -1.0)];
    let strengths = [0.54, 0.22, 0.08, 0.11, 0.05];
    for (intent, strength) in INTENTS.into_iter().zip(strengths) {
        assert_near(value(&format!("{intent}_strength"), &traits), strength, 1e-9);
    }
}

#[test]
fn equation_4_5_mixes_the_softmax_of_strengths_with_the_feelings() {
    let (mut room, me, you) = subject(&RULES, 0, &[("annoying", 1.0), ("kind", 1.0)]);
    room.world.set("admiration", (me, you), 5).unwrap();
    let weights = INTENTS.map(|it| (room.number(&format!("{it}_strength"), me, you) / 0.2).exp());
    let by_feelings = [0.3, 0.0, 0.0, 0.0, 0.7];
    let total: f64 = weights.iter().sum();
    let expected = std::array::from_fn(|at| 0.65 * weights[at] / total + 0.35 * by_feelings[at]);
    assert_intents(&mut room, me, expected);
}

#[test]
fn equations_4_8_and_4_9_share_seven_tenths_by_the_size_of_each_feeling() {
    let deliberate = [("annoying", -1.0), ("careful", 1.0), ("calculating", 1.0)];
    let (mut room, me, you) = subject(&RULES, 0, &deliberate);
    assert_intents(&mut room, me, [1.0, 0.0, 0.0, 0.0, 0.0]);
    for (feeling, size) in [("friendly", -4), ("romantic", 2), ("admiration", -1)] {
        room.world.set(feeling, (me, you), size).unwrap();
    }
    assert_near(room.number("total_feeling", me, you), 7.0, 0.0);
    assert_intents(&mut room, me, [0.3, 0.0, 0.4, 0.2, 0.1]);
    room.world.set("friendly", (me, you), 4).unwrap();
    assert_near(room.number("positive_share", me, you), 0.4, 1e-9);
    assert_near(room.number("negative_share", me, you), 0.0, 0.0);
}

#[test]
fn equation_4_10_adds_own_cultural_and_general_rules_and_the_best_wins() {
    let (mut room, me, you) = subject(&RULES, 0, &[("kind", 0.8)]);
    room.world.set("culture", me, "aserai").unwrap();
    let offers = room.world.offers(me, you).unwrap();
    let compliment = offers.iter().find(|offer| &*offer.interaction == "compliment").unwrap();
    let own = 2.5 + room.number("warm_hearted", me, you) / 2.0;
    let (cultural, general) = (0.75, 0.75 * 0.8);
    let commitment = 1.0;
    assert_near(compliment.score.to_f64(), own + cultural + general + commitment, 1e-9);

    for draw in 0..40 {
        let chosen = room.world.inclination(me, draw).unwrap().unwrap();
        let best = offers.iter().find(|offer| offer.intent == chosen.intent).unwrap();
        assert_eq!(chosen.score, best.score);
    }
}

#[test]
fn equations_4_11_and_4_12_shift_an_even_draw_of_tone() {
    let guarded = [("calculating", 1.0), ("careful", 1.0), ("honor", 0.75)];
    for (traits, offset) in [(&guarded[..], 0.1), (&[("shy", -1.0), ("honor", -1.0)], -0.07)] {
        assert_near(value("courtesy", traits), offset, 1e-9);
        let lines = openers(traits);
        assert_near(share(&lines, |line| line.0 == Tone::Rude), 0.15 - offset, 0.035);
        assert_near(share(&lines, |line| line.0 == Tone::Cordial), 0.15 + offset, 0.035);
    }
}

#[test]
fn equation_4_13_stops_at_each_intensity_with_the_same_chance() {
    let traits = [("shy", -1.0), ("sensitive", -0.8), ("careful", 0.0)];
    assert_near(value("vehemence", &traits), 0.8, 1e-9);
    // The probe scores 3, which is half way to certain.
    let stop = 1.0 - 0.8 * 0.5;
    let lines = openers(&traits);
    let chances = [("1", stop), ("2", (1.0 - stop) * stop), ("3", (1.0 - stop) * (1.0 - stop))];
    for (intensity, chance) in chances {
        assert_near(share(&lines, |line| line.1 == intensity), chance, 0.04);
    }
}
