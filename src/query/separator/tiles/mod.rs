//! Dividing a large map by way of a much smaller graph, which takes less time and far less memory.
//!
//! 1. Cut the map into tiles, along seams that have few open cells (`seams`). Those cells are the graph's nodes.
//! 2. In each tile, give every node and every end of a query an edge to the nodes around it (`tile`).
//! 3. Halve the tiles at a seam, again and again, with the nodes of that seam as hubs (`regions`). Their tables have a
//!    row for each node and not for each cell (`skeleton`).

mod regions;
mod seams;
mod skeleton;
mod tile;
mod tiling;

pub use tiling::Tiling;
