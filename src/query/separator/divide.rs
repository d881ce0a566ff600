//! The recursion from a whole map down to regions whose queries are all answered.

use std::collections::HashSet;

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
use crate::memory::ready_vec;
use crate::query::answers::Answers;
use crate::query::block::Block;
use crate::query::run::Run;
use crate::simd::InstructionSet;

/// A region's pairs, in lists that threads can take one each. They are sorted in place, all the way down.
type Pairs<'a, L> = Vec<&'a mut [Pair<L>]>;

/// So many pairs and a copy of them stay in the second cache while they are sorted.
const LIST_PAIRS: usize = 1 << 12;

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

    /// How many times the map must be divided for `block`.
    pub(in crate::query) fn shares(self, block: &Block) -> u64 {
        block.lists.len().div_ceil(self.lists_per_share(block)) as u64
    }

    fn lists_per_share(self, block: &Block) -> usize {
        (self.spare_bytes / (Self::QUERY_BYTES * block.longest_list().max(1) as u64)).max(1) as usize
    }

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
        let per_share = self.lists_per_share(block);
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
        let count = lists.iter().map(|list| list.len()).sum();
        let mut pairs = ready_vec(count);
        pairs.par_extend(rayon::iter::repeat_n(Pair { ends: [NOWHERE; 2], id: 0, best: L::FAR }, count));
        let mut rest = &mut pairs[..];
        let places = Vec::from_iter(lists.iter().filter_map(|list| rest.split_off_mut(..list.len())));
        (places, lists, starts).into_par_iter().for_each(|(pairs, list, &start)| {
            for ((pair, &query), id) in pairs.iter_mut().zip(*list).zip(start..) {
                let ends = graph.numbers.ends(query);
                if ends[0] == NOWHERE || ends[1] == NOWHERE {
                    self.answers.set(id, Answer::<Distance>::Blocked);
                } else if ends[0] == ends[1] {
                    self.answers.set(id, Answer::Found(Distance::default()));
                } else {
                    (pair.ends, pair.id) = (ends, id as u32);
                }
            }
        });
        // A pair that no component holds has its answer already, or else has no path.
        self.descend(&graph.components, pairs.chunks_mut(LIST_PAIRS).collect(), |_| ())
    }

    /// Gives `finish` the pairs that no part holds, and goes on in each part that holds any.
    fn descend(&self, parts: &Parts<K>, pairs: Pairs<L>, finish: impl Fn(&[Pair<L>]) + Sync) -> Result<(), Error> {
        let count: usize = pairs.iter().map(|list| list.len()).sum();
        let sorted = pairs.into_par_iter().flat_map_iter(|list| {
            let (rest, sorted) = parts.sort(list);
            finish(rest);
            sorted
        });
        let mut sorted: Sorted<L> = sorted.collect();
        self.run.advance(count - sorted.iter().map(|list| list.1.len()).sum::<usize>())?;
        sorted.sort_by_key(|list| list.0);
        let by_part: Vec<_> = sorted.chunk_by_mut(|a, b| a.0 == b.0).collect();
        by_part.into_par_iter().with_max_len(1).try_for_each(|lists| {
            /// Shorter lists than this are joined.
            const LEAST_MEAN: usize = 128;
            let region = parts.region(lists[0].0 as usize);
            let pairs = Vec::from_iter(lists.iter_mut().map(|list| &mut *list.1));
            match pairs.len() > 1 && pairs.iter().map(|list| list.len()).sum::<usize>() < LEAST_MEAN * pairs.len() {
                true => self.divide(region, pairs.concat().chunks_mut(LIST_PAIRS).collect()),
                false => self.divide(region, pairs),
            }
        })
    }

    fn divide(&self, region: Region<K>, mut pairs: Pairs<L>) -> Result<(), Error> {
        // Where the queries have few sources or few targets, those serve as hubs and nothing is left to divide.
        let ends = |most: usize| few_ends(pairs.iter().flat_map(|list| list.iter()).map(|pair| pair.ends), most);
        let (hubs, is_last) = ends(L::PER_VECTOR).map(|ends| (ends, true)).unwrap_or_else(|| {
            let separator = cut::separator(region, L::PER_VECTOR);
            ends(separator.len() + L::PER_VECTOR).map_or((separator, false), |ends| (ends, true))
        });
        if is_last {
            self.lower(region, &hubs, &mut pairs)?;
            pairs.iter().for_each(|list| self.finish(list));
            return self.run.advance(pairs.iter().map(|list| list.len()).sum());
        }
        let (lowered, parts) =
            rayon::join(|| self.lower(region, &hubs, &mut pairs), || Parts::new(region.links, region.points, &hubs));
        lowered?;
        self.descend(&parts, pairs, |list| self.finish(list))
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

    /// Gives the pairs their answers.
    fn finish(&self, pairs: &[Pair<L>]) {
        for &Pair { id, best, .. } in pairs {
            let cost = match self.filler.cell_costs {
                None => self.costs.distance(best).map(Cost::Steps),
                Some(cell_costs) => Some(cell_costs.of_query(self.block.get(id as usize), best.into())),
            };
            self.answers.set(id as usize, Answer::<Cost>::from(cost));
        }
    }
}
