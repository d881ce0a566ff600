//! A scene as lines of text, in colour or plain.

use std::fmt::Write;

use super::overview::{Block, Overview, Scale};
use super::palette::{self, Colour};
use super::scene::{Scene, short_number};
use crate::grid::{Answer, Direction};

/// The lines that are not the maze: two above it, two below, and the shell's next prompt.
const OTHER_LINES: u32 = 5;
/// Open cells in plain text, from the cheapest to the dearest.
const WEIGHTS: &[u8] = b".,:;=%";

/// The room that a text has, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// Its height.
    pub rows: u32,
    /// Its width.
    pub cols: u32,
}

/// How to write a scene as text. The default suits a pipe or a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextStyle {
    /// A maze that is larger than this is scaled.
    pub window: Window,
    /// Whether to use a terminal's 256 colours.
    pub colour: bool,
}

impl Default for TextStyle {
    fn default() -> Self {
        Self { window: Window { rows: 2048 + OTHER_LINES, cols: 2048 }, colour: false }
    }
}

/// The question, the maze with its path, and the distance.
pub fn text(scene: &Scene, style: TextStyle) -> String {
    let (grid, Window { rows, cols }) = (scene.grid(), style.window);
    let rows = rows.saturating_sub(OTHER_LINES + u32::from(grid.costs().is_some())).max(1);
    // A character is twice as tall as it is wide.
    let (scale, draw): (_, fn(&TextPicture, &mut String)) = if !style.colour {
        let square = Scale::to_fit(grid, rows, cols * 2).rows;
        let scale = Scale { rows: square, cols: grid.cols().div_ceil(cols.max(1)).max(square.div_ceil(2)) };
        (scale, TextPicture::plain)
    } else if grid.rows() <= rows && grid.cols() * 2 <= cols {
        (Scale::EXACT, TextPicture::wide)
    } else {
        (Scale::to_fit(grid, rows * 2, cols), TextPicture::halves)
    };
    let drawing = TextPicture::new(scene, scale);
    let mut out = format!("{}\n{}\n", title(scene, cols as usize), scene.question());
    draw(&drawing, &mut out);
    if let Some(costs) = drawing.overview.costs.filter(|_| scene.field.is_none()) {
        let [least, most] = costs.map(|cost| short_number(cost.to_f64()));
        let _ = match style.colour {
            true => writeln!(out, "cells cost {least} to {most}, from light to dark"),
            false => writeln!(out, "cells cost {least} to {most}, in the order {}", WEIGHTS.escape_ascii()),
        };
    }
    if scale != Scale::EXACT {
        let _ = writeln!(out, "scaled {}x{} cells to one; an .html or .png file shows more", scale.rows, scale.cols);
    }
    out + &verdict(scene) + "\n"
}

/// One line. A name cannot send commands to the terminal, since its control characters are spelled out.
fn title(scene: &Scene, width: usize) -> String {
    let mut title = format!("id {}{}", scene.subject.id, if scene.subject.record.name.is_empty() { "" } else { ": " });
    for letter in scene.subject.record.name.chars() {
        if letter.is_control() { title.extend(letter.escape_default()) } else { title.push(letter) }
    }
    console::truncate_str(&title, width, "...").into_owned()
}

fn verdict(scene: &Scene) -> String {
    let mut line = format!("distance {}", scene.distance());
    if let Some(obstacle) = scene.obstacle() {
        let _ = write!(line, ": {obstacle}");
    }
    if let Some(stated) = scene.contradicted() {
        let _ = write!(line, " (the input states {stated})");
    }
    line
}

/// What is drawn over a block.
#[derive(Clone, Copy)]
enum Mark {
    Path(Direction),
    End(char, Colour),
}

struct TextPicture {
    overview: Overview,
    marks: Vec<Option<Mark>>,
    has_path: bool,
}

impl TextPicture {
    fn new(scene: &Scene, scale: Scale) -> Self {
        let overview = Overview::new(scene, scale);
        let mut marks = vec![None; overview.blocks.len()];
        let path = scene.path_cells().zip(&scene.path).map(|(cell, &step)| (cell, Mark::Path(step)));
        let targets = scene.maze().targets.iter().map(|&cell| (cell, Mark::End('T', palette::TARGET)));
        for (cell, mark) in path.chain(targets).chain([(scene.maze().source, Mark::End('S', palette::SOURCE))]) {
            if scene.grid().contains(cell) {
                marks[overview.index(cell)] = Some(mark);
            }
        }
        Self { overview, marks, has_path: matches!(scene.answer, Answer::Found(_)) }
    }

    fn row(&self, row: u32) -> impl Iterator<Item = (Block, Option<Mark>)> {
        let cols = self.overview.cols as usize;
        (row as usize * cols..).take(cols).map(|index| (self.overview.blocks[index], self.marks[index]))
    }

    fn colour(&self, (block, mark): (Block, Option<Mark>)) -> Colour {
        match mark {
            Some(Mark::End(_, colour)) => colour,
            Some(Mark::Path(_)) => palette::PATH,
            // With so few colours, a darkened one would change its hue.
            None => match self.overview.warmth(block) {
                Some(warmth) if block.open > 1.0 / 3.0 => palette::heat(warmth),
                _ => block.shade(block.ground()),
            },
        }
    }

    /// A character a block.
    fn plain(&self, out: &mut String) {
        for row in 0..self.overview.rows {
            out.extend(self.row(row).map(|(block, mark)| match (mark, self.overview.warmth(block)) {
                (Some(Mark::End(letter, _)), _) => letter,
                (Some(Mark::Path(_)), _) => '*',
                (None, Some(warmth)) if self.has_path => char::from(b'0' + (warmth * 9.0).round() as u8),
                (None, Some(_)) => 'o',
                (None, None) if self.overview.costs.is_some() && block.open > 1.0 / 3.0 => {
                    char::from(WEIGHTS[(block.weight * (WEIGHTS.len() - 1) as f32).round() as usize])
                }
                (None, None) => ['#', ':', '.'][((block.open * 3.0) as usize).min(2)],
            }));
            out.push('\n');
        }
    }

    /// Two characters a cell, with arrows along the path.
    fn wide(&self, out: &mut String) {
        for row in 0..self.overview.rows {
            let cells = self.row(row).flat_map(|spot| {
                let symbol = match spot.1 {
                    Some(Mark::End(letter, _)) => letter,
                    Some(Mark::Path(step)) => arrow(step),
                    None => ' ',
                };
                [symbol, ' '].map(|symbol| (symbol, palette::WHITE, Some(self.colour(spot))))
            });
            push_line(out, cells);
        }
    }

    /// Two blocks a character, one above the other.
    fn halves(&self, out: &mut String) {
        for row in (0..self.overview.rows).step_by(2) {
            let mut below = (row + 1 < self.overview.rows).then(|| self.row(row + 1)).into_iter().flatten();
            let cells = self.row(row).map(|upper| match (upper, below.next()) {
                ((_, Some(Mark::End(..))), Some(lower @ (_, Some(Mark::End(..))))) => {
                    ('▀', self.colour(upper), Some(self.colour(lower)))
                }
                ((_, Some(Mark::End(letter, colour))), _) | (_, Some((_, Some(Mark::End(letter, colour))))) => {
                    (letter, palette::WHITE, Some(colour))
                }
                (_, lower) => ('▀', self.colour(upper), lower.map(|lower| self.colour(lower))),
            });
            push_line(out, cells);
        }
    }
}

fn arrow(step: Direction) -> char {
    let (down, right) = step.offset();
    [['↖', '↑', '↗'], ['←', ' ', '→'], ['↙', '↓', '↘']][(down + 1) as usize][(right + 1) as usize]
}

/// Appends symbols, each with its colour and maybe that of its background.
fn push_line(out: &mut String, cells: impl Iterator<Item = (char, Colour, Option<Colour>)>) {
    let mut current = None;
    for (symbol, ink, paper) in cells {
        let codes = (colour_code(ink), paper.map(colour_code));
        let _ = match (current.replace(codes) == Some(codes), codes) {
            (true, _) => write!(out, "{symbol}"),
            (false, (ink, Some(paper))) => write!(out, "\x1b[38;5;{ink};48;5;{paper}m{symbol}"),
            (false, (ink, None)) => write!(out, "\x1b[38;5;{ink};49m{symbol}"),
        };
    }
    out.push_str("\x1b[0m\n");
}

/// The nearest of xterm's colours: a 6×6×6 cube from 16, and 24 greys from 232.
fn colour_code(colour: Colour) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    /// Shades between wall and floor are this close to grey. In the cube they would flicker between hues.
    const GREY_SPREAD: u8 = 24;
    /// Darker walls would be lost in a dark background.
    const DARKEST_GREY: u8 = 5;
    let [red, green, blue] = colour;
    if colour == palette::WHITE || red.max(green).max(blue) - red.min(green).min(blue) > GREY_SPREAD {
        let level = |value: u8| (0..6).min_by_key(|&level| LEVELS[usize::from(level)].abs_diff(value)).unwrap_or(0);
        16 + 36 * level(red) + 6 * level(green) + level(blue)
    } else {
        232 + (green.saturating_sub(3) / 10).clamp(DARKEST_GREY, 23)
    }
}
