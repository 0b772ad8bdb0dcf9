//! Runs one seed, and counts what happens.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Duration;

use cif_engine::event::{Hearsay, RumorStep};
use cif_engine::pack::FactKind;
use cif_engine::{CharacterId, Event, PlaceId, RumorId, Value, What, Where, World};

use super::summary::{Add, SAMPLES, Spread, Summary, clause_name, entry, line_name};
use crate::failure::Result;
use crate::stage::{advance, refuse_overrun};
use crate::transcript::Transcript;

/// A line repeats if it is one of so many before it in its place.
pub const LINES_REMEMBERED: usize = 100;
/// About as long as a player stays in one place.
pub const EARLY_MS: i64 = 10 * 60 * 1000;
const CONVERSATIONS_KEPT: usize = 12;
/// The ties of a larger cast would not make a readable graph.
pub const MOST_IN_GRAPH: usize = 40;

struct Observer {
    summary: Summary,
    transcript: Transcript,
    said: HashMap<u64, i64>,
    lately: HashMap<Option<PlaceId>, VecDeque<String>>,
    came_from: HashMap<CharacterId, Where>,
    reached: HashSet<(RumorId, PlaceId)>,
}

pub fn run(mut world: World, seed: u64, time: Duration, blank: Summary) -> Result<Summary> {
    let mut observer = Observer {
        summary: blank,
        transcript: Transcript::new(world.places().count() > 1),
        said: HashMap::new(),
        lately: HashMap::new(),
        came_from: HashMap::new(),
        reached: HashSet::new(),
    };
    world.track_clauses();
    let mut passed = Duration::ZERO;
    for sample in 0..=SAMPLES as u32 {
        let until = time * sample / SAMPLES as u32;
        advance(&mut world, until - std::mem::replace(&mut passed, until), |world| {
            world
                .events()
                .try_for_each(|event| refuse_overrun(&event).map(|()| observer.count(&event)))
        })?;
        observer.sample_feelings(&world)?;
    }
    observer.finish(&world, seed)
}

impl Observer {
    fn count(&mut self, event: &Event) {
        let summary = &mut self.summary;
        if summary.conversations.len() < CONVERSATIONS_KEPT
            && let Some(text) =
                self.transcript.take(event).filter(|_| matches!(event.what, What::Exchange { .. }))
        {
            summary.conversations.push(text.trim_start_matches('\n').into());
        }
        match &event.what {
            What::Exchange { parties, outcome, changes } => {
                *entry(&mut summary.interactions, &parties.interaction) += 1;
                *entry(&mut summary.intents, &parties.intent) += 1;
                *entry(&mut summary.outcomes, &outcome.to_string()) += 1;
                for change in changes.iter().filter(|change| change.fact_kind == FactKind::Relation)
                {
                    let step = if change.to == Value::Bool(true) { "formed" } else { "broken" };
                    *entry(entry(&mut summary.relations, &change.fact), step) += 1;
                }
            }
            What::Line { text, line, .. } => {
                *self.said.entry(line.0).or_default() += 1;
                self.count_repeat(event, text);
            }
            What::Emotion(stirring) => *entry(&mut summary.emotions, &stirring.emotion) += 1,
            What::Moved { character, from: Some(from) } => {
                _ = self.came_from.insert(character.id, from.clone())
            }
            What::Rumor(hearsay) => self.count_rumor(hearsay, event.place.as_ref()),
            _ => {}
        }
    }

    fn count_repeat(&mut self, event: &Event, text: &str) {
        let lately = self.lately.entry(event.place.as_ref().map(|place| place.id)).or_default();
        let repeats = lately.iter().any(|earlier| earlier == text).into();
        lately.truncate(LINES_REMEMBERED - 1);
        lately.push_front(text.into());
        let early = i64::from(event.t <= EARLY_MS);
        for (name, more) in [
            ("lines", 1),
            ("repeats", repeats),
            ("early_lines", early),
            ("early_repeats", early * repeats),
        ] {
            *entry(&mut self.summary.repetition, name) += more;
        }
    }

    fn count_rumor(
        &mut self,
        Hearsay { step, rumor, teller, hearer }: &Hearsay,
        place: Option<&Where>,
    ) {
        let Summary { rumors, tellings, journeys, .. } = &mut self.summary;
        let counts = entry(rumors, &rumor.topic);
        *entry(counts, "places") +=
            i64::from(place.is_some_and(|place| self.reached.insert((rumor.id, place.id))));
        match step {
            RumorStep::Started => {
                *entry(counts, "started") += 1;
                *entry(counts, "lies") += i64::from(rumor.is_lie);
            }
            RumorStep::Believed | RumorStep::Doubted => {
                *entry(counts, "hearers") += 1;
                *entry(counts, "doubters") += i64::from(*step == RumorStep::Doubted);
                if let (Some(teller), Some(hearer)) = (teller, hearer) {
                    *entry(entry(tellings, &teller.key), &hearer.key) += 1;
                }
            }
            RumorStep::Carried => {
                if let (Some(from), Some(to)) =
                    (teller.as_ref().and_then(|it| self.came_from.get(&it.id)), place)
                {
                    *entry(entry(journeys, &from.key), &to.key) += 1;
                }
            }
            RumorStep::Exposed => *entry(counts, "exposed") += 1,
            RumorStep::Repeated => {}
        }
    }

    fn sample_feelings(&mut self, world: &World) -> Result {
        let rules = world.rules();
        for fact in rules.facts().filter(|fact| fact.kind == FactKind::Feeling) {
            let (name, mut spread) = (rules.names.label(fact.symbol), Spread::default());
            for place in world.places() {
                let cast = world.cast(place.id)?;
                for pair in cast
                    .iter()
                    .flat_map(|&a| cast.iter().map(move |&b| (a, b)))
                    .filter(|(a, b)| a != b)
                {
                    let value = world.get(name, pair)?.as_number().unwrap_or_default().raw();
                    // Where the default is itself a limit, resting there is no sign of saturation.
                    let is_at_a_limit =
                        value != fact.default && [fact.range.low, fact.range.high].contains(&value);
                    spread.add(Spread {
                        pairs: 1,
                        sum: value,
                        sum_of_sizes: value.abs(),
                        at_a_limit: is_at_a_limit.into(),
                    });
                }
            }
            entry(&mut self.summary.feelings, name).push(spread);
        }
        Ok(())
    }

    fn finish(self, world: &World, seed: u64) -> Result<Summary> {
        let (mut summary, rules) = (self.summary, world.rules());
        summary.seeds.insert(seed);
        for line in &rules.lines {
            if let Some(count) = self.said.get(&line.key) {
                *entry(&mut summary.lines, &line_name(rules, line)) += count;
            }
        }
        for clause in rules.clauses().filter(|clause| world.has_counted(clause)) {
            summary.clauses.insert(clause_name(rules, clause), 1);
        }
        summary
            .names
            .extend(world.places().map(|place| (place.key.to_string(), place.name.to_string())));
        summary
            .names
            .extend(world.characters().map(|who| (who.key.to_string(), who.name.to_string())));

        let drawn: HashSet<_> = world.characters().take(MOST_IN_GRAPH).map(|who| who.id).collect();
        for fact in
            rules.facts().filter(|fact| matches!(fact.kind, FactKind::Feeling | FactKind::Relation))
        {
            let name = rules.names.label(fact.symbol);
            for me in world.characters() {
                for you in world.acquaintances(me.id)? {
                    let value = world.get(name, (me.id, you))?;
                    let raw = value
                        .as_number()
                        .map_or((value == Value::Bool(true)).into(), |number| number.raw());
                    if fact.kind == FactKind::Relation && me.id < you {
                        *entry(entry(&mut summary.relations, name), "standing") += raw;
                    }
                    if raw != 0 && drawn.contains(&me.id) && drawn.contains(&you) {
                        *entry(
                            entry(entry(&mut summary.ties, &me.key), &world.who(you)?.key),
                            name,
                        ) += raw;
                    }
                }
            }
        }
        Ok(summary)
    }
}
