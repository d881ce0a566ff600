//! Cutting a block of queries into parts, each with no more mazes than the window holds.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::parsed::Parsed;
use super::window::Window;
use crate::error::Error;

/// A part may be shorter than one job, so it is cut into pieces of this many rows for the threads to share.
const PIECE_ROWS: usize = 1 << 11;

/// Some rows of a job.
pub(super) type Piece = (Arc<Parsed>, Range<usize>);

/// What is left of a block.
pub(super) struct Parts(VecDeque<Piece>);

impl Parts {
    pub fn of(jobs: impl Iterator<Item = Parsed>) -> Self {
        Self(jobs.map(|job| (job.wanted.clone(), Arc::new(job))).map(|(rows, job)| (job, rows)).collect())
    }

    /// Moves the window to the next row's maze, and takes rows for as long as it covers theirs.
    pub fn next(&mut self, window: &mut Window) -> Result<Option<Vec<Piece>>, Error> {
        if self.0.is_empty() {
            return Ok(None);
        }
        if !window.holds_all()
            && let Some((_, id)) = self.0.iter().find_map(|(job, rows)| job.mazes(rows.clone()).next())
        {
            window.move_to(id)?;
        }
        if window.holds_all() {
            return Ok(Some(self.0.drain(..).collect()));
        }
        let mut part = Vec::new();
        while let Some((job, rows)) = self.0.pop_front() {
            let most = rows.end.min(rows.start + PIECE_ROWS);
            let outside = job.mazes(rows.start..most).find(|&(_, id)| !window.covers(id));
            let end = outside.map_or(most, |(row, _)| row);
            if end < rows.end {
                self.0.push_front((Arc::clone(&job), end..rows.end));
            }
            // A job with no wanted rows still counts as progress.
            if end > rows.start || rows.is_empty() {
                part.push((job, rows.start..end));
            }
            if outside.is_some() {
                break;
            }
        }
        Ok(Some(part))
    }
}
