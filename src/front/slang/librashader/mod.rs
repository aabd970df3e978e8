//! What stock librashader makes of presets. ares and other emulators load them through it.

mod differences;
mod questions;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use librashader_presets::ShaderPreset;
pub use questions::{Answer, Question};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::questions::{Names, Pragmas, Refusal};
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::memo::Memo;
use crate::base::text::numbered_lines;
use crate::front::{Shown, SourceAst, Subject};
use crate::model::Shader;

/// Has a question answered where a crash does no harm. The inner error says what happened instead.
pub type Ask<'a> = &'a (dyn Fn(Question) -> io::Result<Result<Answer, String>> + Sync);

/// A preset whose shaders librashader has read.
struct Read<'a> {
    subject: &'a Subject<'a>,
    names: Names,
}

/// One shader, and the presets that have it at each pass with each set of names.
type Uses<'a> = (&'a Shader, BTreeMap<(usize, &'a Names), Vec<&'a Subject<'a>>>);

/// `subjects` are files on disk, with no patches. Each distinct shader is read and compiled once.
pub fn verdicts(subjects: &[Subject], ask: Ask) -> io::Result<Vec<Shown>> {
    let asker = Asker { ask, sources: Memo::default() };
    let readings: Vec<_> = subjects.par_iter().map(|subject| asker.read(subject)).collect::<io::Result<_>>()?;
    let mut shown = Vec::new();
    let mut uses: FxHashMap<&Path, Uses> = FxHashMap::default();
    for (subject, (found, read)) in subjects.iter().zip(&readings) {
        shown.extend(found.iter().map(|found| (found.clone(), subject.position)));
        let Some(Read { subject, names }) = read else { continue };
        for (index, pass) in subject.loaded.preset.graph.passes.iter().enumerate() {
            let (_, users) = uses.entry(pass.shader.path()).or_insert((&pass.shader, BTreeMap::new()));
            users.entry((index, names)).or_default().push(subject);
        }
    }
    let of_shaders: Vec<_> = uses.into_par_iter().map(|(_, uses)| asker.reflect(uses)).collect::<io::Result<_>>()?;
    shown.extend(of_shaders.concat());
    Ok(shown)
}

struct Asker<'a> {
    ask: Ask<'a>,
    /// The outer error is that of starting a worker.
    sources: Memo<PathBuf, Result<Result<Arc<Pragmas>, Refusal>, io::ErrorKind>>,
}

impl Asker<'_> {
    fn answer(&self, question: Question) -> io::Result<Result<Answer, Refusal>> {
        Ok(match (self.ask)(question)? {
            Ok(Answer::Refused(refusal)) => Err(refusal),
            Ok(answer) => Ok(answer),
            Err(why) => Err(Refusal::new(why)),
        })
    }

    fn source(&self, path: &Path) -> io::Result<Result<Arc<Pragmas>, Refusal>> {
        let read = || match self.answer(Question::Source(path.into())).map_err(|error| error.kind())? {
            Ok(Answer::Source(source)) => Ok(Ok(source.into())),
            Ok(_) => unreachable!("the answer fits the question"),
            Err(refusal) => Ok(Err(refusal)),
        };
        Ok(self.sources.get(path, read)?)
    }

    /// The findings so far, and the preset if its shaders are to be compiled.
    fn read<'s>(&self, subject: &'s Subject<'s>) -> io::Result<(Vec<Diagnostic>, Option<Read<'s>>)> {
        let SourceAst::Slang(written) = &subject.loaded.written else { return Ok((Vec::new(), None)) };
        let preset = &subject.loaded.preset;
        let own_file = &written.layers.last().expect("a preset has a file").path;
        let theirs: ShaderPreset = match self.answer(Question::Preset(own_file.to_path_buf()))? {
            Ok(Answer::Preset(theirs)) => theirs,
            Ok(_) => unreachable!("the answer fits the question"),
            Err(refusal) => {
                // The files that librashader reads first are the likelier ones.
                let files = preset.files.iter().rev().map(|file| &**file);
                return Ok((vec![refused(&refusal, files, subject)], None));
            }
        };
        let mut found = differences::of_preset(written, preset, &theirs);
        if let Some(other) = differences::other_shader(written, &theirs) {
            // That file may lie beyond the pack's bounds, so librashader is not asked to read it.
            found.push(other);
            return Ok((found, None));
        }
        let mut sources = Vec::new();
        for pass in &preset.graph.passes {
            match self.source(pass.shader.path())? {
                Ok(source) => sources.push(source),
                Err(refusal) => {
                    found.push(refused(&refusal, files_of(&pass.shader), subject));
                    return Ok((found, None));
                }
            }
        }
        Ok((found, Some(Read { subject, names: Names::new(&theirs, &sources) })))
    }

    fn reflect(&self, (shader, uses): Uses) -> io::Result<Vec<Shown>> {
        let questions = uses.keys().map(|&(pass, names)| (pass, names.clone())).collect();
        let refusals = match self.answer(Question::Reflect(shader.path().to_path_buf(), questions))? {
            Ok(Answer::Reflected(refusals)) => refusals,
            Ok(_) => unreachable!("the answer fits the question"),
            Err(refusal) => vec![Some(refusal); uses.len()],
        };
        let of_source = self.source(shader.path())?.map(|theirs| differences::of_source(shader, &theirs));
        let mut shown = Vec::new();
        for (users, refusal) in uses.values().zip(refusals) {
            let refusal = refusal.map(|refusal| match &refusal.name {
                Some(name) => shader.place_of_name(name).warning(Code::LibrashaderRefuses, refusal.message()),
                None => refused(&refusal, files_of(shader), users[0]),
            });
            for found in refusal.iter().chain(of_source.iter().flatten()) {
                shown.extend(users.iter().map(|user| (found.clone(), user.position)));
            }
        }
        Ok(shown)
    }
}

fn files_of(shader: &Shader) -> impl Iterator<Item = &Path> + Clone {
    shader.files.iter().map(|file| &*file.path)
}

/// Finds the line of a refusal among `files`. The first of them stands in.
fn refused<'a>(refusal: &Refusal, files: impl Iterator<Item = &'a Path> + Clone, subject: &Subject) -> Diagnostic {
    let in_file = |file: &Path| {
        let text = subject.files.read_text(file).ok()?;
        let mut lines = numbered_lines(&text);
        let (number, _) = lines.find(|&(number, line)| refusal.is_about(file, number, line))?;
        Some(Place::new(&file.into(), number))
    };
    let first = files.clone().next().expect("there is a file");
    match files.into_iter().find_map(in_file) {
        Some(place) => place.warning(Code::LibrashaderRefuses, refusal.message()),
        None => Place::start_of(first).warning(Code::LibrashaderRefuses, refusal.message_of_unknown_file()),
    }
}
