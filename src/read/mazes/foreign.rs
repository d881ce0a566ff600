//! Files that hold a maze, but not as a grid under a name: Tiled's maps are read, and the others are told what they are.

use super::grids::GridDecoder;
use crate::error::{Cause, message};
use crate::read::json::Cursor;
use crate::read::pack::Draft;
use crate::read::table::Value;

/// The ways to name the four sides of a cell.
const SIDES: [[&str; 4]; 4] = [
    ["north", "east", "south", "west"],
    ["n", "e", "s", "w"],
    ["top", "right", "bottom", "left"],
    ["up", "right", "down", "left"],
];
const WALL_LISTS: [&str; 4] = ["walls", "obstacles", "blocked", "blocks"];

/// Reads the JSON object that opens `text`, which has no grid.
pub(super) fn read_object(decoder: &GridDecoder, text: &[u8], draft: &mut Draft) -> Option<Result<(), Cause>> {
    let object = &text[Cursor::new(text, 0).value().ok()?];
    match member(object, "layers") {
        Some(layers) => Some(read_tiled(decoder, object, layers, draft)),
        None => flags_in(object).or_else(|| wall_list_in(object)).map(Err),
    }
}

fn read_tiled(decoder: &GridDecoder, map: &[u8], layers: &[u8], draft: &mut Draft) -> Result<(), Cause> {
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

fn member<'a>(object: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let mut found = None;
    let walked = Cursor::new(object, 0).each_member(|key, json| {
        let value = json.value()?;
        found = found.or((key == name.as_bytes()).then(|| &object[value]));
        Ok(())
    });
    walked.ok().and(found)
}

/// The cause, if `text` names all four sides of a cell.
pub(super) fn flags_in(text: &[u8]) -> Option<Cause> {
    let has = |name: &&str| {
        text.split(|byte| !byte.is_ascii_alphanumeric()).any(|word| word.eq_ignore_ascii_case(name.as_bytes()))
    };
    SIDES.iter().any(|sides| sides.iter().all(has)).then(||
    Cause::other(message! {
        "a cell is one value, and not a flag for each of its sides; make a grid of numbers with a bit for each side, and give "
        [WallBits = "NESW"] " or " [DoorBits = "NESW"]
    }))
}

fn wall_list_in(object: &[u8]) -> Option<Cause> {
    let name = WALL_LISTS.into_iter().find(|name| member(object, name).is_some())?;
    Some(Cause::other(format_args!(
        "`{name}` is not read, and there is no grid; draw the walls as 0 in rows of 1, and give those under the key `grid`"
    )))
}
