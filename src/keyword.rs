//! Enums that users name by words, such as `--kind dfs` or `kind="dfs"`.

use std::fmt::Display;
use std::str::FromStr;

/// One of a few values that users name by a word, in any letter case, and with `-` or `_`.
pub trait Keyword: Copy + Display + FromStr<Err = String> + 'static {
    /// Every value, with its word and a line of help.
    const CHOICES: &[(Self, &str, &str)];

    /// The word for this value.
    fn word(self) -> &'static str;
}

pub(crate) fn parse<K: Keyword>(text: &str) -> Result<K, String> {
    let plain = |word: &str| word.replace('-', "_").to_ascii_lowercase();
    let choice = K::CHOICES.iter().find(|(_, word, _)| plain(word) == plain(text));
    choice.map(|&(value, ..)| value).ok_or_else(|| {
        let words = Vec::from_iter(K::CHOICES.iter().map(|&(_, word, _)| word));
        format!("{text:?} is not one of {}", words.join(", "))
    })
}

/// Declares an enum that is a [`Keyword`]. Each variant is `Name = "word"`, and its doc comment is its help. If the enum
/// derives `Default`, one of them is `Name = "word" as default`.
macro_rules! keywords {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[doc = $help:literal])* $variant:ident = $word:literal $(as $default:ident)?,)+
        }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $(#[$attribute])*
        $visibility enum $name {
            $($(#[doc = $help])* $(#[$default])? $variant,)+
        }

        impl $crate::keyword::Keyword for $name {
            const CHOICES: &[(Self, &str, &str)] = &[$((Self::$variant, $word, concat!($($help),*).trim_ascii())),+];

            fn word(self) -> &'static str {
                Self::CHOICES[self as usize].1
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                $crate::keyword::parse(text)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::keyword::Keyword::word(*self))
            }
        }
    };
}
pub(crate) use keywords;
