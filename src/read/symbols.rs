//! The characters, values and colours that the user calls floor or wall.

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
        let is_list = self.items().all(|item| Span::parse(item).is_some() || colour(item).is_some());
        let numbers = self.items().filter(move |item| is_list && item.parse::<f64>().is_ok());
        let spans = self.items().filter_map(Span::parse).filter(move |_| is_list);
        let digits = spans.flat_map(|span| (0..10).filter(move |&digit| span.contains(digit.into())));
        let all = self.0.chars().filter(move |_| !is_list);
        all.chain(numbers.flat_map(str::chars)).chain(digits.map(|digit: u8| (b'0' + digit).into()))
    }

    /// Each number and range. In any other item but a colour, such as `1C` or `02`, each digit is a value.
    pub(super) fn spans(&self) -> impl Iterator<Item = Span> {
        self.items().filter(|item| colour(item).is_none()).flat_map(|item| {
            let span = Span::parse(item).filter(|_| !matches!(item.as_bytes(), [b'0', b'0'..=b'9', ..]));
            let digits = item.chars().filter_map(|symbol| symbol.to_digit(10)).map(|digit| Span::of(digit.into()));
            span.into_iter().chain(digits.filter(move |_| span.is_none()))
        })
    }

    pub(super) fn has_value(&self, value: f64) -> bool {
        self.spans().any(|span| span.contains(value))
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
pub(super) struct Span {
    pub low: f64,
    high: f64,
}

impl Span {
    pub fn of(value: f64) -> Self {
        Self { low: value, high: value }
    }

    /// Reads `7`, `0-19` or `-5--1`.
    fn parse(item: &str) -> Option<Self> {
        let range = |(dash, _)| {
            let (one, other): (f64, f64) = (item[..dash].trim().parse().ok()?, item[dash + 1..].trim().parse().ok()?);
            Some(Self { low: one.min(other), high: one.max(other) })
        };
        item.parse().ok().map(Self::of).or_else(|| item.match_indices('-').find_map(range))
    }

    pub fn width(self) -> f64 {
        if self.low < self.high { self.high - self.low } else { 0.0 }
    }

    #[inline]
    pub fn contains(self, value: f64) -> bool {
        // An array of single precision holds only the nearest value to the one that was named.
        let is_end = |end: f64| f64::from(end as f32) == value || end.is_nan() && value.is_nan();
        (self.low..=self.high).contains(&value) || is_end(self.low) || is_end(self.high)
    }
}
