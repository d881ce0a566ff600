//! Every engine for costs agrees with the oracle, under both rules and every move rule, type and instruction set.

use fastrand::Rng;
use mazemill::{
    Answer, BadCosts, BatchSolver, Corners, Cost, CostCells, CostRule, Direction, DistanceType, Engine, Grid,
    InstructionSet, Lists, Maze, Moves, Point, Preference, Solver, SumType,
};
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::mazes::{self, KINDS, Kind};
use crate::common::{oracle, seeded};

/// Sides around the edges of tiles and batches.
const SIDES: [u32; 12] = [1, 2, 5, 12, 15, 16, 17, 30, 31, 32, 47, 64];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Values {
    /// Every open cell costs 1.
    Ones,
    Digits,
    /// A winding path passes what 16 bits hold.
    Bytes,
    Millions,
    /// Sums pass what a float holds exactly.
    Huge,
    Singles,
    Doubles,
    /// So far apart that small ones are lost in the rounding of a sum.
    SpreadSingles,
    SpreadDoubles,
}

use Values::*;

const VALUES: [Values; 9] = [Ones, Digits, Bytes, Millions, Huge, Singles, Doubles, SpreadSingles, SpreadDoubles];

fn maze(kind: Kind, [rows, cols]: [u32; 2], values: Values, rule: CostRule, rng: &mut Rng) -> Maze {
    fn fill<T: Default>(walls: &Grid, mut cost: impl FnMut() -> T) -> Vec<T> {
        walls.points().map(|cell| if walls.is_open(cell) { cost() } else { T::default() }).collect()
    }
    let maze = mazes::maze(kind, rows, cols, rng);
    let cells: CostCells = match values {
        Ones => return maze,
        Digits => fill(&maze.grid, || rng.u8(1..=9)).into(),
        Bytes => fill(&maze.grid, || rng.u8(100..)).into(),
        Millions => fill(&maze.grid, || rng.u32(1..9_000_000)).into(),
        Huge => fill(&maze.grid, || rng.u64(1..1 << 49)).into(),
        Singles => fill(&maze.grid, || 1.0 - rng.f32()).into(),
        Doubles => fill(&maze.grid, || f64::from(rng.u8(1..4)) / 10.0).into(),
        SpreadSingles => fill(&maze.grid, || 10_f32.powi(rng.i32(-9..9))).into(),
        SpreadDoubles => fill(&maze.grid, || 10_f64.powi(rng.i32(-20..20))).into(),
    };
    Maze { grid: Grid::with_costs(rows, cols, rule, cells).unwrap(), ..maze }
}

/// What the oracle says of a maze.
struct Truth<'a> {
    maze: &'a Maze,
    moves: Moves,
    field: oracle::CostField<'a>,
    /// Only exact costs have a preferred path.
    preferred: Option<Vec<Direction>>,
}

impl<'a> Truth<'a> {
    fn new(maze: &'a Maze, moves: Moves, preference: Preference) -> Self {
        let field = oracle::CostField::new(&maze.grid, moves, &maze.targets);
        let preferred = match (maze.grid.costs(), field.get(maze.source)) {
            (None, _) => Some(oracle::solve(maze, moves, preference).1),
            (_, Some(Cost::Real(_))) => None,
            (_, None) => Some(Vec::new()),
            _ => Some(field.path(maze.source, preference)),
        };
        Self { maze, moves, field, preferred }
    }

    fn check(&self, answer: Answer<Cost>, path: Option<&[Direction]>, case: &str) {
        let Self { maze: maze @ Maze { grid, source, targets }, moves, .. } = *self;
        let (expected, is_open) = (self.field.get(*source), |&cell: &Point| grid.is_open(cell));
        assert!(oracle::agree(grid, answer.distance(), expected), "{answer:?} for {expected:?}, {case}, {maze:?}");
        assert_eq!(answer == Answer::Blocked, !(is_open(source) && targets.iter().any(is_open)), "{case}");
        let Some(path) = path else { return };
        let cost = oracle::path_cost(maze, moves, path).filter(|_| is_open(source));
        assert!(oracle::agree(grid, cost, expected), "a path of {cost:?} for {expected:?}, {case}, {maze:?}");
        assert!(self.preferred.as_ref().is_none_or(|preferred| preferred == path), "{path:?}, {case}, {maze:?}");
    }
}

/// Whether an engine must be the one to find a field when it is forced. Narrow sums may give way to wider ones.
fn must_answer(forced: Engine, values: Values, grid: &Grid, moves: Moves) -> bool {
    let is_float = grid.costs().is_some_and(|costs| moves.is_octile() || !costs.cells().is_whole());
    let has_long_steps = matches!(moves, Moves::Octile(Corners::Cut | Corners::Graze));
    (grid.costs().is_some() || has_long_steps)
        && match forced {
            Engine::Tiles(SumType::F64) => is_float,
            Engine::Tiles(SumType::U64) => {
                !is_float && (values != Huge || grid.distance_type(moves) == DistanceType::Int64)
            }
            Engine::Tiles(SumType::U32) => !is_float && matches!(values, Ones | Digits | Bytes),
            Engine::Tiles(_) => !is_float && values == Digits && grid.area() < 1500,
            _ => true,
        }
}

fn any_case() -> impl Strategy<Value = (Values, CostRule, Moves)> {
    (select(&VALUES[..]), select(&[CostRule::Enter, CostRule::Mean][..]), select(Vec::from_iter(Moves::all())))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn one_grid(
        (values, rule, moves) in any_case(), kind in select(&KINDS[..]), size in [select(&SIDES[..]), select(&SIDES[..])], seed: u64,
    ) {
        let rng = &mut Rng::with_seed(seed);
        let (mut maze, preference) = (maze(kind, size, values, rule, rng), mazes::preference(rng));
        (0..rng.u8(..3)).for_each(|_| maze.targets.push(mazes::point(&maze.grid, rng)));
        let (truth, Maze { grid, source, targets }) = (Truth::new(&maze, moves, preference), &maze);
        let tiles = [SumType::U16, SumType::U32, SumType::U64, SumType::F64].map(Engine::Tiles);
        let forced = tiles.into_iter().flat_map(|engine| InstructionSet::available().map(move |set| (Some(engine), set)));
        for (engine, set) in [None, Some(Engine::Heap)].map(|engine| (engine, InstructionSet::default())).into_iter().chain(forced) {
            let mut solver = engine.into_iter().fold(Solver::new(moves).prefer(preference).using(set), Solver::force);
            let (case, mut path) = (format!("{moves}, {rule}, {engine:?}, {set}"), Vec::new());
            let field = solver.field(grid, targets).clone();
            let is_forced = engine.is_some_and(|engine| must_answer(engine, values, grid, moves));
            prop_assert!(!is_forced || solver.last_engine() == engine, "{:?}, {case}", solver.last_engine());
            prop_assert!(grid.points().all(|cell| oracle::agree(grid, field.cost(cell), truth.field.get(cell))), "{case}, {maze:?}");
            let answer = solver.cheapest(grid, *source, targets, Some(&mut path));
            truth.check(answer, Some(&path), &case);
            truth.check(answer, Some(&Vec::from_iter(field.descend(grid, moves, preference, *source))), &case);
            let outward = solver.field_from(grid, *source);
            let nearest = targets.iter().filter_map(|&target| outward.cost(target)).min_by(|a, b| a.partial_cmp(b).unwrap());
            prop_assert!(oracle::agree(grid, nearest, truth.field.get(*source)), "outward, {case}, {maze:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Sizes and types change in the middle of a batch, and floats are the same to the bit wherever a batch ends.
    #[test]
    fn batches((values, rule, moves) in any_case(), seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let (preference, size) = (mazes::preference(rng), [0, 0].map(|_| rng.choice(SIDES).unwrap()));
        let mazes = Vec::from_iter((0..21).map(|_| {
            let size = if rng.u8(..4) == 0 { [0, 0].map(|_| rng.choice(SIDES).unwrap()) } else { size };
            let values = if rng.u8(..12) == 0 { rng.choice(VALUES).unwrap() } else { values };
            maze(rng.choice(KINDS).unwrap(), size, values, rule, rng)
        }));
        let solve = |set: InstructionSet, at_once: usize, wants_paths: bool| {
            let (mut solver, mut answers, mut paths) = (Solver::new(moves).prefer(preference).using(set), Vec::<Answer<Cost>>::new(), Lists::default());
            let mut batch = BatchSolver::new(&mut solver);
            for some in mazes.chunks(at_once) {
                some.iter().for_each(|maze| batch.push_cheapest(maze, &mut answers, wants_paths.then_some(&mut paths)));
                batch.finish_cheapest(&mut answers, wants_paths.then_some(&mut paths));
            }
            (answers, Vec::from_iter(paths.iter().map(<[Direction]>::to_vec)))
        };
        let (answers, paths) = solve(InstructionSet::default(), mazes.len(), true);
        for (index, maze) in mazes.iter().enumerate() {
            Truth::new(maze, moves, preference).check(answers[index], Some(&paths[index]), &format!("{moves}, {rule}"));
        }
        prop_assert_eq!(&solve(InstructionSet::default(), mazes.len(), false).0, &answers);
        for set in InstructionSet::available() {
            prop_assert_eq!(solve(set, 5, true), (answers.clone(), paths.clone()), "{}", set);
        }
    }
}

#[test]
fn large_grids_take_wider_sums_or_the_heap_where_they_must() {
    let cases = [
        (Kind::Noise(10), Digits, Engine::Tiles(SumType::U16)),
        (Kind::Noise(10), Bytes, Engine::Tiles(SumType::U32)),
        (Kind::Tree, Digits, Engine::Heap),
        (Kind::Noise(10), Doubles, Engine::Tiles(SumType::F64)),
        (Kind::Serpentine(2), Doubles, Engine::Heap),
    ];
    for (kind, values, engine) in cases {
        let rng = &mut Rng::with_seed(1);
        let mut maze = maze(kind, [301, 331], values, CostRule::Enter, rng);
        let open = Vec::from_iter(maze.grid.points().filter(|&cell| maze.grid.is_open(cell)));
        (maze.source, maze.targets) = (open[0], vec![open[open.len() - 9]]);
        let (mut solver, mut path) = (Solver::new(Moves::Four), Vec::new());
        let truth = Truth::new(&maze, Moves::Four, Preference::default());
        let field = solver.field(&maze.grid, &maze.targets);
        assert!(
            open.iter().all(|&cell| oracle::agree(&maze.grid, field.cost(cell), truth.field.get(cell))),
            "{kind:?}"
        );
        assert_eq!(solver.last_engine(), Some(engine), "{kind:?}");
        truth.check(solver.cheapest(&maze.grid, maze.source, &maze.targets, Some(&mut path)), Some(&path), "large");
    }
}

/// Each type is tried for a grid whose straight paths fit it, and gives way when the only path winds too far.
#[test]
fn sums_that_outgrow_their_type_are_found_again_in_a_wider_one() {
    for (cost, wider) in [(100, Engine::Tiles(SumType::U32)), (10_000_000, Engine::Tiles(SumType::U64))] {
        let walls = mazes::grid(Kind::Serpentine(2), 63, 63, &mut Rng::with_seed(1));
        let open = Vec::from_iter(walls.points().filter(|&cell| walls.is_open(cell)));
        let cells = Vec::from_iter(walls.points().map(|cell| cost * u32::from(walls.is_open(cell))));
        let maze = Maze::new(Grid::with_costs(63, 63, CostRule::Enter, cells).unwrap(), open[0], open[open.len() - 1]);
        let expected = oracle::cheapest(&maze, Moves::Four);
        assert!(expected.distance() > Some(Cost::Whole(1000 * u64::from(cost))));

        let mut solver = Solver::new(Moves::Four).force(Engine::Tiles(SumType::U16));
        assert_eq!(solver.cheapest(&maze.grid, maze.source, &maze.targets, None), expected);
        assert_eq!(solver.last_engine(), Some(wider));

        let (mut solver, mut answers) = (Solver::new(Moves::Four), Vec::<Answer<Cost>>::new());
        let mut batch = BatchSolver::new(&mut solver);
        batch.push_cheapest(&maze, &mut answers, None);
        batch.finish_cheapest(&mut answers, None);
        assert_eq!(answers, [expected]);
    }
}

#[test]
fn costs_are_checked_and_ones_are_not_kept() {
    let grid = |cells: CostCells| Grid::with_costs(1, 3, CostRule::Enter, cells);
    let at = Point::new(0, 1);
    assert_eq!(grid(vec![1.0, -2.0, 1.0].into()), Err(BadCosts::Negative { at, cost: -2.0 }));
    assert_eq!(grid(vec![1, i64::MAX as u64 - 1, 1].into()), Err(BadCosts::Overflow { greatest: at }));
    assert_eq!(grid(vec![1.0, f64::MAX, 1.0].into()), Err(BadCosts::Overflow { greatest: at }));
    assert_eq!(grid(vec![f32::NAN, f32::INFINITY, f32::NEG_INFINITY].into()).unwrap().open_cells(), 0);
    assert!(grid(vec![1_u8, 0, 1].into()).unwrap().costs().is_none());

    let greatest = grid(vec![1, i64::MAX as u64 - 2, 1].into()).unwrap();
    let answer = Solver::new(Moves::Four).cheapest(&greatest, Point::new(0, 0), &[Point::new(0, 2)], None);
    assert_eq!(answer.distance().and_then(Cost::whole), Some(i64::MAX as u64 - 1));
}
