//! What the characters of a grid stand for. One legend is chosen for a file, from the characters at its start.

use super::values::{Values, parse_number};
use super::{Cause, ReadOptions};
use crate::grid::Point;

/// The walls that need no naming. `*` joins them beside a floor of `.` or space.
pub(super) const WALLS: [char; 3] = ['#', '%', '█'];
/// The floors that need no naming, in the order that settles a tie.
pub(super) const FLOORS: [char; 3] = ['.', ' ', '0'];
/// Each source mark, and the target marks that go with it.
pub(super) const MARKS: [(char, &str); 3] = [('S', "TGEF"), ('A', "B"), ('P', ".")];

/// What a cell of a grid stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Wall,
    Floor,
    Source,
    Target,
}

impl Cell {
    /// Notes the cell if it is an endpoint, and returns whether it is open.
    pub fn note(self, point: Point, sources: &mut Vec<Point>, targets: &mut Vec<Point>) -> bool {
        sources.extend((self == Self::Source).then_some(point));
        targets.extend((self == Self::Target).then_some(point));
        self != Self::Wall
    }
}

/// How often each character occurs in some rows.
pub(super) struct Counts([usize; 256]);

impl Default for Counts {
    fn default() -> Self {
        Self([0; 256])
    }
}

impl Counts {
    pub fn add(&mut self, row: &[u8]) {
        row.iter().for_each(|&byte| self.0[usize::from(byte)] += 1);
    }

    pub fn set(&mut self, byte: u8, count: usize) {
        self.0[usize::from(byte)] = count;
    }

    /// In either case. A character of several bytes is known by its last.
    pub fn of(&self, symbol: char) -> usize {
        let byte = symbol.encode_utf8(&mut [0; 4]).bytes().next_back().expect("a character has a byte");
        let [lower, upper] = [byte.to_ascii_lowercase(), byte.to_ascii_uppercase()].map(usize::from);
        self.0[lower] + if lower == upper { 0 } else { self.0[upper] }
    }

    /// Whether the cells are the digits 0 and 1, and not 0 beside walls that are drawn.
    pub fn are_digits(&self, options: &ReadOptions) -> bool {
        let named = options.wall.chars().filter(|symbol| !matches!(symbol, '0'..='9' | '-' | '.'));
        let walls: usize = WALLS.into_iter().chain(named).map(|wall| self.of(wall)).sum();
        self.of('1') + if walls == 0 { self.of('0') } else { 0 } > walls + self.of('.')
    }

    /// The first of the most common of `symbols`, if any occurs.
    fn most(&self, symbols: impl DoubleEndedIterator<Item = char>) -> Option<char> {
        symbols.rev().max_by_key(|&symbol| self.of(symbol)).filter(|&symbol| self.of(symbol) > 0)
    }
}

/// The meaning of each character of a grid.
#[derive(Clone)]
pub(super) struct Legend {
    cells: [Option<Cell>; 256],
    beyond_ascii: Vec<(char, Cell)>,
    /// The usual floor and wall, which are found by vector compares.
    pub floor: u8,
    pub wall: u8,
    /// Whether the floor is one byte. If not, no vector may be used.
    pub has_vectors: bool,
    /// The meanings of numbers, if the cells are numbers.
    pub values: Option<Values>,
    /// Marks that the start of the file neither showed nor ruled out. A maze may use one for each end.
    undecided: Vec<(char, Cell)>,
}

impl Legend {
    /// A legend with no marks. The first of each list is the usual one.
    pub fn of(floors: &[u8], walls: &[u8]) -> Self {
        let mut legend = Self::empty();
        floors.iter().for_each(|&floor| legend.set(floor.into(), Cell::Floor));
        walls.iter().for_each(|&wall| legend.set(wall.into(), Cell::Wall));
        let mut counts = Counts::default();
        floors.first().into_iter().chain(walls.first()).for_each(|&usual| counts.set(usual, 1));
        legend.with_usual(&counts)
    }

    fn empty() -> Self {
        let (beyond_ascii, undecided) = (Vec::new(), Vec::new());
        Self { cells: [None; 256], beyond_ascii, floor: 0, wall: 0, has_vectors: false, values: None, undecided }
    }

    /// The legend of rows that hold `counts`, whether of digits or of other characters.
    pub fn choose(counts: &Counts, options: &ReadOptions) -> Self {
        if counts.are_digits(options) { Self::of_numbers(counts, options, true) } else { Self::drawn(counts, options) }
    }

    /// The legend of a numeric grid. If its digits are `unsplit`, `--open 02` names two of them.
    pub fn of_numbers(counts: &Counts, options: &ReadOptions, unsplit: bool) -> Self {
        let (mut legend, values) = (Self::empty(), Values::new(options));
        legend.add_marks(counts, options);
        let is_used = |symbol: &char| unsplit || !matches!(symbol, '0'..='9' | '-' | '.');
        options.open.chars().filter(is_used).for_each(|symbol| legend.set(symbol, Cell::Floor));
        options.wall.chars().filter(is_used).for_each(|symbol| legend.set(symbol, Cell::Wall));
        for digit in b'0'..=b'9' {
            let named = legend
                .get(digit)
                .filter(|_| !matches!(values.get((digit - b'0').into()), Ok(Cell::Source | Cell::Target)));
            legend.cells[usize::from(digit)] = named.or(values.get((digit - b'0').into()).ok());
        }
        if !values.is_stated {
            legend
                .cells
                .iter_mut()
                .for_each(|cell| _ = cell.take_if(|cell| matches!(cell, Cell::Source | Cell::Target)));
            legend.undecided.clear();
        }
        legend.values = Some(values);
        legend.with_usual(counts)
    }

    /// The legend of a grid that is drawn in characters.
    pub fn drawn(counts: &Counts, options: &ReadOptions) -> Self {
        let mut legend = Self::empty();
        let is_free = |symbol: &char| !is_named(*symbol, options);
        let is_pacman = is_pacman(counts, options);
        let floor = counts.most(FLOORS.into_iter().filter(is_free).filter(|&floor| !(is_pacman && floor == '.')));
        let has_floor = counts.of('.') + counts.of(' ') > 0;
        let star = (has_floor && !options.wall.chars().any(|wall| counts.of(wall) > 0)).then_some('*');
        let wall = counts.most(WALLS.into_iter().filter(is_free)).or(counts.most(star.into_iter().filter(is_free)));
        // Someone who calls # open has turned the legend round, so what is left of it cannot be trusted.
        if !options.open.chars().any(|open| WALLS.contains(&open)) {
            legend.set(floor.unwrap_or('.'), Cell::Floor);
        }
        WALLS.into_iter().filter(|_| wall.is_none()).chain(wall).for_each(|wall| legend.set(wall, Cell::Wall));
        if options.wall.chars().any(|wall| FLOORS.contains(&wall)) && wall.is_some() {
            legend = Self::empty();
        }
        // Ghosts and capsules stand on the floor.
        "Go".chars().filter(|_| is_pacman).for_each(|symbol| legend.set(symbol, Cell::Floor));
        legend.add_marks(counts, options);
        options.open.chars().for_each(|symbol| legend.set(symbol, Cell::Floor));
        options.wall.chars().for_each(|symbol| legend.set(symbol, Cell::Wall));
        legend.with_usual(counts)
    }

    fn add_marks(&mut self, counts: &Counts, options: &ReadOptions) {
        let is_free = |mark: &char| !options.open.chars().chain(options.wall.chars()).any(|named| named == *mark);
        let seen = |marks: &str| counts.most(marks.chars().filter(is_free));
        let [usual, lettered, pacman] = MARKS;
        let (source, targets) = match () {
            () if is_pacman(counts, options) => pacman,
            () if seen("S").is_none() && seen("A").is_some() => lettered,
            () => usual,
        };
        let target = seen(targets).unwrap_or_else(|| targets.chars().next().expect("every source has a target"));
        if seen(targets).is_none() {
            self.undecided.extend(targets.chars().skip(1).map(|mark| (mark, Cell::Target)));
            if seen("SA").is_none() && source == 'S' {
                self.undecided.extend([('A', Cell::Source), ('B', Cell::Target)]);
            }
        }
        let ends = || options.marks().into_iter().zip([(source, Cell::Source), (target, Cell::Target)]);
        for (given, (mark, cell)) in ends() {
            let is_given = given.is_none_or(|given| given.eq_ignore_ascii_case(&mark));
            for mark in [mark, mark.to_ascii_lowercase()] {
                self.set(mark, if is_given { cell } else { Cell::Floor });
            }
            self.undecided.retain(|&(_, end)| given.is_none() || end != cell);
        }
        for (given, (_, cell)) in ends() {
            given.into_iter().for_each(|mark| self.set(mark, cell));
        }
    }

    fn set(&mut self, symbol: char, cell: Cell) {
        if symbol.is_ascii() {
            self.cells[symbol as usize] = Some(cell).filter(|_| !matches!(symbol, '\n' | '\r' | '\0'));
        } else {
            self.beyond_ascii.insert(0, (symbol, cell));
        }
    }

    fn with_usual(self, counts: &Counts) -> Self {
        let usual = |cell: Cell| {
            let bytes = (0..=127).rev().filter(|&byte| self.get(byte) == Some(cell));
            bytes.max_by_key(|&byte| counts.0[usize::from(byte)])
        };
        let floor = usual(Cell::Floor);
        let wall = usual(Cell::Wall).or(floor).unwrap_or_default();
        Self { floor: floor.unwrap_or_default(), wall, has_vectors: floor.is_some(), ..self }
    }

    #[inline(always)]
    pub fn get(&self, byte: u8) -> Option<Cell> {
        self.cells[usize::from(byte)]
    }

    /// The meaning of one character, or of a number of any length. An empty word is a space.
    pub fn cell(&self, word: &[u8]) -> Result<Cell, Cause> {
        let word = if word.is_empty() { b" " } else { word };
        if let [byte] = word
            && let Some(cell) = self.get(*byte)
        {
            return Ok(cell);
        }
        if let Some(values) = &self.values
            && let Some(number) = parse_number(word)
        {
            return values.get(number);
        }
        let text = String::from_utf8_lossy(word);
        let symbol = text.parse::<char>().map_err(|_| Cause::UnknownWord(text.chars().take(20).collect()))?;
        match (self.beyond_ascii.iter().find(|(known, _)| *known == symbol), &self.values) {
            (Some(&(_, cell)), _) => Ok(cell),
            (None, Some(values)) if !values.is_stated && symbol.is_alphabetic() => Err(Cause::WhichIsOpen),
            (None, _) => Err(Cause::UnknownCell(symbol)),
        }
    }

    /// Whether `word` is a cell. Unlike [`Self::cell`], this makes no message if it is not.
    pub fn knows(&self, word: &[u8]) -> bool {
        match (&self.values, parse_number(word)) {
            _ if symbols(word).nth(1).is_none() && !word.first().is_some_and(u8::is_ascii_digit) => {
                self.cell(word).is_ok()
            }
            (Some(values), Some(number)) => values.find(number).is_some(),
            _ => matches!(word, [byte] if self.get(*byte).is_some()),
        }
    }

    /// The end that `symbol` may mark, though the start of the file did not show it.
    pub fn undecided(&self, symbol: char) -> Option<Cell> {
        self.undecided.iter().find(|(mark, _)| mark.eq_ignore_ascii_case(&symbol)).map(|&(_, cell)| cell)
    }
}

/// Whether the user has said what `symbol` is.
pub(super) fn is_named(symbol: char, options: &ReadOptions) -> bool {
    options
        .open
        .chars()
        .chain(options.wall.chars())
        .chain(options.marks().into_iter().flatten())
        .any(|named| named == symbol)
}

fn is_pacman(counts: &Counts, options: &ReadOptions) -> bool {
    counts.of('%') > 0
        && counts.of('P') > 0
        && counts.of('S') == 0
        && !options.wall.chars().chain(options.open.chars()).any(|named| named == 'P')
}

/// The characters of `text`, each as its bytes. A byte that is not UTF-8 comes with those that follow on from it.
pub(super) fn symbols(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|before, byte| !before.is_ascii() && (0x80..0xc0).contains(byte))
}
