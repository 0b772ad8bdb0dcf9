//! The order in which packs load.

use indexmap::IndexSet;

use super::Dependency;

/// What [`load_order`] needs to know of a pack, compiled or not.
#[derive(Debug, Clone, Copy)]
pub struct Identity<'a> {
    pub name: &'a str,
    pub version: &'a semver::Version,
    pub dependencies: &'a [Dependency],
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum OrderError {
    #[error("`{pack}` needs the pack `{dependency}`, which is not loaded")]
    Missing { pack: String, dependency: String },
    #[error("`{pack}` needs `{dependency}` {needed}, but version {found} is loaded")]
    Version { pack: String, dependency: String, needed: String, found: String },
    #[error("packs depend on each other in a circle: `{}`", .0.join("` needs `"))]
    Cycle(Vec<String>),
}

/// Indices into `packs`: each after its dependencies, and otherwise as given. Of several packs with
/// one name only the first loads, so a base listed before a mod displaces the mod's own copy of it.
pub fn load_order(packs: &[Identity<'_>]) -> Result<Vec<usize>, OrderError> {
    let find = |name: &str| packs.iter().position(|pack| pack.name == name);
    let mut order = IndexSet::new();
    for root in packs.iter().filter_map(|pack| find(pack.name)) {
        let mut path = vec![(root, packs[root].dependencies.iter())];
        while let Some((at, dependencies)) = path.last_mut() {
            let (at, pack) = (*at, packs[*at].name);
            let Some(Dependency { name, version }) = dependencies.next() else {
                order.insert(at);
                path.pop();
                continue;
            };
            let (pack, dependency) = (pack.to_owned(), name.clone());
            let Some(next) = find(name) else {
                return Err(OrderError::Missing { pack, dependency });
            };
            if *version != semver::VersionReq::STAR && !version.matches(packs[next].version) {
                let (needed, found) = (version.to_string(), packs[next].version.to_string());
                return Err(OrderError::Version { pack, dependency, needed, found });
            }
            if let Some(start) = path.iter().position(|(on_path, _)| *on_path == next) {
                let circle = path[start..].iter().map(|(at, _)| packs[*at].name.to_owned());
                return Err(OrderError::Cycle(circle.chain([dependency]).collect()));
            }
            if !order.contains(&next) {
                path.push((next, packs[next].dependencies.iter()));
            }
        }
    }
    Ok(order.into_iter().collect())
}
