//! The nouns of the problem: packed cells, points, move rules, mazes and answers.

mod answer;
mod between;
mod cells;
mod cost;
mod costs;
mod direction;
mod expand;
mod field;
mod length;
mod lists;
mod map_frame;
mod maze;
mod moves;
mod nearby;
mod path;
mod point;
mod record;
mod transpose;
mod weighted;

pub use answer::{Answer, Distance};
pub use cells::{Grid, TooLarge};
pub use cost::{Cost, CostKind, CostRule, DistanceType};
pub use costs::{BadCosts, CostCells, Costs};
pub(crate) use costs::{CellCost, with_cells};
pub use direction::{Direction, Preference};
pub(crate) use expand::push_cells;
pub use field::Field;
pub(crate) use field::closer_steps;
pub use length::Length;
pub use lists::Lists;
pub use map_frame::{MapFrame, OffMap, Position};
pub use maze::{Maze, Query};
pub use moves::{Corners, MoveKind, Moves};
pub use path::{Path, Paths};
pub use point::Point;
pub use record::{Expected, Record};
