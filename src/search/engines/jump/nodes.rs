//! The nodes of one search, found by their cells in memory that follows the search and not the map.

use crate::grid::Point;

#[derive(Clone, Copy)]
pub struct Node {
    pub at: Point,
    /// The rank of the distance from the start.
    pub cost: u64,
    /// The way here from the parent takes its diagonals first.
    pub parent: u32,
    pub heading: (i8, i8),
    pub is_closed: bool,
}

#[derive(Clone, Default)]
pub struct Nodes {
    pub all: Vec<Node>,
    /// A hash table of `2^bits` slots, each `first` plus the index of a node. Any other number is an empty slot, so
    /// raising `first` clears the table.
    slots: Vec<u32>,
    bits: u32,
    first: u32,
}

impl Nodes {
    /// The table is kept this many times larger than the nodes, so that few lookups take a second probe.
    const SLOTS_PER_NODE: usize = 8;
    const LEAST_BITS: u32 = 11;

    pub fn clear(&mut self) {
        self.empty_slots(Self::LEAST_BITS);
        self.all.clear();
    }

    /// Adds `node` and returns its index, unless its cell has a node already. Then that one's index is the error.
    #[inline(always)]
    pub fn add(&mut self, node: Node) -> Result<usize, usize> {
        if (self.all.len() * Self::SLOTS_PER_NODE) >> self.bits > 0 {
            self.grow();
        }
        let (slot, index) = (self.vacancy(node.at)?, self.all.len());
        self.slots[slot] = self.first + index as u32;
        self.all.push(node);
        Ok(index)
    }

    #[inline(always)]
    fn vacancy(&self, cell: Point) -> Result<usize, usize> {
        /// 2^64 divided by the golden ratio.
        const SCRAMBLE: u64 = 0x9e37_79b9_7f4a_7c15;
        let key = u64::from(cell.row) << 32 | u64::from(cell.col);
        let mut slot = (key.wrapping_mul(SCRAMBLE) >> (u64::BITS - self.bits)) as usize;
        loop {
            let index = self.slots[slot].wrapping_sub(self.first) as usize;
            match self.all.get(index) {
                None => return Ok(slot),
                Some(known) if known.at == cell => return Err(index),
                Some(_) => slot = (slot + 1) & ((1 << self.bits) - 1),
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.empty_slots(self.bits + 2);
        for index in 0..self.all.len() {
            let slot = self.vacancy(self.all[index].at).expect("no two nodes share a cell");
            self.slots[slot] = self.first + index as u32;
        }
    }

    fn empty_slots(&mut self, bits: u32) {
        (self.bits, self.first) = (bits, self.first + self.all.len() as u32 + 1);
        if self.first > 1 << 30 {
            (self.slots, self.first) = (Vec::new(), 1);
        }
        self.slots.resize(self.slots.len().max(1 << bits), 0);
    }
}
