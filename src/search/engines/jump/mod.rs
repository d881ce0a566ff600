//! The engine for octile moves: jump point search (Harabor and Grastien), with bit scans.
//!
//! Most shortest paths have many twins that take the same steps in another order. Among those, only the one that takes
//! its diagonals first is searched. It bends only at the corners of walls, so A* runs on those corners alone.

mod map;
mod nodes;
mod search;

pub use map::JumpMap;
pub use search::{JumpSearch, Wanted};
