//! Dividing a map at separators, which answers many queries for the price of a few searches.
//!
//! ```text
//!   . . . h . . .
//!   . s . h . . .     Every path from s to t crosses a hub, so their distance is the least d(s, h) + d(h, t).
//!   . . . h . t .
//! ```
//!
//! 1. In a connected region, find a small set of cells that splits it evenly (`cut`). These are its hubs.
//! 2. Find every cell's distance to a vector's worth of hubs at once, one in each lane (`table`).
//! 3. Lower every query in the region to its best way through a hub. Ends on one side may still be nearest that way.
//! 4. Remove the hubs, and go on in each part that still holds both ends of a query (`parts`).
//!
//! `divide` does this for one list and keeps nothing. `labels` keeps the distances of a matrix's points. `index` keeps
//! those of every cell, and `walk` reads paths from them. `tiles` answers one list on a large map, with tables that
//! leave out most of its cells.

mod cell_costs;
mod cut;
mod divide;
mod division;
mod graph;
mod index;
mod labels;
mod lane;
mod parts;
mod table;
mod tiles;
mod walk;

pub(super) use cell_costs::CellCosts;
pub(super) use divide::few_ends;
pub(super) use division::{Division, first_hubs, hubs, work};
pub(super) use index::Index;
pub(super) use labels::Labels;
pub(super) use tiles::Tiling;
