//! Walls between cells. Such a grid keeps its own cells, and beside them a *lattice*, in which walls and posts are
//! cells too. Only searches and pictures look at the lattice.
//!
//! ```text
//!   +--+--+      #####
//!   |S  T |  ->  #S.T#      T is cell 0,1 of the grid and 1,3 of the lattice, one step or two from S
//!   +--+--+      #####
//! ```

use super::{Direction, Grid, Maze, Moves, ODD_COLUMNS, Point};

impl Point {
    /// Where a cell is in the lattice of its grid. A point that no grid has stays outside.
    #[inline]
    pub(crate) fn in_lattice(self) -> Self {
        Self::new(self.row.saturating_mul(2) | 1, self.col.saturating_mul(2) | 1)
    }

    /// The cell that is at this place in the lattice.
    #[inline]
    pub(crate) fn out_of_lattice(self) -> Self {
        Self::new(self.row / 2, self.col / 2)
    }
}

impl Grid {
    /// A grid with walls between its cells. Cell `r,c` is `2r+1,2c+1` of the `lattice`, and the four places beside it
    /// there are its sides. It has no diagonal steps, whatever the moves.
    ///
    /// ```
    /// use mazemill::{Grid, Maze, Moves, Point, Solver};
    ///
    /// let grid = Grid::with_walls_between("#####\n#S#T#\n#.#.#\n#...#\n#####".parse::<Maze>()?.grid);
    /// let maze = Maze::new(grid, Point::new(0, 0), Point::new(0, 1));
    /// assert_eq!(Solver::new(Moves::Four).solve(&maze).steps(), Some(3));
    /// # Ok::<(), mazemill::Error>(())
    /// ```
    ///
    /// # Panics
    /// If a side of the lattice is even.
    pub fn with_walls_between(mut lattice: Self) -> Self {
        assert!(lattice.rows() & lattice.cols() & 1 == 1, "a lattice has an odd number of rows and of columns");
        (lattice.costs, lattice.lattice) = (None, None);
        lattice.set_posts(false);
        let grid = Self::from_fn(lattice.rows() / 2, lattice.cols() / 2, |cell| lattice.is_open(cell.in_lattice()));
        let mut grid = grid.expect("a grid is smaller than its lattice");
        grid.lattice = Some(Box::new(lattice));
        grid
    }

    /// The lattice, if there are [walls between the cells](Self::with_walls_between).
    #[inline(always)]
    pub fn lattice(&self) -> Option<&Self> {
        self.lattice.as_deref()
    }

    /// Whether the open cells say all that there is to know: there are no costs, and no walls between cells.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        self.lattice.is_none() && self.costs().is_none()
    }

    /// Whether `moves` are all of use here. Diagonals are not, where walls lie between cells.
    #[inline(always)]
    pub fn suits(&self, moves: Moves) -> bool {
        self.lattice.is_none() || moves == Moves::Four
    }

    /// Whether a wall between cells stops the step from `from`.
    #[inline(always)]
    pub(super) fn has_wall_between(&self, from: Point, step: Direction) -> bool {
        self.lattice().is_some_and(|lattice| step.is_diagonal() || !lattice.is_open(from.in_lattice().step(step)))
    }

    /// [`Self::with_clearance`], where a wall between two cells is half a cell from each.
    pub(super) fn clear_of_walls_between(&self, lattice: &Self, radius: f64) -> Self {
        let (mut walls, mut clear) = (lattice.clone(), self.clone());
        walls.set_posts(true);
        let far = walls.with_clearance(2.0 * radius);
        self.points().for_each(|cell| clear.set_open(cell, far.is_open(cell.in_lattice())));
        clear
    }

    /// The grid as a `+-+` drawing, if it has walls between its cells.
    pub fn drawing(&self) -> Option<String> {
        let mut text = Vec::new();
        self.lattice()?.push_as_lattice(*b"+\n", &mut text);
        String::from_utf8(text).ok()
    }

    /// Appends a character for each place of this lattice, and a `line_break` after each row.
    pub(crate) fn push_as_lattice(&self, [post, line_break]: [u8; 2], out: &mut Vec<u8>) {
        for at in self.points() {
            let wall = [[post, b'-'], [b'|', b'#']][at.row as usize % 2][at.col as usize % 2];
            // A row with no wall must not look like the blank line between two drawings.
            let floor = if at.row % 2 == 1 && at.col == 1 && self.is_open(Point::new(at.row, 0)) { b'.' } else { b' ' };
            out.push(if self.is_open(at) { floor } else { wall });
            out.extend((at.col + 1 == self.cols()).then_some(line_break));
        }
    }

    /// Whether this lattice has a wall above or below any cell. That is what tells its drawing from a grid.
    pub(crate) fn has_level_wall(&self) -> bool {
        self.points().any(|at| at.row % 2 == 0 && at.col % 2 == 1 && !self.is_open(at))
    }

    fn set_posts(&mut self, open: bool) {
        let (stride, last) = (self.stride(), u64::MAX >> (self.cols().wrapping_neg() % 64));
        for row in self.words_mut().chunks_exact_mut(stride).step_by(2) {
            row.iter_mut().for_each(|word| *word = if open { *word | !ODD_COLUMNS } else { *word & ODD_COLUMNS });
            row[stride - 1] &= last;
        }
    }
}

impl Maze {
    /// The same maze on its lattice, if it has walls between its cells.
    pub(crate) fn in_lattice(&self) -> Option<Self> {
        let targets = self.targets.iter().map(|target| target.in_lattice());
        Some(Self { grid: self.grid.lattice()?.clone(), source: self.source.in_lattice(), targets: targets.collect() })
    }
}
