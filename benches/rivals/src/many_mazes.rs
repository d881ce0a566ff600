//! Solves a file of mazes: it is mapped, and cut into jobs for every core.

use std::fs::File;

use memchr::memmem::Finder;
use memmap2::Mmap;
use rayon::prelude::*;

use crate::grid::Moves;
use crate::output::{self, Chunks};
use crate::search::{Buffers, queue};

const JOB_BYTES: usize = 1 << 20;
/// What follows each maze's last cell.
const BLANK_LINE: &[u8] = b"\n\n";

pub fn distances(path: &str, moves: Moves, solve: fn(&mut Buffers, &[u8], Moves) -> Option<usize>) -> Chunks {
    output::distances(&solve_each(path, |buffers, text| solve(buffers, text, moves)), moves)
}

pub fn routes(path: &str, moves: Moves) -> Chunks {
    let routes = solve_each(path, |buffers, text| queue::route(buffers, text, moves));
    output::csv("id,distance,directions", &routes, |out, id, route| {
        output::push_distance(out, id, route.as_ref().map(Vec::len), moves);
        out.push(b',');
        out.extend(route.iter().flatten());
    })
}

fn solve_each<T: Send>(path: &str, solve: impl Fn(&mut Buffers, &[u8]) -> T + Sync) -> Vec<T> {
    // SAFETY: nothing changes an input while it is timed.
    let text = unsafe { Mmap::map(&File::open(path).expect("a readable file")) }.expect("a mappable file");
    let blank_line = Finder::new(BLANK_LINE);
    let solve_job = |buffers: &mut Buffers, job: &[u8]| {
        let mut start = 0;
        let solve_next = |end| solve(buffers, &job[std::mem::replace(&mut start, end + BLANK_LINE.len())..=end]);
        blank_line.find_iter(job).map(solve_next).collect::<Vec<_>>()
    };
    jobs(&text, &blank_line).into_par_iter().map_init(Buffers::default, solve_job).flatten_iter().collect()
}

/// Cuts `text` between mazes.
fn jobs<'a>(mut text: &'a [u8], blank_line: &Finder) -> Vec<&'a [u8]> {
    let mut jobs = Vec::new();
    while !text.is_empty() {
        let from = JOB_BYTES.min(text.len());
        let end = blank_line.find(&text[from..]).map_or(text.len(), |at| from + at + BLANK_LINE.len());
        jobs.push(&text[..end]);
        text = &text[end..];
    }
    jobs
}
