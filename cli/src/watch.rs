//! Tells when the files of some packs have changed.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use cif_dsl::Sources;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::disk::real;
use crate::failure::{Failure, Result};
use crate::packs::{Loaded, Packs};

/// An editor's save is several changes; those within this time count as one.
const SETTLING_TIME: Duration = Duration::from_millis(50);

/// Watches the packs that it last read, with their dependencies.
pub struct Watcher {
    packs: Packs,
    /// As absolute paths.
    watched: Vec<PathBuf>,
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
}

impl Watcher {
    pub fn new(packs: Packs) -> Result<Self> {
        let (sender, events) = channel();
        let watcher = notify::recommended_watcher(sender).map_err(cannot_watch)?;
        Ok(Self { packs, watched: Vec::new(), watcher, events })
    }

    /// Reads and checks the packs, and watches whatever that read. What was not yet watched is read
    /// again, so that no save is missed.
    pub fn check(&mut self) -> Result<Loaded> {
        loop {
            let loaded = self.packs.check()?;
            let paths: Vec<_> = loaded.paths.iter().map(|path| real(path)).collect();
            paths.iter().try_for_each(|path| self.watch(path))?;
            let was_watched = paths.iter().all(|path| self.watched.contains(path));
            if was_watched {
                return Ok(loaded);
            }
            self.watched.extend(paths);
        }
    }

    /// The folder above is watched too, since a path may be replaced, or may not exist yet.
    fn watch(&mut self, path: &Path) -> Result {
        let is_inside = |folder: &&Path| self.watched.iter().any(|pack| folder.starts_with(pack));
        if let Some(above) = path.parent().filter(|above| above.is_dir() && !is_inside(above)) {
            // Without leave to list that folder, the pack's own is still watched.
            let _ = self.watcher.watch(above, RecursiveMode::NonRecursive);
        }
        if path.is_dir() {
            self.watcher.watch(path, RecursiveMode::Recursive).map_err(cannot_watch)?;
        }
        Ok(())
    }

    /// Waits up to `patience` for a change, and says whether there was one.
    pub fn wait(&mut self, patience: Duration) -> bool {
        let start = std::time::Instant::now();
        while let Ok(event) = self.events.recv_timeout(patience.saturating_sub(start.elapsed())) {
            if self.matters(&event) {
                std::thread::sleep(SETTLING_TIME);
                self.events.try_iter().for_each(drop);
                return true;
            }
        }
        false
    }

    fn matters(&self, event: &notify::Result<Event>) -> bool {
        let Ok(event) = event else { return true };
        let is_source = |path: &PathBuf| {
            self.watched.iter().filter_map(|pack| path.strip_prefix(pack).ok()).any(|inner| {
                let is_hidden = inner.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
                let may_be_folder = inner.extension().is_none() || path.is_dir();
                !is_hidden
                    && (may_be_folder
                        || Sources::includes(&inner.to_string_lossy().replace('\\', "/")))
            })
        };
        event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(is_source)
    }
}

fn cannot_watch(cause: notify::Error) -> Failure {
    Failure::Data(format!("cannot watch for changes: {cause}"))
}
