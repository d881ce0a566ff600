//! Numbers, as fields of text write them.

/// A number as programs and spreadsheets write it: `1`, `1.0e+00`, `1,0` or `TRUE`.
pub(super) fn parse_number(word: &[u8]) -> Option<f64> {
    match word {
        [digit @ b'0'..=b'9'] => Some((digit - b'0').into()),
        _ if let Some(truth) = parse_truth(word) => Some(truth.into()),
        _ => {
            let mut copy = [0; 64];
            let copy = copy.get_mut(..word.len())?;
            copy.iter_mut().zip(word).for_each(|(to, &from)| *to = if from == b',' { b'.' } else { from });
            str::from_utf8(copy).ok()?.parse().ok()
        }
    }
}

/// A cost, and the same as an integer if it is written as one. The words for a missing value are NaN.
#[inline]
pub(super) fn parse_cost(word: &[u8]) -> Option<(f64, Option<u64>)> {
    let add = |number: u64, digit: &u8| number.checked_mul(10)?.checked_add(char::from(*digit).to_digit(10)?.into());
    match word {
        [] => None,
        b"null" | b"None" | b"NA" => Some((f64::NAN, None)),
        _ if let Some(exact) = word.iter().try_fold(0, add) => Some((exact as f64, Some(exact))),
        _ => Some((parse_number(word)?, None)),
    }
}

/// `number` as an integer, if it is whole and not negative, and fits.
#[inline]
pub(super) fn whole<T: TryFrom<u64>>(number: f64) -> Option<T> {
    let whole = Some(number as i64).filter(|&whole| whole as f64 == number)?;
    u64::try_from(whole).ok()?.try_into().ok()
}

/// A whole number as code writes it in base 16 or 2: `0x0C` or `0b1100`.
pub(super) fn parse_prefixed(word: &[u8]) -> Option<u32> {
    let (digits, base) = match word {
        [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
        [b'0', b'b', digits @ ..] => (digits, 2),
        _ => return None,
    };
    u32::from_str_radix(str::from_utf8(digits).ok()?, base).ok()
}

/// Whether `word` is a number with a decimal point, or else one that is not whole, as `1e-3` is.
pub(super) fn is_decimal(word: &[u8]) -> bool {
    let has_point = word.iter().any(|byte| matches!(byte, b'.' | b','));
    (has_point || word.contains(&b'-')) && parse_number(word).is_some_and(|number| has_point || number.fract() > 0.0)
}

/// A comma may be a decimal point, but in `1,000` it may also divide thousands.
pub(super) fn may_be_thousands(number: &[u8]) -> bool {
    matches!(number, [.., b',', _, _, _])
}

pub(super) fn parse_truth(word: &[u8]) -> Option<bool> {
    [false, true].into_iter().find(|&truth| word.eq_ignore_ascii_case(if truth { b"true" } else { b"false" }))
}
