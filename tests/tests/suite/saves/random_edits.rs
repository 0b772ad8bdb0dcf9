//! Saves at a random tick, edits the content at random, and looks for what was lost unreported.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use cif_engine::{LoadReport, NoteKind, Of, World};
use cif_tests::scenario::{rules_of, talk, through_a_save};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

const SCOPES: [&str; 5] = ["", "directed", "mutual", "local", "global"];
const TYPES: [&str; 5] = ["bool", "number", "hue", "text", "character"];
const SCENE: &str = "scene inn { character a\n character b\n character c\n character d }\n";

#[derive(Debug, Clone)]
struct Fact {
    /// Stays the same when it is renamed.
    id: usize,
    name: String,
    scope: &'static str,
    ty: &'static str,
    limit: u32,
    default: u32,
    is_secret: bool,
    lasts: bool,
}

#[derive(Debug, Clone)]
struct Content {
    facts: Vec<Fact>,
    hues: Vec<&'static str>,
    interactions: Vec<&'static str>,
}

impl Fact {
    fn random(id: usize, rng: &mut Pcg64Mcg) -> Self {
        let scope = *SCOPES.choose(rng).unwrap();
        Self {
            id,
            name: format!("{}{id}", rng.random_range('f'..='w')),
            scope,
            ty: TYPES.choose(rng).unwrap(),
            limit: *[3, 50, 1_000_000].choose(rng).unwrap(),
            default: rng.random_range(0..2),
            is_secret: scope == "directed" && rng.random(),
            lasts: rng.random_bool(0.2),
        }
    }

    fn declaration(&self, other_name: Option<&str>) -> String {
        let Self { name, scope, ty, limit, default, .. } = self;
        let renamed = other_name.map(|it| format!(" renamed from {it}")).unwrap_or_default();
        let details = match *ty {
            "number" => format!("in -{limit}..{limit} = {default}"),
            "bool" => format!("= {}", *default == 1),
            "text" => format!("= \"default {default}\""),
            _ => String::new(),
        };
        let secret = if self.is_secret { "secret" } else { "" };
        let lifetime = if self.lasts { "for 20s" } else { "" };
        format!("{secret} fact {name}{renamed}: {scope} {ty} {details} {lifetime}\n")
    }

    fn effects(&self, hues: &[&str]) -> String {
        let Self { name, limit, .. } = self;
        let target = match self.scope {
            "" => format!("receiver.{name}"),
            "local" => format!("here.{name}"),
            "global" => name.clone(),
            _ => format!("{name}(initiator, receiver)"),
        };
        let value = match self.ty {
            "bool" => "chance(0.5)".into(),
            "number" => format!("random(-{limit}, {limit})"),
            "hue" => format!("one of ({})", hues.join(", ")),
            "text" => format!("\"{name}\""),
            _ => "initiator".into(),
        };
        let belief = format!("receiver believes {target} = {value}\n");
        format!(
            "{target} = {value} when chance(0.5)\n{}",
            if self.is_secret { &belief } else { "" }
        )
    }
}

impl Content {
    fn edit(&mut self, rng: &mut Pcg64Mcg, fresh_id: usize) {
        let (at, other) = (rng.random_range(0..self.facts.len()), Fact::random(fresh_id, rng));
        let fact = &mut self.facts[at];
        match rng.random_range(0..11) {
            0 => self.facts.insert(0, other),
            1 => _ = self.facts.remove(at),
            2 => fact.name = other.name,
            3 => fact.limit = other.limit,
            4 => fact.default = 1 - fact.default,
            5 => fact.ty = other.ty,
            6 => (fact.scope, fact.is_secret) = (other.scope, other.is_secret),
            7 => fact.lasts ^= true,
            8 => self.hues.shuffle(rng),
            9 => self.hues.truncate(2),
            _ => self.interactions.truncate(1),
        }
        self.facts.shuffle(rng);
    }

    /// Where a fact has another name in `other`, it is renamed from that.
    fn source(&self, other: &Self) -> String {
        let mut source = format!("{SCENE}enum hue {{ {} }}\n", self.hues.join(", "));
        for fact in &self.facts {
            let twin = other.facts.iter().find(|it| it.id == fact.id && it.name != fact.name);
            source += &fact.declaration(twin.map(|twin| &*twin.name));
        }
        for name in &self.interactions {
            _ = writeln!(
                source,
                "interaction {name} {{ initiator {{ -times(this, by me, last 1) }} }}"
            );
        }
        let effects: String = self.facts.iter().map(|fact| fact.effects(&self.hues)).collect();
        source + &format!("trigger stir after exchange {{\n{effects}}}")
    }

    /// Every value and every belief about it, by the id of its fact.
    fn values(&self, world: &World) -> BTreeMap<usize, (Fact, Vec<String>)> {
        let people: Vec<_> = world.characters().map(|who| who.id).collect();
        let pairs = people.iter().flat_map(|&a| people.iter().map(move |&b| (a, b)));
        let values_of = |fact: &Fact| {
            let subjects: Vec<Of> = match fact.scope {
                "" => people.iter().map(|&id| id.into()).collect(),
                "local" => world.places().map(|place| place.id.into()).collect(),
                "global" => vec![Of::World],
                _ => pairs.clone().filter(|(a, b)| a != b).map(Of::from).collect(),
            };
            let views = subjects.iter().flat_map(|&of| people.iter().map(move |&who| (who, of)));
            views.map(|(who, of)| world.belief(who, &fact.name, of).unwrap().to_string()).collect()
        };
        self.facts.iter().map(|fact| (fact.id, (fact.clone(), values_of(fact)))).collect()
    }
}

fn names(report: &LoadReport, kinds: &[NoteKind], text: &str) -> bool {
    report
        .notes
        .iter()
        .any(|note| kinds.contains(&note.kind) && note.name == format!("base::{text}"))
}

#[test]
fn nothing_is_lost_that_the_report_does_not_name_and_orphans_return() {
    use NoteKind::{Clamped, Defaulted, Orphaned};
    let mut kinds_seen = std::collections::BTreeSet::new();
    for seed in 0..60 {
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        let old = Content {
            facts: (0..10).map(|id| Fact::random(id, &mut rng)).collect(),
            hues: vec!["red", "green", "blue"],
            interactions: vec!["nod", "wave"],
        };
        let mut new = old.clone();
        (10..16).for_each(|fresh_id| new.edit(&mut rng, fresh_id));

        let mut world = World::new(rules_of(&old.source(&old)), seed);
        world.add_scene("inn").unwrap();
        world.advance(Duration::from_millis(100 * rng.random_range(0..900))).unwrap();
        let (mut changed, report) =
            World::load(rules_of(&new.source(&old)), &world.save()).unwrap();
        let (back, _) =
            World::load(rules_of(&old.source(&new)), &through_a_save(&changed).save()).unwrap();

        let (after, restored) = (new.values(&changed), old.values(&back));
        for (id, (fact, before)) in old.values(&world) {
            let Some((now, values)) = after.get(&id) else {
                assert_eq!(restored[&id].1, before, "seed {seed}: {fact:?} did not return");
                let is_all_default = before.iter().all(|value| *value == before[0]);
                assert!(is_all_default || names(&report, &[Orphaned], &fact.name), "seed {seed}");
                continue;
            };
            let is_altered = names(&report, &[Clamped, Defaulted], &now.name);
            let lost_its_hue = |it: &String| names(&report, &[Orphaned], &format!("hue.{it}"));
            let is_kept = fact.is_secret != now.is_secret
                || before.iter().zip(values).all(|(was, is)| was == is || lost_its_hue(was));
            assert!(is_altered || is_kept, "seed {seed}: {fact:?} became {now:?}\n{report}");
            let is_retyped = (fact.scope, fact.ty) != (now.scope, now.ty);
            if is_retyped || !is_altered {
                assert_eq!(restored[&id].1, before, "seed {seed}: {fact:?} did not return");
            }
        }
        for who in world.characters() {
            assert_eq!(back.memories(who.id), world.memories(who.id), "seed {seed}");
        }
        kinds_seen.extend(report.notes.iter().map(|note| note.kind));
        talk(&mut changed, 20);
        through_a_save(&changed);
    }
    assert!(kinds_seen.is_superset(&[Clamped, Defaulted, Orphaned, NoteKind::BrokenOff].into()));
}
