//! Cells of more than one pixel or character.

use std::io::Cursor;

use fastrand::Rng;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, Rgb, RgbImage};
use mazemill::read::{CellSize, ReadOptions};
use mazemill::{Grid, Maze, Point};

use super::common::mazes::{self, Kind};
use super::{CORNERS, assert_rows, property, solve};

const BLACK: Rgb<u8> = Rgb([0; 3]);
const WHITE: Rgb<u8> = Rgb([255; 3]);

const SMALL: &str = "#######\n#S#...#\n#.#.#.#\n#...#T#\n#######\n";

/// How a maze is drawn.
#[derive(Clone, Copy, Debug)]
struct Style {
    /// The pixels of an even row or column of cells, and of an odd one. They need not be whole.
    sizes: [f64; 2],
    margin: u32,
    /// The colour of a line round each cell.
    ruling: Option<Rgb<u8>>,
}

impl Style {
    fn blocks(size: f64) -> Self {
        Self { sizes: [size; 2], margin: 0, ruling: None }
    }

    /// The cell of each pixel along a side, and whether the pixel is its first.
    fn side(self, cells: u32) -> Vec<Option<(u32, bool)>> {
        let start =
            |cell: u32| (f64::from(cell.div_ceil(2)) * self.sizes[0] + f64::from(cell / 2) * self.sizes[1]) as u32;
        let pixels =
            (0..cells).flat_map(|cell| (start(cell)..start(cell + 1)).map(move |at| Some((cell, at == start(cell)))));
        let margin = || std::iter::repeat_n(None, self.margin as usize);
        margin().chain(pixels).chain(margin()).collect()
    }

    fn draw(self, maze: &Maze) -> RgbImage {
        let (rows, cols) = (self.side(maze.grid.rows()), self.side(maze.grid.cols()));
        RgbImage::from_fn(cols.len() as u32, rows.len() as u32, |x, y| {
            let Some(((row, is_top), (col, is_left))) = rows[y as usize].zip(cols[x as usize]) else { return WHITE };
            match (Point::new(row, col), self.ruling) {
                (_, Some(line)) if is_top || is_left => line,
                (cell, _) if cell == maze.source => Rgb([0, 200, 0]),
                (cell, _) if maze.targets.contains(&cell) => Rgb([220, 0, 0]),
                (cell, _) if maze.grid.is_open(cell) => WHITE,
                _ => BLACK,
            }
        })
    }
}

fn saved(picture: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    match format {
        ImageFormat::Jpeg => JpegEncoder::new_with_quality(&mut file, 75).encode_image(picture),
        _ => picture.write_to(&mut file, format),
    }
    .unwrap();
    file.into_inner()
}

fn bmp(picture: &RgbImage) -> Vec<u8> {
    saved(picture, ImageFormat::Bmp)
}

/// A generated maze of `kind`, with its ends.
fn generated(kind: &str, rng: &mut Rng) -> Maze {
    let (rows, cols, seed) = (2 * rng.u32(5..9) + 1, 2 * rng.u32(5..9) + 1, rng.u32(..));
    let command = format!("generate --kind {kind} --size {rows}x{cols} --count 1 --seed {seed}");
    super::Folder::with(&[]).run(&command).out.parse().unwrap()
}

#[track_caller]
fn assert_reads_back(maze: &Maze, style: Style, format: ImageFormat) {
    let options = with!(ReadOptions::default(), cell = Some(CellSize::Auto));
    let read = property::outcomes(&saved(&style.draw(maze), format), &options).and_then(|mut all| all.remove(0));
    assert_eq!(read.map(|record| record.maze).as_ref(), Ok(maze), "{style:?} as {format:?}");
}

#[test]
fn generated_mazes_read_back_at_any_size() {
    let rng = &mut Rng::with_seed(1);
    for kind in ["dfs", "noise", "dfs --loops 0.2", "cave"].repeat(3) {
        let (maze, size) = (generated(kind, rng), f64::from(rng.u32(2..12)));
        assert_reads_back(&maze, Style::blocks(size), ImageFormat::Bmp);
        if kind != "cave" {
            assert_reads_back(&maze, Style::blocks(size + 2.0 + rng.f64()), ImageFormat::Bmp);
            assert_reads_back(&maze, Style::blocks(f64::from(rng.u32(6..12))), ImageFormat::Jpeg);
        }
    }
}

#[test]
fn thin_walls_are_cells_and_margins_are_not() {
    let rng = &mut Rng::with_seed(2);
    for round in 0..16 {
        let (maze, wall) = (generated("dfs", rng), f64::from(rng.u32(1..5)));
        let (format, least) = if round % 4 == 0 { (ImageFormat::Jpeg, 6) } else { (ImageFormat::Bmp, 0) };
        let sizes = [wall, wall + f64::from(rng.u32(least..12))];
        assert_reads_back(&maze, Style { sizes, margin: rng.u32(0..12), ruling: None }, format);
    }
}

#[test]
fn thick_walls_are_cells_however_small_the_maze() {
    let mazes = super::Folder::with(&[]).run("generate --kind dfs --size 5-9 --count 12 --seed 3").out;
    for (maze, margin) in mazes.trim().split("\n\n").zip([0, 5].repeat(6)) {
        for sizes in [[2.0, 1.0], [3.0, 2.0], [6.0, 4.0], [8.0, 3.0], [9.4, 5.3]] {
            assert_reads_back(&maze.parse().unwrap(), Style { sizes, margin, ruling: None }, ImageFormat::Bmp);
        }
    }
}

#[test]
fn lines_between_tiles_are_never_taken_for_cells() {
    let rng = &mut Rng::with_seed(3);
    for line in [BLACK, WHITE, Rgb([128; 3])] {
        let style = Style { ruling: Some(line), ..Style::blocks(f64::from(rng.u32(5..12))) };
        let maze = Maze::new(mazes::grid(Kind::Noise(35), 9, 12, rng), Point::new(20, 20), Point::new(20, 20));
        let picture = bmp(&style.draw(&maze));
        solve(&picture, CORNERS).fails(1, "ruled into tiles; give --cell auto");
        assert_eq!(solve(&picture, &format!("{CORNERS} --cell 1")).status, 0);
        for cell in ["auto".into(), style.sizes[0].to_string()] {
            let options = with!(ReadOptions::default(), cell = cell.parse().ok(), grids_only = true);
            assert_eq!(
                property::outcomes(&picture, &options).unwrap().remove(0).unwrap().maze.grid,
                maze.grid,
                "{cell}"
            );
        }
    }
}

#[test]
fn a_size_that_does_not_fit_is_refused() {
    let maze: Maze = SMALL.parse().unwrap();
    let picture = bmp(&Style::blocks(12.0).draw(&maze));
    assert_rows(&picture, "--cell 12 --columns rows,cols,distance", "5,7,10");
    solve(&picture, "--cell 9").fails(1, "60x84 does not divide into cells of 9x9");
    solve(&picture, "--cell 20x21").fails(1, "part wall and part floor");
    solve(&picture, "--cell 0").fails(2, "give a size such as 8");
    let thin = bmp(&Style { sizes: [1.0, 11.0], margin: 0, ruling: None }.draw(&maze));
    solve(&thin, "--cell 12").fails(1, "the walls are thinner than a cell");
    let disc = RgbImage::from_fn(90, 90, |x, y| if x * x + y * y < 5000 { BLACK } else { WHITE });
    solve(bmp(&disc), &format!("{CORNERS} --cell auto")).fails(1, "no even blocks were found");
}

#[test]
fn two_wide_gaps_are_the_ends() {
    let grid: Grid = "#S#####\n#.#...#\n#.#.#.#\n#...#.#\n#####T#".parse::<Maze>().unwrap().grid;
    let picture = bmp(&Style::blocks(3.0).draw(&Maze::new(grid, Point::new(9, 9), Point::new(9, 9))));
    assert_rows(&picture, "--columns source_row,source_col,target_row,target_col", "0,4,14,16");
    assert_rows(&picture, "--cell auto", "12");
    solve("#...#\n#...#\n#...#", "").fails(3, "no source or target");
}

#[test]
fn a_mark_may_be_a_dot_but_not_a_line() {
    let maze = Maze { source: Point::new(9, 9), targets: Vec::new(), ..SMALL.parse().unwrap() };
    let mut picture = Style::blocks(12.0).draw(&maze);
    picture.put_pixel(18, 18, Rgb([0, 200, 0]));
    picture.put_pixel(66, 42, Rgb([200, 0, 0]));
    assert_rows(bmp(&picture), "--cell auto", "10");
    (19..43).for_each(|y| picture.put_pixel(18, y, Rgb([200, 0, 0])));
    picture.put_pixel(66, 42, WHITE);
    (19..43).for_each(|x| picture.put_pixel(x, 42, Rgb([200, 0, 0])));
    solve(bmp(&picture), "--cell 12").fails(1, "neither light nor dark");
}

#[test]
fn blocks_have_the_cost_of_their_grey() {
    let picture = RgbImage::from_fn(12, 8, |x, y| Rgb([[[1, 9, 1], [2, 3, 4]][y as usize / 4][x as usize / 4]; 3]));
    for cell in ["4", "auto"] {
        assert_rows(bmp(&picture), &format!("{CORNERS} --costs enter --cell {cell}"), "9");
    }
}

#[test]
fn text_with_wide_cells_must_say_so() {
    let widened = |widths: [usize; 2], height: usize| {
        let cell = |(col, cell): (usize, char)| cell.to_string().repeat(widths[col % 2]);
        let row = |row: &str| (String::from_iter(row.chars().enumerate().map(cell)) + "\n").repeat(height);
        String::from_iter(SMALL.lines().map(row))
    };
    for (widths, height, size) in [([2, 2], 1, "1x2"), ([3, 3], 1, "1x3"), ([2, 2], 2, "2")] {
        let text = widened(widths, height);
        solve(&text, "").fails(1, "characters wide; give --cell auto");
        for cell in [size, "auto"] {
            assert_rows([&*text; 3].join("\n"), &format!("--cell {cell}"), "10;10;10");
        }
    }
    assert_rows(widened([1, 3], 1), "--cell auto", "10");
    assert_rows(widened([2, 2], 1).replace("SS", "S.").replace("TT", "T."), "--cell 1", "14");
    assert_rows(SMALL, "--cell auto", "10");
    solve(SMALL, "--cell 1x2").fails(3, "part wall and part floor");
}

#[test]
fn small_doubled_text_is_known_by_its_source() {
    solve("SS..##\n##..TT\n", "").fails(1, "--cell 1x2");
    assert_rows("SS..##\n##..TT\n", "--cell 1x2", "3");
    assert_rows("######\n##S.##\n##..##\n##.T##\n######\n", "", "3");
    assert_rows("S.##..\n.....T\n", "", "6");
}

#[test]
fn damaged_pictures_are_refused_and_never_panic() {
    let (rng, picture) = (&mut Rng::with_seed(4), Style::blocks(3.0).draw(&SMALL.parse().unwrap()));
    for file in [ImageFormat::Bmp, ImageFormat::Jpeg].map(|format| saved(&picture, format)) {
        solve(&file[..file.len() - 20], "--cell 3").fails(1, "cut off");
        for _ in 0..150 {
            let mut file = file.clone();
            (0..3).for_each(|_| *rng.choice(&mut file).unwrap() = rng.u8(..));
            _ = property::outcomes(&file, &with!(ReadOptions::default(), cell = Some(CellSize::Auto)));
        }
    }
}

#[test]
fn any_small_picture_or_text_has_blocks_or_a_refusal() {
    let rng = &mut Rng::with_seed(5);
    for _ in 0..400 {
        let mut side = || Vec::from_iter((0..rng.usize(1..8)).flat_map(|cell| [cell].repeat(rng.usize(1..7))));
        let (rows, cols, walls) = (side(), side(), rng.u64(..) & rng.u64(..));
        let row =
            |row: &usize| String::from_iter(cols.iter().map(|col| [".", "#"][(walls >> (8 * row + col) & 1) as usize]));
        let text = Vec::from_iter(rows.iter().map(row)).join("\n");
        let bitmap = format!("P1 {} {}\n{}", cols.len(), rows.len(), text.replace('.', "0").replace('#', "1"));
        for (file, cell) in [(&text, "auto"), (&bitmap, "auto"), (&text, "2"), (&bitmap, "2x3")] {
            let options = with!(ReadOptions::default(), cell = cell.parse().ok(), grids_only = true);
            let records = property::outcomes(file.as_bytes(), &options).into_iter().flatten().flatten();
            records
                .for_each(|record| assert!((1..=rows.len() * cols.len()).contains(&record.maze.grid.area()), "{file}"));
        }
    }
}

#[test]
fn doubled_digits_are_not_answered_in_characters() {
    let (text, options) = ("1111111111\n1100110011\n1100000011\n1111111111\n", "--wall 1 --source 1,1 --target 1,3");
    super::solve(text, options).fails(1, "--cell 1x2");
    super::assert_rows(text, &format!("{options} --cell 1x2"), "4");
}
