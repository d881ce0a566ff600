//! What mazes to make.

use std::f64::consts::PI;
use std::fmt;
use std::str::FromStr;

use super::Size;
use crate::error::Error;
use crate::keyword::keywords;

keywords! {
    /// How the walls are laid.
    pub enum Kind {
        /// A perfect maze of long, winding corridors
        Dfs = "dfs",
        /// A perfect maze with many short dead ends
        Kruskal = "kruskal",
        /// A perfect maze that radiates from one cell
        Prim = "prim",
        /// A perfect maze, each one equally likely
        Wilson = "wilson",
        /// A perfect maze of long, straight walls
        Division = "division",
        /// Walls scattered at random
        Noise = "noise",
        /// Noise, smoothed into caverns
        Cave = "cave",
        /// Open rooms, joined by doors
        Rooms = "rooms",
    }
}

impl Default for Kind {
    fn default() -> Self {
        Self::Dfs
    }
}

impl Kind {
    /// Whether this makes perfect mazes: a node at each odd row and column, and one way between any two.
    pub fn is_perfect(self) -> bool {
        !matches!(self, Self::Noise | Self::Cave | Self::Rooms)
    }

    /// Whether walls stand only in even rows and columns, with a border all round.
    pub(super) fn is_on_lattice(self) -> bool {
        !matches!(self, Self::Noise | Self::Cave)
    }
}

keywords! {
    /// Where the source and the target go.
    pub enum Endpoints {
        /// Any two open cells
        Random = "random",
        /// The open cells nearest the top left and the bottom right
        Corners = "corners",
        /// The cell farthest from a random one, and the cell farthest from that
        Farthest = "farthest",
    }
}

impl Default for Endpoints {
    fn default() -> Self {
        Self::Random
    }
}

/// A fraction from 0 to 1, written `0.25` or `25%`.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Share(f64);

impl Share {
    /// The share, if `fraction` is from 0 to 1.
    pub fn new(fraction: f64) -> Option<Self> {
        (0.0..=1.0).contains(&fraction).then_some(Self(fraction))
    }

    /// The fraction.
    pub fn get(self) -> f64 {
        self.0
    }

    /// This share of `whole`, to the nearest.
    #[inline]
    pub(crate) fn of(self, whole: u64) -> u64 {
        ((self.0 * whole as f64 + 0.5) as u64).min(whole)
    }
}

impl FromStr for Share {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
        let share = number.trim().parse().ok().and_then(|number: f64| Self::new(number / whole));
        share.ok_or("give a fraction from 0 to 1, such as 0.25, or a percentage such as 25%")
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What each maze of a dataset is like.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    /// How the walls are laid.
    pub kind: Kind,
    /// The size of the grid, walls included.
    pub size: Size,
    /// For noise and caves: each cell's chance to start as a wall, if not the usual one.
    pub walls: Option<Share>,
    /// For the other kinds: each closed door's chance to be opened.
    pub loops: Share,
    /// Where the source and the target go.
    pub endpoints: Endpoints,
    /// The share of mazes whose every path is then walled off.
    pub unsolvable: Share,
    /// The least distance.
    pub min_length: Option<u32>,
    /// The greatest distance.
    pub max_length: Option<u32>,
    /// Whether there must be only one shortest path.
    pub unique_path: bool,
}

impl Recipe {
    /// The chance of a wall, for the kinds that have one.
    pub(crate) fn wall_share(&self) -> Option<Share> {
        match self.kind {
            Kind::Noise => self.walls.or(Some(Share(0.35))),
            Kind::Cave => self.walls.or(Some(Share(0.45))),
            _ => None,
        }
    }

    /// The sizes that are drawn. An even side only adds a second border to a lattice, so ranges skip those.
    pub fn sizes(&self) -> Size {
        if self.kind.is_on_lattice() { self.size.odd() } else { self.size }
    }

    pub(crate) fn has_filter(&self) -> bool {
        self.min_length.is_some() || self.max_length.is_some() || self.unique_path
    }

    /// Refuses options that contradict each other.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let (lattice, [rows, cols]) = (self.kind.is_on_lattice(), self.sizes().least());
        let cause = if lattice && self.walls.is_some() {
            "--walls is for noise and cave; use --loops to open up this kind"
        } else if !lattice && self.loops.get() > 0.0 {
            "--loops is not for noise or cave; use --walls"
        } else if lattice && (rows.min(cols) < 3 || rows.max(cols) < 5) {
            "--size counts the walls too, so this kind needs at least 3x5"
        } else if rows.max(cols) < 2 {
            "--size must leave room for two cells"
        } else if self.min_length.zip(self.max_length).is_some_and(|(least, most)| least > most) {
            "--min-length is above --max-length"
        } else {
            return Ok(());
        };
        Err(Error::Usage(cause.into()))
    }

    /// A bound on how many different mazes there are, where one is known and small enough to matter.
    pub(crate) fn variety(&self) -> Option<u64> {
        /// Past this there are more mazes than any run could ask for.
        const MOST_NODES: u32 = 25;
        let [rows, cols] = self.sizes().most().map(|side| (side - 1) / 2);
        let is_tree = self.kind.is_perfect() && self.loops.get() + self.unsolvable.get() == 0.0;
        if !is_tree || self.sizes().least() != self.sizes().most() || rows * cols > MOST_NODES {
            return None;
        }
        // Kirchhoff: the spanning trees number the product of the Laplacian's other eigenvalues, over the nodes.
        let wave = |index: u32, side: u32| 2.0 - 2.0 * (PI * f64::from(index) / f64::from(side)).cos();
        let nodes = rows * cols;
        let product: f64 = (1..nodes).map(|node| wave(node / cols, rows) + wave(node % cols, cols)).product();
        let pairs = if self.endpoints == Endpoints::Corners { 1 } else { nodes * (nodes - 1) };
        Some((product / f64::from(nodes)).round() as u64 * u64::from(pairs))
    }
}
