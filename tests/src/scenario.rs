//! Plays a scenario from source, through a compiled pack, and through saves.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use cif_dsl::{Sources, compile};
use cif_engine::{Event, Pack, Rules, World};

/// A [`World`]. In the run through saves, it is saved and loaded before each call that can change it.
pub struct Played {
    world: World,
    goes_through_saves: bool,
}

impl Deref for Played {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Played {
    fn deref_mut(&mut self) -> &mut World {
        if self.goes_through_saves {
            self.world = through_a_save(&self.world);
        }
        &mut self.world
    }
}

/// Runs `scenario` on an empty world in each of the three ways, which must all end alike.
pub fn every_way(sources: &[Sources], seed: u64, scenario: impl Fn(&mut Played)) {
    let packs = packs_of(sources);
    let (direct, compiled) = (link(&packs), through_a_file(&packs));
    let ends = [(&direct, false), (&compiled, false), (&direct, true)].map(|(rules, saves)| {
        let mut played =
            Played { world: World::new(rules.clone(), seed), goes_through_saves: saves };
        scenario(&mut played);
        played.save()
    });
    assert!(ends[0] == ends[1], "the scenario ends differently through a compiled pack");
    assert!(ends[0] == ends[2], "the scenario ends differently through saves");
}

pub fn packs_of(sources: &[Sources]) -> Vec<Pack> {
    compile(sources.to_vec())
        .unwrap_or_else(|errors| panic!("{}", crate::checking::render(&errors.0)))
}

pub fn link(packs: &[Pack]) -> Arc<Rules> {
    Arc::new(Rules::link(packs).unwrap())
}

/// The rules of a pack `base` that has this one file.
pub fn rules_of(source: &str) -> Arc<Rules> {
    link(&packs_of(&[Sources::single("base", &[], source)]))
}

/// The rules that a game gets from the `.cifpack` file of these packs.
pub fn through_a_file(packs: &[Pack]) -> Arc<Rules> {
    link(&Pack::decode(&Pack::encode(packs)).unwrap())
}

pub fn through_a_save(world: &World) -> World {
    let (loaded, report) = World::load(world.rules().clone(), &world.save()).unwrap();
    assert!(report.is_empty(), "under the same rules:\n{report}");
    loaded
}

/// Lets talk time pass, and takes the events.
pub fn talk(world: &mut World, seconds: u64) -> Vec<Event> {
    world.advance(Duration::from_secs(seconds)).unwrap();
    world.events().collect()
}
