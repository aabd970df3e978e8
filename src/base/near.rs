//! Finds the name that a misspelt one was meant to be.

/// The most slips of the hand that a name is suggested across.
pub const MOST_SLIPS: usize = 2;

/// The closest candidate, in any letter case. A short name is allowed fewer slips.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let near = within(name, (name.len() / 4).min(MOST_SLIPS), candidates);
    near.min_by_key(|&(slips, _)| slips).map(|(_, candidate)| candidate)
}

/// Each candidate that at most `most_slips` could have turned into `name`, with their number.
pub fn within<'a>(
    name: &str,
    most_slips: usize,
    candidates: impl Iterator<Item = &'a str>,
) -> impl Iterator<Item = (usize, &'a str)> {
    let lower = name.to_ascii_lowercase();
    let own_letters = letters(name);
    candidates.filter_map(move |other| {
        // A preset may have a thousand parameters, so cheap bounds come first. One slip changes two letters at most.
        let is_plausible = other.len().abs_diff(lower.len()) <= most_slips
            && (letters(other) ^ own_letters).count_ones() as usize <= 2 * most_slips;
        let slips = is_plausible.then(|| strsim::osa_distance(&lower, &other.to_ascii_lowercase()))?;
        (slips <= most_slips).then_some((slips, other))
    })
}

/// The set of a name's letters, as bits.
fn letters(name: &str) -> u64 {
    name.bytes().fold(0, |set, byte| set | 1 << (byte.to_ascii_uppercase() % 64))
}

/// The end of a message, which is empty if there is no name.
pub fn did_you_mean(name: Option<&str>) -> String {
    did_you_mean_any(&Vec::from_iter(name.map(|name| format!("`{name}`"))))
}

pub fn did_you_mean_any(phrases: &[String]) -> String {
    if phrases.is_empty() { String::new() } else { format!("; did you mean {}?", phrases.join(" or ")) }
}
