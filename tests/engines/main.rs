//! Every engine, under every move rule and instruction set, agrees with the oracle.

#[path = "../common/mod.rs"]
mod common;
mod costs;

use common::mazes::{self, KINDS, Kind};
use common::{oracle, seeded};
use fastrand::Rng;
use mazemill::{Answer, Corners, Engine, Grid, InstructionSet, Maze, Moves, Point, Preference, Solver, SumType};
use proptest::prelude::*;
use proptest::sample::select;

/// Sides around the edges of words, boards and tiles.
const SIDES: [u32; 20] = [1, 2, 3, 8, 9, 15, 16, 17, 24, 31, 32, 33, 47, 48, 49, 63, 64, 65, 67, 70];
const LONG_SIDES: [u32; 10] = [3, 20, 127, 128, 129, 130, 200, 257, 330, 520];

/// Whether every other cell of every other row is a wall, with a room beside the first.
fn is_lattice(grid: &Grid) -> bool {
    let has_posts = |first_room: Point| {
        let is_post = |at: &Point| (at.row ^ first_room.row) & (at.col ^ first_room.col) & 1 == 1;
        grid.contains(first_room) && grid.points().filter(is_post).all(|post| !grid.is_open(post))
    };
    [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().any(|(row, col)| has_posts(Point::new(row, col)))
}

/// Whether `engine` must be the one to answer when it is forced. The corridor engine has a test of its own.
fn applies(engine: Engine, maze: &Maze, moves: Moves, answer: Answer) -> bool {
    let (grid, side) = (&maze.grid, maze.grid.rows().max(maze.grid.cols()));
    let is_searched = maze.targets.len() == 1 && answer.steps() > Some(0);
    let has_rooms = || matches!(moves.corners(), None | Some(Corners::Avoid)) && is_lattice(grid);
    is_searched
        && match engine {
            Engine::Queue => true,
            Engine::JumpPoints | Engine::Tiles(_) => moves.is_octile() && !has_rooms(),
            Engine::Flood => !moves.is_octile() && side <= 64,
            Engine::Sweep => !moves.is_octile(),
            Engine::RoomFlood => has_rooms() && side <= 128,
            Engine::RoomSweep => has_rooms(),
            Engine::Corridors | Engine::Heap => false,
        }
}

/// Each solver answers all the mazes in turn, so that stale buffers would show.
fn check(mazes: &[Maze], moves: Moves, preference: Preference) {
    use Engine::*;
    let expected: Vec<_> = mazes.iter().map(|maze| oracle::solve(maze, moves, preference)).collect();
    let chooser = Solver::new(moves).prefer(preference);
    let engines = if moves.is_octile() {
        &[JumpPoints, Tiles(SumType::U16)][..]
    } else {
        &[Flood, Sweep, RoomFlood, RoomSweep, Corridors]
    };
    let forced = engines.iter().flat_map(|&engine| InstructionSet::available().map(move |set| (Some(engine), set)));
    for (engine, set) in [None, Some(Queue)].map(|engine| (engine, InstructionSet::default())).into_iter().chain(forced)
    {
        let mut solver = engine.into_iter().fold(chooser.clone().using(set), Solver::force);
        for (maze, (answer, preferred)) in mazes.iter().zip(&expected) {
            let case = || format!("{moves}, {preference}, {engine:?}, {set}, {maze:?}");
            let must_answer = engine.is_some_and(|engine| applies(engine, maze, moves, *answer));
            // The queue stands for a whole field, which the heap finds where steps differ in length.
            let has_long_steps =
                || moves.is_octile() && !(moves.corners() == Some(Corners::Avoid) && is_lattice(&maze.grid));
            let engine = if engine == Some(Queue) && has_long_steps() { Some(Heap) } else { engine };
            // Tiles widen their sums as far as a grid needs.
            let has_answered = |solver: &Solver| {
                matches!((solver.last_engine(), engine), (Some(Tiles(_)), Some(Tiles(_))))
                    || solver.last_engine() == engine
            };
            assert_eq!(solver.solve(maze), *answer, "{}", case());
            assert!(!must_answer || has_answered(&solver), "{:?}, {}", solver.last_engine(), case());
            // Paths are appended, so what is there already must stay.
            let mut path = preferred.clone();
            assert_eq!(solver.path(maze, &mut path), *answer, "{}", case());
            assert!(!must_answer || has_answered(&solver), "{:?}, {}", solver.last_engine(), case());
            assert_eq!(path, preferred.repeat(2), "{}", case());
        }
    }
}

fn check_every_kind(rows: u32, cols: u32, moves: Moves, seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let mazes = KINDS
        .map(|kind| if rng.bool() { mazes::maze(kind, rows, cols, rng) } else { mazes::maze(kind, cols, rows, rng) });
    check(&mazes, moves, mazes::preference(rng));
}

fn any_moves() -> impl Strategy<Value = Moves> {
    select(Moves::all().chain([Moves::Four, Moves::Eight(Corners::Cut)]).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn small_grids(rows in select(&SIDES[..]), cols in select(&SIDES[..]), moves in any_moves(), seed: u64) {
        check_every_kind(rows, cols, moves, seed);
    }

    #[test]
    fn fields_and_several_targets(
        kind in select(&KINDS[..]), rows in select(&SIDES[..]), cols in select(&SIDES[..]), moves in any_moves(), seed: u64,
    ) {
        let rng = &mut Rng::with_seed(seed);
        let mut maze = mazes::maze(kind, rows, cols, rng);
        (0..rng.u8(..3)).for_each(|_| maze.targets.push(mazes::point(&maze.grid, rng)));
        let expected = oracle::Field::new(&maze.grid, moves, &maze.targets);
        for set in InstructionSet::available() {
            for mut solver in [Solver::new(moves).using(set), Solver::new(moves).force(Engine::Queue)] {
                let field = solver.field(&maze.grid, &maze.targets);
                prop_assert!(maze.grid.points().all(|cell| field.get(cell) == expected.get(cell)), "{set} {maze:?}");
            }
        }
        check(&[maze], moves, mazes::preference(rng));
    }
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn large_grids(rows in select(&LONG_SIDES[..]), cols in select(&LONG_SIDES[..]), moves in any_moves(), seed: u64) {
        check_every_kind(rows, cols, moves, seed);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Runs of one kind fill whole vectors, mixed ones share them among sizes, and corridors are left to be solved alone.
    #[test]
    fn runs_of_small_mazes(most in select(&SIDES[..]), count in 0..80_usize, moves in any_moves(), seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let (kinds, least) = (&KINDS[..rng.usize(1..=KINDS.len())], rng.u32(1..=most));
        let maze = |_| mazes::maze(*rng.choice(kinds).unwrap(), rng.u32(least..=most), rng.u32(least..=most), rng);
        let mazes: Vec<_> = (0..count).map(maze).collect();
        let expected: Vec<_> = mazes.iter().map(|maze| oracle::solve(maze, moves, Preference::default()).0).collect();
        for set in InstructionSet::available() {
            prop_assert_eq!(&Solver::new(moves).using(set).solve_all(&mazes), &expected, "{}", set);
        }
    }
}

#[test]
fn long_octile_searches_among_scattered_walls_take_tiles() {
    let (rng, moves) = (&mut Rng::with_seed(5), Moves::Octile(Corners::Avoid));
    for (walls, apart, engine) in
        [(20, 290, Engine::Tiles(SumType::U32)), (20, 30, Engine::JumpPoints), (2, 290, Engine::JumpPoints)]
    {
        let (mut grid, ends) =
            (mazes::grid(Kind::Noise(walls), 300, 300, rng), [Point::new(5, 5), Point::new(apart / 2, apart)]);
        ends.into_iter().for_each(|end| grid.set_open(end, true));
        let (maze, mut solver, mut path) = (Maze::new(grid, ends[0], ends[1]), Solver::new(moves), Vec::new());
        assert_eq!((solver.path(&maze, &mut path), path), oracle::solve(&maze, moves, Preference::default()));
        assert_eq!(solver.last_engine(), Some(engine), "{walls} {apart}");
    }
}

#[test]
fn scattered_walls_far_from_a_search_do_not_choose_its_engine() {
    let mut grid = mazes::grid(Kind::Noise(25), 600, 600, &mut Rng::with_seed(5));
    (0..200).for_each(|row| (0..600).for_each(|col| grid.set_open(Point::new(row, col), row != 100 || col < 10)));
    let (maze, moves) = (Maze::new(grid, Point::new(20, 590), Point::new(180, 30)), Moves::Octile(Corners::Avoid));
    let mut solver = Solver::new(moves);
    assert_eq!(solver.solve(&maze), oracle::solve(&maze, moves, Preference::default()).0);
    assert_eq!(solver.last_engine(), Some(Engine::JumpPoints));
}

#[test]
fn the_corridor_engine_answers_every_maze_without_loops() {
    let rng = &mut Rng::with_seed(3);
    for (moves, set) in Moves::all().flat_map(|moves| InstructionSet::available().map(move |set| (moves, set))) {
        let mut solver = Solver::new(moves).using(set).force(Engine::Corridors);
        let kinds: &[Kind] = match moves {
            Moves::Octile(Corners::Avoid) => &[Kind::Tree],
            Moves::Octile(_) => &[],
            _ => &[Kind::Tree, Kind::Branches(false), Kind::Serpentine(3)],
        };
        for &kind in kinds.iter().cycle().take(40) {
            let cols = if rng.bool() { rng.u32(3..140) } else { 64 * rng.u32(1..3) };
            let grid = mazes::grid(kind, rng.u32(5..90), cols, rng);
            let ends = rng.choose_multiple(grid.points().filter(|&cell| grid.is_open(cell)), 2);
            let (maze, mut path) = (Maze::new(grid, ends[0], ends[1]), Vec::new());
            assert_eq!((solver.path(&maze, &mut path), path), oracle::solve(&maze, moves, Preference::default()));
            assert_eq!(solver.last_engine(), Some(Engine::Corridors), "{moves} {maze:?}");
        }
    }
}

/// The corridor engine, and the two waves in a small lattice, must notice every loop that could matter. One rarely does.
#[test]
fn lattices_with_a_few_loops() {
    let rng = &mut Rng::with_seed(1);
    for (moves, engine) in [
        (Moves::Four, Engine::Corridors),
        (Moves::Eight(Corners::Cut), Engine::Corridors),
        (Moves::Four, Engine::RoomFlood),
    ] {
        let mut solver = Solver::new(moves).force(engine);
        for _ in 0..1500 {
            let mut grid = mazes::grid(Kind::FewLoops, rng.u32(5..40), rng.u32(17..40), rng);
            // With a few cells shut, it has as many doors as a maze without loops.
            (0..rng.u8(..4)).for_each(|_| grid.set_open(mazes::point(&grid, rng), false));
            let target = [mazes::point(&grid, rng)];
            let expected = oracle::Field::new(&grid, moves, &target);
            for source in [(); 30].map(|()| mazes::point(&grid, rng)).into_iter().filter(|&cell| grid.is_open(cell)) {
                let mut path = Vec::new();
                assert_eq!(solver.search(&grid, source, &target, Some(&mut path)).distance(), expected.get(source));
                assert_eq!(path, expected.path(source, Preference::default()), "{moves} {source} {target:?} {grid:?}");
            }
        }
    }
}

#[test]
fn small_lattices_have_their_fields_found_on_rooms() {
    let rng = &mut Rng::with_seed(4);
    for set in InstructionSet::available() {
        let mut solver = Solver::new(Moves::Four).using(set).force(Engine::RoomFlood);
        for &kind in [Kind::Tree, Kind::Doors(60), Kind::ClosedRooms].iter().cycle().take(300) {
            let grid = mazes::grid(kind, rng.u32(2..=64), rng.u32(2..=64), rng);
            let target = [mazes::point(&grid, rng)];
            let (expected, field) = (oracle::Field::new(&grid, Moves::Four, &target), solver.field(&grid, &target));
            assert!(grid.points().all(|cell| field.get(cell) == expected.get(cell)), "{set} {target:?} {grid:?}");
            if grid.points().any(|cell| expected.get(cell).is_some_and(|distance| distance.steps() > 0)) {
                assert_eq!(solver.last_engine(), Some(Engine::RoomFlood), "{target:?} {grid:?}");
            }
        }
    }
}

#[test]
fn paths_of_more_than_65_535_steps() {
    for (kind, rows, cols) in
        [(Kind::Serpentine(2), 401, 401), (Kind::Serpentine(3), 601, 400), (Kind::Spiral, 401, 401)]
    {
        let grid = mazes::grid(kind, rows, cols, &mut Rng::with_seed(0));
        let field = oracle::Field::new(&grid, Moves::Four, &[Point::default()]);
        let furthest = grid.points().max_by_key(|&cell| field.get(cell)).unwrap();
        assert!(field.get(furthest).unwrap().steps() > 65_535);
        let maze = [Maze::new(grid, Point::default(), furthest)];
        Moves::all().for_each(|moves| check(&maze, moves, Preference::default()));
    }
}

#[test]
fn long_thin_grids() {
    for (rows, cols) in [(3, 40_000), (40_000, 3), (1, 70_000)] {
        let mazes = [Kind::Noise(0), Kind::Tree].map(|kind| mazes::maze(kind, rows, cols, &mut Rng::with_seed(7)));
        [Moves::Four, Moves::Eight(Corners::Cut)]
            .into_iter()
            .for_each(|moves| check(&mazes, moves, Preference::default()));
    }
}

#[test]
fn ends_outside_the_grid_are_blocked() {
    let (grid, outside) = (Grid::from_fn(2, 2, |_| true).unwrap(), Point::new(2, 70));
    for moves in Moves::all() {
        for (source, targets) in
            [(outside, &[Point::default()][..]), (Point::default(), &[outside]), (Point::default(), &[])]
        {
            assert_eq!(Solver::new(moves).search(&grid, source, targets, None), Answer::Blocked);
        }
        assert_eq!(Solver::new(moves).field(&grid, &[outside]).get(Point::default()), None);
    }
}
