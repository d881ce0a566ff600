use super::{Endpoint, ReadOptions};
use crate::grid::Point;

/// What a character of a text grid stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cell {
    Wall,
    Floor,
    Source,
    Target,
}

/// The meaning of each character of a text grid.
pub(super) struct Legend {
    cells: [Option<Cell>; 256],
    /// The usual floor and wall, which are found by vector compares.
    pub floor: u8,
    pub wall: u8,
}

impl Legend {
    pub fn new(options: &ReadOptions) -> Self {
        let mut legend = Self::of(b".", b"#");
        let ends = [(options.source, *b"Ss", Cell::Source), (options.target, *b"Tt", Cell::Target)];
        for (given, usual, cell) in ends {
            for mark in usual {
                legend.cells[usize::from(mark)] = Some(if given.is_some() { Cell::Floor } else { cell });
            }
        }
        for (given, _, cell) in ends {
            if let Some(Endpoint::Mark(mark @ '!'..='~')) = given {
                legend.cells[mark as usize] = Some(cell);
            }
        }
        legend
    }

    /// A legend with no marks. The first of each list is the usual one.
    pub fn of(floors: &[u8], walls: &[u8]) -> Self {
        let mut cells = [None; 256];
        floors.iter().for_each(|&floor| cells[usize::from(floor)] = Some(Cell::Floor));
        walls.iter().for_each(|&wall| cells[usize::from(wall)] = Some(Cell::Wall));
        Self { cells, floor: floors[0], wall: walls[0] }
    }

    #[inline(always)]
    pub fn get(&self, byte: u8) -> Option<Cell> {
        self.cells[usize::from(byte)]
    }
}

impl Cell {
    /// Notes the cell if it is an endpoint, and returns whether it is open.
    pub fn note(self, point: Point, sources: &mut Vec<Point>, targets: &mut Vec<Point>) -> bool {
        sources.extend((self == Self::Source).then_some(point));
        targets.extend((self == Self::Target).then_some(point));
        self != Self::Wall
    }
}
