//! Where a dataset goes, and in what form.

use std::path::{Path, PathBuf};

use super::Format;
use crate::error::Error;
use crate::grid::{Corners, Moves};
use crate::keyword::keywords;
use crate::stream;

keywords! {
    /// One of mazemill's own formats. Each is named for its extension.
    pub enum FileFormat {
        /// Rows of S, T, . and #
        Txt = "txt",
        /// A JSON object on each line
        Jsonl = "jsonl",
        /// A maze in each row
        Csv = "csv",
        /// Named numpy arrays
        Npz = "npz",
        /// A maze in each row, in typed columns
        Parquet = "parquet",
        /// A numpy array of packed mazes, a bit a cell
        Npy = "npy",
        /// One maze, a pixel a cell
        Png = "png",
    }
}

keywords! {
    /// The form that another project's training code loads.
    pub enum Layout {
        /// HRM and TinyRecursiveModels: a folder of token arrays, or their CSV
        Hrm = "hrm",
        /// easy-to-hard-data: folders of images
        EasyToHard = "easy-to-hard",
        /// Neural A*: one .npz of maps, goals, policies and distances
        NeuralAstar = "neural-astar",
        /// The maze-dataset package: a line of tokens for each maze
        Tokens = "tokens",
    }
}

/// Where a dataset goes, and in what form.
#[derive(Clone, Debug, Default)]
pub struct Destination {
    /// The file, or the folder of a layout that has one. The default is standard output.
    pub path: Option<PathBuf>,
    /// The format, if not the one that the extension names.
    pub format: Option<FileFormat>,
    /// Another project's layout, in place of mazemill's own.
    pub layout: Option<Layout>,
}

impl Destination {
    /// The move rule to use if none is named.
    pub(crate) fn usual_moves(&self) -> Moves {
        if self.layout == Some(Layout::NeuralAstar) { Moves::Eight(Corners::Cut) } else { Moves::Four }
    }

    /// The path, unless it means standard output.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| !stream::is_standard(path))
    }

    /// A folder for temporary data: beside the output, since the system's own is often small or in memory.
    pub(crate) fn scratch_folder(&self) -> PathBuf {
        let file = self.file().filter(|path| stream::is_on_disk(path));
        let folder = file.and_then(|path| std::path::absolute(path).ok()?.parent().map(Path::to_owned));
        folder.filter(|folder| folder.is_dir()).unwrap_or_else(std::env::temp_dir)
    }

    pub(crate) fn resolve(&self) -> Result<Format, Error> {
        use FileFormat::{Csv, Jsonl, Npy, Npz, Parquet, Png, Txt};
        let extension = self.file().and_then(Path::extension).map(|extension| extension.to_string_lossy());
        let named = self.format.or_else(|| extension.as_deref()?.parse().ok());
        let cause = match (self.layout, named, &extension) {
            (None, None, Some(extension)) => format!(
                "-o: .{extension} is not a format for mazes; use .txt, .jsonl, .csv, .npz, .parquet, .npy or .png, or \
                 give --format"
            ),
            (None, None | Some(Txt), _) => return Ok(Format::Text),
            (None, Some(Jsonl), _) => return Ok(Format::JsonLines),
            (None, Some(Csv), _) => return Ok(Format::Csv),
            (None, Some(Npz), _) => return Ok(Format::Npz),
            (None, Some(Parquet), _) => return Ok(Format::Parquet),
            (None, Some(Npy), _) => return Ok(Format::Packed),
            (None, Some(Png), _) => return Ok(Format::Png),
            (Some(Layout::Hrm), None, _) if self.file().is_some() => return Ok(Format::Hrm),
            (Some(Layout::Hrm), None | Some(Csv), _) => return Ok(Format::HrmCsv),
            (Some(Layout::Hrm), ..) => "--layout hrm writes a folder or a .csv; give -o one of those".into(),
            (Some(Layout::EasyToHard), None, _) if self.file().is_some() => return Ok(Format::EasyToHard),
            (Some(Layout::EasyToHard), ..) => "--layout easy-to-hard writes a folder; name one with -o".into(),
            (Some(Layout::NeuralAstar), Some(Npz), _) => return Ok(Format::NeuralAstar),
            (Some(Layout::NeuralAstar), ..) => "--layout neural-astar writes an .npz; name one with -o".into(),
            (Some(Layout::Tokens), None | Some(Txt), _) => return Ok(Format::Tokens),
            (Some(Layout::Tokens), ..) => "--layout tokens writes lines of text; give -o a .txt".into(),
        };
        Err(Error::usage(cause))
    }
}
