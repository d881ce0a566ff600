//! A file that takes its name only once it is complete.
//!
//! On Linux it has no name at all until then, so nothing stays even after a kill. Elsewhere, and on file systems that
//! cannot do that, it has a hidden name that [`remove_unfinished`] knows.

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::TempPath;

static UNFINISHED: Mutex<Vec<CString>> = Mutex::new(Vec::new());

/// Removes every output that is not complete. It is safe to call in a signal handler.
#[cfg(unix)]
pub(crate) fn remove_unfinished() {
    for path in UNFINISHED.try_lock().iter().flat_map(|paths| paths.iter()) {
        // SAFETY: the path is a C string, and the lock keeps it alive.
        unsafe { libc::unlink(path.as_ptr()) };
    }
}

pub(super) struct Staged {
    pub file: File,
    hidden: Option<Hidden>,
    path: PathBuf,
}

impl Staged {
    /// `path` must be absolute.
    pub fn create(path: PathBuf) -> io::Result<Self> {
        if let Some(file) = nameless(&path) {
            return Ok(Self { file, hidden: None, path });
        }
        // Created like any other file, since tempfile's own are private to their owner.
        let (file, hidden) = Hidden::beside(&path, |path| File::create_new(path))?;
        Ok(Self { file, hidden: Some(hidden), path })
    }

    /// Replaces whatever has the file's name, in one step.
    pub fn finish(self) -> io::Result<()> {
        let mut hidden = match self.hidden {
            Some(hidden) => hidden,
            None => Hidden::beside(&self.path, |path| link(&self.file, path))?.1,
        };
        hidden.path.take().map_or(Ok(()), |hidden| Ok(hidden.persist(&self.path)?))
    }
}

/// A name that is removed on a drop or a signal.
struct Hidden {
    path: Option<TempPath>,
    listed: CString,
}

impl Hidden {
    fn beside<T>(path: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, Self)> {
        let folder = path.parent().unwrap_or(path);
        let (made, path) =
            tempfile::Builder::new().prefix(".mazemill-").suffix(".part").make_in(folder, make)?.into_parts();
        let listed = CString::new(path.as_os_str().as_encoded_bytes())?;
        UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner).push(listed.clone());
        Ok((made, Self { path: Some(path), listed }))
    }
}

impl Drop for Hidden {
    fn drop(&mut self) {
        self.path = None;
        UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner).retain(|path| *path != self.listed);
    }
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
