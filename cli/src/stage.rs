//! The arguments that say which world a command plays: packs, a scene and a seed.

use std::sync::Arc;
use std::time::Duration;

use cif_engine::{Event, PlaceId, Rules, TICK_MS, World};

use crate::failure::{Failure, Result};
use crate::output::remark;
use crate::packs::Packs;
use crate::transcript::overrun;

pub const TICK: Duration = Duration::from_millis(TICK_MS as u64);
/// The limit on work for scoring every pair, which no game's frame waits for.
pub const PATIENT_WORK: u64 = 100 * cif_engine::limits::MAX_WORK;

#[derive(Debug, Clone, clap::Args)]
pub struct Setting {
    #[command(flatten)]
    pub packs: Packs,
    /// The scene to set up [default: the only one, or the one marked default]
    #[arg(long, value_name = "NAME")]
    pub scene: Option<String>,
}

#[derive(Debug, Clone, clap::Args)]
pub struct Stage {
    #[command(flatten)]
    pub setting: Setting,
    /// The same seed gives the same events
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

impl Setting {
    /// A new world with the scene in it, and the scene's own place.
    pub fn world(
        &self,
        rules: &Arc<Rules>,
        seed: u64,
        language: Option<&str>,
    ) -> Result<(World, Option<PlaceId>)> {
        let scenes: Vec<&str> =
            rules.scenes.keys().map(|&scene| &**rules.names.label(scene)).collect();
        let Some(scene) = self.scene.as_deref().or(rules.default_scene()) else {
            return Err(match scenes[..] {
                [] => Failure::Data(
                    "there is no scene to play; declare one with `scene NAME { ... }`".into(),
                ),
                _ => {
                    Failure::Usage(format!("choose a scene with `--scene`: {}", scenes.join(", ")))
                }
            });
        };
        let mut world = World::new(rules.clone(), seed);
        // No game stands behind a command, so the world keeps the game's facts itself.
        world.grant_effects(true);
        set_language(&mut world, language)?;
        match world.add_scene(scene) {
            Ok(place) => Ok((world, place)),
            Err(error @ cif_engine::Error::UnknownName { .. }) => {
                Err(Failure::Usage(format!("{error}; there are: {}", scenes.join(", "))))
            }
            Err(error) => Err(error.into()),
        }
    }
}

impl Stage {
    pub fn world(&self) -> Result<(World, Option<PlaceId>)> {
        self.setting.world(&self.setting.packs.rules()?, self.seed, None)
    }
}

/// `None` leaves the language as it is.
pub fn set_language(world: &mut World, language: Option<&str>) -> Result {
    let Some(language) = language else { return Ok(()) };
    world.set_language(Some(language)).map_err(|error| Failure::Usage(error.to_string()))?;
    if !world.rules().has_language(language) {
        remark(format_args!("no line is translated into `{language}`, so all are as written"));
    }
    Ok(())
}

/// For a command whose figures would be wrong if the rules were cut short.
pub fn refuse_overrun(event: &Event) -> Result {
    overrun(&event.what).map_or(Ok(()), |why| Err(Failure::Data(format!("the rules were {why}"))))
}

/// Reads a time such as `90s` or `5m`, for clap.
pub fn duration(text: &str) -> std::result::Result<Duration, String> {
    cif_dsl::parse_time(text).map(Duration::from_millis)
}

/// Lets time pass a little at a time, so that events are taken before they can pile up.
pub fn advance(
    world: &mut World,
    time: Duration,
    mut drain: impl FnMut(&mut World) -> Result,
) -> Result {
    let mut left = time;
    loop {
        drain(world)?;
        let step = left.min(Duration::from_secs(1));
        if step.is_zero() {
            return Ok(());
        }
        world.advance(step)?;
        left -= step;
    }
}
