//! Grids whose values are costs.

use mazemill::read::{ArrayReader, Input, ReadOptions};
use mazemill::{Cause, Cost, CostCells, CostRule, Grid, InstructionSet, Point};

use super::property::outcomes;

fn costs() -> ReadOptions {
    with!(ReadOptions::default(), costs = Some(CostRule::Enter), grids_only = true)
}

/// The costs of each grid, with `/` between rows and `;` between grids. Those that are not whole have a point.
fn read(text: &str, options: &ReadOptions) -> String {
    let shown = |grid: &Grid| {
        let is_whole = grid.cost_kind().unwrap().is_whole;
        let cell = |point| match grid.cost(point) {
            None => "#".into(),
            Some(cost) if is_whole => cost.whole().unwrap().to_string(),
            Some(cost) => format!("{:?}", Cost::to_f64(cost)),
        };
        let row = |row| Vec::from_iter((0..grid.cols()).map(|col| cell(Point::new(row, col)))).join(" ");
        Vec::from_iter((0..grid.rows()).map(row)).join("/")
    };
    let each = |records: Vec<Result<mazemill::Record, String>>| {
        Vec::from_iter(records.into_iter().map(|record| record.map_or_else(|why| why, |read| shown(&read.maze.grid))))
    };
    outcomes(text.as_bytes(), options).map_or_else(|why| why, |records| each(records).join(";"))
}

#[test]
fn every_way_of_writing_costs_is_read() {
    for (text, expected) in [
        ("569\n604\n", "5 6 9/6 # 4"),
        ("S9#\n.#2\n13T", "1 9 #/1 # 2/1 3 1"),
        ("12\n34\n\n123\n456\n", "1 2/3 4;1 2 3/4 5 6"),
        ("#3\n4#\n", "# 3/4 #"),
        ("2 3\n569\n604\n1 3\n777\n", "5 6 9/6 # 4;7 7 7"),
        ("First maze\n5S9\n6T4\nSecond maze\nS2T\n", "5 1 9/6 1 4;1 2 1"),
        ("S.#\n..T\n\nS2#\n3.T\n", "1 1 #/1 1 1;1 2 #/3 1 1"),
        ("#####\n#S 7#\n# #T#\n", "# # # # #/# 1 1 7 #/# 1 # 1 #"),
        ("S,\n77,\nT,\n", "1/77/1"),
        ("S #\n77 5\n# T\n", "1 #/77 5/# 1"),
        ("3\nS.#\n...\n#.T\n", "1 1 #/1 1 1/# 1 1"),
        ("2\n2 3\nS.#\n#.T\n1 2\nST\n", "1 1 #/# 1 1;1 1"),
        ("2 5\n#S  #\n# #T#\n", "# 1 1 1 #/# 1 # 1 #"),
        ("2\n1 5\n#S 7#\n2 4\n#S #\n##T#\n", "# 1 1 7 #;# 1 1 #/# # 1 #"),
        ("S█7\n2█T\n", "1 # 7/2 # 1"),
        ("1 20 3\n# 5 6\n7 S T\n", "1 20 3/# 5 6/7 1 1"),
        ("2 3\n1 20 3\n4 5 6\n", "1 20 3/4 5 6"),
        ("2,3,1\n4,5,6\n7,8,9\n", "2 3 1/4 5 6/7 8 9"),
        ("1,70000\n9007199254740993,0\n", "1 70000/9007199254740993 #"),
        ("1,nan,3\ninf,NA,2.5\n\n1,2,3\n", "1.0 # 3.0/# # 2.5;1.0 2.0 3.0"),
        ("S 1e-3 T\n1e3 2e2 4e1\n", "1.0 0.001 1.0/1000.0 200.0 40.0"),
        ("1;2,5\n3;4\n", "1.0 2.5/3.0 4.0"),
        (",0,1\n0,5,6\n1,7,8\n", "5 6/7 8"),
        ("# my costs\n1.500000e+00 2.000000e+00 0.000000e+00\n# the end\n", "1.5 2.0 #"),
        ("1,2,3\n4,5,6\n\n1,2.0,3\n", "1 2 3/4 5 6;1 2 3"),
        ("[[1,300],[null,2]]", "1 300/# 2"),
        ("{\"grid\":[[1,2.5]]}\n{\"grid\":[\"S9T\"]}\n", "1.0 2.5;1.0 9.0 1.0"),
        ("{\"grid\":[\"S9.\",\"2#T\",\"345\"],\"distance\":1.5}\n", "1 9 1/2 # 1/3 4 5"),
        ("grid,name\nS9./2#T/345,a\n", "1 9 1/2 # 1/3 4 5"),
        ("grid,rows,cols\n\"[1,2.5,3,4]\",2,2\n", "1.0 2.5/3.0 4.0"),
        ("type octile\nheight 1\nwidth 2\nmap\n.@\n", "1 #"),
    ] {
        assert_eq!(read(text, &costs()), expected, "{text}");
    }
}

#[test]
fn a_size_in_a_comment_is_skipped_if_it_is_called_a_header() {
    assert_eq!(read("# 2 3\n1 2 3\n4 5 6\n", &with!(costs(), header = Some(true))), "1 2 3/4 5 6");
}

#[test]
fn named_values_are_walls_or_plain_floor() {
    for (text, open, wall, expected) in [
        ("189\n572\n", "", "7-9", "1 # #/5 # 2"),
        ("189\n572\n", "5", "89", "1 # #/1 7 2"),
        ("1,-9999\n255,2\n", "", "-9999,255", "1 #/# 2"),
        ("1,,3\n,5,\n", "", " ", "1 # 3/# 5 #"),
        ("5X\n~2\n", "~", "X", "5 #/1 2"),
        // Only a grid of 0 and 1 is turned round.
        ("010\n000\n\n010\n020\n", "0", "", "1 # 1/1 1 1;1 1 1/1 2 1"),
        ("010\n000\n\n010\n020\n", "", "1", "1 # 1/1 1 1;# # #/# 2 #"),
    ] {
        assert_eq!(read(text, &with!(costs(), open = open.into(), wall = wall.into())), expected, "{text}");
    }
}

#[test]
fn a_cost_that_cannot_be_used_is_refused_with_its_place() {
    for (text, expected) in [
        ("1,2,3\n4,-5,6\n", "in:2:3: the cell 1,1 has the negative cost -5"),
        ("1,2,3\n\n1,2,3\n4,5.5,6\n", "in:4:3: the cost 5.5 is not whole"),
        ("1,9223372036854775807\n1,1\n", "add up to more"),
        ("1,1e30\n1,1\n", "add up to more"),
        ("1\t1,200\t3\n", "may divide thousands"),
        ("# 2 3\n1 2 3\n4 5 6\n", "`header = yes`"),
        ("1.5\n2.5\n", "`delimiter = space`"),
        ("123\n4?6\n", "in:2:2: unknown cell '?'"),
    ] {
        assert!(read(text, &costs()).contains(expected), "{text}: {}", read(text, &costs()));
    }
}

#[test]
fn a_decimal_point_counts_at_the_end_of_a_long_first_maze() {
    let row = "1,2,3,4,5,6,7,8,9,10";
    let texts =
        [format!("{row}\n").repeat(4000) + row + ".5\n", format!("[{}[{row}.5]]", format!("[{row}],").repeat(4000))];
    for text in texts {
        let mut input = Input::from_reader("in", std::io::Cursor::new(text), &costs()).unwrap();
        let job = input.next_job().unwrap().unwrap();
        assert!(!job.cost_kind().unwrap().is_whole);
        assert_eq!(job.records().read().unwrap().unwrap().maze.grid.cost(Point::new(4000, 9)), Some(Cost::Real(10.5)));
    }
}

#[test]
fn digits_of_any_size_are_read_alike_by_every_instruction_set() {
    let mut random = fastrand::Rng::with_seed(16);
    let (mut text, mut expected) = (String::new(), Vec::new());
    for cols in [12, 3, 15, 16, 17, 32, 33, 64, 65, 130] {
        for rows in [12, 12, 1, 2, 64, 65, 3] {
            let mut cells = Vec::from_iter((0..rows * cols).map(|_| b"#%.0123456789"[random.usize(..13)]));
            let source = random.usize(..cells.len());
            let target = (source + random.usize(1..cells.len())) % cells.len();
            (cells[source], cells[target]) = (b'S', b'T');
            cells.chunks(cols).for_each(|row| text.extend([str::from_utf8(row).unwrap(), "\n"]));
            text.push('\n');
            let cost = |cell: &u8| if cell.is_ascii_digit() { cell - b'0' } else { b"ST.".contains(cell).into() };
            let grid =
                Grid::with_costs(rows as u32, cols as u32, CostRule::Enter, Vec::from_iter(cells.iter().map(cost)));
            let [source, target] = [source, target].map(|at| Point::new((at / cols) as u32, (at % cols) as u32));
            expected.push(mazemill::Maze::new(grid.unwrap(), source, target));
        }
    }
    let joined = Vec::from_iter(
        text.split_terminator("\n\n").map(|grid| format!("{{\"grid\":{:?}}}\n", Vec::from_iter(grid.lines()))),
    );
    for instruction_set in InstructionSet::available() {
        for (text, job_bytes) in
            [(text.clone(), None), (text.replace('\n', "\r\n"), Some(500)), (joined.concat(), None)]
        {
            let records = outcomes(text.as_bytes(), &with!(costs(), instruction_set, job_bytes)).unwrap();
            assert_eq!(Vec::from_iter(records.into_iter().map(|record| record.unwrap().maze)), expected);
        }
    }
}

#[test]
fn the_type_of_an_array_decides_the_type_of_its_costs() {
    let read = |dtype: &str, items: &[u8], wall: &str| {
        let (mut reader, mut grid) =
            (ArrayReader::new(dtype, &with!(costs(), wall = wall.into())).unwrap(), Grid::default());
        reader.read(items, [1, 3], &mut grid)?;
        assert_eq!(grid.cost_kind(), reader.cost_kind());
        Ok(grid.costs().map(|costs| costs.cells().clone()))
    };
    let singles = [1.5, f32::NAN, -9.0].map(f32::to_le_bytes).concat();
    assert_eq!(read("<f4", &singles, "-9"), Ok(Some(CostCells::F32(vec![1.5, 0.0, 0.0]))));
    assert!(matches!(read("<f4", &singles, ""), Err((Point { row: 0, col: 2 }, Cause::BadCosts(_)))));
    assert_eq!(read(">f8", &[2.0, 0.0, 1.0].map(f64::to_be_bytes).concat(), ""), Ok(Some(vec![2.0, 0.0, 1.0].into())));
    assert_eq!(read("|u1", &[255, 0, 7], ""), Ok(Some(vec![255_u8, 0, 7].into())));
    assert_eq!(read("|u1", &[255, 0, 7], "255"), Ok(Some(vec![0_u8, 0, 7].into())));
    assert_eq!(read("|b1", &[1, 0, 1], ""), Ok(None));
    assert_eq!(read("<f8", &[1.0, 0.0, 1.0].map(f64::to_le_bytes).concat(), ""), Ok(None));
    assert_eq!(read("<i8", &[9, 0, 1].map(i64::to_le_bytes).concat(), ""), Ok(Some(vec![9_u8, 0, 1].into())));
    assert_eq!(
        read("<u4", &[u32::MAX, 0, 1].map(u32::to_le_bytes).concat(), ""),
        Ok(Some(vec![u32::MAX, 0, 1].into()))
    );
    let large = [(1 << 53) + 1, 0, 1_u64];
    assert_eq!(read("<u8", &large.map(u64::to_le_bytes).concat(), "7"), Ok(Some(large.to_vec().into())));
    assert!(matches!(read("<i4", &[1, -2, 1].map(i32::to_le_bytes).concat(), ""), Err((Point { row: 0, col: 1 }, _))));
}

#[test]
fn a_named_value_stands_for_no_other_integer() {
    for (named, cost) in [
        ("999999999", "1000000000"),
        ("3-999999999", "1000000000"),
        ("1.99999999999", "2"),
        ("9007199254740993", "9007199254740992"),
    ] {
        let options = format!("--costs enter --source 0,0 --target 0,1 --wall {named}");
        super::assert_rows(format!("1,{cost},1\n"), &options, cost);
    }
    // As numpy prints numbers of single precision.
    for (named, printed) in [("0.1", "0.10000000149011612"), ("3.4028235e38", "3.4028234663852886e38")] {
        super::assert_rows(
            format!("1.0,{printed},1\n"),
            &format!("--costs enter {} --wall {named}", super::CORNERS),
            "-1",
        );
    }
}

#[test]
fn lettered_columns_are_not_taken_for_marks() {
    let options = format!("--costs enter {}", super::CORNERS);
    for table in ["a,b\n1,2\n3,4\n", "A B\n1 2\n3 4\n", "\"a\",\"b\"\n1,2\n3,4\n", ",a,b\n0,1,2\n1,3,4\n"] {
        super::solve(table, &options).fails(1, "--header yes or --header no");
        super::assert_rows(table, &format!("{options} --header yes"), "6");
    }
    super::assert_rows("a,b\n1,2\n3,4\n", &format!("{options} --header no"), "7");
    super::assert_rows("a,b,c\n1,2,3\n3,4,5\n", &options, "10");
    super::assert_rows("A;B;C\n1,5;2;3\n3;4;5\n", &options, "10.000000");
    super::solve("A,B,C\nabout 1,2,3\n3,4,5\n", &options).fails(3, "about 1");
}

#[test]
fn the_entry_for_no_path_keeps_all_its_digits() {
    let folder = super::Folder::with(&[("map", &"1,0,2\n"), ("points", &"row,col\n0,0\n0,2\n")]);
    let matrix = |value: &str| folder.run(&format!("matrix map --points points --costs enter --unreachable {value}"));
    for value in ["9007199254740993", "9223372036854775807", "-9223372036854775807"] {
        assert!(matrix(value).ok().contains(&format!(",0,{value}\n")), "{value}");
    }
    matrix("9223372036854775808").fails(2, "must fit 64 bits");
}
