use std::ops::Range;
use std::path::{Path, PathBuf};

use super::batch::Plan;
use super::queries::{self, QueryFiles};
use super::run_type::run_type;
use super::solve::solve_mazes;
use super::{Batch, Shard, SolveOptions, Summary};
use crate::context::Context;
use crate::error::Error;
use crate::grid::{Corners, Moves, Record};
use crate::read::{Input, Portion, ReadOptions, Units};
use crate::table::{Column, RecordBatch};
use crate::write::{OutputFormat, TableWriter};

/// What a run is asked: files of mazes, or queries and their maps.
///
/// ```
/// use mazemill::pipeline::{Questions, SolveOptions};
///
/// let options = SolveOptions::default();
/// let questions = Questions::open(&["data/campus.txt".into()], Some("data/trips.csv".as_ref()), &options.read)?;
/// let summary = questions.solve(&options, |_table, _so_far| Ok(()))?;
/// assert_eq!((summary.found, summary.unreachable), (2, 1));
/// # Ok::<(), mazemill::Error>(())
/// ```
pub struct Questions {
    kind: Kind,
    read: ReadOptions,
}

enum Kind {
    Mazes(Vec<PathBuf>),
    Queries(Box<QueryFiles>),
}

impl Questions {
    /// With a file of `queries`, the inputs are its maps. Without, they are mazes, or Moving AI scenarios.
    pub fn open(inputs: &[PathBuf], queries: Option<&Path>, read: &ReadOptions) -> Result<Self, Error> {
        let [mazes, table] = read.clone().divide(read, true)?;
        let table = ReadOptions { format: None, delimiter: None, header: None, ..table };
        let opened = Self::open_with(inputs, queries, if queries.is_some() { &mazes } else { read }, &table)?;
        Ok(Self { read: read.clone(), ..opened })
    }

    /// As [`Self::open`], where `read` describes the inputs and `table` the file of queries.
    pub fn open_with(
        inputs: &[PathBuf],
        queries: Option<&Path>,
        read: &ReadOptions,
        table: &ReadOptions,
    ) -> Result<Self, Error> {
        let files = match queries {
            Some(file) => Some(QueryFiles::open(&[file], table, inputs, read)?),
            None => QueryFiles::open_scenarios(inputs, read)?,
        };
        let kind = files.map_or_else(|| Kind::Mazes(inputs.into()), |files| Kind::Queries(files.into()));
        Ok(Self { kind, read: read.clone() })
    }

    /// Refuses to read `output` as a map that a query names, since the run is going to replace it.
    #[must_use]
    pub fn writing_to(mut self, output: Option<&Path>) -> Self {
        if let Kind::Queries(files) = &mut self.kind {
            files.output = output.map(Path::to_owned);
        }
        self
    }

    /// Whether each row of the result answers a query, and not a maze.
    pub fn are_queries(&self) -> bool {
        matches!(self.kind, Kind::Queries(_))
    }

    /// The files that hold a record for each row of the result.
    fn row_files(&self) -> &[PathBuf] {
        match &self.kind {
            Kind::Mazes(inputs) => inputs,
            Kind::Queries(files) => &files.paths,
        }
    }

    /// The move rule if the user names none: scenarios state octile lengths.
    pub fn usual_moves(&self) -> Moves {
        match &self.kind {
            Kind::Queries(files) if files.are_scenarios => Moves::Octile(Corners::Avoid),
            _ => Moves::Four,
        }
    }

    /// The columns if the user names none. Ends that may have been snapped are among them.
    pub fn usual_columns(&self) -> Vec<Column> {
        let file = (self.row_files().len() > 1).then_some(Column::File);
        let ends = self.read.snap.map(|_| match self.read.units {
            Units::Cells => [Column::SourceRow, Column::SourceCol, Column::TargetRow, Column::TargetCol],
            Units::Map => Column::POSITIONS,
        });
        [Column::Id]
            .into_iter()
            .chain(file)
            .chain(ends.into_iter().flatten())
            .chain([Column::Distance, Column::Status])
            .collect()
    }

    /// Whether a shard can start anywhere in the first file of rows, without unpacking all that comes before.
    pub fn is_seekable(&self) -> Result<bool, Error> {
        match &self.kind {
            Kind::Mazes(inputs) => {
                inputs.first().map_or(Ok(false), |first| Ok(Input::open(first, &self.read)?.is_seekable()))
            }
            Kind::Queries(files) => Ok(files.opened.is_seekable()),
        }
    }

    /// Counts the rows of one shard. Those of the shards before a shard add up to its [`SolveOptions::first_id`].
    pub fn count(self, shard: Shard, context: &Context) -> Result<u64, Error> {
        match self.kind {
            Kind::Mazes(inputs) => super::count(&inputs, &self.read, shard, context),
            Kind::Queries(files) => files.count(Portion::Of(shard), context),
        }
    }

    /// No rows, but the columns that a run with these options gives.
    pub fn empty_table(&self, options: &SolveOptions) -> Result<RecordBatch, Error> {
        let (kept, distance_type) = match &self.kind {
            Kind::Mazes(inputs) => {
                let kept = Input::of(inputs, &self.read, Portion::ALL)?.kept_fields().to_vec();
                (kept, run_type(inputs, &self.read, options.rules.moves, false))
            }
            Kind::Queries(files) => {
                (files.opened.kept_fields().to_vec(), queries::distance_type(files, options, false))
            }
        };
        let mut batch = Batch::default();
        batch
            .encode(Plan::new(options, None)?.in_units(self.read.units)?.with_type(distance_type).keeping(&kept)?)
            .map(|()| batch.table().clone())
    }

    /// Answers every question, and hands the results to `emit` in order, with the summary so far.
    ///
    /// `emit` is called at least once. [`SolveOptions::read`] must be the default, or what these were opened with.
    pub fn solve(
        self,
        options: &SolveOptions,
        mut emit: impl FnMut(&RecordBatch, &Summary) -> Result<(), Error> + Send,
    ) -> Result<Summary, Error> {
        self.run(options, None, |batch, summary| emit(batch.table(), summary))
    }

    /// As [`Self::solve`], but the results go to `writer`, and are encoded on every thread.
    ///
    /// ```
    /// use mazemill::pipeline::{Questions, SolveOptions};
    /// use mazemill::write::TableWriter;
    ///
    /// let (folder, options) = (tempfile::tempdir()?, SolveOptions::default());
    /// let mut writer = TableWriter::create(folder.path().join("results.parquet"))?;
    /// Questions::open(&["data/sample.txt".into()], None, &options.read)?.write(&options, &mut writer)?;
    /// writer.finish()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn write(self, options: &SolveOptions, writer: &mut TableWriter) -> Result<Summary, Error> {
        self.run(options, Some(writer.format()), |batch, _| writer.append(&batch.encoded))
    }

    pub(crate) fn run(
        self,
        options: &SolveOptions,
        format: Option<OutputFormat>,
        emit: impl FnMut(&Batch, &Summary) -> Result<(), Error> + Send,
    ) -> Result<Summary, Error> {
        let (plan, unset) = (Plan::new(options, format)?, ReadOptions::default());
        let agree = options.read == self.read || options.read == unset;
        match self.kind {
            Kind::Mazes(inputs) if agree => solve_mazes(&inputs, &self.read, plan, emit),
            Kind::Mazes(inputs) if self.read == unset => solve_mazes(&inputs, &options.read, plan, emit),
            Kind::Queries(files) if agree => queries::solve(*files, plan, emit),
            _ => Err(Error::usage("the inputs were opened with other read options; give the same ones to both calls")),
        }
    }

    /// The queries with these ids, each as its map with the query's ends. Files of mazes have none.
    pub(crate) fn pick_queries(self, ids: Range<u64>, context: &Context) -> Result<Vec<Record>, Error> {
        match self.kind {
            Kind::Mazes(_) => Ok(Vec::new()),
            Kind::Queries(files) => queries::pick(*files, ids, context),
        }
    }
}
