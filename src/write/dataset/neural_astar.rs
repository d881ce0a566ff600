//! The layout of Neural A*: for each of three splits, the maps, the goals, one-hot policies and negated distances.

use super::archive::Member;
use super::npy;
use crate::dataset::{Columns, Sample};
use crate::grid::Direction::{self, Down, DownLeft, DownRight, Left, Right, Up, UpLeft, UpRight};
use crate::grid::Preference;

pub(super) const SPLITS: [&str; 3] = ["train", "valid", "test"];
pub(super) const ARRAYS_PER_SPLIT: usize = 4;

const ACTIONS: [Direction; 8] = [Up, Right, Left, Down, UpRight, UpLeft, DownRight, DownLeft];

pub(super) fn members(frame: [u32; 2], counts: [usize; 3]) -> Vec<Member> {
    let arrays = [(npy::U8, &[][..]), (npy::U8, &[1]), (npy::U8, &[ACTIONS.len(), 1]), (npy::I32, &[1])];
    let arrays = counts.into_iter().flat_map(|count| {
        arrays.map(|(dtype, inner)| (dtype, [&[count], inner, &frame.map(|side| side as usize)].concat()))
    });
    let member = |(index, (dtype, shape))| Member { name: format!("arr_{index}"), dtype: Some(dtype), shape };
    arrays.enumerate().map(member).collect()
}

pub(super) fn encode<'a>(
    [rows, cols]: [u32; 2],
    preference: Preference,
    samples: impl Iterator<Item = &'a Sample>,
    columns: &Columns,
    [maps, goals, policies, distances]: &mut [Vec<u8>; ARRAYS_PER_SPLIT],
) {
    let area = rows as usize * cols as usize;
    maps.extend_from_slice(&columns.grid);
    goals.resize(columns.grid.len(), 0);
    for (sample, goal) in samples.zip(goals.chunks_exact_mut(area)) {
        sample.mark_ends(goal, cols as usize, [0, 1]);
    }
    let bit = |direction: Direction| 1 << Preference::default().rank(direction);
    for policy in columns.policy.chunks_exact(area) {
        for action in ACTIONS {
            // An action is taken where it is optimal and no more preferred one is.
            let better: u8 = preference.order()[..preference.rank(action)].iter().map(|&other| bit(other)).sum();
            let own: u8 = bit(action);
            policies.extend(policy.iter().map(|moves| u8::from(moves & (better | own) == own)));
        }
    }
    let unreachable = -(area as i64) as i32;
    distances.resize(size_of_val(&columns.field[..]), 0);
    for (bytes, &steps) in distances.as_chunks_mut().0.iter_mut().zip(&columns.field) {
        *bytes = if steps < 0 { unreachable } else { -steps }.to_le_bytes();
    }
}
