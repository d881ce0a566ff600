//! Picking mazes out of inputs by id.
