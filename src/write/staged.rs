//! A file that takes its name only once it is complete.
//!
//! On Linux it has no name at all until then, so nothing stays even after a kill. Elsewhere, and on file systems that
//! cannot do that, it has a hidden name that a signal removes.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::interrupt::{Unfinished, Uninterrupted};
use crate::error::Error;

pub(super) struct Staged {
    pub file: File,
    hidden: Option<Unfinished>,
    path: PathBuf,
}

impl Staged {
    /// `path` must be absolute.
    pub fn create(path: PathBuf) -> io::Result<Self> {
        if let Some(file) = nameless(&path) {
            return Ok(Self { file, hidden: None, path });
        }
        // Created like any other file, since tempfile's own are private to their owner.
        let (file, hidden) = Unfinished::create(|| beside(&path, ".part", |hidden| File::create_new(hidden)))?;
        Ok(Self { file, hidden: Some(hidden), path })
    }

    /// The hidden name of the complete file, and the name that it is to take.
    fn name_beside(self) -> Result<(TempPath, PathBuf), Error> {
        let hidden = match self.hidden {
            Some(hidden) => Ok(hidden.finish()),
            None => beside(&self.path, ".part", |hidden| link(&self.file, hidden)).map(|((), hidden)| hidden),
        };
        Ok((hidden.map_err(Error::io(self.path.display()))?, self.path))
    }
}

/// Gives `files` their names and removes `stale`, so that at no moment do an old and a new file both have theirs.
///
/// ```text
///   1. name the new files     a b .a.part .b.part
///   2. set old ones aside     a   .a.part .b.part .b.old
///   3. rename                 A B                 .b.old
/// ```
///
/// The first file is replaced in one step, so its name is never missing.
pub(super) fn replace_together(files: Vec<Staged>, stale: &[PathBuf]) -> Result<(), Error> {
    if files.iter().any(|staged| staged.path.exists()) {
        // A power cut could otherwise leave the new name on the disk without the new data.
        files.iter().try_for_each(|staged| staged.file.sync_data().map_err(Error::io(staged.path.display())))?;
    }
    let _until_all_have_their_names = Uninterrupted::begin()?;
    let mut new = files.into_iter().map(Staged::name_beside).collect::<Result<Vec<_>, _>>()?;
    let mut old = SetAside::default();
    new.iter().skip(1).map(|(_, path)| path).chain(stale).try_for_each(|path| old.add(path))?;
    for at in 0..new.len() {
        // On Windows, tempfile's `persist` cannot take a path of more than 260 characters.
        fs::rename(&new[at].0, &new[at].1).map_err(Error::io(new[at].1.display()))?;
        if !std::mem::replace(&mut old.are_replaced, true) {
            // There is now no way back, so if a later file fails, the new data stays beside its names.
            new.iter_mut().for_each(|(hidden, _)| hidden.disable_cleanup(true));
        }
    }
    old.are_replaced = true;
    Ok(())
}

/// Old files under hidden names. On a drop they are removed if they have been replaced, and otherwise put back.
#[derive(Default)]
struct SetAside {
    files: Vec<(TempPath, PathBuf)>,
    are_replaced: bool,
}

impl SetAside {
    fn add(&mut self, path: &Path) -> Result<(), Error> {
        if path.is_file() {
            let moved = beside(path, ".old", |hidden| fs::rename(path, hidden)).map_err(Error::io(path.display()))?;
            self.files.push((moved.1, path.to_owned()));
        }
        Ok(())
    }
}

impl Drop for SetAside {
    fn drop(&mut self) {
        for (mut hidden, path) in self.files.drain(..).filter(|_| !self.are_replaced) {
            hidden.disable_cleanup(true);
            let _ = fs::rename(&hidden, path);
        }
    }
}

/// Has `make` create a hidden name such as `.mazes.npz.x7Qa2c.part` beside `path`.
fn beside<T>(path: &Path, suffix: &str, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    // Cut short, since a name has at most 255 bytes.
    let prefix = format!(".{:.56}.", path.file_name().unwrap_or_default().to_string_lossy());
    let folder = path.parent().unwrap_or(path);
    Ok(tempfile::Builder::new().prefix(&prefix).suffix(suffix).make_in(folder, make)?.into_parts())
}

cfg_select! {
    target_os = "linux" => {
        /// The only way to name such a file without privileges is through this folder.
        const OPEN_FILES: &str = "/proc/self/fd";

        fn nameless(path: &Path) -> Option<File> {
            use std::os::unix::fs::OpenOptionsExt;
            let folder = path.parent().filter(|_| Path::new(OPEN_FILES).is_dir())?;
            File::options().write(true).custom_flags(libc::O_TMPFILE).open(folder).ok()
        }

        fn link(file: &File, path: &Path) -> io::Result<()> {
            use std::ffi::CString;
            use std::os::fd::AsRawFd;
            let from = CString::new(format!("{OPEN_FILES}/{}", file.as_raw_fd()))?;
            let to = CString::new(path.as_os_str().as_encoded_bytes())?;
            let (here, follow) = (libc::AT_FDCWD, libc::AT_SYMLINK_FOLLOW);
            // SAFETY: both paths are C strings that outlive the call.
            let status = unsafe { libc::linkat(here, from.as_ptr(), here, to.as_ptr(), follow) };
            if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
        }
    }
    _ => {
        fn nameless(_: &Path) -> Option<File> {
            None
        }

        fn link(_: &File, _: &Path) -> io::Result<()> {
            Err(io::ErrorKind::Unsupported.into())
        }
    }
}
