//! Where a dataset goes, and in what form.

use std::path::{Path, PathBuf};

use crate::dataset::Splits;
use crate::error::{Error, Message, message};
use crate::grid::{Corners, Moves};
use crate::keyword::keywords;
use crate::stream;
use crate::write::layouts::easy_to_hard::EasyToHard;
use crate::write::layouts::hrm::Hrm;
use crate::write::layouts::images::Images;
use crate::write::layouts::neural_astar::NeuralAstar;
use crate::write::layouts::options::LayoutOptions;
use crate::write::layouts::packed::Packed;
use crate::write::layouts::picture::Picture;
use crate::write::layouts::prompts::Prompts;
use crate::write::layouts::searchformer::Searchformer;
use crate::write::layouts::table::Table;
use crate::write::layouts::text::Text;
use crate::write::layouts::tokens::Tokens;
use crate::write::{Compression, MazeFormat, OutputFormat, TableFormat};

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
        /// The same as an Arrow IPC file
        Arrow = "arrow",
        /// A numpy array of packed mazes, a bit a cell
        Npy = "npy",
        /// A picture of one maze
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
        /// Chat prompts and their answers, as TRL takes them
        Prompts = "prompts",
        /// The same, with the columns that verl needs
        Verl = "verl",
        /// A folder with a PNG for each maze, and metadata.csv
        Images = "images",
        /// Searchformer: the tokens of a maze, of an A* search on it, and of its path
        Searchformer = "searchformer",
    }
}

impl Layout {
    /// The move rule to use if none is named.
    pub fn default_moves(self) -> Moves {
        if self == Self::NeuralAstar { Moves::Eight(Corners::Cut) } else { Moves::Four }
    }

    /// This layout in its plainest form. One that is a table of text is written in `format`.
    fn writer(self, format: OutputFormat, options: &LayoutOptions, splits: &Splits) -> Box<dyn MazeFormat> {
        match self {
            Self::Hrm => Box::new(Hrm::Folder),
            Self::EasyToHard => Box::new(EasyToHard),
            Self::NeuralAstar => Box::new(NeuralAstar::default()),
            Self::Tokens => Box::new(Tokens(None)),
            Self::Prompts => Box::new(Prompts::new(format, options)),
            Self::Verl => Box::new(Prompts::new(format, options).for_verl(splits)),
            Self::Images => Box::new(Images::new(options)),
            Self::Searchformer => Box::new(Searchformer(format)),
        }
    }
}

/// What makes the tables of a dataset that is not written.
pub(crate) fn format_in_memory(
    layout: Option<Layout>,
    options: &LayoutOptions,
    splits: &Splits,
) -> Result<Box<dyn MazeFormat>, Error> {
    let arrays = TableFormat::Npz.into();
    let format = layout.map_or(Box::new(Table(arrays)) as _, |layout| layout.writer(arrays, options, splits));
    format.refuse_idle(options).map(|()| format)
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
    pub(crate) fn default_moves(&self) -> Moves {
        self.layout.map_or(Moves::Four, Layout::default_moves)
    }

    /// The path, unless it means standard output.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| !stream::is_standard(path))
    }

    /// Whether a terminal can show the format.
    pub(crate) fn is_text(&self) -> bool {
        matches!(self.format, None | Some(FileFormat::Txt | FileFormat::Jsonl | FileFormat::Csv))
    }

    /// What writes a dataset of these `splits` here.
    pub(crate) fn resolve(&self, options: &LayoutOptions, splits: &Splits) -> Result<Box<dyn MazeFormat>, Error> {
        let format = self.choose(options, splits)?;
        format.refuse_idle(options).map(|()| format)
    }

    fn choose(&self, options: &LayoutOptions, splits: &Splits) -> Result<Box<dyn MazeFormat>, Error> {
        use FileFormat::{Arrow, Csv, Jsonl, Npy, Npz, Parquet, Png, Txt};
        use Layout::{Prompts, Searchformer, Verl};
        let (compression, rest) = self.file().map_or((None, Path::new("")), Compression::split_off);
        let extension = rest.extension().map(|extension| extension.to_string_lossy());
        let named = self.format.or_else(|| extension.as_deref()?.parse().ok());
        let refuse = |cause: Message| Err(Error::Usage(cause));
        if compression.is_some() && !matches!(named, None | Some(Txt | Jsonl | Csv)) {
            return refuse(message! { [Output] ": only .txt, .jsonl and .csv can be compressed" });
        }
        let output = |format| OutputFormat::new(format, compression).expect("only text is compressed");
        let table = |format| Box::new(Table(output(format)));
        let is_folder = named.is_none() && compression.is_none() && self.file().is_some_and(stream::is_on_disk);
        Ok(match (self.layout, named, &extension) {
            (None | Some(Layout::Tokens), None, Some(extension)) => {
                return refuse(message! {
                    [Output] ": .{extension} is not a format for mazes; use .txt, .jsonl, .csv, .npz, .parquet, .arrow, "
                    ".npy or .png, or give " [Format]
                });
            }
            (None, None | Some(Txt), _) => Box::new(Text(compression)),
            (None, Some(Jsonl), _) => table(TableFormat::Jsonl),
            (None, Some(Csv), _) => table(TableFormat::Csv),
            (None, Some(Npz), _) => table(TableFormat::Npz),
            (None, Some(Parquet), _) => table(TableFormat::Parquet),
            (None, Some(Arrow), _) => table(TableFormat::Arrow),
            (None, Some(Npy), _) => Box::new(Packed),
            (None, Some(Png), _) => Box::new(Picture::new(options)),
            (Some(layout @ (Layout::Hrm | Layout::EasyToHard | Layout::Images)), ..) if is_folder => {
                layout.writer(output(TableFormat::Csv), options, splits)
            }
            (Some(Layout::Hrm), None | Some(Csv), _) => Box::new(Hrm::Csv(output(TableFormat::Csv))),
            (Some(layout @ (Prompts | Verl | Searchformer)), Some(Jsonl), _)
            | (Some(layout @ (Prompts | Verl | Searchformer)), None, None) => {
                layout.writer(output(TableFormat::Jsonl), options, splits)
            }
            (Some(layout @ (Prompts | Verl | Searchformer)), Some(Parquet), _) => {
                layout.writer(output(TableFormat::Parquet), options, splits)
            }
            (Some(Layout::NeuralAstar), Some(Npz), _) => Box::new(NeuralAstar::new(splits)?),
            (Some(Layout::Tokens), None | Some(Txt), _) => Box::new(Tokens(compression)),
            (Some(layout), ..) => {
                let what = match layout {
                    Layout::Hrm => "a folder or a .csv",
                    Layout::EasyToHard | Layout::Images => "a folder",
                    Prompts | Verl | Searchformer => "a .jsonl or a .parquet",
                    Layout::NeuralAstar => "an .npz",
                    Layout::Tokens => "a .txt",
                };
                return refuse(message! { [Layout = layout] " writes {what}; name one with " [Output] });
            }
        })
    }
}
