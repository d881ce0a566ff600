//! How many different mazes a recipe makes.

use std::f64::consts::PI;

use super::terrain::SPACING;
use super::{Endpoints, Kind, Recipe, Share};

impl Recipe {
    /// A bound on how many different mazes there are, where one is known and small enough to matter.
    pub(crate) fn variety(&self) -> Option<u64> {
        /// Past this there are more mazes than any run could ask for.
        const MOST_NODES: u32 = 25;
        let [rows, cols] = self.sizes().most().map(|side| (side - 1) / 2);
        if !self.is_tree() || self.has_unsolvable() || self.sizes().choices() > 1 || rows * cols > MOST_NODES {
            return None;
        }
        // Kirchhoff: the spanning trees number the product of the Laplacian's other eigenvalues, over the nodes.
        let wave = |index: u32, side: u32| 2.0 - 2.0 * (PI * f64::from(index) / f64::from(side)).cos();
        let nodes = rows * cols;
        let product: f64 = (1..nodes).map(|node| wave(node / cols, rows) + wave(node % cols, cols)).product();
        let pairs = if self.endpoints == Endpoints::Corners { 1 } else { nodes * (nodes - 1) };
        Some((product / f64::from(nodes)).round() as u64 * u64::from(pairs))
    }

    /// The chance that two mazes are the same. It errs high, and takes every maze to be of the least size.
    ///
    /// It decides whether shards divide the mazes, so a change here changes datasets.
    pub(crate) fn chance_of_repeat(&self) -> f64 {
        let highest = |recipe: Self| {
            let bounds = recipe.wall_shares().unwrap_or(recipe.loop_shares()).bounds();
            bounds.map(|share| recipe.chance_of_repeat_at(share))
        };
        self.each_kind().flat_map(highest).fold(0.0, f64::max)
    }

    /// The same for one kind, with this chance of a wall or of a loop.
    fn chance_of_repeat_at(&self, share: Share) -> f64 {
        /// A run gives up on a filter that passes fewer candidates than one in two to this power.
        const MOST_BITS_FILTERED: f64 = 20.0;
        let [rows, cols] = self.sizes().least().map(f64::from);
        let places = match self.wall_shares().map(|_| share) {
            None => ((rows - 1.0) / 2.0).floor() * ((cols - 1.0) / 2.0).floor(),
            Some(walls) if self.kind != Kind::Cave && walls.get() <= 0.4 => rows * cols / 2.0,
            Some(walls) if walls.get() <= 0.45 => rows * cols / 16.0,
            // Most of the grid may be solid, or in pockets.
            Some(_) => 2.0,
        };
        let ends = if self.endpoints == Endpoints::Random { (places * (places - 1.0)).max(1.0).log2() } else { 0.0 };
        let walls = self.bits_of_walls(rows, cols, share.get());
        let bits = if self.has_filter() { (walls / 2.0).max(walls - MOST_BITS_FILTERED) } else { walls + ends };
        (-bits).exp2() / self.sizes().choices() as f64
    }

    /// Two grids of this size have the same walls less than once in two to this power. The constants lie below the
    /// rates that were counted among small mazes of each kind.
    fn bits_of_walls(&self, rows: f64, cols: f64, share: f64) -> f64 {
        let coin = |chance: f64| -(chance * chance + (1.0 - chance) * (1.0 - chance)).log2();
        let inner = |margin: f64| (rows - margin).max(0.0) * (cols - margin).max(0.0);
        // A perfect maze has as many closed doors as this.
        let doors = ((rows - 3.0) / 2.0).floor() * ((cols - 3.0) / 2.0).floor();
        let lattice = |bits_per_door: f64, doors: f64| doors * coin(share).max(bits_per_door * (1.0 - share).powi(2));
        match self.kind {
            Kind::Kruskal | Kind::Wilson => lattice(1.6, doors),
            Kind::Prim | Kind::Division => lattice(1.3, doors),
            Kind::Dfs => lattice(0.9, doors),
            Kind::Rooms => lattice(1.0, 0.4 * (doors - 4.0).max(0.0)),
            Kind::Noise => inner(1.0) * coin(share),
            Kind::Terrain => inner(1.0) * (coin(share) + 2.0 * (1.0 - share) / (SPACING * SPACING) as f64),
            // Smoothing leaves little but floor where walls are few, and little but wall where they are many.
            Kind::Cave => inner(3.0) * 0.2 * (-((share - 0.41) / 0.14).powi(2)).exp(),
        }
    }
}
