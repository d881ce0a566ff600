use std::fs::File;
use std::io;
use std::ops::{Deref, Range};

use memmap2::Mmap;

/// Mapped pages are given back in whole multiples of this, the most that one page fault maps.
pub(super) const RELEASE_BYTES: usize = 2 << 20;

/// A file, mapped for reading.
pub(crate) struct Mapping {
    map: Mmap,
    file: File,
}

impl Mapping {
    /// Gives the file back if it cannot be mapped.
    pub fn new(file: File) -> Result<Self, File> {
        if !file.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0) {
            return Err(file);
        }
        // SAFETY: the mapping is only read, and every parser treats its bytes as untrusted.
        match unsafe { Mmap::map(&file) } {
            Ok(map) => Ok(Self { map, file }),
            Err(_) => Err(file),
        }
    }

    /// Gives back the pages that were passed in reading `range`, so that resident memory does not grow with the input.
    pub fn release(&self, range: Range<usize>) {
        let [start, end] = [range.start, range.end].map(|at| (at / RELEASE_BYTES * RELEASE_BYTES).min(self.map.len()));
        #[cfg(unix)]
        if start < end {
            // SAFETY: the mapping is a read-only view of a file, so a page that is touched again reads the same.
            let _ = unsafe { self.map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, start, end - start) };
        }
    }

    /// A page that the file has lost raises SIGBUS, but the lost part of its last page just reads as zeros.
    pub fn check_length(&self) -> io::Result<()> {
        if self.file.metadata()?.len() < self.map.len() as u64 {
            return Err(io::Error::other(
                "the file was cut short while it was being read; run again once it is complete",
            ));
        }
        Ok(())
    }
}

impl Deref for Mapping {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.map
    }
}
