//! The recursion from a whole map down to regions whose queries are all answered.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::cut;
use super::division::Division;
use super::graph::{NOWHERE, Whole};
use super::lane::{Lane, StepCosts};
use super::parts::{Pair, Parts, Region, Sorted};
use super::table::HubTable;
use crate::error::Error;
use crate::grid::{Answer, Distance, Grid, Moves};
use crate::query::answers::Answers;
use crate::query::block::Block;
use crate::query::run::Run;
use crate::search::Rules;
use crate::simd::InstructionSet;

/// A region's pairs, in lists that threads can take one each.
type Pairs<L> = Vec<Vec<Pair<L>>>;

/// The distinct sources or the distinct targets, whichever are fewer, if there are at most `most`.
pub fn few_ends<T: Copy + Ord + std::hash::Hash>(
    pairs: impl Iterator<Item = [T; 2]> + Clone,
    most: usize,
) -> Option<Vec<T>> {
    let distinct = |side: usize| {
        let (mut seen, mut last) = (HashSet::new(), None);
        for end in pairs.clone().map(|ends| ends[side]) {
            if last.replace(end) != Some(end) && seen.insert(end) && seen.len() > most {
                return None;
            }
        }
        Some(seen)
    };
    let mut ends = Vec::from_iter([0, 1].into_iter().filter_map(distinct).min_by_key(HashSet::len)?);
    ends.sort_unstable();
    Some(ends)
}

impl Division<'_> {
    /// Fills `answers` for the queries of `block`.
    pub(in crate::query) fn answer(self, block: &Block, answers: &Answers, run: &Run) -> Result<(), Error> {
        let Rules { moves, instruction_set: set, .. } = self.rules;
        let job = Job { set, moves, block, answers, run, finished: AtomicUsize::new(0) };
        run.context.for_jobs(self.threads).install(|| match moves {
            Moves::Four => job.narrow_then_wide::<u16, 4>(self.grid),
            Moves::Eight(_) => job.narrow_then_wide::<u16, 8>(self.grid),
            Moves::Octile(_) => job.narrow_then_wide::<u32, 8>(self.grid),
        })?;
        run.advance(block.len - job.finished.into_inner())
    }
}

struct Job<'a> {
    set: InstructionSet,
    moves: Moves,
    block: &'a Block<'a>,
    answers: &'a Answers,
    run: &'a Run<'a>,
    /// How many queries have been reported as done.
    finished: AtomicUsize,
}

impl Job<'_> {
    /// Lanes never overflow: they stop at a top that stands for any longer distance. A cost below the top is therefore
    /// exact, and the queries that reach it are run again in 64-bit lanes.
    fn narrow_then_wide<L: Lane, const K: usize>(&self, grid: &Grid) -> Result<(), Error> {
        let whole = Whole::<K>::new(grid, self.moves);
        let components = Parts::new(&whole.links, &whole.points, &[]);
        let depth = (1..components.len()).map(|part| components.region(part).level_ends.len()).max().unwrap_or(0);
        if !StepCosts::<L>::new(self.moves.is_octile()).hold(depth) {
            return self.run::<u64, K>(&whole, &components, None).map(drop);
        }
        let too_long = self.run::<L, K>(&whole, &components, None)?;
        if !too_long.is_empty() {
            self.run::<u64, K>(&whole, &components, Some(&too_long))?;
        }
        Ok(())
    }

    /// Answers all the queries, or `only` those with some sorted ids. Returns those that are too long for the lanes.
    fn run<L: Lane, const K: usize>(
        &self,
        whole: &Whole<K>,
        components: &Parts<K>,
        only: Option<&[u32]>,
    ) -> Result<Vec<u32>, Error> {
        let sorted = self.block.lists.par_iter().zip(&self.block.starts).flat_map_iter(|(list, &start)| {
            let pairs = (start as u32..(start + list.len()) as u32).zip(*list).map(|(id, query)| {
                let mut ends = [whole.number(query.source), whole.number(query.target)];
                if ends[0] == NOWHERE || ends[1] == NOWHERE {
                    self.answers.set(id as usize, Answer::Blocked);
                } else if ends[0] == ends[1] {
                    self.answers.set(id as usize, Answer::Found(Distance::default()));
                }
                if ends[0] == ends[1] || only.is_some_and(|ids| ids.binary_search(&id).is_err()) {
                    ends = [NOWHERE; 2];
                }
                Pair { ends, id, best: L::FAR }
            });
            components.sort(pairs).1
        });
        let costs = StepCosts::new(self.moves.is_octile());
        let divider = Divider { job: self, costs, spare_tables: Mutex::default(), too_long: Mutex::default() };
        divider.descend(components, sorted.collect())?;
        let mut too_long = divider.too_long.into_inner().unwrap_or_else(PoisonError::into_inner);
        too_long.sort_unstable();
        Ok(too_long)
    }
}

struct Divider<'a, L, const K: usize> {
    job: &'a Job<'a>,
    costs: StepCosts<L>,
    spare_tables: Mutex<Vec<HubTable<K>>>,
    too_long: Mutex<Vec<u32>>,
}

impl<L: Lane, const K: usize> Divider<'_, L, K> {
    /// Goes on in each part that holds a pair.
    fn descend(&self, parts: &Parts<K>, mut sorted: Sorted<L>) -> Result<(), Error> {
        sorted.sort_by_key(|list| list.0);
        let by_part: Vec<_> = sorted.chunk_by_mut(|a, b| a.0 == b.0).collect();
        by_part.into_par_iter().with_max_len(1).try_for_each(|lists| {
            self.divide(
                parts.region(lists[0].0 as usize),
                lists.iter_mut().map(|list| std::mem::take(&mut list.1)).collect(),
            )
        })
    }

    fn divide(&self, region: Region<K>, mut pairs: Pairs<L>) -> Result<(), Error> {
        // Where the queries have few sources or few targets, those serve as hubs and nothing is left to divide.
        let ends = |most: usize| few_ends(pairs.iter().flatten().map(|pair| pair.ends), most);
        let (hubs, is_last) = ends(L::PER_VECTOR).map(|ends| (ends, true)).unwrap_or_else(|| {
            let separator = cut::separator(region, L::PER_VECTOR);
            ends(separator.len() + L::PER_VECTOR).map_or((separator, false), |ends| (ends, true))
        });
        if is_last {
            self.lower(region, &hubs, &mut pairs)?;
            return self.advance(pairs.iter().map(|pairs| self.finish(pairs)).sum());
        }
        let (lowered, parts) =
            rayon::join(|| self.lower(region, &hubs, &mut pairs), || Parts::new(region.links, region.points, &hubs));
        lowered?;
        let finished = AtomicUsize::new(0);
        let sorted = pairs.into_par_iter().flat_map_iter(|pairs| {
            let (split_up, sorted) = parts.sort(pairs.into_iter());
            finished.fetch_add(self.finish(&split_up), Relaxed);
            sorted
        });
        let sorted = sorted.collect();
        self.advance(finished.into_inner())?;
        self.descend(&parts, sorted)
    }

    /// Fills a table on each thread, then lowers the pairs by those, until the hubs are used up.
    fn lower(&self, region: Region<K>, hubs: &[u32], pairs: &mut Pairs<L>) -> Result<(), Error> {
        let (set, spare) = (self.job.set, || self.spare_tables.lock().unwrap_or_else(PoisonError::into_inner));
        let per_table = hubs.len().div_ceil(hubs.len().div_ceil(L::PER_VECTOR));
        for hubs in hubs.chunks(per_table * rayon::current_num_threads()) {
            self.job.run.advance(0)?;
            let fill = |hubs: &[u32]| {
                let mut table = spare().pop().unwrap_or_default();
                table.fill(set, region.links, hubs, self.costs);
                table
            };
            let tables: Vec<_> = hubs.par_chunks(per_table).map(fill).collect();
            pairs.par_iter_mut().for_each(|pairs| tables.iter().for_each(|table| table.lower(set, pairs)));
            spare().extend(tables);
        }
        Ok(())
    }

    /// Returns how many of the pairs were short enough for the lanes.
    fn finish(&self, pairs: &[Pair<L>]) -> usize {
        let mut finished = pairs.len();
        for pair in pairs {
            if let Some(distance) = self.costs.distance(pair.best) {
                self.job.answers.set(pair.id as usize, Answer::Found(distance));
            } else {
                self.too_long.lock().unwrap_or_else(PoisonError::into_inner).push(pair.id);
                finished -= 1;
            }
        }
        finished
    }

    fn advance(&self, queries: usize) -> Result<(), Error> {
        self.job.finished.fetch_add(queries, Relaxed);
        self.job.run.advance(queries)
    }
}
