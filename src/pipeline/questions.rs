use std::ops::Range;
use std::path::{Path, PathBuf};

use super::queries::{self, QueryFiles};
use super::{Batch, SolveOptions, Summary};
use crate::context::Context;
use crate::error::Error;
use crate::grid::{Corners, Moves, Record};
use crate::read::ReadOptions;
use crate::write::Column;

/// What a run is asked: files of mazes, or queries and their maps.
///
/// ```
/// use mazemill::pipeline::{Questions, SolveOptions};
///
/// let options = SolveOptions::default();
/// let questions = Questions::open(&["data/campus.txt".into()], Some("data/trips.csv".as_ref()), &options.read)?;
/// let summary = questions.solve(&options, |_batch, _so_far| Ok(()))?;
/// assert_eq!((summary.found, summary.unreachable), (2, 1));
/// # Ok::<(), mazemill::Error>(())
/// ```
pub struct Questions(Kind);

enum Kind {
    Mazes(Vec<PathBuf>),
    Queries(Box<QueryFiles>),
}

impl Questions {
    /// With a file of `queries`, the inputs are its maps. Without, they are mazes, or Moving AI scenarios.
    pub fn open(inputs: &[PathBuf], queries: Option<&Path>, read: &ReadOptions) -> Result<Self, Error> {
        let files = match queries {
            Some(file) => Some(QueryFiles::open(inputs, file, read)?),
            None => QueryFiles::open_scenarios(inputs, read)?,
        };
        Ok(Self(files.map_or_else(|| Kind::Mazes(inputs.into()), |files| Kind::Queries(files.into()))))
    }

    /// Refuses to read `output` as a map that a query names, since the run is going to replace it.
    #[must_use]
    pub fn writing_to(mut self, output: Option<&Path>) -> Self {
        if let Kind::Queries(files) = &mut self.0 {
            files.maps.output = output.map(Path::to_owned);
        }
        self
    }

    /// Whether each row of the result answers a query, and not a maze.
    pub fn are_queries(&self) -> bool {
        matches!(self.0, Kind::Queries(_))
    }

    /// The files that hold a record for each row of the result.
    pub(crate) fn row_files(&self) -> &[PathBuf] {
        match &self.0 {
            Kind::Mazes(inputs) => inputs,
            Kind::Queries(files) => &files.paths,
        }
    }

    /// The move rule if the user names none: scenarios state octile lengths.
    pub fn usual_moves(&self) -> Moves {
        match &self.0 {
            Kind::Queries(files) if files.are_scenarios => Moves::Octile(Corners::Avoid),
            _ => Moves::Four,
        }
    }

    /// The columns if the user names none.
    pub fn usual_columns(&self) -> Vec<Column> {
        let file = (self.row_files().len() > 1).then_some(Column::File);
        [Column::Id].into_iter().chain(file).chain([Column::Distance, Column::Status]).collect()
    }

    /// Answers every question, and hands the results to `emit` in order, with the summary so far.
    pub fn solve(
        self,
        options: &SolveOptions,
        emit: impl FnMut(&Batch, &Summary) -> Result<(), Error> + Send,
    ) -> Result<Summary, Error> {
        match self.0 {
            Kind::Mazes(inputs) => super::solve(&inputs, options, emit),
            Kind::Queries(files) => queries::solve(*files, options, emit),
        }
    }

    /// The queries with these ids, each as its map with the query's ends. Files of mazes have none.
    pub(crate) fn pick_queries(self, ids: Range<u64>, context: &Context) -> Result<Vec<Record>, Error> {
        match self.0 {
            Kind::Mazes(_) => Ok(Vec::new()),
            Kind::Queries(files) => queries::pick(*files, ids, context),
        }
    }
}
