//! The colours. They differ in lightness, or along blue and yellow, so none relies on telling red from green.

/// Red, green and blue.
pub(super) type Colour = [u8; 3];

pub(super) const WHITE: Colour = [0xff, 0xff, 0xff];
pub(super) const WALL: Colour = [0x1c, 0x22, 0x30];
pub(super) const FLOOR: Colour = [0xf3, 0xf2, 0xee];
/// The floor of the dearest cell.
pub(super) const DEAR: Colour = [0x7c, 0x79, 0x70];
pub(super) const FAINT: Colour = [0x6b, 0x72, 0x80];
pub(super) const QUEUE: Colour = [0xff, 0xc5, 0x31];
pub(super) const PATH: Colour = [0xe0, 0x48, 0x0b];
pub(super) const SOURCE: Colour = [0x0b, 0x50, 0xd0];
pub(super) const TARGET: Colour = [0x8f, 0x14, 0x38];

/// From near to far, each darker than the last.
pub(super) const HEAT: [Colour; 5] =
    [[0xa8, 0xe6, 0xcf], [0x72, 0xd0, 0xd2], [0x58, 0xb0, 0xe0], [0x6c, 0x8e, 0xe4], [0x8a, 0x70, 0xd6]];

/// The colour that is `share` of the way from one to the other.
pub(super) fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    std::array::from_fn(|i| (f32::from(from[i]) + (f32::from(to[i]) - f32::from(from[i])) * share + 0.5) as u8)
}

/// The colour for `share` of the greatest distance.
pub(super) fn heat(share: f32) -> Colour {
    let place = share.clamp(0.0, 1.0) * (HEAT.len() - 1) as f32;
    let below = (place as usize).min(HEAT.len() - 2);
    mix(HEAT[below], HEAT[below + 1], place - below as f32)
}
