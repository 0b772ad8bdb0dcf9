/** A shipped pack's name, the bytes of a `.cifpack` file, or sources. */
export type Pack = string | Uint8Array | PackFile | PackFolder;

/** A pack of one file, which diagnostics call `NAME.cif`. */
export interface PackFile {
  name: string;
  dependencies?: string[];
  source: string;
}

export interface PackFolder {
  /** What diagnostics put before the paths. */
  location?: string;
  /** By path within the folder. One is `pack.toml`. */
  files: Record<string, string | Uint8Array>;
}

export interface Compiled {
  diagnostics: Diagnostic[];
  /** The packs and all that they depend on. Absent after an error. */
  bytes?: Uint8Array;
}

/** Lines and columns start at 1, and columns count code points. */
export interface Diagnostic {
  severity: "note" | "warning" | "error";
  code: string;
  message: string;
  help: string | null;
  file: string | null;
  line: number | null;
  column: number | null;
  end_line: number | null;
  end_column: number | null;
  /** The text that mends the fault, if put at its place. */
  replacement: string | null;
}

export interface SourceLocation {
  pack: string;
  file: string;
  line: number;
  column: number;
}

/** A string is a text, a value of a list, or the id of a character or a place. */
export type Value = boolean | number | string | null;
/** Whom a fact is about: a character or a place, a pair, or `[]` for the world. */
export type Subjects = string | readonly string[];

export type FactKind =
  "trait" | "status" | "feeling" | "relation" | "fact" | "game_fact" | "derived";
export type Outcome = "positive" | "neutral" | "negative";
export type Tone = "rude" | "normal" | "cordial";
export type Level = "very_low" | "low" | "medium" | "high" | "very_high";

export interface Fact {
  name: string;
  kind: FactKind;
  scope: "global" | "own" | "local" | "directed" | "mutual";
  /** The range of a fact that holds a number. */
  min: number;
  max: number;
}

export interface Newcomer {
  id: string;
  name: string;
  place?: string;
  /** The player acts only through the game, and starts with every trait at 0. */
  is_player?: boolean;
  /** Set before the rest are rolled, so that rolls can lean on them. */
  facts?: Record<string, Value>;
}

export interface Character {
  id: string;
  name: string;
  place: string | null;
  is_player: boolean;
  exchange: number | null;
}

export interface Place {
  id: string;
  name: string;
  is_live: boolean;
}

export interface Pacing {
  /** After an approach, so that the initiator can walk over. */
  hold_approaches: boolean;
  /** After each line, so that it can be voiced. */
  hold_lines: boolean;
}

export interface Parties {
  initiator: string;
  receiver: string;
  interaction: string;
  intent: string;
  about?: string | null;
}

/** What is left out is chosen as a character would choose it. */
export interface Proposal extends Omit<Parties, "intent"> {
  intent?: string;
  rumor?: { id: number } | null;
}

export interface Offer extends Parties {
  rumor: Rumor | null;
  score: number;
}

export interface Prompt {
  parties: Parties & { exchange: number };
  choices: { text: string; tone: Tone; intensity: number; outcome: Outcome | null }[];
}

/** A party who has died since is `null`. */
export interface Remembered extends Omit<Parties, "initiator" | "receiver"> {
  ago_ms: number;
  initiator: string | null;
  receiver: string | null;
  outcome: Outcome;
}

export interface Rumor {
  id: number;
  topic: string;
  text: string;
  interest: number;
  is_lie: boolean;
}

export interface Change {
  fact: string;
  fact_kind: FactKind;
  subjects: string[];
  from?: Value;
  to?: Value;
}

export interface Felt {
  emotion: string;
  intensity: number;
}

export interface Appraisal {
  unexpectedness: Level;
  relevance: Level;
  cause: "self" | "other" | "chance";
  probability: Level;
  discrepancy: Level;
  conduciveness: Level;
  control: Level;
  power: Level;
  adjustment: Level;
}

export interface Verdict {
  /** False if the relevance was too low for any stage to run. */
  is_relevant: boolean;
  /** The emotions that fell for having the other valence. */
  opposed: string[];
  candidates: Candidate[];
  emotion: string | null;
}

export interface Candidate {
  emotion: string;
  sum: number;
  count: number;
  distance: number;
  is_nearest: boolean;
  is_in_range: boolean;
  has_the_cause: boolean;
}

/** The fields of each kind of event. An empty field is left out. */
export interface EventFields {
  approach: Parties & { exchange: number };
  /** `line` names the line in every language and version, for a game that voices it. */
  line: {
    exchange: number;
    speaker: string;
    listener: string;
    text: string;
    tone: Tone;
    line: string;
  };
  /** The player's turn: see `World.prompt`. */
  prompt: { exchange: number };
  exchange: Parties & { exchange: number; outcome: Outcome; changes: Change[] };
  broken_off: Parties & {
    exchange: number;
    reason: "left" | "interrupted" | "requirements" | "waited" | "dormant" | "content";
  };
  emotion: Felt &
    Appraisal & {
      character: string;
      lasts_ms: number;
      culprit?: string;
      source: string;
      goal?: string;
    };
  rumor: Rumor & {
    step: "started" | "carried" | "believed" | "doubted" | "repeated" | "exposed";
    teller?: string;
    hearer?: string;
  };
  /** The game is asked to change one of its own facts, and then to set it. */
  effect: Change;
  emitted: { event: string; arguments: Record<string, Value> };
  moved: { character: string; from?: string };
  /** Rules ran into a limit, and what was left of their work was dropped. */
  overrun: { limit: string; rules: [string, SourceLocation][] };
  /** The game let this many events pile up, and the oldest are lost. */
  dropped: { count: number };
}

/** `t` is talk time, in milliseconds. */
export type WorldEvent = {
  [Kind in keyof EventFields]: { t: number; kind: Kind; place?: string } & EventFields[Kind];
}[keyof EventFields];
export type EventOf<Kind extends WorldEvent["kind"]> = Extract<WorldEvent, { kind: Kind }>;

/** One thing that changed content did to a world. */
export interface LoadNote {
  kind:
    | "orphaned"
    | "returned"
    | "clamped"
    | "defaulted"
    | "rolled"
    | "look_back_started"
    | "broken_off"
    | "turned_out";
  /** What the name is: `fact`, `interaction`, `place` and so on. */
  what: string;
  name: string;
  count: number;
  /** All of it, for people to read. */
  text: string;
}

/** What one character could start with another now, under one intent. */
export interface PairExplanation extends Weighing {
  receiver: string;
  intent: string;
  /** Best first. */
  candidates: Possibility[];
}

/** An exchange as it was really decided. It fills in as the exchange goes on. */
export interface ExchangeExplanation extends Weighing {
  exchange: number;
  t: number;
  /** Whether the game started it, so that nothing else was weighed. */
  is_forced: boolean;
  chosen: Possibility;
  /** Best first: all else that was open with this receiver, and the best with each of the others. */
  passed_over: Possibility[];
  ending:
    | { kind: "finished"; outcome: Outcome; changes: Change[] }
    | { kind: "broken_off"; reason: EventFields["broken_off"]["reason"]; obstacles: Obstacle[] }
    | null;
}

export interface Weighing {
  initiator: string;
  /** The likeliest first. */
  intents: { intent: string; chance: number }[];
  ruled_out: { interaction: string; obstacles: Obstacle[] }[];
}

/** An exchange that was open to the initiator, and the receiver's score against the thresholds. */
export interface Possibility extends Omit<Offer, "initiator">, Breakdown {
  response:
    | (Breakdown & {
        lower: number;
        upper: number;
        location: SourceLocation | null;
        outcome: Outcome;
      })
    | null;
}

export type Obstacle =
  | ({ kind: "requirement"; text: string; location: SourceLocation } & Grounds)
  | { kind: "no_third_party" | "no_rumor" };

export interface InfluenceExplanation extends Breakdown {
  influence: string;
  me: string | null;
  you: string | null;
}

/** A score, and one share for each clause. */
export interface Breakdown {
  score: number;
  shares: Share[];
}

export interface Share extends Grounds {
  amount: number;
  holds: boolean;
  text: string;
  label: string | null;
  doc: string;
  location: SourceLocation;
  /** Of its `for each`. */
  matches: Matches | null;
}

/** What a rule found when it looked at the world. */
export interface Grounds {
  readings: { text: string; value: Value }[];
  influences: InfluenceExplanation[];
  quantifiers: (Matches & { within: string | null; location: SourceLocation })[];
}

export interface Matches {
  roles: string[];
  count: number;
  /** The first hundred at most. */
  listed: (Grounds & { values: Value[]; amount: number })[];
}
