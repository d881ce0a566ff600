//! What each format needs and can hold, and which code writes it.

use super::{easy_to_hard, hrm, neural_astar, packed, parquet, picture, table, text, tokens};
use crate::dataset::{Columns, Label, Sample, Schema};
use crate::error::Error;
use crate::grid::{Corners, Moves};
use crate::search::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    JsonLines,
    Csv,
    Npz,
    Parquet,
    Packed,
    Png,
    Hrm,
    HrmCsv,
    EasyToHard,
    NeuralAstar,
    Tokens,
}

/// One batch of one split, ready to be appended.
#[derive(Default)]
pub(crate) struct Encoded {
    /// The bytes for each file, array or column that the format has.
    pub(super) streams: Vec<Vec<u8>>,
    /// What Parquet must know of each stream.
    pub(super) pages: Vec<parquet::Pages>,
}

impl Encoded {
    /// Empty streams.
    pub(super) fn start<const N: usize>(&mut self) -> &mut [Vec<u8>; N] {
        self.streams.resize(N, Vec::new());
        self.streams.iter_mut().for_each(Vec::clear);
        self.streams.first_chunk_mut().expect("just resized")
    }

    /// The bytes of a format that has one stream.
    pub fn bytes(&self) -> &[u8] {
        &self.streams[0]
    }
}

impl Format {
    fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::JsonLines => "JSON Lines",
            Self::Csv => "CSV",
            Self::Npz => "an .npz",
            Self::Parquet => "Parquet",
            Self::Packed => "a packed .npy",
            Self::Png => "a PNG",
            Self::Hrm | Self::HrmCsv => "--layout hrm",
            Self::EasyToHard => "--layout easy-to-hard",
            Self::NeuralAstar => "--layout neural-astar",
            Self::Tokens => "--layout tokens",
        }
    }

    /// Whether it holds names, distances and labels.
    pub fn is_table(self) -> bool {
        matches!(self, Self::JsonLines | Self::Csv | Self::Npz | Self::Parquet)
    }

    /// Whether it is written from the samples alone, with no columns.
    pub fn is_bare(self) -> bool {
        matches!(self, Self::Text | Self::Packed | Self::Png)
    }

    /// Whether it must know the count, the sizes or the names before the first maze.
    pub fn plans_ahead(self) -> bool {
        !matches!(self, Self::Text | Self::JsonLines | Self::Tokens)
    }

    /// Fits the user's `schema` to this format, or says why it cannot be.
    pub fn adapt(self, schema: &mut Schema) -> Result<(), Error> {
        let needs = |what: &str| Err(Error::usage(format!("{} {what}", self.name())));
        let (is_square, is_uniform) = (schema.frame[0] == schema.frame[1], !schema.has_sizes);
        match self {
            _ if !self.is_table() && !schema.labels.is_empty() => {
                return needs("has no place for --labels; write .npz, .parquet, .jsonl or .csv, with no layout");
            }
            Self::Hrm | Self::HrmCsv | Self::EasyToHard if !(is_square && is_uniform && schema.frame[0] > 2) => {
                return needs("needs square mazes of one size, 3x3 or more");
            }
            Self::NeuralAstar if schema.moves != Moves::Eight(Corners::Cut) => {
                return needs("is for 8 moves with cut corners; leave out --moves and --corners");
            }
            Self::Tokens if schema.moves != Moves::Four => return needs("is for 4 moves; leave out --moves"),
            Self::Hrm | Self::HrmCsv | Self::EasyToHard => schema.labels = vec![Label::Mask],
            Self::NeuralAstar => schema.labels = vec![Label::Field, Label::Policy],
            Self::Tokens => schema.labels = vec![Label::Directions],
            _ => {}
        }
        schema.is_padded = matches!(self, Self::Npz | Self::Packed | Self::NeuralAstar);
        schema.has_sizes = self == Self::Parquet || self == Self::Npz && schema.has_sizes;
        Ok(())
    }

    /// Why this format cannot hold `sample` as it is, if it cannot.
    pub fn refusal(self, sample: &Sample) -> Option<String> {
        const TABLES: &str = "write .npz, .parquet, .jsonl or .csv";
        let (maze, source) = (&sample.maze, sample.source());
        let (is_drawn, is_layout) = (matches!(self, Self::Text | Self::Png), !self.is_table() && !self.is_bare());
        let marks_cells = is_drawn || is_layout && self != Self::NeuralAstar;
        let what = if maze.targets.len() > 1 && !is_drawn && !matches!(self, Self::JsonLines | Self::Csv) {
            "several targets; choose one with --target, or write .txt, .jsonl or .csv".into()
        } else if self == Self::Png && source.is_none() && !maze.targets.is_empty() {
            format!("a target without a source; give --source, or {TABLES}")
        } else if marks_cells && source.iter().chain(&maze.targets).any(|&end| !maze.grid.is_open(end)) {
            format!("a source or target that is on a wall; {TABLES}")
        } else if marks_cells && maze.targets.contains(&maze.source) {
            format!("a source that is also the target; {TABLES}")
        } else if matches!(self, Self::Packed | Self::Png) && !sample.name.is_empty() {
            format!("this maze's name; give --drop-names, or {TABLES}")
        } else if self == Self::Npz && sample.name.ends_with('\0') {
            "a name that ends in NUL; give --drop-names".into()
        } else if self == Self::Tokens && !tokens::can_hold(maze) {
            format!("this maze; {}", tokens::NEEDS)
        } else {
            return None;
        };
        Some(format!("{} cannot hold {what}", self.name()))
    }

    /// What comes before the first maze in a format of lines.
    pub fn header(self, schema: &Schema) -> Vec<u8> {
        match self {
            Self::Csv => table::csv_header(schema),
            Self::HrmCsv => hrm::CSV_HEADER.into(),
            _ => Vec::new(),
        }
    }

    /// Encodes `samples`, which are also the rows of `columns` unless this format is bare.
    pub fn encode<'a>(
        self,
        schema: &Schema,
        rules: Rules,
        samples: impl Iterator<Item = &'a Sample>,
        columns: &Columns,
        out: &mut Encoded,
    ) -> std::io::Result<()> {
        let set = rules.instruction_set;
        match self {
            Self::Text => text::encode(set, samples, out.start()),
            Self::JsonLines => table::encode_json(schema, samples, columns, out.start()),
            Self::Csv => table::encode_csv(schema, samples, columns, out.start()),
            // Its arrays are the columns themselves.
            Self::Npz => {}
            Self::Parquet => parquet::encode(columns, out)?,
            Self::Packed => packed::encode(schema.frame, samples, out.start()),
            Self::Png => picture::encode(set, samples, out.start())?,
            Self::Hrm => hrm::encode_folder(samples, columns, out.start()),
            Self::HrmCsv => hrm::encode_csv(samples, columns, out.start()),
            Self::EasyToHard => easy_to_hard::encode(samples, columns, out.start()),
            Self::NeuralAstar => neural_astar::encode(schema.frame, rules.preference, samples, columns, out.start()),
            Self::Tokens => tokens::encode(samples, columns, out.start()),
        }
        Ok(())
    }
}
