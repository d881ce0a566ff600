//! What mazes to make.

use super::{Share, Size};
use crate::error::{Error, message};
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

#[expect(clippy::derivable_impls, reason = "`keywords!` takes no attributes on variants")]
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
    pub(crate) fn is_on_lattice(self) -> bool {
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

#[expect(clippy::derivable_impls, reason = "`keywords!` takes no attributes on variants")]
impl Default for Endpoints {
    fn default() -> Self {
        Self::Random
    }
}

/// What each maze of a dataset is like.
///
/// ```
/// use mazemill::dataset::{Kind, Recipe};
///
/// let mut recipe = Recipe::default();
/// (recipe.size, recipe.walls) = ("20x30".parse()?, Some("40%".parse()?));
/// assert!(recipe.check().is_err(), "a perfect maze has no share of walls");
/// recipe.kind = Kind::Noise;
/// recipe.check()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Recipe {
    /// How the walls are laid.
    pub kind: Kind,
    /// The size of the grid, walls included.
    pub size: Size,
    /// For noise and caves: each cell's chance to start as a wall, if not the default.
    pub walls: Option<Share>,
    /// For the other kinds: each closed door's chance to be opened.
    pub loops: Share,
    /// Where the source and the target go.
    pub endpoints: Endpoints,
    /// The share of mazes that have no path.
    pub unsolvable: Share,
    /// The least distance.
    pub min_length: Option<u32>,
    /// The greatest distance.
    pub max_length: Option<u32>,
    /// Whether there must be only one shortest path.
    pub unique_path: bool,
    /// Whether the target must lie in the largest component. The layout for Neural A* sets this itself.
    pub largest_component: bool,
}

impl Recipe {
    /// The chance of a wall, for the kinds that have one.
    pub(crate) fn wall_share(&self) -> Option<Share> {
        match self.kind {
            Kind::Noise => self.walls.or(Share::new(0.35)),
            Kind::Cave => self.walls.or(Share::new(0.45)),
            _ => None,
        }
    }

    /// The sizes that are drawn. An even side only adds a second border to a lattice, so ranges skip those.
    pub fn sizes(&self) -> Size {
        if self.kind.is_on_lattice() { self.size.odd() } else { self.size }
    }

    /// Whether candidates are chosen by their paths.
    pub(crate) fn has_filter(&self) -> bool {
        let has_length = self.min_length.is_some() || self.max_length.is_some();
        has_length || self.unique_path || self.has_unsolvable() || self.avoids_pockets()
    }

    /// Whether there is only one way between any two nodes.
    pub(super) fn is_tree(&self) -> bool {
        self.kind.is_perfect() && self.loops.get() == 0.0
    }

    pub(crate) fn has_unsolvable(&self) -> bool {
        self.unsolvable.get() > 0.0
    }

    /// Whether a target can lie in a pocket, and must be kept out of it.
    pub(crate) fn avoids_pockets(&self) -> bool {
        self.largest_component && !self.kind.is_on_lattice()
    }

    /// Refuses settings that contradict each other.
    pub fn check(&self) -> Result<(), Error> {
        let (lattice, [rows, cols]) = (self.kind.is_on_lattice(), self.sizes().least());
        Err(Error::Usage(if lattice && self.walls.is_some() {
            message! { [Walls] " is for noise and cave; use " [Loops] " to open up this kind" }
        } else if !lattice && self.loops.get() > 0.0 {
            message! { [Loops] " is not for noise or cave; use " [Walls] }
        } else if lattice && (rows.min(cols) < 3 || rows.max(cols) < 5) {
            message! { [Size] " counts the walls too, so this kind needs at least 3x5" }
        } else if rows.max(cols) < 2 {
            message! { [Size] " must leave room for two cells" }
        } else if self.min_length.zip(self.max_length).is_some_and(|(least, most)| least > most) {
            message! { [MinLength] " is above " [MaxLength] }
        } else if self.largest_component && self.has_unsolvable() {
            message! { "goals in the largest component, as Neural A* needs them, always have a path; leave out " [Unsolvable] }
        } else {
            return Ok(());
        }))
    }
}
