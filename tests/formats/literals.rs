//! Mazes that are pasted from source code or a console, and JSON that holds something other than a grid.

use super::{assert_rows, property, solve};

const ENDS: &str = "--source 0,0 --target 0,2";

/// Each is this maze, in which the way from 0,0 to 0,2 takes 4 steps:
///
/// ```text
/// 1 0 1
/// 1 1 1
/// ```
const LITERALS: &[&str] = &[
    // Python
    "maze = [\n    [1, 0, 1],  # the top [row]\n    [1, 1, 1],\n]\n",
    "grid: List[List[int]] = [[1, 0, 1], [1, 1, 1]]",
    "self.board = ((1, 0, 1),\n              (1, 1, 1))",
    "board = [1, 0, 1],\n        [1, 1, 1]",
    "import numpy as np\n# It's small\nm = np.array([[1,0,1],[1,1,1]], dtype=np.uint8)\nprint(m)",
    "dirs = [(0, 1), (1, 0)]\nmaze = [[True, False, True], [True, True, True]]\nseen = [[0] * 3 for _ in range(2)]",
    "dx = [0, 1, 0, -1]\ndy = [1, 0, -1, 0]\nboard = [[1, 0, 1], [1, 1, 1]]",
    ">>> a = [[1, 0, 1],\n...      [1, 1, 1]]\n",
    "In [1]: a = [[1, 0, 1],\n   ...:      [1, 1, 1]]\n",
    "[['.', '#', '.'], ['.', '.', '.']]",
    "[[' ', '#', ' '],\r\n [' ', ' ', ' ']]\r\n",
    "level = ['.#.',\n         '...']",
    "maze = [list(\".#.\"), list(\"...\")]",
    "maze = [[\".#.\"], [\"...\"]]",
    "MAZE = \"\"\"\\\n    .#.\n    ...\n\"\"\"",
    "[[np.int64(1), np.int64(0), np.int64(1)], [np.int64(1), np.int64(1), np.int64(1)]]",
    "def main():\n    maze = [[1, 0, 1],\n            [1, 1, 1]]\n    print(solve(maze), end=\"\")\n",
    "board = [[1, 0, 1], [1, 1, 1]]\ndirs = [(0, 1), (-1, 0)]\nprint(\"Hello\", \"world\")",
    "\".#.\",\n\"...\"\n",
    "maze:\n  - [1, 0, 1]\n  - [1, 1, 1]\n",
    // numpy and torch
    "[[1 0 1]\n [1 1 1]]\n",
    "[[1. 0.\n  1.]\n [1. 1.\n  1.]]\n",
    "[[ True False  True]\n [ True  True  True]]",
    "[['.' '#' '.']\n ['.' '.' '.']]",
    "['.#.' '...']",
    "Out[2]:\narray([[1, 0, 1],\n       [1, 1, 1]], shape=(2, 3), dtype=uint8)",
    "array([['.', '#', '.'],\n       ['.', '.', '.']], dtype='<U1')",
    "[array([1, 0, 1], dtype=int8), array([1, 1, 1], dtype=int8)]",
    "tensor([[1., 0., 1.],\n        [1., 1., 1.]], device='cuda:0')",
    // A row on each line
    "[1, 0, 1]\n[1, 1, 1]\n",
    "Maze:\n['.', '#', '.']\n['.', '.', '.']\n",
    "[\".\", \"#\", \".\"]\n[\".\", \".\", \".\"]\n",
    "Row 0: [1 0 1]\nRow 1: [1 1 1]",
    "{1, 0, 1},\n// the way\n{1, 1, 1}};",
    "(1, 0, 1),\n(1, 1, 1),",
    // JavaScript
    "export const map: number[][] = [\n  [1, 0, 1], /* top */\n  [1, 1, 1],\n];",
    "[ [ 1, 0, 1 ], [ 1, 1, 1 ] ];",
    "[[1, 0, 1,], [1, 1, 1,],]",
    "```json\n[[1,0,1],[1,1,1]]\n```",
    "const level = { size: [2, 3], tiles: [[1, 0, 1], [1, 1, 1]] };",
    "const maze = `\n.#.\n...\n`.trim();",
    // A browser's console, and a web page or a word processor
    "0: (3) [1, 0, 1]\n1: (3) [1, 1, 1]\n",
    "(2) [Array(3), Array(3)]\n0: (3) [1, 0, 1]\n1: (3) [1, 1, 1]\nlength: 2\n[[Prototype]]: Array(0)",
    "(2) [Array(3), Array(3)]\r\n0\r\n: \r\n(3) [1, 0, 1]\r\n1\r\n: \r\n(3) [1, 1, 1]\r\nlength\r\n: \r\n2",
    "Array [ (3) […], (3) […] ]\n\u{200b}\n0: Array(3) [ 1, 0, 1 ]\n\u{200b}\n1: Array(3) [ 1, 1, 1 ]\nlength: 2",
    "maze = [[‘.’, ‘#’, ‘.’], [‘.’, ‘.‘, ’.’]]",
    "maze = [“.#.”, “...”]",
    "maze\u{a0}=\u{a0}[[1,\u{a0}0,\u{a0}1],\n\u{a0}\u{a0}[1, 1, 1]]",
    // Code that leaves the grid as it is
    "maze = [[1, 0, 1], [1, 1, 1]]\nmaze = np.array(maze)\nif maze[0][0] == 1:\n    seen[0][0] = maze[1][1] + 1",
    "maze: List[List[int]] = [[1, 0, 1], [1, 1, 1]]\nqueue: List[int] = f(1)\nqueue.append(maze[0])",
    // Java, C# and Kotlin
    "public class A {\n  public static void main(String[] args) {\n    int[][] m = new int[][] {\n      {1, 0, 1},\n      \
     {1, 1, 1}\n    };\n    run(m, 0, 0);\n  }\n}",
    "char[][] m = {\".#.\".toCharArray(), \"...\".toCharArray()};",
    "[[., #, .], [., ., .]]",
    "var m = new int[2, 3] { { 1, 0, 1 }, { 1, 1, 1 } };",
    "int[][] m = { new int[] { 1, 0, 1 }, new int[] { 1, 1, 1 } };",
    "val m = arrayOf(intArrayOf(1, 0, 1), intArrayOf(1, 1, 1))",
    "String m = \".#.\\n\" +\n           \"...\\n\";",
    "const char *m =\n  \".#.\\n\"\n  \"...\";\nmessage = \"No way\\nout\";",
    "maze = '.#.\\n...'",
    // C, C++, Go, Rust, MATLAB and R
    "#include <stdio.h>\n#define N 3\nint maze[2][N] =\n{\n  { 1, 0, 1 },\n  { 1, 1, 1 }\n};",
    "std::vector<std::vector<float>> m{{1.0f, 0.0f, 1.0f}, {1.0f, 1.0f, 1.0f}};",
    "const char *rows[] = {\n  \".#.\",\n  \"...\"\n};",
    "m := [][]int{{1, 0, 1}, {1, 1, 1}}",
    "[[1 0 1] [1 1 1]]",
    "const M: [[u8; 3]; 2] = [[1u8, 0_u8, 1], [1, 1, 1]];",
    "let m: Vec<Vec<i32>> = vec![vec![1, 0, 1], vec![1, 1, 1]];",
    "let m: &[&[u8]] = &[b\".#.\", b\"...\"];",
    "m = [1 0 1; 1 1 1];",
    "A = [1 0 1\n     1 1 1];",
    "A = [1 0 1; ...\n     1 1 1];",
    "A = [1, 0, 1; % the top; 1 is open\n     1, 1, 1];",
    ">> A\n\nA =\n\n     1     0     1\n     1     1     1\n\n>> ",
    "A =\n\n  2×3 logical array\n\n   1   0   1\n   1   1   1\n",
    "m <- rbind(c(1, 0, 1),\n           c(1, 1, 1))",
    "[1 0 1\n 1 1 1]",
    "byte m[2][3] = {{0x01, 0x00, 0x01}, {0b1, 0b1, 0b1}};",
    "let m = \"\\\n.#.\n...\";",
    "let m = r#\"\n.#.\n...\n\"#;",
];

#[test]
fn the_innermost_brackets_are_rows() {
    for literal in LITERALS {
        assert_rows(literal, ENDS, "4");
    }
}

#[test]
fn a_spoilt_literal_is_read_alike_in_jobs_of_any_size() {
    let mut random = fastrand::Rng::with_seed(18);
    let pieces =
        Vec::from_iter("[ ] { } ( ) , ; = : # // /* \" ' ` \\ \n ... 1 S é start end, np.int8( >>>".split(' '));
    for literal in LITERALS.iter().cycle().take(1500) {
        let mut bytes = format!("{literal}\nstart, end = (0, 0), (0, 2)").into_bytes();
        for _ in 0..random.u8(1..5) {
            let at = random.usize(..bytes.len());
            bytes.splice(at..at + random.usize(..2), random.choice(&pieces).unwrap().bytes());
        }
        property::check(&bytes, random.u8(..));
    }
}

#[test]
fn assignments_give_the_ends() {
    let grid = "maze = [[1, 0, 1], [1, 1, 1]]";
    for ends in [
        "start = (0, 0)\ngoal = (0, 2)",
        "START = 0, 0\nEND = 0, 2",
        "start, end = (0, 0), (0, 2)",
        "start = [0,0], destination = [0,2]",
        "start=(0, 0) goal=(0, 2)",
        "Start: (0, 0)\nGoal: (0, 2)",
        "const start = {x: 0, y: 0}; const end: Point = { x: 2, y: 0 };",
        "int startX = 0, startY = 0;\nint endX = 2, endY = 0;",
        "self.start_row, self.start_col = 0, 0\ngoal.row = 0\ngoal.col = 2",
        "int[] source = new int[]{0, 0};\nlet target = Point { row: 0, col: 2 };",
        "source = np.array([0, 0])\ntarget = [(0, 2), (0, 1)]",
    ] {
        assert_rows(format!("{grid}\n{ends}\n"), "", "4");
        assert_rows(format!("{ends}\n{grid}\n"), "", "4");
    }
    assert_rows("{'grid': [[1, 1, 1]], 'start': (0, 0), 'end': (0, 2),}", "", "2");
    assert_rows("{\"grid\": [[1, 1, 1]], \"start\": (0, 0), \"end\": (0, 2)}", "", "2");
    assert_rows(format!("{grid}\nstart = (0, 0)\nend = (n - 1, n - 1)"), "--target bottom-right", "3");
}

#[test]
fn a_literal_may_hold_marks_costs_and_several_mazes() {
    assert_rows("m = [['S', 0, 1], [1, 0, 'E']]", "--open 0", "3");
    assert_rows("[[#, S,  , T], [#, #, #, #]]", "", "2");
    assert_rows("m = [[1, 2.5, 1], [float('inf'), math.inf, None]]", &format!("{ENDS} --costs enter"), "3.500000");
    assert_rows("[[[1 1 1]\n  [0 0 0]]\n\n [[1 0 1]\n  [1 1 1]]]", ENDS, "2;4");
    assert_rows("[1, 1, 1]\n[0, 0, 0]\n\n[1, 0, 1]\n[1, 1, 1]\n", ENDS, "2;4");
    assert_rows(
        "[{start: [0,0], end: [0,1], grid: [[1,1,1]]}, {start: [0,0], end: [0,2], grid: [[1,1,1]]}]",
        "",
        "1;2",
    );
}

#[test]
fn a_grid_that_code_changes_is_refused() {
    let grid = "[[1, 0, 1], [1, 1, 1]]";
    for code in [
        "maze = GRID\nmaze[0][1] = 1",
        "board: List[List[int]] = GRID\nfor r, c in gaps: board[r][c] = 1",
        "m = np.array(GRID)\nfor r in rows:\n    m[r, 1:] += 1",
        "self.maze = GRID\nself.maze[0] = [1, 1, 1]",
        "int m[2][3] = {{1, 0, 1}, {1, 1, 1}};\nint main() { m[0][1] = 1; }",
        "const m = GRID;\nm.push([1, 1, 1]);",
        "m = GRID\nm[0].reverse(1)",
        "m = np.array(GRID)\nm = 1 - m",
        "m = 1 - np.array(GRID)",
        "m = np.array(GRID).T",
        "m = np.array(GRID) == 0",
        "m = GRID * 2",
        "m = [1 0 1; 1 1 1]';",
        "m <- rbind(c(1, 0, 1), c(1, 1, 1))\nm[1, 2] <- 1",
        "m = GRID[::-1]",
        "m = [1 0 1; 1 1 1];\nm(2, 2) = 0;",
        "m = flipud([1 0 1; 1 1 1]);",
        "m = np.rot90(GRID)",
        "m <- cbind(\n  c(1, 0, 1),\n  c(1, 1, 1)\n)",
        "m <- data.frame(\n  c(1, 0, 1),\n  c(1, 1, 1)\n)",
        "m <- rbind(c(1, 0, 1), c(1, 1, 1))\nm <- t(m)",
    ] {
        let run = solve(code.replace("GRID", grid), ENDS);
        assert!(run.status == 3 && run.err.contains("this code changes the grid"), "{code}: {}", run.err);
    }
}

#[test]
fn a_literal_may_hold_walls_between_cells_or_wide_cells() {
    assert_rows("maze = ['+-+-+', '|S|T|', '+ + +', '|   |', '+-+-+']", "", "3");
    assert_rows("maze = \"\"\"\n  ┌─┬─┐\n  │S│T│\n  │ ╵ │\n  │   │\n  └───┘\n\"\"\"", "", "3");
    for bits in ["m = ['B93', 'C6E']", "m = [[0xB, 0x9, 0x3], [0x0C, 0x06, 0x0E]]", "0x0B 0x09 0x03\n0x0C 0x06 0x0E"] {
        assert_rows(bits, "--wall-bits NESW --source 0,0 --target 1,2", "5");
    }
    let wide = "maze = ['##########', '##S ##T ##', '##      ##', '##########']";
    solve(wide, "").fails(1, "--cell 1x2");
    assert_rows(wide, "--cell 1x2", "4");
}

#[test]
fn brackets_beside_a_grid_of_text_make_no_literal() {
    for title in ["Maze [1]", "The path is [(0, 0), (0, 1)]", "Its size = [[2, 3]]"] {
        assert_rows(format!("{title}\nS#T\n...\n"), "", "4");
    }
    assert_rows("Maze\n[[1 0 1]\n [1 1 1]]\n", ENDS, "4");
    assert_rows(
        "Export\nUnnamed: 0\tgrid\tname\n0\t[[1,0,1],[1,1,1]]\ta\n",
        &format!("{ENDS} --columns name,distance"),
        "a,4",
    );
}

#[test]
fn the_first_message_names_the_cause() {
    let (deep, long) = ("[".repeat(65), format!("m = [{}]", "[1,1],".repeat(2 << 20)));
    for (input, options, cause) in [
        ("[[1 1 ... 1 1]\n [1 1 ... 1 1]]", ENDS, "in:1:7: `...` stands for cells"),
        ("array([[1, 1, 1],\n       ...,\n       [1, 1, 1]])", ENDS, "in:2:8: `...` stands for cells"),
        ("[[[1 1 1]]\n\n ...\n\n [[1 1 1]]]", ENDS, "`...` stands for cells"),
        ("[1, 1, 1]\n...\n[1, 1, 1]", ENDS, "`...` stands for cells"),
        ("[\n  [ 1, 1, 1 ],\n  ... 5 more items\n]", ENDS, "`...` stands for cells"),
        ("(2) [Array(3), Array(3)]", ENDS, "left the rows folded"),
        ("9 3\n12 6\n", ENDS, "--wall-bits"),
        ("m = [[1] * 3, [1, 1, 1]]", ENDS, "in:1:6: this is code"),
        ("m = [top, [1, 1, 1]]", ENDS, "in:1:6: this is code"),
        ("[1] * 3\n[1, 1, 1]\n", ENDS, "in:1:1: this is code"),
        ("let m = vec![vec![1, 1, 1], vec![1; 3]];", ENDS, "this is code"),
        ("m = [[1, 1, 1],\n     [1, 1, 1]", ENDS, "in:1:5: this bracket is never closed"),
        ("m = [[1, 1, 1],\n     [1, 1]]", ENDS, "in:2:6: this row has 2 cells"),
        ("m = [[1, 1, 1],\n     [1, WALL, 1]]", ENDS, "in:2:10: unknown cell \"WALL\""),
        ("int maze[2][3] = {1, 0, 1, 1, 1, 1};", ENDS, "one list of cells"),
        ("m = [[1, 1, 1]]\nstart = (0, 0)\nend = (n - 1, 2)", "", "in:3:7: the target is not assigned"),
        ("m = [[1, 1, 1]]\nstartX = 0", "--target 0,2", "the source is not assigned"),
        ("     [,1] [,2] [,3]\n[1,]    1    0    1\n[2,]    1    1    1\n", ENDS, "write.csv"),
        ("m <- matrix(c(1, 0, 1, 1, 1, 1), nrow = 2)", ENDS, "write.csv"),
        ("m <- t(rbind(c(1, 0, 1), c(1, 1, 1)))", ENDS, "write.csv"),
        ("m = cbind(c(1, 0, 1), c(1, 1, 1))", ENDS, "write.csv"),
        ("maze =\n\n  Columns 1 through 3\n\n  1  0  1\n\n  Columns 4 through 6\n\n  1  1  1\n", ENDS, "in parts"),
        ("maze =\n\n   1.0e+03 *\n\n   1.0000   0.0020   0.0010\n", ENDS, "rounded and scaled"),
        ("m = [1 0 1; 1 1 1];\nstart = [1 1];", "--target 0,2", "count cells from 1; give --source"),
        ("m <- rbind(c(1, 0, 1), c(1, 1, 1))\ngoal <- c(1, 2)", "--source 0,0", "count cells from 1; give --target"),
        ("m <- rbind(\n  c(1, 0, 1),\n  c(1, 1, 1)\n)\ngoal <- c(1, 2)", "--source 0,0", "count cells from 1"),
        (&deep, "--input-format literal", "more than 64 deep"),
        (&long, ENDS, "at most 8 MiB"),
        ("1,7\n9,1\n3,3\n4,4\n", ENDS, "--costs"),
        ("[[9,3],[12,6]]", ENDS, "--door-bits"),
        ("####\n####\n\n####\n####\n", "--source 2,0 --target 2,3", "a blank line ends a maze"),
        (r#"{"width":2,"height":2,"obstacles":[[0,1]]}"#, ENDS, "`obstacles` is not read"),
        ("size = 3\nwalls = [(0, 1), (1, 1)]", ENDS, "`walls` is not read"),
        (r#"{"maze":[[{"top":true,"right":true,"bottom":false,"left":true}]]}"#, ENDS, "--wall-bits"),
        (r#"{"cells":[{"x":0,"y":0,"walls":{"N":1,"E":0,"S":1,"W":1}}]}"#, ENDS, "--wall-bits"),
        ("  cell  ,E,W,N,S\n\"(1, 1)\",1,0,0,0\n\"(1, 2)\",0,1,0,0\n", ENDS, "--wall-bits"),
        (r#"{"layers":[{"type":"tilelayer","data":[1]},{"type":"tilelayer","data":[1]}]}"#, ENDS, "2 layers of tiles"),
        (r#"{"layers":[{"data":"AQAAAA==","encoding":"base64","width":1,"height":1}]}"#, ENDS, "layer format CSV"),
    ] {
        let run = solve(input, options);
        let first = run.err.lines().next().unwrap_or_default();
        assert!(run.status != 0 && first.contains(cause), "{input:.80}: {}", run.err);
    }
}

#[test]
fn a_tiled_map_is_its_layer_of_tiles() {
    let map = r#"{ "height":2,
 "layers":[{"objects":[], "type":"objectgroup"},
        {
         "data":[0, 7, 0,
            0, 0, 0],
         "height":2, "name":"walls", "type":"tilelayer", "width":3, "x":0, "y":0
        }],
 "orientation":"orthogonal", "type":"map", "width":3
}"#;
    assert_rows(map, &format!("{ENDS} --open 0 --wall 1-99"), "4");
}

#[test]
fn walls_of_1_may_stand_on_a_floor_of_spaces() {
    assert_rows("1 111\n1   1\n111 1\n", "--wall 1", "4");
}
