//! Random rules, and random worlds to run them in.

use std::fmt::Write;

use cif_engine::{CharacterId, Newcomer, Of, PlaceId, World};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

const STATE: &str = r#"
trait kind
status angry
feeling friendly in -10..10
relation dating
enum rank { low_born, well_born, royal }
fact rank: rank
fact gold: number in 0..1000000 = 10
fact luck: number
fact spouse: character
fact owes: directed number in 0..100
fact trusts: directed bool = true
fact unrest: local number in 0..10
fact festival: global bool

interaction chat {
    initiator { +1 }
    receiver { friendly(me, you) }
    on positive { friendly(initiator, receiver) += 0.25 }
    on negative { receiver.angry = true for 5s }
}
"#;

pub struct Generator {
    rng: Pcg64Mcg,
    /// The characters that an expression can name.
    roles: Vec<String>,
    influences: usize,
    spawned: usize,
    /// Keeps rules to what `me` and `you` have stored, which the evaluator lays out as a tape.
    pub is_direct: bool,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Pcg64Mcg::seed_from_u64(seed),
            roles: vec!["me".into(), "you".into()],
            influences: 0,
            spawned: 0,
            is_direct: false,
        }
    }

    /// A pack's source, with influences called `rule0`, `rule1` and so on.
    pub fn source(&mut self, influences: usize) -> String {
        let mut source = STATE.to_owned();
        for index in 0..influences {
            writeln!(source, "\ninfluence rule{index} {{").unwrap();
            for _ in 0..self.rng.random_range(1..if self.is_direct { 16 } else { 6 }) {
                writeln!(source, "    {}", self.clause()).unwrap();
            }
            source.push_str("}\n");
            // Only the first few are used by others, which keeps roles from nesting deeply.
            self.influences = (index + 1).min(2);
        }
        source
    }

    fn clause(&mut self) -> String {
        match self.rng.random_range(0..4) {
            1 | 2 if self.is_direct => format!("+({}) when {}", self.number(0), self.condition(1)),
            0 => format!("+({})", self.number(3)),
            1 if self.influences > 0 => self.with_roles(|this, roles, when| {
                format!("+({}) for each {roles} when {when}", this.number(1))
            }),
            _ => format!("-({}) when {}", self.number(2), self.condition(3)),
        }
    }

    /// Brings one or two roles into scope, each tied down, with a condition on them.
    fn with_roles(&mut self, write: impl FnOnce(&mut Self, String, String) -> String) -> String {
        let (outer, mut binders, mut tests) = (self.roles.len(), Vec::new(), Vec::new());
        for _ in 0..self.pick(&[1, 1, 1, 2]).min(4 - outer) {
            let (role, anchor) = (format!("x{}", self.roles.len()), self.person());
            let other = self.pick(&["", "other "]);
            let tie = match self.rng.random_range(0..9) {
                0 => format!("dating({role}, {anchor})"),
                1 => format!("friendly({anchor}, {role}) > 2.5"),
                2 => format!("(owes({role}, {anchor}) > 10 or not trusts(you, {role}))"),
                3 => format!("believed friendly({anchor}, {role}) < -1"),
                _ => String::new(),
            };
            let place = if tie.is_empty() {
                self.pick(&[" here", " here", " here", " at me.spouse.place"])
            } else {
                ""
            };
            binders.push(format!("{other}{role}{place}"));
            tests.extend(Some(tie).filter(|tie| !tie.is_empty()));
            if self.rng.random_bool(0.5) {
                tests.push(format!("friendly({}, {role}) < 1", self.pick(&["me", "you"])));
            }
            self.roles.push(role);
        }
        let depth = self.rng.random_range(0..2);
        tests.push(self.condition(depth));
        let text = write(self, binders.join(", "), tests.join(" and "));
        self.roles.truncate(outer);
        text
    }

    pub fn condition(&mut self, depth: u32) -> String {
        let (a, b, inner) = (self.person(), self.person(), depth.saturating_sub(1));
        let (a, b) = if self.is_direct { self.both() } else { (a, b) };
        match self.rng.random_range(0..if depth == 0 { 8 } else { 15 }) {
            4 | 5 | 12 | 13 if self.is_direct => format!(
                "{}friendly({a}, {b}) {} {}",
                self.pick(&["", "not "]),
                self.pick(&["<", "<=", ">", ">="]),
                self.pick(&["0", "0", "-3", "2.5"])
            ),
            0 => format!("{a}.angry"),
            1 => format!("dating({a}, {b})"),
            2 => format!("trusts({a}, {b})"),
            3 => format!("{a}.rank is {}", self.pick(&["well_born", "not royal"])),
            4 => format!("{a} is {b}"),
            5 => format!("(festival or {a}.place == {b}.place)"),
            6..=9 => format!(
                "{} {} {}",
                self.number(inner),
                self.pick(&["<", "<=", ">", ">=", "==", "!="]),
                self.number(inner)
            ),
            10 => format!("not ({})", self.condition(inner)),
            11 => format!("({} and {})", self.condition(inner), self.condition(inner)),
            12 if self.roles.len() < 4 => {
                self.with_roles(|_, roles, when| format!("any {roles} ({when})"))
            }
            13 if self.roles.len() < 3 => {
                let role = format!("x{}", self.roles.len());
                format!("all other {role} here (friendly({a}, {role}) > -8)")
            }
            _ => format!("({} or {})", self.condition(inner), self.condition(inner)),
        }
    }

    fn number(&mut self, depth: u32) -> String {
        let (a, b, inner) = (self.person(), self.person(), depth.saturating_sub(1));
        let (a, b) = if self.is_direct { self.both() } else { (a, b) };
        match self.rng.random_range(0..if depth == 0 { 10 } else { 20 }) {
            6..=8 | 17 if self.is_direct => self.pick(&["1", "2", "0.75"]).into(),
            0 => self.pick(&["0", "1", "3", "0.5", "0.0001", "0.3333", "250000"]).into(),
            1 | 2 => format!("{a}.kind"),
            3 | 4 => format!("friendly({a}, {b})"),
            5 => format!("owes({a}, {b})"),
            6 => format!("believed friendly({a}, {b})"),
            7 => format!("{a}.{}", self.pick(&["gold", "luck", "place.unrest"])),
            8 => format!(
                "times(chat, by {}, {})",
                self.pick(&["me", "you"]),
                self.pick(&["last 3", "outcome neutral", "within 20s"])
            ),
            9 => format!("{} * {a}.kind", self.rng.random_range(2..9)),
            10..=13 => format!(
                "({} {} ({}))",
                self.number(inner),
                self.pick(&["+", "-", "*", "/"]),
                self.number(inner)
            ),
            14 => format!(
                "{}({}, {})",
                self.pick(&["min", "max"]),
                self.number(inner),
                self.number(inner)
            ),
            15 => format!("{}({})", self.pick(&["abs", "floor", "round", "-"]), self.number(inner)),
            16 => format!(
                "(if {} then {} else {})",
                self.condition(inner),
                self.number(inner),
                self.number(inner)
            ),
            17 if self.roles.len() < 4 => {
                self.with_roles(|_, roles, when| format!("count {roles} ({when})"))
            }
            18 if self.influences > 0 && self.roles.len() == 2 => {
                format!("rule{}({a}, {b})", self.rng.random_range(0..self.influences))
            }
            _ => format!("clamp({}, -2, 2.5)", self.number(inner)),
        }
    }

    fn both(&mut self) -> (String, String) {
        let (a, b) = self.pick(&[("me", "you"), ("you", "me")]);
        (a.into(), b.into())
    }

    /// The latest role is the likeliest, so that conditions are about it.
    fn person(&mut self) -> String {
        let latest = self.roles.len() - 1;
        let role = &self.roles[self.rng.random_range(0..=latest + 1).min(latest)];
        if self.rng.random_bool(0.1) { format!("{role}.spouse") } else { role.clone() }
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        *options.choose(&mut self.rng).unwrap()
    }

    /// Gives a world a place with this many present, and some who are elsewhere or nowhere.
    pub fn populate(&mut self, world: &mut World, present: usize) -> PlaceId {
        let [here, there] = ["here", "there"].map(|key| world.add_place(key, key).unwrap());
        for place in [Some(there), Some(there), None].into_iter().chain(vec![Some(here); present]) {
            self.spawn(world, place);
        }
        for _ in 0..12 * present {
            self.change_a_fact(world);
        }
        here
    }

    /// Writes some facts and lets time pass; now and then someone moves, is born or dies.
    pub fn disturb(&mut self, world: &mut World) {
        world.advance(std::time::Duration::from_secs(self.rng.random_range(0..15))).unwrap();
        for _ in 0..20 {
            self.change_a_fact(world);
        }
        let (who, place) = (self.anyone(world), self.anywhere(world));
        match self.rng.random_range(0..5) {
            0 => world.move_to(who, Some(place)).unwrap(),
            1 => {
                world.kill(who).unwrap();
                self.spawn(world, Some(place));
            }
            _ => {}
        }
    }

    fn spawn(&mut self, world: &mut World, place: Option<PlaceId>) {
        self.spawned += 1;
        let key = format!("c{}", self.spawned);
        world.spawn(&Newcomer { place, ..Newcomer::new(&key, &key) }).unwrap();
    }

    fn anyone(&mut self, world: &World) -> CharacterId {
        self.pick(&world.characters().map(|who| who.id).collect::<Vec<_>>())
    }

    fn anywhere(&mut self, world: &World) -> PlaceId {
        self.pick(&world.places().map(|place| place.id).collect::<Vec<_>>())
    }

    fn change_a_fact(&mut self, world: &mut World) {
        let (a, b, believer) = (self.anyone(world), self.anyone(world), self.anyone(world));
        let (flag, fraction) = (self.rng.random_bool(0.6), self.rng.random_range(-1.0..1.0f64));
        let pair = Of::Pair(a, b);
        match self.rng.random_range(0..if a == b { 7 } else { 15 }) {
            0 => world.set("angry", a, flag),
            1 => world.set("rank", a, self.pick(&["low_born", "well_born", "royal"])),
            2 => world.set("gold", a, fraction.abs() * 1e6),
            3 => world.set("luck", a, fraction * self.pick(&[1.0, 1e3, 1e9])),
            4 => world.set("spouse", a, b),
            5 => world.set("festival", Of::World, flag),
            6 => world.set("unrest", self.anywhere(world), fraction.abs() * 10.0),
            7 => world.set("dating", pair, flag),
            8 => world.set("owes", pair, (fraction.abs() * 100.0).round()),
            9 => world.set("trusts", pair, !flag),
            10 | 11 => world.set_belief(believer, "friendly", pair, fraction * 10.0),
            _ => world.set("friendly", pair, fraction * 10.0),
        }
        .unwrap();
    }
}
