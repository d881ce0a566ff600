//! Questions about all the cells of a map, against the oracle and against plain geometry.

mod common;

use std::num::NonZero;

use common::mazes::{self, KINDS, Kind};
use common::oracle::Field;
use fastrand::Rng;
use mazemill::query::Entries;
use mazemill::{Context, Corners, Distance, Grid, InstructionSet, Length, Map, Moves, Point, Rules};

fn open_points(grid: &Grid, count: usize, rng: &mut Rng) -> Vec<Point> {
    let open = Vec::from_iter(grid.points().filter(|&point| grid.is_open(point)));
    (0..count).filter_map(|_| rng.choice(&open).copied()).collect()
}

/// A grid of each kind under each move rule in turn, on both sides of a word's width.
fn maps(rng: &mut Rng) -> Vec<Map> {
    let rules = Vec::from_iter(Moves::all()).into_iter().cycle();
    let map = |(&kind, moves)| Map::new(mazes::grid(kind, rng.u32(2..24), rng.u32(2..140), rng), moves);
    KINDS.iter().chain(&KINDS).zip(rules).map(map).collect()
}

fn lengths(grid: &Grid, field: &Field, within: Option<f64>) -> Vec<f64> {
    let is_near = |distance: &Distance| within.is_none_or(|limit| distance.to_f64() <= limit);
    grid.points().map(|point| f64::of(field.get(point).filter(is_near).map(Into::into))).collect()
}

fn fields<T: Length>(map: &Map, targets: &[Point], within: Option<f64>, context: &Context) -> Vec<T> {
    let mut out = vec![T::from_steps(7); targets.len() * map.grid().area()];
    map.fields(targets, within, &mut out, context).map(|()| out).unwrap()
}

#[test]
fn fields_agree_with_the_oracle_at_any_memory_bound() {
    let rng = &mut Rng::with_seed(1);
    let open_maps = Moves::all().map(|moves| Map::new(mazes::grid(Kind::Noise(12), 12, 131, rng), moves));
    for map in Vec::from_iter(open_maps).into_iter().chain(maps(rng)) {
        let (grid, moves) = (map.grid(), map.rules().moves);
        let (targets, within) = (open_points(grid, 33, rng), rng.bool().then(|| rng.f64() * 40.0));
        let of_oracle = |&target: &Point| lengths(grid, &Field::new(grid, moves, &[target]), within);
        let expected = Vec::from_iter(targets.iter().flat_map(of_oracle));
        let small = Context::new().with_memory(Some(0)).with_threads(NonZero::new(3));
        assert_eq!(fields::<f64>(&map, &targets, within, &small), expected, "{moves} on {grid:?}");
        for set in InstructionSet::available().filter(|_| !moves.is_octile()) {
            let map = Map::new(grid.clone(), Rules::new(moves).using(set));
            let steps = fields::<u16>(&map, &targets, within, &Context::new());
            assert!(steps.iter().zip(&expected).all(|(&a, &b)| a == b as i32 as u16), "{moves}, {set} on {grid:?}");
        }
    }
}

#[test]
fn distances_past_16_bits_are_kept_or_refused_and_never_cut() {
    let (map, context) = (Map::new(Grid::from_fn(1, 70_000, |_| true).unwrap(), Moves::Four), Context::new());
    let targets = Vec::from_iter((0..8).map(|col| Point::new(0, col)));
    let expected = Vec::from_iter((0..8).flat_map(|target| (0..70_000_i32).map(move |col| (col - target).abs())));
    assert!(fields::<i32>(&map, &targets, None, &context) == expected);
    assert_eq!(fields::<u16>(&map, &targets[..1], Some(65_534.0), &context)[65_534..65_536], [65_534, u16::MAX]);
    let (mut short, mut nearest) = (vec![0_u16; 70_000], vec![0; 70_000]);
    assert!(map.fields(&targets[..1], Some(65_535.0), &mut short, &context).is_err());
    assert!(map.nearest(&targets, None, &mut short, &mut nearest, &context).is_err());
}

#[test]
fn the_nearest_point_is_the_first_of_those_as_near() {
    let rng = &mut Rng::with_seed(2);
    for map in maps(rng) {
        let (grid, moves) = (map.grid(), map.rules().moves);
        let (points, within) = (open_points(grid, 9, rng), rng.bool().then(|| rng.f64() * 20.0));
        let (mut field, mut nearest) = (vec![0.0; grid.area()], vec![0; grid.area()]);
        map.nearest(&points, within, &mut field, &mut nearest, &Context::new()).unwrap();
        assert_eq!(field, lengths(grid, &Field::new(grid, moves, &points), within));
        let each = Vec::from_iter(points.iter().map(|&point| lengths(grid, &Field::new(grid, moves, &[point]), None)));
        let first = |cell: usize| each.iter().position(|own| field[cell] >= 0.0 && own[cell] == field[cell]);
        assert_eq!(nearest, Vec::from_iter((0..grid.area()).map(|cell| first(cell).map_or(-1, |index| index as i32))));
    }
}

#[test]
fn a_front_longer_than_the_queue_loses_no_cell() {
    let map = Map::new(Grid::from_fn(9, 6000, |_| true).unwrap(), Moves::Eight(Corners::Cut));
    let points = Vec::from_iter((0..6000).step_by(3).map(|col| Point::new(4, col)));
    let (mut field, mut nearest) = (vec![0; 54_000], vec![0; 54_000]);
    map.nearest(&points, None, &mut field, &mut nearest, &Context::new()).unwrap();
    let expected = lengths(map.grid(), &Field::new(map.grid(), map.rules().moves, &points), None);
    assert!(field.iter().map(|&steps: &i32| f64::from(steps)).eq(expected));
}

#[test]
fn within_gives_the_near_part_of_a_field() {
    let rng = &mut Rng::with_seed(3);
    for map in maps(rng) {
        for point in open_points(map.grid(), 3, rng) {
            let (field, limit) = (Field::new(map.grid(), map.rules().moves, &[point]), rng.f64().powi(2) * 90.0);
            let all = map.grid().points().filter_map(|cell| Some((cell, field.get(cell)?)));
            let near = all.filter(|(_, distance)| distance.to_f64() <= limit);
            assert_eq!(
                map.within(point, limit).unwrap(),
                Vec::from_iter(near.map(|(cell, steps)| (cell, steps.into())))
            );
        }
    }
}

#[test]
fn components_count_from_1_in_reading_order() {
    for map in maps(&mut Rng::with_seed(4)) {
        let (grid, mut count) = (map.grid(), 0);
        let (mut labels, mut expected) = (vec![-1; grid.area()], vec![0; grid.area()]);
        for (index, first) in grid.points().enumerate() {
            if grid.is_open(first) && expected[index] == 0 {
                let field = Field::new(grid, map.rules().moves, &[first]);
                count += 1;
                grid.points()
                    .zip(&mut expected)
                    .filter(|(at, _)| field.get(*at).is_some())
                    .for_each(|(_, label)| *label = count);
            }
        }
        assert_eq!((map.components(&mut labels), labels), (count as u32, expected));
    }
}

fn squared(a: Point, b: Point) -> u32 {
    a.row.abs_diff(b.row).pow(2) + a.col.abs_diff(b.col).pow(2)
}

#[test]
fn snap_and_clearance_measure_straight_lines() {
    let rng = &mut Rng::with_seed(5);
    for (walls, cols) in [0, 1, 5, 90, 99, 100].into_iter().flat_map(|walls| [1, 9, 64, 131].map(|cols| (walls, cols)))
    {
        let grid = mazes::grid(Kind::Noise(walls), rng.u32(1..9), cols, rng);
        let cells = |open: bool| Vec::from_iter(grid.points().filter(|&cell| grid.is_open(cell) == open));
        let (open, walls) = (cells(true), cells(false));
        for most in [0, 1, 2, 13, 5000] {
            let radius = f64::from(most).sqrt();
            let is_clear = |cell| walls.iter().all(|&wall| squared(cell, wall) > most);
            assert_eq!(grid.with_clearance(radius), Grid::from_fn(grid.rows(), cols, is_clear).unwrap());
            for point in grid.points().step_by(7) {
                let nearest = open.iter().copied().min_by_key(|&cell| squared(cell, point));
                assert_eq!(grid.snap(point, radius), nearest.filter(|&cell| squared(cell, point) <= most));
            }
        }
    }
}

#[test]
fn entries_are_scaled_and_a_pair_with_no_path_needs_a_value() {
    let octile = Moves::Octile(Corners::Avoid);
    let (map, context) = (Map::new(Grid::from_fn(2, 4, |at| at.col != 2).unwrap(), octile), Context::new());
    let points = [(0, 0), (1, 1), (0, 3), (0, 2)].map(|(row, col)| Point::new(row, col));
    let row = |count: usize, unreachable, scale| {
        let (entries, mut row) = (Entries::new(&map, unreachable, scale)?, vec![0; count]);
        entries.fill(&map, &points[..1], &points[..count], &mut row, &context).map(|()| row)
    };
    assert_eq!(row(3, Some((-1).into()), Some(1000.0)).unwrap(), [0, 1414, -1]);
    let minus_one = Entries::new(&map, Some((-1).into()), Some(1.0)).unwrap();
    assert!(minus_one.fill(&map, &points[..1], &points[..3], &mut [0_u16; 3], &context).is_err());
    for (failure, words) in [
        (row(3, None, Some(1.0)), "point 0 (0,0) to point 2 (0,3): there is no path"),
        (row(4, Some(0.into()), Some(1.0)), "to[3]: the point 0,2 is on a wall"),
        (row(2, None, Some(2e9)), "does not fit"),
        (row(2, None, None), "does not fit"),
        (row(2, Some(3_000_000_000.into()), Some(1.0)), "must fit 32 bits"),
    ] {
        assert!(failure.as_ref().unwrap_err().to_string().contains(words), "{failure:?}");
    }
}
