//! Telling a binary format by its first bytes.

use std::io;

use super::chunks::Chunks;
use crate::error::message;
use crate::read::fault::{refusal, unusable};
use crate::read::syntax::InputFormat;

/// How much of a text is looked at to tell how it is written.
pub(in crate::read) const HEAD_BYTES: usize = 64 << 10;

/// The most of it that is looked at. The widest row fits in this, even as `numpy.savetxt` writes it.
pub(in crate::read) const MAX_HEAD_BYTES: usize = 32 << 20;

/// The binary format of the input that starts with `head`, if it has one.
pub(in crate::read) fn binary_format(head: &[u8], stated: Option<InputFormat>) -> io::Result<Option<InputFormat>> {
    use InputFormat::{Arrow, Bmp, Jpeg, Npy, Npz, Parquet, Pgm, Png};

    if head.len() < HEAD_BYTES && head.trim_ascii().is_empty() {
        return Err(unusable("the input is empty"));
    }
    let signed = match head {
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Some(Npy),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Npz),
        [b'P', b'A', b'R', b'1', 0x15, ..] => Some(Parquet),
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] | [0xff, 0xff, 0xff, 0xff, ..] => Some(Arrow),
        [0x89, b'P', b'N', b'G', ..] => Some(Png),
        [0xff, 0xd8, 0xff, ..] => Some(Jpeg),
        // The length of the second header follows the first, and has zeros that no text has.
        [b'B', b'M', ..] if matches!(head.get(14..18), Some([12..=124, 0, 0, 0])) => Some(Bmp),
        _ => None,
    };
    match (stated, signed) {
        (Some(stated), Some(signed)) if stated != signed => {
            Err(refusal(message! { "this is {signed}, and not {stated}" }))
        }
        (Some(stated @ (Npy | Npz | Png | Bmp | Jpeg)), None) => {
            Err(refusal(message! { "this does not start as {stated} does" }))
        }
        (Some(Parquet | Arrow | Pgm), _) => Ok(stated),
        _ => Ok(signed),
    }
}

/// Refuses an input that is not text. If its lines end in a carriage return alone, they get line feeds instead.
pub(in crate::read) fn expect_text(chunks: &mut Chunks) -> io::Result<()> {
    let head = chunks.head(HEAD_BYTES)?;
    if head[..head.len().min(512)].contains(&0) {
        return Err(unusable(
            "this is neither text nor a known format; give text, JSON, CSV, .npy, .npz, Parquet, Arrow, PNG, PGM, BMP or JPEG",
        ));
    }
    // As Excel's "CSV (Macintosh)" has them.
    if !head.contains(&b'\n') && head.trim_ascii().contains(&b'\r') {
        chunks.turn_returns_into_newlines();
    }
    Ok(())
}
