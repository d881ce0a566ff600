//! The layout of Neural A*: for each of three splits, the maps, the goals, one-hot policies and negated distances.

use std::path::Path;

use arrow_array::{ArrayRef, RecordBatch};

use super::format::{Capacity, MazeFormat};
use super::store::{FilePlan, SplitPlan, Store};
use crate::dataset::{Label, Planes, Sample, Schema, Splits};
use crate::error::{Error, Message, message};
use crate::grid::Direction::{self, Down, DownLeft, DownRight, Left, Right, Up, UpLeft, UpRight};
use crate::grid::{Corners, Grid, Moves, Point};
use crate::table::{Mazes, NamedArray, flat_values, shaped, table_of};
use crate::write::TableFormat;

const SPLITS: [&str; 3] = ["train", "valid", "test"];
const ACTIONS: [Direction; 8] = [Up, Right, Left, Down, UpRight, UpLeft, DownRight, DownLeft];

#[derive(Default)]
pub struct NeuralAstar {
    /// For each of the user's splits, its place in [`SPLITS`].
    places: Vec<usize>,
}

impl NeuralAstar {
    pub fn new(splits: &Splits) -> Result<Self, Error> {
        let places = SplitPlan::each_of(splits, &[]).map(|split| split.place_among(&SPLITS));
        places.collect::<Result<_, _>>().map(|places| Self { places })
    }
}

impl MazeFormat for NeuralAstar {
    fn name(&self) -> Message {
        message! { [Layout = "neural-astar"] }
    }

    fn capacity(&self) -> Capacity {
        Capacity { any_ends: true, ..Capacity::default() }
    }

    fn adapt(&self, schema: &mut Schema) -> Result<(), Message> {
        if schema.moves != Moves::Eight(Corners::Cut) {
            return Err(message! { "is for 8 moves with cut corners; leave out " [Moves] " and " [Corners] });
        }
        (schema.labels, schema.planes) = (vec![Label::Field, Label::Policy], Planes::Padded);
        Ok(())
    }

    fn misfit(&self, Sample { maze, .. }: &Sample) -> Option<Message> {
        let in_pocket = maze.targets.iter().any(|&goal| is_in_pocket(&maze.grid, goal));
        in_pocket
            .then(|| message! { "a goal on a wall or in a small pocket, which its loader fails on; give " [Target] })
    }

    fn stores(&self, path: Option<&Path>, splits: &[SplitPlan], schema: &Schema) -> Result<Vec<Store>, Error> {
        let every_array = (0..SPLITS.len()).map(|place| Mazes::none(schema, 0, |none| numbered_arrays(none, place)));
        let start = table_of(every_array.collect::<Result<Vec<_>, _>>()?.into_iter().flatten());
        let first_count = self.places.iter().position(|&place| place == 0).map_or(0, |split| splits[split].count);
        let file = FilePlan::new(path.map(Path::to_owned), TableFormat::Npz, first_count);
        Ok(vec![Store::file(file.starting_with([start]))])
    }

    fn is_store(&self, _: &Path, _: &Path, _: &Schema) -> bool {
        false
    }

    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error> {
        Ok(vec![table_of(numbered_arrays(mazes, self.places[mazes.split])?)])
    }

    fn in_memory(&self, mazes: &mut Mazes) -> Result<RecordBatch, Error> {
        let arrays = arrays(mazes)?;
        mazes.table_after(["maps", "goals", "policies", "distances"].into_iter().zip(arrays))
    }
}

/// Whether `goal` can be reached from few cells, and from under half of the open ones.
///
/// The loader draws a start from a band of 15% of the goal's distances. With fewer than 8, that band may hold none.
fn is_in_pocket(grid: &Grid, goal: Point) -> bool {
    const ENOUGH: usize = 8;
    let (mut cells, mut count, mut next) = ([goal; ENOUGH], usize::from(grid.is_open(goal)), 0);
    while next < count {
        for cell in ACTIONS.map(|action| cells[next].step(action)) {
            if count < ENOUGH && grid.is_open(cell) && !cells[..count].contains(&cell) {
                cells[count] = cell;
                count += 1;
            }
        }
        next += 1;
    }
    count < ENOUGH && 2 * count < grid.open_cells()
}

/// The four arrays of the split at `place`.
fn numbered_arrays(mazes: &mut Mazes, place: usize) -> Result<Vec<NamedArray>, Error> {
    let (arrays, named) = (arrays(mazes)?, |(index, array)| NamedArray::new(format!("arr_{index}"), array));
    Ok((place * arrays.len()..).zip(arrays).map(named).collect())
}

fn arrays(mazes: &mut Mazes) -> Result<[ArrayRef; 4], Error> {
    let (table, [rows, cols]) = (mazes.table()?, mazes.schema.frame.map(|side| side as usize));
    let (mut goals, mut policies, area) = (mazes.memory.vec(), mazes.memory.vec(), rows * cols);
    goals.resize(mazes.samples.len() * area, 0);
    for (sample, goal) in mazes.samples.iter().zip(goals.chunks_exact_mut(area)) {
        sample.mark_ends(goal, cols, [0, 1]);
    }
    let preference = mazes.labeller.rules().preference;
    let bit = |direction: Direction| 1 << direction.index();
    for policy in flat_values::<u8>(&table, "policy").chunks_exact(area) {
        for action in ACTIONS {
            // An action is taken where it is optimal and no more preferred one is.
            let better: u8 = preference.order()[..preference.rank(action)].iter().map(|&other| bit(other)).sum();
            let own: u8 = bit(action);
            policies.extend(policy.iter().map(|moves| u8::from(moves & (better | own) == own)));
        }
    }
    let (mut distances, unreachable) = (mazes.memory.vec::<i32>(), -(area as i64) as i32);
    let negated = |&steps: &i32| if steps < 0 { unreachable } else { -steps };
    distances.extend(flat_values(&table, "field").iter().map(negated));
    Ok([
        table["grid"].clone(),
        shaped(mazes.memory.numbers(goals), &[1, rows, cols]),
        shaped(mazes.memory.numbers(policies), &[ACTIONS.len(), 1, rows, cols]),
        shaped(mazes.memory.numbers(distances), &[1, rows, cols]),
    ])
}
