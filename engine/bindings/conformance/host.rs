//! The script of README.md, through the Rust API.

use std::sync::Arc;
use std::time::{Duration, Instant};

use cif_dsl::Sources;
use cif_engine::event::{Change, Parties};
use cif_engine::{CharacterId, Event, Newcomer, Pacing, Rules, Value, What, World};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let arguments: Vec<_> = std::env::args().collect();
    let [_, mode, argument] = &arguments[..] else { return Err("see README.md".into()) };
    let files = cif_content::files("bannerlord").ok_or("no such pack")?;
    let rules = Arc::new(cif_dsl::check_all([Sources::new("bannerlord", files)]).into_rules()?);
    match mode.as_str() {
        "play" => {
            let mut world = World::new(rules, 7);
            opening(&mut world)?;
            std::fs::write(argument, world.save())?;
            sequel(&mut world)
        }
        "resume" => sequel(&mut World::load(rules, &std::fs::read(argument)?)?.0),
        _ => time_tavern(&rules, argument.parse()?),
    }
}

fn time_tavern(rules: &Arc<Rules>, frame_ms: u64) -> Result {
    let (mut events, mut best) = (0, Duration::MAX);
    for _ in 0..9 {
        let mut world = World::new(rules.clone(), 7);
        world.add_scene("tavern")?;
        let start = Instant::now();
        for _ in (0..3_600_000).step_by(frame_ms as usize) {
            world.advance(Duration::from_millis(frame_ms))?;
            events += world.events().count();
        }
        best = best.min(start.elapsed());
    }
    println!("{events}\t{:.1}", best.as_secs_f64() * 1000.0);
    Ok(())
}

fn opening(world: &mut World) -> Result {
    let tavern = world.add_scene("tavern")?.ok_or("no place")?;
    let sturgian = |key, name| Newcomer::new(key, name).at(tavern).with("culture", "sturgia");
    let hero = world.spawn(&sturgian("hero", "Ætta 勇").with("gold", 120).as_player())?;
    let raider = world.spawn(&sturgian("raider", "Ragna").with("valor", 1.5))?;
    let (village, irene) = (world.add_place("village", "Odrysa")?, find(world, "irene")?);
    world.connect(tavern, village)?;
    world.set("friendly", (irene, raider), -2.5)?;
    run(world, 240)?;
    world.report("raid", &[raider.into(), village.into()])?;
    let offers = world.offers(hero, irene)?;
    world.start_exchange(offers.first().ok_or("no offer")?.proposal())?;
    run(world, 1201)
}

fn sequel(world: &mut World) -> Result {
    println!("sequel");
    world.set_pacing(Pacing::default());
    run(world, 240)?;
    let raider = find(world, "raider")?;
    world.advance_calendar(Duration::from_hours(24))?;
    world.move_to(raider, world.find_place("village"))?;
    world.kill(find(world, "pell")?)?;
    world.set_pacing(Pacing { hold_approaches: true, hold_lines: true });
    run(world, 1200)?;
    let goodwill = world.influence("goodwill", find(world, "irene")?, raider)?;
    println!("end\t{}\t{}", goodwill.raw(), value(&world.get("gold", find(world, "hero")?)?));
    Ok(())
}

fn find(world: &World, key: &str) -> Result<CharacterId> {
    Ok(world.find(key).ok_or(key)?)
}

fn run(world: &mut World, frames: u32) -> Result {
    for _ in 0..frames {
        world.advance(Duration::from_millis(250))?;
        while let Some(Event { t, place, what }) = world.next_event() {
            let (kind, fields) = describe(&what);
            println!("{t}\t{kind}\t{}\t{fields}", plain(place));
            answer(world, &what)?;
        }
    }
    Ok(())
}

fn answer(world: &mut World, what: &What) -> Result {
    match what {
        What::Approach(Parties { exchange, .. }) | What::Line { exchange, .. } => {
            _ = world.proceed(*exchange);
        }
        What::Prompt { .. } if let Some(prompt) = world.prompt() => {
            let texts: Vec<_> = prompt.choices.into_iter().map(|choice| choice.text).collect();
            println!("choices\t{}", texts.join("\t"));
            world.choose(texts.len() - 1)?;
        }
        What::Effect(change) if let [Value::Character(who)] = &change.subjects[..] => {
            world.set(&change.fact, who.id, &change.to)?;
        }
        _ => {}
    }
    Ok(())
}

macro_rules! fields {
    ($($field:expr),*) => { [$(plain(&$field)),*].join("\t") };
}

fn describe(what: &What) -> (&'static str, String) {
    match what {
        What::Approach(it) => ("approach", parties(it)),
        What::Line { exchange, speaker, listener, text, tone, line } => {
            ("line", fields!(exchange, speaker, listener, tone, line, text))
        }
        What::Prompt { exchange } => ("prompt", plain(exchange)),
        What::Exchange { parties: it, outcome, changes } => {
            ("exchange", extended(fields!(parties(it), outcome), changes.iter().map(change)))
        }
        What::BrokenOff { parties: it, reason } => ("broken_off", fields!(parties(it), reason)),
        What::Emotion(it) => {
            let felt = fields!(it.character, it.emotion, it.intensity.raw(), it.lasts_ms);
            let verdict = fields!(it.appraisal.cause, it.appraisal.adjustment);
            ("emotion", fields!(felt, it.culprit, it.source, it.goal, verdict))
        }
        What::Rumor(it) => {
            let rumor = &it.rumor;
            let told = fields!(rumor.id, rumor.topic, rumor.interest.raw(), rumor.is_lie);
            ("rumor", fields!(it.step, told, it.teller, it.hearer, rumor.text))
        }
        What::Effect(it) => ("effect", change(it)),
        What::Emitted { event, arguments } => {
            let arguments = arguments.iter().map(|(name, it)| fields!(name, value(it)));
            ("emitted", extended(plain(event), arguments))
        }
        What::Moved { character, from } => ("moved", fields!(character, from)),
        What::Overrun { limit, .. } => ("overrun", plain(limit)),
        What::Dropped { count } => ("dropped", plain(count)),
    }
}

fn parties(it: &Parties) -> String {
    fields!(it.exchange, it.initiator, it.receiver, it.interaction, it.intent, it.about)
}

fn change(it: &Change) -> String {
    extended(plain(&it.fact), it.subjects.iter().chain([&it.from, &it.to]).map(value))
}

fn extended(first: String, rest: impl Iterator<Item = String>) -> String {
    rest.fold(first, |fields, field| fields + "\t" + &field)
}

fn value(value: &Value) -> String {
    value.as_number().map_or_else(|| plain(value), |number| plain(number.raw()))
}

/// As in JSON, which has keys for characters and `snake_case` for names, but with no quotes.
fn plain(field: impl serde::Serialize) -> String {
    match serde_json::json!(field) {
        serde_json::Value::Null => "-".into(),
        serde_json::Value::String(text) => text,
        other => other.to_string(),
    }
}
