//! Path arithmetic that never touches the disk.

use std::io;
use std::path::{Component, Path, PathBuf};

/// Resolves a path as a preset or shader writes it, with either kind of slash.
pub fn join(folder: &Path, written: &str) -> PathBuf {
    if written.contains('\\') {
        return append(folder.to_owned(), Path::new(&written.replace('\\', "/")));
    }
    append(folder.to_owned(), Path::new(written))
}

/// Resolves a path from the command line.
pub fn absolute(path: &Path) -> io::Result<PathBuf> {
    Ok(append(PathBuf::new(), &std::path::absolute(path)?))
}

fn append(mut path: PathBuf, more: &Path) -> PathBuf {
    for component in more.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(path.pop()),
            other => path.push(other),
        }
    }
    path
}

/// `path` as seen from `root`, with `/` on every system and `..` where it lies outside.
pub fn relative(root: &Path, path: &Path) -> String {
    let shared = root.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let ups = root.components().skip(shared).map(|_| "..".into());
    let downs = path.components().skip(shared).map(|component| component.as_os_str().to_string_lossy());
    ups.chain(downs).collect::<Vec<_>>().join("/")
}

/// Whether a written path starts at a Windows drive, such as `C:`.
pub fn has_drive(written: &str) -> bool {
    matches!(written.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// An untrusted name as a relative path with `/`, or `None` if it could lead out of the folder that it is joined to.
pub fn confined(written: &str) -> Option<String> {
    let names: Vec<&str> = written.split(['/', '\\']).filter(|name| !["", "."].contains(name)).collect();
    // Windows drops the dots and spaces that end a name, and reads a colon as a drive or a stream.
    let escapes = |name: &&str| {
        name.trim_matches(['.', ' ']).is_empty() || name.contains('\0') || cfg!(windows) && name.contains(':')
    };
    let is_absolute = written.starts_with(['/', '\\']) || names.first().is_some_and(|name| has_drive(name));
    (!is_absolute && !names.iter().any(escapes)).then(|| names.join("/"))
}
