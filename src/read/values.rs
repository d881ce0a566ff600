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

pub(super) fn parse_truth(word: &[u8]) -> Option<bool> {
    [false, true].into_iter().find(|&truth| word.eq_ignore_ascii_case(if truth { b"true" } else { b"false" }))
}
