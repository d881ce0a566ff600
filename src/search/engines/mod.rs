//! The searches themselves. Each engine suits one kind of grid or question, and none chooses among the others.
//!
//! With 4 or 8 moves, most are the same bit-parallel BFS: a `rule` spreads the reached cells of a `bitboard` by one
//! step in a few vector operations.
//!
//! | Engine | For |
//! |---|---|
//! | `flood` | A grid that fits one bitboard |
//! | `sweep` | A larger grid, in windows that follow the front of the search |
//! | `lattice` | A corridor maze, which is first shrunk to a quarter |
//! | `corridors` | A maze without loops |
//! | `lanes` | A run of small open mazes, side by side in a vector |
//! | `jump` | Octile moves |
//! | `queue` | A whole field, a cell at a time |
//! | `runs` | Many fields of one grid |
//! | `relax` | Costs, and octile fields |
//! | `heap` | The same in long corridors |

mod bitboard;
pub mod corridors;
pub mod flood;
mod frame;
pub mod heap;
pub mod jump;
pub mod lanes;
pub mod lattice;
pub mod levels;
pub mod queue;
pub mod relax;
pub mod rule;
pub mod runs;
pub mod sweep;
pub mod task;
pub mod ways;
