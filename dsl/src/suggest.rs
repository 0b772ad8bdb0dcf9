//! Finds the name that an author probably meant.

/// The candidate that differs only in letter case, or else the nearest that is near enough.
pub(crate) fn nearest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let lowered = written.to_lowercase();
    let length = lowered.chars().count();
    // No typing slip is sought in a name longer than anyone types.
    let allowed = if length > 64 { 0 } else { (length / 3).min(3) };
    let distances = candidates
        .into_iter()
        .filter(|&candidate| candidate != written)
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (distance(&lowered, &candidate.to_lowercase(), allowed), candidate));
    distances.filter(|&(distance, _)| distance <= allowed).min().map(|(_, candidate)| candidate)
}

fn distance(a: &str, b: &str, allowed: usize) -> usize {
    if allowed == 0 { usize::from(a != b) } else { strsim::osa_distance(a, b) }
}

/// Words in backticks, as a sentence lists them: "`a`, `b` or `c`".
pub(crate) fn listed<T: std::fmt::Display>(
    words: impl IntoIterator<Item = T>,
    conjunction: &str,
) -> String {
    let mut words: Vec<_> = words.into_iter().map(|word| format!("`{word}`")).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} {conjunction} {last}", words.join(", ")) }
}
