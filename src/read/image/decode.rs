//! Decoding a picture into rows of pixels.

use std::io::{self, Cursor};

use image::codecs::bmp::BmpDecoder;
use image::codecs::jpeg::JpegDecoder;
use image::codecs::pnm::PnmDecoder;
use image::{DynamicImage, ImageDecoder, ImageError, ImageResult};
use memchr::memmem;

use super::pixel_grid::PixelGrid;
use super::shades::Depth;
use crate::grid::Grid;
use crate::read::fault::{cut_off, refusal, unusable};
use crate::read::syntax::InputFormat;

/// Deflate never shrinks data by more than this, and JPEG's blocks and BMP's runs shrink it less.
const MAX_RATIO: u64 = 1032;

/// The end of one PNG and the start of another.
const PNG_JOIN: &[u8] = b"IEND\xaeB`\x82\x89PNG";

pub(in crate::read) fn is_pnm(head: &[u8]) -> bool {
    matches!(head, [b'P', b'1'..=b'6', space, ..] if space.is_ascii_whitespace()) && PnmDecoder::new(head).is_ok()
}

/// Gives every row of the picture to what `start` makes of a grid of its size.
pub(super) fn decode(
    file: &[u8],
    format: InputFormat,
    start: impl FnOnce(Grid, Depth) -> PixelGrid,
) -> io::Result<PixelGrid> {
    match format {
        InputFormat::Png => png(file, start),
        InputFormat::Bmp => whole(BmpDecoder::new(Cursor::new(file)), file.len(), Depth::BYTE, start),
        InputFormat::Jpeg => {
            // The decoder makes up whatever is missing, so look for the end marker after the last scan.
            memmem::rfind(file, b"\xff\xda")
                .and_then(|scan| memmem::find(&file[scan..], b"\xff\xd9"))
                .ok_or_else(cut_off)?;
            whole(JpegDecoder::new(Cursor::new(file)), file.len(), Depth { is_lossy: true, ..Depth::BYTE }, start)
        }
        InputFormat::Pgm => pnm(file, start),
        _ => Err(unusable("this is not a PNG, PGM, BMP or JPEG picture")),
    }
}

fn png(file: &[u8], start: impl FnOnce(Grid, Depth) -> PixelGrid) -> io::Result<PixelGrid> {
    let failure = |error| match error {
        png::DecodingError::IoError(_) => cut_off(),
        error => unusable(format_args!("a damaged PNG: {error}")),
    };
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    let info = decoder.read_header_info().map_err(failure)?;
    let grid = walls(info.height, info.width, info.bits_per_pixel() as u64, file.len() as u64 * MAX_RATIO)?;
    let largest = if info.color_type == png::ColorType::Indexed { 255 } else { (1 << info.bit_depth as u32) - 1 };
    let mut cells = start(grid, Depth { white: largest.max(255), largest, ..Depth::BYTE });

    let mut reader = decoder.read_info().map_err(failure)?;
    let (info, channels) = (reader.info(), reader.output_color_type().0.samples());
    // A still image with no frame control of its own comes before all the frames.
    if info.animation_control.is_some_and(|animation| animation.num_frames > 1 || info.frame_control.is_none()) {
        return Err(unusable("the picture has more than one frame; save each in a file of its own"));
    }
    if info.interlaced {
        let mut pixels = zeros(reader.output_buffer_size().unwrap_or(usize::MAX))?;
        let row_len = reader.next_frame(&mut pixels).map_err(failure)?.line_size;
        pixels.chunks_exact(row_len).try_for_each(|row| cells.push_row(row, channels)).map_err(refusal)?;
    } else {
        while let Some(row) = reader.next_row().map_err(failure)? {
            cells.push_row(row.data(), channels).map_err(refusal)?;
        }
    }
    reader.finish().map_err(failure)?;
    if memchr::memmem::find(file, PNG_JOIN).is_some() {
        return Err(second_image());
    }
    Ok(cells)
}

fn pnm(file: &[u8], start: impl FnOnce(Grid, Depth) -> PixelGrid) -> io::Result<PixelGrid> {
    let mut rest = file;
    let decoder = PnmDecoder::new(&mut rest).map_err(unusable)?;
    let ((cols, rows), color, header) = (decoder.dimensions(), decoder.color_type(), decoder.header());
    let (largest, counts_ink) = (header.maximal_sample(), header.as_bitmap().is_some());
    let depth = Depth { white: if largest > 255 { 65_535 } else { 255 }, largest, counts_ink, is_lossy: false };
    let mut cells = start(walls(rows, cols, 1, file.len() as u64)?, depth);

    let mut pixels = zeros(decoder.total_bytes() as usize)?;
    decoder.read_image(&mut pixels).map_err(damaged)?;
    match rest.trim_ascii_start() {
        [] | [b'#', ..] => {}
        rest if is_pnm(rest) => {
            return Err(second_image());
        }
        _ => return Err(unusable(format_args!("more follows the {cols} by {rows} pixels; correct the header"))),
    }
    if largest > 255 {
        pixels.as_chunks_mut().0.iter_mut().for_each(|sample| *sample = u16::from_ne_bytes(*sample).to_be_bytes());
    }
    let mut rows = pixels.chunks_exact(cols as usize * usize::from(color.bytes_per_pixel()));
    rows.try_for_each(|row| cells.push_row(row, color.channel_count().into())).map_err(refusal)?;
    Ok(cells)
}

/// Decodes a picture of 8 bits at once, and turns it the way that a viewer shows it.
fn whole(
    decoder: ImageResult<impl ImageDecoder>,
    file_bytes: usize,
    depth: Depth,
    start: impl FnOnce(Grid, Depth) -> PixelGrid,
) -> io::Result<PixelGrid> {
    let mut decoder = decoder.map_err(damaged)?;
    let ((cols, rows), orientation) = (decoder.dimensions(), decoder.orientation().map_err(damaged)?);
    let most_bytes = file_bytes as u64 * MAX_RATIO;
    check_size(rows, cols, 8, most_bytes)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    let mut cells = start(walls(picture.height(), picture.width(), 8, most_bytes)?, depth);
    let channels = usize::from(picture.color().channel_count());
    let mut rows = picture.as_bytes().chunks_exact(picture.width() as usize * channels);
    rows.try_for_each(|row| cells.push_row(row, channels)).map_err(refusal)?;
    Ok(cells)
}

/// A grid to fill.
fn walls(rows: u32, cols: u32, pixel_bits: u64, most_bytes: u64) -> io::Result<Grid> {
    check_size(rows, cols, pixel_bits, most_bytes)?;
    Grid::new(rows, cols).map_err(unusable)
}

/// Refuses a size past the limits, or one that `most_bytes` of pixels could not fill.
fn check_size(rows: u32, cols: u32, pixel_bits: u64, most_bytes: u64) -> io::Result<()> {
    Grid::check_size(rows.into(), cols.into()).map_err(unusable)?;
    match u64::from(rows) * u64::from(cols) * pixel_bits {
        0 => Err(unusable("the image has no pixels")),
        bits if bits / 8 > most_bytes => Err(cut_off()),
        _ => Ok(()),
    }
}

fn damaged(error: ImageError) -> io::Error {
    unusable(format_args!("a damaged or cut off image: {error}"))
}

fn second_image() -> io::Error {
    unusable("a second image follows the first; save each in a file of its own")
}

fn zeros(length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length)?;
    bytes.resize(length, 0);
    Ok(bytes)
}
