//! What every form of dataset must say about itself, and what several of them share.

use std::path::Path;

use arrow_array::RecordBatch;

use super::options::LayoutOptions;
use super::store::{SplitPlan, Store, is_split_file};
use crate::dataset::{Label, Planes, Recipe, Sample, Schema};
use crate::error::{Error, Message, Setting, message};
use crate::grid::Moves;
use crate::table::Mazes;
use crate::write::{OutputFormat, TableFormat};

pub(super) const WRITE_A_TABLE: &str = "write .npz, .parquet, .jsonl or .csv";

/// A form of dataset.
pub(crate) trait MazeFormat: Sync {
    /// What messages call it.
    fn name(&self) -> Message;

    fn capacity(&self) -> Capacity;

    /// Those of the [`LayoutOptions`] that shape it.
    fn settings(&self) -> &'static [Setting] {
        &[]
    }

    /// Sets the columns that [`Self::tables`] reads, or says what this format needs. The words follow its name.
    fn adapt(&self, _schema: &mut Schema) -> Result<(), Message> {
        Ok(())
    }

    /// Says what this format needs, if it cannot hold every maze that `recipe` may give.
    fn check_recipe(&self, _recipe: &Recipe) -> Result<(), Message> {
        Ok(())
    }

    /// What it cannot hold of `sample`, beyond what its capacity says.
    fn misfit(&self, _sample: &Sample) -> Option<Message> {
        None
    }

    /// The files to write: a store for each split, or one for all of them.
    fn stores(&self, path: Option<&Path>, splits: &[SplitPlan], schema: &Schema) -> Result<Vec<Store>, Error>;

    /// Whether `path`, which lies beside its stores, is a store that another run has left. `root` names the dataset.
    fn is_store(&self, path: &Path, root: &Path, _schema: &Schema) -> bool {
        is_split_file(path, root)
    }

    /// The rows to add to the first files of a store. For a [whole folder](Shape::WholeFolder), a last table has the
    /// `name` and the `bytes` of a new file in each row.
    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error>;

    /// The one table that stands for those, if the mazes are not written.
    fn in_memory(&self, mazes: &mut Mazes) -> Result<RecordBatch, Error> {
        Ok(self.tables(mazes)?.swap_remove(0))
    }
}

/// What a format can hold.
#[derive(Clone, Copy, Default)]
pub(crate) struct Capacity {
    /// Distances and any labels.
    pub labels: bool,
    pub costs: bool,
    pub walls_between: bool,
    pub several_targets: bool,
    /// Only mazes that have a source and a target.
    pub needs_ends: bool,
    /// Ends that lie on a wall or on each other, which marks in the grid cannot show.
    pub any_ends: bool,
    /// Mazes whose count, sizes and names are not known before the first is written.
    pub unplanned: bool,
    /// Names, which the reader may mistake for something else.
    pub ambiguous_names: bool,
}

impl Capacity {
    /// That of a table whose rows each set a task: a maze with marks for its two ends, and its answer.
    pub fn of_tasks(format: OutputFormat) -> Self {
        Self { labels: true, needs_ends: true, unplanned: format.table() == TableFormat::Jsonl, ..Self::default() }
    }
}

impl dyn MazeFormat + '_ {
    /// Fails if one of `options` would have no effect.
    pub fn refuse_idle(&self, options: &LayoutOptions) -> Result<(), Error> {
        let is_idle =
            |(setting, value): &(Setting, Option<String>)| value.is_some() && !self.settings().contains(setting);
        options.settings().into_iter().find(is_idle).map_or(Ok(()), |(idle, _)| {
            let layout = if LayoutOptions::FOR_PROMPTS.contains(&idle) { "prompts" } else { "images" };
            Err(Error::Usage(message! { (idle) " is for " [Layout = layout] "; give that, or leave it out" }))
        })
    }

    /// Fails if this format has no place for the labels or the costs of `schema`.
    pub fn check_capacity(&self, schema: &Schema) -> Result<(), Error> {
        let Capacity { labels, costs, .. } = self.capacity();
        let what = match () {
            () if !labels && !schema.labels.is_empty() => message! { [Labels] },
            () if !costs && schema.costs.is_some() => "the costs of cells".into(),
            () => return Ok(()),
        };
        Err(self.needs(message! { "has no place for " (what) "; {WRITE_A_TABLE}, with no layout" }))
    }

    /// Fits the user's `schema` to this format, or says why it cannot be.
    pub fn fit(&self, schema: &mut Schema) -> Result<(), Error> {
        self.check_capacity(schema)?;
        schema.planes = Planes::Flat;
        self.adapt(schema).map_err(|words| self.needs(words))
    }

    pub fn needs(&self, words: Message) -> Error {
        Error::Usage(message! { (self.name()) " " (words) })
    }

    /// Why this format cannot hold `sample` as it is, if it cannot.
    pub fn refusal(&self, sample: &Sample) -> Option<Message> {
        let (maze, Capacity { several_targets, any_ends, .. }) = (&sample.maze, self.capacity());
        let what = if !several_targets && maze.targets.len() > 1 {
            message! { "several targets; choose one with " [Target] ", or write .txt, .jsonl or .csv" }
        } else if maze.grid.lattice().is_some() && !self.capacity().walls_between {
            message!("walls between cells; write .txt, .jsonl or .parquet")
        } else if maze.grid.lattice().is_some_and(|lattice| !lattice.has_level_wall()) {
            message!("a drawing with no wall above or below any cell; give it a border")
        } else if !any_ends && sample.source().iter().chain(&maze.targets).any(|&end| !maze.grid.is_open(end)) {
            message!("a source or target that is on a wall; {WRITE_A_TABLE}")
        } else if !any_ends && maze.targets.contains(&maze.source) {
            message!("a source that is also the target; {WRITE_A_TABLE}")
        } else {
            self.misfit(sample)?
        };
        Some(message! { (self.name()) " cannot hold " (what) })
    }
}

/// The misfit of a format that has no place for names.
pub(super) fn nameless(sample: &Sample) -> Option<Message> {
    (!sample.name.is_empty()).then(|| message! { "this maze's name; give " [DropNames] ", or {WRITE_A_TABLE}" })
}

/// Fits `schema` to a layout that draws a path on squares of one size.
pub(super) fn squares_with_paths(schema: &mut Schema) -> Result<(), Message> {
    if schema.frame[0] != schema.frame[1] || schema.has_sizes || schema.frame[0] < 3 {
        return Err("needs square mazes of one size, 3x3 or more".into());
    }
    (schema.labels, schema.planes) = (vec![Label::Mask], Planes::Padded);
    Ok(())
}

/// Fails unless the moves are the only ones that a layout knows.
pub(super) fn four_moves(schema: &Schema) -> Result<(), Message> {
    if schema.moves == Moves::Four { Ok(()) } else { Err(message! { "is for 4 moves; leave out " [Moves] }) }
}
