//! The characters that are cells without being named, and those that the user names.

use crate::read::options::ReadOptions;
use crate::read::symbols::EMOJI_STYLE;

/// The walls that need no naming. `*` joins them beside a floor of `.` or space.
pub(in crate::read) const WALLS: [char; 3] = ['#', '%', '█'];
pub(in crate::read) const BLOCK: [u8; 3] = *"█".as_bytes().first_chunk().expect("a block has three bytes");
pub(in crate::read) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// The floors that need no naming, in the order that settles a tie.
pub(super) const FLOORS: [char; 3] = ['.', ' ', '0'];

/// A source mark, and the target marks that go with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Marks {
    pub source: char,
    /// The default comes first.
    pub targets: &'static [char],
}

impl Marks {
    pub const DEFAULT: Self = Self { source: 'S', targets: &['T', 'G', 'E', 'F'] };
    pub const LETTERED: Self = Self { source: 'A', targets: &['B'] };
    pub const PACMAN: Self = Self { source: 'P', targets: &['.'] };
}

/// Whether `symbol`, in either case, marks an end in some legend.
pub(in crate::read) fn is_mark(symbol: char) -> bool {
    let symbol = symbol.to_ascii_uppercase();
    [Marks::DEFAULT, Marks::LETTERED, Marks::PACMAN]
        .iter()
        .any(|marks| marks.source == symbol || marks.targets.contains(&symbol))
}

/// Whether `symbol` is a wall, a floor or a mark in some legend.
pub(in crate::read) fn is_default_cell(symbol: char) -> bool {
    WALLS.contains(&symbol) || FLOORS.contains(&symbol) || is_mark(symbol)
}

/// Whether the user has said what `symbol` is.
pub(in crate::read) fn is_named(symbol: char, options: &ReadOptions) -> bool {
    is_named_terrain(symbol, options) || options.marks().contains(&Some(symbol))
}

/// Whether the user has called `symbol` floor or wall.
pub(super) fn is_named_terrain(symbol: char, options: &ReadOptions) -> bool {
    options.open.chars().chain(options.wall.chars()).any(|named| named == symbol)
}

pub(super) fn is_part_of_number(symbol: char) -> bool {
    matches!(symbol, '0'..='9' | '-' | '.')
}

/// The characters of `text`, each as its bytes. A byte that is not UTF-8 comes with those that follow on from it.
pub(in crate::read) fn symbols(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(follows_on).filter(|&symbol| symbol != EMOJI_STYLE.as_bytes())
}

/// How many [`symbols`] there are. Looking at each pair of bytes has no branch, and so turns into vector operations.
pub(in crate::read) fn count_symbols(text: &[u8]) -> usize {
    let pairs = text.iter().zip(text.get(1..).unwrap_or_default());
    match memchr::memchr(EMOJI_STYLE.as_bytes()[0], text) {
        None => text.len() - pairs.map(|(before, byte)| u32::from(follows_on(before, byte))).sum::<u32>() as usize,
        Some(_) => symbols(text).count(),
    }
}

#[inline(always)]
fn follows_on(before: &u8, byte: &u8) -> bool {
    !before.is_ascii() & (byte & 0xc0 == 0x80)
}
