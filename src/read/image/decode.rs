//! Decoding PNG and PNM files into a grid.

use std::io::{self, Cursor};

use image::ImageDecoder;
use image::codecs::pnm::PnmDecoder;

use super::pixel_grid::PixelGrid;
use super::shades::Depth;
use crate::grid::Grid;
use crate::read::fault::{cut_off, refusal, unusable};
use crate::read::options::ReadOptions;

/// Deflate never shrinks data by more than this.
const MAX_DEFLATE_RATIO: u64 = 1032;

/// The end of one PNG and the start of another.
const PNG_JOIN: &[u8] = b"IEND\xaeB`\x82\x89PNG";

pub(in crate::read) fn is_pnm(head: &[u8]) -> bool {
    matches!(head, [b'P', b'1'..=b'6', space, ..] if space.is_ascii_whitespace()) && PnmDecoder::new(head).is_ok()
}

pub(super) fn png(file: &[u8], options: &ReadOptions) -> io::Result<PixelGrid> {
    let failure = |error| match error {
        png::DecodingError::IoError(_) => cut_off(),
        error => unusable(format_args!("a damaged PNG: {error}")),
    };
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    let info = decoder.read_header_info().map_err(failure)?;
    let grid = walls(info.height, info.width, info.bits_per_pixel() as u64, file.len() as u64 * MAX_DEFLATE_RATIO)?;
    let largest = if info.color_type == png::ColorType::Indexed { 255 } else { (1 << info.bit_depth as u32) - 1 };
    let mut cells = PixelGrid::new(grid, Depth { white: largest.max(255), largest, counts_ink: false }, options);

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

pub(super) fn pnm(file: &[u8], options: &ReadOptions) -> io::Result<PixelGrid> {
    let mut rest = file;
    let decoder = PnmDecoder::new(&mut rest).map_err(unusable)?;
    let ((cols, rows), color, header) = (decoder.dimensions(), decoder.color_type(), decoder.header());
    let (largest, counts_ink) = (header.maximal_sample(), header.as_bitmap().is_some());
    let depth = Depth { white: if largest > 255 { 65_535 } else { 255 }, largest, counts_ink };
    let mut cells = PixelGrid::new(walls(rows, cols, 1, file.len() as u64)?, depth, options);

    let mut pixels = zeros(decoder.total_bytes() as usize)?;
    decoder.read_image(&mut pixels).map_err(|error| unusable(format_args!("a damaged or cut off image: {error}")))?;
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

/// A grid to fill. Refuses a size that `most_bytes` of pixels could not fill.
fn walls(rows: u32, cols: u32, pixel_bits: u64, most_bytes: u64) -> io::Result<Grid> {
    Grid::check_size(rows.into(), cols.into()).map_err(unusable)?;
    match u64::from(rows) * u64::from(cols) * pixel_bits {
        0 => Err(unusable("the image has no pixels")),
        bits if bits / 8 > most_bytes => Err(cut_off()),
        _ => Grid::new(rows, cols).map_err(unusable),
    }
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
