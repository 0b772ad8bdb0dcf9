//! The pack that every other stands on: the names that the engine gives meaning to, and the
//! default of each setting.

use strum::VariantArray;

use super::*;
use crate::Number;

/// The name of the built-in pack.
pub const BUILTIN: &str = "cif";

impl Pack {
    /// Always linked first. A pack may declare a name that this one has, and then means its own.
    pub fn builtin() -> Self {
        let mut pack = Self::new(BUILTIN, semver::Version::new(1, 0, 0));
        pack.declare_enum("outcome", Outcome::VARIANTS);
        pack.declare_enum("cause", Cause::VARIANTS);
        for &level in Level::VARIANTS {
            let value = pack.number(f64::from(level as i8));
            let body = Body::Formula { ty: Type::Number, value };
            pack.declare(Space::Bare, &level.to_string(), "A level of appraisal.", body);
        }
        pack.declare_facts();
        pack.declare_events();
        let everyone = Body::Interaction(Interaction::default());
        pack.declare(Space::Shared, "everyone", "Counts toward every interaction.", everyone);
        let rules = Setting::VARIANTS.iter().map(|&setting| pack.default_rule(setting)).collect();
        let settings = Body::Settings { rules, ignored: Vec::new() };
        pack.declare(Space::Shared, "settings", "The formulas of the cycle.", settings);
        pack
    }

    fn declare_facts(&mut self) {
        for (name, kind, ty, doc) in [
            ("culture", FactKind::Fact, Type::Culture, "The character's culture."),
            ("leads_party", FactKind::Fact, Type::Bool, "Carries rumors from place to place."),
            ("intention", FactKind::Derived, Type::Goal, "The goal being pursued."),
        ] {
            let fact = Fact {
                kind,
                scope: Scope::Own,
                ty,
                range: (Number::MIN, Number::MAX),
                default: Literal::Nothing,
                lifetime_ms: None,
                secret: false,
                rolled: None,
            };
            self.declare(Space::Own, name, doc, Body::Fact(fact));
        }
    }

    fn declare_events(&mut self) {
        let (who, place) = (("who", Type::Character), ("place", Type::Place));
        let felt = [who, ("emotion", Type::Emotion), ("intensity", Type::Number)];
        for (name, parameters, doc) in [
            ("started", &[place][..], "A scene has been set up: once for each of its places."),
            ("spawned", &[who], "A character has been made."),
            ("arrived", &[who, place], "A character has entered a place."),
            ("departed", &[who, place], "A character has left a place."),
            ("dying", &[who], "A character is about to die."),
            ("felt", &felt, "An appraisal has raised an emotion."),
        ] {
            let parameters =
                parameters.iter().map(|&(name, ty)| Parameter { name: name.into(), ty });
            self.declare(Space::Event, name, doc, Body::Event(parameters.collect()));
        }
    }

    fn default_rule(&mut self, setting: Setting) -> SettingRule {
        use Setting::*;
        let mut value = self.number(match setting {
            EnergyThreshold | PersonalityChance | Restraint | Expectation | EmotionIntensity => 0.5,
            EnergyGain => 0.01,
            WaitTime | IntentTemperature | ApproachTime | Tone | Accent | RumorAppeal
            | Credence => 1.0,
            Commitment => 2.0,
            LineTime | MaxPartyRumors => 3.0,
            Patience | EmotionTime => 60.0,
            RudeBelow => 0.15,
            CordialAbove => 0.85,
            Memorability => 0.0,
            RumorFade => 0.02,
            CauseRange => 0.2,
            MaxExchanges | MaxKnownRumors => 32.0,
            MaxMemorable => 8.0,
            MaxRecords => 64.0,
            MaxAcquaintances => 150.0,
            MaxBeliefs => 200.0,
            MaxPlaceRumors => 12.0,
            MaxRecentLines => 100.0,
        });
        let salt = stable_hash(&[BUILTIN, &setting.to_string()]);
        let formula = match setting {
            Tone => Some(Expression::Random { low: self.number(0.0), high: value, salt }),
            EnergyGain => {
                Some(Expression::Random { low: self.number(0.009), high: self.number(0.011), salt })
            }
            RumorAppeal => {
                let rumor = self.push(Expression::Role(Role::Rumor));
                Some(Expression::Property(Property::Interest, vec![rumor]))
            }
            _ => None,
        };
        if let Some(formula) = formula {
            value = self.push(formula);
        }
        SettingRule {
            setting,
            adjustment: Adjustment::Set,
            value,
            when: None,
            span: Span::default(),
        }
    }

    fn declare_enum(&mut self, name: &str, values: &[impl std::fmt::Display]) {
        self.declare(Space::Enum, name, "", Body::Marker);
        for value in values {
            self.declare(Space::EnumValue, &format!("{name}.{value}"), "", Body::Marker);
        }
    }

    fn declare(&mut self, space: Space, text: &str, doc: &str, body: Body) {
        self.declarations.push(Declaration {
            name: NameId(self.names.len() as u32),
            change: Change::Declare,
            body: Some(body),
            renamed_from: Vec::new(),
            doc: doc.into(),
            span: Span::default(),
        });
        self.names.push(Name { pack: BUILTIN.into(), space, text: text.into() });
    }

    fn number(&mut self, value: f64) -> ExpressionId {
        self.push(Expression::Literal(Literal::Number(value.into())))
    }

    fn push(&mut self, expression: Expression) -> ExpressionId {
        self.expressions.push(expression);
        ExpressionId(self.expressions.len() as u32 - 1)
    }
}
