//! Every cell's distance to a few hubs, one hub in each lane of a vector.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;

use super::graph::{Links, Renumbering};
use super::lane::{Lane, StepCosts};
use super::parts::Pair;
use crate::simd::{InstructionSet, Line, with_simd};

/// The 128-bit vector of a lane type. A few hubs use it, which makes the table a quarter of the size.
type Short<L, S> = <<L as Lane>::Vector<S> as SimdBase<S>>::Block;

#[derive(Default)]
pub(super) struct HubTable<const K: usize> {
    numbers: Renumbering,
    links: Vec<Links<K>>,
    costs: Vec<Line>,
    /// Cells with a neighbour that has changed, a byte each.
    stale: Vec<u64>,
    is_short: bool,
}

impl<const K: usize> HubTable<K> {
    /// For a connected graph, and at most a vector's worth of distinct hubs.
    pub fn fill<L: Lane>(&mut self, set: InstructionSet, links: &[Links<K>], hubs: &[u32], costs: StepCosts<L>) {
        self.numbers.start(links.len());
        self.links.clear();
        self.numbers.search(links, &[hubs[hubs.len() / 2]], &mut self.links, drop);
        self.is_short = hubs.len() <= L::PER_VECTOR / 4;
        let lanes = if self.is_short { L::PER_VECTOR / 4 } else { L::PER_VECTOR };
        self.costs.resize(self.costs.len().max((links.len() * lanes).div_ceil(L::PER_VECTOR)), Line::zeroed());
        let table: &mut [L] = &mut cast_slice_mut(&mut self.costs)[..links.len() * lanes];
        table.fill(L::FAR);
        for (lane, &hub) in hubs.iter().enumerate() {
            table[self.numbers.new[hub as usize] as usize * lanes + lane] = L::zeroed();
        }
        self.stale.clear();
        self.stale.resize(links.len().div_ceil(8), 0);
        cast_slice_mut(&mut self.stale)[1..links.len()].fill(1_u8);
        match self.is_short {
            true => {
                with_simd!(set, simd => settle::<_, L, Short<L, _>, K>(simd, &self.links, table, &mut self.stale, costs))
            }
            false => {
                with_simd!(set, simd => settle::<_, L, L::Vector<_>, K>(simd, &self.links, table, &mut self.stale, costs))
            }
        }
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

#[inline(always)]
fn row<S: Simd, V: SimdBase<S>>(simd: S, table: &[V::Element], cell: u32) -> V {
    V::from_slice(simd, &table[cell as usize * V::LEN..][..V::LEN])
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
                for (four, cost) in next.chunks_exact(4).zip([straight, diagonal]) {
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
