//! What lets a world outlast a command, and its packs change under it: saves, and hot reload.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use cif_engine::{LoadReport, PlaceId, Rules, World};

use crate::failure::{Failure, Result};
use crate::output::{remark, write_file};
use crate::packs::Packs;
use crate::stage::{Stage, set_language};
use crate::watch::Watcher;

#[derive(clap::Args)]
pub struct SaveFiles {
    /// Go on from this save, instead of setting up a scene
    #[arg(long, value_name = "FILE", conflicts_with = "scene")]
    pub load: Option<PathBuf>,
    /// Save the world here at the end
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
}

impl SaveFiles {
    /// The saved world, or else a new one and its scene's own place.
    pub fn open(
        &self,
        stage: &Stage,
        rules: &Arc<Rules>,
        language: Option<&str>,
    ) -> Result<(World, Option<PlaceId>)> {
        self.save.as_deref().map_or(Ok(()), check_replaceable)?;
        let Some(path) = &self.load else {
            return stage.setting.world(rules, stage.seed, language);
        };
        let bytes = std::fs::read(path).map_err(|cause| Failure::file(path, cause))?;
        let (mut world, report) =
            World::load(rules.clone(), &bytes).map_err(|cause| Failure::file(path, cause))?;
        tell(&report);
        world.grant_effects(true);
        world.set_pacing(Default::default());
        set_language(&mut world, language)?;
        Ok((world, None))
    }

    pub fn close(&self, world: &World) -> Result {
        self.save.as_deref().map_or(Ok(()), |path| save(world, path))
    }
}

pub fn save(world: &World, path: &Path) -> Result {
    check_replaceable(path)?;
    write_file(path, &world.save())
}

/// A damaged or newer save may yet be rescued, and any other file is not ours to replace.
fn check_replaceable(path: &Path) -> Result {
    let old = if path.is_file() {
        std::fs::read(path).map_err(|cause| Failure::file(path, cause))?
    } else {
        Vec::new()
    };
    match World::check_save(&old) {
        Err(cause) if !old.is_empty() => Err(Failure::file(
            path,
            format!("{cause}, so it is not overwritten; move it away, or save elsewhere"),
        )),
        _ => Ok(()),
    }
}

fn tell(report: &LoadReport) {
    if !report.is_empty() {
        remark(report.to_string().trim_end());
    }
}

/// Swaps edited packs into a running world.
pub struct Reloader(Watcher);

impl Reloader {
    pub fn start(packs: &Packs) -> Result<(Self, Arc<Rules>)> {
        let mut reloader = Self(Watcher::new(packs.clone())?);
        let rules = reloader.read()?;
        Ok((reloader, rules))
    }

    fn read(&mut self) -> Result<Arc<Rules>> {
        Ok(Arc::new(self.0.check()?.checked.into_rules()?))
    }

    /// Waits up to `patience` for an edit. A faulty one shows its errors, and the old rules go on.
    pub fn refresh(&mut self, world: &mut World, patience: Duration) {
        if !self.0.wait(patience) {
            return;
        }
        match self.read() {
            Ok(rules) => {
                tell(&world.reload(rules));
                remark("reloaded");
            }
            Err(failure) => {
                failure.report();
                remark("the old rules go on");
            }
        }
    }
}
