//! Sentences that name settings. The command spells a setting `--min-length 9`, and Python `min_length=9`, so a
//! message keeps its settings apart from its text until a front end words it.

use std::fmt;

use crate::keyword::keywords;

keywords! {
    /// Something that the caller can set, by its name in Python.
    #[non_exhaustive]
    #[expect(missing_docs, reason = "each is an option of the command, and the manual describes it")]
    pub enum Setting {
        AllowRepeats = "allow_repeats",
        Answer = "answer",
        Balance = "balance",
        Base = "base",
        Cell = "cell",
        Colours = "colours",
        Columns = "columns",
        Corners = "corners",
        Costs = "costs",
        Count = "count",
        Delimiter = "delimiter",
        DoorBits = "door_bits",
        DropNames = "drop_names",
        Each = "each",
        Endpoints = "endpoints",
        Format = "format",
        Header = "header",
        InputFormat = "input_format",
        Keep = "keep",
        Kind = "kind",
        Labels = "labels",
        LargestComponent = "largest_component",
        Layout = "layout",
        Legend = "legend",
        Loops = "loops",
        MapDelimiter = "map_delimiter",
        MapFormat = "map_format",
        MapHeader = "map_header",
        MaxLength = "max_length",
        MinLength = "min_length",
        Moves = "moves",
        Open = "open",
        Order = "order",
        Output = "output",
        Pixels = "pixels",
        Prefer = "prefer",
        Queries = "queries",
        Relabel = "relabel",
        Scale = "scale",
        Seed = "seed",
        Shard = "shard",
        SharedStream = "shared_stream",
        Size = "size",
        Snap = "snap",
        Solution = "solution",
        Source = "source",
        Split = "split",
        Target = "target",
        Template = "template",
        Threads = "threads",
        UniquePath = "unique_path",
        Units = "units",
        Unreachable = "unreachable",
        Unsolvable = "unsolvable",
        Wall = "wall",
        WallBits = "wall_bits",
        Walls = "walls",
    }
}

/// Why something failed, and what to do about it. As text, it has its settings in backticks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message(Vec<Phrase>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Phrase {
    Text(String),
    Setting(Setting, Option<String>),
}

impl Message {
    /// The text, with each setting and its suggested value as `spell` gives them.
    pub fn worded(&self, spell: impl Fn(Setting, Option<&str>) -> String) -> String {
        let word = |phrase: &Phrase| match phrase {
            Phrase::Text(text) => text.clone(),
            Phrase::Setting(setting, value) => spell(*setting, value.as_deref()),
        };
        self.0.iter().map(word).collect()
    }

    /// A message that is just a setting, with the value to give it if there is one.
    pub fn setting(setting: Setting, value: Option<String>) -> Self {
        Self(vec![Phrase::Setting(setting, value)])
    }

    /// This message, and then another.
    #[must_use]
    pub fn then(mut self, next: impl Into<Self>) -> Self {
        self.0.extend(next.into().0);
        self
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(|setting, value| match value {
            Some(value) => format!("`{setting} = {value}`"),
            None => format!("`{setting}`"),
        }))
    }
}

impl std::error::Error for Message {}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Phrase::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<fmt::Arguments<'_>> for Message {
    fn from(text: fmt::Arguments<'_>) -> Self {
        text.to_string().into()
    }
}

impl From<&Self> for Message {
    fn from(message: &Self) -> Self {
        message.clone()
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self::setting(setting, None)
    }
}

/// Builds a [`Message`] from format strings, `[Setting]`, `[Setting = value]` and `(another message)`:
///
/// ```text
/// message! { "unknown cell {cell:?}; name it with " [Wall] " or give " [Open = 0] }
/// ```
macro_rules! message {
    (@ [$setting:ident]) => { $crate::error::Setting::$setting };
    (@ [$setting:ident = $value:expr]) => {
        $crate::error::Message::setting($crate::error::Setting::$setting, Some($value.to_string()))
    };
    (@ ($other:expr)) => { $other };
    (@ $text:literal) => { format_args!($text) };
    ($($phrase:tt)+) => {
        $crate::error::Message::default()$(.then($crate::error::message!(@ $phrase)))+
    };
}
pub(crate) use message;

#[cfg(test)]
mod tests {
    #[test]
    fn only_settings_are_spelled_by_the_front_end() {
        let cell = "[Wall]";
        let message = message! { "unknown cell {cell}; name it with " [Wall] " or give " [Open = 0] };
        assert_eq!(message.to_string(), "unknown cell [Wall]; name it with `wall` or give `open = 0`");
        let worded = message.worded(|setting, value| format!("<{setting}:{}>", value.unwrap_or("")));
        assert_eq!(worded, "unknown cell [Wall]; name it with <wall:> or give <open:0>");
    }
}
