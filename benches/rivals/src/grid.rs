//! A grid with one byte for each cell, and the moves on it.

/// The cost of a straight octile step.
pub const STRAIGHT: usize = 408;
/// The cost of a diagonal one. 577/408 is within 2.2e-6 of the square root of two.
pub const DIAGONAL: usize = 577;

/// The letter of each way. A way is an index into [`Grid::offsets`].
pub const LETTERS: &[u8; 8] = b"RLDUCZEQ";

/// Which steps are legal, as in mazemill's defaults.
#[derive(Clone, Copy, PartialEq)]
pub enum Moves {
    Four,
    /// A diagonal is one step, and may cut corners.
    Eight,
    /// A diagonal costs the square root of two, and may not cut corners.
    Octile,
}

impl Moves {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "4" => Some(Self::Four),
            "8" => Some(Self::Eight),
            "octile" => Some(Self::Octile),
            _ => None,
        }
    }

    /// How many of the ways are legal.
    pub fn ways(self) -> usize {
        if self == Self::Four { 4 } else { 8 }
    }
}

/// The cells lie as they do in text. Each newline is a wall, and there is a margin of walls before and after, so no step
/// from an open cell needs a bounds test.
#[derive(Default)]
pub struct Grid {
    /// 0 for a wall. An open cell has 1, or its cost.
    pub open: Vec<u8>,
    pub stride: usize,
    pub source: usize,
    pub target: usize,
}

impl Grid {
    /// Reads a Moving AI map, where `T` is a tree, or a file with one maze.
    pub fn read(path: &str) -> Self {
        let text = std::fs::read_to_string(path).expect("a readable map").replace('\r', "");
        let rows = match text.split_once("\nmap\n") {
            Some((_, rows)) => rows.replace('T', "#").replace('G', "."),
            None => text,
        };
        let mut grid = Self::default();
        grid.load(format!("{}\n", rows.trim_end()).as_bytes());
        grid
    }

    /// Loads rows of equal length that each end in a newline, and reuses the allocation.
    pub fn load(&mut self, text: &[u8]) {
        self.load_with(text, |c| u8::from((c == b'.') | (c == b'S') | (c == b'T')));
    }

    /// As [`Self::load`], for digits that are costs. The marks cost 1.
    pub fn load_costs(&mut self, text: &[u8]) {
        self.load_with(text, |c| if c > b'9' { 1 } else { c.saturating_sub(b'0') });
    }

    fn load_with(&mut self, text: &[u8], cell: impl Fn(u8) -> u8) {
        self.stride = memchr::memchr(b'\n', text).expect("a row") + 1;
        let margin = self.stride + 1;
        self.open.clear();
        self.open.resize(margin, 0);
        self.open.extend(text.iter().map(|&c| cell(c)));
        self.open.resize(text.len() + 2 * margin, 0);
        self.source = margin + memchr::memchr(b'S', text).unwrap_or(0);
        self.target = margin + memchr::memchr(b'T', text).unwrap_or(0);
    }

    pub fn cell(&self, row: usize, col: usize) -> usize {
        (row + 1) * self.stride + col + 1
    }

    /// The row and the column of a cell.
    pub fn position(&self, cell: usize) -> (usize, usize) {
        ((cell - 1) / self.stride - 1, (cell - 1) % self.stride)
    }

    /// From a cell to each of its neighbours, with the straight ones first.
    pub fn offsets(&self) -> [isize; 8] {
        let down = self.stride as isize;
        [1, -1, down, -down, down + 1, down - 1, 1 - down, -1 - down]
    }

    /// The way from `cell` to its neighbour `next`.
    pub fn way(&self, cell: usize, next: usize) -> usize {
        self.offsets().iter().position(|&offset| cell.wrapping_add_signed(offset) == next).expect("a neighbour")
    }

    /// Each cell that is one legal step from an open cell, with the cost of that step.
    pub fn steps(&self, cell: usize, moves: Moves) -> impl Iterator<Item = (usize, usize)> + use<'_> {
        /// The two straight ways beside each diagonal.
        const SIDES: [(usize, usize); 4] = [(0, 2), (1, 2), (0, 3), (1, 3)];
        let (offsets, is_octile) = (self.offsets(), moves == Moves::Octile);
        let is_open = move |way: usize| self.open[cell.wrapping_add_signed(offsets[way])] == 1;
        let has_room = move |way: usize| way < 4 || is_open(SIDES[way - 4].0) && is_open(SIDES[way - 4].1);
        (0..moves.ways()).filter(move |&way| is_open(way) && (!is_octile || has_room(way))).map(move |way| {
            let octile_cost = if way < 4 { STRAIGHT } else { DIAGONAL };
            (cell.wrapping_add_signed(offsets[way]), if is_octile { octile_cost } else { 1 })
        })
    }
}
