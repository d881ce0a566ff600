use std::borrow::Cow;

use crate::grid::{
    Answer, Cost, Direction, Distance, DistanceType, Expected, Field, Grid, MapFrame, Maze, Moves, Point, Preference,
    Record,
};
use crate::write::number::push_distance;

/// A maze to draw.
#[derive(Clone, Debug)]
pub struct Subject<'a> {
    /// The id of its row in the results of `solve`.
    pub id: u64,
    /// The maze, and its name.
    pub record: Cow<'a, Record>,
    /// Whether that is the [lattice](Grid::lattice) of the user's maze, whose own cells and steps the words count.
    pub is_lattice: bool,
}

impl<'a> Subject<'a> {
    pub fn new(id: u64, record: &'a Record) -> Self {
        Self { id, record: Cow::Borrowed(record), is_lattice: false }
    }

    /// For a view in which every wall is a block.
    pub fn drawn(id: u64, record: &'a Record) -> Self {
        let Some(maze) = record.maze.in_lattice() else { return Self::new(id, record) };
        let Record { name, expected, .. } = record;
        let record = Record { maze, name: name.clone(), expected: *expected, ..Record::default() };
        Self { id, record: Cow::Owned(record), is_lattice: true }
    }
}

/// A maze with what the solver found in it, ready to draw.
#[derive(Clone, Debug)]
pub struct Scene<'a> {
    /// The maze.
    pub subject: &'a Subject<'a>,
    /// The move rule.
    pub moves: Moves,
    /// The order in which a cell's neighbours are tried.
    pub preference: Preference,
    /// The answer.
    pub answer: Answer<Cost>,
    /// The shortest path, if there is one.
    pub path: Vec<Direction>,
    /// Each cell's distance from the source. Without it, a view has the path and no search.
    pub field: Option<&'a Field>,
}

impl Scene<'_> {
    /// The distance as `solve` writes it.
    pub fn distance(&self) -> String {
        let mut digits = Vec::new();
        push_distance(
            &mut digits,
            self.answer.distance().map(|cost| self.own_cost(cost)),
            self.frame().map_or(self.grid().distance_type(self.moves), |_| DistanceType::Float64),
        );
        digits.into_iter().map(char::from).collect()
    }

    /// The distance that the input states, if it is not the one that was found.
    pub fn contradicted(&self) -> Option<Expected> {
        self.subject
            .record
            .expected
            .filter(|stated| !stated.for_grid(self.grid()).matches(self.answer.map(|cost| self.own_cost(cost))))
    }

    /// A distance in the picture, in the steps of the user's maze or the units of their map.
    pub(super) fn own_cost(&self, cost: Cost) -> Cost {
        let cost = self.frame().map_or(cost, |frame| frame.scale(cost));
        let in_lattice = cost.distance().filter(|_| self.subject.is_lattice);
        in_lattice.map_or(cost, |distance| Distance::from_steps(distance.unit / 2).into())
    }

    /// Whether distances may have fractions.
    pub(super) fn has_fractions(&self) -> bool {
        self.grid().distance_type(self.moves) == DistanceType::Float64
    }

    pub(super) fn frame(&self) -> Option<&MapFrame> {
        self.subject.record.frame.as_ref()
    }

    pub(super) fn maze(&self) -> &Maze {
        &self.subject.record.maze
    }

    pub(super) fn grid(&self) -> &Grid {
        &self.subject.record.maze.grid
    }

    /// Every cell of the path, or none if there is no path.
    pub(super) fn path_cells(&self) -> impl Iterator<Item = Point> {
        self.answer.distance().into_iter().flat_map(|_| self.maze().source.follow(&self.path))
    }

    /// The target that the path reaches, or else the first.
    pub(super) fn target(&self) -> Point {
        self.path_cells().last().or(self.maze().targets.first().copied()).unwrap_or_default()
    }

    /// `4x5, from 0,0 to 3,4 with 4 moves`.
    pub(super) fn question(&self) -> String {
        let own = |cell: Point| if self.subject.is_lattice { cell.out_of_lattice() } else { cell };
        let Point { row: rows, col: cols } = own(Point::new(self.grid().rows(), self.grid().cols()));
        let [source, target] = [self.maze().source, self.target()]
            .map(|cell| self.frame().map_or_else(|| own(cell).to_string(), |frame| frame.position(cell).to_string()));
        let costs = self.grid().costs().map(|costs| format!(" and {} costs", costs.rule())).unwrap_or_default();
        format!("{rows}x{cols}, from {source} to {target} with {}{costs}", self.moves)
    }

    /// Why there is no path, if there is none.
    pub(super) fn obstacle(&self) -> Option<&'static str> {
        match self.answer {
            Answer::Found(_) => None,
            Answer::Unreachable => Some("no path reaches the target"),
            Answer::Blocked if self.grid().is_open(self.maze().source) => Some("the target is a wall"),
            Answer::Blocked => Some("the source is a wall"),
        }
    }
}

/// A cost in few digits, for a label: to three significant ones, but with all of a whole part up to a trillion.
pub(super) fn short_number(number: f64) -> String {
    let decimals = if number > 0.0 { (2.0 - number.log10().floor()).clamp(0.0, 20.0) as usize } else { 0 };
    match format!("{number:.decimals$}") {
        digits if digits.len() > 12 => format!("{number:.2E}"),
        digits if decimals == 0 => digits,
        digits => digits.trim_end_matches('0').trim_end_matches('.').into(),
    }
}
