use crate::grid::Point;

/// What a cell of a grid stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    Wall,
    Floor,
    Source,
    Target,
}

impl Cell {
    pub fn is_end(self) -> bool {
        matches!(self, Self::Source | Self::Target)
    }

    /// Notes the cell if it is an endpoint, and returns whether it is open.
    pub fn note(self, point: Point, sources: &mut Vec<Point>, targets: &mut Vec<Point>) -> bool {
        sources.extend((self == Self::Source).then_some(point));
        targets.extend((self == Self::Target).then_some(point));
        self != Self::Wall
    }
}
