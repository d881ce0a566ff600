//! Cutting the queries into blocks: as many as their map likes to take at once, with all their maps in memory.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::files::QueryFiles;
use super::maps::Maps;
use super::placed::{Parsed, Placed};
use crate::context::Context;
use crate::error::Error;
use crate::query::{LIST_QUERIES, Map};
use crate::read::queries::{MapChoice, QueryInput, QueryJob, USUAL_LINE_BYTES};
use crate::read::{Portion, ReadOptions, Shard, name_of};
use crate::search::Rules;

/// Rows of a job.
type Unplaced = (Arc<Parsed>, Range<usize>);

/// Every method works on the current rayon pool.
pub(super) struct Blocks {
    input: QueryInput,
    name: String,
    table: ReadOptions,
    snap: Option<f64>,
    maps: Maps,
    /// How many queries to read at a time.
    pub size: usize,
    /// What has been read, and is in no block yet.
    waiting: VecDeque<Unplaced>,
    /// A job that was taken from the input, and belongs to the next block.
    next_job: Option<QueryJob>,
    next_id: u64,
    /// Whether the queries name no maze among several, and so take them in turn.
    in_turn: bool,
    is_last_shard: bool,
}

impl Blocks {
    pub fn open(
        files: QueryFiles,
        shard: Shard,
        first_id: u64,
        rules: Rules,
        context: &Context,
    ) -> Result<Self, Error> {
        /// For queries that name their own maps.
        const DEFAULT_SIZE: usize = 4 << 20;
        let maps = Maps::open(&files, rules, context)?;
        let input = if shard == Shard::WHOLE { files.opened } else { files.reopen(Portion::Of(shard))? };
        let name = name_of(&files.paths[0]);
        if maps.given.total() == Some(0) && !input.names_maps() {
            return Err(Error::usage(format!(
                "{name} names no map; give the map as the input, or - for standard input"
            )));
        }
        Ok(Self {
            input,
            name,
            table: files.table,
            snap: files.map_options.snap,
            size: maps.given.first_map().map_or(DEFAULT_SIZE, Map::block_queries),
            maps,
            waiting: VecDeque::new(),
            next_job: None,
            next_id: first_id,
            in_turn: false,
            is_last_shard: shard.index() + 1 == shard.count(),
        })
    }

    /// The first of the maps that are given.
    pub fn first_map(&self) -> Option<&Map> {
        self.maps.given.first_map()
    }

    /// The next block, or nothing at the end.
    pub fn next(&mut self) -> Result<Option<Vec<Placed>>, Error> {
        if self.waiting.is_empty() {
            self.maps.forget_named();
            self.read()?;
        }
        if self.waiting.is_empty() {
            self.maps.given.finish()?;
            return self.check_pairing(self.is_last_shard).map(|()| None);
        }
        let block = self.take_covered()?;
        self.check_pairing(false)?;
        let (maps, snap) = (&self.maps, self.snap);
        block.into_par_iter().map(|(parsed, rows)| Placed::new(&parsed, rows, maps, snap).map(Some)).collect()
    }

    fn read(&mut self) -> Result<(), Error> {
        /// These show how long a job is.
        const FIRST_JOBS: usize = 16;
        let (first_id, set, mut wanted) = (self.next_id, self.table.instruction_set, FIRST_JOBS);
        let are_several = self.maps.given.total().is_none_or(|mazes| mazes > 1);
        while wanted > 0 {
            let jobs = self.take_jobs(wanted)?;
            let is_last_round = jobs.len() < wanted;
            let parse = |job: QueryJob| {
                job.read(set).and_then(|rows| Ok((rows, job.kept()?))).map(|(rows, kept)| Parsed::new(job, rows, kept))
            };
            for mut parsed in jobs.into_par_iter().map(parse).collect::<Result<Vec<_>, _>>()? {
                let rows = parsed.len();
                (parsed.first_id, self.next_id) = (self.next_id, self.next_id + rows as u64);
                self.in_turn |= are_several && parsed.rows.has_valid_rows_on(&MapChoice::Unstated);
                self.waiting.push_back((Arc::new(parsed), 0..rows));
            }
            let rows = (self.next_id - first_id) as usize;
            let job_rows = rows.div_ceil(self.waiting.len().max(1)).max(LIST_QUERIES / 2);
            wanted = if is_last_round { 0 } else { self.size.saturating_sub(rows) / job_rows };
        }
        if self.in_turn {
            self.maps.given.only_forward();
        }
        Ok(())
    }

    /// Takes `count` jobs, or fewer if the block ends. Each file that names its maps starts a block, so that the maps
    /// of a folder of scenarios are not all in memory at once.
    fn take_jobs(&mut self, count: usize) -> Result<Vec<QueryJob>, Error> {
        let rows = self.table.job_bytes.map_or(LIST_QUERIES, |bytes| bytes.div_ceil(USUAL_LINE_BYTES));
        let mut jobs = Vec::new();
        while jobs.len() < count
            && let Some(job) = self.next_job.take().map_or_else(|| self.input.next_job(rows), |job| Ok(Some(job)))?
        {
            let last = jobs.last().or(self.waiting.back().map(|(parsed, _)| &parsed.job));
            if self.input.names_maps() && last.is_some_and(|last| last.input_path() != job.input_path()) {
                self.next_job = Some(job);
                break;
            }
            jobs.push(job);
        }
        Ok(jobs)
    }

    /// Moves the window to the next row's maze, and takes rows for as long as it covers theirs.
    fn take_covered(&mut self) -> Result<Vec<Unplaced>, Error> {
        /// The block may then be shorter than one job, so jobs are cut this short for the threads to share.
        const MOST_ROWS: usize = 1 << 11;
        let (window, mut block) = (&mut self.maps.given, Vec::new());
        if !window.holds_all()
            && let Some((_, id)) = self.waiting.iter().find_map(|(parsed, rows)| parsed.mazes(rows.clone()).next())
        {
            window.move_to(id)?;
        }
        if window.holds_all() {
            return Ok(self.waiting.drain(..).collect());
        }
        while let Some((parsed, rows)) = self.waiting.pop_front() {
            let most = rows.end.min(rows.start + MOST_ROWS);
            let outside = parsed.mazes(rows.start..most).find(|&(_, id)| !window.covers(id));
            let end = outside.map_or(most, |(row, _)| row);
            if end < rows.end {
                self.waiting.push_front((Arc::clone(&parsed), end..rows.end));
            }
            // A job with no rows still counts as progress.
            if end > rows.start || rows.is_empty() {
                block.push((parsed, rows.start..end));
            }
            if outside.is_some() {
                break;
            }
        }
        Ok(block)
    }

    /// Fails if the queries take the mazes in turn, and their numbers are known to differ.
    fn check_pairing(&self, has_ended: bool) -> Result<(), Error> {
        let Some(mazes) = self.maps.given.total().filter(|_| self.in_turn) else { return Ok(()) };
        let word = match self.next_id {
            queries if queries > mazes => "more",
            queries if queries < mazes && has_ended => "fewer",
            _ => return Ok(()),
        };
        let cause = format!("there are {word} queries than the {mazes} mazes; give one for each, or add a maze column");
        Err(Error::unusable(&self.name, cause))
    }
}
