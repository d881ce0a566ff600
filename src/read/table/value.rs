//! What a value means as text, a number, a distance or points. Each is the same in every format.

use std::borrow::Cow;

use super::column::Value;
use super::element::Class;
use super::names::Key;
use crate::error::Cause;
use crate::grid::Expected;
use crate::read::json::Cursor;
use crate::read::values::{may_be_thousands, parse_number, whole};

/// How spreadsheets, R, numpy and Python write a value that is not there.
const MISSING_WORDS: [&str; 7] = ["", "null", "none", "nan", "na", "n/a", "#n/a"];

impl<'a> Value<'a> {
    /// The value as a CSV field would hold it. A list or a record is JSON.
    #[inline]
    pub fn text(self) -> Cow<'a, [u8]> {
        match self {
            Self::Missing => Cow::Borrowed(&[]),
            Self::Text(text) => Cow::Borrowed(text),
            _ => {
                let mut json = Vec::new();
                self.write_json(&mut json);
                Cow::Owned(json)
            }
        }
    }

    /// As [`Self::text`], with the single quotes of a list that Python has printed made double.
    pub fn json(self) -> Cow<'a, [u8]> {
        let text = self.text();
        if text.contains(&b'"') || !text.contains(&b'\'') {
            return text;
        }
        text.iter().map(|&byte| if byte == b'\'' { b'"' } else { byte }).collect()
    }

    fn write_json(self, out: &mut Vec<u8>) {
        let string = |text: &[u8], out: &mut Vec<u8>| {
            serde_json::to_writer(out, &String::from_utf8_lossy(text)).expect("a Vec takes any bytes");
        };
        match self {
            Self::Missing => out.extend(b"null"),
            Self::Text(text) => string(text, out),
            Self::Number(element, item) => element.write(item, out),
            Self::List(list) => {
                out.push(b'[');
                for (index, item) in list.iter().enumerate() {
                    out.extend((index > 0).then_some(b','));
                    item.write_json(out);
                }
                out.push(b']');
            }
            Self::Record(fields, row) => {
                out.push(b'{');
                for (index, (name, column)) in fields.iter().enumerate() {
                    out.extend((index > 0).then_some(b','));
                    string(name.as_bytes(), out);
                    out.push(b':');
                    column.get(row).write_json(out);
                }
                out.push(b'}');
            }
        }
    }

    /// The start of the text in quotes, for a message.
    #[cold]
    pub fn quoted(self) -> String {
        format!("{:?}", String::from_utf8_lossy(self.text().trim_ascii()).chars().take(40).collect::<String>())
    }

    /// Any number, such as `3`, `3.0` or `3e+00`.
    #[inline(always)]
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Number(element, item) => Some(element.value(item)),
            Self::Text(text) => number(text.trim_ascii()),
            _ => None,
        }
    }

    /// A whole number from 0, if the value is one.
    #[inline]
    pub fn whole<T: TryFrom<u64>>(self) -> Option<T> {
        self.number().and_then(whole)
    }

    /// The distance that the value states, if any.
    #[inline]
    pub fn distance(self) -> Result<Option<Expected>, Cause> {
        let text = match self {
            Self::Missing => return Ok(None),
            Self::Text(text) if let Some(steps) = digits(text) => return Ok(Some(i64::from(steps).into())),
            Self::Number(element, item) => {
                return Ok(match (element.class, element.value(item)) {
                    (Class::Float, value) if element.bytes < 8 => Expected::from_f32(value as f32),
                    (Class::Float, value) => Expected::from_f64(value),
                    (_, steps) => Some(Expected::from(steps as i64)),
                });
            }
            _ => self.text(),
        };
        let text = str::from_utf8(&text).unwrap_or("?").trim_matches('"').trim();
        if let Ok(stated) = text.parse() {
            return Ok(Some(stated));
        } else if is_missing_word(text.as_bytes()) {
            return Ok(None);
        }
        let wrong = |_| Cause::other(format!("the distance is {}; give a number, or -1 for no path", self.quoted()));
        text.replace(',', ".").parse().map(Some).map_err(wrong)
    }

    /// Calls `visit` with the row and column of `[0,1]`, `(0, 1)` or `{"x":1,"y":0}`, or of each in a list of those.
    #[inline]
    pub fn each_point(self, visit: &mut impl FnMut([f64; 2]) -> Result<(), Cause>) -> Result<(), Cause> {
        match self {
            Self::Missing => Ok(()),
            Self::Text(text) if let Some(pair) = plain_pair(text) => visit(pair),
            Self::List(list) => match list.numbers() {
                // A flat list may hold several points, one after another.
                Some((element, items)) if list.len % 2 == 0 => items
                    .chunks_exact(2 * element.bytes)
                    .take(list.len / 2)
                    .try_for_each(|pair| visit([element.value(pair), element.value(&pair[element.bytes..])])),
                _ if list.flattened().is_some_and(|(_, length)| length == 2) => {
                    list.iter().try_for_each(|pair| pair.each_point(visit))
                }
                _ => each_named_or_pair(self, visit),
            },
            _ => each_named_or_pair(self, visit),
        }
    }

    /// The numbers of a list of exactly `N`.
    pub fn numbers<const N: usize>(self) -> Option<[f64; N]> {
        let (text, mut numbers) = (self.text(), [0.0; N]);
        let mut found = words(&text).map(number);
        numbers.iter_mut().try_for_each(|number| found.next()?.map(|found| *number = found))?;
        found.next().is_none().then_some(numbers)
    }
}

pub(in crate::read) fn number(text: &[u8]) -> Option<f64> {
    if let Some(whole) = digits(text) {
        return Some(whole.into());
    }
    let is_word = text.last().is_some_and(u8::is_ascii_alphabetic);
    parse_number(text).filter(|_| !is_word && !may_be_thousands(text))
}

/// The numbers of `[12,7]` or `[12, 7]`, which is how nearly every point is written.
#[inline(always)]
fn plain_pair(text: &[u8]) -> Option<[f64; 2]> {
    let inside = text.strip_prefix(b"[")?.strip_suffix(b"]")?;
    let (row, rest) = inside.split_at(inside.iter().position(|&byte| byte == b',')?);
    Some([digits(row)?, digits(rest[1..].trim_ascii_start())?].map(f64::from))
}

/// The value of a few digits with nothing else.
#[inline(always)]
fn digits(text: &[u8]) -> Option<u32> {
    let add = |number: u32, byte: &u8| byte.is_ascii_digit().then(|| 10 * number + u32::from(byte - b'0'));
    (1..10).contains(&text.len()).then(|| text.iter().try_fold(0, add)).flatten()
}

fn is_missing_word(text: &[u8]) -> bool {
    MISSING_WORDS.iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
}

fn is_bracket(byte: &u8) -> bool {
    matches!(byte, b'[' | b']' | b'(' | b')')
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_gap = |byte: &u8| matches!(byte, b',' | b'"' | b'\'') || is_bracket(byte) || byte.is_ascii_whitespace();
    text.split(is_gap).filter(|word| !word.is_empty())
}

fn each_named_or_pair(value: Value, visit: &mut impl FnMut([f64; 2]) -> Result<(), Cause>) -> Result<(), Cause> {
    let text = value.text();
    if text.contains(&b'{') {
        return each_named_point(&value.json(), visit);
    }
    for pair in text.split(is_bracket) {
        let mut numbers = words(pair).map(number);
        match [numbers.next(), numbers.next(), numbers.next()] {
            [None, ..] => {}
            [Some(Some(row)), Some(Some(col)), None] => visit([row, col])?,
            _ if is_missing_word(text.trim_ascii()) => {}
            _ => return Err(Cause::NotAPoint),
        }
    }
    Ok(())
}

/// Hugging Face saves a list of objects as one object of lists, so an axis may have several numbers.
fn each_named_point(json: &[u8], visit: &mut impl FnMut([f64; 2]) -> Result<(), Cause>) -> Result<(), Cause> {
    let mut cursor = Cursor::new(json, 0);
    let mut object = |cursor: &mut Cursor<'_>| {
        let (bytes, start, mut axes) = (cursor.bytes, cursor.at, [None; 2]);
        let not_a_point = || Cause::NotAPoint.at(start);
        cursor.each_member(|name, cursor| {
            let (axis, value) = (Key::of(name).filter(|key| matches!(key, Key::Row | Key::Col)), cursor.value()?);
            let is_second = axis
                .filter(|_| &bytes[value.clone()] != b"null")
                .and_then(|axis| axes[usize::from(axis == Key::Col)].replace(&bytes[value]));
            is_second.map_or(Ok(()), |_| Err(not_a_point()))
        })?;
        let [Some(mut rows), Some(mut cols)] = axes.map(|axis| axis.map(words)) else { return Err(not_a_point()) };
        loop {
            match [rows.next().map(number), cols.next().map(number)] {
                [None, None] => return Ok(()),
                [Some(Some(row)), Some(Some(col))] => visit([row, col]).map_err(|cause| cause.at(start))?,
                _ => return Err(not_a_point()),
            }
        }
    };
    let read = if cursor.peek() == Some(b'[') { cursor.each_item(object) } else { object(&mut cursor) };
    match read.map_err(|fault| fault.cause) {
        Err(Cause::Json(_)) => Err(Cause::NotAPoint),
        Ok(()) if cursor.peek().is_some() => Err(Cause::NotAPoint),
        read => read,
    }
}
