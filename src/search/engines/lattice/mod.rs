//! Corridor mazes, shrunk to their rooms.
//!
//! In a lattice maze every other cell of every other row is a post. The cells diagonal to posts are rooms, and the
//! rest are doors, each between two rooms. A search from room to room has a quarter of the cells and half the levels.
//!
//! ```text
//!   + d + d +
//!   d R d R d     + post   R room   d door
//!   + d + d +
//! ```

mod ends;
mod field;
mod shrink;
mod small;

pub use ends::Ends;
pub use shrink::Lattice;
