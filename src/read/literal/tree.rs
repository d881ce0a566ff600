//! Source code of any language, as words and strings within brackets.

use crate::read::table::Key;

/// A part of the text.
#[derive(Clone, Copy)]
pub(super) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn of(self, text: &[u8]) -> &[u8] {
        &text[self.start as usize..self.end as usize]
    }
}

pub(super) enum Node {
    Word(Span),
    /// What lies between quotes.
    String(Span),
    Group(Box<Group>),
    /// What the next value is assigned to.
    Name(Name),
    /// A comma, a semicolon or a line break, which ends a value.
    Break(u8),
}

#[derive(Clone, Copy)]
pub(super) struct Name {
    /// What the variable holds, if that is of use.
    pub key: Option<Key>,
    /// The variable, as in `maze: list[str] =`.
    pub declared: Span,
    /// The last name before the sign, as in `for r in rows: maze[r][0] =`.
    pub last: Span,
}

/// What lies between two brackets.
pub(super) struct Group {
    pub opener: u8,
    pub start: usize,
    pub end: usize,
    pub is_closed: bool,
    pub nodes: Vec<Node>,
}

/// The nodes between two breaks, and the name that they are assigned to.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub name: Option<Name>,
    pub nodes: &'a [Node],
}

impl Entry<'_> {
    pub fn key(self) -> Option<Key> {
        self.name?.key
    }
}

impl Group {
    /// Whether this is the whole text.
    pub fn is_top(&self) -> bool {
        self.opener == 0
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let mut waiting = None;
        self.nodes.split(Node::is_break).filter(|nodes| !nodes.is_empty()).map(move |nodes| match nodes {
            [Node::Name(name), Node::Name(next), nodes @ ..] => {
                waiting = Some(*next);
                Entry { name: Some(*name), nodes }
            }
            [Node::Name(name), nodes @ ..] => Entry { name: Some(*name), nodes },
            _ => Entry { name: waiting.take(), nodes },
        })
    }

    /// The entries that have no name. In a call, the others are options such as `dtype=int`.
    pub fn values(&self) -> impl Iterator<Item = &[Node]> {
        self.entries().filter(|entry| entry.name.is_none()).map(|entry| entry.nodes)
    }
}

impl Node {
    pub fn is_break(&self) -> bool {
        matches!(self, Self::Break(_))
    }

    pub fn group(&self) -> Option<&Group> {
        if let Self::Group(group) = self { Some(group) } else { None }
    }

    /// Where a word, a string or a group starts.
    pub fn start(&self) -> usize {
        self.group().map(|group| group.start).or(self.span().map(Span::start)).unwrap_or_default()
    }

    /// Where a word or a string is.
    pub fn span(&self) -> Option<Span> {
        if let Self::Word(span) | Self::String(span) = self { Some(*span) } else { None }
    }
}
