/// Reads `[[0,0],[0,1]]` into `cells`, or fails. Python's `[(0, 0), (0, 1)]` and numpy's `[[0 0] [0 1]]` do as well.
pub(super) fn parse_path(mut text: &[u8], cells: &mut Vec<[i64; 2]>) -> Option<()> {
    cells.clear();
    let (mut cell, mut numbers, mut depth) = ([0; 2], 0, 0_usize);
    while let Some(&byte) = text.first() {
        let mut length = 1;
        match byte {
            b'[' | b'(' if numbers == 0 => depth += 1,
            b']' | b')' if numbers != 1 => {
                depth = depth.checked_sub(1)?;
                cells.extend((std::mem::take(&mut numbers) == 2).then_some(cell));
            }
            b'-' | b'0'..=b'9' => {
                length += text[1..].iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
                *cell.get_mut(numbers)? = whole_number(&text[..length])?;
                numbers += 1;
            }
            b',' | b'"' | b'\'' | b' ' | b'\t' | b'\r' | b'\n' => {}
            _ => return None,
        }
        text = &text[length..];
    }
    (depth == 0 && numbers == 0).then_some(())
}

/// An integer, which a table of floats writes as `3.0`.
fn whole_number(text: &[u8]) -> Option<i64> {
    let point = text.iter().position(|&byte| byte == b'.').unwrap_or(text.len());
    let is_whole = text[point..].iter().skip(1).all(|&digit| digit == b'0');
    str::from_utf8(&text[..point]).ok()?.parse().ok().filter(|_| is_whole)
}
