use crate::keyword::keywords;

keywords! {
    /// A column of the results.
    pub enum Column {
        /// The row's number, from 0.
        Id = "id",
        /// The input that it came from.
        File = "file",
        /// The title of the maze or query.
        Name = "name",
        /// The height of the grid.
        Rows = "rows",
        /// The width of the grid.
        Cols = "cols",
        /// The source's row.
        SourceRow = "source_row",
        /// The source's column.
        SourceCol = "source_col",
        /// The target's row.
        TargetRow = "target_row",
        /// The target's column.
        TargetCol = "target_col",
        /// The length of a shortest path, or -1.
        Distance = "distance",
        /// found, unreachable, blocked or invalid.
        Status = "status",
        /// The distance that the input states.
        Expected = "expected",
        /// Every cell of the path, both ends included.
        Path = "path",
        /// A letter for each step: U D L R, and Q E Z C for diagonals.
        Directions = "directions",
    }
}

impl Column {
    /// The column's name in the header.
    pub fn name(self) -> String {
        self.to_string()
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
