//! Matches whole licence texts against those of the SPDX list, by their word trigrams.
//!
//! The `spdx` crate's own detector decompresses an index of every text on first use, which costs many times a small
//! build. Here a few sampled trigrams of each text select the candidates, and only those are indexed.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::tokens::{Token, contains_any, contains_phrase, normalize, tokenize};

const PROBE_COUNT: usize = 10;
const PROBE_BYTES: usize = 64;
/// Probes lie in this prefix, which is before any optional appendix.
const PROBED_PREFIX_BYTES: usize = 6_000;
/// The share of a licence's required trigrams that a text must have. Holders' names and titles vary.
const MIN_COVERAGE: f64 = 0.8;
/// A shorter run of matching trigrams is a coincidence.
const MIN_RUN_LENGTH: usize = 4;
/// An unmatched run of this many words inside a licence is a clause, and not a name.
const MIN_CLAUSE_LENGTH: usize = 6;
/// The shortest text of the list has about this many words.
const MIN_WORD_COUNT: usize = 12;
/// Bounds the work on a file that collects licences.
const MAX_MATCH_COUNT: usize = 16;
/// What follows is an appendix that copies often omit. The second is the GPL that SPDX appends to the LGPL 3.
const APPENDIX_MARKERS: [&str; 2] = ["END OF TERMS AND CONDITIONS", "\nGNU GENERAL PUBLIC LICENSE\n"];

struct Reference {
    identifier: &'static str,
    text: &'static str,
    probe_count: usize,
    /// Whether each trigram is required.
    trigrams: OnceLock<FxHashMap<u64, bool>>,
}

struct Index {
    references: Vec<Reference>,
    /// A trigram and the index of a reference that has it, sorted.
    probes: Vec<(u64, usize)>,
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut index = Index { references: Vec::new(), probes: Vec::new() };
    for &(identifier, text) in spdx::text::LICENSE_TEXTS {
        // A GNU text alone does not allow later versions; only a notice does.
        if spdx::license_id(identifier).is_some_and(|id| !id.is_deprecated()) && !identifier.ends_with("-or-later") {
            let probes = sample_probes(text);
            index.probes.extend(probes.iter().map(|&probe| (probe, index.references.len())));
            index.references.push(Reference { identifier, text, probe_count: probes.len(), trigrams: OnceLock::new() });
        }
    }
    index.probes.sort_unstable();
    index
});

/// Single characters are list markers, which copies renumber.
fn is_significant(token: &Token) -> bool {
    token.text.len() > 1
}

fn hash_trigrams<'a>(words: impl Iterator<Item = &'a str>) -> Vec<u64> {
    let words: Vec<&str> = words.collect();
    words.array_windows::<3>().map(|trigram| FxBuildHasher.hash_one(trigram)).collect()
}

fn hash_text(text: &str) -> Vec<u64> {
    hash_trigrams(tokenize(&normalize(text)).into_iter().filter(is_significant).map(|token| token.text))
}

fn sample_probes(text: &str) -> Vec<u64> {
    let length = text.len().min(PROBED_PREFIX_BYTES);
    let sample = |probe_index: usize| {
        let start = text.floor_char_boundary(length * probe_index / PROBE_COUNT);
        let excerpt = text[start..text.floor_char_boundary(start + PROBE_BYTES)].to_ascii_lowercase();
        let excerpt = if excerpt.contains("licenc") { excerpt.replace("licenc", "licens") } else { excerpt };
        // The first and the last piece may be parts of words. A piece with a digit would be several tokens.
        let mut words = excerpt.split(|c: char| !c.is_alphanumeric()).skip(1).filter(|word| word.len() > 1);
        let trigram = [words.next()?, words.next()?, words.next()?];
        let is_plain = words.next().is_some() && trigram.iter().all(|word| word.chars().all(char::is_alphabetic));
        is_plain.then(|| FxBuildHasher.hash_one(trigram))
    };
    (0..PROBE_COUNT).filter_map(sample).collect()
}

impl Reference {
    fn get_trigrams(&self) -> &FxHashMap<u64, bool> {
        self.trigrams.get_or_init(|| {
            let markers = APPENDIX_MARKERS.iter().filter_map(|marker| self.text.find(marker));
            let body =
                &self.text[..markers.filter(|&offset| offset > PROBED_PREFIX_BYTES).min().unwrap_or(self.text.len())];
            let is_copyright_line = |line: &str| line.trim_start().starts_with("Copyright ") && line.len() < 120;
            let required: Vec<&str> = body.lines().filter(|line| !is_copyright_line(line)).collect();
            let mut trigrams: FxHashMap<u64, bool> =
                hash_text(self.text).into_iter().map(|hash| (hash, false)).collect();
            for hash in hash_text(&required.join("\n")) {
                trigrams.entry(hash).and_modify(|is_required| *is_required = true);
            }
            trigrams
        })
    }

    /// The trigrams that `present` has, less the required ones that it lacks. `None` if it lacks too many.
    fn compute_score(&self, present: &FxHashSet<u64>) -> Option<isize> {
        let (mut matched_count, mut required_count, mut missing_count) = (0, 0, 0);
        for (hash, &is_required) in self.get_trigrams() {
            let is_present = present.contains(hash);
            matched_count += isize::from(is_present);
            required_count += isize::from(is_required);
            missing_count += isize::from(is_required && !is_present);
        }
        let coverage = 1.0 - missing_count as f64 / required_count as f64;
        (coverage >= MIN_COVERAGE).then_some(matched_count - missing_count)
    }
}

#[derive(Default)]
pub struct FullTextMatches {
    pub identifiers: Vec<&'static str>,
    /// A matched text has an inserted condition or negation.
    pub is_modified: bool,
}

/// Marks the tokens of each matched text as consumed.
pub fn match_full_texts(tokens: &mut [Token]) -> FullTextMatches {
    let mut matches = FullTextMatches::default();
    while matches.identifiers.len() < MAX_MATCH_COUNT {
        let is_open = |&index: &usize| !tokens[index].is_consumed && is_significant(&tokens[index]);
        let indices: Vec<usize> = (0..tokens.len()).filter(is_open).collect();
        if indices.len() < MIN_WORD_COUNT {
            break;
        }
        let hashes = hash_trigrams(indices.iter().map(|&index| tokens[index].text));
        let Some(reference) = find_best_reference(&hashes, tokens) else { break };
        matches.identifiers.push(reference.identifier);
        let runs: Vec<Range<usize>> = find_runs(&hashes, reference.get_trigrams())
            .map(|run| indices[run.start]..indices[run.end + 1] + 1)
            .collect();
        runs.iter().flat_map(Range::clone).for_each(|index| tokens[index].is_consumed = true);
        let mut gaps = runs.array_windows().filter_map(|[first, second]| tokens.get(first.end..second.start));
        matches.is_modified |= gaps.any(is_inserted_condition);
    }
    matches
}

/// Of equal scores, the identifier whose version `tokens` name wins, and then the shortest.
fn find_best_reference(hashes: &[u64], tokens: &[Token]) -> Option<&'static Reference> {
    let present: FxHashSet<u64> = hashes.iter().copied().collect();
    let mut hit_counts = vec![0; INDEX.references.len()];
    for &hash in &present {
        let start = INDEX.probes.partition_point(|&(probe, _)| probe < hash);
        INDEX.probes[start..]
            .iter()
            .take_while(|(probe, _)| *probe == hash)
            .for_each(|&(_, index)| hit_counts[index] += 1);
    }
    let candidates =
        INDEX.references.iter().zip(hit_counts).filter(|(reference, count)| 2 * count >= reference.probe_count);
    let scored = candidates.filter_map(|(reference, _)| Some((reference.compute_score(&present)?, reference)));
    let best = scored.max_by_key(|&(score, &Reference { identifier, .. })| {
        let version = identifier.split('-').find(|part| part.contains('.')).unwrap_or_default().replace('.', " ");
        (score, contains_phrase(tokens, &version), std::cmp::Reverse(identifier.len()))
    });
    best.map(|(_, reference)| reference)
}

/// The ranges of `hashes` that `trigrams` has.
fn find_runs(hashes: &[u64], trigrams: &FxHashMap<u64, bool>) -> impl Iterator<Item = Range<usize>> {
    let chunks = hashes.chunk_by(|first, second| trigrams.contains_key(first) == trigrams.contains_key(second));
    let ranges = chunks.scan(0, |end, chunk| {
        *end += chunk.len();
        Some(*end - chunk.len()..*end)
    });
    ranges.filter(|range| range.len() >= MIN_RUN_LENGTH && trigrams.contains_key(&hashes[range.start]))
}

/// A long gap lies between two texts, such as a notice and the licence that it refers to.
fn is_inserted_condition(gap: &[Token]) -> bool {
    const MAX_CLAUSE_LENGTH: usize = 60;
    match gap.len() {
        1..=2 => contains_any(gap, "not never"),
        MIN_CLAUSE_LENGTH..=MAX_CLAUSE_LENGTH => {
            contains_any(gap, "must prohibited forbidden only")
                || gap.array_windows().any(|[modal, next]| modal.is_any("may shall") && next.is_any("not"))
        }
        _ => false,
    }
}
