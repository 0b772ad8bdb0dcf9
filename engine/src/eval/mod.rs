//! The evaluator. It computes a node for many lanes at once: a lane is a receiver, or a whole pair.
//!
//! A node is computed when something asks for it, in the smallest [`Shape`] that the roles it reads
//! allow, and is kept until one of those roles is bound again. So what reads `me` alone is done once
//! for each `me`, what reads no role of a loop is done outside it, and what nothing needs is skipped.

mod frame;
mod kernels;
mod lanes;
mod lookup;
mod query;
mod register;
mod roles;
mod sums;
mod tape;
mod total;
mod uniform;
mod vector;

use std::sync::Arc;

use self::frame::{Frame, Shape};
use self::register::{Bank, MaskBlock};
pub(crate) use self::register::{Group, LANES, Lane};
pub(crate) use self::total::MOST_FOR_ONE_ROW;
use crate::graph::{NodeId, Slot};
use crate::rules::Rules;
use crate::state::{CharacterId, PlaceId, Rumor, State, Table};

/// A rule of less than this depth fits in the room that [`crate::with_stack`] leaves.
const SHALLOW: u32 = if cfg!(debug_assertions) { 2 } else { 16 };

/// What the roles hold, for one evaluation or one run of effects.
#[derive(Debug, Clone, Default)]
pub(crate) struct Situation {
    values: [i64; Slot::COUNT],
    /// Every draw of chance follows from it.
    pub seed: u64,
    /// Whether the seed already stands for `me`, so that draws need not depend on anyone's id.
    pub is_seed_personal: bool,
    /// The rumor in [`Slot::RUMOR`], which its place may no longer hold.
    rumor: Option<Rumor>,
    pub earshot: Option<Arc<[CharacterId]>>,
}

impl Situation {
    pub fn at(place: PlaceId) -> Self {
        Self::default().with(Slot::HERE, place.raw())
    }

    /// `me` and `you`, in the place of `me`.
    pub fn between(state: &State, me: CharacterId, you: CharacterId) -> Self {
        Self::at(state.place_of(me)).with(Slot::ME, me.raw()).with(Slot::YOU, you.raw())
    }

    pub fn with(mut self, slot: Slot, value: i64) -> Self {
        self.set(slot, value);
        self
    }

    pub fn set(&mut self, slot: Slot, value: i64) {
        self.values[slot.index()] = value;
    }

    /// Fills the first locals.
    pub fn set_arguments(&mut self, arguments: impl IntoIterator<Item = i64>) {
        for (value, argument) in self.values[Slot::FIRST_LOCAL.index()..].iter_mut().zip(arguments)
        {
            *value = argument;
        }
    }

    pub fn place(&self) -> PlaceId {
        PlaceId::from_raw(self.values[Slot::HERE.index()])
    }

    pub fn rumor(&self) -> Option<&Rumor> {
        self.rumor.as_ref()
    }

    pub fn set_rumor(&mut self, rumor: Option<Rumor>) {
        self.set(Slot::RUMOR, rumor.as_ref().map_or(0, |rumor| rumor.id.raw()));
        self.rumor = rumor;
    }
}

/// The evaluator's working memory. It keeps its buffers, so that a warm one allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct Evaluator {
    frame: Frame,
    /// By node.
    uniform: Vec<uniform::Uniform>,
    masks: Bank<MaskBlock>,
    narrow: Bank<Group<i32>>,
    wide: Bank<Group<i64>>,
    /// Of the tape being played.
    cells: Vec<Group<i32>>,
    /// A stack of the terms of the sums being computed.
    addends: Vec<sums::Addend>,
    /// Lists that are not in use.
    spare: Vec<Vec<i64>>,
    /// For looking at a role's matches from another angle.
    helpers: [Option<Box<Evaluator>>; total::HELPERS],
    /// Chosen for this processor, once.
    arch: pulp::Arch,
}

/// What is being looked at. It cannot change during a [`Session`].
#[derive(Clone, Copy)]
struct View<'a> {
    rules: &'a Rules,
    state: &'a State,
    place: PlaceId,
    table: Option<&'a Table>,
    situation: &'a Situation,
}

/// Evaluates any number of nodes against one moment of the state.
pub(crate) struct Session<'a> {
    view: View<'a>,
    memory: &'a mut Evaluator,
}

impl Evaluator {
    pub fn open<'a>(
        &'a mut self,
        rules: &'a Rules,
        state: &'a State,
        situation: &'a Situation,
    ) -> Session<'a> {
        let place = situation.place();
        let table = state.place(place).and_then(|place| place.table.as_ref());
        self.start(rules, &situation.values);
        Session { view: View { rules, state, place, table, situation }, memory: self }
    }

    fn start(&mut self, rules: &Rules, values: &[i64; Slot::COUNT]) {
        self.uniform.resize(rules.graph.node_count(), uniform::Uniform::UNKNOWN);
        self.frame.start(values);
    }

    pub fn take_list(&mut self) -> Vec<i64> {
        self.spare.pop().unwrap_or_default()
    }

    pub fn return_list(&mut self, mut list: Vec<i64>) {
        list.clear();
        self.spare.push(list);
    }
}

impl<'a> Session<'a> {
    /// Gives a role one value for all lanes.
    pub fn bind(&mut self, slot: Slot, value: i64) {
        self.memory.frame.bind(slot, value);
    }

    /// Makes a lane of each seat in the place, with its occupant in `slot`. The place needs a table.
    pub fn over_cast(&mut self, slot: Slot) {
        self.memory.frame.seat_columns(slot, self.view.table.map_or(0, |table| table.size));
    }

    /// Makes a row of lanes for each of some seats, which must start at a multiple of [`LANES`].
    pub fn over_rows(&mut self, slot: Slot, seats: std::ops::Range<usize>) {
        self.memory.frame.seat_rows(slot, seats);
    }

    /// Gives a role a value for each lane.
    pub fn bind_each(&mut self, slot: Slot, values: &[i64]) {
        self.memory.frame.bind_each(slot, values);
    }

    /// The value of a node that reads no role with lanes.
    pub fn value(&mut self, id: NodeId) -> i64 {
        self.uniform(id)
    }

    pub fn holds(&mut self, id: NodeId) -> bool {
        self.uniform(id) != 0
    }

    /// False means that a condition holds in no lane.
    pub fn holds_anywhere(&mut self, id: NodeId) -> bool {
        match self.shape(id) {
            Some(shape) => self.mask(id, shape),
            None => self.holds(id),
        }
    }

    /// False means that a number is below `bound` in every lane.
    pub fn may_reach(&mut self, id: NodeId, bound: i64) -> bool {
        let facts = self.view.rules.graph.facts(id);
        match i32::try_from(bound) {
            Ok(bound) if !facts.is_wide && self.shape(id).is_some() => {
                let lanes = self.numbers_of::<i32>(id, Shape::Columns).iter().map(|group| group.0);
                lanes
                    .map(|lanes| lanes.map(|lane| lane < bound))
                    .any(|below| below != [true; LANES])
            }
            _ => true,
        }
    }

    /// A node's value in each lane: one for each seat, or just one if there are no lanes.
    pub fn values(&mut self, id: NodeId, out: &mut Vec<i64>) {
        out.clear();
        let lanes = self.memory.frame.lanes();
        let facts = self.view.rules.graph.facts(id);
        self.spend(lanes);
        if self.shape(id).is_none() {
            out.resize(lanes, self.uniform(id));
        } else if facts.is_flag {
            self.mask(id, Shape::Columns);
            let bytes = self.memory.masks.get(id, Shape::Columns).as_flattened();
            out.extend((0..lanes).map(|lane| i64::from(bytes[lane / LANES] >> (lane % LANES) & 1)));
        } else if facts.is_wide {
            out.extend(
                self.numbers_of::<i64>(id, Shape::Columns)
                    .iter()
                    .flat_map(|group| group.0)
                    .take(lanes),
            );
        } else {
            let groups = self.numbers_of::<i32>(id, Shape::Columns);
            out.resize(groups.len() * LANES, 0);
            for (out, group) in out.as_chunks_mut().0.iter_mut().zip(groups) {
                *out = group.0.map(i64::from);
            }
            out.truncate(lanes);
        }
    }

    /// A number for each row and seat, with rows padded to whole groups.
    pub fn cells<L: Lane>(&mut self, id: NodeId) -> &[Group<L>] {
        self.numbers_of(id, Shape::Cells)
    }

    fn numbers_of<L: Lane>(&mut self, id: NodeId, shape: Shape) -> &[Group<L>] {
        self.numbers::<L>(id, shape);
        L::bank(self.memory).get(id, shape)
    }

    #[inline(always)]
    fn spend(&self, steps: usize) {
        self.view.state.meter.spend(steps);
    }

    /// Whether the work allowed has run out, so that values from now on may be wrong.
    #[inline(always)]
    pub fn halts(&self) -> bool {
        self.view.state.meter.halts()
    }

    /// `None` if the node is the same in every lane.
    #[inline]
    fn shape(&self, id: NodeId) -> Option<Shape> {
        self.memory.frame.shape(self.view.rules.graph.slots(id))
    }

    /// Makes room on the stack, on the way down a deep rule.
    #[inline(always)]
    fn descend<T>(&mut self, depth: u32, mut run: impl FnMut(&mut Self) -> T) -> T {
        #[cold]
        fn deep<T>(run: &mut dyn FnMut() -> T) -> T {
            crate::with_stack(run)
        }
        if depth < SHALLOW { run(self) } else { deep(&mut || run(self)) }
    }
}
