use csv_core::Writer;

/// Writes users' text as CSV fields that stay text in a spreadsheet.
#[derive(Default)]
pub(super) struct Quoter(Writer);

impl Quoter {
    pub fn push(&mut self, out: &mut Vec<u8>, text: &[u8]) {
        let is_formula = is_formula(text);
        let needs_quotes = self.0.should_quote(text);
        out.extend(needs_quotes.then_some(b'"'));
        out.extend(is_formula.then_some(b'\''));
        let start = out.len();
        out.resize(start + 2 * text.len(), 0);
        let (_, _, written) = csv_core::quote(text, &mut out[start..], b'"', b'"', true);
        out.truncate(start + written);
        out.extend(needs_quotes.then_some(b'"'));
    }
}

/// Whether a spreadsheet would run `text`.
#[inline]
pub(super) fn is_formula(text: &[u8]) -> bool {
    matches!(text.first(), Some(b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r'))
}
