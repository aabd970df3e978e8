//! The checks of an output folder. Each prints its misses, and then its figures.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::slice;

use anyhow::Result;
use indicatif::ProgressIterator;
use shaderfx::harness::Loader;
use shaderfx::harness::PlanFile;
use shaderfx::harness::{Job, MATCH_DB, Mode, Outcome, Scene};
use shaderfx::{Dialect, Format};

use crate::converted::Converted;
use crate::flatten::Flat;
use crate::player::Player;
use crate::reference::Reference;
use crate::retroarch::RetroArch;
use crate::sampler_rules::Replay;
use crate::scenes::Kind;
use crate::store::{Drawn, closeness};
use crate::vertex_order::reordered;

pub struct Comparison<'a> {
    pub player: Player<'a>,
    pub names: Vec<String>,
    pub runs: Vec<(Mode, Dialect)>,
    pub without: Vec<String>,
}

fn is_match(closeness: &Outcome<f64>) -> bool {
    closeness.as_ref().is_ok_and(|&decibels| decibels >= MATCH_DB)
}

fn describe(closeness: &Outcome<f64>) -> String {
    closeness.as_ref().map_or_else(|problem| problem.replace('\n', " "), |decibels| format!("{decibels:.1} dB"))
}

pub fn print_miss(mode: Mode, job: &Job, closeness: &Outcome<f64>, notes: &[String], pictures: [&Drawn; 2]) {
    let pictures = pictures.map(|drawn| drawn.as_ref().map(|path| path.display().to_string()).unwrap_or_default());
    let preset = &job.preset;
    let dialect = job.dialect;
    println!("{mode} {dialect}\t{preset}\t{}\t{}\t{}", describe(closeness), notes.join("; "), pictures.join("\t"));
}

pub fn share(part: usize, whole: usize) -> String {
    format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole.max(1) as f64)
}

impl Comparison<'_> {
    fn draw_from(&self, converted: &Converted, mode: Mode, job: &Job) -> Result<Drawn> {
        Ok(Player { converted, ..self.player }.draw(mode, slice::from_ref(job))?.remove(0))
    }

    fn rounding_note(&self, converted: &Converted, mode: Mode, job: &Job, drawn: &Drawn) -> Result<String> {
        let reordered = self.draw_from(&reordered(converted)?, mode, job)?;
        Ok(format!("in another vertex order: {} from itself", describe(&closeness(&reordered, drawn)?)))
    }

    pub fn with_retroarch(&self, pack: &Path, retroarch: &RetroArch, kind: Kind) -> Result<()> {
        let loader = Loader::default();
        let (mut scenes, mut expected) = (Vec::new(), Vec::new());
        for name in self.names.iter().progress() {
            let path = pack.join(format!("{name}.slangp"));
            let flat = Flat::new(&loader, &path);
            let scene = kind.scene(flat.as_ref().map_or(&[], |flat| &flat.parameters));
            expected.push(match flat {
                Ok(flat) => retroarch.draw(&path, &flat, &scene)?,
                Err(error) => Err(format!("the preset cannot be read: {error}")),
            });
            scenes.push(scene);
        }
        for &(mode, dialect) in &self.runs {
            let to_job = |(name, scene): (&String, &Scene)| Job {
                preset: name.clone(),
                dialect,
                scene: scene.clone(),
                without: self.without.clone(),
            };
            let jobs: Vec<Job> = self.names.iter().zip(&scenes).map(to_job).collect();
            let mut match_count = 0;
            for ((job, actual), expected) in jobs.iter().zip(&self.player.draw(mode, &jobs)?).zip(&expected) {
                let found = closeness(actual, expected)?;
                if is_match(&found) {
                    match_count += 1;
                    continue;
                }
                let note = found.is_ok().then(|| self.rounding_note(self.player.converted, mode, job, actual));
                print_miss(mode, job, &found, &Vec::from_iter(note.transpose()?), [actual, expected]);
            }
            println!("{mode} {dialect}: {} match RetroArch", share(match_count, jobs.len()));
        }
        Ok(())
    }

    pub fn with_reference(&self, pack: &Path, reference: &Reference, kind: Kind) -> Result<()> {
        let loader = Loader::default();
        let flatten = |name| Flat::new(&loader, &pack.join(format!("{name}.slangp")));
        let flats = self.names.iter().map(flatten).collect::<Result<Vec<_>>>()?;
        let scenes: Vec<_> = flats.iter().map(|flat| kind.scene(&flat.parameters)).collect();
        let expected = flats.iter().zip(&scenes).progress().map(|(flat, scene)| reference.draw(flat, scene));
        let expected = expected.collect::<Result<Vec<_>>>()?;
        let presets: Vec<_> = self.names.iter().zip(&flats).collect();

        for &(mode, dialect) in &self.runs {
            let job = |(name, scene): (&String, _)| Job {
                preset: name.clone(),
                dialect,
                scene,
                without: self.without.clone(),
            };
            let jobs: Vec<_> = self.names.iter().zip(scenes.iter().cloned()).map(job).collect();
            let drawn = self.player.draw(mode, &jobs)?;
            let replay = Replay::new(self.player.converted, dialect, &presets)?;
            let mut matches = 0;
            let mut unaffected_matches = 0;
            let mut replayed_matches = 0;
            for ((job, actual), expected) in jobs.iter().zip(&drawn).zip(&expected) {
                let found = closeness(actual, expected)?;
                let is_affected = replay.affected.contains(&job.preset);
                if is_match(&found) {
                    matches += 1;
                    unaffected_matches += usize::from(!is_affected);
                    continue;
                }
                let mut notes = Vec::new();
                let mut folder = self.player.converted;
                let mut ours = actual.clone();
                if is_affected && found.is_ok() {
                    folder = &replay.converted;
                    ours = self.draw_from(folder, mode, job)?;
                    let replayed = closeness(&ours, expected)?;
                    replayed_matches += usize::from(is_match(&replayed));
                    notes.push(format!("under librashader's sampler rules: {}", describe(&replayed)));
                }
                if found.is_ok() && !is_match(&closeness(&ours, expected)?) {
                    notes.push(self.rounding_note(folder, mode, job, &ours)?);
                }
                print_miss(mode, job, &found, &notes, [actual, expected]);
            }
            println!(
                "{mode} {dialect}: {} match; of those that the sampler rules do not affect, {}; \
                 {replayed_matches} more match under librashader's rules",
                share(matches, jobs.len()),
                share(unaffected_matches, jobs.len() - replay.affected.len()),
            );
        }
        Ok(())
    }

    pub fn with_glsl330(&self, kind: Kind) -> Result<()> {
        for &(mode, dialect) in self.runs.iter().filter(|(_, dialect)| *dialect != Dialect::Glsl330) {
            let is_ok = |name: &&String| {
                [dialect, Dialect::Glsl330].iter().all(|&dialect| self.player.converted.is_ok(name, dialect))
            };
            let job = |name: &String| Job {
                preset: name.clone(),
                dialect,
                scene: kind.scene(&[]),
                without: self.without.clone(),
            };
            let jobs: Vec<_> = self.names.iter().filter(is_ok).map(job).collect();
            let drawn = self.player.draw(mode, &jobs)?;
            let as_glsl330 = |job: &Job| Job { dialect: Dialect::Glsl330, without: Vec::new(), ..job.clone() };
            let expected = self.player.draw(Mode::Gl3, &Vec::from_iter(jobs.iter().map(as_glsl330)))?;
            let mut matches = 0;
            for ((job, actual), expected) in jobs.iter().zip(&drawn).zip(&expected) {
                let found = closeness(actual, expected)?;
                if is_match(&found) {
                    matches += 1;
                } else {
                    let note = found.is_ok().then(|| self.rounding_note(self.player.converted, mode, job, actual));
                    let notes = Vec::from_iter(note.transpose()?);
                    print_miss(mode, job, &found, &notes, [actual, expected]);
                }
            }
            let others = self.names.len() - jobs.len();
            println!("{mode} {dialect}: {} match glsl330; {others} more are not `ok`", share(matches, jobs.len()));
        }
        Ok(())
    }

    pub fn with_earlier(&self, earlier: &Converted) -> Result<()> {
        for &(mode, dialect) in &self.runs {
            let scene = Kind::Plain.scene(&[]);
            let job = |name: &String| Job {
                preset: name.clone(),
                dialect,
                scene: scene.clone(),
                without: self.without.clone(),
            };
            let jobs: Vec<_> = self.names.iter().filter(|name| earlier.is_ok(name, dialect)).map(job).collect();
            let drawn = self.player.draw(mode, &jobs)?;
            let expected = Player { converted: earlier, ..self.player }.draw(mode, &jobs)?;
            let mut equal = 0;
            for ((job, actual), expected) in jobs.iter().zip(&drawn).zip(&expected) {
                match closeness(actual, expected)? {
                    Ok(f64::INFINITY) => equal += 1,
                    found => print_miss(mode, job, &found, &[], [actual, expected]),
                }
            }
            println!("{mode} {dialect}: {} are equal in every pixel", share(equal, jobs.len()));
        }
        Ok(())
    }

    /// Returns whether LÖVE took every program.
    pub fn compile(&self) -> Result<bool> {
        let mut all_compile = true;
        for &(mode, dialect) in &self.runs {
            let (mut seen, mut programs, mut users) = (BTreeSet::new(), Vec::new(), Vec::new());
            for name in &self.names {
                let plans = self.player.converted.list_plans(name, dialect)?;
                for plan in Vec::from_iter(plans.into_iter().filter(|path| seen.insert(path.clone()))) {
                    let text = fs::read(self.player.converted.folder.join(plan))?;
                    let paths = PlanFile::list_program_paths(&text, Format::Lua)?;
                    programs.extend(paths.into_iter().filter(|path| seen.insert(path.clone())));
                    users.resize(programs.len(), name);
                }
            }
            let mut compiled = 0;
            self.player.batch(mode).compile(&programs, |index, outcome| {
                match outcome {
                    Ok(()) => compiled += 1,
                    Err(problem) => {
                        println!(
                            "{mode} {dialect}\t{}\t{}\t{}",
                            programs[index],
                            users[index],
                            describe(&Err(problem))
                        );
                    }
                }
                Ok(())
            })?;
            println!("{mode} {dialect}: {} programs compile", share(compiled, programs.len()));
            all_compile &= compiled == programs.len();
        }
        Ok(all_compile)
    }
}
