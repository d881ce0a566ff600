//! Lettering for captions: digits and a few capitals, drawn as lines so that they take any size.

use super::canvas::{Canvas, Spot};
use crate::render::palette::Colour;

/// A letter is 5 units wide and 9 tall, and the next starts this far to its right.
const ADVANCE: f32 = 7.6;
const WIDTH: f32 = 5.0;
const HEIGHT: f32 = 9.0;

/// The lines of a letter, split by `/`. Each pair of digits is a point: units to the right, then units down.
fn outline(letter: char) -> &'static str {
    match letter {
        '0' | 'O' => "20 30 41 53 56 48 39 29 18 06 03 11 20",
        '1' => "12 30 39",
        '2' => "01 10 40 51 53 08 09 59",
        '3' => "01 10 40 51 53 44 24/44 55 58 49 19 08",
        '4' => "49 40 06 07 57",
        '5' => "50 10 04 44 55 58 49 19 08",
        '6' => "40 20 02 08 19 49 58 55 44 04",
        '7' => "00 50 51 29",
        '8' => "14 03 01 10 40 51 53 44 14 05 08 19 49 58 55 44",
        '9' => "19 39 57 51 40 10 01 04 15 55",
        '.' => "29 28",
        '-' => "15 45",
        '#' => "21 18/41 38/03 53/06 56",
        'A' => "09 20 30 59/16 46",
        'B' => "04 44 53 51 40 00 09 49 58 55 44",
        'C' => "51 40 20 02 07 29 49 58",
        'D' => "00 30 52 57 39 09 00",
        'E' => "50 00 09 59/04 44",
        'H' => "00 09/50 59/04 54",
        'I' => "10 30/20 29/19 39",
        'K' => "00 09/50 05/24 59",
        'L' => "00 09 59",
        'N' => "09 00 59 50",
        'P' => "09 00 40 51 54 45 05",
        'S' => "51 40 10 01 03 14 45 56 58 49 19 08",
        'T' => "00 50/|0 |9",
        'V' => "00 |9 50",
        _ => "",
    }
}

/// Which point of a text is put at its spot.
#[derive(Clone, Copy)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
}

impl Canvas {
    /// Writes `text` in letters `size` pixels tall, with `at` halfway up them.
    pub fn write(&mut self, text: &str, at: Spot, align: Align, size: f32, colour: Colour) {
        let unit = size / HEIGHT;
        let width = (text.len() as f32 - 1.0) * ADVANCE + WIDTH;
        let start = -width * f32::from(align as u8) / 2.0;
        // `|` is the middle of the letter, which falls between two digits.
        let units = |digit: u8| if digit == b'|' { WIDTH / 2.0 } else { f32::from(digit - b'0') };
        for (place, letter) in text.chars().enumerate() {
            let spot = |point: &str| {
                let (right, down) = (units(point.as_bytes()[0]), units(point.as_bytes()[1]));
                [at[0] + (start + place as f32 * ADVANCE + right) * unit, at[1] + (down - HEIGHT / 2.0) * unit]
            };
            for line in outline(letter).split('/') {
                self.stroke(&line.split_whitespace().map(spot).collect::<Vec<_>>(), unit * 1.3, colour);
            }
        }
    }
}
