//! Paths of queries that share an end, from one search of the whole map.

use std::collections::{HashMap, VecDeque};
use std::sync::OnceLock;

use super::{Map, Searcher};
use crate::grid::{Answer, Direction, Distance, Field, Grid, Moves, Point, Preference, Query};

/// A search of the whole map costs about as much as this many searches between two cells.
const LEAST_SHARERS: usize = 200;
/// The most cells that the shared searches of a block may cover together.
const MAX_CELLS: usize = 1 << 26;

/// A map's id, and a cell of it.
type End = (u64, Point);

/// The ends that many queries of a block share. Each is searched by the first query that needs it.
#[derive(Default)]
pub(crate) struct SharedEnds {
    sources: HashMap<End, OnceLock<Tree>>,
    targets: HashMap<End, OnceLock<Field>>,
}

impl SharedEnds {
    /// Octile paths share nothing: another search would settle their ties another way, and then a row's path would
    /// depend on the rows around it.
    pub fn among<'a>(runs: impl Iterator<Item = (&'a Map, &'a [Query])>, moves: Moves) -> Self {
        let mut uses = Vec::new();
        for (map, queries) in runs.filter(|_| !moves.is_octile()) {
            let of = |query: &Query| {
                [(query.source, true), (query.target, false)]
                    .map(|(cell, is_source)| ((map.id, cell), is_source, map.grid.area()))
            };
            uses.extend(queries.iter().flat_map(of));
        }
        uses.sort_unstable();
        let mut busiest: Vec<_> = uses.chunk_by(PartialEq::eq).filter(|uses| uses.len() >= LEAST_SHARERS).collect();
        busiest.sort_by_key(|uses| std::cmp::Reverse(uses.len()));
        let (mut shared, mut cells) = (Self::default(), 0);
        for (end, is_source, area) in busiest.into_iter().map(|uses| uses[0]) {
            if cells > MAX_CELLS {
                break;
            }
            cells += area;
            if is_source {
                shared.sources.insert(end, OnceLock::new());
            } else {
                shared.targets.insert(end, OnceLock::new());
            }
        }
        shared
    }

    /// Appends the preferred path, if there is one.
    pub fn path(&self, searcher: &mut Searcher, map: &Map, query: Query, path: &mut Vec<Direction>) -> Answer {
        let (Query { source, target }, grid) = (query, &map.grid);
        let (moves, preference) = (searcher.solver.moves(), searcher.solver.preference());
        if !(grid.is_open(source) && grid.is_open(target)) {
            Answer::Blocked
        } else if let Some(tree) = self.sources.get(&(map.id, source)) {
            tree.get_or_init(|| Tree::new(grid, moves, preference, source)).path(target, path).into()
        } else if let Some(field) = self.targets.get(&(map.id, target)) {
            let field = field.get_or_init(|| searcher.solver.field(grid, &[target]).clone());
            path.extend(field.descend(grid, moves, preference, source));
            field.get(source).into()
        } else {
            searcher.search(map, query, Some(path))
        }
    }
}

/// The preferred path from one source to every cell. A queue that tries directions in the preferred order comes to
/// each cell first by the path that sorts first.
struct Tree {
    source: Point,
    cols: usize,
    last_steps: Vec<Option<Direction>>,
}

impl Tree {
    fn new(grid: &Grid, moves: Moves, preference: Preference, source: Point) -> Self {
        let mut tree = Self { source, cols: grid.cols() as usize, last_steps: vec![None; grid.area()] };
        let order = Vec::from_iter(preference.order().into_iter().filter(|step| moves.directions().contains(step)));
        let mut queue = VecDeque::from([source]);
        while let Some(cell) = queue.pop_front() {
            for &step in &order {
                let next = cell.step(step);
                if grid.contains(next) && tree.last_step(next).is_none() && moves.allow(grid, cell, step) {
                    tree.last_steps[next.row as usize * tree.cols + next.col as usize] = Some(step);
                    queue.push_back(next);
                }
            }
        }
        tree
    }

    fn last_step(&self, to: Point) -> Option<Direction> {
        self.last_steps[to.row as usize * self.cols + to.col as usize]
    }

    fn path(&self, mut to: Point, path: &mut Vec<Direction>) -> Option<Distance> {
        let start = path.len();
        while to != self.source {
            let step = self.last_step(to)?;
            path.push(step);
            to = to.step(step.reverse());
        }
        path[start..].reverse();
        Some(Distance::from_steps((path.len() - start) as u32))
    }
}
