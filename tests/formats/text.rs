use fastrand::Rng;
use mazemill::Maze;
use mazemill::read::ReadOptions;

use super::common::mazes::{self, Kind};
use super::{CORNERS, assert_rows, gzip, property, solve};

#[test]
fn every_legend_and_separator() {
    let legends = ["s.#\n..g", "A.#\n..B", "S █\n  E", "S0#\n00F", "S.*\n..T", "P %\n  .", "S.%\n..T"];
    let split =
        ["S,.,#\n.,.,T\n,,\n", "S;.;#\n.;.;T", "S\t.\t#\n.\t.\tT", "S,,#\n,,T", "\"S\",.,#,\n.,.,T,", " S . #\n . . T"];
    legends.iter().chain(&split).for_each(|text| assert_rows(text, "", "3"));
    assert_rows("# # # # #\n# S     #\n# # # T #\n", "", "3");
    assert_rows("SoX\nooT", "--open o --wall X", "3");
    assert_rows("@.#\n..@", "--source @ --target @", "3");
}

#[test]
fn encodings_line_ends_and_compression() {
    let text = "S.#\n..T\n\nST\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let members = [gzip(&text.as_bytes()[..5]), gzip(&text.as_bytes()[5..])].concat();
    let loose = format!("\u{feff}\n\n{}", text.replace('\n', " \r\n").trim_end());
    for bytes in [gzip(&utf16), utf16, members, zstd::encode_all(text.as_bytes(), 1).unwrap(), loose.into_bytes()] {
        assert_rows(bytes, "", "3;1");
    }
}

#[test]
fn headers_and_counts() {
    for header in ["2 3", "3 2", "2\n3", "1\n2 3", "1\n2\n3", "1", "2,3", "2 3 0 0 1 2\n", "2 3\n1 1\n2 3"] {
        assert_rows(format!("{header}\nS.#\n..T\n0 0\n"), "", "3");
    }
    solve("2 3\n..#\n...\n0 0 1 2\n", CORNERS).fails(3, "in:4:1: no grid follows these numbers");
    solve("3 3\nS.#\n..T\n", "").fails(3, "the header says 3x3, but the grid is 2x3");
}

#[test]
fn titles_are_names_and_spoilt_rows_are_not() {
    let text = "Maze #3\nS.#....\n..T....\n\nTest\nST\nCase 2:\n1 2\nST\n#4\nS.T\n";
    assert_rows(text, "--columns name,distance", "Maze #3,3;Test,1;Case 2:,1;#4,2");
    for first in ["?.#.", "xxxx", "XXOX", "abc.", "S. .#", ".%##"] {
        solve(format!("{first}\nS.#T\n#..#\n"), "").fails(3, "in:1:");
    }
}

#[test]
fn only_a_floor_of_spaces_may_be_trimmed() {
    assert_rows("S## \n ##T    \n    \n", "--columns cols,distance", "4,6");
    assert_rows("S##T\n #\n ##  \n  #\n#    \n", "--columns cols,distance", "4,11");
    solve("S.#T\n...\n", "").fails(3, "in:2:1: this row has 3 cells");
}

#[test]
fn a_mark_far_into_the_file_is_still_found() {
    let rows = ("..#".repeat(100) + "\n").repeat(300);
    let last = |row: &str| format!("{rows}{row}{}\n", ".".repeat(300 - row.len()));
    assert_rows(last("S.G"), "", "2");
    assert_rows(last("A..B"), "", "3");
    solve(last("S.GT"), "").fails(3, "unknown cell 'G'");
}

#[test]
fn a_p_makes_no_pacman_without_his_walls() {
    let (late, early) = ("4 5\n0 0 0 0 0\n# 0 0 0 0\n# # # 0 0\n# 0 P 0 G\n", "2 4\nP 0 0 #\n0 0 0 G\n");
    assert_rows([early, late].concat(), "--source P --target G", "4;2");
    assert_rows(late.repeat(40) + early, "--source P --target G", &("2;".repeat(40) + "4"));
}

#[test]
fn two_gaps_are_the_ends() {
    assert_rows("# ###\n#   #\n### #\n", "--columns source_col,distance", "1,4");
    assert_rows("# ###\n#   #\n### #\n", "--source 2,3 --columns source_col,distance", "3,4");
    solve("# # #\n#   #\n### #\n", "").fails(3, "--source and --target");
    solve("S.T\nS.T\n", "").fails(3, "two mazes");
}

#[test]
fn matrices_as_programs_write_them() {
    let (one, zero) = ("1.000000000000000000e+00", "0.000000000000000000e+00");
    let saved = format!("# saved\n{one} {one} {zero}\n{zero} {one} {one}\n");
    let sheets = [
        "1,0;1,0;0,0\n0,0;1,0;1,0",
        "TRUE,TRUE,FALSE\nFALSE,TRUE,TRUE",
        ",0,1,2\n0,1,1,0\n1,0,1,1",
        "0,1,2\n1,1,0\n0,1,1",
    ];
    let typed =
        ["110\n011", "2 3\n110\n011", "1\n2 3\n1 1 0\n0 1 1\n0 0", "3 2\n1 1\n0 1\n0 1\n0 0", " 1  1  0\n 0  1  1"];
    [&*saved].iter().chain(&sheets).chain(&typed).for_each(|text| assert_rows(text, CORNERS, "3"));
    assert_rows("2 2\nT S\n1 1\n3 2\nS 0\n1 1\n0 T\n", "--open 1", "1;3");
    assert_rows("255 255 0\n0 255 255", &format!("{CORNERS} --open 255"), "3");
    for first in ["about 1,1,0,1", "n/a,1,n/a,1", "１,１,０,１", "1 1 missing 1"] {
        solve(format!("{first}\n1,1,1,1\n1,1,1,1\n"), CORNERS).fails(3, "in:1:1: unknown cell");
    }
    assert_rows("1,1\r1,1\r\r1,0\r0,1", CORNERS, "2;-1");
    solve("1,,0\n0,1,1", CORNERS).fails(3, "unknown cell");
}

#[test]
fn which_number_is_open_is_never_guessed() {
    let run = solve("0,0,1\n1,0,0\n", CORNERS);
    assert!(run.out.ends_with("blocked\n") && run.err.contains("--open 0"), "{run:?}");
    solve("S1011\n01111\n", CORNERS).fails(3, "--open 0 or --open 1");
    assert!(!solve("0,1,1\n1,0,1\n", CORNERS).err.contains("--open"));
    for (text, marks) in [("S,0,1\n1,0,T\n", ""), ("2,0,1\n1,0,3\n", "--source 2 --target 3")] {
        solve(text, marks).fails(3, "--open 0 or --open 1");
        assert_rows(text, &format!("{marks} --open 0"), "3");
        assert_rows(text, &format!("{marks} --open 1"), "-1");
    }
}

#[test]
fn a_drawing_counts_cells() {
    let drawing = "+--+--+\n|S |T |\n+  +  +\n|     |\n+--+--+\n";
    assert_rows(drawing, "--columns rows,target_col,distance,path", "2,1,3,\"[[0,0],[1,0],[1,1],[0,1]]\"");
    assert_rows(drawing.replace('+', "o"), "--target 1,1", "2");
    assert_rows("+  +--+\n|  |  |\n+  +  +\n|\n+--+--+\n", "--columns directions", "DR");
    solve(drawing, "--target 3,3").fails(3, "outside the 2x2 grid");
    solve(drawing, "--moves 8").fails(1, "--moves 4");
}

#[test]
fn floor_that_cannot_be_seen_still_counts() {
    for text in ["S,#,T\n,#,\n,,\n", "S,,\n#,#,\nT,,\n", "S\t\t\n#\t#\t\nT\t\t\n"] {
        assert_rows(text, "--columns rows,cols,distance", "3,3,6");
    }
    for text in [",,\nS,#,T\n#,#,#\n", "\t\t\nS\t#\tT\n", "   \nS#T\n###\n", "S#T\n   \n"] {
        assert_rows(text, "", "4");
    }
    assert_rows("S \n T\n", "", "2");
    assert_rows("S#\n #T\n   \n", "", "5");
    assert_rows("%%%%%%%\n%P Go.%\n%%%%%%%\n", "", "4");
}

#[test]
fn rows_of_named_letters_are_not_titles() {
    assert_rows("XXXXXXX\nXSOOOEX\nXXXXXXX\n", "--wall X --open O", "4");
    assert_rows("xxxxxxx\nxsooogx\nxxxxxxx\n", "--wall x --open o", "4");
}

#[test]
fn a_blank_row_does_not_divide_a_drawing() {
    let marked = "+--+--+\n|S |  |\n+  +--+\n\n+--+  +\n|T    |\n+--+--+\n";
    let unmarked = marked.replace(['S', 'T'], " ");
    assert_rows(marked, "--columns rows,distance", "3,4");
    assert_rows(format!("{marked}\n{marked}"), "", "4;4");
    assert_rows(&unmarked, CORNERS, "3");
    assert_rows(format!("{unmarked}\n{unmarked}"), "--columns rows,distance", "3,1;3,1");
    assert_rows("+--+--+\n\n+  +  +\n\n+--+--+\n", CORNERS, "2");
    let open_top = "+--+--+\n\n+  +  +\n|S |T |\n+--+--+\n";
    assert_rows(format!("{marked}\n{open_top}"), "", "4;3");

    let doors = "+  +--+\n|     |\n+--+  +\n";
    assert_rows(format!("{doors}\n{doors}"), "", "1;1");
    let doubtful = "+--+--+\n|     |\n+  +  +\n\n+  +  +\n|     |\n+--+--+\n";
    solve(doubtful, "").fails(3, "in:4:1: this blank line may be a row");
    assert_rows(doubtful.replace("\n\n", "\n\n\n"), "", "1;1");
    assert_rows(doubtful.replace("\n\n", "\n       \n"), "--columns rows", "3");
}

#[test]
fn headers_that_look_like_rows() {
    let unsplit = "1111111111\n".repeat(10);
    let spaced = unsplit.replace('1', "1 ");
    for header in ["10\n10", "10 10", "10", "10 10 1", "10 10\n0 0\n1 1", "10 10\n0 0 1 1", "10\n10\n1 1\n9 9"] {
        for rows in [&unsplit, &spaced] {
            assert_rows(format!("{header}\n{rows}").repeat(2), CORNERS, "18;18");
        }
    }
    assert_rows(format!("11 10\n{unsplit}1111111111\n"), CORNERS, "19");
    assert_rows(format!("10\n{}", "1 2\n11\n".repeat(10)), CORNERS, &["1"; 10].join(";"));
    assert_rows("2\n3\n110\n011\n3\n2\n11\n01\n01\n", CORNERS, "3;3");
    for header in ["3 3 1", "3 3\n0 0\n2 2", "1\n3 3\n1 1\n3 3", "3 3 0 0 2 2"] {
        assert_rows(format!("{header}\n1 1 0\n0 1 0\n0 1 1\n"), CORNERS, "4");
    }
    assert_rows(format!("10\n3\n{}", "1,1,1\n".repeat(10)), CORNERS, "11");
    assert_rows("2\n3\n1,1,0\n0,1,1\n", CORNERS, "3");
    assert_rows("1\n2 5\n1 0\n1 1\n1 0\n0 0\n1 1\n", &format!("{CORNERS} --columns rows"), "5");
    assert_rows("2 1 1 1\n0 1 1 3\n\n2 1\n1 1\n1 3\n", "--open 1 --source 2 --target 3", "4;3");
    assert_rows("2\n5\nS1011\n0111T\n", "--open 1", "5");
    solve("10\n111\n111\n", CORNERS).fails(3, "this row has 3 cells");
    solve("1 2 1\n1 1 1\n1 1 1\n", CORNERS).fails(3, "unknown cell value 2");
    let wide = "2\n3\n111\n111\n";
    solve(format!("{}3\n2\n11\n11\n11\n{wide}", wide.repeat(50)), CORNERS).fails(3, "may hide a narrow grid");
}

#[test]
fn comments_of_numpy() {
    for comment in ["# 2 3", "# (2, 3)", "# 10x10", "# end", "# a,b,c", "# one\n# two"] {
        for rows in ["1 1 0\n0 1 1", "1.0,1.0,0.0\n0.0,1.0,1.0", "110\n011"] {
            assert_rows(format!("{comment}\n{rows}\n{comment}\n"), CORNERS, "3");
        }
    }
    assert_rows("1 1 0\n0 1 1\n# \n", CORNERS, "3");
    solve("1 1 0\n0 1 1\n# 1 1\n", CORNERS).fails(3, "unknown cell '#'");
}

#[test]
fn labels_of_data_frames() {
    let frames = [
        "'','V1','V2','V3'\n'1',1,1,0\n'2',0,1,1",
        "'';'X1';'X2';'X3'\n'1';1;1;0\n'2';0;1;1",
        "'V1','V2','V3'\n1,1,0\n0,1,1",
        "'V1' 'V2' 'V3'\n'1' 1 1 0\n'2' 0 1 1",
        "V1\tV2\tV3\n1\tTRUE\tTRUE\tFALSE\n2\tFALSE\tTRUE\tTRUE",
        "'V1' 'V2' 'V3'\n'1' '.' '.' '#'\n'2' '#' '.' '.'",
        ",0,1,2\n0,.,.,#\n1,#,.,.",
        ",0.0,1.0,2.0\n0.0,1.0,1.0,0.0\n1.0,0.0,1.0,1.0",
        "My maze\n,1,2,3\n1,1,1,0\n2,0,1,1",
    ];
    frames.iter().for_each(|text| assert_rows(text.replace('\'', "\""), CORNERS, "3"));
    assert_rows(",0,1\n,1,1\n", "--source 0,1 --target 1,0", "2");
}

#[test]
fn a_header_shows_which_blank_lines_are_rows() {
    for rows in ["S#T\n # \n\n", "S  \n\n##T\n", "\n # \nS#T\n"] {
        assert_rows(format!("3 3\n{rows}3 3\n{rows}"), "--columns rows", "3;3");
    }
    assert_rows("3 3\nS#T\n #\n\n", "", "6");
    assert_rows("1\n3 4\n #  \n    \nS#T \n", "", "4");
    assert_rows("2 3\nS#T\n #\n\n", "", "-1");
    for rows in ["S#T\n #\n", "\nS#T\n #\n\n"] {
        solve(format!("3 3\n{rows}"), "").fails(3, "the header says 3x3");
    }
}

#[test]
fn lines_that_need_their_context_are_never_cut_from_it() {
    let unsplit = format!("10\n10\n{}", "1011111111\n".repeat(10));
    let texts = [
        &*unsplit,
        "3 3\n0 0\n1 1\n1 1 0\n0 1 0\n0 1 1\n",
        "4 3\nS#T\n\n #\n\n",
        "+--+--+\n\n+  +  +\n|S |T |\n+--+--+\n\n",
        "+--+\n|  |\n+--+\n\n+--+\n\n",
        "# 2 3\n1 1 0\n0 1 1\n# end\n",
        "\"V1\" \"V2\"\n\"1\" 1 1\n\"2\" 0 1\n",
        "+--+--+\n|S |  |\n+  +--+\n\n+--+  +\n|T    |\n+--+--+\n\n",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for text in texts.iter().cycle().take(1200) {
        let mut bytes = text.repeat(4).into_bytes();
        for _ in 0..rng.u8(..4) {
            let at = rng.usize(..bytes.len());
            bytes.splice(at..at + rng.usize(..2), rng.choice(*b"\n\n  012#S+").filter(|_| rng.bool()));
        }
        super::property::check(&bytes, rng.u8(..));
    }
}

#[test]
fn wide_rows_of_words() {
    for cols in 500..505 {
        let row = ["TRUE"].repeat(cols).join(",");
        assert_rows(format!("{row}\n{row}\n"), CORNERS, &cols.to_string());
    }
}

#[test]
fn only_whole_blocks_are_walls() {
    assert_rows("S█T\n █\n   \n", "", "6");
    for broken in [&b"\x88"[..], b"\x96\x88", b"\xe2\x96", "▀".as_bytes(), "∈".as_bytes()] {
        solve([b"S.T\n", "█.█\n".as_bytes(), b".", broken, b".\n"].concat(), "").fails(3, "in:3:2: unknown cell");
    }
}

#[test]
fn naming_another_cell_does_not_say_whether_0_is_open() {
    for (text, options) in
        [("S,0,E\n1,1,1\n9,9,9\n", "--wall 9"), ("S0E\n111\n1C1\n", "--open C"), ("S,0,-1\n-1,0,E\n", "--wall=-1")]
    {
        solve(text, options).fails(3, "--open 0 or --open 1");
    }
    assert_rows("S,0,255\n255,255,E\n", "--open 255", "3");
    assert_rows("S0E\n111\n1C1\n", "--wall 1C", "2");
    for options in ["--wall 13 --open 2", "--open 20 --wall 3", "--open 02 --wall 3"] {
        assert_rows("S13E\n0200\n", options, "5");
    }
    assert!(solve("0,0,100\n-1,0,0\n", &format!("{CORNERS} --wall 100,-1")).err.contains("--open 0"));
}

#[test]
fn a_line_of_spaces_as_wide_as_its_maze_is_a_row() {
    let text = "#S E##\n######\n\nS#E#\n # #\n    \n\n     \nS#E##\n\nS##\n   \n##E\n   \n\nS#E###\n   \nS E#\n";
    assert_rows(text, "--columns rows,distance", "2,2;3,6;2,4;4,4;1,-1;1,2");
    assert_eq!(solve("S?#\n   \n##E\n\nS E\n", "--columns distance").out, "distance\n\"\"\n2\n");
    (0..32).for_each(|job_bytes| property::check(text.repeat(3).as_bytes(), job_bytes << 3));
}

#[test]
fn rows_of_named_wide_characters_are_not_titles() {
    let rng = &mut Rng::with_seed(1);
    for [wall, floor] in [["⬛", "⬜"], ["#", "·"], ["■", "□"], ["墙", "路"], ["🧱", "⬜"], ["口", "."], ["X", "0"]]
    {
        let options = with!(ReadOptions::default(), wall = wall.into(), open = floor.trim_matches(['.', '0']).into());
        for _ in 0..40 {
            let maze = mazes::marked(Kind::Noise(40), rng.u32(3..12), rng.u32(4..20), rng);
            let text = mazes::rows_of(&maze).join("\n").replace('#', wall).replace('.', floor);
            let read = property::outcomes(text.as_bytes(), &options).unwrap();
            assert_eq!(
                read.into_iter().map(|record| Ok(record?.maze)).collect::<Vec<Result<_, String>>>(),
                [Ok(maze)],
                "{text}"
            );
        }
    }
}

#[test]
fn a_row_with_a_word_in_it_is_not_a_title() {
    solve("# key #\n#S###T#\n#######\n", "").fails(3, "in:1:1: unknown cell");
    let run = solve("#S...#\n#oops#\n#...T#\n", "--columns status");
    assert_eq!(run.fails(3, "in:2:2: unknown cell").out, "status\ninvalid\n");
    solve("\u{feff}111\n101\n\n\u{feff}111\n101\n", CORNERS).fails(3, "in:4:1: a byte order mark");
    solve("SOOX\nOXOO\nXXOT\n", "").fails(3, "--wall");
    assert_rows("### Maze 1 ###\nS.T\n", "--columns name", "### Maze 1 ###");
}

#[test]
fn sheets_and_contests_of_rarer_kinds() {
    for text in ["A,B,C\n1,1,0\n0,1,1\n", ",A,B,C\n1,1,1,0\n2,0,1,1\n"] {
        assert_rows(text, CORNERS, "3");
    }
    assert_rows("A,B,C\n.,.,.\n", "--wall C", "1");
    assert_rows(",1,1,1\n,,,1\n1,1,,1\n1,1,,\n", &format!("{CORNERS} --wall 1"), "6");
    assert_rows("1 1\n1 4\n3 6\n%%%%%%\n%P  .%\n%%%%%%\n", "", "3");
}

#[test]
fn a_block_is_as_wide_as_any_other_wall() {
    for wall in ["#", "█"] {
        assert_rows("S ##T\n  ## \n# ## \n        \n".replace('#', wall), "--columns rows,cols,distance", "3,5,-1");
        solve("2 7\nS###T\n ####\n".replace('#', wall), "").fails(3, "the grid is 2x5");
    }
    solve("2 4\nS,,T\n#,#,\n", "").fails(3, "the grid is 2x3");
}

#[test]
fn a_column_of_floor_is_never_dropped() {
    for text in ["  S  \n#### \n  T  \n", "  S  \r\n#### \r\n  T"] {
        assert_rows(text, "--columns cols,distance", "5,6");
    }
    assert_rows("## \n## \n", "--source top-right --target bottom-right", "1");
    let ragged = "  S   \n#### \n  T  \n";
    solve(ragged, "").fails(3, "--delimiter none");
    assert_rows(ragged, "--delimiter none --columns cols,distance", "6,6");
    assert_rows("# ### \n#   # \n### # \n", "--columns cols,distance", "5,4");
}

#[test]
fn a_first_line_that_may_be_a_row_must_be_settled() {
    let marks = "--open 1 --source 2 --target 3";
    let sized = "3 3 1\n2 1 1\n0 0 1\n1 1 3\n";
    solve(sized, marks).fails(1, "--header yes or --header no");
    assert_rows(sized, &format!("{marks} --header no"), "1");
    assert_rows(sized.repeat(2), &format!("{marks} --header yes"), "4;4");

    let (numbered, options) = ("0,1,2\n0,3,2\n1,1,1\n", format!("--open 0-2 --wall 3 {CORNERS} --columns rows"));
    solve(numbered, &options).fails(1, "--header yes or --header no");
    assert_rows(numbered, &format!("{options} --header no"), "3");
    assert_rows(numbered, &format!("{options} --header yes"), "2");
    assert_rows("0,1,2\n1,1,0\n3,1,0\n", marks, "4");
    for names in ["0,1", "a,b", "10,20", "left,right"] {
        assert_rows(format!("{names}\n1,1\n0,1\n0,1\n"), &format!("{CORNERS} --header yes"), "3");
    }
    solve("2 2\n11\n11\n", &format!("{CORNERS} --header no")).fails(3, "in:1:1: unknown cell");
}

#[test]
fn a_column_that_numbers_the_rows_holds_no_cells() {
    for names in ["row,c0,c1,c2", "Unnamed: 0,0,1,2", "id,left,middle,right", "line,A,B,C"] {
        assert_rows(format!("{names}\n0,1,1,0\n1,0,1,1\n"), CORNERS, "3");
    }
    assert_rows("line,left,right\n0,1,1\n1,0,1\n2,0,1\n", CORNERS, "3");
    let doubtful = "left,middle,right\n0,1,1\n1,0,1\n";
    solve(doubtful, CORNERS).fails(1, "--header yes");
    assert_rows(doubtful, &format!("{CORNERS} --header yes --columns cols"), "3");
}

#[test]
fn a_row_of_zeros_is_not_the_end_of_a_contest() {
    assert_rows("1\n1\n1\n\n0,0\n1,1\n1,1\n\n1,1,1\n1,1,1\n\n0,0\n", CORNERS, "2;-1;3;-1");
    assert_rows("1\n1\n1\n1\n\n1,0\n1,0\n", &format!("{CORNERS} --columns cols"), "1;2");
    solve("2 2\n1 1\n1 1\n0 0\n1 1\n", CORNERS).fails(3, "the header says 2x2, but the grid is 4x2");
}

#[test]
fn a_doubtful_delimiter_must_be_given() {
    let options = format!("--open 255 {CORNERS}");
    solve("255\n255\n255\n", &options).fails(1, "--delimiter space or --delimiter none");
    assert_rows("255\n255\n255\n", &format!("{options} --delimiter space"), "2");
    solve("S #\n# T\n", "").fails(1, "--delimiter space or --delimiter none");
    assert_rows("S #\n# T\n", "--delimiter space", "-1");
    assert_rows("S #\n# T\n", "--delimiter none", "3");
    assert_rows("S #\n   \n# T\n", "--delimiter none", "4");
    solve("1 1 1\n1 1 1\n", &format!("{CORNERS} --delimiter none")).fails(3, "in:1:2: unknown cell");
    for text in
        ["1|1|0\n0|1|1\n", "2|3\nTRUE|TRUE|FALSE\nFALSE|TRUE|TRUE\n", "|0|1|2\n0|.|.|#\n1|#|.|.\n", "||#\n#||\n"]
    {
        assert_rows(text, &format!("{CORNERS} --delimiter |"), "3");
    }
}

#[test]
fn a_stated_format_beats_the_content() {
    let drawing = "+-+-+\n|S T|\n+-+-+\n";
    assert_rows(drawing, "", "1");
    assert_rows(drawing, "--input-format text --wall +-|", "2");
    solve(drawing, "--header no").fails(1, "--header does not apply");
    solve("S.T\n", "--input-format map").fails(3, "type, height, width");
    solve("S.T\n", "--input-format drawing").fails(3, "row of posts");
}

#[test]
fn double_spacing_is_refused() {
    solve("1,1,1\r\n\r\n0,0,0\r\n\r\n1,1,1\r\n\r\n", CORNERS).fails(1, "a blank line follows every row");
    assert_rows("..#.\n\n....\n", &format!("{CORNERS} --input-format text"), "-1;3");
    assert_rows("S.T\n\nS#T\n", "", "2;-1");
    assert_rows("Maze 0\n  #\n   \nS  \n   \nT  \n", "", "2");
    assert_rows("First\n111\n\nSecond\n101\n", CORNERS, "2;-1");
}

#[test]
fn gaps_do_not_stand_in_for_the_ends_of_a_header() {
    let text = "3 5\n2 2\n2 4\n#.###\n#...#\n###.#\n";
    solve(text, "").fails(3, "the header may hold the ends");
    assert_rows(text, "--source 1,1 --target 1,3", "2");
}

#[test]
fn ranges_name_values() {
    for text in ["0 1 2\n3 3 0\n0 2 0", "012\n330\n020", "[[0,1,2],[3,3,0],[0,2,0]]", "012\n##0\n020"] {
        assert_rows(text, &format!("--open 0-2 --wall 3 {CORNERS}"), "4");
    }
    assert_rows("0.1,19,-2\n65,100,7.5\n", &format!("--open 0-19,-5--1 --wall 20-100 {CORNERS}"), "3");
    assert_rows("5,7,5\n5,5,5\n", "--open 0-9 --wall 7 --source 0,0 --target 0,2", "4");
    assert_rows("7,5,7\n7,7,7\n", "--wall 0-9 --open 7 --source 0,0 --target 0,2", "4");
    assert_rows("000\n010\n", &format!("--open 0 --wall 100,-1 {CORNERS}"), "3");
}

#[test]
fn an_end_on_water_is_explained() {
    let map = "type octile\nheight 2\nwidth 4\nmap\n.SG.\nWWW@\n";
    assert_rows(map, "--source 0,0 --target 0,3", "3");
    assert_rows(map, CORNERS, "-1");
    solve(map, "--source 0,0 --target 1,2").fails(3, "the target 1,2 is on water");
    assert_rows(map, "--source 1,0 --target 1,2 --open W", "2");
    assert_rows(map, "--source 1,0 --target 1,2 --wall W", "-1");
}

#[test]
fn a_string_is_one_maze() {
    assert_eq!("\u{feff}1\r\n1 3\r\nS.T\r\n".parse::<Maze>().unwrap().grid.cols(), 3);
    let message = |text: &str| text.parse::<Maze>().unwrap_err().to_string();
    assert!(message("S.\n.?\nT.").starts_with("<string>:2:2: unknown cell"));
    assert!(["", "S.T\n\nS.T"].into_iter().all(|text| text.parse::<Maze>().is_err()));
}

#[test]
fn an_empty_field_does_not_shift_its_row() {
    assert_rows(",1,1,0\n,0,1,1\n", CORNERS, "3");
    solve(",1,1\n1,1,\n", CORNERS).fails(3, "in:1:1: unknown cell ' '");
    solve("1,1,1,\n,1,1,1\n", CORNERS).fails(3, "in:2:1: unknown cell ' '");
}

#[test]
fn a_line_of_tokens_is_one_whole_maze() {
    let line = "<ADJLIST_START> (0,0) <--> (0,1) ; <ADJLIST_END> <ORIGIN_START> (0,0) <ORIGIN_END> \
        <TARGET_START> (0,1) <TARGET_END>";
    assert_rows(line, "", "2");
    solve(format!("{line}\n{}\n", &line[16..]), "").fails(3, "in:2:1: a line of tokens opens with");
    solve(format!("{line} {line}\n"), "").fails(3, "a second maze follows");
}

#[test]
fn grids_of_several_widths_keep_their_sizes() {
    let sizes =
        |text: &str, options: &str, expected| assert_rows(text, &format!("{options} --columns rows,cols"), expected);
    sizes("S o X\no o T\n\nS T\n", "--open o --wall X", "2,3;1,2");
    sizes("255 S\n255 255\nT 255\n", "--open 255", "3,2");
    sizes(",0,1\n0,1,1\n\n,0\n0,1\n1,1\n", CORNERS, "1,2;2,1");
    sizes("row,c0,c1\n0,1,1\n1,1,1\n\nrow,c0,c1,c2\n0,1,1,1\n", CORNERS, "2,2;1,3");
    sizes("  \n #\n# \n", CORNERS, "3,2");
    sizes("1,1,1,1\n\n1\n1\n\n0,0\n", CORNERS, "1,4;2,1;1,2");
    let narrow = "1 3\n255,0,255\n1 2\n255,255\n1 3\n255,0,255\n";
    solve(narrow, &format!("{CORNERS} --open 255")).fails(3, "may hide a narrow grid");
}

#[test]
fn a_stated_count_is_compared() {
    let (sized, plain) = ("2 2\nS.\n.T\n", "S.\n.T\n\n");
    for mazes in [sized.repeat(2), plain.repeat(2)] {
        assert_rows(format!("2\n{mazes}"), "", "2;2");
        for count in [1, 3] {
            solve(format!("{count}\n{mazes}"), "").fails(1, &format!("at the top is {count}, but there are 2"));
        }
    }
    solve(format!("10\n{}", "1 2\n11\n".repeat(9)), CORNERS).fails(1, "at the top is 10, but there are 9");
    solve(format!("3\n{sized}"), "").fails(1, "at the top is 3, but there are 1");
    // Several jobs.
    let many = sized.repeat(20_000);
    assert_eq!(solve(format!("20000\n{many}"), "").status, 0);
    solve(format!("20001\n{many}"), "").fails(1, "but there are 20000");
    // The side of a square, and a number for each maze, are no counts.
    assert_rows(format!("2\n{plain}"), "", "2");
    assert_rows(format!("1\n{sized}2\n{sized}"), "", "2;2");
}

#[test]
fn emoji_are_cells_and_no_titles() {
    let (maze, named) = ("🧱🐭🟩🧱\n🧱🧱🟩🧀\n", "--wall 🧱 --open 🟩");
    assert_rows(maze, &format!("{named} --source 🐭 --target 🧀"), "3");
    solve(maze, &format!("{named} --source 0,2 --target 🧀")).fails(3, "in:1:2: unknown cell '🐭'");
    for gap in ["", " ", ","] {
        let row = |cells: &str| Vec::from_iter(cells.chars().map(|cell| format!("{cell}\u{fe0f}"))).join(gap) + "\n";
        for style in ["", "\u{fe0f}"] {
            let options = format!("--wall ⬛{style} --open ⬜{style} --source ❤{style} --target 0,2");
            assert_rows(row("❤⬛⬜") + &row("⬜⬜⬜"), &options, "4");
        }
    }
}
