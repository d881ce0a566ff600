//! Taking source code apart into a [tree](super::tree).
//!
//! Comments, subscripts such as those of `int[3][3]`, and empty brackets are left out. Whatever stands before a `=`, a `<-` or a
//! `:` becomes one [`Node::Name`].

use memchr::{memchr, memmem};

use super::tree::{Group, Name, Node, Span};
use crate::read::legend::symbols;
use crate::read::table::Key;

/// The deepest that brackets may be nested.
pub(super) const MAX_DEPTH: usize = 64;

/// A word processor may turn a quote either way. Each has three bytes.
const CURLY_QUOTES: [[&str; 2]; 2] = [["‘", "’"], ["“", "”"]];

/// All of `text` as one group, unless its brackets are nested too deeply.
pub(super) fn parse(text: &[u8]) -> Option<Group> {
    let has_prompts = text.trim_ascii_start().starts_with(b">>>");
    Parser { text, at: 0, has_prompts }.group(0, 0)
}

struct Parser<'a> {
    text: &'a [u8],
    at: usize,
    /// Whether the text is from Python's console, where `...` opens each further line of a statement.
    has_prompts: bool,
}

impl Parser<'_> {
    /// Reads up to the bracket that closes `opener`, which has just been passed. The whole text has the opener 0.
    fn group(&mut self, opener: u8, depth: usize) -> Option<Group> {
        let (start, mut nodes, mut is_closed) = (self.at.saturating_sub(1), Vec::new(), false);
        // Whether a `[` here would be a subscript, and whether a `#` would be a cell.
        let (mut follows_name, mut is_in_row) = (false, depth > 0 && self.closes_on_this_line());
        while let Some(&byte) = self.text.get(self.at) {
            let (at, rest, is_attached) = (self.at, &self.text[self.at..], std::mem::take(&mut follows_name));
            let opens_line = at == 0 || self.text[at - 1] == b'\n';
            self.at += 1;
            match rest {
                [b'#', ..] if !is_in_row => self.skip_line(),
                [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => self.skip_line(),
                [b'/', b'*', inside @ ..] => {
                    self.at = memmem::find(inside, b"*/").map_or(self.text.len(), |end| at + end + 4)
                }
                [b'.', b'.', b'.', ..] | [b'>', b'>', b'>', ..] if opens_line && self.has_prompts => self.at = at + 3,
                // A browser's console puts the colon after a row's number on a line of its own.
                [b'\n', b':', ..] | [b'\r', b'\n', b':', ..] => self.at = at + usize::from(byte == b'\r') + 1,
                [b'\n', ..] if matches!(nodes.last(), Some(Node::Name(_))) => {}
                [b'r', b'#', b'"', ..] => self.at = at + 2,
                [b'\n' | b',' | b';', ..] => {
                    is_in_row &= byte != b'\n';
                    // Java prints a space as it is, between two commas.
                    if byte == b',' && matches!(nodes.last(), None | Some(Node::Break(b','))) && is_in_row {
                        nodes.push(Node::String(Span::new(at, at)));
                    }
                    nodes.push(Node::Break(byte));
                }
                _ if let Some(length) = space_len(rest) => self.at = at + length,
                [b'(' | b'[' | b'{', ..] if depth == MAX_DEPTH => return None,
                [b'(' | b'[' | b'{', ..] => {
                    let group = self.group(byte, depth + 1)?;
                    follows_name = is_attached && byte == b'[' || group.nodes.is_empty();
                    if !follows_name {
                        self.push_group(&mut nodes, group, is_attached);
                    }
                }
                [b')' | b']' | b'}', ..] if depth == 0 => {}
                [b')' | b']' | b'}', ..] => {
                    is_closed = matches!(&[opener, byte], b"()" | b"[]" | b"{}");
                    break;
                }
                [b'<', b'-', b' ', ..] => {
                    self.at += 1;
                    self.name(&mut nodes, b'=', depth);
                }
                [b'=' | b':', ..] if !is_operator(rest) => self.name(&mut nodes, byte, depth),
                [b'"' | b'\'', ..]
                    if matches!(nodes.last(), Some(Node::Name(_)))
                        && let Some(rows) = self.escaped_rows(at) =>
                {
                    self.at = rows.end;
                    nodes.push(Node::Group(rows.into()));
                }
                _ if let Some((inside, end)) = self.string(at) => {
                    self.at = end;
                    nodes.push(Node::String(inside));
                }
                _ => {
                    self.at = at + word_len(rest);
                    follows_name = self.text[self.at - 1].is_ascii_alphanumeric() || self.text[self.at - 1] == b'>';
                    nodes.push(Node::Word(Span::new(at, self.at)));
                }
            }
        }
        Some(Group { opener, start, end: self.at, is_closed, nodes })
    }

    fn closes_on_this_line(&self) -> bool {
        self.text[self.at..].iter().find(|byte| b"()[]{}\n".contains(byte)).is_some_and(|byte| b")]}".contains(byte))
    }

    fn skip_line(&mut self) {
        self.at = memchr(b'\n', &self.text[self.at..]).map_or(self.text.len(), |end| self.at + end);
    }

    /// A call that only gives a number its type, as `np.int64(1)` or `float('inf')` does, is that number.
    /// The length that a browser prints before a list, as in `(3) [1, 0, 1]`, is dropped.
    fn push_group(&self, nodes: &mut Vec<Node>, group: Group, is_call: bool) {
        let is_length = |before: &Group| matches!(&self.text[before.start..group.start], [b'(', digits @ .., b')', b' '] if digits.iter().all(u8::is_ascii_digit));
        nodes.pop_if(|last| group.opener == b'[' && last.group().is_some_and(is_length));
        let is_type = |name: &[u8]| {
            [&b"int"[..], b"float", b"bool", b"str"].iter().any(|kind| memmem::find(name, kind).is_some())
        };
        if let (Some(Node::Word(name)), [value], b'(', true) =
            (nodes.last_mut(), &group.nodes[..], group.opener, is_call)
            && let Some(value) =
                value.span().filter(|_| is_type(name.of(self.text)) && !name.of(self.text).ends_with(b"Of"))
        {
            *name = value;
        } else {
            nodes.push(Node::Group(group.into()));
        }
    }

    /// What the string at `at` holds, and where it ends. A quote that is not closed in time is only a character.
    fn string(&self, at: usize) -> Option<(Span, usize)> {
        let rest = &self.text[at..];
        if let Some(quotes) = CURLY_QUOTES.iter().find(|quotes| opens_with_any(rest, *quotes)) {
            let mut line = (3..rest.len()).take_while(|&end| rest[end] != b'\n');
            let end = at + line.find(|&end| opens_with_any(&rest[end..], quotes))?;
            return Some((Span::new(at + 3, end), end + 3));
        }
        let quote = [&b"\"\"\""[..], b"'''", b"\"", b"'", b"`"].into_iter().find(|quote| rest.starts_with(quote))?;
        // In Rust, a plain string may span lines too. It then opens as `= "\` or `r#"` at the end of one.
        let opens_lines = matches!(rest, [b'"', b'\\', b'\r' | b'\n', ..] | [b'"', b'\r' | b'\n', ..])
            && [&b"= "[..], b"= r", b"r#"].iter().any(|before| self.text[..at].ends_with(before));
        let (may_span_lines, mut end) = (quote.len() > 1 || quote == b"`" || opens_lines, quote.len());
        while !rest.get(end..)?.starts_with(quote) {
            end += match rest.get(end)? {
                b'\n' if !may_span_lines => return None,
                // An escaped quote could be taken for a string again and again, so only a cell may be one.
                b'\\' if end == 1 && rest.get(3) == Some(&quote[0]) => 2,
                _ => 1,
            };
        }
        let is_escaped = matches!(rest[quote.len()..end], [b'\\', _]);
        Some((Span::new(at + quote.len() + usize::from(is_escaped), at + end), at + end + quote.len()))
    }

    /// `"S#\n.T"` or `"S#\n" + ".T\n"` as a list of rows, if there are several of one length.
    fn escaped_rows(&self, start: usize) -> Option<Group> {
        let (mut rows, mut at, mut end) = (Vec::new(), start, start);
        while let Some((inside, after)) = self.string(at) {
            let mut from = inside.start();
            for escape in memmem::find_iter(inside.of(self.text), br"\n").map(|offset| inside.start() + offset) {
                rows.push(Span::new(std::mem::replace(&mut from, escape + 2), escape));
            }
            end = after;
            if from < inside.end() {
                rows.push(Span::new(from, inside.end()));
                break;
            }
            at = end + self.text[end..].iter().take_while(|byte| b" \t\r\n+".contains(byte)).count();
        }
        let width = |row: &Span| symbols(row.of(self.text)).count();
        let first = width(rows.first()?);
        let is_grid = rows.len() > 1 && first > 1 && rows.iter().all(|row| width(row) == first);
        is_grid.then(|| Group {
            opener: b'[',
            start,
            end,
            is_closed: true,
            nodes: rows.into_iter().map(Node::String).collect(),
        })
    }

    /// Makes a name of what stands before `sign`. A label that ends in no letter, such as `Row 0:`, is dropped.
    fn name(&self, nodes: &mut Vec<Node>, sign: u8, depth: usize) {
        // In `start=(0, 0) end=(1, 1)`, only the next name ends a value.
        if let [.., Node::Name(_), Node::Group(_), Node::Word(_) | Node::String(_)] = nodes[..] {
            nodes.insert(nodes.len() - 1, Node::Break(b','));
        }
        let left = nodes.split_off(nodes.iter().rposition(Node::is_break).map_or(0, |last| last + 1));
        let key = left.iter().rev().find_map(|node| match node {
            Node::Name(name) => name.key,
            _ => self.key(node.span()?),
        });
        let is_name = |word: &Span| matches!(word.of(self.text), [first, ..] if first.is_ascii_alphabetic() || b"_$*".contains(first) && word.end() > word.start() + 1);
        let last = left.iter().filter_map(Node::span).rfind(is_name).unwrap_or(Span::new(self.at, self.at));
        let declared = match left[..] {
            [Node::Name(name), ..] if !self.text[name.last.end()..last.start()].contains(&b'\n') => name.last,
            _ => last,
        };
        // In `start, end = a, b`, each name waits for its value.
        if let (
            [.., Node::Break(b'\n' | b';'), first @ Node::Word(_), Node::Break(b',')]
            | [first @ Node::Word(_), Node::Break(b',')],
            b'=',
            0,
        ) = (&mut nodes[..], sign, depth)
        {
            let name = first.span().unwrap_or(last);
            *first = Node::Name(Name { key: self.key(name), declared: name, last: name });
            nodes.pop();
        }
        let ends_in_letter = |name: Span| name.of(self.text).last().is_some_and(u8::is_ascii_alphabetic);
        if sign == b'=' || left.last().and_then(Node::span).is_some_and(ends_in_letter) {
            nodes.push(Node::Name(Name { key, declared, last }));
        }
    }

    /// What a variable such as `start.x` or `self.start` holds, if that is of use.
    fn key(&self, name: Span) -> Option<Key> {
        use Key::*;
        let name = name.of(self.text);
        let tails = (0..name.len()).filter(|&at| at == 0 || name[at - 1] == b'.').rev().take(2);
        let is_used = |key: &Key| {
            matches!(key, Grid | Maze | Source | SourceRow | SourceCol | Target | TargetRow | TargetCol | Row | Col)
        };
        tails.filter_map(|at| Key::of(&name[at..])).filter(is_used).last()
    }
}

fn is_operator(text: &[u8]) -> bool {
    matches!(text, [b'=' | b'!' | b'<', b'=', ..] | [b':', b':', ..])
}

/// The length of the space that opens `text`. A web page may have no-break spaces, and spaces of no width.
fn space_len(text: &[u8]) -> Option<usize> {
    match text {
        [byte, ..] if byte.is_ascii_whitespace() => Some(1),
        [0xc2, 0xa0, ..] => Some(2),
        [0xe2, 0x80, 0x8b, ..] => Some(3),
        _ => None,
    }
}

fn opens_with_any(text: &[u8], quotes: &[&str]) -> bool {
    quotes.iter().any(|quote| text.starts_with(quote.as_bytes()))
}

/// A word has at least one byte.
fn word_len(text: &[u8]) -> usize {
    let mut length = if is_operator(text) { 2 } else { 1 };
    loop {
        length += match &text[length..] {
            rest if is_operator(rest) => 2,
            [] | [b'/', b'/' | b'*', ..] => return length,
            rest if space_len(rest).is_some() || opens_with_any(rest, CURLY_QUOTES.as_flattened()) => return length,
            [byte, ..] if b"()[]{},;=:\"'`#".contains(byte) => return length,
            _ => 1,
        };
    }
}
