//! From the letters of paths to their cells, for the class `Paths`.

use mazemill::{Direction, Point};
use numpy::{PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::options::wrong;
use crate::{Object, results};

/// What is behind `Paths.masks`: a plane of `size` for each path, with 1 on the cells of those that `are_found`.
#[pyfunction]
pub(crate) fn masks<'py>(
    sources: PyReadonlyArray2<'py, i32>,
    are_found: PyReadonlyArray1<'py, bool>,
    letters: PyReadonlyArray1<'py, u8>,
    offsets: PyReadonlyArray1<'py, i64>,
    size: [usize; 2],
) -> PyResult<Object<'py>> {
    let [rows, cols] = size;
    let (py, are_found, area) = (sources.py(), are_found.as_slice()?, rows.saturating_mul(cols));
    let (sources, letters, offsets) = (sources.as_slice()?.as_chunks().0, letters.as_slice()?, offsets.as_slice()?);
    let array = results::empty::<u8>(py, are_found.len().saturating_mul(area))?;
    let mut planes = array.readwrite();
    let planes = planes.as_slice_mut()?;
    let mut shifts = [0; 256];
    for step in Direction::ALL {
        let (down, right) = step.offset();
        shifts[usize::from(step.letter())] = down as isize * cols as isize + right as isize;
    }
    let draw = |(index, plane): (usize, &mut [u8])| {
        plane.fill(0);
        if are_found[index] {
            let (&[row, col], &[start, end]) = (sources.get(index)?, offsets.get(index..)?.first_chunk()?);
            let mut at = usize::try_from(row).ok()?.checked_mul(cols)?.checked_add(col as usize)?;
            *plane.get_mut(at)? = 1;
            for &letter in letters.get(start as usize..end as usize)? {
                at = at.wrapping_add_signed(shifts[usize::from(letter)]);
                *plane.get_mut(at)? = 1;
            }
        }
        Some(())
    };
    let drawn = py.detach(|| planes.chunks_exact_mut(area.max(1)).enumerate().try_for_each(draw));
    drawn.ok_or_else(|| wrong(format!("a path leaves the shape ({rows}, {cols})")))?;
    results::reshaped(&array, [are_found.len(), rows, cols])
}

/// Every cell of the path that takes these steps from (row, col).
#[pyfunction]
pub(crate) fn follow<'py>(row: u32, col: u32, letters: PyReadonlyArray1<'py, u8>) -> PyResult<Object<'py>> {
    let steps: Option<Vec<_>> = letters.as_array().iter().map(|&letter| Direction::from_letter(letter)).collect();
    let steps = steps.ok_or_else(|| wrong("directions are letters from UDLRQEZC"))?;
    Ok(results::points(letters.py(), steps.len() + 1, Point::new(row, col).follow(&steps)))
}
