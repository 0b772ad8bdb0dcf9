//! The syntax tree of declarations. Expressions and effects have trees of their own.

use cif_engine::pack::{Change, Reaction, Scope};

use super::{Binder, Effect, Expression, Name, Search, SyntaxError, Word, WriteOperator};
use crate::Extent;

#[derive(Debug, Clone)]
pub struct Declaration {
    pub change: Change,
    pub keyword: Keyword,
    /// Several in `trait kind, shy`; none in `everyone` and `settings`.
    pub names: Vec<Declared>,
    pub body: Body,
    pub extent: Extent,
}

/// The word that says what is declared.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum Keyword {
    Trait,
    Status,
    Feeling,
    Relation,
    Fact,
    Enum,
    Constant,
    Condition,
    Formula,
    Character,
    Influence,
    Intent,
    Tag,
    Everyone,
    Interaction,
    Dialog,
    Phrase,
    Trigger,
    Event,
    Rumor,
    Culture,
    Goal,
    Emotion,
    Scene,
    Settings,
    Test,
}

#[derive(Debug, Clone)]
pub struct Declared {
    pub name: Name,
    pub renamed_from: Vec<Word>,
}

#[derive(Debug, Clone)]
pub enum Body {
    /// Of a removal, a tag or a named character.
    None,
    Fact(Box<Fact>),
    Enum(Vec<Declared>),
    Formula(Expression),
    Influence(Vec<Clause>),
    /// `by WORD FORMULA`
    Intent(Vec<(Word, Expression)>),
    /// Also of `everyone`.
    Interaction(Vec<(InteractionPart, Extent)>),
    /// Of a dialog or a phrase.
    Lines(Vec<Line>),
    Trigger(Box<Trigger>),
    Event(Vec<Parameter>),
    Rumor {
        parameters: Vec<Parameter>,
        tags: Vec<Name>,
        wording: Vec<Line>,
    },
    /// Its `initiator` and `receiver` blocks appear as `everyone`.
    Culture(Vec<Declaration>),
    Goal(Vec<GoalPart>),
    Emotion(Vec<EmotionPart>),
    Scene {
        is_default: bool,
        title: Option<Word>,
        parts: Vec<(ScenePart, Extent)>,
    },
    Settings(Vec<(SettingPart, Extent)>),
    Test(Box<super::Test>),
}

#[derive(Debug, Clone)]
pub struct Fact {
    pub secret: bool,
    pub game: bool,
    pub scope: Option<Scope>,
    pub ty: Option<Name>,
    pub range: Option<(Expression, Expression)>,
    pub default: Option<Expression>,
    pub lifetime: Option<Expression>,
    pub rolled: Option<Expression>,
}

#[derive(Debug, Clone)]
pub struct Clause {
    pub form: ClauseForm,
    pub extent: Extent,
}

#[derive(Debug, Clone)]
pub enum ClauseForm {
    Amount { replaces: bool, label: Option<Word>, amount: Expression, search: Search },
    Remove(Word),
    Group { when: Expression, clauses: Vec<Clause> },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Initiator,
    Receiver,
}

#[derive(Debug, Clone)]
pub enum InteractionPart {
    Tags(Vec<Name>),
    Requires(Expression),
    About { role: Binder, when: Option<Expression>, best: Option<Expression> },
    Rumor { asked: bool, when: Option<Expression> },
    Roll(Word, Expression),
    Scoring(Side, Vec<Clause>),
    Thresholds(Expression, Expression),
    On(Word, Vec<Effect>),
}

#[derive(Debug, Clone)]
pub struct Line {
    /// Each with its number, as in `intensity 2`.
    pub tags: Vec<(Word, Option<Word>)>,
    /// Between the quotes, as written.
    pub text: Word,
    pub pieces: Result<Vec<Piece>, Box<SyntaxError>>,
    pub when: Option<Expression>,
    pub replies: Vec<Line>,
    pub extent: Extent,
}

/// A part of a line's text. Its words still hold their escapes.
#[derive(Debug, Clone)]
pub enum Piece {
    Plain(Word),
    Insert(Box<Expression>),
    Either(Vec<Word>),
    Select(Box<Expression>, Vec<(Expression, Word)>),
}

#[derive(Debug, Clone)]
pub struct Trigger {
    pub occasion: Occasion,
    pub search: Search,
    pub effects: Vec<Effect>,
}

#[derive(Debug, Clone)]
pub enum Occasion {
    Exchange,
    Every { period: Expression, at: Option<Expression> },
    Calendar(Expression),
    Event(Name),
    Rumor(Reaction, Name),
}

#[derive(Debug, Clone)]
pub struct Parameter {
    pub name: Word,
    pub ty: Name,
}

#[derive(Debug, Clone)]
pub enum GoalPart {
    ServedBy(Vec<Name>),
    /// `WORD [when] FORMULA`
    Formula {
        word: Word,
        when: bool,
        value: Expression,
    },
}

#[derive(Debug, Clone)]
pub enum EmotionPart {
    Sets(Vec<Name>),
    Level { variable: Word, level: Word },
}

#[derive(Debug, Clone)]
#[expect(clippy::large_enum_variant, reason = "nearly every part is a rule")]
pub enum SettingPart {
    Ignore(Vec<Name>),
    Rule { setting: Word, operator: WriteOperator, value: Expression, when: Option<Expression> },
}

#[derive(Debug, Clone)]
pub enum ScenePart {
    Character {
        id: Word,
        title: Option<Word>,
        values: Vec<(Name, Expression)>,
    },
    Place {
        id: Word,
        title: Option<Word>,
        parts: Vec<(ScenePart, Extent)>,
    },
    Include(Vec<Name>),
    /// Joins each place to the next.
    Road(Vec<Word>),
    Past {
        ago: Expression,
        parts: Vec<(ScenePart, Extent)>,
    },
    Set {
        target: Expression,
        value: Expression,
    },
}
