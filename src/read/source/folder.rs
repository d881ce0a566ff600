//! A folder of parts, as Dask, Spark and Hugging Face write a large table.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::stream;

/// The endings of the files that describe a dataset, and hold none of it.
const SIDE_FILES: [&str; 4] = ["README.md", "dataset_info.json", "state.json", "manifest.json"];

/// For each layout that is a folder, the file that holds its mazes and the ending of others beside it: HRM's,
/// easy-to-hard's, and a folder of pictures.
const LAYOUTS: [[&str; 2]; 3] =
    [["all__inputs.npy", "all__labels.npy"], ["inputs.npy", "solutions.npy"], ["metadata.csv", ".png"]];

/// The files that `path` stands for: itself, the mazes of a layout, or the parts in a folder, with `part.2` before
/// `part.10`.
pub fn files_of(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if stream::is_standard(path) || !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    let mut names: Vec<_> = entries.map_err(Error::io(path.display()))?;
    names.retain(|name| is_part(name.as_encoded_bytes()));
    let has_name_ending = |ending: &str| names.iter().any(|name| name.as_encoded_bytes().ends_with(ending.as_bytes()));
    if let Some([mazes, _]) = LAYOUTS.iter().find(|[mazes, other]| path.join(mazes).is_file() && has_name_ending(other))
    {
        return Ok(vec![path.join(mazes)]);
    }
    names.sort_by(|a, b| natural_order(a.as_encoded_bytes(), b.as_encoded_bytes()));
    let files: Vec<_> = names.iter().map(|name| path.join(name)).collect();
    if let Some(inner) = files.iter().find(|file| file.is_dir()) {
        return Err(Error::unusable(inner.display(), "a folder of parts holds only files; name the inputs themselves"));
    } else if files.is_empty() {
        return Err(Error::unusable(path.display(), "the folder has no files to read"));
    }
    Ok(files)
}

/// Whether a file in a folder is a part. Names that start with `.` or `_` are not, nor are a README and manifests.
pub fn is_part(name: &[u8]) -> bool {
    !matches!(name, [b'.' | b'_', ..]) && !SIDE_FILES.iter().any(|side| name.ends_with(side.as_bytes()))
}

/// The order of parts, by their names. It compares runs of digits as numbers, and all else byte by byte.
pub fn natural_order(a: &[u8], b: &[u8]) -> Ordering {
    fn runs(name: &[u8]) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|run| {
            let digits = &run[run.iter().take_while(|&&byte| byte == b'0').count()..];
            (if run[0].is_ascii_digit() { b'0' } else { run[0] }, digits.len(), digits)
        })
    }
    runs(a).cmp(runs(b)).then(a.cmp(b))
}
