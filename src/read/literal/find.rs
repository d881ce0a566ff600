//! Finding the grids and the ends in a [tree](super::tree).
//!
//! The innermost brackets are rows, and so are strings. A grid is the brackets around rows, or rows that stand alone on
//! lines that follow each other. Nothing is worked out: a grid with anything else among its rows is a fault.

use super::tree::{Group, Node, Span};
use crate::error::Cause;
use crate::grid::Point;
use crate::read::fault::Fault;
use crate::read::legend::symbols;
use crate::read::table::{Key, whole};
use crate::read::values::{parse_cost, parse_number};

const ELIDED: &str =
    "`...` stands for cells that were left out in printing; print them all, or save the array to a file";
const UNCLOSED: &str = "this bracket is never closed; is the literal cut off?";
const NO_ROW: &str = "this is code, and not a row of cells; write out each row, or print the grid and give that";
const FLAT: &str = "the grid is one list of cells; put brackets around each row";

pub(super) enum Row {
    Cells { start: usize, cells: Vec<Span> },
    Characters(Span),
}

/// Something that the text says, and where it starts and ends.
pub(super) struct Finding {
    pub start: usize,
    pub end: usize,
    pub what: Found,
}

pub(super) enum Found {
    /// `is_named` says that it is assigned to one of the names for a grid.
    Grid { is_named: bool, rows: Result<Vec<Row>, Fault> },
    /// The value of a source or a target, if it is plain numbers.
    Points(Key, Option<Vec<Point>>),
    /// The same for one of their coordinates.
    Coordinate(Key, Option<u32>),
}

impl Found {
    pub fn key(&self) -> Key {
        match *self {
            Self::Grid { .. } => Key::Grid,
            Self::Points(key, _) | Self::Coordinate(key, _) => key,
        }
    }
}

/// What `nodes` say, in order.
pub(super) fn find(text: &[u8], nodes: &[Node]) -> Vec<Finding> {
    let mut finder = Finder { text, found: Vec::new() };
    finder.visit(nodes, None, true);
    finder.found
}

/// The nodes between two breaks, and the name that they are assigned to.
struct Entry<'a> {
    name: Option<Option<Key>>,
    nodes: &'a [Node],
}

fn entries(nodes: &[Node]) -> impl Iterator<Item = Entry<'_>> {
    let mut waiting = None;
    nodes.split(Node::is_break).filter(|nodes| !nodes.is_empty()).map(move |nodes| match nodes {
        [Node::Name(name), Node::Name(next), nodes @ ..] => {
            waiting = Some(*next);
            Entry { name: Some(*name), nodes }
        }
        [Node::Name(name), nodes @ ..] => Entry { name: Some(*name), nodes },
        _ => Entry { name: waiting.take(), nodes },
    })
}

/// The entries that have no name. In a call, the others are options such as `dtype=int`.
fn values(group: &Group) -> impl Iterator<Item = &[Node]> {
    entries(&group.nodes).filter(|entry| entry.name.is_none()).map(|entry| entry.nodes)
}

fn start_of(node: &Node) -> usize {
    node.group().map(|group| group.start).or(node.span().map(Span::start)).unwrap_or_default()
}

struct Finder<'a> {
    text: &'a [u8],
    found: Vec<Finding>,
}

impl Finder<'_> {
    /// Looks through the entries of a group that is no grid. `outer` is the name of that group.
    fn visit(&mut self, nodes: &[Node], outer: Option<Key>, is_top: bool) {
        let (mut entries, mut is_in_run) = (entries(nodes).peekable(), false);
        while let Some(Entry { name, nodes }) = entries.next() {
            let (key, Some(first)) = (name.unwrap_or(outer), nodes.first()) else { continue };
            let (start, was_in_run) = (start_of(first), std::mem::take(&mut is_in_run));
            let add = |this: &mut Self, what| this.found.push(Finding { start, end: start, what });
            match key {
                Some(end @ (Key::Source | Key::Target)) => {
                    let second =
                        entries.peek().filter(|next| next.name.is_none()).and_then(|next| self.number(next.nodes));
                    if let Some((row, col)) = self.number(nodes).zip(second) {
                        add(self, Found::Points(end, Some(vec![Point::new(row, col)])));
                    } else if nodes.iter().any(|node| node.group().is_some()) {
                        let points = self.points(nodes);
                        add(self, Found::Points(end, points));
                    }
                }
                Some(axis @ (Key::SourceRow | Key::SourceCol | Key::TargetRow | Key::TargetCol)) => {
                    let number = self.number(nodes);
                    add(self, Found::Coordinate(axis, number));
                }
                _ => {
                    let (key, follows_row) =
                        (key.filter(|key| matches!(key, Key::Grid | Key::Maze)), was_in_run && name.is_none());
                    // One list under a name is no grid, unless more rows follow it.
                    let has_more = |next: &Entry| next.name.is_none() && self.lone_row(next.nodes).is_some();
                    let may_be_row = is_top && (name.is_none() || entries.peek().is_some_and(has_more));
                    let elided = (follows_row && is_ellipsis(self.text, first)).then(|| Err(fault(ELIDED, start)));
                    let row = elided.or_else(|| may_be_row.then(|| self.lone_row(nodes))?);
                    is_in_run = row.is_some();
                    match row {
                        Some(row) => self.add_lone_row(nodes, row, key, follows_row),
                        None => self.visit_value(nodes, name.is_some(), key),
                    }
                }
            }
        }
    }

    /// The row that an entry is meant as, if it has no brackets around it but its own.
    fn lone_row(&self, nodes: &[Node]) -> Option<Result<Row, Fault>> {
        let group = nodes.iter().filter_map(Node::group).next_back()?;
        let opens_line = group.start == start_of(&nodes[0]);
        match self.row(nodes) {
            // Calls and pairs of coordinates are far more common than rows in round brackets.
            Some(Ok(Row::Cells { cells, .. })) if group.opener == b'(' && (cells.len() < 3 || !opens_line) => None,
            Some(Ok(row)) if group.opener == b'(' || !opens_line => {
                (matches!(row, Row::Cells { .. }) && self.are_cells(&row)).then_some(Ok(row))
            }
            None if group.opener != b'(' && opens_line && self.cells(group).is_some() => {
                Some(Err(fault(NO_ROW, group.start)))
            }
            row => row,
        }
    }

    /// Adds such a row to the grid above it, or else starts a grid with it.
    fn add_lone_row(&mut self, nodes: &[Node], row: Result<Row, Fault>, key: Option<Key>, follows_row: bool) {
        let (text, start) = (self.text, start_of(&nodes[0]));
        let end = nodes.iter().filter_map(Node::group).next_back().map_or(start, |group| group.end);
        match (self.found.last_mut().filter(|above| follows_row && !has_blank_line(&text[above.end..start])), row) {
            (Some(Finding { end: above, what: Found::Grid { rows: Ok(rows), .. }, .. }), Ok(row)) => {
                rows.push(row);
                *above = end;
            }
            (Some(Finding { end: above, what: Found::Grid { rows, .. }, .. }), row) => {
                *rows = std::mem::replace(rows, Ok(Vec::new())).and(row.map(|row| vec![row]));
                *above = end;
            }
            (_, row) => self.add_grid([start, end], key, row.map(|row| vec![row])),
        }
    }

    fn visit_value(&mut self, nodes: &[Node], is_assigned: bool, key: Option<Key>) {
        for node in nodes {
            match node {
                Node::String(string) if is_assigned && memchr::memchr(b'\n', string.of(self.text)).is_some() => {
                    let ends = [string.start(), string.start() + string.of(self.text).len()];
                    self.add_grid(ends, key, Ok(self.lines(*string)));
                }
                Node::Group(group) if let Some(rows) = self.rows(group) => {
                    self.add_grid([group.start, group.end], key, rows)
                }
                Node::Group(group) => self.visit_group(group, key),
                _ => {}
            }
        }
    }

    fn visit_group(&mut self, group: &Group, key: Option<Key>) {
        let before = self.found.len();
        self.visit(&group.nodes, key, false);
        let has_grids = self.found[before..].iter().any(|found| matches!(found.what, Found::Grid { .. }));
        let is_flat = key.is_some() && group.opener != b'(' && self.cells(group).is_some_and(|cells| cells.len() > 1);
        let wrong = match group.nodes.iter().find(|node| is_ellipsis(self.text, node)) {
            _ if is_flat => fault(FLAT, group.start),
            Some(dots) if has_grids && group.opener == b'[' => fault(ELIDED, start_of(dots)),
            _ if has_grids && group.opener == b'[' && !group.is_closed => fault(UNCLOSED, group.start),
            _ => return,
        };
        self.found.truncate(before);
        self.add_grid([group.start, group.end], key, Err(wrong));
    }

    fn add_grid(&mut self, [start, end]: [usize; 2], key: Option<Key>, rows: Result<Vec<Row>, Fault>) {
        self.found.push(Finding { start, end, what: Found::Grid { is_named: key.is_some(), rows } });
    }

    /// The rows of `group`, if it is a grid: some of its entries are plainly rows, and none is a grid itself.
    fn rows(&self, group: &Group) -> Option<Result<Vec<Row>, Fault>> {
        let has_semicolons = group.nodes.iter().any(|node| matches!(node, Node::Break(b';')));
        let rows = match has_semicolons {
            // As MATLAB and Julia write a matrix. Anywhere else they divide statements, or give a length.
            true => {
                let row =
                    |nodes: &[Node]| Some(Row::Cells { start: start_of(nodes.first()?), cells: self.spans(nodes)? });
                let lines =
                    group.nodes.split(|node| matches!(node, Node::Break(b';' | b'\n'))).filter(|row| !row.is_empty());
                let rows = lines.map(row).collect::<Option<Vec<_>>>()?;
                let is_wide = matches!(rows.first()?, Row::Cells { cells, .. } if cells.len() > 1);
                (group.opener == b'[' && is_wide && self.are_cells(&rows[0])).then_some(Ok(rows))?
            }
            false => {
                let parts = values(group).flat_map(|nodes| {
                    // Rows need nothing between them.
                    let are_rows = nodes.iter().all(|node| node.group().is_some() || matches!(node, Node::String(_)));
                    nodes.chunks(if are_rows { 1 } else { nodes.len() })
                });
                let found = Vec::from_iter(parts.map(|nodes| (nodes, self.row(nodes))));
                let plain = found.iter().filter(|(_, row)| matches!(row, Some(Ok(row)) if self.are_cells(row))).count();
                let is_deeper = |nodes: &[Node]| {
                    self.core(nodes).and_then(Node::group).is_some_and(|inner| {
                        values(inner).any(|nodes| matches!(self.row(nodes), Some(Ok(row)) if self.are_cells(&row)))
                    })
                };
                let has_fault = found.iter().any(|(_, row)| matches!(row, Some(Err(_))));
                let least = if group.opener == b'(' { found.len().max(2) } else { usize::from(!has_fault) };
                if plain < least || found.iter().any(|(nodes, row)| row.is_none() && is_deeper(nodes)) {
                    return None;
                }
                let no_row = |nodes: &[Node]| {
                    fault(if is_ellipsis(self.text, &nodes[0]) { ELIDED } else { NO_ROW }, start_of(&nodes[0]))
                };
                found.into_iter().map(|(nodes, row)| row.unwrap_or_else(|| Err(no_row(nodes)))).collect()
            }
        };
        Some(if group.is_closed { rows } else { Err(fault(UNCLOSED, group.start)) })
    }

    /// The row that an entry is, or what is wrong with it. Nothing if it is something else.
    fn row(&self, nodes: &[Node]) -> Option<Result<Row, Fault>> {
        let group = match self.core(nodes)? {
            Node::Group(group) => group,
            string => {
                return string.span().filter(|&span| self.is_characters(span)).map(|span| Ok(Row::Characters(span)));
            }
        };
        if let [only] = &Vec::from_iter(values(group).take(2))[..]
            && let Some(row) =
                self.row(only).filter(|row| group.opener == b'(' || matches!(row, Ok(Row::Characters(_))))
        {
            return Some(row);
        }
        let cells = self.cells(group)?;
        Some(match group.nodes.iter().find(|node| is_ellipsis(self.text, node)) {
            Some(dots) if cells.len() > 1 && group.opener != b'(' => Err(fault(ELIDED, start_of(dots))),
            _ if !group.is_closed && group.opener != b'(' => Err(fault(UNCLOSED, group.start)),
            _ => Ok(Row::Cells { start: group.start, cells }),
        })
    }

    /// The one group or string of an entry, if all else in it is names, as in `new int[] {1, 0}` or `"S.#".chars()`.
    fn core<'n>(&self, nodes: &'n [Node]) -> Option<&'n Node> {
        let is_name = |word: &[u8]| {
            let first = word.iter().find(|byte| !b".&".contains(byte));
            first.map_or(
                word == b"&" || word == b"..." && nodes.len() == 2 && matches!(nodes[1], Node::String(_)),
                u8::is_ascii_alphabetic,
            )
        };
        let mut others = nodes.iter().filter(|node| !matches!(node, Node::Word(word) if is_name(word.of(self.text))));
        others.next().filter(|node| !matches!(node, Node::Word(_)) && others.next().is_none())
    }

    /// The cells of a group that has no brackets, names, semicolons or rows of characters in it.
    fn cells(&self, group: &Group) -> Option<Vec<Span>> {
        self.spans(&group.nodes).filter(|cells| !cells.is_empty())
    }

    fn spans(&self, nodes: &[Node]) -> Option<Vec<Span>> {
        let cell = |node: &Node| match node {
            Node::String(string) if self.is_characters(*string) => None,
            Node::Word(word) => Some(self.bare_number(*word)),
            _ => node.span(),
        };
        nodes.iter().filter(|node| !matches!(node, Node::Break(b',' | b'\n'))).map(cell).collect()
    }

    fn is_characters(&self, string: Span) -> bool {
        let string = string.of(self.text);
        symbols(string).nth(1).is_some() && !matches!(string, [b'\\', _])
    }

    /// Whether a row has only numbers and single characters.
    fn are_cells(&self, row: &Row) -> bool {
        let is_cell = |cell: &[u8]| symbols(cell).nth(1).is_none() || parse_cost(cell).is_some();
        match row {
            Row::Cells { cells, .. } => cells.iter().all(|cell| is_cell(cell.of(self.text))),
            Row::Characters(_) => true,
        }
    }

    /// The number in a word such as `1u8`, `1.0f` or `math.inf`, or else the whole word.
    fn bare_number(&self, word: Span) -> Span {
        let text = word.of(self.text);
        let suffix = text.iter().position(|byte| b"_iufdlUFDL".contains(byte)).filter(|_| text[0].is_ascii_digit());
        let is_type =
            |end: &usize| text[*end..].iter().any(u8::is_ascii_alphabetic) && text.len() - end <= "_usize".len();
        let module = text.iter().rposition(|&byte| byte == b'.').filter(|_| text[0].is_ascii_alphabetic());
        let part = Span::new(
            word.start() + module.map_or(0, |dot| dot + 1),
            word.start() + suffix.filter(is_type).unwrap_or(text.len()),
        );
        if parse_number(part.of(self.text)).is_some() { part } else { word }
    }

    /// The lines of a string, without the blank ones around them or the indent that they share.
    fn lines(&self, string: Span) -> Vec<Row> {
        let (text, is_blank) = (string.of(self.text), |line: &&[u8]| matches!(line.trim_ascii(), [] | [b'\\']));
        let mut lines = Vec::from_iter(text.split(|&byte| byte == b'\n').skip_while(is_blank));
        while lines.pop_if(|line| is_blank(&&**line)).is_some() {}
        let indent = lines.iter().map(|line| line.len() - line.trim_ascii_start().len()).min().unwrap_or(0);
        let row = |line: &&[u8]| {
            let start = line.as_ptr().addr() - self.text.as_ptr().addr();
            let end = start + line.strip_suffix(b"\r").unwrap_or(line).len();
            Row::Characters(Span::new(end.min(start + indent), end))
        };
        lines.iter().map(row).collect()
    }

    fn number(&self, nodes: &[Node]) -> Option<u32> {
        let [Node::Word(word)] = nodes else { return None };
        let word = self.bare_number(*word).of(self.text);
        parse_number(word).filter(|_| word[0].is_ascii_digit()).and_then(whole)
    }

    /// The points of `(0, 1)` or `Point { x: 1, y: 0 }`, or of a list of those.
    fn points(&self, nodes: &[Node]) -> Option<Vec<Point>> {
        let group = self.core(nodes)?.group().filter(|group| group.is_closed)?;
        let axis = |key| {
            entries(&group.nodes).find(|entry| entry.name == Some(Some(key))).and_then(|entry| self.number(entry.nodes))
        };
        let parts = Vec::from_iter(values(group).flat_map(|nodes| nodes.chunks(1)).map(|node| self.number(node)));
        match (axis(Key::Row), axis(Key::Col), &parts[..]) {
            (Some(row), Some(col), _) | (None, None, &[Some(row), Some(col)]) => Some(vec![Point::new(row, col)]),
            (_, _, []) => None,
            _ => values(group).map(|nodes| self.points(nodes)).collect::<Option<Vec<_>>>().map(|all| all.concat()),
        }
    }
}

fn has_blank_line(text: &[u8]) -> bool {
    let mut whole_lines = text.split_inclusive(|&byte| byte == b'\n').skip(1).filter(|line| line.ends_with(b"\n"));
    whole_lines.any(|line| line.trim_ascii().is_empty())
}

fn is_ellipsis(text: &[u8], node: &Node) -> bool {
    matches!(node, Node::Word(word) if ["...", "…", "⋮"].iter().any(|dots| word.of(text) == dots.as_bytes()))
}

fn fault(why: &str, at: usize) -> Fault {
    Cause::other(why).at(at)
}
