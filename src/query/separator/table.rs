//! Every cell's distance to a few hubs, one hub in each lane of a vector.

use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::cell_costs::CellCosts;
use super::graph::{Links, Renumbering};
use super::lane::{Lane, StepCosts};
use super::parts::{Pair, Region};
use crate::error::Error;
use crate::memory::make_room;
use crate::query::run::Run;
use crate::search::Rules;
use crate::simd::{InstructionSet, Line, prefetch, with_simd};

/// The 128-bit vector of a lane type.
type Short<L, S> = <<L as Lane>::Vector<S> as SimdBase<S>>::Block;

/// Fills tables, in memory that earlier ones have given back.
pub(super) struct TableFiller<'a, L, const K: usize> {
    set: InstructionSet,
    costs: StepCosts<L>,
    /// If cells have costs, these take the place of the steps'.
    pub cell_costs: Option<CellCosts<'a>>,
    run: &'a Run<'a>,
    spare: Mutex<Vec<HubTable<K>>>,
}

impl<'a, L: Lane, const K: usize> TableFiller<'a, L, K> {
    pub fn new(rules: Rules, costs: StepCosts<L>, run: &'a Run<'a>) -> Self {
        Self { set: rules.instruction_set, costs, cell_costs: None, run, spare: Mutex::default() }
    }

    /// The table of one group of hubs, unless the run has been stopped.
    pub fn fill(&self, region: Region<K>, hubs: &[u32]) -> Result<HubTable<K>, Error> {
        self.run.advance(0)?;
        let mut table = self.spare.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default();
        table.fill(self.set, region, hubs, self.costs, self.cell_costs);
        Ok(table)
    }

    pub fn give_back(&self, table: HubTable<K>) {
        self.spare.lock().unwrap_or_else(PoisonError::into_inner).push(table);
    }

    /// What `keep` takes from the table of each group of `hubs`. The tables are filled in parallel.
    pub fn map_groups<T: Send>(
        &self,
        region: Region<K>,
        hubs: &[u32],
        keep: impl Fn(&[u32], &HubTable<K>) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let of_group = |hubs: &[u32]| {
            let table = self.fill(region, hubs)?;
            let kept = keep(hubs, &table);
            self.give_back(table);
            Ok(kept)
        };
        Vec::from_iter(L::groups(hubs)).into_par_iter().with_max_len(1).map(of_group).collect()
    }
}

#[derive(Default)]
pub(super) struct HubTable<const K: usize> {
    numbers: Renumbering,
    links: Vec<Links<K>>,
    costs: Vec<Line>,
    /// What entering each cell adds, if cells have costs.
    entering: Vec<u32>,
    /// Cells with a neighbour that has changed, a byte each.
    stale: Vec<u64>,
    is_short: bool,
}

impl<const K: usize> HubTable<K> {
    /// For a connected graph, and at most a vector's worth of distinct hubs.
    fn fill<L: Lane>(
        &mut self,
        set: InstructionSet,
        Region { links, points, .. }: Region<K>,
        hubs: &[u32],
        costs: StepCosts<L>,
        cell_costs: Option<CellCosts>,
    ) {
        self.numbers.start(links.len());
        make_room(&mut self.links, links.len());
        self.numbers.search(links, &[hubs[hubs.len() / 2]], &mut self.links, drop);
        let lanes = L::row_lanes(hubs.len());
        self.is_short = lanes < L::PER_VECTOR;
        let lines = (links.len() * lanes).div_ceil(L::PER_VECTOR);
        make_room(&mut self.costs, lines);
        self.costs.resize(lines, L::far_line());
        let table: &mut [L] = cast_slice_mut(&mut self.costs);
        self.entering.clear();
        if let Some(cell_costs) = cell_costs {
            let cells = self.numbers.old[..links.len()].iter().map(|&old| points[old as usize]);
            self.entering.extend(cells.map(|cell| 2 * cell_costs.at(cell)));
        }
        for (lane, &hub) in hubs.iter().enumerate() {
            let cell = self.numbers.new[hub as usize] as usize;
            table[cell * lanes + lane] = L::of(self.entering.get(cell).map_or(0, |doubled| doubled / 2).into());
        }
        self.stale.clear();
        self.stale.resize(links.len().div_ceil(8), 0);
        cast_slice_mut(&mut self.stale)[1..links.len()].fill(1_u8);
        match self.is_short {
            true => {
                with_simd!(set, simd => settle::<_, L, Short<L, _>, K>(simd, &self.links, table, &mut self.stale, costs, &self.entering))
            }
            false => {
                with_simd!(set, simd => settle::<_, L, L::Vector<_>, K>(simd, &self.links, table, &mut self.stale, costs, &self.entering))
            }
        }
    }

    /// The costs from one cell to the hubs, and [`Lane::FAR`] in any lanes after those.
    #[inline(always)]
    pub fn row<L: Lane>(&self, cell: u32) -> &[L] {
        row_of(&self.costs, self.is_short, self.numbers.new[cell as usize])
    }

    /// A copy of the rows of these cells, in this order.
    pub fn rows_of<L: Lane>(&self, cells: impl ExactSizeIterator<Item = u32>) -> HubRows<L> {
        /// Rows are copied in pieces of the size of a short one.
        type Piece = [u8; 16];
        let (pieces, numbers): (&[Piece], _) = (cast_slice(&self.costs), &self.numbers.new);
        let lines = if self.is_short {
            let mut lines = vec![Line::zeroed(); cells.len().div_ceil(4)];
            let rows = cast_slice_mut::<_, Piece>(&mut lines).iter_mut().zip(cells);
            rows.for_each(|(row, cell)| *row = pieces[numbers[cell as usize] as usize]);
            lines
        } else {
            cells.map(|cell| self.costs[numbers[cell as usize] as usize]).collect()
        };
        HubRows { lines, is_short: self.is_short, lane: PhantomData }
    }

    /// Lowers each pair to its best way through a hub.
    pub fn lower<L: Lane>(&self, set: InstructionSet, pairs: &mut [Pair<L>]) {
        match self.is_short {
            true => with_simd!(set, simd => self.lower_with::<_, L, Short<L, _>>(simd, pairs)),
            false => with_simd!(set, simd => self.lower_with::<_, L, L::Vector<_>>(simd, pairs)),
        }
    }

    #[inline(always)]
    fn lower_with<S: Simd, L: Lane, V: SimdBase<S, Element = L>>(&self, simd: S, pairs: &mut [Pair<L>]) {
        let (table, numbers) = (cast_slice(&self.costs), &self.numbers.new[..]);
        for pair in pairs {
            let [source, target] = pair.ends;
            let through =
                row::<S, V>(simd, table, numbers[source as usize]) + row::<S, V>(simd, table, numbers[target as usize]);
            pair.best = pair.best.min(through.reduce_min());
        }
    }
}

/// Rows that were copied from a table. A set of its hubs is a bit for each lane.
pub(super) struct HubRows<L> {
    lines: Vec<Line>,
    is_short: bool,
    lane: PhantomData<L>,
}

/// Evaluates `$body` with `$one` and `$other` bound to the vectors of two rows.
macro_rules! with_rows {
    ($rows:expr, $simd:expr, $cells:expr, [$one:ident, $other:ident] => $body:expr) => {
        if $rows.is_short {
            with_rows!(@ Short<L, S>, $rows, $simd, $cells, $one, $other, $body)
        } else {
            with_rows!(@ L::Vector<S>, $rows, $simd, $cells, $one, $other, $body)
        }
    };
    (@ $vector:ty, $rows:expr, $simd:expr, $cells:expr, $one:ident, $other:ident, $body:expr) => {{
        let $one = row::<S, $vector>($simd, cast_slice(&$rows.lines), $cells[0]);
        let $other = row::<S, $vector>($simd, cast_slice(&$rows.lines), $cells[1]);
        $body
    }};
}

impl<L: Lane> HubRows<L> {
    #[inline]
    pub fn get(&self, cell: u32) -> &[L] {
        row_of(&self.lines, self.is_short, cell)
    }

    #[inline(always)]
    pub fn prefetch(&self, cells: [u32; 2]) {
        cells.into_iter().for_each(|cell| prefetch(self.get(cell), 0));
    }

    /// The least cost between two cells by way of a hub.
    #[inline(always)]
    pub fn least_through<S: Simd>(&self, simd: S, ends: [u32; 2]) -> L {
        with_rows!(self, simd, ends, [source, target] => (source + target).reduce_min())
    }

    /// The hubs by way of which two cells are `cost` apart.
    #[inline(always)]
    pub fn hubs_giving<S: Simd>(&self, simd: S, ends: [u32; 2], cost: L) -> u32 {
        with_rows!(self, simd, ends, [source, target] => (source + target).simd_eq(cost).to_bitmask() as u32)
    }

    /// The hubs that are nearer to `next` than to `cell` by `cost`.
    #[inline(always)]
    pub fn hubs_nearer_by<S: Simd>(&self, simd: S, cell: u32, next: u32, cost: L) -> u32 {
        with_rows!(self, simd, [cell, next], [here, there] => (there + cost).simd_eq(here).to_bitmask() as u32)
    }
}

#[inline(always)]
fn row_of<L: Lane>(lines: &[Line], is_short: bool, cell: u32) -> &[L] {
    let lanes = if is_short { L::PER_VECTOR / 4 } else { L::PER_VECTOR };
    &cast_slice(lines)[cell as usize * lanes..][..lanes]
}

#[inline(always)]
fn row<S: Simd, V: SimdBase<S>>(simd: S, table: &[V::Element], cell: u32) -> V {
    V::from_slice(simd, &table[cell as usize * V::LEN..(cell as usize + 1) * V::LEN])
}

/// Sweeps forward and back, lowering each stale cell from its neighbours, until none is stale. The cells are in the
/// order of a BFS from the middle hub, which took fewer visits than one from the first hub or from them all.
#[inline(always)]
fn settle<S: Simd, L: Lane, V: SimdBase<S, Element = L>, const K: usize>(
    simd: S,
    links: &[Links<K>],
    table: &mut [L],
    stale: &mut [u64],
    costs: StepCosts<L>,
    entering: &[u32],
) {
    let (straight, diagonal, groups) = (V::splat(simd, costs.straight), V::splat(simd, costs.diagonal), stale.len());
    let (stale, mut backward): (&mut [u8], _) = (cast_slice_mut(stale), false);
    loop {
        let mut changed = false;
        for group in 0..groups {
            let first = 8 * if backward { groups - 1 - group } else { group };
            if stale[first..first + 8] == [0; 8] {
                continue;
            }
            for i in 0..8 {
                let cell = first + if backward { 7 - i } else { i };
                if std::mem::take(&mut stale[cell]) == 0 || cell == 0 {
                    continue;
                }
                let (next, old) = (&links[cell], row::<S, V>(simd, table, cell as u32));
                let mut new = old;
                let steps = match entering.get(cell) {
                    Some(&cost) => [V::splat(simd, L::of(cost.into())); 2],
                    None => [straight, diagonal],
                };
                for (four, cost) in next.chunks_exact(4).zip(steps) {
                    let (a, b) = (row::<S, V>(simd, table, four[0]), row::<S, V>(simd, table, four[1]));
                    let (c, d) = (row::<S, V>(simd, table, four[2]), row::<S, V>(simd, table, four[3]));
                    new = new.min(a.min(b).min(c.min(d)) + cost);
                }
                if new.simd_ne(old).any_true() {
                    new.store_slice(&mut table[cell * V::LEN..][..V::LEN]);
                    next.iter().for_each(|&next| stale[next as usize] = 1);
                    changed = true;
                }
            }
        }
        if !changed {
            return;
        }
        backward = !backward;
    }
}
