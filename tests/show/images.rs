//! PNG and GIF files, decoded again.

use std::fs::File;
use std::io::BufReader;

use crate::common::command::Folder;
use crate::{SHUT, SMALL, corner_maze};

type Colour = [u8; 3];

const WALL: Colour = [0x1c, 0x22, 0x30];
const FLOOR: Colour = [0xf3, 0xf2, 0xee];
const QUEUE: Colour = [0xff, 0xc5, 0x31];
const PATH: Colour = [0xe0, 0x48, 0x0b];
const SOURCE: Colour = [0x0b, 0x50, 0xd0];
const TARGET: Colour = [0x8f, 0x14, 0x38];

#[derive(Clone)]
struct Image {
    width: usize,
    pixels: Vec<Colour>,
}

impl Image {
    fn count(&self, colour: Colour) -> usize {
        self.pixels.iter().filter(|&&pixel| pixel == colour).count()
    }

    /// The colour `down` pixels from the top of each cell, in a maze of the largest cells.
    fn cells(&self, rows: usize, cols: usize, down: usize) -> Vec<Colour> {
        const CELL: usize = 72;
        let corner = self.pixels.iter().position(|&pixel| pixel == WALL).unwrap() + 2 * self.width + 2;
        let place = |cell: usize| corner + (cell / cols * CELL + down) * self.width + cell % cols * CELL + down;
        (0..rows * cols).map(|cell| self.pixels[place(cell)]).collect()
    }

    /// The cells as text: `o` is any colour of the heat map, and `+` is the front.
    fn text(&self, rows: usize, cols: usize) -> String {
        let known = [(WALL, '#'), (FLOOR, '.'), (QUEUE, '+'), (PATH, '*'), (SOURCE, 'S'), (TARGET, 'T')];
        // A frame with very many colours has them rounded.
        let is_near = |one: Colour, other: Colour| one.iter().zip(other).all(|(one, other)| one.abs_diff(other) < 12);
        let symbol = |colour: Colour| known.iter().find(|known| is_near(known.0, colour)).map_or('o', |known| known.1);
        // Clear of the lettering, and inside the markers.
        let colours = self.cells(rows, cols, 22);
        let centres = self.cells(rows, cols, 36);
        let cell = |(colour, centre)| if symbol(centre) == '*' { '*' } else { symbol(colour) };
        let symbols: Vec<char> = colours.into_iter().zip(centres).map(cell).collect();
        symbols.chunks(cols).map(String::from_iter).collect::<Vec<_>>().join("/")
    }
}

fn draw(maze: &str, options: &str, name: &str) -> BufReader<File> {
    let folder = Folder::with(&[("maze", &maze)]);
    assert_eq!(folder.run(&format!("show maze -o {name} {options}")).ok(), "");
    BufReader::new(File::open(folder.path(name)).unwrap())
}

fn png(maze: &str, options: &str) -> Image {
    let mut reader = png::Decoder::new(draw(maze, options, "out.PNG")).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    Image { width, pixels: bytes.as_chunks().0.to_vec() }
}

/// Each frame as it is seen, over those before it.
fn gif(maze: &str) -> Vec<Image> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(draw(maze, "", "out.gif")).unwrap();
    let width = usize::from(decoder.width());
    let mut screen = Image { width, pixels: vec![[0; 3]; width * usize::from(decoder.height())] };
    let mut frames = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        for (pixel, &[red, green, blue, alpha]) in screen.pixels.iter_mut().zip(frame.buffer.as_chunks().0) {
            *pixel = if alpha > 0 { [red, green, blue] } else { *pixel };
        }
        frames.push(screen.clone());
    }
    frames
}

#[test]
fn a_picture_has_the_path_or_else_the_region_reached() {
    assert_eq!(png(SMALL, "").text(4, 5), "S**#./.#*#./.#***/..##T");
    assert_eq!(png(SHUT, "").text(2, 4), "So#./oo#T");
}

#[test]
fn a_heat_map_darkens_with_distance() {
    let image = png(SMALL, "--field");
    assert_eq!(image.text(4, 5), "S**#o/o#*#o/o#***/oo##T");
    let greens: Vec<u8> = image.cells(4, 5, 5).iter().map(|colour| colour[1]).collect();
    assert!([0, 1, 2, 7, 12, 13, 14, 9, 4].map(|cell| greens[cell]).is_sorted_by(|near, far| near > far));
    assert_eq!([5, 10, 15].map(|cell| greens[cell]), [1, 2, 7].map(|cell| greens[cell]));
}

#[test]
fn a_huge_maze_is_scaled_and_keeps_its_path() {
    let image = png(&corner_maze(2100), "");
    assert!((1050..1100).contains(&image.width));
    assert!(image.count(PATH) > 2 * 2000 && image.count(SOURCE) > 100 && image.count(TARGET) > 100);
}

#[test]
fn a_contact_sheet_has_each_maze_once() {
    let mazes = format!("{SMALL}\n").repeat(12);
    let (four, nine) = (png(&mazes, "--id 0..4"), png(&mazes, "--id 3..36"));
    assert!(four.count(PATH) > 0 && four.count(PATH) * 9 == nine.count(PATH) * 4);
    assert!(nine.width > four.width && nine.pixels.len() / nine.width < nine.width);
}

#[test]
fn a_long_thin_maze_does_not_shrink_its_neighbours_on_a_sheet() {
    let beside = |other: &str| png(&format!("{SMALL}\n{other}\n"), "--id 0..2").count(PATH);
    assert!(beside(&format!("S#{}T", ".".repeat(5000))) >= beside(SHUT));
}

#[test]
fn an_animation_spreads_a_level_at_a_time_then_shows_the_path() {
    let frames: Vec<_> = gif(SMALL).iter().map(|frame| frame.text(4, 5)).collect();
    assert_eq!(frames.len(), 9);
    assert_eq!(frames[..3], ["S..#./.#.#./.#.../..##T", "S+.#./+#.#./.#.../..##T", "So+#./o#.#./+#.../..##T"]);
    assert_eq!(frames[8], "S**#./o#*#o/o#***/oo##T");
    assert_eq!(gif(SHUT).last().unwrap().text(2, 4), "So#./oo#T");
}

#[test]
fn a_long_search_takes_several_levels_a_frame() {
    let frames = gif(&format!("S{}T", ".".repeat(999)));
    assert_eq!(frames.len(), 82);
    assert!(frames[40].count(QUEUE) > 10 && frames[40].count(PATH) == 0 && frames[81].count(PATH) > 900);
}
