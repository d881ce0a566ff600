//! A folder of many files that takes its name only once it is complete.
//!
//! ```text
//!   .pictures.x7Qa2c.part/new    is filled, and renamed to pictures
//!   .pictures.x7Qa2c.part/old    is what had that name, and is removed with the hidden folder
//! ```

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

use super::interrupt::Postponed;
use crate::error::Error;

pub(super) struct StagedFolder {
    /// What messages call it.
    name: PathBuf,
    path: PathBuf,
    hidden: TempDir,
    /// Declared last, so that a signal ends the process only once the hidden folder is gone.
    signals: Postponed,
}

impl StagedFolder {
    pub fn create(name: &Path) -> Result<Self, Error> {
        let create = || -> io::Result<Self> {
            // A link keeps pointing at the folder.
            let (signals, path) = (Postponed::begin(), fs::canonicalize(name).or_else(|_| std::path::absolute(name))?);
            let prefix = format!(".{:.56}.", path.file_name().unwrap_or_default().to_string_lossy());
            let hidden =
                tempfile::Builder::new().prefix(&prefix).suffix(".part").tempdir_in(path.parent().unwrap_or(&path))?;
            let folder = Self { name: name.into(), path, hidden, signals };
            fs::create_dir(folder.part("new")).map(|()| folder)
        };
        create().map_err(Error::io(name.display()))
    }

    /// Where a file of the folder is until the folder is complete.
    pub fn place_of(&self, file: &Path) -> PathBuf {
        self.part("new").join(file.file_name().unwrap_or_default())
    }

    pub fn put(&self, file: &str, bytes: &[u8]) -> Result<(), Error> {
        fs::write(self.place_of(file.as_ref()), bytes).map_err(|cause| Error::io(self.name.join(file).display())(cause))
    }

    /// Fails if a signal waits to end the process.
    pub fn check(&self) -> Result<(), Error> {
        self.signals.check()
    }

    /// Gives `folders` their names, so that at no moment do an old and a new one both have theirs.
    pub fn replace_together(folders: &[Self]) -> Result<(), Error> {
        for folder in folders.iter().filter(|folder| folder.path.exists()) {
            fs::rename(&folder.path, folder.part("old")).map_err(Error::io(folder.name.display()))?;
        }
        let rename =
            |folder: &Self| fs::rename(folder.part("new"), &folder.path).map_err(Error::io(folder.name.display()));
        folders.iter().try_for_each(rename)
    }

    fn part(&self, name: &str) -> PathBuf {
        self.hidden.path().join(name)
    }
}

impl Drop for StagedFolder {
    /// Puts back an old folder that was set aside and not replaced.
    fn drop(&mut self) {
        if self.part("new").exists() && self.part("old").exists() && fs::rename(self.part("old"), &self.path).is_err() {
            self.hidden.disable_cleanup(true);
        }
    }
}
