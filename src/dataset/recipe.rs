//! What mazes to make.

use super::{Balance, CostType, Share, ShareRange, Size, StoredCosts};
use crate::error::{Error, message};
use crate::grid::CostRule;
use crate::keyword::keywords;

keywords! {
    /// How the walls are laid.
    #[derive(Default, PartialOrd, Ord)]
    pub enum Kind {
        /// A perfect maze of long, winding corridors
        Dfs = "dfs" as default,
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
        /// Rolling ground, where each cell has a cost from 1 to 9
        Terrain = "terrain",
    }
}

impl Kind {
    /// Whether this makes perfect mazes: a node at each odd row and column, and one way between any two.
    pub fn is_perfect(self) -> bool {
        self.is_on_lattice() && self != Self::Rooms
    }

    /// Whether walls stand only in even rows and columns, with a border all round.
    pub(crate) fn is_on_lattice(self) -> bool {
        !matches!(self, Self::Noise | Self::Cave | Self::Terrain)
    }
}

keywords! {
    /// Where the source and the target go.
    #[derive(Default)]
    pub enum Endpoints {
        /// Any two open cells
        Random = "random" as default,
        /// The open cells nearest the top left and the bottom right
        Corners = "corners",
        /// The cell farthest from a random one, and the cell farthest from that
        Farthest = "farthest",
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
    /// More kinds. Each maze's is then drawn from `kind` and these.
    pub other_kinds: Vec<Kind>,
    /// The size of the grid, walls included.
    pub size: Size,
    /// For noise, caves and terrain: each cell's chance to start as a wall, if not the default.
    pub walls: Option<Share>,
    /// Draws each maze's chance of a wall between `walls` and this.
    pub most_walls: Option<Share>,
    /// For the other kinds: each closed door's chance to be opened.
    pub loops: Share,
    /// Draws each maze's chance of a loop between `loops` and this.
    pub most_loops: Option<Share>,
    /// For terrain: what a step costs, if not the cell that it enters.
    pub costs: Option<CostRule>,
    /// Where the source and the target go.
    pub endpoints: Endpoints,
    /// The share of mazes that have no path.
    pub unsolvable: Share,
    /// The least distance.
    pub min_length: Option<u32>,
    /// The greatest distance.
    pub max_length: Option<u32>,
    /// The ranges of distance that each get the same number of mazes.
    pub balance: Balance,
    /// Whether there must be only one shortest path.
    pub unique_path: bool,
    /// Whether the target must lie in the largest component. The layout for Neural A* sets this itself.
    pub largest_component: bool,
}

impl Recipe {
    /// Every kind that is drawn.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        [self.kind].into_iter().chain(self.other_kinds.iter().copied())
    }

    /// Sets [`Self::kind`] and [`Self::other_kinds`]. No kinds mean the default.
    pub fn set_kinds(&mut self, kinds: impl IntoIterator<Item = Kind>) {
        let mut kinds = kinds.into_iter();
        (self.kind, self.other_kinds) = (kinds.next().unwrap_or_default(), kinds.collect());
    }

    /// Sets [`Self::walls`] and [`Self::most_walls`].
    pub fn set_walls(&mut self, walls: Option<ShareRange>) {
        (self.walls, self.most_walls) = (walls.map(|walls| walls.bounds()[0]), walls.and_then(ShareRange::top));
    }

    /// Sets [`Self::loops`] and [`Self::most_loops`].
    pub fn set_loops(&mut self, loops: ShareRange) {
        (self.loops, self.most_loops) = (loops.bounds()[0], loops.top());
    }

    /// A recipe for each kind that is drawn. A candidate is made from one of these.
    pub(crate) fn each_kind(&self) -> impl Iterator<Item = Self> {
        let costs = self.stored_costs().map(|costs| costs.rule);
        self.kinds().map(move |kind| Self { kind, other_kinds: Vec::new(), costs, ..self.clone() })
    }

    /// The chance of a wall in the first kind, if that has one.
    pub(crate) fn wall_shares(&self) -> Option<ShareRange> {
        let default = match self.kind {
            Kind::Noise => 0.35,
            Kind::Cave => 0.45,
            Kind::Terrain => 0.0,
            _ => return None,
        };
        Some(ShareRange::up_to(self.walls.or(Share::new(default))?, self.most_walls))
    }

    /// The chance of a wall that makes these mazes again. Several kinds do not share a default.
    pub(crate) fn stated_walls(&self) -> Option<ShareRange> {
        let given = self.walls.map(|least| ShareRange::up_to(least, self.most_walls));
        if self.other_kinds.is_empty() { self.wall_shares() } else { given }
    }

    pub(crate) fn loop_shares(&self) -> ShareRange {
        ShareRange::up_to(self.loops, self.most_loops)
    }

    pub(crate) fn has_loops(&self) -> bool {
        self.loop_shares().bounds()[1].get() > 0.0
    }

    /// Whether the kind or the chance of a wall or a loop is drawn for each maze.
    pub(crate) fn is_mixture(&self) -> bool {
        !self.other_kinds.is_empty() || self.most_walls.or(self.most_loops).is_some()
    }

    /// The costs that the dataset has. Beside terrain, the cells of other kinds each cost 1.
    pub(crate) fn stored_costs(&self) -> Option<StoredCosts> {
        let rule = self.costs.or(self.kinds().any(|kind| kind == Kind::Terrain).then_some(CostRule::Enter))?;
        Some(StoredCosts { rule, number: CostType::Digit })
    }

    /// The sizes that are drawn. An even side only adds a second border to a lattice, so ranges skip those.
    pub fn sizes(&self) -> Size {
        if self.kinds().all(Kind::is_on_lattice) { self.size.odd() } else { self.size }
    }

    /// Whether candidates are chosen by their paths.
    pub(crate) fn has_filter(&self) -> bool {
        let has_length = self.min_length.is_some() || self.max_length.is_some() || self.is_balanced();
        has_length || self.unique_path || self.has_unsolvable() || self.avoids_pockets()
    }

    pub(crate) fn is_balanced(&self) -> bool {
        !self.balance.ranges().is_empty()
    }

    /// Whether there is only one way between any two nodes.
    pub(super) fn is_tree(&self) -> bool {
        self.kinds().all(Kind::is_perfect) && !self.has_loops()
    }

    pub(crate) fn has_unsolvable(&self) -> bool {
        self.unsolvable.get() > 0.0
    }

    /// Whether a target can lie in a pocket, and must be kept out of it.
    pub(crate) fn avoids_pockets(&self) -> bool {
        self.largest_component && !self.kinds().all(Kind::is_on_lattice)
    }

    /// Refuses settings that contradict each other.
    pub fn check(&self) -> Result<(), Error> {
        let is_too_small = |[rows, cols]: [u32; 2]| rows.min(cols) < 3 || rows.max(cols) < 5;
        let (has_lattice, [rows, cols]) = (self.kinds().any(Kind::is_on_lattice), self.sizes().least());
        Err(Error::Usage(if self.kinds().all(Kind::is_on_lattice) && self.walls.is_some() {
            message! { [Walls] " is for noise, cave and terrain; use " [Loops] " to open up this kind" }
        } else if !has_lattice && self.has_loops() {
            message! { [Loops] " is not for noise, cave or terrain; use " [Walls] }
        } else if self.costs.is_some() && !self.kinds().any(|kind| kind == Kind::Terrain) {
            message! { [Costs] " is for cells that have costs; give " [Kind = Kind::Terrain] }
        } else if has_lattice && is_too_small(self.size.odd().least()) {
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
