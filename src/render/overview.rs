//! A scene at the size of a view. Where the maze is too large for it, one block stands for many cells.

use bitvec::prelude::*;

use super::Scene;
use super::palette::{self, Colour};
use crate::grid::{Cost, Grid, Point};

/// The size of a block, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Scale {
    pub rows: u32,
    pub cols: u32,
}

impl Scale {
    pub const EXACT: Self = Self { rows: 1, cols: 1 };

    /// The smallest square blocks that bring `grid` down to `rows` by `cols`.
    pub fn to_fit(grid: &Grid, rows: u32, cols: u32) -> Self {
        let side = grid.rows().div_ceil(rows.max(1)).max(grid.cols().div_ceil(cols.max(1))).max(1);
        Self { rows: side, cols: side }
    }

    /// The block that holds `cell`.
    pub fn block_of(self, cell: Point) -> Point {
        Point::new(cell.row / self.rows, cell.col / self.cols)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    /// The share of its cells that are open.
    pub open: f32,
    /// What its open cells cost, from 0 for the cheapest of the maze to 1 for the dearest.
    pub weight: f32,
    /// The distance of its nearest cell, if the search reached any.
    pub distance: Option<Cost>,
}

impl Block {
    /// The colour of its open cells before any search: the dearer, the darker.
    pub fn ground(self) -> Colour {
        palette::mix(palette::FLOOR, palette::DEAR, self.weight)
    }

    /// `floor`, darkened by the block's walls.
    pub fn shade(self, floor: Colour) -> Colour {
        palette::mix(palette::WALL, floor, self.open)
    }
}

pub(super) struct Overview {
    pub scale: Scale,
    pub rows: u32,
    pub cols: u32,
    /// In reading order.
    pub blocks: Vec<Block>,
    /// The greatest distance of any cell, if the search reached one.
    pub farthest: Option<Cost>,
    /// The least and the greatest cost of a cell, if cells have costs.
    pub costs: Option<[Cost; 2]>,
}

impl Overview {
    pub fn new(scene: &Scene, scale: Scale) -> Self {
        let grid = scene.grid();
        let (rows, cols) = (grid.rows().div_ceil(scale.rows), grid.cols().div_ceil(scale.cols));
        let blocks = vec![Block::default(); rows as usize * cols as usize];
        let mut overview = Self { scale, rows, cols, blocks, farthest: None, costs: None };
        for row in 0..grid.rows() {
            let height = scale.rows.min(grid.rows() - row / scale.rows * scale.rows);
            let cells = &grid.row(row).view_bits::<Lsb0>()[..grid.cols() as usize];
            let first = overview.index(Point::new(row, 0));
            for (block, cells) in overview.blocks[first..].iter_mut().zip(cells.chunks(scale.cols as usize)) {
                block.open += cells.count_ones() as f32 / (cells.len() as f32 * height as f32);
            }
        }
        if let Some(field) = scene.field {
            for (cell, distance) in grid.points().filter_map(|cell| Some((cell, field.cost(cell)?))) {
                let index = overview.index(cell);
                let nearest = &mut overview.blocks[index].distance;
                *nearest = nearest.filter(|&known| known < distance).or(Some(distance));
                overview.farthest = overview.farthest.filter(|&known| known > distance).or(Some(distance));
            }
        }
        if grid.costs().is_some() {
            overview.weigh(grid);
        }
        overview
    }

    /// Gives each block the mean weight of its open cells. Costs that lie far apart are weighed by their logarithms, or
    /// a few dear cells would leave all the rest looking alike.
    fn weigh(&mut self, grid: &Grid) {
        const WIDEST_LINEAR_RATIO: f64 = 100.0;
        let cells = || grid.points().filter_map(|cell| Some((cell, grid.cost(cell)?)));
        let widen = |[least, most]: [Cost; 2], [cost, _]: [Cost; 2]| {
            [if cost < least { cost } else { least }, if cost > most { cost } else { most }]
        };
        self.costs = cells().map(|(_, cost)| [cost; 2]).reduce(widen);
        let Some([least, most]) = self.costs.filter(|[least, most]| least < most) else { return };
        let is_wide = most.to_f64() > WIDEST_LINEAR_RATIO * least.to_f64();
        let level = |cost: Cost| if is_wide { cost.to_f64().ln() } else { cost.to_f64() };
        let (floor, span, mut counts) = (level(least), level(most) - level(least), vec![0_u32; self.blocks.len()]);
        for (cell, cost) in cells() {
            let (index, weight) = (self.index(cell), (level(cost) - floor) / span.max(f64::MIN_POSITIVE));
            counts[index] += 1;
            self.blocks[index].weight += (weight as f32 - self.blocks[index].weight) / counts[index] as f32;
        }
    }

    /// Where in [`Self::blocks`] the block that holds `cell` is.
    pub fn index(&self, cell: Point) -> usize {
        let block = self.scale.block_of(cell);
        block.row as usize * self.cols as usize + block.col as usize
    }

    /// How far the search had gone when it reached `block`, from 0 to 1.
    pub fn warmth(&self, block: Block) -> Option<f32> {
        Some((block.distance?.to_f64() / self.farthest?.to_f64().max(f64::MIN_POSITIVE)) as f32)
    }

    /// The colour of `block` in a heat map of the whole search.
    pub fn colour(&self, block: Block) -> Colour {
        block.shade(self.warmth(block).map_or(block.ground(), palette::heat))
    }

    /// The blocks that the path goes through, in order.
    pub fn path(&self, scene: &Scene) -> impl Iterator<Item = Point> {
        let (scale, mut last) = (self.scale, None);
        scene
            .path_cells()
            .map(move |cell| scale.block_of(cell))
            .filter(move |&block| last.replace(block) != Some(block))
    }
}
