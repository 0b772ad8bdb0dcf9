//! Whether what a test expects is so, and what was found instead.

use cif_engine::explain::Detail;
use cif_engine::pack::Space;
use cif_engine::{Error, Event, Value, What};

use super::run::{Run, Stop};
use super::script::Claim;

/// How many of the latest events a failure shows.
const MAX_SHOWN: usize = 12;

impl Run<'_> {
    /// Also gives the grounds, as text.
    pub fn judge(&mut self, claim: &Claim) -> Result<(bool, String), Stop> {
        let rules = self.world.rules().clone();
        let label = |space, name| rules.names.find(space, name).map(|it| rules.names.label(it));
        Ok(match claim {
            Claim::Holds { influence, left } => self.judge_condition(influence, left)?,
            Claim::Said { negated, text: wanted, by } => {
                let by = by.as_ref().map(|who| self.someone(who)).transpose()?;
                let was_said = self.events.iter().any(|event| {
                    matches!(&event.what, What::Line { speaker, text, .. }
                        if text.contains(wanted) && by.is_none_or(|id| id == speaker.id))
                });
                (was_said != *negated, String::new())
            }
            Claim::Emitted { negated, event } => {
                let wanted = label(Space::Event, event)?;
                let was_emitted = (self.events.iter())
                    .any(|it| matches!(&it.what, What::Emitted { event, .. } if event == wanted));
                (was_emitted != *negated, String::new())
            }
            Claim::Rumor { negated, kind, at } => {
                let place = match at.as_ref().map(|at| self.evaluate(at)).transpose()? {
                    Some(Value::Place(place)) => Some(place.id),
                    Some(_) => None,
                    None => self.place,
                };
                let (wanted, held) = (
                    label(Space::Rumor, kind)?,
                    self.world.rumors(place.ok_or(Error::UnknownPlace)?)?,
                );
                let listed = held.iter().map(|it| format!("{}: \"{}\"\n", it.topic, it.text));
                (held.iter().any(|it| it.topic == *wanted) != *negated, listed.collect())
            }
        })
    }

    fn judge_condition(
        &mut self,
        influence: &str,
        left: &Option<(String, String)>,
    ) -> Result<(bool, String), Error> {
        let explained = self.world.explain_influence(influence, self.bystander(), None)?;
        let Some(share) = explained.breakdown.shares.first() else { return Ok(Default::default()) };
        let mut text = share.grounds.text(Detail { everything: true, ..Detail::default() });
        if let Some((written, formula)) =
            left.as_ref().filter(|(it, _)| !text.contains(&format!("{it} = ")))
        {
            text.insert_str(0, &format!("{written} = {}\n", self.evaluate(formula)?.written()));
        }
        Ok((share.holds, text))
    }

    /// The latest of what happened, a line for each.
    pub fn transcript(&self) -> String {
        let mut lines: Vec<_> = self.events.iter().rev().filter_map(line).take(MAX_SHOWN).collect();
        lines.reverse();
        lines.concat()
    }
}

fn line(event: &Event) -> Option<String> {
    let what = match &event.what {
        What::Line { speaker, text, .. } => format!("{speaker}: {text}"),
        What::Emotion(it) => {
            format!("({} feels {}, after {})", it.character, it.emotion, it.source)
        }
        What::Emitted { event, .. } => format!("({event} is emitted)"),
        What::BrokenOff { parties, reason } => {
            format!("({} is broken off: {reason})", parties.interaction)
        }
        _ => return None,
    };
    Some(format!("{:>6.1}s  {what}\n", event.t as f64 / 1000.0))
}
