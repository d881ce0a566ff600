//! Mazes and their labels, in each format.
