//! Choosing a legend from the characters that a file uses and those that the user names. Later entries override earlier.

use super::cell::Cell;
use super::characters::{FLOORS, Marks, WALLS, is_named, is_named_terrain, is_part_of_number};
use super::counts::Counts;
use super::lookup::Legend;
use super::values::Values;
use crate::read::options::ReadOptions;

/// Pac-Man's ghosts and capsules, which stand on the floor.
const PACMAN_FLOORS: [char; 2] = ['G', 'o'];

impl Legend {
    /// The legend of rows that hold `counts`, whether of digits or of other characters.
    pub fn choose(counts: &Counts, options: &ReadOptions) -> Self {
        if counts.are_digits(options) { Self::of_numbers(counts, options, true) } else { Self::drawn(counts, options) }
    }

    /// The legend of a numeric grid. If its digits are `unsplit`, the name `02` stands for two of them.
    pub fn of_numbers(counts: &Counts, options: &ReadOptions, unsplit: bool) -> Self {
        let (mut legend, values) = (Self::empty(), if unsplit { digit_values(options) } else { Values::new(options) });
        if options.costs.is_some() {
            WALLS.into_iter().for_each(|wall| legend.set(wall, Cell::Wall));
            legend.set('.', Cell::Floor);
            legend.costs = Some(values.clone());
        }
        legend.add_marks(counts, options);
        legend.add_named(options, |symbol| !symbol.is_ascii_digit() && (unsplit || !is_part_of_number(symbol)));
        legend.add_digits(&values);
        // A mark is then an unknown cell, whose message asks which value is open.
        if !values.is_stated {
            legend.remove_marks();
        }
        legend.values = Some(values);
        legend.with_most_common(counts)
    }

    /// For a sheet or a text in which the floor is left blank.
    pub fn with_blank_floor(mut self, counts: &Counts) -> Self {
        self.set(' ', Cell::Floor);
        self.with_most_common(counts)
    }

    /// The legend of a grid that is drawn in characters.
    pub fn drawn(counts: &Counts, options: &ReadOptions) -> Self {
        let mut legend = Self::empty();
        legend.add_terrain(counts, options);
        if is_pacman(counts, options) {
            PACMAN_FLOORS.into_iter().for_each(|symbol| legend.set(symbol, Cell::Floor));
        }
        legend.add_marks(counts, options);
        legend.add_named(options, |_| true);
        if options.costs.is_some() {
            let values = digit_values(options);
            legend.cells[usize::from(b'0')..=usize::from(b'9')].fill(None);
            legend.add_digits(&values);
            legend.costs = Some(values);
        }
        legend.with_most_common(counts)
    }

    /// Adds the floor and the wall that need no naming.
    fn add_terrain(&mut self, counts: &Counts, options: &ReadOptions) {
        let wall = seen_wall(counts, options);
        // Someone who calls `.` a wall, or `#` open, has turned the legend round, so the rest of it cannot be trusted.
        if wall.is_some() && options.wall.chars().any(|named| FLOORS.contains(&named)) {
            return;
        }
        if !options.open.chars().any(|named| WALLS.contains(&named)) {
            self.set(seen_floor(counts, options).unwrap_or('.'), Cell::Floor);
        }
        match wall {
            Some(wall) => self.set(wall, Cell::Wall),
            None => WALLS.into_iter().for_each(|wall| self.set(wall, Cell::Wall)),
        }
    }

    /// Adds the named floors and walls that `is_cell` accepts.
    fn add_named(&mut self, options: &ReadOptions, is_cell: impl Fn(char) -> bool) {
        for (named, cell) in [(&options.open, Cell::Floor), (&options.wall, Cell::Wall)] {
            named.chars().filter(|&symbol| is_cell(symbol)).for_each(|symbol| self.set(symbol, cell));
        }
    }

    /// Gives each digit the meaning of its value. One that is a mark stays so.
    fn add_digits(&mut self, values: &Values) {
        for digit in b'0'..=b'9' {
            let by_value = values.get((digit - b'0').into()).ok();
            let cell = &mut self.cells[usize::from(digit)];
            *cell = cell.or(by_value);
        }
    }

    fn add_marks(&mut self, counts: &Counts, options: &ReadOptions) {
        let seen = |marks: &[char]| counts.most(marks.iter().copied().filter(|&mark| !is_named_terrain(mark, options)));
        let seen_source = [Marks::DEFAULT, Marks::LETTERED].into_iter().find(|marks| seen(&[marks.source]).is_some());
        let seen_marks = if is_pacman(counts, options) { Some(Marks::PACMAN) } else { seen_source };
        let marks = seen_marks.unwrap_or(Marks::DEFAULT);
        let target = seen(marks.targets);
        // The first maze may be larger than the part of the file that was counted.
        if target.is_none() {
            self.undecided.extend(marks.targets[1..].iter().map(|&mark| (mark, Cell::Target)));
            if seen_marks.is_none() {
                self.undecided
                    .extend([(Marks::LETTERED.source, Cell::Source), (Marks::LETTERED.targets[0], Cell::Target)]);
            }
        }
        self.set_either_case(marks.source, Cell::Source);
        self.set_either_case(target.unwrap_or(marks.targets[0]), Cell::Target);
        self.add_given_marks([marks.source, target.unwrap_or(marks.targets[0])], options);
    }

    /// Puts the marks that the user gave in place of the file's `own`, which become floor.
    fn add_given_marks(&mut self, own: [char; 2], options: &ReadOptions) {
        let ends = options.marks().into_iter().zip(own).zip([Cell::Source, Cell::Target]);
        let given = ends.filter_map(|((given, own), end)| Some((given?, own, end)));
        for (mark, own, end) in given.clone() {
            if !mark.eq_ignore_ascii_case(&own) {
                self.set_either_case(own, Cell::Floor);
            }
            self.undecided.retain(|&(_, cell)| cell != end);
        }
        // Last, since one end may be given the other's own mark.
        given.for_each(|(mark, _, end)| self.set(mark, end));
    }

    fn remove_marks(&mut self) {
        self.cells = self.cells.map(|cell| cell.filter(|cell| !cell.is_end()));
        self.undecided.clear();
    }

    fn set_either_case(&mut self, capital: char, cell: Cell) {
        self.set(capital, cell);
        self.set(capital.to_ascii_lowercase(), cell);
    }
}

/// The values of a grid that has a digit for each cell.
fn digit_values(options: &ReadOptions) -> Values {
    let (open, wall) = (options.open.of_single_digits(), options.wall.of_single_digits());
    Values::new(&ReadOptions { open, wall, ..options.clone() })
}

fn seen_floor(counts: &Counts, options: &ReadOptions) -> Option<char> {
    let is_food = |symbol: char| symbol == '.' && is_pacman(counts, options);
    counts.most(FLOORS.into_iter().filter(|&floor| !is_named(floor, options) && !is_food(floor)))
}

fn seen_wall(counts: &Counts, options: &ReadOptions) -> Option<char> {
    // Some files have a floor of `*`, so it is a wall only beside another floor and no other wall.
    let is_starred = counts.has('*')
        && !is_named('*', options)
        && (counts.has('.') || counts.has(' '))
        && !options.wall.chars().any(|named| counts.has(named));
    counts.most(WALLS.into_iter().filter(|&wall| !is_named(wall, options))).or(is_starred.then_some('*'))
}

pub(in crate::read) fn is_pacman(counts: &Counts, options: &ReadOptions) -> bool {
    counts.has('%') && counts.has('P') && !counts.has('S') && !is_named_terrain('P', options)
}
