//! Links lines with their translations.

use rustc_hash::FxHashMap;

use super::merge::Piece;
use super::{Linked, Linker, Problem, Site};
use crate::pack::{self, Body, Pack, Space, stable_hash};
use crate::rules::{Case, Line, LineId, Part, Symbol, Wording};

/// By a line's pack and id: the translating pack, the language and the text.
pub type Translations<'p> = FxHashMap<(&'p str, u64), Vec<(u32, &'p str, &'p [pack::Part])>>;

pub fn index_translations<'p>(packs: &[&'p Pack]) -> Translations<'p> {
    let mut index = Translations::default();
    for (translator, pack) in (0..).zip(packs) {
        for translation in &pack.translations {
            for (id, parts) in &translation.lines {
                let entry = index.entry((&translation.pack, *id)).or_default();
                entry.push((translator, &translation.language, parts));
            }
        }
    }
    index
}

type Dialogs<'p> = FxHashMap<Symbol, Vec<(&'p Piece<'p>, &'p [pack::Line])>>;

impl<'p> Linker<'p> {
    pub(super) fn link_phrases(&mut self) {
        self.each_piece(Space::Bare, |linker, symbol, piece| {
            if let Body::Phrase(lines) = piece.body {
                let site = linker.open_site(piece.pack);
                let mut phrase = linker.rules.phrases.swap_remove(&symbol).unwrap_or_default();
                linker.add_lines(symbol, site, lines, &mut phrase);
                linker.rules.phrases.insert(symbol, phrase);
            }
            Ok(())
        });
        self.each_piece(Space::Rumor, |linker, symbol, piece| {
            if let (Body::Rumor(body), Some(kind)) =
                (piece.body, linker.rules.rumors.get_mut(&symbol))
            {
                let mut wording = std::mem::take(&mut kind.wording);
                let ranges: Vec<_> =
                    kind.parameters.iter().map(|parameter| parameter.ty.range()).collect();
                let site = linker.open_site(piece.pack);
                let site = linker.with_arguments(site, ranges)?;
                linker.add_lines(symbol, site, &body.wording, &mut wording);
                linker.rules.rumors[&symbol].wording = wording;
            }
            Ok(())
        });
    }

    /// Each interaction's blocks of lines.
    pub(super) fn dialogs(&mut self) -> Dialogs<'p> {
        let mut dialogs = Dialogs::default();
        self.each_piece(Space::Dialog, |linker, _, piece| {
            if let Body::Dialog { interaction, lines } = piece.body {
                dialogs
                    .entry(linker.symbol(piece.pack, *interaction)?)
                    .or_default()
                    .push((piece, lines));
            }
            Ok(())
        });
        dialogs
    }

    /// Adds the lines that answer no other to `top`, in an order that moving a line cannot change.
    pub(super) fn add_lines(
        &mut self,
        owner: Symbol,
        site: Site,
        lines: &[pack::Line],
        top: &mut Vec<LineId>,
    ) {
        let mut linked: Vec<Option<LineId>> = Vec::new();
        for written in lines {
            let line =
                self.attempt(site.origin(written.span), |linker| linker.line(owner, site, written));
            let id = line.map(|line| {
                self.rules.line_keys.insert(line.key, self.rules.lines.len());
                self.rules.lines.push(line);
                self.rules.lines.len() - 1
            });
            match written.parent.map(|parent| linked.get(parent as usize)) {
                None => top.extend(id),
                Some(Some(&Some(parent))) => self.rules.lines[parent].replies.extend(id),
                Some(_) => {}
            }
            linked.push(id);
        }
        for id in linked.into_iter().flatten() {
            let mut replies = std::mem::take(&mut self.rules.lines[id].replies);
            replies.sort_by_key(|&reply| self.rules.lines[reply].key);
            self.rules.lines[id].replies = replies;
        }
        top.sort_by_key(|&id| self.rules.lines[id].key);
    }

    fn line(&mut self, owner: Symbol, site: Site, line: &pack::Line) -> Linked<Line> {
        let pack = self.packs[site.pack as usize];
        let mut wordings = vec![self.wording(site, &pack.language, &line.text)?];
        let translations = self.translations.get(&(&pack.name, line.id)).cloned();
        for (translator, language, parts) in translations.unwrap_or_default() {
            wordings.push(self.wording(Site { pack: translator, ..site }, language, parts)?);
        }
        Ok(Line {
            key: line.id ^ stable_hash(&[&pack.name]),
            owner,
            tone: line.tone,
            outcome: line.outcome,
            intensity: line.intensity,
            culture: line.culture.map(|culture| self.symbol(site.pack, culture)).transpose()?,
            when: self.condition(site, line.when)?,
            wordings,
            replies: Vec::new(),
            origin: site.origin(line.span),
        })
    }

    fn wording(&mut self, site: Site, language: &str, parts: &[pack::Part]) -> Linked<Wording> {
        let language = language.parse().map_err(|_| {
            let message = format!("`{language}` is not a language");
            Problem::new("unknown-language", message, "write it as `en` or `pt-BR`")
        })?;
        let parts = parts.iter().map(|part| self.part(site, part)).collect::<Linked<_>>()?;
        Ok(Wording { language, parts })
    }

    fn part(&mut self, site: Site, part: &pack::Part) -> Linked<Part> {
        Ok(match *part {
            pack::Part::Text(ref text) => Part::Text(text.clone()),
            pack::Part::Either(ref texts) => Part::Either(texts.clone()),
            pack::Part::Value { value, ty } => {
                Part::Value { value: self.root(site, value)?, ty: self.ty(site.pack, ty)? }
            }
            pack::Part::Phrase { phrase, me, you } => Part::Phrase {
                phrase: self.symbol(site.pack, phrase)?,
                me: self.number(site, me)?,
                you: self.number(site, you)?,
            },
            pack::Part::Select { value, ref cases } => {
                let value = self.root(site, value)?;
                let cases = cases.iter().map(|(case, text)| {
                    let case = match *case {
                        pack::Case::Equals(id) => Case::Equals(self.root(site, id)?),
                        pack::Case::Plural(plural) => Case::Plural(plural),
                        pack::Case::Other => Case::Other,
                    };
                    Ok((case, text.clone()))
                });
                Part::Select { value, cases: cases.collect::<Linked<_>>()? }
            }
        })
    }
}
