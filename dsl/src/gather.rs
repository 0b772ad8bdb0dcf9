//! Brings together the given packs and all that they depend on, in load order.

use std::collections::VecDeque;

use cif_engine::Pack;
use cif_engine::limits::MAX_PACKS;
use cif_engine::pack::{Dependency, Identity, OrderError, load_order};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::{Diagnostic, MANIFEST, Manifest, Place};

/// A pack's folder, in memory.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sources {
    /// Where it came from. Reports put it before the paths, and [`Fetch`] gets it back.
    pub location: String,
    /// Paths within the folder, with `/` between their parts, and contents. One is `pack.toml`.
    pub files: Vec<(String, Vec<u8>)>,
}

impl Sources {
    pub fn new<P: Into<String>, B: Into<Vec<u8>>>(
        location: impl Into<String>,
        files: impl IntoIterator<Item = (P, B)>,
    ) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect();
        Self { location: location.into(), files }
    }

    /// A pack of one file, `NAME.cif`, that depends on any version of the packs named.
    pub fn single(name: &str, dependencies: &[&str], text: &str) -> Self {
        let needs: String = dependencies.iter().map(|name| format!("{name:?} = \"*\"\n")).collect();
        let manifest = format!("[pack]\nname = {name:?}\n\n[dependencies]\n{needs}");
        Self::new("", [(MANIFEST.into(), manifest.as_str()), (format!("{name}.cif"), text)])
    }

    /// Whether a file at this path within a pack's folder is part of the pack, or is meant to be.
    pub fn includes(path: &str) -> bool {
        path == MANIFEST
            || has_extension(path, "cif")
            || is_translation(path)
            || intended(path).is_some()
    }
}

pub(crate) fn is_translation(path: &str) -> bool {
    let folder = path.split_once('/').map_or("", |(folder, _)| folder);
    folder.eq_ignore_ascii_case("lang") && has_extension(path, "po")
}

/// The right path for a file that Notepad has given `.txt`, or a translation beside its folder.
pub(crate) fn intended(path: &str) -> Option<String> {
    match path.rsplit_once('.')? {
        (stem, _) if has_extension(path, "txt") => {
            (has_extension(stem, "cif") || is_translation(stem)).then(|| stem.into())
        }
        _ => (has_extension(path, "po") && !path.contains('/')).then(|| format!("lang/{path}")),
    }
}

pub(crate) fn has_extension(path: &str, extension: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, found)| found.eq_ignore_ascii_case(extension))
}

#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    Sources(Sources),
    /// The packs of a `.cifpack` file.
    Compiled(Vec<Pack>),
}

impl From<Sources> for Input {
    fn from(sources: Sources) -> Self {
        Self::Sources(sources)
    }
}

impl From<Vec<Pack>> for Input {
    fn from(packs: Vec<Pack>) -> Self {
        Self::Compiled(packs)
    }
}

/// A dependency that is not among the packs at hand.
#[derive(Debug, Clone, Copy)]
pub struct Wanted<'a> {
    pub name: &'a str,
    /// The `path` that its dependent gives it, if any.
    pub path: Option<&'a str>,
    /// The [`Sources::location`] of its dependent; empty if that is compiled.
    pub from: &'a str,
}

/// Finds a dependency, or says why it cannot. `Ok(None)` is a pack that it does not know.
pub type Fetch<'a> = dyn FnMut(Wanted<'_>) -> Result<Option<Input>, String> + 'a;

pub(crate) enum Content {
    Sources(Manifest, Sources),
    Compiled(Pack),
}

pub(crate) struct Member {
    pub content: Content,
    /// Asked for, and not just depended on.
    pub is_named: bool,
}

impl Member {
    fn identity(&self) -> Identity<'_> {
        match &self.content {
            Content::Sources(Manifest { name, version, dependencies, .. }, _) => {
                Identity { name, version, dependencies }
            }
            Content::Compiled(pack) => pack.identity(),
        }
    }

    /// Where it says that it needs the pack `name`.
    fn place_of(&self, name: &str) -> Option<Place> {
        let Content::Sources(manifest, _) = &self.content else { return None };
        let index = manifest.dependencies.iter().position(|needed| needed.name == name)?;
        Some(Place { file: manifest.file.clone(), extent: manifest.origins[index].1 })
    }

    fn wanted(&self, index: usize) -> Wanted<'_> {
        let Dependency { name, .. } = &self.identity().dependencies[index];
        match &self.content {
            Content::Sources(manifest, sources) => {
                Wanted { name, path: manifest.origins[index].0.as_deref(), from: &sources.location }
            }
            Content::Compiled(_) => Wanted { name, path: None, from: "" },
        }
    }
}

#[derive(Default)]
struct Gathering {
    /// By name.
    members: IndexMap<String, Member>,
    /// Dependencies yet to be found: the index of a member, and of one of its dependencies.
    /// Those with a path come first, since what they bring may satisfy the others.
    with_path: VecDeque<(usize, usize)>,
    by_name: VecDeque<(usize, usize)>,
    errors: Vec<Diagnostic>,
}

pub(crate) fn gather(
    inputs: Vec<Input>,
    fetch: &mut Fetch<'_>,
) -> Result<Vec<Member>, Vec<Diagnostic>> {
    let mut gathering = Gathering::default();
    for input in inputs {
        gathering.add(input, true);
    }
    while gathering.errors.is_empty()
        && let Some(need) =
            gathering.with_path.pop_front().or_else(|| gathering.by_name.pop_front())
    {
        gathering.fetch(need, fetch);
    }
    let Gathering { members, errors, .. } = gathering;
    if !errors.is_empty() {
        return Err(errors);
    }
    let members: Vec<_> = members.into_values().collect();
    let identities: Vec<_> = members.iter().map(Member::identity).collect();
    let order = load_order(&identities).map_err(|error| vec![disorder(&error, &members)])?;
    let mut members: Vec<_> = members.into_iter().map(Some).collect();
    Ok(order.into_iter().filter_map(|index| members[index].take()).collect())
}

impl Gathering {
    fn add(&mut self, input: Input, is_named: bool) {
        match input {
            Input::Sources(sources) => match self.manifest(&sources) {
                Ok(manifest) => self.admit(Content::Sources(manifest, sources), is_named),
                Err(error) => self.errors.push(*error),
            },
            Input::Compiled(packs) => {
                let needed = packs.iter().flat_map(|pack| &pack.dependencies);
                let needed: FxHashSet<_> =
                    needed.map(|dependency| dependency.name.clone()).collect();
                if self.members.len() + packs.len() > MAX_PACKS {
                    let message = format!("more than {MAX_PACKS} packs cannot be loaded together");
                    return self.errors.push(Diagnostic::error("too-large", message));
                }
                for pack in packs {
                    let is_named = is_named && !needed.contains(&pack.name);
                    self.admit(Content::Compiled(pack), is_named);
                }
            }
        }
    }

    fn manifest(&self, sources: &Sources) -> Result<Manifest, Box<Diagnostic>> {
        let Sources { location, files } = sources;
        let (_, bytes) = files.iter().find(|(path, _)| path == MANIFEST).ok_or_else(|| {
            let help = "make one with the lines `[pack]` and `name = \"my_pack\"`";
            Diagnostic::error("manifest", format!("`{location}` has no `{MANIFEST}`")).help(help)
        })?;
        let manifest = Manifest::parse(location, bytes)?;
        match self.members.get(&manifest.name).map(|twin| &twin.content) {
            Some(Content::Sources(_, twin)) if twin.files != *files => {
                let (name, first) = (&manifest.name, &twin.location);
                let message = format!("`{first}` and `{location}` are both called `{name}`");
                let error = Diagnostic::error("manifest", message);
                Err(error.help(format!("give one of them another name in its `{MANIFEST}`")).into())
            }
            _ => Ok(manifest),
        }
    }

    fn admit(&mut self, content: Content, is_named: bool) {
        let (index, member) = (self.members.len(), Member { content, is_named });
        let Identity { name, dependencies, .. } = member.identity();
        if self.members.contains_key(name) {
            return;
        }
        for need in 0..dependencies.len() {
            let has_path = member.wanted(need).path.is_some();
            let queue = if has_path { &mut self.with_path } else { &mut self.by_name };
            queue.push_back((index, need));
        }
        self.members.insert(name.into(), member);
    }

    fn fetch(&mut self, (member, need): (usize, usize), fetch: &mut Fetch<'_>) {
        let wanted = self.members[member].wanted(need);
        if self.members.contains_key(wanted.name) {
            return;
        }
        let (name, place) = (wanted.name.to_owned(), self.members[member].place_of(wanted.name));
        let problem = match fetch(wanted) {
            Ok(None) => return,
            Ok(Some(input)) => {
                self.add(input, false);
                if self.members.contains_key(&name) || !self.errors.is_empty() {
                    return;
                }
                "the pack at its path has another name".into()
            }
            Err(problem) => problem,
        };
        let error = Diagnostic::error("dependency", format!("cannot load `{name}`: {problem}"));
        self.errors.push(Diagnostic { place, ..error });
    }
}

fn disorder(error: &OrderError, members: &[Member]) -> Diagnostic {
    let (pack, dependency, help) = match error {
        OrderError::Missing { pack, dependency } => (
            Some(pack),
            Some(dependency),
            format!(
                "load it too, or say where it is: `{dependency} = {{ path = \"../{dependency}\" }}`"
            ),
        ),
        OrderError::Version { pack, dependency, .. } => {
            (Some(pack), Some(dependency), "load another version, or ask for this one".into())
        }
        OrderError::Cycle(circle) => {
            (circle.first(), circle.get(1), "move what they share into a pack of its own".into())
        }
    };
    let member =
        members.iter().find(|member| pack.is_some_and(|pack| pack == member.identity().name));
    let place = member.zip(dependency).and_then(|(member, name)| member.place_of(name));
    Diagnostic { place, ..Diagnostic::error("dependency", error.to_string()).help(help) }
}
