//! The roles and named values that can be used at a cursor, and the types of simple expressions.

use cif_engine::pack::{Reads, Setting, Space, Type};
use indexmap::IndexSet;

use super::cursor::{Cursor, Holds, holds, words};
use crate::compile::{ROLES, Sees, space_of};
use crate::symbols::{Meaning, Symbol, SymbolId, Symbols, Ty};
use crate::syntax::token::{Token, TokenKind};
use crate::{Extent, PROPERTIES};

#[derive(Debug, Clone, Copy)]
pub(super) struct Local<'a> {
    pub name: &'a str,
    pub ty: Option<Ty>,
    /// Of its declaration, if that is near the cursor.
    pub extent: Option<Extent>,
}

pub(super) struct Scope<'a> {
    pub symbols: &'a Symbols,
    /// The innermost last.
    pub locals: Vec<Local<'a>>,
}

impl<'a> Scope<'a> {
    pub fn at(cursor: &Cursor<'a>, symbols: &'a Symbols) -> Self {
        let mut scope = Self { symbols, locals: Vec::new() };
        for (name, ty) in
            [("player", Type::Character), ("here", Type::Place), ("day", Type::Number)]
        {
            scope.add(name, Some(ty));
        }
        let sees = sees(cursor);
        for &(name, _, _, ty) in ROLES.iter().rev().filter(|role| sees.contains(role.1)) {
            scope.add(name, scope.list(name).or(Some(ty)));
        }
        for block in &cursor.blocks {
            scope.enter(&block.head, block.head.len());
            block.earlier.iter().for_each(|statement| scope.follow(statement));
        }
        scope.enter(&[&cursor.statement[..], &cursor.ahead].concat(), cursor.statement.len());
        scope
    }

    fn add(&mut self, name: &'a str, ty: Option<Ty>) {
        self.locals.push(Local { name, ty, extent: None });
    }

    fn declare(&mut self, name: &Token<'a>, ty: Option<Ty>) {
        self.locals.push(Local { name: name.text, ty, extent: Some(name.extent) });
    }

    fn find(&self, name: &str, space: Space) -> Option<SymbolId> {
        self.symbols.called(name).filter(|&id| self.symbols[id].name.space == space).last()
    }

    /// The type of an enum's values.
    pub fn list(&self, name: &str) -> Option<Ty> {
        self.find(name, Space::Enum).map(Type::Enum)
    }

    /// Takes in what a statement brings into scope within itself, after `typed` of its tokens.
    fn enter(&mut self, statement: &[Token<'a>], typed: usize) {
        match words(statement)[..] {
            ["interaction" | "dialog", name, ..] => self.add_slots(name, Space::Interaction),
            ["trigger", _, "on", "hearing" | "doubting" | "exposing", name, ..] => {
                self.add_slots(name, Space::Rumor);
            }
            ["trigger", _, "on", name, ..] => self.add_slots(name, Space::Event),
            ["rumor", name, ..] => self.add_slots(name, Space::Rumor),
            ["scene", name, ..] => self.add_ids(name),
            [word, ..] => {
                if let Ok(Reads::Numbers(names)) = word.parse().map(Setting::reads) {
                    names.iter().for_each(|name| self.add(name, Some(Type::Number)));
                }
            }
            [] => {}
        }
        for (at, token) in statement.iter().enumerate() {
            let rest = &statement[at + 1..];
            match token.text {
                "each" => self.bind(rest),
                "pick" | "about" if at == 0 => self.bind(rest),
                "any" | "all" | "count" if at < typed && is_open(&statement[at..typed]) => {
                    self.bind(rest)
                }
                _ => self.add_parameter(token, rest),
            }
        }
    }

    /// Takes in what a statement leaves for those below it.
    fn follow(&mut self, statement: &[Token<'a>]) {
        let [first, name, rest @ ..] = statement else { return };
        match first.text {
            "let" | "roll" => {
                let is_path = rest.iter().skip(2).step_by(2).all(|token| token.text == ".");
                self.declare(name, self.type_of(&words(rest)).filter(|_| is_path));
            }
            "about" | "character" => self.declare(name, Some(Type::Character)),
            "place" => self.declare(name, Some(Type::Place)),
            "scene" | "include" => statement[1..].iter().for_each(|scene| self.add_ids(scene.text)),
            "start" => self.add("rumor", Some(Type::Rumor)),
            _ => {}
        }
    }

    fn add_parameter(&mut self, before: &Token<'a>, rest: &[Token<'a>]) {
        if let ("(" | ",", [name, colon, ty, ..]) = (before.text, rest)
            && colon.text == ":"
        {
            let known = crate::compile::TYPES.iter().find(|(word, _)| *word == ty.text);
            self.declare(name, self.list(ty.text).or(known.map(|&(_, ty)| ty)));
        }
    }

    /// Takes in a list of roles, such as `a here, other place b near a.place`.
    fn bind(&mut self, list: &[Token<'a>]) {
        let length = list.iter().take_while(|it| !matches!(it.text, "(" | "when" | "best")).count();
        for binder in list[..length].split(|token| token.text == ",") {
            let is_place = binder.iter().take(2).any(|token| token.text == "place");
            let name = binder.iter().find(|token| !matches!(token.text, "other" | "place"));
            if let Some(name) = name.filter(|name| name.kind == TokenKind::Word) {
                self.declare(name, Some(if is_place { Type::Place } else { Type::Character }));
            }
        }
    }

    fn add_slots(&mut self, owner: &str, space: Space) {
        let symbols = self.symbols;
        let (slots, about) = match self.find(owner, space).map(|id| &symbols[id].meaning) {
            Some(Meaning::Interaction { about, rolls }) => (rolls, about.as_deref()),
            Some(Meaning::Parameters(slots)) => (slots, None),
            _ => return,
        };
        about.into_iter().for_each(|name| self.add(name, Some(Type::Character)));
        slots.iter().for_each(|(name, ty)| self.add(name, *ty));
    }

    fn add_ids(&mut self, scene: &str) {
        let symbols = self.symbols;
        let mut scenes: IndexSet<_> = self.find(scene, Space::Scene).into_iter().collect();
        for index in 0.. {
            let Some(&scene) = scenes.get_index(index) else { break };
            if let Meaning::Scene { ids, includes } = &symbols[scene].meaning {
                ids.iter().for_each(|(name, ty)| self.add(name, Some(*ty)));
                scenes.extend(includes);
            }
        }
    }

    /// The type of the name, call or path that these words end with.
    pub fn type_of(&self, words: &[&str]) -> Option<Ty> {
        let declared = |name, space| self.symbols[self.find(name, space)?].read_type();
        match *words {
            [ref subject @ .., ".", member] => {
                let spaces = [Type::Character, Type::Place].map(space_of).into_iter().flatten();
                let is_place = subject.last() == Some(&"here");
                let facts =
                    spaces.skip(usize::from(is_place)).find_map(|space| declared(member, space));
                facts.or_else(|| PROPERTIES.iter().find(|it| it.0 == member).map(|it| it.3))
            }
            [ref call @ .., ")"] => {
                let name = call[..innermost_parenthesis(call)?].last()?;
                declared(name, Space::Pair).or_else(|| declared(name, Space::Bare))
            }
            [.., name] => match self.locals.iter().rfind(|local| local.name == name) {
                Some(local) => local.ty,
                None => (declared(name, Space::Bare).or_else(|| declared(name, Space::Own)))
                    .or_else(|| self.list(name)),
            },
            [] => None,
        }
    }
}

impl Symbol {
    /// The type of what reading it gives.
    pub(super) fn read_type(&self) -> Option<Ty> {
        match self.meaning {
            Meaning::Fact(fact) => Some(fact.ty),
            Meaning::Formula(ty) => ty,
            Meaning::Influence | Meaning::Emotion => Some(Type::Number),
            _ => None,
        }
    }
}

/// Where the last parenthesis stands that is still open.
pub(super) fn innermost_parenthesis(words: &[&str]) -> Option<usize> {
    let mut depth = 0;
    words.iter().rposition(|&word| {
        depth += i32::from(word == ")") - i32::from(word == "(");
        depth < 0
    })
}

/// Whether the first parenthesis among these tokens, if any, is still open at their end.
fn is_open(tokens: &[Token<'_>]) -> bool {
    let mut depth = 0;
    tokens.iter().all(|token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth > 0 || token.text != ")"
    })
}

fn sees(cursor: &Cursor<'_>) -> Sees {
    let mut sees = Sees::RULE;
    for head in cursor.heads() {
        sees = match words(head)[..] {
            ["trigger", _, "after", ..] => Sees::EFFECTS | Sees::OUTCOME,
            ["trigger", _, "on", "hearing" | "doubting" | "exposing", ..] => {
                Sees::TELLING | Sees::RUMOR
            }
            ["trigger" | "scene" | "constant", ..] => Sees::empty(),
            ["test", ..] => Sees::EXCHANGE | Sees::OUTCOME | Sees::SCORE,
            ["goal" | "fact" | "trait" | "status", ..] => Sees::ME,
            ["interaction", ..] => Sees::SCORING,
            ["on", "opening", ..] => Sees::EFFECTS,
            ["on", ..] => Sees::EFFECTS | Sees::OUTCOME,
            _ => sees,
        };
    }
    let is_setting = cursor.blocks.last().map(holds) == Some(Holds::Settings);
    let setting =
        cursor.statement.first().filter(|_| is_setting).and_then(|it| it.text.parse().ok());
    setting.map_or(sees, |setting: Setting| setting.reads().into())
}
