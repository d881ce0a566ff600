//! A BFS from one end of a large grid, taken eight levels at a time in the windows that hold its front.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::blocks::{Blocks, MARGIN, Sides, TILE_SIDE, Tile, Window};
use crate::grid::{Grid, Point};
use crate::search::engines::rule::MoveRule;
use crate::simd::Line;

/// Levels in a round. A front that starts inside a tile stays inside its window for this long.
pub const ROUND: u32 = MARGIN;

/// The planes that the rule reads.
#[derive(Clone, Default)]
pub struct Terrain(pub [Blocks; 2]);

impl Terrain {
    #[inline(always)]
    pub fn window<R: MoveRule, S: Simd>(&self, simd: S, tile: Tile) -> [Window<S>; 2] {
        let first = self.0[0].window(simd, tile);
        [first, if R::TWO_PLANES { self.0[1].window(simd, tile) } else { first }]
    }
}

/// A list of tiles with room to spare. Where a front goes is a coin toss, so lists are built with no branch: every
/// candidate is written, and only the wanted ones are counted.
#[derive(Clone, Default)]
pub struct Tiles {
    places: Vec<Tile>,
    count: usize,
}

impl Tiles {
    #[inline(always)]
    pub fn all(&self) -> &[Tile] {
        &self.places[..self.count]
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count
    }

    /// A `keep` that uses vectors must be `#[inline(always)]`.
    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(Tile) -> bool) {
        let (tiles, mut kept) = (&mut self.places[..self.count], 0);
        for i in 0..tiles.len() {
            let tile = tiles[i];
            tiles[kept] = tile;
            kept += usize::from(keep(tile));
        }
        self.count = kept;
    }

    #[inline(always)]
    fn make_room(&mut self, tiles: usize) -> &mut [Tile] {
        if self.places.len() < tiles {
            self.places.resize(tiles, Tile::default());
        }
        &mut self.places
    }
}

/// What a round did in one window.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Growth {
    reached: [Line; 2],
    last_level: [Line; 2],
}

#[derive(Clone, Default)]
pub struct Wave {
    /// Cells at most `level` steps away: all of them, unless tiles were dropped from the front.
    pub reached: Blocks,
    pub level: u32,
    seed: Point,
    /// The highest level that the wave has had.
    furthest: u32,
    /// Tiles that hold the cells exactly `level` steps away.
    pub front: Tiles,
    /// The next front, with repeats.
    touched: Tiles,
    /// For each tile, the last level at which it joined the front.
    joined: Vec<u32>,
    growth: Vec<Growth>,
    undoable: bool,
    history: History,
}

/// Each window as it was before each round, so that rounds can be undone.
#[derive(Clone, Default)]
struct History {
    tiles: Vec<Tile>,
    windows: Vec<[Line; 2]>,
    round_starts: Vec<usize>,
}

impl Wave {
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, simd: S, grid: &Grid, seeds: [Point; 2], undoable: bool) {
        // Only what the last wave could have reached is cleared, so that a short search of a large map stays short.
        for used in self.reached.blocks_near(self.seed, self.furthest.saturating_add(TILE_SIDE)) {
            self.joined[used.clone()].fill(0);
            self.reached.clear(used);
        }
        self.reached.reshape(grid);
        (self.seed, self.furthest) = (seeds[0], 0);
        self.joined.resize(self.reached.len(), 0);
        (self.level, self.undoable) = (0, undoable);
        self.history.tiles.clear();
        self.history.windows.clear();
        self.history.round_starts.clear();
        for (i, seed) in seeds.into_iter().enumerate() {
            let (tile, inner) = self.reached.locate(seed);
            self.reached.set_sides(tile, self.reached.sides(simd, tile) | Sides::of(Window::from_point(simd, inner)));
            self.front.make_room(2)[i] = tile;
        }
        self.front.count = 1 + usize::from(self.front.places[0] != self.front.places[1]);
    }

    /// Takes one round. If that touches `other`, returns the level at which it first does.
    ///
    /// Every window spreads from the state before the round; only then are the results merged, since a window that
    /// saw its neighbour's result would run ahead.
    #[inline(always)]
    pub fn advance<R: MoveRule, S: Simd>(&mut self, simd: S, terrain: &Terrain, other: Option<&Blocks>) -> Option<u32> {
        if self.growth.len() < self.front.len() {
            self.growth.resize(self.front.len(), bytemuck::Zeroable::zeroed());
        }
        let mut shared = Sides::empty(simd);
        for (&tile, growth) in self.front.all().iter().zip(&mut self.growth) {
            let (ground, mut inner) = (terrain.window::<R, S>(simd, tile), self.reached.window(simd, tile));
            for _ in 1..ROUND {
                inner = R::spread(inner, ground);
            }
            let outer = R::spread(inner, ground);
            *growth = Growth { reached: Sides::of(outer).store(), last_level: Sides::of(outer ^ inner).store() };
            if let Some(other) = other {
                shared = shared | (Sides::of(outer) & other.sides(simd, tile));
            }
        }
        let touch = match other {
            Some(other) if shared.any() => Some(self.level_of_touch::<R, S>(simd, terrain, other)),
            _ => None,
        };
        if self.undoable {
            self.remember(simd);
        }
        self.merge(simd);
        touch
    }

    /// Replays the round a level at a time, in the windows where it touched `other`.
    #[inline(always)]
    fn level_of_touch<R: MoveRule, S: Simd>(&self, simd: S, terrain: &Terrain, other: &Blocks) -> u32 {
        let mut first = u32::MAX;
        for (&tile, growth) in self.front.all().iter().zip(&self.growth) {
            if (Sides::load(simd, &growth.reached) & other.sides(simd, tile)).any() {
                let (ground, goal) = (terrain.window::<R, S>(simd, tile), other.window(simd, tile));
                let (mut reached, mut level) = (self.reached.window(simd, tile), self.level);
                while !(reached & goal).any() {
                    (reached, level) = (R::spread(reached, ground), level + 1);
                }
                first = first.min(level);
            }
        }
        first
    }

    #[inline(always)]
    fn remember<S: Simd>(&mut self, simd: S) {
        self.history.round_starts.push(self.history.tiles.len());
        for &tile in self.front.all() {
            self.history.tiles.push(tile);
            self.history.windows.push(self.reached.sides(simd, tile).store());
        }
    }

    #[inline(always)]
    fn merge<S: Simd>(&mut self, simd: S) {
        let (next, mut touched) = (self.touched.make_room(ZONES.len() * self.front.len()), 0);
        for (&tile, growth) in self.front.all().iter().zip(&self.growth) {
            let known = self.reached.sides(simd, tile);
            self.reached.set_sides(tile, known | Sides::load(simd, &growth.reached));
            let fresh = occupied_bytes(simd, Sides::load(simd, &growth.last_level) & !known);
            let (places, mut count) = (&mut next[touched..][..ZONES.len()], 0);
            for (down, right, bytes) in ZONES {
                places[count] = Tile(tile.0.wrapping_add_signed(self.reached.offset(down, right)));
                count += usize::from(fresh & bytes != 0);
            }
            touched += count;
        }
        self.level += ROUND;
        self.furthest = self.level;
        // A tile that several windows touch joins once.
        let (front, joined, mut kept) = (self.front.make_room(touched), &mut self.joined[..], 0);
        for &tile in &next[..touched] {
            front[kept] = tile;
            kept += usize::from(std::mem::replace(&mut joined[tile.0 as usize], self.level) != self.level);
        }
        self.front.count = kept;
    }

    /// Undoes every round that started at `level` or later. The front is then of no use.
    #[inline(always)]
    pub fn rewind<S: Simd>(&mut self, simd: S, level: u32) {
        while self.level >= level + ROUND {
            let History { tiles, windows, round_starts } = &mut self.history;
            let start = round_starts.pop().expect("the wave is undoable");
            for (&tile, window) in tiles[start..].iter().zip(&windows[start..]) {
                self.reached.set_sides(tile, Sides::load(simd, window));
            }
            tiles.truncate(start);
            windows.truncate(start);
            self.level -= ROUND;
        }
    }
}

/// Which parts of a window hold a cell: four bits for each pair of rows, one for every eight columns.
#[inline(always)]
fn occupied_bytes<S: Simd>(simd: S, sides: Sides<S>) -> u64 {
    const LOW_PAIRS: u64 = 0x3333_3333_3333_3333;
    let zero = u8x64::splat(simd, 0);
    let left = sides.halves()[0].to_bytes().simd_ne(zero).to_bitmask();
    let right = sides.halves()[1].to_bytes().simd_ne(zero).to_bitmask();
    (left | left >> 2) & LOW_PAIRS | (right | right << 2) & !LOW_PAIRS
}

/// The nine tiles that a window overlaps, each with its bits of [`occupied_bytes`].
const ZONES: [(i32, i32, u64); 9] = {
    const ROWS: [u64; 3] = [0xffff, 0xffff_ffff << 16, 0xffff << 48];
    const COLS: [u64; 3] = [0x1111_1111_1111_1111, 0x6666_6666_6666_6666, 0x8888_8888_8888_8888];
    let (mut zones, mut i) = ([(0, 0, 0); 9], 0);
    while i < 9 {
        zones[i] = (i as i32 / 3 - 1, i as i32 % 3 - 1, ROWS[i / 3] & COLS[i % 3]);
        i += 1;
    }
    zones
};
