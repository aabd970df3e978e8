//! Changes to a folder that are safe against a crash, and against another run.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// What a write is sure to survive.
#[derive(Clone, Copy, PartialEq)]
pub enum Survives {
    Kill,
    /// Slower, and for what no later run could make again.
    PowerCut,
}

/// Makes the hidden folder `own` if it is missing, and waits for its lock. The lock lasts as long as the file.
pub fn lock(own: &Path) -> io::Result<File> {
    let path = own.join("lock");
    if let Some(link) = [own, &path].into_iter().find(|path| path.is_symlink()) {
        return Err(io::Error::other(format!("`{}` is a link, and nothing is written through one", link.display())));
    }
    fs::create_dir_all(own)?;
    let lock = File::options().create(true).truncate(false).write(true).open(path)?;
    lock.lock()?;
    Ok(lock)
}

/// Gives `path` these bytes in one step. They are first written in the folder `staging`, on the same file system,
/// under a name that starts with [`STAGED`].
pub fn write_whole(path: &Path, bytes: &[u8], staging: &Path, survives: Survives) -> io::Result<()> {
    // Made as any new file is, so that it gets the usual permissions.
    let mut staged = tempfile::Builder::new().prefix(STAGED).make_in(staging, |path| File::create_new(path))?;
    staged.write_all(bytes)?;
    if survives == Survives::PowerCut {
        staged.as_file().sync_all()?;
    }
    let mut staged = staged.into_temp_path();
    move_into_place(&staged, path)?;
    staged.disable_cleanup(true);
    Ok(())
}

/// Starts the name of a file that [`write_whole`] leaves behind if it is killed.
pub const STAGED: &str = ".writing-";

/// Renames a file, and makes the folders that its new path needs.
pub fn move_into_place(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to).or_else(|_| {
        fs::create_dir_all(to.parent().expect("a file lies in a folder"))?;
        fs::rename(from, to)
    })
}

/// Removes the empty folders between `path` and `top`.
pub fn remove_empty_parents(path: &Path, top: &Path) {
    let mut parents = path.ancestors().skip(1).take_while(|parent| *parent != top);
    // The first that has a file ends it.
    let _ = parents.try_for_each(fs::remove_dir);
}
