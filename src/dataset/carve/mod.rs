//! Laying the walls of each kind of maze, straight into a grid's bits.

mod division;
mod lattice;
mod noise;
mod trees;

use self::lattice::NodeLattice;
use self::trees::TreeCarver;
use super::{Kind, Random, Recipe};
use crate::grid::Grid;

/// The buffers of every carving algorithm.
#[derive(Default)]
pub(super) struct Carver {
    trees: TreeCarver,
    chambers: Vec<division::Chamber>,
    sums: Vec<[u64; 2]>,
}

impl Carver {
    pub fn carve(&mut self, recipe: &Recipe, random: &mut Random, grid: &mut Grid) {
        let [rows, cols] = recipe.sizes().draw(random);
        grid.reshape(rows.into(), cols.into()).expect("a size is within the limits");
        if let Some(walls) = recipe.wall_shares() {
            noise::scatter(grid, walls.draw(random), random);
            if recipe.kind == Kind::Cave {
                noise::smooth(grid, &mut self.sums);
            }
            return;
        }
        let mut lattice = NodeLattice::closed(grid);
        match recipe.kind {
            Kind::Dfs => self.trees.depth_first(&mut lattice, random),
            Kind::Kruskal => self.trees.kruskal(&mut lattice, random),
            Kind::Prim => self.trees.prim(&mut lattice, random),
            Kind::Wilson => self.trees.wilson(&mut lattice, random),
            Kind::Division => division::corridors(&mut lattice, &mut self.chambers, random),
            Kind::Rooms => division::rooms(&mut lattice, &mut self.chambers, random),
            Kind::Noise | Kind::Cave | Kind::Terrain => unreachable!("these have a share of walls"),
        }
        if recipe.has_loops() {
            let loops = recipe.loop_shares().draw(random);
            lattice.open_doors(|| random.coins(loops));
        }
    }
}
