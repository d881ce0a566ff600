//! The recursion from a whole map down to regions whose queries are all answered.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::cell_costs::CellCosts;
use super::cut;
use super::division::{Division, with_lanes};
use super::graph::NOWHERE;
use super::lane::{Lane, StepCosts};
use super::parts::{MapGraph, Pair, Parts, Region, Sorted};
use super::table::TableFiller;
use crate::error::Error;
use crate::grid::{Answer, Cost, Distance, Moves, Query};
use crate::query::answers::Answers;
use crate::query::block::Block;
use crate::query::run::Run;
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
    /// The memory that a query takes on its way down.
    pub const QUERY_BYTES: u64 = 32;

    /// Fills `answers` for the queries of `block`, as many of its lists at a time as fit in memory.
    pub(in crate::query) fn answer(self, block: &Block, answers: &Answers, run: &Run) -> Result<(), Error> {
        self.install(run, || match (CellCosts::of(self.grid, self.rules.moves), self.rules.moves) {
            (None, _) => with_lanes!(self, graph, costs => self.answer_in(&graph, costs, block, answers, run)),
            (Some(cell_costs), Moves::Four) => self.answer_with_costs::<4>(cell_costs, block, answers, run),
            (Some(cell_costs), _) => self.answer_with_costs::<8>(cell_costs, block, answers, run),
        })
    }

    fn answer_with_costs<const K: usize>(
        self,
        cell_costs: CellCosts,
        block: &Block,
        answers: &Answers,
        run: &Run,
    ) -> Result<(), Error> {
        let (graph, narrow) = (MapGraph::<K>::new(self.grid, self.rules.moves), StepCosts::<u32>::new(false));
        match narrow.hold(cell_costs.most_for(2 * graph.depth)) {
            true => self.answer_in(&graph, narrow, block, answers, run),
            false => self.answer_in(&graph, StepCosts::<u64>::new(false), block, answers, run),
        }
    }

    fn answer_in<L: Lane, const K: usize>(
        self,
        graph: &MapGraph<K>,
        costs: StepCosts<L>,
        block: &Block,
        answers: &Answers,
        run: &Run,
    ) -> Result<(), Error> {
        let per_share = (self.spare_bytes / (Self::QUERY_BYTES * block.longest_list() as u64)).max(1) as usize;
        let mut filler = TableFiller::new(self.rules, costs, run);
        filler.cell_costs = CellCosts::of(self.grid, self.rules.moves);
        let divider = Divider { set: self.rules.instruction_set, costs, filler, block, answers, run };
        let mut shares = block.lists.chunks(per_share).zip(block.starts.chunks(per_share));
        shares.try_for_each(|(lists, starts)| divider.answer(graph, lists, starts))
    }
}

struct Divider<'a, L, const K: usize> {
    set: InstructionSet,
    costs: StepCosts<L>,
    filler: TableFiller<'a, L, K>,
    block: &'a Block<'a>,
    answers: &'a Answers,
    run: &'a Run<'a>,
}

impl<L: Lane, const K: usize> Divider<'_, L, K> {
    /// `starts` has the number of each list's first query.
    fn answer(&self, graph: &MapGraph<K>, lists: &[&[Query]], starts: &[usize]) -> Result<(), Error> {
        let sorted = lists.par_iter().zip(starts).flat_map_iter(|(list, &start)| {
            let pairs = (start as u32..(start + list.len()) as u32).zip(*list).map(|(id, query)| {
                let mut ends = [graph.numbers.get(query.source), graph.numbers.get(query.target)];
                if ends[0] == NOWHERE || ends[1] == NOWHERE {
                    self.answers.set(id as usize, Answer::<Distance>::Blocked);
                } else if ends[0] == ends[1] {
                    self.answers.set(id as usize, Answer::Found(Distance::default()));
                    ends = [NOWHERE; 2];
                }
                Pair { ends, id, best: L::FAR }
            });
            graph.components.sort(pairs).1
        });
        let sorted: Sorted<L> = sorted.collect();
        let queries: usize = lists.iter().map(|list| list.len()).sum();
        self.run.advance(queries - sorted.iter().map(|list| list.1.len()).sum::<usize>())?;
        self.descend(&graph.components, sorted)
    }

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
            return self.run.advance(pairs.iter().map(|pairs| self.finish(pairs)).sum());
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
        self.run.advance(finished.into_inner())?;
        self.descend(&parts, sorted)
    }

    /// Fills a table on each thread, then lowers the pairs by those, until the hubs are used up.
    fn lower(&self, region: Region<K>, hubs: &[u32], pairs: &mut Pairs<L>) -> Result<(), Error> {
        for groups in Vec::from_iter(L::groups(hubs)).chunks(rayon::current_num_threads()) {
            let fill = |hubs: &&[u32]| self.filler.fill(region, hubs);
            let tables: Vec<_> = groups.par_iter().map(fill).collect::<Result<_, _>>()?;
            pairs.par_iter_mut().for_each(|pairs| tables.iter().for_each(|table| table.lower(self.set, pairs)));
            tables.into_iter().for_each(|table| self.filler.give_back(table));
        }
        Ok(())
    }

    /// Gives the pairs their answers, and returns how many they are.
    fn finish(&self, pairs: &[Pair<L>]) -> usize {
        for &Pair { id, best, .. } in pairs {
            let cost = match self.filler.cell_costs {
                None => self.costs.distance(best).map(Cost::Steps),
                Some(cell_costs) => Some(cell_costs.of_query(self.block.get(id as usize), best.into())),
            };
            self.answers.set(id as usize, Answer::<Cost>::from(cost));
        }
        pairs.len()
    }
}
