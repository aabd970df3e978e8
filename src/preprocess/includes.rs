//! The include walker, with the check for cycles and the limits on depth, count and size.

use std::path::Path;
use std::sync::Arc;

use crate::base::diagnostic::{Place, Result};
use crate::base::{Code, limits};

/// How a language finds, resolves and loads includes, and what it does with the lines between them.
pub trait IncludePolicy {
    /// A file's contents, and how much of them is read.
    type Cursor;

    const MAX_DEPTH: usize = limits::INCLUDE_DEPTH;

    /// Consumes the file up to the next include that is to be followed. `None` at the end of the file.
    fn read_to_include(&mut self, cursor: &mut Self::Cursor) -> Result<Option<Include<Self::Cursor>>>;
}

pub struct OpenFile<Cursor> {
    pub path: Arc<Path>,
    /// Counts towards [`limits::EXPANDED_SOURCE_BYTES`] each time that the file is included.
    pub byte_count: usize,
    pub cursor: Cursor,
}

pub struct Include<Cursor> {
    /// Of the directive.
    pub place: Place,
    pub file: OpenFile<Cursor>,
}

/// Reads `root` and all that it includes, depth first.
pub fn walk_includes<Policy: IncludePolicy>(policy: &mut Policy, root: OpenFile<Policy::Cursor>) -> Result<()> {
    let mut byte_count = root.byte_count;
    let mut include_count = 0;
    let mut stack = vec![root];
    // For each file of `stack` after the first, the directive that opened it.
    let mut directives: Vec<Place> = Vec::new();
    while let Some(current) = stack.last_mut() {
        let Some(Include { place, file }) = policy.read_to_include(&mut current.cursor)? else {
            stack.pop();
            directives.pop();
            continue;
        };
        directives.push(place.clone());
        if let Some(start) = stack.iter().position(|open| open.path.as_os_str() == file.path.as_os_str()) {
            let name = file.path.file_name().unwrap_or_default().display();
            let cycle = Vec::from_iter(directives[start..].iter().map(Place::to_string)).join(" -> ");
            return Err(place.error(Code::Cycle, format!("`{name}` includes itself: {cycle}")));
        }
        include_count += 1;
        byte_count += file.byte_count;
        let message = if include_count > limits::INCLUDES {
            format!("more than the limit of {} includes", limits::INCLUDES)
        } else if stack.len() > Policy::MAX_DEPTH {
            format!("includes nest deeper than the limit of {}", Policy::MAX_DEPTH)
        } else if byte_count > limits::EXPANDED_SOURCE_BYTES {
            format!("the includes add up to more than the limit of {} MiB", limits::EXPANDED_SOURCE_BYTES >> 20)
        } else {
            stack.push(file);
            continue;
        };
        return Err(place.error(Code::Limit, message));
    }
    Ok(())
}
