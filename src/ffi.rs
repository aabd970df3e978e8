//! The C library: the two functions of the original's bridge. `docs/bridge.md` has the contract.

use std::ffi::{CStr, CString, c_char, c_int};
use std::panic::catch_unwind;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::api;
use crate::artifact::bridge::BridgeArtifact;
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::driver::{self, Build, Selection};
use crate::files::path;
use crate::front;
use crate::hosts::{self, HostName};
use crate::report::Report;

/// Returns a preset's bridge artifact as JSON, with `error` set if it has none. Free it with
/// [`librashader_free_string`].
///
/// # Safety
/// `path` is null or a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn librashader_translate_preset(path: *const c_char, es: c_int) -> *mut c_char {
    // SAFETY: the caller's promise.
    let path = (!path.is_null()).then(|| unsafe { CStr::from_ptr(path) });
    let dialect = if es == 0 { Dialect::Glsl120 } else { Dialect::Es100 };
    let result = catch_unwind(|| translate(path, dialect).map_err(|error| format!("{error:#}")));
    let result = result.unwrap_or_else(|_| Err("shaderfx failed with a bug of its own".into()));
    let artifact = result.unwrap_or_else(|error| BridgeArtifact { error: Some(error), ..BridgeArtifact::default() });
    CString::new(Format::Json.value(&artifact)).expect("JSON escapes NUL").into_raw()
}

/// # Safety
/// `text` is null, or a result of [`librashader_translate_preset`] that has not been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn librashader_free_string(text: *mut c_char) {
    if !text.is_null() {
        // SAFETY: the caller's promise.
        drop(unsafe { CString::from_raw(text) });
    }
}

fn translate(path: Option<&CStr>, dialect: Dialect) -> Result<BridgeArtifact> {
    let path =
        PathBuf::from(path.context("the preset's path is null")?.to_str().context("the preset's path is not UTF-8")?);
    ensure!(!path.is_dir(), "`{}` is a folder, not a preset", path.display());
    let selection = Selection::new(std::slice::from_ref(&path), None, &[], &[])?;
    let options = api::options(vec![dialect], HostName::Bridge);
    // Most presets have one or two passes, and would wait for threads that get no work.
    let passes = front::pass_count(&path::absolute(&path)?, options.read.files(&selection)?);
    api::on_large_stacks(Some(passes), || {
        let build = driver::build(&selection, &options, None, &())?;
        let [built] = &build.presets[..] else { anyhow::bail!("the path is not one preset") };
        let artifact = build.artifacts(built, Format::Json).next().with_context(|| why_no_artifact(&build))?;
        Ok(hosts::create_bridge_artifact(&artifact))
    })
}

fn why_no_artifact(build: &Build) -> String {
    let report = Report::new(build, None);
    let findings = report.causes().into_iter().map(|cause| cause.finding);
    let errors: Vec<String> = findings.filter(|finding| finding.is_error()).map(ToString::to_string).collect();
    if errors.is_empty() { "the file has parameter values and no passes".into() } else { errors.join("\n") }
}
