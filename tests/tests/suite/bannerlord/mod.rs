//! The shipped `bannerlord` pack.

mod equations;
mod tavern;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use cif_dsl::{Input, Sources, check_all, compile};
use cif_engine::{CharacterId, Event, Newcomer, Pack, PlaceId, Rules, World};
use cif_tests::checking::shipped_sources;
use cif_tests::scenario::{through_a_file, through_a_save};

const TRAITS: [&str; 12] = [
    "kind",
    "helpful",
    "sensitive",
    "honor",
    "calculating",
    "stubborn",
    "liar",
    "curious",
    "shy",
    "careful",
    "charm",
    "annoying",
];

static PACKS: LazyLock<Vec<Pack>> =
    LazyLock::new(|| compile([shipped_sources("bannerlord")]).unwrap());
static RULES: LazyLock<Arc<Rules>> = LazyLock::new(|| through_a_file(&PACKS));

fn with_mod(sources: Sources) -> Arc<Rules> {
    check_all::<Input>([PACKS.clone().into(), sources.into()]).into_rules().unwrap().into()
}

/// An adult of no culture, open to anyone, whose traits are 0 unless given.
fn person<'a>(key: &'a str, traits: &[(&'a str, f64)]) -> Newcomer<'a> {
    let value = |name| traits.iter().find(|given| given.0 == name).map_or(0.0, |given| given.1);
    let plain = Newcomer::new(key, key).with("preference", "any_gender");
    TRAITS.iter().fold(plain, |person, &name| person.with(name, value(name)))
}

/// A world of one place.
struct Room {
    world: World,
    place: PlaceId,
}

impl Room {
    fn new(rules: &Arc<Rules>, seed: u64) -> Self {
        let mut world = World::new(rules.clone(), seed);
        let place = world.add_place("room", "Room").unwrap();
        Self { world, place }
    }

    fn admit(&mut self, newcomer: Newcomer<'_>) -> CharacterId {
        self.world.spawn(&newcomer.at(self.place)).unwrap()
    }

    /// Two who have met, and feel nothing for each other.
    fn pair(&mut self, first: Newcomer<'_>, second: Newcomer<'_>) -> (CharacterId, CharacterId) {
        let (a, b) = (self.admit(first), self.admit(second));
        self.world.set("met", (a, b), true).unwrap();
        for feeling in ["friendly", "romantic"] {
            self.world.set(feeling, (a, b), 0).unwrap();
            self.world.set(feeling, (b, a), 0).unwrap();
        }
        (a, b)
    }

    fn number(&mut self, name: &str, me: CharacterId, you: CharacterId) -> f64 {
        self.world.influence(name, me, you).unwrap().to_f64()
    }
}

/// Goes through a save first, and then every five minutes.
fn run(world: &mut World, seconds: u64) -> Vec<Event> {
    let mut events = Vec::new();
    for second in 0..seconds {
        if second % 300 == 0 {
            *world = through_a_save(world);
        }
        world.advance(Duration::from_secs(1)).unwrap();
        events.extend(world.events());
    }
    events
}
