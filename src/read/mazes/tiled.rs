//! The maps that the editor Tiled saves as JSON.

use super::grids::GridDecoder;
use crate::error::Cause;
use crate::read::json::{Cursor, member};
use crate::read::pack::Draft;
use crate::read::table::Value;

/// Reads the one layer of tiles in `object`, if that has layers.
pub(super) fn read(decoder: &GridDecoder, object: &[u8], draft: &mut Draft) -> Option<Result<(), Cause>> {
    member(object, "layers").map(|layers| read_layers(decoder, object, layers, draft))
}

fn read_layers(decoder: &GridDecoder, map: &[u8], layers: &[u8], draft: &mut Draft) -> Result<(), Cause> {
    if let Some(b"\"hexagonal\"" | b"\"staggered\"") = member(map, "orientation") {
        return Err(Cause::other("the tiles of this Tiled map do not lie in a square grid"));
    }
    let mut tiles = Vec::new();
    let listed = Cursor::new(layers, 0).each_item(|json| {
        let layer = &layers[json.value()?];
        tiles.extend(
            Some(layer).filter(|_| !matches!(member(layer, "type"), Some(b"\"objectgroup\"" | b"\"imagelayer\""))),
        );
        Ok(())
    });
    listed.map_err(|fault| fault.cause)?;
    let [layer] = tiles[..] else {
        let count = tiles.len();
        return Err(Cause::other(format_args!(
            "this Tiled map has {count} layers of tiles; keep just the one with the walls"
        )));
    };
    let side = |name| Value::Text(member(layer, name).or_else(|| member(map, name))?).whole();
    match (member(layer, "data"), side("height").zip(side("width"))) {
        (Some(data @ [b'[', ..]), Some(size)) => decoder.read_json(data, Some(size), draft),
        _ => Err(Cause::other(
            "this Tiled layer is no plain list of tiles; save the map as finite, with no groups and the tile layer format CSV",
        )),
    }
}
