//! `shaderfx extract`, and the second half of `fetch`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use indicatif::HumanBytes;

use super::Exit;
use super::options::{ReadArgs, SelectionArgs};
use super::terminal::{self, plain};
use crate::base::interrupt;
use crate::base::text::count;
use crate::driver::{Found, Loader, ReadOptions, Selection};
use crate::files::{Files, PACK_FOLDER, path};
use crate::pack::{Broken, Closure, Contents, Install, Origin};
use crate::report::Finding;

/// Copy the chosen presets of a folder or a zip, with exactly the files that they need
#[derive(Args)]
#[command(after_help = "Example:\n  shaderfx extract shaders_slang.zip --shortlist handheld -o game/presets")]
pub struct Extract {
    #[command(flatten)]
    selection: SelectionArgs,
    /// The folder to copy into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    copy: CopyArgs,
}

/// How a pack's files are copied.
#[derive(Args)]
pub struct CopyArgs {
    /// Write nothing; list the files
    #[arg(long)]
    dry_run: bool,
    /// Exit with 0 even if a reference is broken
    #[arg(long)]
    allow_failures: bool,
    /// Print only errors
    #[arg(short, long)]
    pub quiet: bool,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl Extract {
    pub(super) fn run(&self) -> Result<Exit> {
        let selection = self.selection.selection()?;
        let output = path::absolute(&self.output)?;
        let is_source =
            output.canonicalize().is_ok_and(|real| selection.root.canonicalize().is_ok_and(|it| it == real));
        ensure!(!is_source, "`{}` is the source; name another folder with -o", self.output.display());
        let mut presets = selection.find()?;
        // An earlier copy inside the source is no part of it.
        presets.retain(|found| !found.path.starts_with(&output) || selection.root.starts_with(&output));
        ensure!(!presets.is_empty(), selection.nothing_found());
        self.copy.closure(&presets, &selection, &self.copy.read.options()?, &self.output, None)
    }
}

impl CopyArgs {
    /// Copies presets and all that they need.
    pub(super) fn closure(
        &self,
        presets: &[Found],
        selection: &Selection,
        options: &ReadOptions,
        output: &Path,
        origin: Option<Origin>,
    ) -> Result<Exit> {
        let mut presets = presets.to_vec();
        let loader = Loader::new(options.files(selection)?, options)?;
        let mut refused = loader.retain_licensed(&mut presets, &selection.filter);
        refused.retain(|(found, _)| found.is_named);
        for (found, licenses) in &refused {
            let finding = Finding::new(&found.get_license_error(licenses), &selection.root);
            terminal::finding(&finding, &selection.root, &loader.files, None);
        }
        ensure!(!presets.is_empty(), selection.nothing_found());
        let closure = Closure::of(&presets, selection, options)?;
        let root = &selection.root;
        for choice in selection.filter.unmatched(presets.iter().map(|found| &*found.relative)) {
            self.warn(&format!("`{}` chooses no preset", choice.pattern));
        }
        for Broken { error, chain } in &closure.broken {
            let lines: Vec<_> =
                chain.iter().map(|at| format!("{}:{}", path::relative(root, &at.file), at.line)).collect();
            let note = (lines.len() > 1).then(|| format!("reached by {}", lines.join(" -> ")));
            terminal::finding(&Finding::new(error, root), root, &closure.files, note);
        }
        // With no ETag, the next fetch looks again and says again what is broken.
        let is_complete = closure.broken.is_empty() && refused.is_empty();
        let origin = origin.map(|origin| Origin { etag: origin.etag.filter(|_| is_complete), ..origin });
        self.contents(&closure.contents, &closure.files, presets.len(), output, origin)?;
        if closure.from_library > 0 && !self.quiet {
            let files = count(closure.from_library, "file");
            let folder = output.join(PACK_FOLDER);
            writeln!(
                io::stdout(),
                "{files} from the library; convert with --library {}",
                plain(&folder.to_string_lossy())
            )?;
        }
        Ok(if is_complete || self.allow_failures { Exit::Clean } else { Exit::Findings })
    }

    pub(super) fn contents(
        &self,
        contents: &Contents,
        files: &Files,
        presets: usize,
        folder: &Path,
        origin: Option<Origin>,
    ) -> Result<()> {
        let done =
            interrupt::defer_during(|| Install { folder, contents, files, origin, dry_run: self.dry_run }.run())?;
        for name in &done.kept {
            self.warn(&format!("kept your `{name}`, which is not the pack's; remove it to follow the pack"));
        }
        for name in &done.left_out {
            self.warn(&format!("left out `{name}`: it is not a regular file, or its name cannot be used"));
        }
        if self.quiet {
            return Ok(());
        }
        let mut out = io::stdout().lock();
        if self.dry_run {
            done.sizes.iter().try_for_each(|(name, bytes)| writeln!(out, "{bytes:>10}  {}", plain(name)))?;
            done.removed.iter().try_for_each(|name| writeln!(out, "{:>10}  {}", "remove", plain(name)))?;
        }
        let bytes = done.sizes.iter().map(|(_, bytes)| bytes).sum();
        let presets = count(presets, "preset");
        let files = count(done.sizes.len(), "file");
        writeln!(out, "{presets}: {files}, {bytes} bytes ({})", HumanBytes(bytes))?;
        let folder = plain(&folder.to_string_lossy());
        let tense = if self.dry_run { " would be" } else { "" };
        let written = count(done.written.len(), "file");
        let removed = done.removed.len();
        Ok(writeln!(out, "{folder}: {written}{tense} written, {removed} removed")?)
    }

    pub(super) fn warn(&self, message: &str) {
        if !self.quiet {
            terminal::warn(message);
        }
    }
}
