//! Telling the paths that name a stream from those that name a file.

use std::fs::File;
use std::path::{Component, Path, Prefix};

/// Whether `path` is `-`, which means standard input or standard output.
pub(crate) fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether `path` is `-`, a pipe or a device. Those can be read only once, and cannot be replaced.
pub(crate) fn is_stream(path: &Path) -> bool {
    is_standard(path) || is_windows_device(path) || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// Windows tells a device by its name: in full, `NUL` is `\\.\NUL`. But `\\.\C:` leads to files.
fn is_windows_device(path: &Path) -> bool {
    let Ok(path) = std::path::absolute(path) else { return false };
    let Some(Component::Prefix(start)) = path.components().next() else { return false };
    matches!(start.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
}

/// Whether something that is open is a file, and not a pipe or a device.
pub(crate) fn is_file(opened: &File) -> bool {
    cfg_select! {
        windows => {
            use std::os::windows::io::AsRawHandle;
            use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, GetFileType};
            // SAFETY: the handle is open. Its metadata would call a pipe a file.
            unsafe { GetFileType(opened.as_raw_handle()) == FILE_TYPE_DISK }
        }
        _ => {
            opened.metadata().is_ok_and(|file| file.is_file())
        }
    }
}

/// Whether `path` stands for something that the shell has opened. That may be a file, but it is not ours to replace.
pub(crate) fn is_opened_by_shell(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|opened| path.starts_with(opened))
}

/// Whether `path` is a file or a folder, or will be, so that others can be put beside it.
pub(crate) fn is_on_disk(path: &Path) -> bool {
    !is_stream(path) && !is_opened_by_shell(path)
}

/// The size of `path` in bytes, if it is a file.
pub(crate) fn file_size(path: &Path) -> Option<u64> {
    path.metadata().ok().filter(|file| file.is_file() && !is_standard(path)).map(|file| file.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_put_beside_a_stream() {
        let null = if cfg!(windows) { "NUL" } else { "/dev/null" };
        for stream in ["-", null, "/dev/stdout", "/dev/stderr", "/dev/fd/9", "/proc/self/fd/9"] {
            assert!(!is_on_disk(stream.as_ref()), "{stream}");
        }
        for place in ["data", "data/sample.txt", "data/new.txt", "./-"] {
            assert!(is_on_disk(place.as_ref()), "{place}");
        }
    }
}
