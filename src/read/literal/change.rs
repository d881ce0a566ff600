//! Code that makes another grid of the one that is written out. It is not run, so such a grid is refused.

use super::tree::{Entry, Node};

pub(super) const CHANGED: &str =
    "this code changes the grid, and is not run; remove it, or print the grid and give that";

/// The methods that change a list, in any language.
const METHODS: [&str; 12] =
    ["append", "push", "push_back", "add", "insert", "extend", "pop", "splice", "reverse", "fill", "set", "swap"];

/// The functions that turn a grid, or that take its lists for columns.
const TURNS: [&[u8]; 7] = [b"t", b"cbind", b"frame", b"flip", b"flipud", b"fliplr", b"rot90"];

/// The last part of a name such as `self.maze` or `*maze`.
pub(super) fn variable(name: &[u8]) -> &[u8] {
    name.rsplit(|byte| b".*".contains(byte)).next().unwrap_or(name)
}

/// Where a value is worked out from another, as in `1 - grid`, `grid.T`, `[..] * 2` or `[..][::-1]`.
pub(super) fn operation(text: &[u8], nodes: &[Node]) -> Option<usize> {
    let is_operator = |word: &[u8]| match word {
        // A comment, or an arrow.
        [b'-', b'-' | b'>', ..] => false,
        // MATLAB's transpose.
        b"'" => true,
        [first, ..] if b"+-*~^".contains(first) => true,
        _ => {
            word.starts_with(b"==")
                || word.starts_with(b"!=")
                || [&b".T"[..], b"transpose"].iter().any(|end| word.ends_with(end))
        }
    };
    let is_operation = |&(index, node): &(usize, &Node)| match (node, &nodes[..index]) {
        // An item of a list in YAML.
        (Node::Word(word), []) if word.of(text) == b"-" => false,
        (Node::Word(word), _) => {
            let is_called = text.get(word.end()) == Some(&b'(');
            is_operator(word.of(text)) || is_called && TURNS.contains(&variable(word.of(text)))
        }
        (Node::Group(slice), [.., Node::Group(list)]) => {
            slice.opener == b'[' && slice.start == list.end && slice.nodes.iter().all(|node| node.group().is_none())
        }
        _ => false,
    };
    nodes.iter().enumerate().find(is_operation).map(|(_, node)| node.start())
}

/// The variable that a statement changes, and its place: `maze[0][1] = 1`, `maze = 1 - maze` or `maze.append(row)`.
pub(super) fn changed_variable<'a>(text: &'a [u8], Entry { name, nodes }: Entry) -> Option<(&'a [u8], usize)> {
    let called = || {
        let method = nodes.windows(2).find_map(|pair| pair[1].group().and(pair[0].span()))?;
        let (owner, last) = str::from_utf8(method.of(text)).ok()?.rsplit_once('.')?;
        let owner = if owner.is_empty() { nodes[0].span()?.of(text) } else { owner.as_bytes() };
        METHODS.contains(&last).then(|| (variable(owner), nodes[0].start()))
    };
    let assigned = name.map(|name| name.last).filter(|last| {
        let sign = text[last.end()..].trim_ascii_start();
        matches!(sign, [b'[' | b'(' | b'+' | b'-' | b'*' | b'^', ..]) || operation(text, nodes).is_some()
    });
    assigned.map(|last| (variable(last.of(text)), last.start())).or_else(called)
}
