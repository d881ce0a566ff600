//! The one table of column names, for every kind of record and every format.

/// What a column, a JSON key or an array of an archive holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::read) enum Key {
    Grid,
    /// The grid, in a table of mazes that has no [`Self::Grid`]. The id of a maze, in a table of queries.
    Maze,
    Rows,
    Cols,
    /// HRM's square maze on one line, and the same with its path.
    Question,
    Answer,
    Source,
    SourceRow,
    SourceCol,
    Target,
    TargetRow,
    TargetCol,
    /// All four coordinates of a query.
    Query,
    Map,
    Point,
    Row,
    Col,
    Name,
    Distance,
    /// The moves and the form of answer that a prompt asks for.
    Rules,
    Id,
    Sample,
    Directions,
    Path,
    /// A language model's reply.
    Text,
    Actions,
    Policies,
    /// A class, or a score for each class, for each cell.
    Logits,
    Mask,
}

impl Key {
    pub const COUNT: usize = Self::Mask as usize + 1;

    /// Letter case, spaces and punctuation do not count, but a leading `_` marks a name as some program's own.
    #[inline]
    pub fn of(name: &[u8]) -> Option<Self> {
        Self::of_letters(name).or_else(|| Self::of_spelling(name))
    }

    fn of_spelling(name: &[u8]) -> Option<Self> {
        let (mut letters, mut length) = ([0; 20], 0);
        for byte in name.iter().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()) {
            *letters.get_mut(length)? = byte.to_ascii_lowercase();
            length += 1;
        }
        Self::of_letters(&letters[..length]).filter(|_| !name.starts_with(b"_"))
    }

    #[inline]
    fn of_letters(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"grid" | b"matrix" => Self::Grid,
            b"maze" => Self::Maze,
            b"rows" => Self::Rows,
            b"cols" => Self::Cols,
            b"question" => Self::Question,
            b"answer" => Self::Answer,
            b"source" | b"start" => Self::Source,
            b"target" | b"goal" | b"destination" | b"end" => Self::Target,
            b"query" | b"queries" => Self::Query,
            b"map" => Self::Map,
            b"point" => Self::Point,
            b"row" | b"r" | b"y" => Self::Row,
            b"col" | b"column" | b"c" | b"x" => Self::Col,
            b"name" => Self::Name,
            b"distance" => Self::Distance,
            b"rules" => Self::Rules,
            b"id" => Self::Id,
            b"directions" => Self::Directions,
            b"path" => Self::Path,
            b"sample" => Self::Sample,
            b"text" | b"completion" => Self::Text,
            b"actions" => Self::Actions,
            b"policies" => Self::Policies,
            b"logits" => Self::Logits,
            b"mask" => Self::Mask,
            _ => return Self::of_coordinate(name),
        })
    }

    /// An end and then an axis, such as `start_x`.
    fn of_coordinate(name: &[u8]) -> Option<Self> {
        const AXES: [(&[u8], usize); 5] = [(b"row", 0), (b"y", 0), (b"col", 1), (b"column", 1), (b"x", 1)];
        let (end, axis) = AXES.into_iter().find_map(|(word, axis)| Some((name.strip_suffix(word)?, axis)))?;
        Some(Self::of_letters(end).filter(|&end| end != Self::Point)?.axes()?[axis])
    }

    /// The keys under which a point can be given as two numbers: its row, and its column.
    #[inline]
    pub fn axes(self) -> Option<[Self; 2]> {
        match self {
            Self::Source => Some([Self::SourceRow, Self::SourceCol]),
            Self::Target => Some([Self::TargetRow, Self::TargetCol]),
            Self::Point => Some([Self::Row, Self::Col]),
            _ => None,
        }
    }

    /// Its first name, for messages.
    pub fn name(self) -> String {
        format!("{self:?}")
            .to_lowercase()
            .replace("source", "source_")
            .replace("target", "target_")
            .trim_end_matches('_')
            .into()
    }
}

/// A set of keys.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::read) struct Keys(u32);

impl Keys {
    #[inline]
    pub const fn of(mut keys: &[Key]) -> Self {
        let mut bits = 0;
        while let [key, rest @ ..] = keys {
            (bits, keys) = (bits | 1 << *key as u32, rest);
        }
        Self(bits)
    }

    #[inline]
    pub fn add(&mut self, key: Key) {
        self.0 |= 1 << key as u32;
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn has(self, key: Key) -> bool {
        self.0 >> key as u32 & 1 == 1
    }

    #[inline]
    pub fn has_any(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    #[inline]
    pub fn is_within(self, others: Self) -> bool {
        self.0 & !others.0 == 0
    }

    /// Whether there is a column for `point`, or one for each of its axes.
    #[inline]
    pub fn has_point(self, point: Key) -> bool {
        self.has(point) || point.axes().is_some_and(|axes| Self::of(&axes).is_within(self))
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl FromIterator<Key> for Keys {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        Self(keys.into_iter().fold(0, |bits, key| bits | 1 << key as u32))
    }
}

/// What a table must have to hold one kind of record.
pub(in crate::read) struct RecordKind {
    /// The columns that are read. Any others are passed over.
    pub keys: Keys,
    pub is_enough: fn(Keys) -> bool,
    /// What the columns hold if they have no names. Empty if they must have names.
    pub in_order: &'static [Key],
    /// What an array holds if it has no name.
    pub unnamed: Key,
    /// What to say of a table that lacks the columns.
    pub advice: &'static str,
}

impl RecordKind {
    #[inline]
    pub fn key(&self, name: &[u8]) -> Option<Key> {
        Key::of(name).filter(|&key| self.keys.has(key) && !(self.has_positions() && names_row_or_col(key, name)))
    }

    /// Whether the points are x,y in a map's frame, for which a row or a column must not be mistaken.
    #[inline]
    fn has_positions(&self) -> bool {
        matches!(self.in_order, [Key::Col | Key::SourceCol, ..])
    }

    /// What each column holds, if the names say enough.
    pub fn named_columns(&self, names: &[impl AsRef<[u8]>]) -> Option<Vec<Option<Key>>> {
        let keys: Vec<_> = names.iter().map(|name| self.key(name.as_ref())).collect();
        (self.is_enough)(keys.iter().flatten().copied().collect()).then_some(keys)
    }

    /// What each column holds, if the names only number them, as in `0,1,2,3` or `V1,V2`. An index may come first.
    pub fn numbered_columns(&self, names: &[impl AsRef<[u8]>]) -> Option<Vec<Option<Key>>> {
        let index = usize::from(names.first()?.as_ref().is_empty());
        let numbered: Vec<_> = names[index..].iter().map(|name| name.as_ref().split_last()).collect::<Option<_>>()?;
        let (&first, stem) = *numbered.first().filter(|(first, _)| matches!(first, b'0' | b'1'))?;
        let is_numbered = numbered.iter().zip(first..=b'9').all(|(&name, number)| name == (&number, stem));
        let keys = std::iter::repeat_n(None, index).chain(self.in_order.iter().copied().map(Some));
        (is_numbered && numbered.len() == self.in_order.len()).then(|| keys.collect())
    }
}

fn names_row_or_col(key: Key, name: &[u8]) -> bool {
    let is_axis =
        [Key::Point, Key::Source, Key::Target].iter().filter_map(|point| point.axes()).any(|axes| axes.contains(&key));
    is_axis && !matches!(name.iter().rfind(|byte| byte.is_ascii_alphabetic()), Some(b'x' | b'X' | b'y' | b'Y'))
}
