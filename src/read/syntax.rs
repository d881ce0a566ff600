//! What the user can say about how an input is written, so that nothing is guessed.

use std::str::FromStr;

use crate::keyword::keywords;

keywords! {
    /// A way of writing mazes, queries, points or predictions.
    #[non_exhaustive]
    pub enum InputFormat {
        /// Grids of characters or numbers, a row on each line
        Text = "text",
        /// Rows in brackets, as source code or a console has them
        Literal = "literal",
        /// A table with a record in each row
        Csv = "csv",
        /// JSON, in any layout
        Json = "json",
        /// A JSON record on each line
        Jsonl = "jsonl",
        /// A Parquet table
        Parquet = "parquet",
        /// An Arrow IPC file or stream
        Arrow = "arrow",
        /// One numpy array
        Npy = "npy",
        /// Named numpy arrays
        Npz = "npz",
        /// A PNG picture
        Png = "png",
        /// A PGM, PBM or PPM picture
        Pgm = "pgm",
        /// A BMP picture
        Bmp = "bmp",
        /// A JPEG picture
        Jpeg = "jpeg",
        /// The YAML of a ROS map, which names a picture
        Ros = "ros",
        /// An Esri ASCII grid
        Esri = "esri",
        /// Walls drawn between cells, with + at the posts
        Drawing = "drawing",
        /// The tokens of the maze-dataset package
        Tokens = "tokens",
        /// A Moving AI map
        Map = "map",
        /// A Moving AI scenario
        Scen = "scen",
    }
}

/// What divides the cells or the fields of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    /// Nothing: each character is a cell.
    None,
    /// This ASCII character. A space stands for any run of spaces.
    Byte(u8),
}

impl FromStr for Delimiter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().as_bytes() {
            b"none" => Ok(Self::None),
            b"tab" | b"\\t" => Ok(Self::Byte(b'\t')),
            b"space" => Ok(Self::Byte(b' ')),
            &[byte] if !byte.is_ascii_alphanumeric() && !b"\"\r\n".contains(&byte) => Ok(Self::Byte(byte)),
            _ => Err("give one punctuation mark, or tab, space or none"),
        }
    }
}
