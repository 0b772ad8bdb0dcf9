//! From an appraisal to an emotion: section 4.6 of Mate Tomin's *Emotion in Computer Games*.

use std::cmp::Ordering;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::number::{ONE, divide};
use crate::pack::{Cause, Level, Setting, Variable};
use crate::rules::{Emotion, Symbol};
use crate::{Number, Rules};

/// The nine variables.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Appraisal {
    pub unexpectedness: Level,
    pub relevance: Level,
    pub cause: Cause,
    pub probability: Level,
    pub discrepancy: Level,
    pub conduciveness: Level,
    pub control: Level,
    pub power: Level,
    pub adjustment: Level,
}

impl Appraisal {
    /// `None` for the cause, which has no level.
    pub(crate) fn level_mut(&mut self, variable: Variable) -> Option<&mut Level> {
        Some(match variable {
            Variable::Unexpectedness => &mut self.unexpectedness,
            Variable::Relevance => &mut self.relevance,
            Variable::Cause => return None,
            Variable::Probability => &mut self.probability,
            Variable::Discrepancy => &mut self.discrepancy,
            Variable::Conduciveness => &mut self.conduciveness,
            Variable::Control => &mut self.control,
            Variable::Power => &mut self.power,
            Variable::Adjustment => &mut self.adjustment,
        })
    }

    pub fn level(mut self, variable: Variable) -> Option<Level> {
        self.level_mut(variable).copied()
    }
}

impl Level {
    /// The nearest level to a raw number.
    pub(crate) fn nearest(raw: i64) -> Self {
        Self::VARIANTS[((raw.clamp(-2 * ONE, 2 * ONE) + 2 * ONE + ONE / 2) / ONE) as usize]
    }

    /// The fifth of 0..1 that a raw probability lies in. Each includes its upper edge.
    pub(crate) fn of_probability(raw: i64) -> Self {
        Self::VARIANTS[((raw.clamp(1, ONE) - 1) * 5 / ONE) as usize]
    }

    pub(crate) fn high_if(condition: bool) -> Self {
        if condition { Self::High } else { Self::Low }
    }

    pub(crate) fn raw(self) -> i64 {
        self as i64 * ONE
    }
}

/// How an appraisal became an emotion, stage by stage.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Verdict {
    /// False if its relevance was too low for any stage to run.
    pub is_relevant: bool,
    /// The emotions that fell for having the other valence.
    pub opposed: Vec<Arc<str>>,
    pub candidates: Vec<Candidate>,
    pub emotion: Option<Arc<str>>,
    #[serde(skip)]
    pub(crate) symbol: Option<Symbol>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Candidate {
    pub emotion: Arc<str>,
    /// The differences summed, and how many variables they were summed over.
    pub sum: i64,
    pub count: i64,
    pub distance: Number,
    pub is_nearest: bool,
    /// Whether it is at most `cause_range` further than the nearest.
    pub is_in_range: bool,
    pub has_the_cause: bool,
    #[serde(skip)]
    symbol: Symbol,
}

impl Candidate {
    /// How its distance compares with another's plus a raw margin, in exact fractions.
    fn compare(&self, other: &Self, margin: i64) -> Ordering {
        let (mine, theirs) = (self.count.max(1), other.count.max(1));
        let gap = i128::from(self.sum * theirs - other.sum * mine) * i128::from(ONE);
        gap.cmp(&(i128::from(margin) * i128::from(mine * theirs)))
    }
}

impl Rules {
    pub fn appraise(&self, appraisal: &Appraisal) -> Verdict {
        let mut verdict =
            Verdict { is_relevant: appraisal.relevance > Level::VeryLow, ..Verdict::default() };
        if !verdict.is_relevant {
            return verdict;
        }
        for (&symbol, profile) in &self.emotions {
            match self.candidate(symbol, profile, appraisal) {
                Some(candidate) => verdict.candidates.push(candidate),
                None => verdict.opposed.push(self.names.label(symbol).clone()),
            }
        }
        let Some(nearest) = verdict.candidates.iter().min_by(|a, b| a.compare(b, 0)).cloned()
        else {
            return verdict;
        };
        for candidate in &mut verdict.candidates {
            candidate.is_nearest = candidate.compare(&nearest, 0).is_eq();
            candidate.is_in_range =
                candidate.compare(&nearest, self.constant(Setting::CauseRange)).is_le();
        }
        let refined = verdict
            .candidates
            .iter()
            .filter(|candidate| candidate.is_in_range && candidate.has_the_cause);
        let winner = refined.min_by(|a, b| a.compare(b, 0)).unwrap_or(&nearest);
        (verdict.emotion, verdict.symbol) = (Some(winner.emotion.clone()), Some(winner.symbol));
        verdict
    }

    /// `None` if the emotion has the other valence.
    fn candidate(
        &self,
        symbol: Symbol,
        profile: &Emotion,
        appraisal: &Appraisal,
    ) -> Option<Candidate> {
        let (mut sum, mut count) = (0, 0);
        for &(variable, level) in
            profile.levels.iter().filter(|(variable, _)| !self.ignored.contains(variable))
        {
            let Some(found) = appraisal.level(variable) else { continue };
            if variable != Variable::Conduciveness {
                sum += (level as i64 - found as i64).abs();
                count += 1;
            } else if (level > Level::Medium) != (found > Level::Medium) {
                return None;
            }
        }
        let has_the_cause = profile.cause.is_none_or(|cause| cause == appraisal.cause);
        Some(Candidate {
            emotion: self.names.label(symbol).clone(),
            sum,
            count,
            distance: Number::from_raw(divide(sum, count)),
            is_nearest: false,
            is_in_range: false,
            has_the_cause: has_the_cause && !self.ignored.contains(&Variable::Cause),
            symbol,
        })
    }
}
