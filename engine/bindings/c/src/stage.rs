//! Packs that wait to be linked, in load order.

#[cfg(feature = "compiler")]
pub(crate) use self::with_compiler::Stage;
#[cfg(not(feature = "compiler"))]
pub(crate) use self::without_compiler::Stage;

#[cfg(feature = "compiler")]
mod with_compiler {
    use cif_dsl::{Input, Sources};
    use cif_engine::{Pack, Rules};

    use crate::CifStatus;
    use crate::status::{Failure, Result};

    #[derive(Default)]
    pub(crate) struct Stage(Vec<Input>);

    impl Stage {
        pub fn add_compiled(&mut self, packs: Vec<Pack>) {
            self.0.push(packs.into());
        }

        pub fn add_shipped(&mut self, name: &str) -> Result<()> {
            self.0.push(shipped(name).ok_or_else(|| {
                let names = cif_content::names().collect::<Vec<_>>().join("`, `");
                let message =
                    format_args!("no shipped pack is called `{name}`; there are `{names}`");
                Failure::new(CifStatus::UnknownName, message)
            })?);
            Ok(())
        }

        pub fn add_source(&mut self, folder: &str, path: &str, bytes: &[u8]) -> Result<()> {
            let path = path.replace('\\', "/");
            if !Sources::includes(&path) {
                return Ok(());
            }
            let begun = self.0.iter_mut().find_map(|input| match input {
                Input::Sources(sources) if sources.location == folder => Some(sources),
                _ => None,
            });
            match begun {
                Some(sources) => sources.files.push((path, bytes.into())),
                None => self.0.push(Sources::new(folder, [(path, bytes)]).into()),
            }
            Ok(())
        }

        pub fn link(self) -> Result<Rules> {
            let checked = cif_dsl::check(self.0, &mut |wanted| Ok(shipped(wanted.name)));
            checked.into_rules().map_err(|errors| Failure::new(CifStatus::BadContent, errors))
        }
    }

    fn shipped(name: &str) -> Option<Input> {
        Some(Sources::new(format!("shipped:{name}"), cif_content::files(name)?).into())
    }
}

#[cfg(not(feature = "compiler"))]
mod without_compiler {
    use cif_engine::{Pack, Rules};

    use crate::CifStatus;
    use crate::status::{Failure, Result};

    #[derive(Default)]
    pub(crate) struct Stage(Vec<Pack>);

    impl Stage {
        pub fn add_compiled(&mut self, packs: Vec<Pack>) {
            self.0.extend(packs);
        }

        pub fn add_shipped(&mut self, name: &str) -> Result<()> {
            Err(needs_compiler(name))
        }

        pub fn add_source(&mut self, folder: &str, _path: &str, _bytes: &[u8]) -> Result<()> {
            Err(needs_compiler(folder))
        }

        pub fn link(self) -> Result<Rules> {
            Rules::link(&self.0).map_err(|error| Failure::new(CifStatus::BadContent, error))
        }
    }

    fn needs_compiler(pack: &str) -> Failure {
        let message = format_args!("this library has no compiler; run `cif build` on `{pack}`");
        Failure::new(CifStatus::Unsupported, message)
    }
}
