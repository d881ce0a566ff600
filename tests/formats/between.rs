//! Walls between cells: drawings and side bits, in every command.

use fastrand::Rng;
use mazemill::read::{Input, ReadOptions};
use mazemill::{Context, Cost, Grid, Map, Maze, Moves, Point, Query, Rules, Solver};

use crate::assert_rows;
use crate::common::command::Folder;
use crate::common::{mazes, oracle};

const BITS: &str = "B93\nC6E\n";
const ENDS: &str = "--source top-left --target bottom-right";
const DRAWN: &str = "+-+-+-+\n|S|   |\n+ + + +\n|   |T|\n+-+-+-+\n";

fn solve(text: &str, words: &str) -> crate::common::command::Run {
    Folder::with(&[("in", &text)]).run(&format!("solve in --columns rows,cols,directions {words}"))
}

/// Any walls at all, with a few cells that are closed.
fn any_lattice(rng: &mut Rng) -> Grid {
    let (rows, cols) = (rng.u32(1..6), if rng.u8(..4) == 0 { rng.u32(30..70) } else { rng.u32(1..6) });
    let is_open =
        |at: Point| at.row % 2 + at.col % 2 > 0 && rng.u8(..if at.row & at.col & 1 == 1 { 12 } else { 3 }) > 0;
    Grid::from_fn(2 * rows + 1, 2 * cols + 1, is_open).unwrap()
}

#[test]
fn every_search_agrees_with_the_oracle_on_the_lattice() {
    let (rng, context) = (&mut Rng::with_seed(1), Context::new());
    for moves in (0..6).flat_map(|_| Moves::all()) {
        let (lattice, rules) = (any_lattice(rng), Rules::new(moves).prefer(mazes::preference(rng)));
        let (map, room) = (Map::new(Grid::with_walls_between(lattice.clone()), rules), |at: Point| {
            Point::new(2 * at.row + 1, 2 * at.col + 1)
        });
        let (grid, target) = (map.grid(), mazes::point(map.grid(), rng));
        let truth = oracle::Field::new(&lattice, Moves::Four, &[room(target)]);
        let steps =
            Vec::from_iter(grid.points().map(|at| truth.get(room(at)).map(|distance| u64::from(distance.unit / 2))));
        let queries = Vec::from_iter(grid.points().map(|source| Query { source, target }));
        let all = Vec::from_iter(grid.points().map(|source| Maze::new(grid.clone(), source, target)));
        assert!(
            Solver::new(rules).solve_all(&all).iter().map(|answer| answer.steps().map(u64::from)).eq(steps.clone())
        );
        for (index, (answer, path)) in map.paths(&queries, &context).unwrap().iter().enumerate() {
            let preferred = truth.path(room(queries[index].source), rules.preference);
            assert_eq!(answer.distance().and_then(Cost::whole), steps[index], "{grid:?}");
            assert!(path.iter().eq(preferred.iter().step_by(2)), "{grid:?}");
        }
        if grid.is_open(target) {
            let near = Vec::from_iter(
                steps.iter().map(|steps| steps.filter(|&steps| steps <= 3).map_or(-1.0, |steps| steps as f64)),
            );
            let (mut field, mut numbers) = (vec![0.0; grid.area()], vec![0; grid.area()]);
            map.fields(&[target], Some(3.5), &mut field, &context).unwrap();
            assert_eq!(field, near);
            map.nearest(&[target], Some(3.5), &mut field, &mut numbers, &context).unwrap();
            assert_eq!(field, near);
            let within = map.within(target, 3.5).unwrap().into_iter().map(|(_, cost)| cost.to_f64());
            assert!(within.eq(near.into_iter().filter(|&steps| steps >= 0.0)));
            map.components(&mut numbers);
            let own = numbers[(target.row * grid.cols() + target.col) as usize];
            assert!(numbers.iter().map(|&number| number == own).eq(steps.iter().map(Option::is_some)), "{grid:?}");
        }
    }
}

#[test]
fn one_maze_is_read_from_every_form() {
    let (walls, doors) = (format!("--wall-bits NESW {ENDS}"), format!("--door-bits nesw {ENDS}"));
    for (text, words) in [
        (DRAWN, ""),
        ("A title\n┌───┬───────┐\n│ S │       │\n│   ╵   ╷   │\n│       │ T │\n└───────┴───┘\n", ""),
        ("╔═╦═══╗\r\n║ ╵ ╷ ║\r\n╚═══╩═╝\r\n", ENDS),
        ("╷ ┌───┐\n│ ╵ ╷ │\n└───┘ ╵\n", ""),
        (BITS, &walls),
        ("11, 9, 3\n12, 6, 0xe\n", &walls),
        ("4 6 12\n3 9 1\n", &doors),
        ("[[4,6,12],[3,9,1]]", &doors),
        (r#"{"grid":["B93","C6E"]}"#, &walls),
        ("grid,name\nb93/c6e,x\n", &walls),
        (r#"{"grid":["+-+-+-+","|S|   |","+ + + +","|   |T|","+-+-+-+"]}"#, ""),
    ] {
        assert_eq!(solve(text, words).ok(), "rows,cols,directions\n2,3,DRURD\n", "{text}");
    }
    let mixed =
        "{\"grid\":\"o-o-o/|S|T|/o-o-o\"}\n{\"grid\":\"ST\"}\n{\"grid\":[[1,1]],\"source\":[0,0],\"target\":[0,1]}\n";
    assert_eq!(solve(mixed, "").ok(), "rows,cols,directions\n1,2,\n1,2,R\n1,2,R\n");
}

#[test]
fn a_fault_has_its_place() {
    let walls = format!("--wall-bits NESW {ENDS}");
    solve("B93\nC4E\n", &walls).fails(3, "in:2:3: the cells 1,1 and 1,2 disagree");
    solve("[[11,9,3],[12,6,15]]", &walls).fails(3, "the cells 0,2 and 1,2 disagree");
    solve("[[16]]", &walls).fails(3, "the cell 0,0 is 16");
    solve("B93\nCGE\n", &walls).fails(3, "in:2:2: \"G\" is not a number");
    solve("┌───┐\n│ S │\n└─ ─┘\n", "").fails(3, "in:3:3: the walls of this drawing do not join");
    solve(BITS, "--wall-bits NEWN").fails(2, "each of N, E, S and W");
    solve(BITS, &format!("{walls} --costs enter")).fails(2, "says what every value means");
    solve(BITS, &format!("{walls} --moves 8")).fails(1, "--moves 4");
}

#[test]
fn a_wall_may_end_in_a_whole_line() {
    assert_rows("┌──┬──┐\n│S │T │\n│  │  │\n│     │\n└─────┘", "", "3");
    assert_rows("┌─────┐\n│S    │\n├───  │\n│T    │\n└─────┘", "", "3");
    solve("┌───────┐\n│ S   T │\n└───────┘", "").fails(3, "they are in one cell");
}

#[test]
fn side_bits_may_have_a_header_and_any_delimiter() {
    let options = "--wall-bits NESW --source 0,0 --target 1,2";
    assert_rows("11|9|3\n12|6|14\n", &format!("{options} --delimiter |"), "5");
    assert_rows(",,\n\"11\",\"9\",\"3\"\n12,6,14\n,,\n", options, "5");
    assert_rows(",0,1,2\n0,11,9,3\n1,12,6,14\n", &format!("{options} --header yes"), "5");
    assert_rows("2 3\n11 9 3\n12 6 14\n", &format!("{options} --header yes"), "5");
}

#[test]
fn the_commands_count_own_cells() {
    let queries = "source_row,source_col,target_row,target_col\n0,0,0,1\n";
    let folder = Folder::with(&[
        ("in", &DRAWN),
        ("p.csv", &"row,col\n0,0\n1,2\n"),
        ("q.csv", &queries),
        ("moves.csv", &"id,directions\n0,RRD\n"),
    ]);
    assert_eq!(folder.run("solve in --queries q.csv --columns directions").ok(), "directions\nDRU\n");
    assert_eq!(folder.run("matrix in --points p.csv").ok(), "id,0,1\n0,0,5\n1,5,0\n");
    assert!(folder.run("field in --points p.csv").ok().contains("\n0,1,2,1\n"));
    folder.run("field in --points p.csv -o a.png").ok();
    let scores = folder.run("verify in --predictions moves.csv").ok();
    assert!(scores.contains("wall: crosses the wall between 0,0 and 0,1"), "{scores}");
    folder.run("show in -o a.html").ok();
    assert!(folder.read("a.html").contains(r#""distance":"5""#));
    folder.run("matrix in --points p.csv --moves 8").fails(2, "--moves 4");
    folder.run("solve in --queries q.csv --moves 8").fails(1, "--moves 4");
    assert!(folder.run("solve in --clearance 0.5").ok().ends_with("blocked\n"));
}

#[test]
fn mazes_come_back_whole_or_are_refused() {
    let rng = &mut Rng::with_seed(3);
    let grids = std::iter::repeat_with(|| Grid::with_walls_between(any_lattice(rng)));
    let ends = |grid: &Grid| Vec::from_iter(grid.points().filter(|&at| grid.is_open(at)).take(2));
    let grids = grids.filter(|grid| ends(grid).len() == 2 && grid.drawing().unwrap().contains('-'));
    let all = Vec::from_iter(grids.take(60).map(|grid| Maze::new(grid.clone(), ends(&grid)[0], ends(&grid)[1])));
    let line = |Maze { grid, source, targets }: &Maze| {
        format!("{{\"grid\":{:?},\"source\":[{source}],\"target\":[{}]}}\n", grid.drawing().unwrap(), targets[0])
    };
    let folder =
        Folder::with(&[("in", &String::from_iter(all.iter().map(line))), ("plain", &"S.T\n"), ("one", &DRAWN)]);
    for name in ["a.txt", "a.jsonl", "a.csv", "a.parquet", "a.arrow", "a.npz"] {
        folder.run(&format!("convert in -o {name}")).ok();
        let records = Input::open(&folder.path(name), &ReadOptions::default()).unwrap().read_all().unwrap();
        assert_eq!(Vec::from_iter(records.into_iter().map(|record| record.maze)), all, "{name}");
    }
    assert_eq!(folder.run("convert one -o b.txt").status, 0);
    assert_eq!(folder.read("b.txt").trim_end(), DRAWN.trim_end());
    folder.run("convert one --labels policy,path_count,branches -o b.jsonl").ok();
    assert!(
        folder.read("b.jsonl").contains(r#""policy":[[2,8,2],[8,1,0]],"path_count":1,"branches":0"#),
        "{}",
        folder.read("b.jsonl")
    );
    folder.run("convert in -o a.npy").fails(1, "cannot hold walls between cells");
    folder.run("convert one plain -o c.jsonl").fails(1, "convert those apart");
}
