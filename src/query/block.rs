//! Queries that are answered together.

use crate::grid::Query;

/// Queries are read, answered and written in lists of about this many, each the work of one thread.
pub(crate) const LIST_QUERIES: usize = 1 << 15;

/// Consecutive lists of queries, numbered as if they were one.
pub(super) struct Block<'a> {
    pub lists: &'a [&'a [Query]],
    /// The number of each list's first query.
    pub starts: Vec<usize>,
    pub len: usize,
}

impl<'a> Block<'a> {
    pub fn new(lists: &'a [&'a [Query]]) -> Self {
        let mut len = 0;
        let starts = lists.iter().map(|list| {
            len += list.len();
            len - list.len()
        });
        Self { lists, starts: starts.collect(), len }
    }

    pub fn queries(&self) -> impl Iterator<Item = Query> + Clone {
        self.lists.iter().copied().flatten().copied()
    }

    pub fn longest_list(&self) -> usize {
        self.lists.iter().map(|list| list.len()).max().unwrap_or(0)
    }

    /// How many queries take about `job_work`, if they all take `work`.
    pub fn queries_per_job(&self, work: u64, job_work: u64) -> usize {
        (job_work * self.len as u64 / work.max(1)).clamp(1, self.len as u64) as usize
    }

    /// The queries from this number on.
    pub fn queries_from(&self, number: usize) -> impl Iterator<Item = Query> {
        let list = self.starts.partition_point(|&start| start <= number) - 1;
        self.lists[list][number - self.starts[list]..]
            .iter()
            .chain(self.lists[list + 1..].iter().copied().flatten())
            .copied()
    }

    /// The number and the query at `turn` of a scattered order.
    pub fn scattered(&self, turn: usize) -> (usize, Query) {
        let number = scatter(turn, self.len);
        (number, self.get(number))
    }

    pub fn get(&self, number: usize) -> Query {
        self.queries_from(number).next().expect("the number is below the length")
    }
}

/// The item at `turn` of an order that visits each of `count` items once, and whose first few are a fair sample.
pub(super) fn scatter(turn: usize, count: usize) -> usize {
    /// A prime above any count.
    const STRIDE: u128 = 11_400_714_819_323_198_549;
    (turn as u128 * STRIDE % count as u128) as usize
}
