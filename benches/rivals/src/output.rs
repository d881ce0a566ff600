//! Answers in the forms that mazemill writes.

use std::io::Write;

use rayon::prelude::*;

use crate::grid::{Moves, STRAIGHT};

/// Output in pieces, so that many threads can make it.
pub type Chunks = Vec<Vec<u8>>;

/// A CSV of `id,distance`.
pub fn distances(distances: &[Option<usize>], moves: Moves) -> Chunks {
    csv("id,distance", distances, |out, id, &distance| push_distance(out, id, distance, moves))
}

/// A header, then a line for each item, whose fields `row` writes.
pub fn csv<T: Sync>(header: &str, items: &[T], row: impl Fn(&mut Vec<u8>, usize, &T) + Sync) -> Chunks {
    const JOB_ROWS: usize = 1 << 12;
    let rows = items.par_chunks(JOB_ROWS).enumerate().map(|(job, items)| {
        let mut out = Vec::new();
        for (index, item) in items.iter().enumerate() {
            row(&mut out, job * JOB_ROWS + index, item);
            out.push(b'\n');
        }
        out
    });
    rayon::iter::once(format!("{header}\n").into_bytes()).chain(rows).collect()
}

/// Appends the fields `id,distance`.
pub fn push_distance(out: &mut Vec<u8>, id: usize, distance: Option<usize>, moves: Moves) {
    let mut digits = itoa::Buffer::new();
    out.extend(digits.format(id).bytes());
    out.push(b',');
    match distance {
        None => out.extend(b"-1"),
        Some(cost) if moves == Moves::Octile => {
            write!(out, "{:.4}", cost as f64 / STRAIGHT as f64).expect("a vector takes any bytes");
        }
        Some(steps) => out.extend(digits.format(steps).bytes()),
    }
}

/// The first 128 bytes of an `.npy` of a square matrix, whose items have the numpy type `dtype`.
pub fn npy_header(dtype: &str, side: usize) -> Vec<u8> {
    let fields = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({side}, {side})}}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{fields:117}\n").as_bytes()].concat()
}
