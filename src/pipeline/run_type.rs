//! The one type of number that holds all the distances of a run.
//!
//! Only whole costs leave it open: they give integers, unless another input has floats. So each file is looked at
//! before the run, and every shard comes to the same type. What cannot be looked at twice, such as a pipe, has its say
//! if it comes first.

use std::path::Path;

use crate::grid::{CostKind, DistanceType, Moves};
use crate::read::{Input, ReadOptions, Units, files_of};
use crate::stream;

/// The type for the mazes of `inputs`. With `is_read_whole`, a lone file is not opened, since its first job will tell.
/// An input that cannot be read is left for the run to report.
pub(super) fn run_type(
    inputs: &[impl AsRef<Path>],
    read: &ReadOptions,
    moves: Moves,
    is_read_whole: bool,
) -> DistanceType {
    if read.units == Units::Map {
        return DistanceType::Float64;
    }
    let if_whole = DistanceType::of(moves, read.costs.map(|rule| CostKind { rule, is_whole: true }));
    if if_whole != DistanceType::Int64 {
        return if_whole;
    }
    let files = Vec::from_iter(inputs.iter().flat_map(|input| files_of(input.as_ref())).flatten());
    let kind_of = |file: &Path| Input::open(file, read).ok()?.next_job().ok()??.cost_kind();
    let has_floats = |file: &Path| !stream::is_stream(file) && kind_of(file).is_some_and(|kind| !kind.is_whole);
    let is_lone = is_read_whole && files.len() == 1;
    if !is_lone && files.iter().any(|file| has_floats(file)) { DistanceType::Float64 } else { if_whole }
}
