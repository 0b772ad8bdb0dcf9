//! What no content, pack or save may exceed. Each is far above real use.

/// Characters alive at once, and places.
pub const MAX_CHARACTERS: usize = 500_000;
/// Characters in one place. Costly rules lower it: see [`crate::Rules::max_cast`].
pub const MAX_CAST: usize = 1024;
/// Roles nested in one rule, counting those of the rules that it uses.
pub const MAX_ROLES: u8 = 8;
/// Ways to fill the roles of one rule, in a place or along links.
pub const MAX_MATCHES: u64 = 20_000_000;
/// Bytes of a place's table for each character in it.
pub const MAX_SEAT_BYTES: usize = 128 << 10;
/// Bytes that scoring a place may need.
pub const MAX_SCORING_BYTES: u64 = 1 << 30;
/// Packs linked together.
pub const MAX_PACKS: usize = 2000;
/// Expressions nested in one another, counting those of the rules that they use. WebAssembly
/// cannot grow its call stack, and has room for fewer.
pub const MAX_DEPTH: u32 = if cfg!(target_family = "wasm") { 256 } else { 50_000 };
/// Blocks of effects nested in one another.
pub const MAX_BLOCK_DEPTH: u32 = 128;
/// Expressions and effects that linking may visit, beyond a share for each one in the packs.
pub const MAX_LINK_STEPS: usize = 2_000_000;
/// Entries that a `max_` setting may allow.
pub const MAX_KEPT: usize = 10_000;
/// Events and reactions that follow from one happening.
pub const MAX_CASCADE: u32 = 50_000;
/// Steps of work in one tick, one day of the calendar, or one other call from the game.
pub const MAX_WORK: u64 = 100_000_000;
/// The limit on work grows by as much again for this many characters alive.
pub const CHARACTERS_PER_WORK: u64 = 4000;
/// Values, beliefs, memories and rumors that a world may hold, and more for each character alive.
pub const MAX_STORED: usize = 10_000_000;
pub const MAX_STORED_PER_CHARACTER: usize = 2000;
/// Characters, and places, that the scenes of all packs may declare. The game can add more.
pub const MAX_DECLARED: usize = 20_000;
/// Facts that are rolled for each newcomer.
pub const MAX_ROLLED: usize = 1000;
/// Events waiting for the game. Beyond it the oldest are dropped, and an event says how many.
pub const MAX_QUEUED_EVENTS: usize = 65_536;
/// The same for the bytes that those events take in a save.
pub const MAX_QUEUED_BYTES: usize = 32 << 20;
/// Values, choices, phrases and rumors put into one line, counting those inside them.
pub const MAX_INSERTIONS: usize = 200;
/// Bytes of a name, an id, a text value, or what is written of a line with its phrases.
pub const MAX_TEXT_BYTES: usize = 16 << 10;
/// Changes kept for one look-back on one value.
pub const MAX_HISTORY: usize = 4096;
/// Milliseconds on either clock: about 3,000 years.
pub const MAX_TIME_MS: i64 = 100_000_000_000_000;
