//! Gives each fuzz target some sound input to start from, in `tests/fuzz/corpus`.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use cif_dsl::Sources;
use cif_engine::{Pack, World};
use cif_tests::checking::{example_sources, manual_sources, shipped_sources};
use cif_tests::generate::Generator;
use cif_tests::hostile::play;
use cif_tests::scenario::{link, packs_of};

fn main() -> std::io::Result<()> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/corpus");
    let write = |target: &str, seeds: &[Vec<u8>]| {
        std::fs::create_dir_all(corpus.join(target))?;
        let mut seeds = seeds.iter().enumerate();
        seeds.try_for_each(|(at, seed)| std::fs::write(corpus.join(format!("{target}/{at}")), seed))
    };
    let mut stacks = vec![
        manual_sources().to_vec(),
        ["village", "feud"].map(example_sources).to_vec(),
        vec![shipped_sources("battleship")],
    ];
    let generated =
        (0..8).map(|seed| Sources::single("base", &[], &Generator::new(seed).source(2)));
    stacks.extend(generated.map(|sources| vec![sources]));

    let whole =
        |stack: &Vec<Sources>| Vec::from_iter(stack.iter().map(|it| files(it).concat())).join(&1);
    let mut sources = Vec::from_iter(stacks.iter().map(whole));
    sources.extend(stacks.iter().flatten().flat_map(files));
    write("source", &sources)?;
    write("format", &sources)?;
    write("pack", &Vec::from_iter(stacks.iter().map(|stack| Pack::encode(&packs_of(stack)))))?;
    let lines = [
        "{echo}, {you}. {price} {price: 0 = none | one = coin | other = coins} \\{ \\\" \\n",
        "{rumor} {me.rank: noble = wine | other = ale} {a|b|} {friendly(me, you) / 3} {me.title}",
    ];
    write("template", &lines.map(Vec::from))?;

    let mut world = World::new(link(&packs_of(&stacks[0])), 0);
    let mut saves = vec![world.save()];
    world.add_scene("valley").unwrap();
    for stack in [&stacks[0][..], &stacks[0], &stacks[0][..1], &stacks[1]] {
        saves.push(world.save());
        play(&mut world);
        world.advance(Duration::from_secs(8)).unwrap();
        world.reload(link(&packs_of(stack)));
        saves.push(world.save());
        world.events().for_each(drop);
    }
    write("save", &saves)?;

    // Each word and sign of the language, for libFuzzer's `-dict`.
    let text = String::from_utf8_lossy(&sources[0]).into_owned() + "1000000000 0.0001 0ms 99999d";
    let words = text.split_whitespace().filter(|it| it.is_ascii() && !it.contains(['"', '\\']));
    let words = BTreeSet::from_iter(words.map(|word| format!("\"{word} \"\n")));
    std::fs::write(corpus.join("words"), String::from_iter(words))
}

fn files(sources: &Sources) -> Vec<Vec<u8>> {
    let rules = sources.files.iter().filter(|(path, _)| path.ends_with(".cif"));
    rules.map(|(_, bytes)| bytes.clone()).collect()
}
