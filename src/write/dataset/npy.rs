//! The header of a numpy array.

const _: () = assert!(cfg!(target_endian = "little"), "arrays are written as they lie in memory");

pub(super) const U8: &str = "'|u1'";
pub(super) const I32: &str = "'<i4'";
pub(super) const F64: &str = "'<f8'";

/// The bytes before the data of an array in C order. `dtype` is a Python literal.
pub(super) fn header(dtype: &str, shape: &[usize]) -> Vec<u8> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    const ALIGNMENT: usize = 64;
    let sides: Vec<_> = shape.iter().map(usize::to_string).collect();
    let (sides, comma) = (sides.join(", "), if shape.len() == 1 { "," } else { "" });
    let fields = format!("{{'descr': {dtype}, 'fortran_order': False, 'shape': ({sides}{comma}), }}");
    let before = MAGIC.len() + size_of::<u16>();
    let length = (before + fields.len() + 1).next_multiple_of(ALIGNMENT) - before;
    [MAGIC, &(length as u16).to_le_bytes(), format!("{fields:<0$}\n", length - 1).as_bytes()].concat()
}
