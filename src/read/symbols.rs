//! The characters, values and colours that the user calls floor or wall.

/// Asks for the character before it to be shown as an emoji. It cannot be seen, and is passed over.
pub(super) const EMOJI_STYLE: &str = "\u{fe0f}";

/// Cells named by the user: characters such as `xo`, or a list of values, ranges and colours such as `0-19,255,#0000ff`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbols(String);

impl From<&str> for Symbols {
    fn from(symbols: &str) -> Self {
        Self(symbols.into())
    }
}

impl Symbols {
    fn items(&self) -> impl Iterator<Item = &str> {
        self.0.split(',').map(str::trim)
    }

    /// The characters of a drawn grid. Commas divide the items of a list, and are characters anywhere else.
    pub(super) fn chars(&self) -> impl Iterator<Item = char> {
        let is_list = self.items().all(|item| ValueRange::parse(item).is_some() || colour(item).is_some());
        let numbers = self.items().filter(move |item| is_list && item.parse::<f64>().is_ok());
        let ranges = self.items().filter_map(ValueRange::parse).filter(move |_| is_list);
        let digits = ranges.flat_map(|range| (0..10).filter(move |&digit| range.contains(digit.into())));
        // What only styles or joins emoji is never a cell of its own.
        let all =
            self.0.chars().filter(move |&symbol| !is_list && !EMOJI_STYLE.contains(symbol) && symbol != '\u{200d}');
        all.chain(numbers.flat_map(str::chars)).chain(digits.map(|digit: u8| (b'0' + digit).into()))
    }

    /// Each number and range. In any other item but a colour, such as `1C` or `02`, each digit is a value.
    pub(super) fn ranges(&self) -> impl Iterator<Item = ValueRange> {
        self.items().filter(|item| colour(item).is_none()).flat_map(|item| {
            let range = ValueRange::parse(item).filter(|_| !matches!(item.as_bytes(), [b'0', b'0'..=b'9', ..]));
            let digits =
                item.chars().filter_map(|symbol| symbol.to_digit(10)).map(|digit| ValueRange::of(digit.into()));
            range.into_iter().chain(digits.filter(move |_| range.is_none()))
        })
    }

    pub(super) fn has_value(&self, value: f64) -> bool {
        self.ranges().any(|range| range.contains(value))
    }

    /// Each `#rrggbb`.
    pub(super) fn colours(&self) -> impl Iterator<Item = [u8; 3]> {
        self.items().filter_map(colour)
    }

    /// The same for a grid of unsplit digits, where `13` names 1 and 3. `100` repeats a digit, so it is still a number.
    pub(super) fn of_single_digits(&self) -> Self {
        let is_digit_set = |item: &str| {
            item.char_indices().all(|(at, symbol)| symbol.is_ascii_digit() && !item[..at].contains(symbol))
        };
        let spread = |item: &str| match is_digit_set(item) {
            true => item.chars().flat_map(|digit| [digit, ',']).collect(),
            false => format!("{item},"),
        };
        Self(self.items().map(spread).collect())
    }
}

fn colour(item: &str) -> Option<[u8; 3]> {
    let digits = item.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'))?;
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}

/// One value, or a range with both its ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct ValueRange {
    pub low: f64,
    high: f64,
    /// The ends as they are in a text or an array that was made from numbers of single precision.
    as_singles: [f64; 2],
    /// The ends exactly, if they are written as integers.
    integers: Option<[i128; 2]>,
}

impl ValueRange {
    pub fn of(value: f64) -> Self {
        Self::between(value, value)
    }

    fn between(one: f64, other: f64) -> Self {
        // A number that may be an integer of the input stands only for itself.
        let as_single = |end: f64| {
            let single = f64::from(end as f32);
            if single.fract() != 0.0 && single.is_finite() || (2e19..1e39).contains(&single.abs()) {
                single
            } else {
                end
            }
        };
        Self { low: one.min(other), high: one.max(other), as_singles: [one, other].map(as_single), integers: None }
    }

    /// Reads `7`, `0-19` or `-5--1`.
    fn parse(item: &str) -> Option<Self> {
        let between = |one: &str, other: &str| {
            let integers = one.parse::<i128>().ok().zip(other.parse().ok());
            let integers = integers.map(|(one, other)| [one.min(other), one.max(other)]);
            Some(Self { integers, ..Self::between(one.parse().ok()?, other.parse().ok()?) })
        };
        let at_dash = |(dash, _)| between(item[..dash].trim(), item[dash + 1..].trim());
        between(item, item).or_else(|| item.match_indices('-').find_map(at_dash))
    }

    /// The same for an array of short floats, which holds only the `nearest` value to the one that was named.
    pub fn rounded(self, nearest: impl Fn(f64) -> f64) -> Self {
        // A tiny end would round to 0, and so take in the walls.
        let end = |end: f64| Some(nearest(end)).filter(|near| near.is_normal()).unwrap_or(end);
        Self { low: end(self.low), high: end(self.high), ..self }
    }

    pub fn width(self) -> f64 {
        if self.low < self.high { self.high - self.low } else { 0.0 }
    }

    #[inline]
    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
            || self.as_singles.contains(&value)
            || self.low.is_nan() && value.is_nan()
    }

    /// As [`Self::contains`], for an integer that a float may round.
    #[inline]
    pub fn contains_integer(self, value: u64) -> bool {
        self.integers.map_or_else(|| self.contains(value as f64), |[low, high]| (low..=high).contains(&value.into()))
    }
}
