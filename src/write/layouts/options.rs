//! What users can say about prompts and pictures.

use std::fmt;
use std::num::NonZero;
use std::str::FromStr;

use crate::dataset::AnswerForm;
use crate::error::Setting;

/// What shapes prompts and pictures. A form of dataset refuses those that it has no use for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayoutOptions {
    /// The text of a prompt, with `{maze}` where the maze goes. It may also have `{rows}`, `{cols}`, `{source}`,
    /// `{target}`, `{legend}`, `{moves}` and `{form}`. Other braces stay as they are.
    pub template: Option<String>,
    /// How a prompt draws its cells.
    pub legend: Option<Legend>,
    /// The form of answer that a prompt asks for, if not words.
    pub answer: Option<AnswerForm>,
    /// The side of a cell in a picture, if not 1.
    pub pixels: Option<NonZero<u32>>,
    /// Whether a picture shows the path.
    pub solution: bool,
    /// The colours of a picture.
    pub colours: Option<Colours>,
}

impl LayoutOptions {
    pub(crate) const FOR_PROMPTS: &[Setting] = &[Setting::Template, Setting::Legend, Setting::Answer];
    pub(crate) const FOR_PICTURES: &[Setting] = &[Setting::Pixels, Setting::Solution, Setting::Colours];

    /// Each setting, with its value if it is given. That of a switch is empty.
    pub(crate) fn settings(&self) -> [(Setting, Option<String>); 6] {
        [
            (Setting::Template, self.template.clone()),
            (Setting::Legend, self.legend.as_ref().map(Legend::to_string)),
            (Setting::Answer, self.answer.map(|answer| answer.to_string())),
            (Setting::Pixels, self.pixels.map(|pixels| pixels.to_string())),
            (Setting::Solution, self.solution.then(String::new)),
            (Setting::Colours, self.colours.map(|colours| colours.to_string())),
        ]
    }
}

/// The source, the target, an open cell and a wall, as a prompt draws them.
///
/// Four characters, such as `ST.#`, are drawn side by side. Four words, such as `START,GOAL,PATH,WALL` or `* # O X`,
/// are drawn with spaces between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Legend {
    symbols: [String; 4],
    is_spaced: bool,
}

impl Legend {
    /// The source, the target, an open cell and a wall.
    pub fn symbols(&self) -> &[String; 4] {
        &self.symbols
    }

    /// What stands between two cells of a row.
    pub fn separator(&self) -> &'static str {
        if self.is_spaced { " " } else { "" }
    }
}

impl Default for Legend {
    fn default() -> Self {
        Self { symbols: ["S", "T", ".", "#"].map(String::from), is_spaced: false }
    }
}

impl FromStr for Legend {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_spaced = text.chars().count() != 4;
        let symbols: Vec<_> = match is_spaced {
            true => text.split([',', ' ']).filter(|word| !word.is_empty()).map(String::from).collect(),
            false => text.chars().map(String::from).collect(),
        };
        let symbols = symbols.try_into().ok().filter(|symbols: &[_; 4]| are_distinct(symbols));
        symbols.filter(|_| !text.contains(char::is_control)).map(|symbols| Self { symbols, is_spaced }).ok_or(
            "give four different characters or words for the source, the target, an open cell and a wall, \
             such as ST.# or START,GOAL,PATH,WALL",
        )
    }
}

impl fmt::Display for Legend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.symbols.join(if self.is_spaced { "," } else { "" }))
    }
}

/// The colours of the source, the target, an open cell, a wall and the path, written `red,green,white,black,#0000ff`.
///
/// Those that the text leaves out at its end keep their defaults: green, red, white, black and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colours([[u8; 3]; 5]);

impl Colours {
    const NAMED: [(&str, [u8; 3]); 5] =
        [("green", [0, 255, 0]), ("red", [255, 0, 0]), ("white", [255; 3]), ("black", [0; 3]), ("blue", [0, 0, 255])];

    /// The red, green and blue of each colour.
    pub fn get(self) -> [[u8; 3]; 5] {
        self.0
    }

    fn parse_one(text: &str) -> Option<[u8; 3]> {
        let named = Self::NAMED.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        named.map(|(_, colour)| colour).or_else(|| {
            let is_hex = |digits: &&str| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
            let [_, colour @ ..] = u32::from_str_radix(text.strip_prefix('#').filter(is_hex)?, 16).ok()?.to_be_bytes();
            Some(colour)
        })
    }
}

impl Default for Colours {
    fn default() -> Self {
        Self(Self::NAMED.map(|(_, colour)| colour))
    }
}

impl FromStr for Colours {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORMS: &str = "give colours for the source, the target, an open cell, a wall and the path, such as \
                             red,green,white,black,#0000ff";
        let given: Vec<_> =
            text.split(',').map(|one| Self::parse_one(one.trim())).collect::<Option<_>>().ok_or(FORMS)?;
        let Self(mut colours) = Self::default();
        colours.get_mut(..given.len()).ok_or(FORMS)?.copy_from_slice(&given);
        are_distinct(&colours)
            .then_some(Self(colours))
            .ok_or("two colours are the same; those left out are from green,red,white,black,blue")
    }
}

impl fmt::Display for Colours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.map(|[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}")).join(","))
    }
}

fn are_distinct<T: PartialEq>(items: &[T]) -> bool {
    items.iter().enumerate().all(|(index, item)| !items[..index].contains(item))
}
