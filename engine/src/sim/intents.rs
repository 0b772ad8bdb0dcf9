//! Draws a character's intent toward each receiver.

use rand::Rng;

use crate::chance::{Generator, happens};
use crate::eval::Session;
use crate::graph::Slot;
use crate::number::ONE;
use crate::pack::Setting;
use crate::rules::Rules;

/// Every receiver is a lane.
#[derive(Debug, Default)]
pub(crate) struct Intents {
    pub(super) drawn: Vec<i64>,
    personality_chances: Vec<i64>,
    temperatures: Vec<i64>,
    /// By process, then by intent, then by lane.
    strengths: [Vec<i64>; 2],
    /// Of the formula that was read last.
    values: Vec<i64>,
    /// Of each intent, in the lane that was weighed last.
    weights: Vec<f64>,
}

impl Intents {
    /// Equations 4.4 to 4.9: draws the process, then the intent, for each free receiver.
    pub fn draw(
        &mut self,
        rules: &Rules,
        free: &[bool],
        session: &mut Session<'_>,
        generator: &mut Generator,
    ) {
        self.read_strengths(rules, session);
        self.drawn.clear();
        self.drawn.resize(free.len(), 0);
        for (lane, &is_free) in free.iter().enumerate() {
            if is_free && !rules.intents.is_empty() {
                self.weigh(lane, happens(generator, self.personality_chances[lane]));
                let drawn = rules.intents.get_index(draw_index(generator, &self.weights));
                self.drawn[lane] = drawn.map_or(0, |(symbol, _)| symbol.raw());
            }
        }
        session.bind_each(Slot::INTENT, &self.drawn);
    }

    /// How likely each intent is to be drawn, in a session with no lanes.
    pub fn chances(&mut self, rules: &Rules, session: &mut Session<'_>) -> Vec<f64> {
        self.read_strengths(rules, session);
        let personal = self.personality_chances[0].clamp(0, ONE) as f64 / ONE as f64;
        let (mut chances, even) =
            (vec![0.0; rules.intents.len()], 1.0 / rules.intents.len() as f64);
        for (by_personality, share) in [(true, personal), (false, 1.0 - personal)] {
            self.weigh(0, by_personality);
            let total: f64 = self.weights.iter().sum();
            for (chance, weight) in chances.iter_mut().zip(&self.weights) {
                *chance += share * if total > 0.0 { weight / total } else { even };
            }
        }
        chances
    }

    fn read_strengths(&mut self, rules: &Rules, session: &mut Session<'_>) {
        self.strengths.iter_mut().for_each(Vec::clear);
        for intent in rules.intents.values() {
            for (strengths, formula) in
                self.strengths.iter_mut().zip([intent.by_personality, intent.by_feelings])
            {
                session.values(formula, &mut self.values);
                strengths.extend(&self.values);
            }
        }
        session.values(rules.setting(Setting::PersonalityChance), &mut self.personality_chances);
        session.values(rules.setting(Setting::IntentTemperature), &mut self.temperatures);
    }

    fn weigh(&mut self, lane: usize, by_personality: bool) {
        let lanes = self.personality_chances.len();
        let strengths =
            self.strengths[usize::from(!by_personality)].iter().skip(lane).step_by(lanes);
        self.weights.clear();
        if by_personality {
            let strongest = strengths.clone().copied().max().unwrap_or(0) as f64;
            let temperature = self.temperatures[lane].max(1) as f64;
            self.weights.extend(
                strengths.map(|&strength| libm::exp((strength as f64 - strongest) / temperature)),
            );
        } else {
            self.weights.extend(strengths.map(|&strength| strength.max(0) as f64 / ONE as f64));
        }
    }
}

/// An index, in proportion to its weight; where all are 0, evenly.
fn draw_index(generator: &mut Generator, weights: &[f64]) -> usize {
    let mut left = generator.random::<f64>() * weights.iter().sum::<f64>();
    let reached = weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    reached.unwrap_or_else(|| generator.random_range(0..weights.len()))
}
