use fastrand::Rng;
use mazemill::InstructionSet;
use mazemill::read::ReadOptions;
use png::{BitDepth, ColorType};

use super::common::mazes::{self, Kind};
use super::{CORNERS, assert_rows, property, solve};

const ACROSS: &str = "--source 0,0 --target 0,2";

fn encode(cols: u32, rows: u32, color: ColorType, depth: BitDepth, frames: &[&[u8]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, cols, rows);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if frames.len() > 1 {
        encoder.set_animated(frames.len() as u32, 0).unwrap();
    }
    let mut writer = encoder.write_header().unwrap();
    frames.iter().for_each(|pixels| writer.write_image_data(pixels).unwrap());
    writer.finish().unwrap();
    bytes
}

fn greys(cols: u32, pixels: &[u8]) -> Vec<u8> {
    encode(cols, pixels.len() as u32 / cols, ColorType::Grayscale, BitDepth::Eight, &[pixels])
}

/// A PNG with a pixel for each letter of `rows`, which have `/` between them.
fn painted(rows: &str) -> Vec<u8> {
    let colour = |letter| match letter {
        b'.' => [255, 255, 255],
        b'g' => [34, 177, 76],
        b'r' => [237, 28, 36],
        b'b' => [0, 0, 255],
        _ => [0, 0, 0],
    };
    let pixels: Vec<u8> = rows.replace('/', "").bytes().flat_map(colour).collect();
    let height = rows.split('/').count();
    encode((pixels.len() / 3 / height) as u32, height as u32, ColorType::Rgb, BitDepth::Eight, &[&pixels])
}

#[test]
fn light_is_open() {
    for (grey, distance) in [(205, "-1"), (206, "2")] {
        assert_rows(greys(3, &[255, grey, 255]), CORNERS, distance);
        assert_rows(format!("P2\n# a map\n3 1\n255\n254 {grey} 254\n"), CORNERS, distance);
    }
    assert_rows("P2 3 1 1\n1 1 1\n", CORNERS, "2");
    assert_rows("P1 3 1\n0 0 0\n", CORNERS, "2");
    assert_rows(greys(3, &[0; 3]), CORNERS, "-1");
}

#[test]
fn naming_black_opens_no_other_grey() {
    for (grey, distance) in [(0, "2"), (1, "-1"), (50, "-1"), (205, "-1"), (255, "-1")] {
        for open in ["0", "#000000"] {
            assert_rows(greys(3, &[0, grey, 0]), &format!("{ACROSS} --open {open}"), distance);
        }
    }
    assert_rows(greys(3, &[0, 19, 0]), &format!("{ACROSS} --open 0-19"), "2");
    assert_rows(greys(3, &[1, 50, 1, 1, 1, 1]), &format!("{ACROSS} --wall 255"), "4");
    solve(greys(3, &[1, 0, 1]), ACROSS).fails(1, "no pixel is open");
}

#[test]
fn named_values_are_the_files_own() {
    let deep = [700_u16, 701, 700, 700, 700, 700].map(u16::to_be_bytes);
    for (input, options) in [
        (b"P2 3 2 1\n0 1 0 0 0 0".to_vec(), "--wall 1"),
        (b"P1 3 2\n1 0 1 1 1 1".to_vec(), "--open 1"),
        (b"P2 3 2 100\n19 20 0 0 0 0".to_vec(), "--open 0-19"),
        (b"P2 3 2 1000\n700 701 700 700 700 700".to_vec(), "--open 700"),
        (encode(3, 2, ColorType::Grayscale, BitDepth::Sixteen, &[deep.as_flattened()]), "--open 700"),
        (encode(3, 2, ColorType::Grayscale, BitDepth::Two, &[&[0b0110_0100, 0b0101_0100]]), "--open 1"),
    ] {
        assert_rows(input, &format!("{ACROSS} {options}"), "4");
    }
}

#[test]
fn costs_are_the_files_own_greys() {
    let deep = [1_u16, 9000, 300, 256, 700, 1].map(u16::to_be_bytes);
    let clear = [1, 255, 1, 0, 3, 255, 1, 255, 2, 255, 1, 255];
    for (input, options, distance) in [
        (greys(3, &[1, 200, 3, 1, 2, 1]), "", "7"),
        (greys(3, &[1, 1, 3, 1, 2, 1]), "", "4"),
        (greys(3, &[1, 4, 3, 9, 9, 9]), "--wall 4", "30"),
        (greys(3, &[1, 0, 3, 1, 0, 1]), "", "-1"),
        (b"P2 3 2 15\n1 15 3 1 2 1".to_vec(), "", "7"),
        (b"P2 3 2 1000\n1 999 3 1 500 1".to_vec(), "", "505"),
        (encode(3, 2, ColorType::Grayscale, BitDepth::Sixteen, &[deep.as_flattened()]), "", "1257"),
        (encode(3, 2, ColorType::GrayscaleAlpha, BitDepth::Eight, &[&clear]), "", "7"),
        (painted("g.r/###"), "", "256"),
    ] {
        assert_rows(input, &format!("{ACROSS} --costs enter {options}"), distance);
    }
}

#[test]
fn nothing_after_the_first_image_is_dropped() {
    solve(encode(1, 1, ColorType::Grayscale, BitDepth::Eight, &[&[255], &[0]]), CORNERS)
        .fails(1, "more than one frame");
    solve(greys(1, &[255]).repeat(2), CORNERS).fails(1, "a second image");
    solve(b"P5 1 1 255\n\xffP5 1 1 255\n\0", CORNERS).fails(1, "a second image");
    solve("P2 2 1 1\n1 1\n1 1\n", CORNERS).fails(1, "correct the header");
}

#[test]
fn patches_of_green_and_red_are_the_ends() {
    let blocks = painted("ggg#rr/ggg.rr/ggg#..");
    assert_rows(&blocks, "--columns source_row,source_col,distance", "1,1,3");
    assert_rows(&blocks, CORNERS, "7");
    assert_rows(painted("r..g.r"), "", "2");
    assert_rows(painted("..r"), CORNERS, "2");
    for walls in [".r.", ".r./.r./.r.", "g.g/..r", "gggg/...r", "grr/..r/rrr", ".g./.g./..."] {
        solve(painted(walls), CORNERS).fails(1, "neither light nor dark");
    }
    assert_rows(painted(".r./..."), &format!("{ACROSS} --wall #ED1C24"), "4");
}

#[test]
fn any_other_strong_colour_must_be_named() {
    let solved = painted("gbr/...");
    solve(&solved, "").fails(1, "pixel 0,1 has the colour #0000ff");
    solve(&solved, "").fails(1, "give --open '#0000ff'");
    assert_rows(&solved, "--open #0000ff", "2");
    assert_rows(&solved, "--wall #0000ff", "4");
}

#[test]
fn a_field_of_red_is_not_listed_as_targets() {
    let red = [b"P6 1025 1025 255\n", &[255, 0, 0].repeat(1025 * 1025)[..]].concat();
    solve(red, "--source 0,0").fails(1, "too much is red");
}

/// Widths on both sides of a word, with every kind of pixel and every instruction set.
#[test]
fn pictures_of_many_sizes() {
    use ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};

    let rng = &mut Rng::with_seed(1);
    let kinds: [(_, &[u8], &[u8], _, _); 6] = [
        (Grayscale, &[206], &[205], "", ""),
        (Grayscale, &[7], &[250], "7", "250"),
        (GrayscaleAlpha, &[0, 0], &[0, 255], "", ""),
        (Rgb, &[235, 235, 245], &[44, 62, 80], "", ""),
        (Rgb, &[255, 255, 0], &[0, 0, 255], "#ffff00", "#0000ff"),
        (Rgba, &[255, 0, 0, 9], &[0, 0, 0, 255], "", ""),
    ];
    for cols in [9, 63, 64, 65, 130] {
        let grid = mazes::grid(Kind::Noise(30), 5, cols, rng);
        for (color, light, dark, open, wall) in kinds {
            let pixels =
                Vec::from_iter(grid.points().flat_map(|at| if grid.is_open(at) { light } else { dark }).copied());
            let input = encode(cols, 5, color, BitDepth::Eight, &[&pixels]);
            for instruction_set in InstructionSet::available() {
                let options = with!(
                    ReadOptions::default(),
                    open = open.into(),
                    wall = wall.into(),
                    grids_only = true,
                    instruction_set
                );
                let read = property::outcomes(&input, &options).unwrap().remove(0).unwrap();
                assert_eq!(read.maze.grid, grid, "{color:?} in {cols} columns with {instruction_set}");
            }
        }
    }
}
