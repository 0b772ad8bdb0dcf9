//! A long campaign of the shipped pack, with births, deaths, travel, saves and reloads.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use cif_engine::{CharacterId, ExchangeId, Newcomer, PlaceId, Rules, What, World};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::scenario::{talk, through_a_save};

const CULTURES: [&str; 6] = ["aserai", "battania", "empire", "khuzait", "sturgia", "vlandia"];
/// No exchange of the pack takes nearly so long.
const LONGEST_EXCHANGE_MS: i64 = 60_000;

pub struct Campaign {
    pub world: World,
    pub exchanges: usize,
    pub births: usize,
    people: Vec<CharacterId>,
    places: Vec<PlaceId>,
    /// When each exchange that is under way began.
    under_way: BTreeMap<ExchangeId, i64>,
    rng: Pcg64Mcg,
}

impl Campaign {
    /// Towns of about `cast` people, in a ring.
    pub fn new(rules: &Arc<Rules>, towns: usize, cast: usize) -> Self {
        let mut world = World::new(rules.clone(), 0);
        world.grant_effects(true);
        let names = (0..towns).map(|number| format!("town {number}"));
        let places: Vec<_> = names.map(|name| world.add_place(&name, &name).unwrap()).collect();
        for (&a, &b) in places.iter().zip(places.iter().cycle().skip(1)) {
            world.connect(a, b).unwrap();
        }
        let (people, under_way, rng) = (Vec::new(), BTreeMap::new(), Pcg64Mcg::seed_from_u64(0));
        let mut campaign = Self { world, exchanges: 0, births: 0, people, places, under_way, rng };
        (0..towns * cast).for_each(|number| campaign.give_birth(campaign.places[number % towns]));
        campaign
    }

    /// Makes only so many towns live, chosen by chance, as a game does around its player.
    pub fn visit(&mut self, towns: usize) {
        self.places.shuffle(&mut self.rng);
        for (at, &place) in self.places.iter().enumerate() {
            self.world.set_live(place, at < towns).unwrap();
        }
    }

    /// A minute of talk, after which `deaths` people are replaced, and as many raid and move on.
    pub fn minute(&mut self, deaths: usize) {
        for _ in 0..6 {
            talk(&mut self.world, 10).into_iter().for_each(|event| self.follow(event));
        }
        let now = self.world.talk_time().as_millis() as i64;
        let stuck = self.under_way.iter().find(|(_, began)| now - **began > LONGEST_EXCHANGE_MS);
        assert_eq!(stuck, None, "an exchange never ends");
        for exchange in self.people.iter().filter_map(|&who| self.world.exchange_of(who)) {
            assert!(self.under_way.contains_key(&exchange), "someone is busy with nothing");
        }
        for _ in 0..deaths {
            let dead = self.people.swap_remove(self.rng.random_range(0..self.people.len()));
            let home = self.world.whereabouts(dead).unwrap().unwrap().id;
            self.world.kill(dead).unwrap();
            self.give_birth(home);

            let [raider, other] = [(); 2].map(|()| *self.people.choose(&mut self.rng).unwrap());
            let [from, to] =
                [raider, other].map(|who| self.world.whereabouts(who).unwrap().unwrap());
            self.world.report("raid", &[raider.into(), from.id.into()]).unwrap();
            self.world.move_to(raider, Some(to.id)).unwrap();
            self.world.move_to(other, Some(from.id)).unwrap();
        }
    }

    /// Goes on from a save, under other rules. Gives the size of the save.
    ///
    /// Loading refuses a tie, a cast or an exchange that names the dead, and reports a value that is
    /// outside its range.
    pub fn resume_under(&mut self, rules: &Arc<Rules>) -> usize {
        let save = self.world.save();
        let json = World::inspect(&save).unwrap();
        for table in ["expiries", "histories", "promised"] {
            let mut subjects = json[table].as_array().unwrap().iter().map(|cell| &cell["of"]);
            let dangling = subjects.find(|of| of.as_array().unwrap().iter().any(|id| id.is_null()));
            assert_eq!(dangling, None, "one of the {table} is about the dead");
        }
        self.world = through_a_save(&self.world);
        self.world.reload(rules.clone());
        self.world.advance_calendar(Duration::from_secs(60)).unwrap();
        save.len()
    }

    fn follow(&mut self, event: cif_engine::Event) {
        match event.what {
            What::Approach(parties) => _ = self.under_way.insert(parties.exchange, event.t),
            What::Exchange { parties, .. } | What::BrokenOff { parties, .. } => {
                self.under_way.remove(&parties.exchange).expect("it had begun");
                self.exchanges += 1;
            }
            what @ (What::Overrun { .. } | What::Dropped { .. }) => panic!("{what:?}"),
            _ => {}
        }
    }

    fn give_birth(&mut self, home: PlaceId) {
        self.births += 1;
        let key = format!("person {}", self.births);
        let newcomer = Newcomer::new(&key, &key)
            .with("culture", *CULTURES.choose(&mut self.rng).unwrap())
            .with("leads_party", self.rng.random_bool(0.2));
        self.people.push(self.world.spawn(&newcomer.at(home)).unwrap());
    }
}

/// The shipped pack, without its mods and with them.
pub fn shipped_rules() -> [Arc<Rules>; 2] {
    let sources = ["bannerlord", "bards", "hard_times"].map(crate::checking::shipped_sources);
    let packs = crate::scenario::packs_of(&sources);
    [&packs[..1], &packs].map(crate::scenario::link)
}
