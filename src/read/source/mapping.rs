//! A mapped file, and noticing that it has changed.

use std::fs::File;
use std::hint::black_box;
use std::io;
use std::ops::{Deref, Range};
use std::time::SystemTime;

use memmap2::Mmap;
#[cfg(windows)]
use windows_sys::Win32::System::Memory::VirtualUnlock;

#[cfg(unix)]
use super::sigbus::Guard;

/// Mapped pages are released in whole multiples of this, the most that one page fault maps.
pub(super) const RELEASE_BYTES: usize = 2 << 20;

/// A file, mapped for reading.
pub(crate) struct Mapping {
    /// This comes first, so that it is dropped before the pages are unmapped.
    #[cfg(unix)]
    guard: Guard,
    map: Mmap,
    file: File,
    modified: Option<SystemTime>,
}

impl Mapping {
    /// Gives the file back if it cannot be mapped.
    pub fn new(file: File) -> Result<Self, File> {
        let Some(metadata) = file.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() > 0) else {
            return Err(file);
        };
        // SAFETY: the mapping is only read, and every parser treats its bytes as untrusted. If the file changes,
        // `check_unchanged` discards whatever was made of them.
        let Ok(map) = (unsafe { Mmap::map(&file) }) else { return Err(file) };
        #[cfg(unix)]
        let Some(guard) = Guard::new(&map) else { return Err(file) };
        Ok(Self {
            #[cfg(unix)]
            guard,
            map,
            file,
            modified: metadata.modified().ok(),
        })
    }

    /// Maps the pages of `range` before they are read, since a CPU cannot fetch ahead from a page that is not mapped.
    /// Asking the system to map them, or to copy them, was slower.
    pub fn touch(&self, range: Range<usize>) {
        /// What Linux maps at one fault.
        const FAULT_BYTES: usize = 64 << 10;
        self.map[range].iter().step_by(FAULT_BYTES).for_each(|&byte| _ = black_box(byte));
    }

    /// Releases the pages that were passed in reading `range`, so that resident memory does not grow with the input.
    pub fn release(&self, range: Range<usize>) {
        let [start, end] = [range.start, range.end].map(|at| (at / RELEASE_BYTES * RELEASE_BYTES).min(self.map.len()));
        if start < end {
            #[cfg(windows)]
            // SAFETY: unlocking pages that are not locked only takes them out of the process's working set.
            let _ = unsafe { VirtualUnlock(self.map[start..].as_ptr().cast(), end - start) };
            #[cfg(unix)]
            // SAFETY: the mapping is a read-only view of a file, so a page that is touched again reads the same.
            let _ = unsafe { self.map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, start, end - start) };
        }
    }

    /// Fails if the bytes that were read may not be those that the file had when it was opened.
    pub fn check_unchanged(&self) -> io::Result<()> {
        let metadata = self.file.metadata()?;
        let is_short = metadata.len() < self.map.len() as u64;
        #[cfg(unix)]
        let is_short = is_short || self.guard.has_lost_pages();
        let change = match metadata.len() > self.map.len() as u64 || metadata.modified().ok() != self.modified {
            _ if is_short => "cut short",
            true => "changed",
            false => return Ok(()),
        };
        Err(io::Error::other(format!("the file was {change} while it was being read; run again once it is complete")))
    }
}

impl Deref for Mapping {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.map
    }
}
