//! Finding the grids and the ends in a [tree](super::tree).
//!
//! A grid is the brackets around rows, or rows that stand alone on lines that follow each other.

use std::collections::HashMap;
use std::ops::Range;

use super::change::{CHANGED, changed_variable, operation, variable};
use super::shape::{ELIDED, Row, Rows, Source, UNCLOSED};
use super::tree::{Entry, Group, Node};
use crate::error::Cause;
use crate::grid::Point;
use crate::read::fault::Fault;
use crate::read::table::Key;

const FLAT: &str = "the grid is one list of cells; put brackets around each row";
const FOLDED: &str = "the console has left the rows folded; unfold them, or print the grid with JSON.stringify";

/// Something that the text says, and where it starts and ends.
pub(super) struct Finding {
    pub start: usize,
    pub end: usize,
    pub what: Found,
}

pub(super) enum Found {
    Grid(Rank, Rows),
    /// The value of a source or a target, if it is plain numbers.
    Points(Key, Option<Vec<Point>>),
    /// The same for one of their coordinates.
    Coordinate(Key, Option<u32>),
}

/// How sure it is that a grid is a maze. Only those of the highest rank in a text are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// A console's summary of the rows that follow.
    Folded,
    /// A variable with two numbers in each row, as a path or a list of directions has.
    Pairs,
    Unnamed,
    /// It has one of the names for a grid.
    Named,
}

impl Found {
    pub fn key(&self) -> Key {
        match *self {
            Self::Grid(..) => Key::Grid,
            Self::Points(key, _) | Self::Coordinate(key, _) => key,
        }
    }

    pub fn rank(&self) -> Option<Rank> {
        if let Self::Grid(rank, _) = self { Some(*rank) } else { None }
    }
}

/// What the text whose tree is `top` says, in order.
pub(super) fn find(text: &[u8], top: &Group) -> Vec<Finding> {
    let mut finder = Finder { source: Source(text), found: Vec::new(), variables: HashMap::new() };
    finder.visit(top, Rank::Unnamed);
    finder.found
}

struct Finder<'a> {
    source: Source<'a>,
    found: Vec<Finding>,
    /// Which of those each variable holds.
    variables: HashMap<&'a [u8], Range<usize>>,
}

impl Finder<'_> {
    /// Looks through a group that is no grid. A grid with no name of its own has the `outer` rank.
    fn visit(&mut self, group: &Group, outer: Rank) {
        let (source, mut entries, mut follows_row) = (self.source, group.entries().peekable(), false);
        while let Some(entry @ Entry { name, nodes }) = entries.next() {
            let Some(first) = nodes.first() else { continue };
            let next = entries.peek().filter(|next| next.name.is_none()).map(|next| next.nodes);
            let is_further_row = std::mem::take(&mut follows_row) && name.is_none();
            if name.is_none() && source.is_folded(nodes) {
                let end = nodes.last().and_then(Node::group).map_or(first.start(), |list| list.end);
                self.add([first.start(), end], Found::Grid(Rank::Folded, Err(Cause::other(FOLDED).at(first.start()))));
                continue;
            }
            let before = self.found.len();
            let rank = match name.map(|name| name.key) {
                Some(Some(Key::Grid | Key::Maze)) => Rank::Named,
                Some(Some(key)) if !matches!(key, Key::Row | Key::Col) => {
                    self.add_end(key, nodes, next);
                    continue;
                }
                Some(_) => Rank::Unnamed,
                None => outer,
            };
            // One list under a name is no grid, unless more rows follow it.
            let is_followed = || next.and_then(|next| source.lone_row(next)).is_some();
            // Among other rows, one on several lines has been wrapped by numpy. Alone, it is MATLAB's matrix.
            let is_row_alone = || name.is_none() && (is_further_row || !source.is_even_matrix(nodes));
            let may_be_row = group.is_top() && (is_followed() || is_row_alone());
            let elided =
                (is_further_row && source.is_ellipsis(first)).then(|| Err(Cause::other(ELIDED).at(first.start())));
            match elided.or_else(|| may_be_row.then(|| source.lone_row(nodes))?) {
                Some(row) => {
                    self.add_lone_row(nodes, row, rank, is_further_row);
                    follows_row = true;
                }
                None => self.visit_value(entry, rank),
            }
            self.follow(entry, before);
        }
    }

    /// Notes which variable holds the grids that `entry` has added after `before`, and spoils any grid that it changes.
    fn follow(&mut self, entry: Entry, before: usize) {
        let (text, added) = (self.source.0, before..self.found.len());
        let is_new = self.found[before..].iter().any(|found| matches!(found.what, Found::Grid(_, Ok(_))));
        if let Some(name) = entry.name.filter(|_| is_new) {
            self.variables.insert(variable(name.declared.of(text)), added.clone());
            operation(text, entry.nodes).into_iter().for_each(|at| self.spoil(added.clone(), at));
        } else if let Some((name, at)) = changed_variable(text, entry)
            && let Some(held) = self.variables.remove(name)
        {
            self.found.truncate(before);
            self.spoil(held, at);
        }
    }

    fn spoil(&mut self, grids: Range<usize>, at: usize) {
        for found in self.found.get_mut(grids).into_iter().flatten() {
            if let Found::Grid(_, rows @ Ok(_)) = &mut found.what {
                *rows = Err(Cause::other(CHANGED).at(at));
            }
        }
    }

    /// In `start = 0, 0`, the column is the `next` value. A value such as `'S'` or `None` is no end.
    fn add_end(&mut self, key: Key, nodes: &[Node], next: Option<&[Node]>) {
        let number = self.source.number(nodes);
        let what = match number.zip(next.and_then(|next| self.source.number(next))) {
            _ if key.axes().is_none() => Found::Coordinate(key, number),
            Some((row, col)) => Found::Points(key, Some(vec![Point::new(row, col)])),
            None if nodes.iter().any(|node| node.group().is_some()) => Found::Points(key, self.source.points(nodes)),
            None => return,
        };
        self.add([nodes[0].start(); 2], what);
    }

    /// Adds a row that has no brackets around it to the grid above it, or else starts a grid with it.
    fn add_lone_row(&mut self, nodes: &[Node], row: Result<Row, Fault>, rank: Rank, follows_row: bool) {
        let (text, start) = (self.source.0, nodes[0].start());
        let end = nodes.iter().filter_map(Node::group).next_back().map_or(start, |group| group.end);
        let above = self.found.last_mut().filter(|above| follows_row && !has_blank_line(&text[above.end..start]));
        let Some(Finding { end: grid_end, what: Found::Grid(_, rows), .. }) = above else {
            return self.add([start, end], Found::Grid(rank, row.map(|row| vec![row])));
        };
        *grid_end = end;
        match (rows, row) {
            (Ok(rows), Ok(row)) => rows.push(row),
            (rows @ Ok(_), Err(fault)) => *rows = Err(fault),
            (Err(_), _) => {}
        }
    }

    fn visit_value(&mut self, Entry { name, nodes }: Entry, rank: Rank) {
        for node in nodes {
            match node {
                Node::String(string) if name.is_some() && string.of(self.source.0).contains(&b'\n') => {
                    self.add([string.start(), string.end()], Found::Grid(rank, Ok(self.source.lines(*string))));
                }
                // A call whose result is not kept, such as that of `print`, makes no grid.
                Node::Group(group) if group.opener == b'(' && name.is_none() && nodes.len() > 1 => {
                    self.visit(group, rank)
                }
                Node::Group(group) if let Some(rows) = self.source.grid(group) => {
                    let is_pair = |row: &Row| matches!(row, Row::Cells { cells, .. } if cells.len() == 2);
                    let are_pairs = rank == Rank::Unnamed
                        && name.is_some()
                        && rows.as_ref().is_ok_and(|rows| rows.iter().all(is_pair));
                    self.add([group.start, group.end], Found::Grid(if are_pairs { Rank::Pairs } else { rank }, rows));
                }
                Node::Group(group) => self.visit_group(group, rank),
                _ => {}
            }
        }
    }

    /// A list of grids is at fault as a whole if some are missing.
    fn visit_group(&mut self, group: &Group, rank: Rank) {
        let before = self.found.len();
        self.visit(group, rank);
        let is_list = group.opener == b'[' && self.found[before..].iter().any(|found| found.what.rank().is_some());
        let is_flat = rank == Rank::Named
            && group.opener != b'('
            && self.source.cells(&group.nodes).is_some_and(|cells| cells.len() > 1);
        let (why, at) = match group.nodes.iter().find(|node| self.source.is_ellipsis(node)) {
            _ if is_flat => (FLAT, group.start),
            Some(dots) if is_list => (ELIDED, dots.start()),
            _ if is_list && !group.is_closed => (UNCLOSED, group.start),
            _ => return,
        };
        self.found.truncate(before);
        self.add([group.start, group.end], Found::Grid(rank, Err(Cause::other(why).at(at))));
    }

    fn add(&mut self, [start, end]: [usize; 2], what: Found) {
        self.found.push(Finding { start, end, what });
    }
}

fn has_blank_line(text: &[u8]) -> bool {
    let mut whole_lines = text.split_inclusive(|&byte| byte == b'\n').skip(1).filter(|line| line.ends_with(b"\n"));
    whole_lines.any(|line| line.trim_ascii().is_empty())
}
