//! A save under packs that have changed. Each case is also tried as a hot reload.

use std::time::Duration;

use cif_engine::event::Breach;
use cif_engine::{CharacterId, Input, Newcomer, Of, Proposal, What, World};
use cif_tests::scenario::{rules_of, talk, through_a_save};

const INN: &str = "\nscene inn { character ann \"Ann\"\n character bo \"Bo\" }";
const CHAT: &str = "interaction chat { initiator { +1 } }
    dialog chat { \"Hm?\"\n [neutral] \"Hm.\" }\n";

struct Inn {
    world: World,
    ann: CharacterId,
    bo: CharacterId,
}

impl Inn {
    fn new(source: &str) -> Self {
        let mut world = World::new(rules_of(&format!("{source}{INN}")), 0);
        world.add_scene("inn").unwrap();
        let [ann, bo] = ["ann", "bo"].map(|key| world.find(key).unwrap());
        Self { world, ann, bo }
    }

    /// Gives each note of the report as `Kind name count`.
    fn change_to(&mut self, source: &str) -> Vec<String> {
        let rules = rules_of(&format!("{source}{INN}"));
        let (loaded, report) = World::load(rules.clone(), &self.world.save()).unwrap();
        assert_eq!(self.world.reload(rules), report);
        assert!(self.world.save() == loaded.save(), "a reload differs from a load");
        self.world = through_a_save(&loaded);
        let notes = report.notes.iter();
        notes
            .map(|it| format!("{:?} {} {}", it.kind, it.name.replace("base::", ""), it.count))
            .collect()
    }

    fn set<'a>(&mut self, fact: &str, of: impl Into<Of>, value: impl Into<Input<'a>>) {
        self.world.set(fact, of, value).unwrap();
    }

    fn get(&self, fact: &str, of: impl Into<Of>) -> String {
        self.world.get(fact, of).unwrap().to_string()
    }

    /// With Ann as `me` and Bo as `you`.
    fn ask(&mut self, rule: &str) -> String {
        self.world.evaluate(rule, Some(self.ann), Some(self.bo)).unwrap().to_string()
    }

    fn wait(&mut self, seconds: u64) {
        self.world.advance_quietly(Duration::from_secs(seconds)).unwrap();
    }

    fn start(&mut self, interaction: &str) {
        self.world.start_exchange(Proposal::new(self.ann, self.bo, interaction)).unwrap();
    }

    fn rumors(&mut self) -> Vec<String> {
        let rumors = self.world.rumors(self.world.find_place("inn").unwrap()).unwrap();
        rumors.into_iter().map(|rumor| rumor.text).collect()
    }
}

#[test]
fn a_trait_rule_and_line_added_at_the_top_shift_nothing() {
    let base = format!(
        "trait kind\nenum rank {{ low, high }}\nfact rank: rank\nfeeling warm in -5..5\n{CHAT}"
    );
    let mut inn = Inn::new(&base);
    inn.set("rank", inn.ann, "high");
    inn.set("warm", (inn.ann, inn.bo), 2.5);
    inn.world.set_belief(inn.bo, "warm", (inn.ann, inn.bo), -1).unwrap();
    talk(&mut inn.world, 30);
    let (kind, memories) = (inn.get("kind", inn.bo), inn.world.memories(inn.bo).unwrap());
    assert!(!memories.is_empty());

    let grown = base.replace("{ low", "{ abject, low").replace("\"Hm?\"", "\"Ah.\"\n\"Hm?\"");
    let grown = format!("trait able\ninfluence aa = me.able\ninteraction argue {{ }}\n{grown}");
    assert_eq!(inn.change_to(&grown), ["Rolled able 2"]);
    assert_eq!([inn.get("rank", inn.ann), inn.get("rank", inn.bo)], ["high", "low"]);
    assert_eq!([inn.get("kind", inn.bo), inn.get("warm", (inn.ann, inn.bo))], [&kind, "2.5"]);
    assert_eq!(inn.world.belief(inn.bo, "warm", (inn.ann, inn.bo)).unwrap().to_string(), "-1");
    assert_eq!(inn.world.memories(inn.bo).unwrap(), memories);
    let born_with_it = Inn::new(&grown);
    assert_eq!(inn.get("able", inn.ann), born_with_it.get("able", born_with_it.ann));
}

#[test]
fn what_is_renamed_keeps_its_data() {
    let mut inn = Inn::new(&format!(
        "fact wallet: number\nenum rank {{ low, mid, high }}\nfact rank: rank\n{CHAT}"
    ));
    inn.set("wallet", inn.ann, 7);
    inn.set("rank", inn.ann, "high");
    inn.set("rank", inn.bo, "mid");
    talk(&mut inn.world, 30);
    let notes = inn.change_to(
        "fact purse renamed from wallet: number
        enum station renamed from rank { low, mid, noble renamed from high }
        fact rank: station
        interaction natter renamed from chat { }",
    );
    assert_eq!(notes, [""; 0]);
    assert_eq!(
        [inn.get("purse", inn.ann), inn.get("rank", inn.ann), inn.get("rank", inn.bo)],
        ["7", "noble", "mid"]
    );
    assert_eq!(&*inn.world.memories(inn.ann).unwrap()[0].interaction, "natter");
}

#[test]
fn a_narrower_range_clamps_values_and_beliefs() {
    let mut inn = Inn::new("feeling warm in -1000000..1000000");
    inn.set("warm", (inn.ann, inn.bo), 900_000);
    inn.world.set_belief(inn.bo, "warm", (inn.ann, inn.bo), -900_000).unwrap();
    let narrow =
        "feeling warm in -5..5\ninfluence both = warm(me, you) - (you believes warm(me, you))";
    assert_eq!(inn.change_to(narrow), ["Clamped warm 2"]);
    assert_eq!(inn.ask("both"), "10");
}

#[test]
fn a_new_default_is_for_newcomers_and_for_pairs() {
    let mut inn = Inn::new("fact coins: number = 20\nfact owes: directed number");
    let notes =
        inn.change_to("fact coins: number = 30\nfact owes: directed number = 1\nstatus new");
    assert_eq!(notes, ["Defaulted new 0", "Defaulted owes 0"]);
    let cy = inn.world.spawn(&Newcomer::new("cy", "Cy")).unwrap();
    assert_eq!(
        [inn.get("coins", inn.ann), inn.get("coins", cy), inn.get("owes", (inn.ann, cy))],
        ["20", "30", "1"]
    );
}

#[test]
fn a_fact_of_another_type_starts_afresh_and_the_old_one_can_return() {
    let mut inn = Inn::new("fact mood: number");
    inn.set("mood", inn.ann, 500);
    assert_eq!(inn.change_to("fact mood: bool"), ["Orphaned mood 1", "Defaulted mood 0"]);
    assert_eq!(inn.get("mood", inn.ann), "false");
    assert_eq!(inn.change_to("fact mood: number"), ["Returned mood 1"]);
    assert_eq!(inn.get("mood", inn.ann), "500");
}

#[test]
fn a_value_that_left_its_list_reads_as_the_default_until_it_returns_or_is_overwritten() {
    let with = |values| {
        format!("enum rank {{ {values} }}\nfact rank: rank\nformula commoners = count x here (x.rank is low)
            interaction bow {{ requires you.rank is low }}")
    };
    let mut inn = Inn::new(&with("low, high, royal"));
    inn.set("rank", inn.ann, "royal");
    inn.set("rank", inn.bo, "royal");
    assert_eq!(inn.change_to(&with("low, high")), ["Orphaned rank.royal 2"]);
    assert!(inn.world.inclination(inn.ann, 0).unwrap().is_some());
    assert_eq!([inn.get("rank", inn.ann), inn.ask("commoners")], ["low", "2"]);
    inn.set("rank", inn.bo, "low");
    assert_eq!(inn.change_to(&with("low, high, royal")), ["Returned rank.royal 1"]);
    assert_eq!([inn.get("rank", inn.ann), inn.get("rank", inn.bo)], ["royal", "low"]);
}

#[test]
fn a_returning_fact_is_rolled_only_for_those_born_while_it_was_away() {
    let lucky = "fact lucky: bool rolled chance(1)";
    let mut inn = Inn::new(lucky);
    inn.set("lucky", inn.bo, false);
    assert_eq!(inn.change_to(""), ["Orphaned lucky 2"]);
    let cy = inn.world.spawn(&Newcomer::new("cy", "Cy")).unwrap();
    assert_eq!(inn.change_to(lucky), ["Returned lucky 2", "Rolled lucky 1"]);
    assert_eq!([inn.ann, inn.bo, cy].map(|who| inn.get("lucky", who)), ["true", "false", "true"]);
}

#[test]
fn orphaned_data_dies_with_its_holder_and_runs_out_on_time() {
    let facts = "relation sworn\nstatus drunk for 1m\nstatus cursed for 1h";
    let mut inn = Inn::new(facts);
    inn.set("sworn", (inn.ann, inn.bo), true);
    inn.set("drunk", inn.ann, true);
    inn.set("cursed", inn.ann, true);
    inn.change_to("");
    inn.world.kill(inn.bo).unwrap();
    let heir = inn.world.spawn(&Newcomer::new("bo", "Bo")).unwrap();
    inn.wait(90);
    inn.change_to(facts);
    let found =
        [inn.get("sworn", (inn.ann, heir)), inn.get("drunk", inn.ann), inn.get("cursed", inn.ann)];
    assert_eq!(found, ["false", "false", "true"]);
}

#[test]
fn a_new_lifetime_runs_from_the_load() {
    let mut inn = Inn::new("status angry\nrelation feuding");
    inn.set("angry", inn.ann, true);
    inn.set("feuding", (inn.bo, inn.ann), true);
    inn.wait(100);
    inn.change_to("status angry for 10s\nfact feuding: mutual bool for 10s");
    for (seconds, expected) in [(9, "true"), (1, "false")] {
        inn.wait(seconds);
        assert_eq!(
            [inn.get("angry", inn.ann), inn.get("feuding", (inn.bo, inn.ann))],
            [expected; 2]
        );
    }
}

#[test]
fn a_text_outlives_the_rule_that_wrote_it() {
    let mut inn = Inn::new(
        "fact title: text = \"Nobody\"\ntrigger dub on spawned { who.title = \"the Bold\" }",
    );
    let plain = inn.bo;
    inn.set("title", plain, "Nobody");
    for source in ["fact title: text", "", "fact title: text"] {
        inn.change_to(source);
    }
    assert_eq!([inn.get("title", inn.ann), inn.get("title", plain)], ["the Bold", "Nobody"]);
}

#[test]
fn a_new_look_back_starts_at_the_load() {
    let facts = "status angry\nfact coins: number";
    let mut inn = Inn::new(facts);
    inn.set("angry", inn.ann, true);
    inn.wait(60);
    inn.set("coins", inn.ann, 20);
    let notes = inn.change_to(&format!(
        "{facts}
        condition lately = was (me.angry) within 1m
        condition earlier = was (me.angry) before 10s ago
        condition once_poor = was (me.coins < 5) ever"
    ));
    assert_eq!(notes, ["LookBackStarted angry 1", "LookBackStarted coins 1"]);
    assert_eq!(
        ["lately", "earlier", "once_poor"].map(|it| inn.ask(it)),
        ["true", "false", "false"]
    );
    inn.wait(10);
    assert_eq!(inn.ask("earlier"), "true");
}

#[test]
fn a_look_back_that_returns_has_its_past_but_not_the_time_between() {
    let looking = "status angry\ncondition lately = was (me.angry) within 1m\ncondition once = was (me.angry) ever";
    let mut inn = Inn::new(looking);
    inn.set("angry", inn.ann, true);
    inn.wait(5);
    inn.change_to("status angry");
    inn.set("angry", inn.ann, false);
    inn.wait(120);
    assert_eq!(inn.change_to(looking), [""; 0]);
    assert_eq!([inn.ask("lately"), inn.ask("once")], ["false", "true"]);
}

#[test]
fn an_exchange_is_broken_off_if_its_interaction_or_its_rolls_are_gone() {
    for changed in ["", "interaction haggle { roll price = true }"] {
        let mut inn = Inn::new("interaction haggle { roll price = 5 }");
        inn.start("haggle");
        assert_eq!(inn.change_to(changed), ["BrokenOff haggle 1"]);
        let Some(What::BrokenOff { parties, reason }) = inn.world.events().last().map(|it| it.what)
        else {
            panic!("the game is not told");
        };
        assert_eq!((&*parties.interaction, reason), ("haggle", Breach::Content));
        assert_eq!([inn.ann, inn.bo].map(|who| inn.world.exchange_of(who)), [None; 2]);
    }
}

#[test]
fn an_exchange_goes_on_with_the_new_lines_and_its_rolls_by_name() {
    let mut inn = Inn::new("interaction haggle { roll ask = 9\n roll bid = 2 }");
    inn.start("haggle");
    inn.change_to("interaction haggle { roll bid = 0\n roll ask = 0 }\ndialog haggle { \"{ask}, not {bid}.\" }");
    let is_said = |what: &What| matches!(what, What::Line { text, .. } if text == "9, not 2.");
    assert!(talk(&mut inn.world, 2).iter().any(|event| is_said(&event.what)));
}

#[test]
fn a_rumor_that_cannot_be_read_is_set_aside_until_it_can() {
    let with =
        |parameters| format!("rumor theft({parameters}) {{ \"{{thief}} robbed {{victim}}\" }}\n");
    let mut inn = Inn::new(&format!(
        "{}event rob(a: character, b: character)\ntrigger news on rob {{ start rumor theft(a, b) }}",
        with("thief: character, victim: character")
    ));
    inn.world.report("rob", &[inn.ann.into(), inn.bo.into()]).unwrap();
    assert_eq!(inn.change_to(&with("thief: character, victim: number")), ["Orphaned theft 1"]);
    assert_eq!(inn.rumors(), [""; 0]);
    assert_eq!(inn.change_to(""), [""; 0]);
    assert_eq!(inn.change_to(&with("victim: character, thief: character")), ["Returned theft 1"]);
    assert_eq!(inn.rumors(), ["Ann robbed Bo"]);
    inn.world.kill(inn.bo).unwrap();
    assert_eq!(inn.rumors(), [""; 0]);
}

#[test]
fn a_cast_that_new_rules_cannot_afford_loses_its_latest_arrivals_but_not_the_player() {
    let mut inn = Inn::new("feeling warm in -5..5");
    let place = inn.world.find_place("inn").unwrap();
    for key in (0..98).map(|number| number.to_string()) {
        let newcomer = Newcomer { is_player: key == "97", ..Newcomer::new(&key, &key) };
        inn.world.spawn(&newcomer.at(place)).unwrap();
    }
    let notes = inn.change_to(
        "feeling warm in -5..5
        influence web = count a here, b here, c here, d here (warm(a, b) + warm(c, d) > warm(me, you))",
    );
    let (room, cast) = (inn.world.rules().max_cast(), inn.world.cast(place).unwrap());
    assert_eq!(notes, [format!("TurnedOut inn {}", 100 - room)]);
    assert_eq!((cast.len(), cast[0], cast.last().copied()), (room, inn.ann, inn.world.player()));
    assert_eq!(inn.world.characters().count(), 100);
}
