use crate::grid::{MapFrame, Position};

/// Reads `[[0,0],[0,1]]` into `cells`, or fails. Python's `[(0, 0), (0, 1)]` and numpy's `[[0 0] [0 1]]` do as well.
/// With a `frame` the pairs are `x,y`, and one that is off the map is a cell outside every grid.
pub(super) fn parse_path(text: &[u8], frame: Option<&MapFrame>, cells: &mut Vec<[i64; 2]>) -> Option<()> {
    cells.clear();
    let Some(frame) = frame else { return each_pair(text, whole_number, |cell| cells.push(cell)) };
    let cell = |[x, y]: [f64; 2]| frame.cell(Position { x, y }).map_or([-2; 2], |at| [at.row, at.col].map(i64::from));
    each_pair(text, |word| str::from_utf8(word).ok()?.parse().ok(), |position| cells.push(cell(position)))
}

fn each_pair<T: Copy + Default>(
    mut text: &[u8],
    number: impl Fn(&[u8]) -> Option<T>,
    mut visit: impl FnMut([T; 2]),
) -> Option<()> {
    let (mut pair, mut numbers, mut depth) = ([T::default(); 2], 0, 0_usize);
    while let Some(&byte) = text.first() {
        let mut length = 1;
        match byte {
            b'[' | b'(' if numbers == 0 => depth += 1,
            b']' | b')' if numbers != 1 => {
                depth = depth.checked_sub(1)?;
                if std::mem::take(&mut numbers) == 2 {
                    visit(pair);
                }
            }
            b'-' | b'0'..=b'9' => {
                length += text[1..].iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
                *pair.get_mut(numbers)? = number(&text[..length])?;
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
