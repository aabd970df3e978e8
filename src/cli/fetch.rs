//! `shaderfx fetch`

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ureq::http::Uri;

use super::Exit;
use super::extract::CopyArgs;
use super::options::FilterArgs;
use super::terminal::plain;
use crate::base::hash::Hash;
use crate::driver::{Filter, ReadOptions, Selection};
use crate::files::patches::Patches;
use crate::files::{Files, PACK_FOLDER, Store, path};
use crate::pack::{Download, Fetched, Install, OFFICIAL_URL, Origin, Record};

/// Download the official pack, or bring a downloaded one up to date
#[derive(Args)]
#[command(after_help = "Example:\n  shaderfx fetch --shortlist handheld -o shaders_slang")]
pub struct Fetch {
    /// The pack's folder
    #[arg(short, long, value_name = "DIR", default_value = PACK_FOLDER)]
    output: PathBuf,
    /// The zip to download
    #[arg(long, default_value = OFFICIAL_URL, value_parser = url)]
    url: Uri,
    /// Refuse a zip with any other SHA-256
    #[arg(long, value_name = "HEX", value_parser = sha256)]
    sha256: Option<String>,
    /// The proxy to go through [default: from https_proxy, http_proxy, all_proxy and no_proxy]
    #[arg(long, value_name = "URL")]
    proxy: Option<String>,
    /// How long the server may be silent
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    /// How often to try again after a failure that may pass
    #[arg(long, value_name = "N", default_value_t = 3)]
    retries: u32,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    copy: CopyArgs,
}

fn url(text: &str) -> Result<Uri> {
    Ok(text.trim().replace(' ', "%20").parse()?)
}

fn sha256(text: &str) -> Result<String> {
    let digits = text.trim().to_lowercase();
    ensure!(
        digits.len() == 64 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()),
        "expected 64 hexadecimal digits"
    );
    Ok(digits)
}

impl Fetch {
    pub(super) fn run(&self) -> Result<Exit> {
        let filter = self.filter.filter()?;
        let options = self.copy.read.options()?;
        let request = self.request(&filter, &options)?;
        let record = Record::read(&self.output);
        let current = record.intact_origin(&self.output, &request);
        let current = current.filter(|origin| self.sha256.as_ref().is_none_or(|wanted| *wanted == origin.sha256));
        let downloaded = self.download(current.and_then(|origin| origin.etag.as_deref()));
        let Some(Fetched { file, etag, sha256 }) =
            downloaded.with_context(|| format!("cannot download {}", self.shown_url()))?
        else {
            if !self.copy.quiet {
                writeln!(io::stdout(), "{} is already up to date", plain(&self.output.to_string_lossy()))?;
            }
            return Ok(Exit::Clean);
        };
        if let Some(wanted) = &self.sha256 {
            ensure!(*wanted == sha256, "the SHA-256 of {} is {sha256}, not {wanted}", self.shown_url());
        }

        let store = Arc::new(Store::default());
        let zip = path::absolute(&self.output.join("download.zip"))?;
        store.mount(&zip, file).with_context(|| format!("cannot use {}", self.shown_url()))?;
        let selection = Selection::in_store(store, &[zip], None, filter)?;
        let presets = selection.find()?;
        // Going on would remove the whole of the old pack.
        let chosen = if selection.is_whole() { "" } else { " of those chosen" };
        ensure!(!presets.is_empty(), "{} has no preset{chosen}", self.shown_url());
        let origin = Some(Origin { request, etag, sha256 });
        if !selection.is_whole() {
            return self.copy.closure(&presets, &selection, &options, &self.output, origin);
        }
        let contents = Install::everything(selection.store(), &selection.root);
        self.copy.contents(&contents, &options.files(&selection)?, presets.len(), &self.output, origin)?;
        Ok(Exit::Clean)
    }

    /// A hash of all that decides which files the folder gets. Bad patch files fail here, before the download.
    fn request(&self, filter: &Filter, options: &ReadOptions) -> Result<String> {
        let files = Files::default();
        Patches::read(&options.patches, &files)?;
        let patches = options.patches.iter().map(|path| files.read_given(path)).collect::<Result<Vec<_>>>()?;
        Ok(Hash::of_value(&(self.url.to_string(), filter.patterns(), format!("{options:?}"), patches)).to_string())
    }

    fn download(&self, etag: Option<&str>) -> Result<Option<Fetched>> {
        let style = ProgressStyle::with_template("Downloading {wide_bar} {bytes}/{total_bytes}, {bytes_per_sec}");
        let bar = if self.copy.quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
        let progress = &bar.with_style(style.expect("a valid template")).with_finish(ProgressFinish::AndClear);
        let on_retry = &|error: &anyhow::Error| progress.suspend(|| self.copy.warn(&format!("{error}; trying again")));
        let proxy = self.proxy.as_deref();
        let timeout = Duration::from_secs(self.timeout);
        Download { url: &self.url, proxy, timeout, retries: self.retries, etag, progress, on_retry }.run()
    }

    /// Without the password or the query, which may hold a token.
    fn shown_url(&self) -> String {
        let scheme = self.url.scheme_str().map(|scheme| format!("{scheme}://")).unwrap_or_default();
        let host = self.url.authority().and_then(|authority| authority.as_str().rsplit('@').next());
        format!("`{scheme}{}{}`", host.unwrap_or_default(), self.url.path())
    }
}
