//! Builds the tree of a declaration from the parser's matches.

use cif_engine::pack::{Change, Reaction, Scope};

use super::effect::{effects, write_operator};
use super::expression::{binder, expression, inner, search, two};
use super::node::{Node, Parts};
use super::tree::*;
use super::{Rule, template};
use crate::Extent;

pub(super) fn declaration(node: Node<'_>) -> Declaration {
    let extent = node.extent();
    if node.rule() == Rule::scoring {
        let body = Body::Interaction(vec![(interaction_part(node), extent)]);
        let (change, keyword) = (Change::Declare, Keyword::Everyone);
        return Declaration { change, keyword, names: Vec::new(), body, extent };
    }
    let mut parts = node.parts();
    let change = parts.optional(Rule::change).map(|change| change.text());
    let node = parts.one();
    let (rule, first_word, mut parts) = (node.rule(), node.text(), node.parts());
    let change = match change {
        Some("extend") => Change::Extend,
        Some(_) => Change::Replace,
        None if rule == Rule::remove => Change::Remove,
        None => Change::Declare,
    };
    let (secret, game) = (parts.has(Rule::secret), parts.has(Rule::game));
    let is_default = parts.has(Rule::default_scene);
    let keyword = keyword(match rule {
        Rule::remove | Rule::fact | Rule::definition | Rule::marker => parts.one().text(),
        Rule::scene => "scene",
        _ => first_word,
    });
    let count = if rule == Rule::enumeration { 1 } else { usize::MAX };
    let names = parts.all(Rule::declared).take(count).map(declared).collect();
    let body = match rule {
        Rule::fact => Body::Fact(Box::new(fact(secret, game, parts))),
        Rule::scene => Body::Scene {
            is_default,
            title: parts.optional(Rule::text).map(|title| title.quoted()),
            parts: scene_parts(parts.one()),
        },
        _ => body(rule, parts),
    };
    Declaration { change, keyword, names, body, extent }
}

#[expect(clippy::expect_used, reason = "the grammar starts each declaration with a keyword")]
fn keyword(text: &str) -> Keyword {
    let end = text.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(text.len());
    text[..end].parse().expect("a keyword")
}

fn declared(node: Node<'_>) -> Declared {
    let mut parts = node.parts();
    Declared { name: parts.one().name(), renamed_from: parts.map(|old| old.word()).collect() }
}

fn body(rule: Rule, mut parts: Parts<'_>) -> Body {
    match rule {
        Rule::enumeration => Body::Enum(parts.map(declared).collect()),
        Rule::definition => Body::Formula(expression(parts.one())),
        Rule::influence => Body::Influence(match parts.optional(Rule::clause) {
            Some(only) => vec![clause(only)],
            None => clauses(parts.one()),
        }),
        Rule::intent => {
            let strength = |mut parts: Parts<'_>| (parts.one().word(), expression(parts.one()));
            Body::Intent(parts.map(Node::parts).map(strength).collect())
        }
        Rule::interaction => {
            Body::Interaction(placed(parts, |part| interaction_part(part.parts().one())))
        }
        Rule::everyone => Body::Interaction(placed(parts, interaction_part)),
        Rule::dialog | Rule::phrase => Body::Lines(lines(parts.one())),
        Rule::trigger => Body::Trigger(Box::new(Trigger {
            occasion: parts.one().parts().next().map_or(Occasion::Exchange, occasion),
            search: search(&mut parts),
            effects: effects(parts.one()),
        })),
        Rule::event => Body::Event(parameters(&mut parts)),
        Rule::rumor => {
            let parameters = parameters(&mut parts);
            let (tags, wording): (Vec<_>, _) = parts.partition(|part| part.rule() == Rule::tags);
            let tags = tags.into_iter().flat_map(|tags| tags.parts().names()).collect();
            Body::Rumor { parameters, tags, wording: wording.into_iter().map(line).collect() }
        }
        Rule::culture => Body::Culture(parts.map(declaration).collect()),
        Rule::goal => Body::Goal(parts.map(Node::parts).map(goal_part).collect()),
        Rule::emotion => Body::Emotion(parts.map(Node::parts).map(emotion_part).collect()),
        Rule::settings => Body::Settings(placed(parts, setting_part)),
        Rule::test => Body::Test(Box::new(super::test::test(parts))),
        _ => Body::None,
    }
}

fn placed<T>(parts: Parts<'_>, build: impl Fn(Node<'_>) -> T) -> Vec<(T, Extent)> {
    parts.map(|part| (build(part.clone()), part.extent())).collect()
}

fn fact(secret: bool, game: bool, mut parts: Parts<'_>) -> Fact {
    Fact {
        secret,
        game,
        scope: parts.optional(Rule::scope).map(|scope| match scope.text() {
            "directed" => Scope::Directed,
            "mutual" => Scope::Mutual,
            "local" => Scope::Local,
            _ => Scope::Global,
        }),
        ty: parts.optional(Rule::name).map(|ty| ty.name()),
        range: parts.optional(Rule::limits).map(|limits| two(limits.parts().one().parts())),
        default: parts.optional(Rule::default).map(inner),
        lifetime: parts.optional(Rule::lifetime).map(inner),
        rolled: parts.optional(Rule::rolled).map(inner),
    }
}

fn parameters(parts: &mut Parts<'_>) -> Vec<Parameter> {
    let parameter =
        |mut parts: Parts<'_>| Parameter { name: parts.one().word(), ty: parts.one().name() };
    parts.all(Rule::parameters).flat_map(Node::parts).map(Node::parts).map(parameter).collect()
}

fn clauses(node: Node<'_>) -> Vec<Clause> {
    node.parts().map(clause).collect()
}

fn clause(node: Node<'_>) -> Clause {
    let (extent, mut parts) = (node.extent(), node.parts());
    let label = |label: Node<'_>| label.parts().one().word();
    let form = if let Some(mut group) = parts.optional(Rule::group).map(Node::parts) {
        ClauseForm::Group { when: inner(group.one()), clauses: clauses(group.one()) }
    } else if let Some(removal) = parts.optional(Rule::removal) {
        ClauseForm::Remove(label(removal.parts().one()))
    } else {
        ClauseForm::Amount {
            replaces: parts.has(Rule::replacing),
            label: parts.optional(Rule::label).map(label),
            amount: expression(parts.one()),
            search: search(&mut parts),
        }
    };
    Clause { form, extent }
}

fn interaction_part(node: Node<'_>) -> InteractionPart {
    let (rule, mut parts) = (node.rule(), node.parts());
    match rule {
        Rule::scoring => {
            let initiates = parts.one().text() == "initiator";
            let side = if initiates { Side::Initiator } else { Side::Receiver };
            InteractionPart::Scoring(side, clauses(parts.one()))
        }
        Rule::tags => InteractionPart::Tags(parts.names()),
        Rule::requires => InteractionPart::Requires(expression(parts.one())),
        Rule::about => InteractionPart::About {
            role: binder(parts.one()),
            when: parts.optional(Rule::when).map(inner),
            best: parts.next().map(inner),
        },
        Rule::rumor_choice => {
            InteractionPart::Rumor { asked: parts.has(Rule::asks), when: parts.next().map(inner) }
        }
        Rule::roll => InteractionPart::Roll(parts.one().word(), expression(parts.one())),
        Rule::thresholds => {
            let (lower, upper) = two(parts.one().parts());
            InteractionPart::Thresholds(lower, upper)
        }
        _ => InteractionPart::On(parts.one().word(), effects(parts.one())),
    }
}

/// With no room to spare, since a pack may have very many lines.
pub(super) fn snug<T>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<Box<[T]>>().into_vec()
}

fn lines(node: Node<'_>) -> Vec<Line> {
    snug(node.parts().map(line))
}

fn line(node: Node<'_>) -> Line {
    let (extent, mut parts) = (node.extent(), node.parts());
    let tag = |mut parts: Parts<'_>| (parts.one().word(), parts.next().map(|number| number.word()));
    let tags = snug(parts.all(Rule::line_tag).map(Node::parts).map(tag));
    let text = parts.one().quoted();
    let when = parts.optional(Rule::when).map(inner);
    let replies = parts.next().map(lines).unwrap_or_default();
    Line { tags, pieces: template(&text).map_err(Box::new), text, when, replies, extent }
}

pub(super) fn piece(node: Node<'_>) -> Piece {
    match node.rule() {
        Rule::plain => Piece::Plain(node.word()),
        Rule::inserted => Piece::Insert(Box::new(inner(node))),
        Rule::either => Piece::Either(snug(node.parts().map(|wording| wording.word()))),
        _ => {
            let mut parts = node.parts();
            let case = |mut parts: Parts<'_>| (expression(parts.one()), parts.one().word());
            let value = Box::new(expression(parts.one()));
            Piece::Select(value, parts.map(Node::parts).map(case).collect())
        }
    }
}

fn occasion(node: Node<'_>) -> Occasion {
    let (rule, mut parts) = (node.rule(), node.parts());
    match rule {
        Rule::every => {
            let period = expression(parts.one());
            if parts.has(Rule::calendar) {
                return Occasion::Calendar(period);
            }
            Occasion::Every { period, at: parts.next().map(expression) }
        }
        Rule::on_reaction => {
            let reaction = match parts.one().text() {
                "hearing" => Reaction::Hearing,
                "doubting" => Reaction::Doubting,
                _ => Reaction::Exposing,
            };
            Occasion::Rumor(reaction, parts.one().name())
        }
        _ => Occasion::Event(parts.one().name()),
    }
}

fn goal_part(mut parts: Parts<'_>) -> GoalPart {
    let Some(word) = parts.optional(Rule::word).map(|word| word.word()) else {
        return GoalPart::ServedBy(parts.names());
    };
    match parts.optional(Rule::when) {
        Some(when) => GoalPart::Formula { word, when: true, value: inner(when) },
        None => GoalPart::Formula { word, when: false, value: expression(parts.one()) },
    }
}

fn emotion_part(mut parts: Parts<'_>) -> EmotionPart {
    match parts.optional(Rule::word) {
        Some(word) => EmotionPart::Level { variable: word.word(), level: parts.one().word() },
        None => EmotionPart::Sets(parts.names()),
    }
}

fn setting_part(node: Node<'_>) -> SettingPart {
    let mut parts = node.parts();
    match parts.optional(Rule::word) {
        Some(setting) => SettingPart::Rule {
            setting: setting.word(),
            operator: write_operator(&parts.one()),
            value: expression(parts.one()),
            when: parts.next().map(inner),
        },
        None => SettingPart::Ignore(parts.names()),
    }
}

pub(super) fn scene_parts(node: Node<'_>) -> Vec<(ScenePart, Extent)> {
    placed(node.parts(), scene_part)
}

fn scene_part(node: Node<'_>) -> ScenePart {
    let mut parts = node.parts();
    if let Some(target) = parts.optional(Rule::expression) {
        return ScenePart::Set { target: expression(target), value: expression(parts.one()) };
    }
    let node = parts.one();
    let (rule, mut parts) = (node.rule(), node.parts());
    let title = |parts: &mut Parts<'_>| parts.optional(Rule::text).map(|title| title.quoted());
    let value = |mut parts: Parts<'_>| (parts.one().name(), expression(parts.one()));
    match rule {
        Rule::character => ScenePart::Character {
            id: parts.one().word(),
            title: title(&mut parts),
            values: parts.map(Node::parts).map(value).collect(),
        },
        Rule::place => ScenePart::Place {
            id: parts.one().word(),
            title: title(&mut parts),
            parts: parts.flat_map(scene_parts).collect(),
        },
        Rule::include => ScenePart::Include(parts.names()),
        Rule::road => ScenePart::Road(parts.map(|place| place.word()).collect()),
        _ => ScenePart::Past { ago: expression(parts.one()), parts: scene_parts(parts.one()) },
    }
}
