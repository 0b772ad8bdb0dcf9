//! On its own, since it counts every allocation of its process.

use std::alloc::System;
use std::time::Duration;

use cif_engine::World;
use cif_tests::scenario::{rules_of, talk};

#[global_allocator]
static HEAP: cap::Cap<System> = cap::Cap::new(System, usize::MAX);

/// Energy, goals, timed triggers and decisions all run, but nothing comes of them.
const QUIET: &str = "
trait shy
feeling friendly in -10..10
intent warm, cold
settings { energy_gain = (0.01 - 0.004 * me.shy) * random(0.9, 1.1) }
goal company {
    adopt when not any x (friendly(me, x) > 3)
    served by hug
}
interaction hug {
    about friend here when friendly(you, friend) > 5
}
trigger mellow every 1s for each a, other b here when friendly(a, b) < -5 { friendly(a, b) += 1 }
scene inn {
    character ann
    character bo
    character cy
}
";

#[test]
fn an_idle_tick_allocates_nothing() {
    let mut world = World::new(rules_of(QUIET), 0);
    world.add_scene("inn").unwrap();
    talk(&mut world, 60);
    // The test runner's own thread may allocate, but not during every one of these minutes.
    let allocated = (0..5).map(|_| {
        let before = HEAP.total_allocated();
        world.advance(Duration::from_secs(60)).unwrap();
        HEAP.total_allocated() - before
    });
    assert_eq!(allocated.min(), Some(0));
}
