//! Every method of a `Map` agrees with the oracle, and the choice among them keeps to the bound on memory.

#[macro_use]
mod common;

use std::num::NonZero;
use std::sync::{Arc, Mutex};

use common::mazes::{self, KINDS, Kind};
use common::{oracle, seeded};
use fastrand::Rng;
use mazemill::query::{self, Method, QueryOptions};
use mazemill::{
    Answer, Context, Corners, Cost, CostCells, CostRule, Direction, Error, Grid, InstructionSet, Map, Maze, Moves,
    Point, Query, Rules,
};
use proptest::prelude::*;
use proptest::sample::select;

const METHODS: [Method; 7] = [
    Method::Single,
    Method::Sight,
    Method::SharedEnds,
    Method::Separators,
    Method::Tiles,
    Method::Index,
    Method::Forest,
];

fn threads(count: usize) -> Context {
    Context::new().with_threads(NonZero::new(count))
}

fn any_points(grid: &Grid, count: usize, rng: &mut Rng) -> Vec<Point> {
    (0..count).map(|_| mazes::point(grid, rng)).collect()
}

fn any_queries(grid: &Grid, count: usize, rng: &mut Rng) -> Vec<Query> {
    (0..count).map(|_| Query { source: mazes::point(grid, rng), target: mazes::point(grid, rng) }).collect()
}

fn all_pairs(grid: &Grid, moves: Moves, ends: &[Point]) -> (Vec<Query>, Vec<Answer<Cost>>) {
    let (queries, answers) = oracle::all_pairs(grid, moves, ends);
    (queries, answers.into_iter().map(Into::into).collect())
}

fn methods_used(map: &Map) -> Vec<Method> {
    METHODS.into_iter().filter(|&method| map.answered_by(method) > 0).collect()
}

/// Every query from some sources to some targets, a source at a time, with what the oracle says.
struct Case {
    grid: Grid,
    rules: Rules,
    sources: Vec<Point>,
    targets: Vec<Point>,
    queries: Vec<Query>,
    answers: Vec<Answer<Cost>>,
    paths: Vec<Vec<Direction>>,
}

impl Case {
    fn new(grid: Grid, rules: Rules, sources: Vec<Point>, targets: Vec<Point>) -> Self {
        let fields = Vec::from_iter(targets.iter().map(|&target| oracle::Field::new(&grid, rules.moves, &[target])));
        let (mut queries, mut answers, mut paths) = (Vec::new(), Vec::new(), Vec::new());
        for &source in &sources {
            for (&target, field) in targets.iter().zip(&fields) {
                let is_open = grid.is_open(source) && grid.is_open(target);
                queries.push(Query { source, target });
                answers.push(if is_open { field.get(source).map(Cost::Steps).into() } else { Answer::Blocked });
                paths.push(field.path(source, rules.preference));
            }
        }
        Self { grid, rules, sources, targets, queries, answers, paths }
    }

    fn map(&self, set: InstructionSet) -> Map {
        Map::new(self.grid.clone(), self.rules.using(set))
    }

    fn open_queries(&self) -> u64 {
        self.answers.iter().filter(|&&answer| answer != Answer::Blocked).count() as u64
    }

    /// Checks distances, paths and the matrix, each on a new map. Returns those three maps.
    fn check(&self, new_map: impl Fn() -> Map, context: &Context) -> [Map; 3] {
        let maps = [(); 3].map(|()| new_map());
        let answers = maps[0].solve(&self.queries, context).unwrap();
        let paths = maps[1].paths(&self.queries, context).unwrap();
        let matrix = maps[2].matrix(&self.sources, &self.targets, context).unwrap();
        let entries = matrix.rows(0..self.sources.len(), |distance| distance);
        assert_eq!([answers.len(), paths.answers().len(), entries.len()], [self.queries.len(); 3]);
        for (i, (&answer, path)) in self.answers.iter().zip(&self.paths).enumerate() {
            let case = || {
                format!(
                    "{:?} by {:?}, {:?} {:?}",
                    self.queries[i],
                    maps.each_ref().map(methods_used),
                    maps[0].rules(),
                    self.grid
                )
            };
            assert_eq!((answers[i], entries[i]), (answer, answer.distance()), "{}", case());
            assert_eq!((paths.answers()[i], paths.steps(i)), (answer, &path[..]), "{}", case());
        }
        maps
    }

    /// As [`Self::check`] with `method` forced. Returns how many distances, paths and entries it gave.
    fn check_forced(&self, method: Method, set: InstructionSet, context: &Context) -> [u64; 3] {
        let maps = self.check(|| self.map(set).force(method), context);
        let is_allowed = |used: Method| used == method || used == Method::Single;
        assert!(maps.iter().flat_map(methods_used).all(is_allowed));
        maps.map(|map| map.answered_by(method))
    }

    /// The methods that apply to any map must answer every query themselves.
    fn check_every_general_method(&self, set: InstructionSet, context: &Context) {
        let open = self.open_queries();
        for method in [Method::SharedEnds, Method::Index] {
            let answered = self.check_forced(method, set, context);
            assert!(answered.iter().all(|&answered| answered >= open), "{method:?}: {answered:?} of {open}");
        }
        let [distances, _, entries] = self.check_forced(Method::Separators, set, context);
        assert!(distances.min(entries) >= open, "{distances} and {entries} of {open}");
        let map = self.map(set).force(Method::Tiles);
        assert_eq!(map.solve(&self.queries, context).unwrap(), self.answers, "{:?} {:?}", self.rules, self.grid);
        assert!(map.answered_by(Method::Tiles) >= open);
    }
}

fn any_moves() -> impl Strategy<Value = Moves> {
    select(Vec::from_iter(Moves::all()))
}

fn any_case(kind: Kind, [rows, cols]: [u32; 2], moves: Moves, ends: [usize; 2], seed: u64) -> Case {
    let rng = &mut Rng::with_seed(seed);
    let (grid, rules) = (mazes::grid(kind, rows, cols, rng), Rules::new(moves).prefer(mazes::preference(rng)));
    let [sources, targets] = ends.map(|count| any_points(&grid, count, rng));
    Case::new(grid, rules, sources, targets)
}

proptest! {
    #![proptest_config(seeded(70))]

    #[test]
    fn every_method_agrees_with_the_oracle(
        kind in select(&KINDS[..]), size in [1..70_u32, 1..70_u32], moves in any_moves(),
        ends in [select(&[1, 3, 20][..]), select(&[1, 3, 20][..])], seed: u64,
    ) {
        let case = any_case(kind, size, moves, ends, seed);
        for (place, set) in InstructionSet::available().enumerate() {
            let context = threads(1 + (place + seed as usize % 3) % 3);
            case.check(|| case.map(set), &context);
            case.check_every_general_method(set, &context);
            for method in [Method::Single, Method::Sight, Method::Forest] {
                case.check_forced(method, set, &context);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(14))]

    /// With so many ends, regions are cut at separators and not at the ends themselves.
    #[test]
    fn separators_of_many_hubs(kind in select(&KINDS[..8]), size in [40..70_u32, 40..70_u32], moves in any_moves(), seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let grid = mazes::grid(kind, size[0], size[1], rng);
        let ends = any_points(&grid, 190, rng);
        let (queries, answers) = all_pairs(&grid, moves, &ends);
        for set in InstructionSet::available() {
            let map = Map::new(grid.clone(), Rules::new(moves).using(set)).force(Method::Separators);
            prop_assert_eq!(&map.solve(&queries, &threads(2)).unwrap(), &answers);
            let entries = map.matrix(&ends, &ends, &threads(2)).unwrap().rows(0..ends.len(), |distance| distance);
            prop_assert!(entries.into_iter().eq(answers.iter().map(|answer| answer.distance())));
            prop_assert_eq!(map.answered_by(Method::Separators), 2 * queries.len() as u64);
        }
    }

    /// Every cell is an end, so some lie where seams cross, and many share a tile with their other end.
    #[test]
    fn tiles_serve_ends_on_every_cell(kind in select(&KINDS[..]), size in [20..60_u32, 20..60_u32], moves in any_moves(), seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let grid = mazes::grid(kind, size[0], size[1], rng);
        let (mut queries, mut answers) = (Vec::new(), Vec::new());
        for target in any_points(&grid, 4, rng).into_iter().filter(|&target| grid.is_open(target)) {
            let field = oracle::Field::new(&grid, moves, &[target]);
            grid.for_each_open(|source| {
                queries.push(if rng.bool() { Query { source, target } } else { Query { source: target, target: source } });
                answers.push(Answer::from(field.get(source).map(Cost::Steps)));
            });
        }
        let map = Map::new(grid, moves).force(Method::Tiles);
        prop_assert_eq!(map.solve(&queries, &threads(2)).unwrap(), answers);
        prop_assert_eq!(map.answered_by(Method::Tiles), queries.len() as u64);
    }

    /// An index that has room for only some regions, or for only some of the tables of paths, leaves the rest to searches.
    #[test]
    fn no_bound_changes_an_answer(kind in select(&KINDS[..]), moves in any_moves(), seed: u64) {
        let (case, set) = (any_case(kind, [50, 60], moves, [20, 20], seed), InstructionSet::default());
        for bytes_per_cell in [0, 20, 300, 500, 800, 1200, 2000] {
            let map = || case.map(set).with_memory(Some(bytes_per_cell * case.grid.open_cells() as u64));
            case.check(map, &threads(2));
            case.check(|| map().force(Method::Index), &threads(2));
        }
    }

    #[test]
    fn a_map_without_loops_is_a_forest(
        kind in select(&[Kind::Tree, Kind::ClosedRooms, Kind::Spiral][..]), size in [3..200_u32, 3..200_u32],
        moves in select(&[Moves::Four, Moves::Eight(Corners::Avoid), Moves::Octile(Corners::Avoid)][..]), seed: u64,
    ) {
        let case = any_case(kind, size, moves, [12, 6], seed);
        let answered = case.check_forced(Method::Forest, InstructionSet::default(), &threads(2));
        prop_assert!(answered.iter().all(|&answered| answered >= case.open_queries()));
    }

    #[test]
    fn ends_with_no_wall_between_them_are_seen(size in [100..200_u32, 100..200_u32], moves in any_moves(), seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let grid = Grid::from_fn(size[0], size[1], |_| rng.u32(..2500) > 0).unwrap();
        let (sources, targets) = (any_points(&grid, 60, rng), any_points(&grid, 4, rng));
        let case = Case::new(grid, Rules::new(moves).prefer(mazes::preference(rng)), sources, targets);
        let [distances, paths, _] = case.check_forced(Method::Sight, InstructionSet::default(), &threads(2));
        prop_assert!(distances > 0 && (paths > 0 || matches!(moves, Moves::Eight(_))));
    }
}

/// In the second map the last cell, whose search gives the depth, is midway along the corridor. So the depth fits
/// narrow lanes and the longest distances do not.
#[test]
fn distances_too_long_for_narrow_lanes() {
    let rng = &mut Rng::with_seed(1);
    let from_the_middle = |side: u32| {
        let half = mazes::grid(Kind::Serpentine(2), side, side / 2, &mut Rng::with_seed(0));
        let is_open = |at: Point| at.row == side - 1 || half.is_open(Point::new(at.row, at.col.min(side - at.col)));
        Grid::from_fn(side, side + 1, is_open).unwrap()
    };
    let some_moves = vec![Moves::Four, Moves::Octile(Corners::Graze)];
    for (grid, all_moves, longest) in [
        (mazes::grid(Kind::Serpentine(2), 371, 371, rng), Vec::from_iter(Moves::all()), 65_535),
        (from_the_middle(301), some_moves, 40_000),
    ] {
        let ends = vec![Point::new(0, 0), Point::new(0, grid.cols() - 1), Point::new(grid.rows() - 1, 0)];
        for moves in all_moves {
            let case = Case::new(grid.clone(), moves.into(), ends.clone(), ends[..1].into());
            assert!(
                case.answers.iter().any(|answer| answer.map(|cost| cost.distance().unwrap()).steps() > Some(longest))
            );
            case.check_every_general_method(InstructionSet::default(), &threads(2));
            case.check_forced(Method::Forest, InstructionSet::default(), &threads(2));
        }
    }
}

/// The queries of this block take more memory than the map does.
#[test]
fn a_block_is_divided_in_shares_that_fit() {
    let rng = &mut Rng::with_seed(7);
    let grid = mazes::grid(Kind::Noise(30), 20, 20, rng);
    let (queries, answers) = all_pairs(&grid, Moves::Four, &any_points(&grid, 400, rng));
    let map = Map::new(grid, Moves::Four).with_memory(Some(5 << 19));
    assert_eq!(map.solve(&queries, &threads(2)).unwrap(), answers);
    assert_eq!(methods_used(&map), [Method::Separators]);
}

/// The tiles that are sampled tell how many queries fit at a time. In the second list all the ends are in the one
/// open corner, where they have many more edges than the sample shows.
#[test]
fn a_block_is_tiled_in_shares_that_fit() {
    let (rng, moves) = (&mut Rng::with_seed(8), Moves::Octile(Corners::Avoid));
    let rooms = mazes::grid(Kind::FewLoops, 81, 81, rng);
    let grid = Grid::from_fn(81, 81, |at| at.row.max(at.col) < 24 || rooms.is_open(at)).unwrap();
    let in_corner = (0..100).map(|_| Point::new(rng.u32(..24), rng.u32(..24))).collect();
    for ends in [any_points(&grid, 100, rng), in_corner] {
        let (queries, answers) = all_pairs(&grid, moves, &ends);
        let map = Map::new(grid.clone(), moves).with_memory(Some(3 << 19)).force(Method::Tiles);
        assert_eq!(map.solve(&queries, &threads(2)).unwrap(), answers);
        assert_eq!(methods_used(&map), [Method::Tiles]);
    }
}

/// One solver answers them all, and keeps the map's layout from one to the next. On a lattice, near ends are searched
/// in another way than far ones.
#[test]
fn single_searches_of_a_large_map() {
    let rng = &mut Rng::with_seed(2);
    for kind in [Kind::Noise(35), Kind::Noise(2), Kind::Doors(60), Kind::FewLoops] {
        for moves in [Moves::Four, Moves::Eight(Corners::Cut), Moves::Octile(Corners::Avoid)] {
            let grid = mazes::grid(kind, 250, 400, rng);
            let near = |row: u32, col: u32| (0..12_u32).map(move |i| Point::new(row + i / 4 * 3, col + i % 4 * 3));
            let sources = near(100, 200).chain(any_points(&grid, 8, rng)).collect();
            let targets = near(101, 202).step_by(3).chain(any_points(&grid, 2, rng)).collect();
            Case::new(grid, moves.into(), sources, targets).check_forced(
                Method::Single,
                InstructionSet::default(),
                &threads(2),
            );
        }
    }
}

#[test]
fn the_method_follows_the_work_and_the_bound_on_memory() {
    use Method::{Separators, SharedEnds, Single, Tiles};
    let rng = &mut Rng::with_seed(3);
    let mut grid = mazes::grid(Kind::Noise(30), 200, 200, rng);
    (10..200).for_each(|col| grid.set_open(Point::new(100, col), false));
    let scattered = any_queries(&grid, 40_000, rng);
    let source = scattered.iter().map(|query| query.source).find(|&source| grid.is_open(source)).unwrap();
    let from_one = Vec::from_iter(scattered.iter().map(|&query| Query { source, ..query }));
    for (queries, bytes, expected) in [
        (&scattered[..20], u64::MAX, &[Single][..]),
        (&scattered[..], u64::MAX, &[Single, Separators]),
        (&scattered[..], 3 << 20, &[Single, Tiles]),
        (&scattered[..], 500_000, &[Single]),
        (&from_one[..], 2 << 20, &[Single, SharedEnds]),
        (&from_one[..], 100_000, &[Single]),
    ] {
        for count in [1, 8] {
            let map = Map::new(grid.clone(), Moves::Four);
            map.solve(queries, &threads(count).with_memory(Some(bytes))).unwrap();
            assert_eq!(methods_used(&map), expected, "{} queries in {bytes} bytes", queries.len());
        }
    }
}

#[test]
fn a_large_empty_map_needs_no_search() {
    let (rng, grid) = (&mut Rng::with_seed(4), Grid::from_fn(1500, 1500, |_| true).unwrap());
    let queries = any_queries(&grid, 20_000, rng);
    for moves in Moves::all() {
        let map = Map::new(grid.clone(), moves);
        map.solve(&queries, &threads(8)).unwrap();
        assert_eq!(methods_used(&map), [Method::Sight]);
    }
}

#[test]
fn short_calls_lead_to_an_index_once_they_have_cost_as_much() {
    type Call = fn(&Map, &[Query]) -> Vec<Answer<Cost>>;
    let rng = &mut Rng::with_seed(5);
    let grid = mazes::grid(Kind::Noise(30), 100, 100, rng);
    let (queries, rules) = (any_queries(&grid, 20_000, rng), Rules::new(Moves::Octile(Corners::Avoid)));
    let expected = query::answer(&grid, &queries, &with!(QueryOptions::default(), rules)).unwrap();
    let calls: [Call; 3] = [
        |map, queries| map.solve(queries, &threads(1)).unwrap(),
        |map, queries| map.paths(queries, &threads(1)).unwrap().answers().into(),
        |map, queries| queries.iter().map(|query| map.distance(query.source, query.target)).collect(),
    ];
    for call in calls {
        let map = Map::new(grid.clone(), rules);
        call(&map, &queries[..10]);
        assert_eq!(map.answered_by(Method::Index), 0);
        std::thread::scope(|scope| {
            for (queries, expected) in queries.chunks(10_000).zip(expected.chunks(10_000)) {
                let answers = queries.chunks(10).flat_map(|queries| call(&map, queries));
                scope.spawn(move || assert!(answers.eq(expected.iter().map(|&answer| answer.into()))));
            }
        });
        let before = map.answered_by(Method::Index);
        call(&map, &queries[..100]);
        assert!(map.answered_by(Method::Index) > before + 90);
    }
}

#[test]
fn a_run_reports_its_progress_and_stops_when_asked() {
    let rng = &mut Rng::with_seed(6);
    let grid = mazes::grid(Kind::Noise(20), 40, 40, rng);
    let (queries, points) = (any_queries(&grid, 500, rng), any_points(&grid, 20, rng));
    for method in METHODS {
        let (map, most) = (Map::new(grid.clone(), Moves::Four).force(method), Arc::new(Mutex::new(0)));
        let seen = Arc::clone(&most);
        let context = threads(2).on_progress(move |progress| {
            let mut most = seen.lock().unwrap();
            *most = progress.done.max(*most);
        });
        map.solve(&queries, &context).unwrap();
        assert_eq!(std::mem::take(&mut *most.lock().unwrap()), 500, "{method:?}");
        map.paths(&queries, &context).unwrap();
        assert_eq!(*most.lock().unwrap(), 500, "{method:?}");
        let heard = Arc::new(Mutex::new(None));
        let told = Arc::clone(&heard);
        map.matrix(&points, &points, &threads(2).on_progress(move |progress| *told.lock().unwrap() = Some(progress)))
            .unwrap();
        assert_eq!(heard.lock().unwrap().map(|progress| (progress.done, progress.total)), Some((0, Some(20))));
        context.stop();
        assert!(matches!(map.solve(&queries, &context), Err(Error::Stopped)));
        assert!(matches!(map.paths(&queries, &context), Err(Error::Stopped)));
        assert!(matches!(map.matrix(&points, &points, &context), Err(Error::Stopped)));
    }
}

#[test]
fn ends_outside_the_grid_are_blocked_and_lists_may_be_empty() {
    let (inside, outside, context) = (Point::new(1, 1), Point::new(2, u32::MAX), threads(1));
    for (moves, method) in Moves::all().flat_map(|moves| METHODS.map(|method| (moves, method))) {
        for grid in [Grid::from_fn(2, 2, |_| true).unwrap(), Grid::new(2, 2).unwrap(), Grid::default()] {
            let (is_open, map) = (grid.is_open(inside), Map::new(grid, moves).force(method));
            let queries = [Query { source: inside, target: outside }, Query { source: outside, target: outside }];
            assert_eq!(map.solve(&queries, &context).unwrap(), [Answer::Blocked; 2]);
            assert_eq!(map.paths(&queries, &context).unwrap().answers(), [Answer::Blocked; 2]);
            assert_eq!((map.distance(outside, inside), map.path(inside, outside)), (Answer::Blocked, None));
            let entries = |sources: &[Point], targets: &[Point]| {
                map.matrix(sources, targets, &context).unwrap().rows(0..sources.len(), |entry| entry.is_some())
            };
            assert_eq!(entries(&[inside, outside], &[inside, outside]), [is_open, false, false, false]);
            assert!(entries(&[], &[inside]).is_empty() && entries(&[inside], &[]).is_empty());
            assert!(map.solve(&[], &context).unwrap().is_empty());
            assert!(map.paths(&[], &context).unwrap().answers().is_empty());
        }
    }
}

/// Noise whose open cells have costs of some type. Few values make many ties.
fn grid_with_costs(size: [u32; 2], rule: CostRule, rng: &mut Rng) -> Grid {
    let (kind, most) = (rng.u8(..4), rng.choice([2, 9]).unwrap());
    let cells = (0..size[0] * size[1]).map(|_| if rng.u8(..5) == 0 { 0 } else { rng.u8(1..=most) });
    let cells: CostCells = match kind {
        0 => Vec::from_iter(cells).into(),
        1 => Vec::from_iter(cells.map(|cost| u64::from(cost) * ((1 << 48) + 1))).into(),
        2 => Vec::from_iter(cells.map(|cost| f32::from(cost) * 0.3)).into(),
        _ => Vec::from_iter(cells.map(|cost| f64::from(cost) * 0.01)).into(),
    };
    Grid::with_costs(size[0], size[1], rule, cells).unwrap()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn costs_agree_with_the_oracle_by_every_method(
        size in [1..14_u32, 1..14_u32], moves in any_moves(), rule in select(&[CostRule::Enter, CostRule::Mean][..]),
        ends in [select(&[1, 8][..]), select(&[1, 8][..])], seed: u64,
    ) {
        let rng = &mut Rng::with_seed(seed);
        let (grid, rules) = (grid_with_costs(size, rule, rng), Rules::new(moves).prefer(mazes::preference(rng)));
        let [sources, targets] = ends.map(|count| any_points(&grid, count, rng));
        let fields = Vec::from_iter(targets.iter().map(|&target| oracle::CostField::new(&grid, moves, &[target])));
        let pairs = sources.iter().flat_map(|&source| targets.iter().map(move |&target| Query { source, target }));
        let (queries, context) = (Vec::from_iter(pairs), threads(2));
        for method in METHODS.map(Some).into_iter().chain([None]) {
            let map = method.into_iter().fold(Map::new(grid.clone(), rules), Map::force);
            let (answers, paths) = (map.solve(&queries, &context).unwrap(), map.paths(&queries, &context).unwrap());
            let entries = map.matrix(&sources, &targets, &context).unwrap().rows(0..sources.len(), |entry| entry);
            for (i, &Query { source, target }) in queries.iter().enumerate() {
                let (field, steps) = (&fields[i % targets.len()], paths.steps(i));
                let walked = oracle::path_cost(&Maze::new(grid.clone(), source, target), moves, steps);
                let walked = walked.filter(|_| grid.is_open(source));
                for found in [answers[i].distance(), paths.answers()[i].distance(), entries[i], walked] {
                    prop_assert!(oracle::agree(&grid, found, field.get(source)), "{method:?} {i}: {found:?} {grid:?}");
                }
                if matches!(field.get(source), Some(Cost::Whole(_))) {
                    prop_assert_eq!(steps, field.path(source, rules.preference), "{:?} {:?}", method, grid);
                }
            }
            let open = answers.iter().filter(|&&answer| answer != Answer::Blocked).count() as u64;
            prop_assert!(method != Some(Method::SharedEnds) || map.answered_by(Method::SharedEnds) >= 3 * open);
        }
        let (map, limit) = (Map::new(grid.clone(), rules), 0.105 * f64::from(rng.u8(..40)) + 1e-3);
        for &source in sources.iter().filter(|&&source| grid.is_open(source)).take(1) {
            let all = map.within(source, f64::INFINITY).unwrap();
            for (&target, field) in targets.iter().zip(&fields) {
                let found = all.iter().find(|(cell, _)| *cell == target).map(|&(_, cost)| cost);
                prop_assert!(oracle::agree(&grid, found, field.get(source)));
            }
            let near = all.iter().filter(|(_, cost)| cost.to_f64() <= limit).map(|&(cell, _)| cell);
            prop_assert!(map.within(source, limit).unwrap().into_iter().map(|(cell, _)| cell).eq(near));
        }
    }
}

#[test]
fn whole_costs_are_divided_at_separators() {
    let rng = &mut Rng::with_seed(5);
    for (turn, moves) in Moves::all().filter(|moves| !moves.is_octile()).enumerate() {
        for (rule, greatest) in [(CostRule::Enter, [9, 1 << 28][turn % 2]), (CostRule::Mean, [1 << 28, 9][turn % 2])] {
            let cells = Vec::from_iter((0..40 * 50).map(|_| u32::from(rng.u8(..4) > 0) * rng.u32(1..=greatest)));
            let grid = Grid::with_costs(40, 50, rule, cells).unwrap();
            let (ends, mut queries, mut expected) = (any_points(&grid, 80, rng), Vec::new(), Vec::new());
            for &target in &ends {
                let field = oracle::CostField::new(&grid, moves, &[target]);
                queries.extend(ends.iter().map(|&source| Query { source, target }));
                expected.extend(ends.iter().map(|&source| field.get(source)));
            }
            let map = Map::new(grid, moves).force(Method::Separators);
            let answers = map.solve(&queries, &threads(2)).unwrap();
            assert!(answers.into_iter().map(Answer::distance).eq(expected), "{moves}, {rule}");
            assert_eq!(map.answered_by(Method::Separators), queries.len() as u64);
        }
    }
}

#[test]
fn sums_of_floats_do_not_depend_on_the_threads() {
    let rng = &mut Rng::with_seed(3);
    let grid = Grid::with_costs(40, 40, CostRule::Enter, Vec::from_iter((0..1600).map(|_| rng.f32() + 0.1))).unwrap();
    let sources = any_points(&grid, 12, rng);
    let queries = Vec::from_iter((0..240).map(|i| Query { source: sources[i % 12], target: mazes::point(&grid, rng) }));
    let [one, many] = [1, 8].map(|count| {
        let map = Map::new(grid.clone(), Moves::Four).with_memory(Some(100_000));
        (map.solve(&queries, &threads(count)).unwrap(), map.answered_by(Method::SharedEnds))
    });
    assert!(one == many && (1..240).contains(&one.1), "{} and {} were shared", one.1, many.1);
}
