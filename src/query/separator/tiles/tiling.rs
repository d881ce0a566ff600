//! What answering a block by tiles costs in work and in memory, and the steps that it takes.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::regions::{Regions, Route};
use super::seams::Seams;
use super::skeleton::{Edge, NodeTable, Nodes, join_edges};
use super::tile::{End, Summariser, Summary};
use crate::error::Error;
use crate::grid::{Answer, Distance, Grid, Moves, Query};
use crate::memory::ready_vec;
use crate::query::answers::Answers;
use crate::query::block::{Block, scatter};
use crate::query::components::Components;
use crate::query::run::Run;
use crate::query::separator::division::lanes;
use crate::query::separator::lane::{Lane, StepCosts};
use crate::query::separator::table::TableFiller;
use crate::search::Rules;

/// The memory of a query, apart from its edges: its number, its route, and each end in three lists.
const QUERY_BYTES: u64 = 8 + 64 + 2 * (4 + 12 + 12);

/// A way to cut a map into tiles that fits in memory.
pub struct Tiling<'a> {
    grid: &'a Grid,
    rules: Rules,
    seams: Seams,
    nodes: Nodes,
    /// Means over a sample of the tiles: the nodes around one, and the edges that it gives each.
    rim: u64,
    degree: u64,
    /// About the most nodes around any tile, which sizes the tables of a thread.
    longest_rim: u64,
    threads: usize,
    /// The memory that is left for the queries.
    spare_bytes: u64,
}

impl<'a> Tiling<'a> {
    /// Less than [`Self::work`] ever is.
    pub fn least_work(cells: u64, queries: usize) -> u64 {
        150 * cells + 300 * queries as u64
    }

    /// The quickest tiling for so many `queries` that `memory` has room for. Larger tiles make a smaller graph, and
    /// give the ends more edges.
    pub(in crate::query) fn fitting(
        grid: &'a Grid,
        rules: Rules,
        queries: usize,
        memory: u64,
        run: &Run,
    ) -> Result<Option<Self>, Error> {
        // The seams and the components take up to two bytes a cell, before any more is known.
        if !(1..memory / 2).contains(&(grid.area() as u64)) {
            return Ok(None);
        }
        // On caves of 1024² to 4096², the quickest side was near the root of the map's own.
        let root = grid.area().isqrt().isqrt() as u32 * 4 / 3;
        let usual = 1 << root.clamp(*Seams::SIDES.start(), *Seams::SIDES.end()).ilog2();
        let sides = [usual, usual / 2, usual * 2, usual * 4].into_iter().filter(|side| Seams::SIDES.contains(side));
        let mut quickest = None::<(u64, Self)>;
        for side in sides {
            let Some(mut tiling) = run.context.install(|| Self::sampled(grid, rules, side, memory, run))? else {
                continue;
            };
            let mut time_with = |threads: usize| {
                (tiling.threads, tiling.spare_bytes) = (threads, memory.saturating_sub(tiling.bytes(threads)));
                (tiling.queries_per_share() > 0).then(|| (tiling.work(queries) / threads as u64, threads))
            };
            let best = (1..=run.threads()).filter_map(&mut time_with).min();
            let Some((time, threads)) = best.and_then(|(_, threads)| time_with(threads)) else { continue };
            if threads == run.threads() && tiling.queries_per_share() >= queries {
                return Ok(Some(tiling));
            }
            quickest = quickest.filter(|quickest| quickest.0 <= time).or(Some((time, tiling)));
        }
        Ok(quickest.map(|(_, tiling)| tiling))
    }

    /// Nothing, if `memory` has no room even to summarise the sample.
    fn sampled(grid: &'a Grid, rules: Rules, side: u32, memory: u64, run: &Run) -> Result<Option<Self>, Error> {
        const SAMPLE: usize = 24;
        let seams = Seams::new(grid, rules.moves, side);
        let nodes = Nodes::new(grid, &seams);
        let mut at_home = vec![0; seams.tiles()];
        nodes.cells.iter().for_each(|&cell| at_home[seams.home(cell) as usize] += 1);
        // A tile is the home of about half of its rim.
        let longest_rim = 2 * at_home.into_iter().max().unwrap_or(0);
        let tiling = Self { grid, rules, seams, nodes, rim: 0, degree: 0, longest_rim, threads: 1, spare_bytes: 0 };
        if tiling.bytes(1) > memory {
            return Ok(None);
        }
        let tiles = (0..SAMPLE.min(tiling.seams.tiles())).map(|turn| scatter(turn, tiling.seams.tiles()));
        let (mut nodes, mut squares, mut edges) = (1, 0, 0);
        let summariser = tiling.summariser::<u32, 8>(run);
        for tile in tiles {
            let Summary { rim, from_nodes, .. } = summariser.summary(tiling.seams.tile(tile), &[])?;
            (nodes, squares, edges) = (nodes + rim.len(), squares + rim.len().pow(2), edges + from_nodes.edges());
        }
        // Each tile counts by its nodes, since those that are all wall hold no queries either.
        Ok(Some(Self { rim: squares.div_ceil(nodes) as u64, degree: edges.div_ceil(nodes) as u64, ..tiling }))
    }

    /// The open cells of the seam that first halves the map.
    pub fn first_hubs(&self) -> usize {
        let axis = usize::from(self.seams.bands(1) > self.seams.bands(0));
        let seam = Some(self.seams.bands(axis) / 2).filter(|&seam| seam > 0);
        seam.map_or(0, |seam| self.seams.cells(axis, seam).filter(|&cell| self.grid.is_open(cell)).count())
    }

    /// The work of so many queries, from runs on caves, rooms and scattered walls.
    pub fn work(&self, queries: usize) -> u64 {
        let (lanes, cells) = (lanes(self.rules.moves) as u64, self.grid.open_cells() as u64);
        let (tables, edges) =
            (4 + 3 * self.first_hubs() as u64 / lanes, 2 * self.degree * self.nodes.cells.len() as u64);
        let per_share = cells * (100 + 50 * self.rim.div_ceil(lanes)) + 8 * tables * edges;
        let per_query = 300 + 2 * self.rim.pow(2) / lanes + (20 + 3 * tables / 2) * self.degree;
        let shares = queries.div_ceil(self.queries_per_share()) as u64;
        per_share.saturating_mul(shares).saturating_add(per_query * queries as u64)
    }

    /// The memory apart from the queries', with room for the widest lanes.
    fn bytes(&self, threads: usize) -> u64 {
        /// For each cell of a tile: the graphs of the tile and of the rectangle around it, and each table.
        const TILE_BYTES: [u64; 2] = [300, 120];
        let (nodes, side) = (self.nodes.cells.len() as u64, u64::from(self.seams.side));
        // A node lies on two rims, and its edges are held twice while they are joined.
        let graph = nodes * (16 + 2 * (40 + 2 * self.degree * size_of::<Edge<u64>>() as u64));
        let tile = side
            * side
            * (TILE_BYTES[0] + TILE_BYTES[1] * self.longest_rim.max(self.rim).div_ceil(u64::PER_VECTOR as u64));
        let per_thread = tile + nodes * NodeTable::NODE_BYTES as u64;
        self.seams.bytes() + self.grid.area() as u64 + graph + threads as u64 * per_thread
    }

    /// An end lies further from the rim than a node does, and has up to twice the edges.
    fn queries_per_share(&self) -> usize {
        (self.spare_bytes / (QUERY_BYTES + 4 * self.degree * size_of::<Edge<u32>>() as u64)) as usize
    }

    /// Fills `answers` for the queries of `block`.
    pub(in crate::query) fn answer(&self, block: &Block, answers: &Answers, run: &Run) -> Result<(), Error> {
        let ids = run.context.install(|| Ok(self.open_queries(block, answers)))?;
        run.advance(block.len - ids.len())?;
        let share = Share { block, answers, run, first: 0, reported: &AtomicUsize::new(0) };
        run.context.for_jobs(self.threads).install(|| match self.rules.moves {
            Moves::Four => self.answer_narrow::<u16, 4>(share, ids),
            Moves::Eight(_) => self.answer_narrow::<u16, 8>(share, ids),
            Moves::Octile(_) => self.answer_narrow::<u32, 8>(share, ids),
        })
    }

    /// Answers the queries that need no search, and lists the rest by the tiles of their sources. Those of one tile then
    /// read the same rows of each table.
    fn open_queries(&self, block: &Block, answers: &Answers) -> Vec<u32> {
        let components = Components::new(self.grid, self.rules.moves.corners());
        let home = |(id, &Query { source, target }): (usize, &Query)| {
            let answer = match self.grid.is_open(source) && self.grid.is_open(target) {
                false => Answer::Blocked,
                true if source == target => Answer::Found(Distance::default()),
                true if !components.connects(source, target) => Answer::Unreachable,
                true => return Some((self.seams.home(source), id as u32)),
            };
            answers.set(id, answer);
            None
        };
        let of_list = |(list, &start): (&&[Query], &usize)| Vec::from_iter((start..).zip(*list).filter_map(home));
        let homes: Vec<_> = block.lists.par_iter().zip(&block.starts).map(of_list).collect();
        self.by_tile(homes.iter().flatten().copied()).0
    }

    /// Sorts items by the index of a tile. Also returns where those of each tile start, and where the last ones end.
    fn by_tile<T: Copy + Default>(&self, items: impl Iterator<Item = (u32, T)> + Clone) -> (Vec<T>, Vec<usize>) {
        let mut starts = vec![0; self.seams.tiles() + 2];
        items.clone().for_each(|(tile, _)| starts[tile as usize + 2] += 1);
        (1..starts.len()).for_each(|tile| starts[tile] += starts[tile - 1]);
        let count = starts.pop().unwrap_or(0);
        let mut sorted = ready_vec(count);
        sorted.resize(count, T::default());
        items.for_each(|(tile, item)| {
            let next = &mut starts[tile as usize + 1];
            (sorted[*next], *next) = (item, *next + 1);
        });
        (sorted, starts)
    }

    /// All these queries have paths, so those that narrow lanes leave with none are too long for them.
    fn answer_narrow<L: Lane, const K: usize>(&self, share: Share, mut ids: Vec<u32>) -> Result<(), Error> {
        self.answer_in_shares::<L, K>(share, &ids)?;
        ids.retain(|&id| !share.answers.is_set(id as usize));
        self.answer_in_shares::<u64, 8>(share, &ids)
    }

    fn answer_in_shares<L: Lane, const K: usize>(&self, mut share: Share, mut ids: &[u32]) -> Result<(), Error> {
        let mut most = self.queries_per_share();
        while !ids.is_empty() {
            let (some, rest) = ids.split_at(ids.len().div_ceil(ids.len().div_ceil(most)));
            match self.answer_share::<L, K>(share, some)? {
                true => (ids, share.first) = (rest, share.first + some.len()),
                false => most = some.len() / 2,
            }
        }
        Ok(())
    }

    /// Returns false, and answers nothing, if the ends have more edges than memory has room for.
    fn answer_share<L: Lane, const K: usize>(&self, share: Share, ids: &[u32]) -> Result<bool, Error> {
        let (Share { block, answers, run, .. }, seams) = (share, &self.seams);
        // A quarter of a query is done once each of its ends is linked, and the rest once it is lowered.
        let quarters = AtomicUsize::new(0);
        let advance = |more: usize| share.report((quarters.fetch_add(more, Relaxed) + more) / 4);
        let route =
            |&id| Route { query: block.get(id as usize), edges: [&[]; 2], best: AtomicU64::new(L::FAR.into()), id };
        let mut routes = ready_vec(ids.len());
        routes.par_extend(ids.par_iter().map(route));
        let Some(mut tiles) = self.summaries::<L, K>(&routes, run, advance)? else { return Ok(false) };
        let (rims, from_nodes): (Vec<_>, Vec<_>) =
            tiles.iter_mut().map(|tile| (std::mem::take(&mut tile.rim), std::mem::take(&mut tile.from_nodes))).unzip();
        let edges = join_edges(self.nodes.cells.len(), from_nodes.iter().flat_map(|lists| lists.iter()).collect());
        drop(from_nodes);
        for tile in &tiles {
            tile.from_ends.iter().for_each(|(end, edges)| routes[end as usize / 2].edges[end as usize % 2] = edges);
            tile.within.iter().for_each(|pair| *routes[pair.id as usize].best.get_mut() = pair.best.into());
        }
        let (rules, costs) = (self.rules, StepCosts::<L>::new(self.rules.moves.is_octile()));
        let advance = &|routes: usize| advance(2 * routes);
        let (nodes, spare_tables) = (&self.nodes, Mutex::default());
        Regions { rules, costs, seams, nodes, rims: &rims, edges: &edges, spare_tables, advance }
            .lower([0..seams.bands(0), 0..seams.bands(1)], &mut routes)?;
        for Route { id, best, .. } in routes {
            if let Some(distance) = costs.distance(L::of(best.into_inner())) {
                answers.set(id as usize, Answer::Found(distance));
            }
        }
        Ok(true)
    }

    /// The summary of each tile, unless the edges of several `routes` are more than memory has room for. It tells
    /// `advance` how many more ends it has linked.
    fn summaries<L: Lane, const K: usize>(
        &self,
        routes: &[Route<L>],
        run: &Run,
        advance: impl Fn(usize) -> Result<(), Error> + Sync,
    ) -> Result<Option<Vec<Summary<L>>>, Error> {
        let ends_of = |route: &Route<L>| [route.query.source, route.query.target];
        let mut homes = ready_vec(routes.len());
        homes.par_extend(routes.par_iter().map(|route| ends_of(route).map(|end| self.seams.home(end))));
        let ends = routes.iter().flat_map(ends_of).zip(0..).map(|(cell, number)| End { cell, number });
        let (ends, starts) = self.by_tile(homes.as_flattened().iter().copied().zip(ends));
        let (summariser, used) = (self.summariser::<L, K>(run), AtomicU64::new(QUERY_BYTES * routes.len() as u64));
        let summary = |tile: usize| {
            let summary = summariser.summary(self.seams.tile(tile), &ends[starts[tile]..starts[tile + 1]])?;
            advance(starts[tile + 1] - starts[tile])?;
            let bytes = (summary.from_ends.edges() * size_of::<Edge<L>>()) as u64;
            Ok((used.fetch_add(bytes, Relaxed) + bytes <= self.spare_bytes || routes.len() == 1).then_some(summary))
        };
        (0..self.seams.tiles()).into_par_iter().map(summary).collect()
    }

    fn summariser<'s, L: Lane, const K: usize>(&'s self, run: &'s Run) -> Summariser<'s, L, K> {
        let filler = TableFiller::new(self.rules, StepCosts::new(self.rules.moves.is_octile()), run);
        Summariser { grid: self.grid, rules: self.rules, seams: &self.seams, nodes: &self.nodes, filler, run }
    }
}

/// Where the queries of a share come from, and where their answers go.
#[derive(Clone, Copy)]
struct Share<'a> {
    block: &'a Block<'a>,
    answers: &'a Answers,
    run: &'a Run<'a>,
    /// How many queries the shares before this one had.
    first: usize,
    /// The most that has been reported, so that a query which is tried again counts once.
    reported: &'a AtomicUsize,
}

impl Share<'_> {
    /// Reports that so many of this share's queries are done.
    fn report(self, done: usize) -> Result<(), Error> {
        let done = self.first + done;
        self.run.advance(done.saturating_sub(self.reported.fetch_max(done, Relaxed)))
    }
}
