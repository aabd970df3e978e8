//! The options that `convert` and `check` share, and how a project file fills them in.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args};

use super::gate::GateArgs;
use super::options::{CompileArgs, DialectArgs, SelectionArgs};
use super::project::{self, Project};
use crate::driver::Selection;
use crate::files::FileType;

#[derive(Args, Clone)]
#[command(mut_arg("paths", |paths| paths.required(false)))]
pub struct BuildArgs {
    #[command(flatten)]
    pub selection: SelectionArgs,
    /// The project file, which a run with no PATH follows
    #[arg(long, value_name = "FILE", default_value = project::FILE_NAME, conflicts_with_all = ["paths", "root"])]
    project: PathBuf,
    #[command(flatten)]
    pub dialects: DialectArgs,
    #[command(flatten)]
    pub gate: GateArgs,
    #[command(flatten)]
    pub compile: CompileArgs,
}

/// Whether the flag `id` is on the command line.
pub fn has_flag(matches: &ArgMatches, id: &str) -> bool {
    matches.value_source(id) == Some(ValueSource::CommandLine)
}

impl BuildArgs {
    fn get_project_path(&self) -> Option<&Path> {
        let is_toml = |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        match &self.selection.paths[..] {
            [] => Some(&self.project),
            [path] if is_toml(path) && FileType::of(path) != FileType::Effect && !path.is_dir() => Some(path),
            _ => None,
        }
    }

    /// Reads the project, if the run follows one, and takes its keys for the absent flags. Adds each path that the result
    /// depends on to `settings`, also when it fails.
    pub fn resolve(
        &mut self,
        matches: &ArgMatches,
        settings: &mut Vec<PathBuf>,
    ) -> Result<(Selection, Option<Project>)> {
        let project = self.get_project_path().map(|path| {
            settings.push(path.to_owned());
            ensure!(path.exists(), "give a PATH, or write the project file `{}`", path.display());
            ensure!(self.selection.root.is_none(), "--root does not apply to the project file `{}`", path.display());
            Project::read(path)
        });
        let project = project.transpose()?;
        if let Some(project) = &project {
            self.apply_project(project, matches);
            settings.extend(project.list_input_paths());
        }
        let option_files =
            self.selection.lists().iter().chain(self.gate.profile_files()).chain(&self.compile.read.patches);
        settings.extend(option_files.chain(&self.selection.paths).cloned());
        let filter = &self.selection.filter;
        let selection = match &project {
            Some(project) => project.selection(filter.filter()?, filter.chooses())?,
            None => self.selection.selection()?,
        };
        Ok((selection, project))
    }

    fn apply_project(&mut self, project: &Project, matches: &ArgMatches) {
        fn set_default<T: Clone>(has_flag: bool, option: &mut T, value: Option<&T>) {
            value.filter(|_| !has_flag).inspect(|value| option.clone_from(value));
        }
        let has = |id: &str| has_flag(matches, id);
        let Self { selection, gate, dialects, compile: CompileArgs { read, .. }, .. } = self;
        set_default(has("licence"), &mut selection.filter.licence, Some(&project.licences));
        set_default(has("exclude_licence"), &mut selection.filter.exclude_licence, Some(&project.exclude_licences));
        set_default(has("profile"), &mut gate.profile, Some(&project.profiles));
        set_default(has("input_size"), &mut gate.screen.input_size, project.input_size.as_ref());
        set_default(has("size"), &mut gate.screen.size, project.size.as_ref());
        set_default(has("library"), &mut read.library, Some(&project.library));
        set_default(has("installed_at"), &mut read.installed_at, Some(&project.installed_at));
        set_default(has("patches"), &mut read.patches, Some(&project.patches));
        set_default(has("dialects"), &mut dialects.dialects, Some(&project.dialects));
        read.allow_read.extend_from_slice(&project.allow_read);
        read.wildcard.splice(..0, project.wildcards.iter().map(|(key, value)| format!("{key}={value}")));
    }
}
