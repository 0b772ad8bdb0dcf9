//! What a name reads: a role, a definition or a value of a list.

use cif_engine::pack::{
    Expression as Node, ExpressionId, Literal, MAX_LOCALS, Property, Role, Space, Type,
};

use super::context::{Sees, every};
use super::declare::is_definition;
use super::expression::Value;
use super::{Compiler, FUNCTIONS};
use crate::symbols::{Meaning, Referent, Symbol, SymbolId, Ty};
use crate::syntax::{Expression, Name};
use crate::{Diagnostic, Extent};

/// Each with what a situation must tell for it to exist. `outcome` is typed where it is read.
pub(crate) const ROLES: [(&str, Sees, Role, Ty); 12] = [
    ("me", Sees::ME, Role::Me, Type::Character),
    ("you", Sees::YOU, Role::You, Type::Character),
    ("initiator", Sees::EXCHANGE, Role::Initiator, Type::Character),
    ("receiver", Sees::EXCHANGE, Role::Receiver, Type::Character),
    ("hearer", Sees::TELLING, Role::Me, Type::Character),
    ("teller", Sees::TELLING, Role::You, Type::Character),
    ("about", Sees::EXCHANGE, Role::About, Type::Character),
    ("this", Sees::EXCHANGE, Role::This, Type::Interaction),
    ("intent", Sees::EXCHANGE, Role::Intent, Type::Intent),
    ("outcome", Sees::OUTCOME, Role::Outcome, Type::Bool),
    ("rumor", Sees::RUMOR, Role::Rumor, Type::Rumor),
    ("score", Sees::SCORE, Role::Score, Type::Number),
];

const WORDS: [&str; 7] = ["true", "false", "nobody", "nowhere", "here", "player", "day"];

pub(super) fn is_bare(symbol: &Symbol) -> bool {
    symbol.name.space == Space::Bare
}

impl Compiler<'_> {
    pub(super) fn bare_name(&mut self, name: &Name, hint: Option<Ty>) -> Option<Value> {
        let plain = name.pack.is_none().then_some(name.text.as_str());
        let listed = |symbol: &Symbol| hint.is_some() && symbol.value_type() == hint;
        let locals = self.context.locals.iter().take(MAX_LOCALS.into());
        let local = locals.enumerate().find(|(_, local)| Some(local.name.as_str()) == plain);
        if let Some((number, local)) =
            local.filter(|(_, it)| it.ty == hint || !self.knows(name, listed))
        {
            let (ty, referent) = (local.ty, local.referent);
            referent.into_iter().for_each(|referent| self.note(name.extent, referent, false));
            return Some((self.role(Role::Local(number as u8)), ty?));
        }
        if let Some(&(value, referent)) = plain.and_then(|name| self.context.kept.get(name))
            && (value.map(|(_, ty)| ty) == hint || !self.knows(name, listed))
        {
            referent.into_iter().for_each(|referent| self.note(name.extent, referent, false));
            return value;
        }
        if let Some(&(ty, referent)) = plain.and_then(|id| self.context.ids.get(id))
            && hint.is_none_or(|hint| hint == ty || !self.knows(name, listed))
        {
            self.note(name.extent, referent, false);
            let id = name.text.clone();
            let id = if ty == Type::Place { Literal::Place(id) } else { Literal::Character(id) };
            return Some((self.literal(id), ty));
        }
        if let Some(ty) = hint.filter(|_| self.knows(name, listed)) {
            let symbol = self.resolve(name, "value", listed)?;
            return Some((self.named(symbol), ty));
        }
        if let Some(&(_, owner)) = self.context.about.as_ref().filter(|(about, _)| name.is(about)) {
            self.note(name.extent, Referent::About(owner), false);
            return Some((self.role(Role::About), Type::Character));
        }
        let role = ROLES.iter().find(|(word, ..)| Some(*word) == plain);
        if let Some(&(_, _, role, ty)) = role.filter(|role| self.context.sees.contains(role.1)) {
            let ty = if role == Role::Outcome { self.builtin_enum("outcome")? } else { ty };
            return Some((self.role(role), ty));
        }
        if self.knows(name, is_bare) {
            let symbol = self.resolve(name, "name", is_bare)?;
            return self.use_definition(symbol, name, &[]);
        }
        match role {
            Some(_) => self.absent_role(name),
            None => self.builtin_word(plain).or_else(|| self.lone_value(name, hint)),
        }
    }

    pub(super) fn builtin_enum(&self, name: &str) -> Option<Ty> {
        self.symbols.builtin(Space::Enum, name).map(Type::Enum)
    }

    fn builtin_word(&mut self, word: Option<&str>) -> Option<Value> {
        let (node, ty) = match (word?, &self.context.place) {
            ("true" | "false", _) => (Node::Literal(Literal::Bool(word? == "true")), Type::Bool),
            ("nobody", _) => (Node::Literal(Literal::Nothing), Type::Character),
            ("nowhere", _) => (Node::Literal(Literal::Nothing), Type::Place),
            ("here", Some(id)) => (Node::Literal(Literal::Place(id.clone())), Type::Place),
            ("here", None) => (Node::Role(Role::Here), Type::Place),
            ("player", _) => (Node::Property(Property::Player, Vec::new()), Type::Character),
            ("day", _) => (Node::Property(Property::Day, Vec::new()), Type::Number),
            _ => return None,
        };
        Some((self.add(node), ty))
    }

    /// A value of a list, where nothing says which list is meant.
    fn lone_value(&mut self, name: &Name, hint: Option<Ty>) -> Option<Value> {
        let called = self.symbols.called(&name.text).map(|id| &self.symbols[id]);
        let mut types: Vec<_> = called.filter_map(Symbol::value_type).collect();
        types.dedup();
        match (&types[..], hint) {
            (&[ty], None) => self.bare_name_of_list(name, ty),
            ([_, _, ..], None) => {
                let kinds: Vec<_> = types.iter().map(|&ty| self.symbols.describe(ty)).collect();
                let message = format!("`{}` could be {}", name.text, kinds.join(" or "));
                let help =
                    format!("put what it is compared with first, as in `intent is {}`", name.text);
                self.refuse(name.extent, "ambiguous-name", message, help)
            }
            _ if self.context.locals.len() > usize::from(MAX_LOCALS) => None,
            _ => self.unknown_bare(name, hint),
        }
    }

    fn bare_name_of_list(&mut self, name: &Name, ty: Ty) -> Option<Value> {
        let symbol = self.resolve(name, "value", |symbol| symbol.value_type() == Some(ty))?;
        Some((self.named(symbol), ty))
    }

    fn unknown_bare<T>(&mut self, name: &Name, hint: Option<Ty>) -> Option<T> {
        let what = match hint {
            Some(Type::Enum(list)) => format!("`{}`", self.symbols[list].name.text) + " value",
            Some(Type::Culture) => "culture".into(),
            Some(Type::Intent) => "intent".into(),
            Some(Type::Interaction) => "interaction".into(),
            _ => "name".into(),
        };
        let context = &self.context;
        let roles = ROLES.iter().filter(|role| context.sees.contains(role.1)).map(|role| role.0);
        let locals = context.locals.iter().map(|local| local.name.as_str());
        let others = context.ids.keys().chain(context.about.iter().map(|(about, _)| about));
        let words = roles.chain(WORDS).chain(locals).chain(others.map(String::as_str));
        let words: Vec<_> =
            words.take_while(|_| self.seeks_near_names()).map(String::from).collect();
        let fits =
            |symbol: &Symbol| is_bare(symbol) || hint.is_some() && symbol.value_type() == hint;
        self.unknown(name, &what, &fits, &words.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn absent_role<T>(&mut self, name: &Name) -> Option<T> {
        let (sees, word) = (self.context.sees, name.text.as_str());
        let help = match word {
            "me" | "you" if sees.contains(Sees::TELLING) => "write `hearer` or `teller`",
            "me" | "you" if sees.contains(Sees::EXCHANGE) => {
                "effects name `initiator` and `receiver`"
            }
            "you" if sees.contains(Sees::ME) => "this is about one character, who is `me`",
            "me" | "you" => "name someone with a role, as in `for each x here`",
            "outcome" if sees.contains(Sees::EXCHANGE) => {
                "it is not known until the receiver answers"
            }
            "hearer" | "teller" => "only a trigger on a rumor has one",
            "rumor" => {
                "an exchange or a trigger on a rumor has one, and so has what follows `start`"
            }
            "score" => "only the settings of an exchange can read it",
            _ => "it belongs to an exchange",
        };
        self.refuse(name.extent, "absent-role", format!("there is no `{word}` here"), help)
    }

    pub(super) fn call(
        &mut self,
        name: &Name,
        arguments: &[Expression],
        extent: Extent,
    ) -> Option<Value> {
        let callable =
            |symbol: &Symbol| symbol.name.space == Space::Pair || is_definition(&symbol.meaning);
        if !self.knows(name, callable) {
            if let Some((_, parameters)) = FUNCTIONS.iter().find(|(word, _)| name.is(word)) {
                return self.function((name, extent), parameters, arguments);
            }
            return self.unknown(name, "name", &callable, &FUNCTIONS.map(|(word, _)| word));
        }
        let symbol = self.resolve(name, "name", callable)?;
        if is_definition(&self.symbols[symbol].meaning) {
            return self.use_definition(symbol, name, arguments);
        }
        let subjects = self.pair(name, arguments, extent)?;
        self.read_symbol(symbol, subjects)
    }

    pub(super) fn pair(
        &mut self,
        name: &Name,
        arguments: &[Expression],
        extent: Extent,
    ) -> Option<Vec<ExpressionId>> {
        self.check_count((name, extent), arguments, (&["me", "you"], arguments.len() == 2))?;
        every(arguments.iter().map(|argument| self.character(argument)))
    }

    fn use_definition(
        &mut self,
        symbol: SymbolId,
        name: &Name,
        arguments: &[Expression],
    ) -> Option<Value> {
        if !is_definition(&self.symbols[symbol].meaning) {
            return self.read_symbol(symbol, Vec::new());
        }
        let (me, you) = self.parties(symbol, name, arguments)?;
        let ty = match self.symbols[symbol].meaning {
            Meaning::Formula(ty) => ty?,
            Meaning::Influence => Type::Number,
            _ => {
                let message = format!("`{}` is a phrase, which only a line can use", name.text);
                return self.refuse(
                    name.extent,
                    "wrong-type",
                    message,
                    format!("write `{{{}}}` in a line", name.text),
                );
            }
        };
        let definition = self.name_id(symbol);
        Some((self.add(Node::Call { definition, me, you }), ty))
    }

    /// The `me` and `you` that a definition or a phrase is given.
    pub(super) fn parties(
        &mut self,
        symbol: SymbolId,
        name: &Name,
        arguments: &[Expression],
    ) -> Option<(ExpressionId, ExpressionId)> {
        let extent = arguments.last().map_or(name.extent, |last| name.extent.to(last.extent));
        self.check_count((name, extent), arguments, (&["me", "you"], arguments.len() <= 2))?;
        let given = every(arguments.iter().map(|argument| self.character(argument)));
        self.require(symbol, name.extent)?;
        let (given, sees) = (given?, self.context.sees);
        let current = |role, seen| {
            if arguments.is_empty() && sees.contains(seen) { Some(role) } else { None }
        };
        let me = given.first().copied().or_else(|| Some(self.role(current(Role::Me, Sees::ME)?)));
        let you = given.get(1).copied().or_else(|| Some(self.role(current(Role::You, Sees::YOU)?)));
        let summary = &self.symbols[symbol].summary;
        if summary.reads_me && me.is_none() || summary.reads_you && you.is_none() {
            let (first, second) = match sees {
                _ if sees.contains(Sees::PAIR) => ("me", "you"),
                _ if sees.contains(Sees::TELLING) => ("hearer", "teller"),
                _ if sees.contains(Sees::EXCHANGE) => ("initiator", "receiver"),
                _ => ("a", "b"),
            };
            let (read, shown) = match summary.reads_you {
                true => ("two characters", format!("{first}, {second}")),
                false => ("a character", first.into()),
            };
            let error =
                Diagnostic::error("absent-role", format!("`{}` is about {read}", name.text));
            return self.report(extent, error.help(format!("say who: `{}({shown})`", name.text)));
        }
        let mut or_nobody =
            |party: Option<_>| party.unwrap_or_else(|| self.literal(Literal::Nothing));
        Some((or_nobody(me), or_nobody(you)))
    }
}
