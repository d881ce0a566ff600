//! The ends of a path, as rooms.

use super::shrink::Lattice;
use crate::grid::{Direction, Point, Preference};
use crate::search::engines::task::{Route, Task};
use crate::search::engines::ways::Ways;

/// One end of the path, as the rooms that it leads to. If there is only one, it is here twice.
#[derive(Clone, Copy)]
pub struct End {
    pub rooms: [Point; 2],
    pub is_door: bool,
    /// The step into each room, if the end is a door.
    pub steps: [Direction; 2],
}

/// The source, then the target.
#[derive(Clone, Copy)]
pub struct Ends(pub [End; 2]);

impl Ends {
    /// For distinct open cells. Nothing, if one is a door with no open room.
    #[inline]
    pub fn find(lattice: Lattice, [source, target]: [Point; 2], preference: Preference) -> Option<Self> {
        let prefers = |direction: Direction| preference.rank(direction) < preference.rank(direction.reverse());
        let later_first = [prefers(Direction::Down), prefers(Direction::Right)];
        Some(Self([End::find(lattice, source, later_first)?, End::find(lattice, target, later_first)?]))
    }

    /// The search from room to room.
    #[inline]
    pub fn task(self, ways: &Ways) -> Task<'_> {
        let [source, target] = self.0;
        ways.task(source.rooms, target.rooms)
    }

    /// Runs a `search` of the [task](Self::task), and adds the steps out of and into doors.
    #[inline]
    pub fn search(
        self,
        mut path: Option<&mut Vec<Direction>>,
        search: impl FnOnce(Option<&mut Vec<Direction>>) -> Option<Route>,
    ) -> Option<u32> {
        let [source, target] = self.0;
        let start = path.as_ref().map_or(0, |path| path.len());
        let route = search(path.as_deref_mut())?;
        if let Some(path) = path {
            if source.is_door {
                path.insert(start, source.steps[route.source]);
            }
            path.extend(target.is_door.then(|| target.steps[usize::from(route.end != target.rooms[0])].reverse()));
        }
        Some(2 * route.steps + u32::from(source.is_door) + u32::from(target.is_door))
    }
}

impl End {
    /// Whether an end is a room or a door is a coin toss, so nothing here branches on it.
    #[inline(always)]
    pub fn find(Lattice { grid, first_room }: Lattice, cell: Point, later_first: [bool; 2]) -> Option<Self> {
        let (down, right) = ((cell.row ^ first_room.row) & 1, (cell.col ^ first_room.col) & 1);
        let earlier = Point::new(cell.row.wrapping_sub(down), cell.col.wrapping_sub(right));
        let open = [grid.is_open(earlier), grid.is_open(Point::new(cell.row + down, cell.col + right))];
        // For each of the two choices, whether it is the room below or to the right.
        let first = !open[0] | (open[1] & later_first[right as usize]);
        let later = [first, first ^ (open[0] & open[1])].map(u32::from);
        let along = |cell: u32, first: u32, step: u32| cell.wrapping_sub(first).wrapping_add(2 * step) / 2;
        let room = |i: usize| {
            Point::new(
                along(earlier.row, first_room.row, later[i] * down),
                along(earlier.col, first_room.col, later[i] * right),
            )
        };
        let step = |i: usize| Direction::ALL[(2 * right + later[i]) as usize];
        (open[0] | open[1]).then(|| Self {
            rooms: [room(0), room(1)],
            is_door: down | right != 0,
            steps: [step(0), step(1)],
        })
    }
}
