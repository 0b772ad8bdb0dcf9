//! The meaning of a rule, written as plainly as it can be: one pair at a time, straight from the
//! pack, with nothing folded, kept or skipped. The engine's evaluator must agree with it.
//!
//! It covers scoring in one pack: facts, beliefs, arithmetic, roles and memory.

use cif_engine::pack::{
    Binder, Body, Domain, Expression, ExpressionId, Literal, NameId, Operator, Property, Role,
    Search, Space, Target, Times, Topic,
};
use cif_engine::{CharacterId, Number, Of, Pack, PlaceId, Value, World};

const ONE: i128 = 10_000;

#[derive(Debug, Clone, PartialEq)]
pub enum Plain {
    Nothing,
    Bool(bool),
    /// In ten-thousandths.
    Number(i128),
    Text(String),
    Character(CharacterId),
    Place(PlaceId),
}

impl Plain {
    pub fn holds(&self) -> bool {
        *self == Self::Bool(true)
    }

    fn raw(&self) -> i128 {
        match self {
            Self::Number(raw) => *raw,
            other => panic!("{other:?} is not a number"),
        }
    }

    fn character(&self) -> Option<CharacterId> {
        if let Self::Character(id) = self { Some(*id) } else { None }
    }

    fn place(&self) -> Option<PlaceId> {
        if let Self::Place(id) = self { Some(*id) } else { None }
    }
}

impl From<Value> for Plain {
    fn from(value: Value) -> Self {
        match value {
            Value::Nothing => Self::Nothing,
            Value::Bool(value) => Self::Bool(value),
            Value::Number(number) => Self::Number(number.raw().into()),
            Value::Text(text) => Self::Text(text.to_string()),
            Value::Character(who) => Self::Character(who.id),
            Value::Place(place) => Self::Place(place.id),
        }
    }
}

/// What each role holds. A later entry hides an earlier one.
pub type Roles = Vec<(Role, Plain)>;

pub struct Reference<'a> {
    pub pack: &'a Pack,
    pub world: &'a World,
}

impl Reference<'_> {
    /// A named influence, condition or formula.
    pub fn evaluate(&self, name: &str, me: CharacterId, you: CharacterId) -> Plain {
        let is_it = |it: &cif_engine::pack::Name| it.space == Space::Bare && it.text == name;
        let definition = self.pack.names.iter().position(is_it).expect("the pack declares it");
        self.call(NameId(definition as u32), &self.roles(me, you))
    }

    pub fn roles(&self, me: CharacterId, you: CharacterId) -> Roles {
        let here = self.place_of(Some(me));
        vec![
            (Role::Me, Plain::Character(me)),
            (Role::You, Plain::Character(you)),
            (Role::Here, here),
        ]
    }

    pub fn value(&self, id: ExpressionId, roles: &Roles) -> Plain {
        let value = |id: &ExpressionId| self.value(*id, roles);
        match &self.pack.expressions[id.0 as usize] {
            Expression::Literal(literal) => self.literal(literal),
            Expression::Role(role) => role_in(roles, *role),
            Expression::Read(target) => self.read(target, roles),
            Expression::Call { definition, me, you } => {
                let inside = [roles.clone(), vec![(Role::Me, value(me)), (Role::You, value(you))]];
                self.call(*definition, &inside.concat())
            }
            Expression::Property(Property::Place, who) => self.place_of(value(&who[0]).character()),
            Expression::Property(Property::Player, _) => {
                self.world.player().map_or(Plain::Nothing, Plain::Character)
            }
            Expression::Not(a) => Plain::Bool(!value(a).holds()),
            Expression::All(parts) => Plain::Bool(parts.iter().all(|part| value(part).holds())),
            Expression::Any(parts) => Plain::Bool(parts.iter().any(|part| value(part).holds())),
            Expression::Negate(a) => number(-value(a).raw()),
            Expression::Abs(a) => number(value(a).raw().abs()),
            Expression::Floor(a) => number(value(a).raw().div_euclid(ONE) * ONE),
            Expression::Binary(operator, a, b) => binary(*operator, &value(a), &value(b)),
            Expression::If { condition, then, otherwise } => {
                value(if value(condition).holds() { then } else { otherwise })
            }
            Expression::Total { search, amount } => {
                number(self.total(search, &search.binders, *amount, roles))
            }
            Expression::Times(times) => number(self.times(times, roles) as i128 * ONE),
            other => panic!("the reference evaluator does not cover {other:?}"),
        }
    }

    fn bodies(&self, name: NameId) -> impl Iterator<Item = &Body> {
        let declarations =
            self.pack.declarations.iter().filter(move |declaration| declaration.name == name);
        declarations.filter_map(|declaration| declaration.body.as_ref())
    }

    fn name(&self, name: NameId) -> &str {
        self.pack.names[name.0 as usize].short()
    }

    fn call(&self, definition: NameId, roles: &Roles) -> Plain {
        let mut sum = 0;
        for body in self.bodies(definition) {
            match body {
                Body::Formula { value, .. } => return self.value(*value, roles),
                Body::Influence(clauses) => {
                    for clause in clauses {
                        sum += self.total(
                            &clause.search,
                            &clause.search.binders,
                            clause.amount,
                            roles,
                        );
                    }
                }
                other => panic!("{other:?} cannot be called"),
            }
        }
        number(sum)
    }

    fn total(
        &self,
        search: &Search,
        unbound: &[Binder],
        amount: ExpressionId,
        roles: &Roles,
    ) -> i128 {
        let [binder, rest @ ..] = unbound else {
            let holds = search.when.is_none_or(|when| self.value(when, roles).holds());
            return if holds { self.value(amount, roles).raw() } else { 0 };
        };
        let cast = |place: Plain| {
            place.place().map_or(Vec::new(), |place| self.world.cast(place).unwrap().to_vec())
        };
        let members = match binder.domain {
            Domain::Anyone => self.world.characters().map(|who| who.id).collect(),
            Domain::Here => cast(role_in(roles, Role::Here)),
            Domain::At(place) => cast(self.value(place, roles)),
            other => panic!("the reference evaluator does not cover {other:?}"),
        };
        let mut sum = 0;
        for member in members.into_iter().map(Plain::Character) {
            if binder.except.iter().all(|&other| self.value(other, roles) != member) {
                let inside = [roles.clone(), vec![(Role::Local(binder.local), member)]].concat();
                sum += self.total(search, rest, amount, &inside);
            }
        }
        number(sum).raw()
    }

    fn read(&self, target: &Target, roles: &Roles) -> Plain {
        let subjects: Vec<_> =
            target.subjects.iter().map(|&subject| self.value(subject, roles)).collect();
        let of = match subjects[..] {
            [] => Some(Of::World),
            [Plain::Character(id)] => Some(id.into()),
            [Plain::Place(id)] => Some(id.into()),
            [Plain::Character(a), Plain::Character(b)] if a != b => Some((a, b).into()),
            _ => None,
        };
        let (name, believer) =
            (self.name(target.fact), target.believer.map(|id| self.value(id, roles)));
        match (of, believer.map(|believer| believer.character())) {
            (Some(of), None) => self.world.get(name, of).unwrap().into(),
            (Some(of), Some(Some(believer))) => {
                self.world.belief(believer, name, of).unwrap().into()
            }
            _ => match self.bodies(target.fact).next() {
                Some(Body::Fact(fact)) => self.literal(&fact.default),
                _ => Plain::Nothing,
            },
        }
    }

    fn times(&self, times: &Times, roles: &Roles) -> usize {
        let given = |id: Option<ExpressionId>| id.map(|id| self.value(id, roles));
        let (by, to) = (given(times.by), given(times.to));
        let owner =
            if to == Some(role_in(roles, Role::Me)) { &to } else { &by }.clone().or(to.clone());
        let Some(owner) = owner.and_then(|owner| owner.character()) else { return 0 };
        let is = |wanted: &Option<Plain>, found: &Option<cif_engine::Who>| {
            wanted.as_ref().is_none_or(|wanted| {
                found.as_ref().is_some_and(|who| wanted.character() == Some(who.id))
            })
        };
        let named = |id: Option<ExpressionId>, name: &str| {
            given(id).is_none_or(|it| it == Plain::Text(name.into()))
        };
        let interaction = if let Topic::Interaction(id) = times.what { Some(id) } else { None };
        let memories = self.world.memories(owner).unwrap().into_iter();
        memories
            .filter(|it| is(&by, &it.initiator) && is(&to, &it.receiver))
            .take(times.last.map_or(usize::MAX, |last| last as usize))
            .filter(|it| {
                named(interaction, &it.interaction) && named(times.outcome, &it.outcome.to_string())
            })
            .filter(|it| times.within_ms.is_none_or(|within| it.ago_ms as u64 <= within))
            .count()
    }

    fn literal(&self, literal: &Literal) -> Plain {
        match literal {
            Literal::Nothing => Plain::Nothing,
            Literal::Bool(value) => Plain::Bool(*value),
            Literal::Number(number) => Plain::Number(number.raw().into()),
            Literal::Text(text) => Plain::Text(text.clone()),
            Literal::Named(name) => Plain::Text(self.name(*name).into()),
            Literal::Character(key) => {
                self.world.find(key).map_or(Plain::Nothing, Plain::Character)
            }
            Literal::Place(key) => self.world.find_place(key).map_or(Plain::Nothing, Plain::Place),
        }
    }

    fn place_of(&self, who: Option<CharacterId>) -> Plain {
        who.and_then(|who| self.world.whereabouts(who).unwrap())
            .map_or(Plain::Nothing, |place| Plain::Place(place.id))
    }
}

fn role_in(roles: &Roles, role: Role) -> Plain {
    roles.iter().rfind(|(held, _)| *held == role).map_or(Plain::Nothing, |(_, value)| value.clone())
}

fn number(raw: i128) -> Plain {
    Plain::Number(raw.clamp(Number::MIN.raw().into(), Number::MAX.raw().into()))
}

fn binary(operator: Operator, a: &Plain, b: &Plain) -> Plain {
    match operator {
        Operator::Add => number(a.raw() + b.raw()),
        Operator::Subtract => number(a.raw() - b.raw()),
        Operator::Multiply => number(nearest(a.raw() * b.raw(), ONE)),
        Operator::Divide if b.raw() == 0 => number(0),
        Operator::Divide => number(nearest(a.raw() * ONE, b.raw())),
        Operator::Min => number(a.raw().min(b.raw())),
        Operator::Max => number(a.raw().max(b.raw())),
        Operator::Compare(comparison) => Plain::Bool(match (a, b) {
            (Plain::Number(a), Plain::Number(b)) => comparison.holds(a, b),
            _ => comparison.holds(a == b, true),
        }),
    }
}

/// The whole number nearest to a fraction; of two, the even one.
fn nearest(numerator: i128, denominator: i128) -> i128 {
    let about = numerator / denominator;
    (about - 1..=about + 1)
        .min_by_key(|whole| ((whole * denominator - numerator).abs(), whole & 1))
        .unwrap()
}
