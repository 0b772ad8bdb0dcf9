//! Writes `tests/fixtures`: a pack and a save in today's formats, for later versions to open.

use std::path::Path;
use std::time::Duration;

use cif_engine::{Pack, World};
use cif_tests::checking::manual_sources;
use cif_tests::scenario::{link, packs_of};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let packs = packs_of(&manual_sources());
    let mut world = World::new(link(&packs), 7);
    world.add_scene("valley")?;
    let [brid, dorn] = ["brid", "dorn"].map(|key| world.find(key).unwrap());
    world.advance(Duration::from_secs(110))?;
    world.events().for_each(drop);
    world.report("raid", &[dorn.into(), "inn".into()])?;
    world.advance(Duration::from_secs(10))?;
    world.set("proud", brid, 0.625)?;
    world.set("owes", (dorn, brid), 12.5)?;
    // Without the mod, so that the save has orphans.
    world.reload(link(&packs[..1]));

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    std::fs::write(folder.join("format-1.cifpack"), Pack::encode(&packs))?;
    std::fs::write(folder.join("format-1.cifsave"), world.save())?;
    Ok(())
}
