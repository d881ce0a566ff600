use clap::ValueEnum;

/// A column of the results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Column {
    /// The row's number, from 0.
    Id,
    /// The input that it came from.
    File,
    /// The title of the maze or query.
    Name,
    /// The height of the grid.
    Rows,
    /// The width of the grid.
    Cols,
    /// The source's row.
    SourceRow,
    /// The source's column.
    SourceCol,
    /// The target's row.
    TargetRow,
    /// The target's column.
    TargetCol,
    /// The length of a shortest path, or -1.
    Distance,
    /// found, unreachable, blocked or invalid.
    Status,
    /// The distance that the input states.
    Expected,
    /// Every cell of the path, both ends included.
    Path,
    /// A letter for each step: U D L R, and Q E Z C for diagonals.
    Directions,
}

impl Column {
    /// The column's name in the header.
    pub fn name(self) -> String {
        self.to_possible_value().expect("no column is hidden").get_name().into()
    }
}

/// Which optional parts of a [`Table`](crate::grid::Table) some columns read, so that no others are computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// Sizes, endpoints and stated distances.
    pub questions: bool,
    /// Names.
    pub names: bool,
    /// Paths.
    pub paths: bool,
}

impl Needs {
    /// What `columns` read.
    pub fn of(columns: &[Column]) -> Self {
        use Column::*;
        let any_of = |readers: &[Column]| columns.iter().any(|column| readers.contains(column));
        Self {
            questions: any_of(&[Rows, Cols, SourceRow, SourceCol, TargetRow, TargetCol, Expected, Path]),
            names: any_of(&[Name]),
            paths: any_of(&[Path, Directions]),
        }
    }
}
