//! What a signal does to output: it removes unfinished files, but waits while finished ones take their names.

use std::ffi::{CStr, CString};
use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use crate::error::Error;

static UNFINISHED: Mutex<Vec<CString>> = Mutex::new(Vec::new());

/// One of the three values below, or the number of a signal that waits for the renaming to end.
static PHASE: AtomicI32 = AtomicI32::new(WRITING);
const WRITING: i32 = 0;
const RENAMING: i32 = -1;
const ENDING: i32 = -2;

/// How many of [`Postponed`] there are, and the number of the signal that waits for them, or 0.
static POSTPONING: AtomicUsize = AtomicUsize::new(0);
static POSTPONED: AtomicI32 = AtomicI32::new(0);

/// For the handler of a signal that ends the process, and safe to call there. If it returns true, every unfinished
/// file has been removed. If not, the handler must return, and the signal is raised again a moment later.
pub(crate) fn prepare_to_end(signal: i32) -> bool {
    if POSTPONING.load(SeqCst) > 0 && POSTPONED.swap(signal, SeqCst) == 0 {
        return false;
    }
    let is_writing = |phase| matches!(phase, WRITING | ENDING);
    let before = PHASE.update(SeqCst, SeqCst, |phase| if is_writing(phase) { ENDING } else { signal });
    if is_writing(before) {
        UNFINISHED.try_lock().iter().flat_map(|paths| paths.iter()).for_each(|path| remove(path));
    }
    is_writing(before)
}

/// This does not allocate, which a handler must not do here.
#[cfg(unix)]
fn remove(path: &CStr) {
    // SAFETY: the path is a C string.
    unsafe { libc::unlink(path.as_ptr()) };
}

/// `unlink` would misread a name that is not ASCII. The file is still open, but [`File`] lets an open one be removed.
#[cfg(not(unix))]
fn remove(path: &CStr) {
    // SAFETY: the bytes came from `as_encoded_bytes`.
    let _ = std::fs::remove_file(unsafe { std::ffi::OsStr::from_encoded_bytes_unchecked(path.to_bytes()) });
}

/// While this lives, [`prepare_to_end`] puts signals off.
pub(super) struct Uninterrupted {
    _one_at_a_time: MutexGuard<'static, ()>,
}

impl Uninterrupted {
    /// Fails if a signal is ending the process already.
    pub fn begin() -> Result<Self, Error> {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        PHASE.compare_exchange(WRITING, RENAMING, SeqCst, SeqCst).map_err(|_| Error::Stopped)?;
        Ok(Self { _one_at_a_time: turn })
    }
}

impl Drop for Uninterrupted {
    fn drop(&mut self) {
        if let signal @ 1.. = PHASE.swap(WRITING, SeqCst) {
            // SAFETY: this only runs the handler that put the signal off.
            unsafe { libc::raise(signal) };
        }
    }
}

/// While this lives, a first signal waits for the run to stop and clean up. A handler cannot remove a whole folder.
pub(super) struct Postponed(());

impl Postponed {
    pub fn begin() -> Self {
        POSTPONING.fetch_add(1, SeqCst);
        Self(())
    }

    /// Fails if a signal waits.
    pub fn check(&self) -> Result<(), Error> {
        if POSTPONED.load(SeqCst) == 0 { Ok(()) } else { Err(Error::Stopped) }
    }
}

impl Drop for Postponed {
    fn drop(&mut self) {
        if POSTPONING.fetch_sub(1, SeqCst) == 1
            && let signal @ 1.. = POSTPONED.swap(0, SeqCst)
        {
            // SAFETY: this only runs the handler that put the signal off.
            unsafe { libc::raise(signal) };
        }
    }
}

/// The name of a file that is removed on a drop or a signal.
pub(super) struct Unfinished {
    path: TempPath,
    _listed: Listed,
}

impl Unfinished {
    /// Signals wait while `create` runs, so none finds a file that is not yet listed.
    pub fn create(create: impl FnOnce() -> io::Result<(File, TempPath)>) -> io::Result<(File, Self)> {
        let _until_it_is_listed = Uninterrupted::begin().map_err(io::Error::other)?;
        let (file, path) = create()?;
        let listed = CString::new(path.as_os_str().as_encoded_bytes())?;
        UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner).push(listed.clone());
        Ok((file, Self { path, _listed: Listed(listed) }))
    }

    /// From here on, a signal leaves the file alone.
    pub fn finish(self) -> TempPath {
        self.path
    }
}

struct Listed(CString);

impl Drop for Listed {
    fn drop(&mut self) {
        UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner).retain(|path| *path != self.0);
    }
}
