//! Any sequence of C calls, with arguments that are stale, null or absurd. None may panic, a refused
//! one may change nothing, and the world must always load from its own save.

#![no_main]
#![allow(unsafe_op_in_unsafe_fn, reason = "every call is to the C interface")]

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::ptr::null;
use std::sync::LazyLock;

use cif_c::*;
use cif_engine::Pack;
use cif_tests::checking::manual_sources;
use cif_tests::scenario::packs_of;

/// The manual's pack, with its mod and without.
static PACKS: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let packs = packs_of(&manual_sources());
    [Pack::encode(&packs), Pack::encode(&packs[..1])]
});

/// Every name in those packs, and some other texts.
static WORDS: LazyLock<Vec<CString>> = LazyLock::new(|| {
    let rules = cif_tests::scenario::link(&packs_of(&manual_sources()));
    let symbols = (1..rules.names.count() as i64).map(cif_engine::rules::Symbol::from_raw);
    let names = symbols.map(|symbol| rules.names.label(symbol).as_bytes().to_vec());
    let others = ["", "ansel", "mill", "pt-BR", "feud::proud", "::"].map(Vec::from);
    let odd = [vec![0xff], vec![b'a'; 20_000]];
    names.chain(others).chain(odd).map(|bytes| CString::new(bytes).unwrap()).collect()
});

struct Input<'a>(std::slice::Iter<'a, u8>);

impl Input<'_> {
    fn byte(&mut self) -> u8 {
        self.0.next().copied().unwrap_or(0)
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[usize::from(self.byte()) % options.len()]
    }

    fn flag(&mut self) -> bool {
        self.pick(&[false, true])
    }

    fn id(&mut self) -> u32 {
        self.pick(&[1, 2, 3, 4, 5, 6, 7, 0, 1 << 20, 1 << 20 | 1, 1 << 20 | 2, u32::MAX])
    }

    fn text(&mut self) -> *const c_char {
        WORDS.get(usize::from(self.byte()) % (WORDS.len() + 9)).map_or(null(), |it| it.as_ptr())
    }

    fn number(&mut self) -> f64 {
        self.pick(&[0.0, 1.0, -4.0, 0.00005, 60.0, 1e9, -1e9, 1e300, f64::NAN, f64::INFINITY])
    }

    /// Brief, or refused.
    fn seconds(&mut self) -> f64 {
        self.pick(&[0.1, 0.033, 1.0, 4.0, 20.0, 0.0, -1.0, 1e15, 1e300, f64::NAN])
    }

    fn value(&mut self) -> CifValue {
        let named = CifNamed { id: self.id(), ..CifNamed::default() };
        CifValue {
            kind: u32::from(self.byte() % 7),
            number: self.number(),
            text: self.text(),
            named,
        }
    }

    fn of(&mut self) -> CifOf {
        let used = self.pick(&[[1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 0, 0], [1, 1, 1]]);
        let [character, toward, place] = used.map(|is_used| is_used * self.id());
        CifOf { character, toward, place }
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> T) -> Vec<T> {
        (0..self.byte() % 4).map(|_| item(self)).collect()
    }
}

/// The status of a call whose last argument is its result.
macro_rules! ask {
    ($call:ident($($argument:expr),*)) => { $call($($argument,)* MaybeUninit::uninit().as_mut_ptr()) };
}

/// The result of a call that must succeed.
unsafe fn result<T>(call: impl FnOnce(*mut T) -> CifStatus) -> T {
    let mut result = MaybeUninit::uninit();
    assert_eq!(call(result.as_mut_ptr()), CifStatus::Ok);
    result.assume_init()
}

unsafe fn save(cif: *mut Cif, world: CifWorld) -> Vec<u8> {
    let bytes = result(|bytes| cif_save(cif, world, bytes));
    std::slice::from_raw_parts(bytes.items, bytes.count).to_vec()
}

unsafe fn call(cif: *mut Cif, w: CifWorld, rules: [CifRules; 2], it: &mut Input) -> CifStatus {
    let (which, a, b) = (it.byte() % 56, it.id(), it.id());
    let mut exchange = u64::from(b);
    cif_exchange_of(cif, w, a, &mut exchange);
    match which {
        0 => cif_advance(cif, w, it.seconds()),
        1 => cif_advance_quietly(cif, w, it.seconds()),
        2 => cif_advance_calendar(cif, w, it.seconds() * 40_000.0),
        3 => cif_set(cif, w, it.text(), it.of(), it.value()),
        4 => ask!(cif_get(cif, w, it.text(), it.of())),
        5 => cif_set_belief(cif, w, a, it.text(), it.of(), it.value()),
        6 => ask!(cif_belief(cif, w, a, it.text(), it.of())),
        7 => {
            let arguments = it.list(Input::value);
            cif_report(cif, w, it.text(), arguments.as_ptr(), arguments.len())
        }
        8 | 9 => {
            let facts = it.list(|it| CifField { name: it.text(), value: it.value() });
            let (key, name, is_player) = (it.text(), it.text(), it.flag());
            let (fact_count, facts) = (facts.len(), facts.as_ptr());
            let newcomer = CifNewcomer { key, name, place: a, is_player, facts, fact_count };
            let make = if which == 8 { cif_spawn } else { cif_recall };
            ask!(make(cif, w, &newcomer))
        }
        10 => cif_move_to(cif, w, a, b),
        11 => cif_kill(cif, w, a),
        12 => ask!(cif_add_place(cif, w, it.text(), it.text())),
        13 => ask!(cif_add_scene(cif, w, it.text())),
        14 => cif_connect(cif, w, a, b),
        15 => cif_set_live(cif, w, a, it.flag()),
        16 => {
            let (interaction, intent, about, rumor) = (it.text(), it.text(), it.id(), it.id());
            let proposal =
                CifProposal { initiator: a, receiver: b, interaction, intent, about, rumor };
            ask!(cif_start_exchange(cif, w, &proposal))
        }
        17 => {
            let mut offer = MaybeUninit::uninit();
            match cif_inclination(cif, w, a, b.into(), offer.as_mut_ptr()) {
                CifStatus::Ok => ask!(cif_start_exchange(cif, w, &offer.assume_init().proposal)),
                status => status,
            }
        }
        18 => cif_proceed(cif, w, exchange),
        19 => cif_break_off(cif, w, exchange),
        20 => {
            let hearers = it.list(Input::id);
            cif_set_earshot(cif, w, exchange, hearers.as_ptr(), hearers.len())
        }
        21 => ask!(cif_prompt(cif, w)),
        22 => cif_choose(cif, w, b as usize),
        23 => ask!(cif_offers(cif, w, a, b)),
        24 => cif_set_language(cif, w, it.text()),
        25 => cif_set_pacing(cif, w, it.flag(), it.flag()),
        26 => cif_grant_effects(cif, w, it.flag()),
        27 => ask!(cif_reload(cif, w, it.pick(&[rules[0], rules[1], 0, w]))),
        28 => ask!(cif_next_event(cif, w)),
        29 => cif_next_event(cif, w, std::ptr::null_mut()),
        30 => cif_keep_explanations(cif, w, a as usize),
        31 => ask!(cif_explain_exchange(cif, w, exchange)),
        32 => ask!(cif_explain_pair(cif, w, a, b, it.text())),
        33 => ask!(cif_explain_influence(cif, w, it.text(), a, b)),
        34 => ask!(cif_influence(cif, w, it.text(), a, b)),
        35 => ask!(cif_evaluate(cif, w, it.text(), a, b)),
        36 => ask!(cif_emotions(cif, w, a)),
        37 => ask!(cif_goals(cif, w, a)),
        38 => ask!(cif_rumors(cif, w, a)),
        39 => ask!(cif_memories(cif, w, a)),
        40 => ask!(cif_memorable(cif, w, a)),
        41 => ask!(cif_record(cif, w, a)),
        42 => ask!(cif_acquaintances(cif, w, a)),
        43 => ask!(cif_cast(cif, w, a)),
        44 => ask!(cif_roads(cif, w, a)),
        45 => ask!(cif_who(cif, w, a)),
        46 => ask!(cif_whereabouts(cif, w, a)),
        47 => ask!(cif_find(cif, w, it.text())),
        48 => ask!(cif_find_place(cif, w, it.text())),
        49 => ask!(cif_characters(cif, u64::from(a))),
        50 => ask!(cif_places(cif, u64::from(a))),
        51 => ask!(cif_player(cif, w)),
        52 => ask!(cif_is_live(cif, w, a)),
        53 => cif_world_free(cif, w + u64::from(a) + 1),
        54 => {
            let bytes = save(cif, w);
            ask!(cif_load(cif, a.into(), bytes.as_ptr(), bytes.len() - usize::from(it.flag())))
        }
        _ => cif_add_pack(cif, null(), a as usize),
    }
}

unsafe fn run(bytes: &[u8]) {
    let (mut cif, mut input) = (cif_open(), Input(bytes[..bytes.len().min(600)].iter()));
    let rules = PACKS.each_ref().map(|pack| {
        cif_add_pack(cif, pack.as_ptr(), pack.len());
        result(|rules| cif_link(cif, rules))
    });
    let world = result(|world| cif_world_new(cif, rules[0], input.byte().into(), world));
    result(|place| cif_add_scene(cif, world, c"valley".as_ptr(), place));
    let mut before = save(cif, world);
    while input.0.len() > 0 {
        let status = call(cif, world, rules, &mut input);
        let (error, after) = (CStr::from_ptr(cif_error(cif)).to_str().unwrap(), save(cif, world));
        assert_ne!(status, CifStatus::Panic, "{error}");
        assert!(status == CifStatus::Ok || before == after, "refused, yet changed: {error}");
        before = after;
    }
    result(|loaded| cif_load(cif, rules[1], before.as_ptr(), before.len(), loaded));
    while ask!(cif_next_event(cif, world)) == CifStatus::Ok {}
    cif_close(&mut cif);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| unsafe { run(bytes) });
