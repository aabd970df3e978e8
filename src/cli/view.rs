//! `shaderfx view`

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::slice;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::options::{CompileArgs, FilterArgs};
use super::watch::{self, Dependencies, FileWatcher, Snapshot};
use super::{Exit, summary, terminal};
use crate::base::diagnostic::Place;
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::base::interrupt;
use crate::driver::{self, Found, Loader, Look, Options, Selection};
use crate::files::globs::preset_name;
use crate::front;
use crate::output;
use crate::report::Report;
use crate::run::Love;
use crate::run::viewer::{Reply, Request, Window};

/// Browse presets in a window, stack them and edit their parameters
#[derive(Args)]
#[command(after_help = "Example:\n  shaderfx view shaders_slang screenshot.png")]
pub struct View {
    /// A folder, a zip or a preset
    path: PathBuf,
    /// The picture to show, and a sound for visualisers [default: a moving test card and a test tone]
    #[arg(value_name = "FILE", num_args = ..=2)]
    media: Vec<PathBuf>,
    #[command(flatten)]
    filter: FilterArgs,
    /// The dialect to draw with; an ES one runs on OpenGL ES
    #[arg(long, value_enum, ignore_case = true, default_value_t = Dialect::Glsl330)]
    dialect: Dialect,
    /// Where edited presets are saved
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    output: PathBuf,
    /// Print only errors
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    compile: CompileArgs,
}

/// The preset in a slot.
struct Shown {
    preset: String,
    /// What its last build read. `None` if it has to be built.
    snapshot: Option<Snapshot>,
    watcher: Option<FileWatcher>,
}

struct Session<'a> {
    command: &'a View,
    selection: Selection,
    options: Options,
    presets: Vec<Found>,
    window: Window,
    sender: Sender<Request>,
}

impl View {
    pub(super) fn run(&self) -> Result<Exit> {
        let selection = Selection::in_store(Arc::default(), slice::from_ref(&self.path), None, self.filter.filter()?)?;
        let options = self.compile.start(&[self.dialect])?;
        let presets = listed(&selection, &options)?;
        ensure!(!presets.is_empty(), selection.nothing_found());
        let (sender, requests) = mpsc::channel();
        let window = Window::open(&Love::on_display()?, self.dialect, &self.media, sender.clone())?;
        // Ending in order closes the window and removes its folder.
        interrupt::defer()?;

        let mut session = Session { command: self, selection, options, presets, window, sender };
        session.list()?;
        driver::warm_up(&session.options)?;
        session.serve(&requests)?;
        if !interrupt::is_pending() {
            session.window.close()?;
        }
        Ok(Exit::Clean)
    }
}

impl Session<'_> {
    fn serve(&mut self, requests: &Receiver<Request>) -> Result<()> {
        let mut slots: BTreeMap<u8, Shown> = BTreeMap::new();
        while !interrupt::is_pending() {
            let mut is_saving = false;
            // All that is waiting comes first, so that a preset which the user has moved past is not compiled.
            for request in requests.recv_timeout(watch::POLL_INTERVAL).into_iter().chain(requests.try_iter()) {
                match request {
                    Request::Show { slot, preset: Some(preset) } => {
                        drop(slots.insert(slot, Shown { preset, snapshot: None, watcher: None }))
                    }
                    Request::Show { slot, preset: None } => drop(slots.remove(&slot)),
                    Request::Save { presets, values } => self.save(&presets, &values)?,
                    Request::Look => is_saving = true,
                    Request::Quit => return Ok(()),
                }
            }
            if is_saving {
                std::thread::sleep(watch::DEBOUNCE_DELAY);
            }
            for (&slot, shown) in &mut slots {
                if shown.snapshot.as_ref().is_none_or(Snapshot::is_stale) {
                    let problem = self.build(shown).err().map(|error| format!("{error:#}"));
                    let preset = &shown.preset;
                    let name = preset_name(&shown.preset);
                    self.window.reply(&Reply::Built { slot, preset, name, problem })?;
                    let sender = self.sender.clone();
                    let callback = move || _ = sender.send(Request::Look);
                    shown.watcher = shown.snapshot.as_ref().and_then(|snapshot| snapshot.watch_directories(callback));
                }
            }
        }
        Ok(())
    }

    fn list(&mut self) -> Result<()> {
        self.window.reply(&Reply::Presets { presets: self.presets.iter().map(|found| &*found.relative).collect() })
    }

    fn path_of(&self, preset: &str) -> Result<&PathBuf> {
        let found = self.presets.iter().find(|found| found.relative == preset);
        Ok(&found.with_context(|| format!("`{preset}` is no longer there"))?.path)
    }

    fn build(&self, shown: &mut Shown) -> Result<()> {
        let path = self.selection.root.join(&shown.preset);
        let selection = self.selection.only(self.path_of(&shown.preset).unwrap_or(&path));
        let mut dependencies = Dependencies::new();
        dependencies.settings.clone_from(&self.options.read.patches);
        let build =
            dependencies.record_build(&selection, &self.options, self.command.compile.cache(false).as_ref(), &());
        shown.snapshot = Some(dependencies.take_snapshot());
        let build = build?;

        let report = Report::new(&build, Some(Format::Lua));
        summary::print_findings(&build, &report, self.command.quiet);
        if let Some(error) = report.results().flat_map(|result| &result.diagnostics).find(|finding| finding.is_error())
        {
            bail!("{error}");
        }
        ensure!(report.results().any(|result| result.status.has_artifact()), "the file has no passes to draw");
        output::write(&build, &report, &self.window.output_folder(), &output::Settings::default())?;
        Ok(())
    }

    /// One preset is saved as its edits, and several as a look.
    fn write(&self, presets: &[String], values: &[(String, f32)]) -> Result<PathBuf> {
        let parts = presets.iter().map(|preset| self.path_of(preset).cloned()).collect::<Result<Vec<_>>>()?;
        let path = parts.first().context("no preset is chosen")?.clone();
        if parts.len() == 1 {
            return front::save_edits(&path, values, &self.command.output);
        }
        let stems: Vec<_> = parts.iter().map(|part| part.file_stem().unwrap_or_default().to_string_lossy()).collect();
        let name = stems.join("+");
        let look = Some(Look { parts, place: Place::start_of(&path) });
        let loader = Loader::new(self.options.read.files(&self.selection.refreshed())?, &self.options.read)?;
        let (_, _, joined) =
            loader.read(&Found { relative: name.clone(), path, look, is_named: true }, Some(self.command.dialect));
        let joined = joined?;
        let joined = joined.as_ref().and_then(|source| source.get_graph()).context("the look has no passes")?;
        front::save_look(joined, &loader.files, &name, values, &self.command.output)
    }

    fn save(&mut self, presets: &[String], values: &[(String, f32)]) -> Result<()> {
        match self.write(presets, values) {
            Ok(path) => {
                let text = terminal::plain(&format!("Saved {}", path.display()));
                if !self.command.quiet {
                    writeln!(io::stdout(), "{text}").ok();
                }
                self.presets = listed(&self.selection, &self.options).unwrap_or_else(|_| self.presets.clone());
                self.list()?;
                self.window.reply(&Reply::Note { text: &text, is_error: false })
            }
            Err(error) => {
                terminal::fatal(&error);
                self.window.reply(&Reply::Note { text: &format!("Not saved: {error:#}"), is_error: true })
            }
        }
    }
}

fn listed(selection: &Selection, options: &Options) -> Result<Vec<Found>> {
    let mut presets = selection.find()?;
    Loader::new(options.read.files(selection)?, &options.read)?.retain_licensed(&mut presets, &selection.filter);
    Ok(presets)
}
