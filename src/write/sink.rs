use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::staged::{self, Staged};
use crate::error::Error;
use crate::error::message;
use crate::read::{files_of, image_of};
use crate::stream;

/// Where output goes. A file is written beside its place and renamed by [`Sink::finish`], so a run that fails leaves
/// the old one whole.
pub struct Sink {
    name: String,
    place: Place,
}

enum Place {
    Stdout(io::Stdout),
    /// A device or a named pipe, which cannot be replaced.
    Special(File),
    Staged(Staged),
}

impl Sink {
    /// Prepares to write `path`, or standard output if there is none or it is `-`. Refuses any of `inputs`.
    pub fn create(path: Option<&Path>, inputs: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let path = path.filter(|path| !stream::is_standard(path));
        let name = path.map_or("<stdout>".into(), |path| path.display().to_string());
        let output = path.map_or_else(|| Handle::stdout().ok(), handle_of);
        let is_file = output.as_ref().is_some_and(|output| stream::is_file(output.as_file()));
        let input = |path: &Path| if stream::is_standard(path) { Handle::stdin().ok() } else { handle_of(path) };
        let files = inputs.iter().flat_map(|path| files_of(path.as_ref()).unwrap_or_default());
        let mut files = files.flat_map(|file| [image_of(&file), Some(file)]).flatten();
        if is_file && files.any(|path| input(&path) == output) {
            return Err(Error::unusable(
                name,
                message! { "the output is also an input; give " [Output] " another name" },
            ));
        }
        let Some(path) = path else { return Ok(Self { name, place: Place::Stdout(io::stdout()) }) };
        let place = Place::open(path).map_err(Error::io(&name))?;
        Ok(Self { name, place })
    }

    /// Writes all of `bytes`.
    pub fn put(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.write_all(bytes).map_err(Error::io(&self.name))
    }

    /// Puts the complete output in its place.
    pub fn finish(self) -> Result<(), Error> {
        Self::finish_together([self], &[])
    }

    /// Puts outputs that belong together in their places, and removes any of `stale` that exist. However the process
    /// ends, old and new files never stand together.
    pub fn finish_together(sinks: impl IntoIterator<Item = Self>, stale: &[PathBuf]) -> Result<(), Error> {
        let mut files = Vec::new();
        for mut sink in sinks {
            sink.flush().map_err(Error::io(&sink.name))?;
            if let Place::Staged(staged) = sink.place {
                files.push(staged);
            }
        }
        staged::replace_together(files, stale)
    }

    /// The name that messages give this output.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.place {
            Place::Stdout(stdout) => stdout,
            Place::Special(file) => file,
            Place::Staged(staged) => &mut staged.file,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// Only a file can seek.
impl Seek for Sink {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        match &mut self.place {
            Place::Stdout(_) => Err(io::ErrorKind::NotSeekable.into()),
            Place::Special(file) => file.seek(position),
            Place::Staged(staged) => staged.file.seek(position),
        }
    }
}

impl Place {
    fn open(path: &Path) -> io::Result<Self> {
        if stream::is_stream(path) || path.is_dir() {
            return File::options().write(true).open(path).map(Self::Special);
        }
        // The shell may have opened it to add to.
        if stream::is_opened_by_shell(path) {
            return File::options().append(true).open(path).map(Self::Special);
        }
        let staged = Staged::create(follow_links(path)?)?;
        if let Ok(old) = fs::metadata(path) {
            // Renaming over a file takes no right to write it, so that is tried here.
            let opened = File::options().write(true).open(path);
            let is_denied = opened.as_ref().is_err_and(|cause| cause.kind() == io::ErrorKind::PermissionDenied);
            if is_denied || old.permissions().readonly() {
                let cause = "the file is read-only; remove it, or write elsewhere";
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, cause));
            }
            // Any other cause speaks for itself: on Windows, that a spreadsheet has the file open.
            opened.and_then(|_| staged.file.set_permissions(old.permissions()))?;
        }
        Ok(Self::Staged(staged))
    }
}

/// The absolute path of the file that `path` leads to, which need not exist yet. A link then keeps pointing at it.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    while let Ok(target) = fs::read_link(&path) {
        // The system reports a circle of links.
        fs::exists(&path)?;
        path.pop();
        path.push(target);
    }
    Ok(path)
}

/// Nothing, unless `path` is a file: opening a named pipe just to compare it would wait for its other end.
fn handle_of(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}
