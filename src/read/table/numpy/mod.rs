//! `.npy` and `.npz`, as tables whose columns are arrays.

mod archive;
mod array;
mod layouts;
mod member;
mod shapes;

use std::io;
use std::ops::Range;
use std::sync::Arc;

use self::archive::Archive;
use self::array::Array;
use self::layouts::LayoutArrays;
use self::member::Member;
use super::kept;
use super::names::{Key, Keys};
use super::request::{Request, Table};
use super::rows::{Decoded, Rows};
use crate::read::source::{Chunk, Chunks, JobSize, Piece, Source};

pub(super) fn open_npy(chunks: Chunks, request: Request) -> io::Result<Table> {
    kept::find(&request.options.keep, &[])?;
    let (key, array) = (request.kind.unnamed, Array::open(chunks)?);
    match if key == Key::Grid { LayoutArrays::of_pictures(array) } else { Err(array.into()) } {
        Ok(layout) => layout.open(),
        Err(array) => open(vec![(key, Member::new("the array", *array))], Vec::new()),
    }
}

pub(super) fn open_npz(file: Chunk, request: Request) -> io::Result<Table> {
    let file = Arc::new(file);
    let mut archive = Archive::open(&file)?;
    if request.kind.unnamed == Key::Grid
        && let Some(layout) = LayoutArrays::of_goals(&mut archive)?
    {
        return kept::find(&request.options.keep, &[]).and_then(|_| layout.open());
    }
    let names = archive.names.clone();
    let mut member = |index: usize| io::Result::Ok(Member::new(&names[index], archive.array(index)?));
    let keys = keys_of(&names, request).ok_or_else(|| request.lacks_columns(&names))?;
    let read = keys.into_iter().map(|(key, index)| Ok((key, member(index)?))).collect::<io::Result<_>>()?;
    let kept = kept::find(&request.options.keep, &names)?.into_iter().zip(&request.options.keep);
    open(read, kept.map(|(index, name)| Ok((name.clone(), member(index)?))).collect::<io::Result<_>>()?)
}

/// The arrays that are to be read, by their names or the plurals of those.
fn keys_of(names: &[String], Request { kind, .. }: Request) -> Option<Vec<(Key, usize)>> {
    let named: Keys = names.iter().filter_map(|name| kind.key(name.as_bytes())).collect();
    let plural = |name: &str| kind.key(name.strip_suffix(['s', 'S'])?.as_bytes()).filter(|&key| !named.has(key));
    let key = |name: &String| kind.key(name.as_bytes()).or_else(|| plural(name));
    let mut keys: Vec<_> = names.iter().zip(0..).filter_map(|(name, index)| Some((key(name)?, index))).collect();
    if kind.unnamed == Key::Grid {
        let has_grid = keys.iter().any(|&(key, _)| key == Key::Grid);
        keys.retain(|&(key, _)| {
            !matches!(key, Key::Question | Key::Answer | Key::Rules) && (key != Key::Maze || !has_grid)
        });
        keys.iter_mut().filter(|(key, _)| *key == Key::Maze).for_each(|(key, _)| *key = Key::Grid);
    }
    if !(kind.is_enough)(keys.iter().map(|&(key, _)| key).collect()) {
        // The only array, or the only one that `savez` was given without a name.
        let mut unnamed = (0..names.len()).filter(|&index| names.len() == 1 || names[index].starts_with("arr_"));
        let index = unnamed.next().filter(|_| unnamed.next().is_none())?;
        keys.retain(|&(_, other)| other != index);
        keys.push((kind.unnamed, index));
    }
    Some(keys)
}

fn open(mut read: Vec<(Key, Member)>, mut kept: Vec<(String, Member)>) -> io::Result<Table> {
    let (count, style) = shapes::arrange(&mut read)?;
    for (_, member) in &mut kept {
        member.array.wrap(0);
        member.fit(count, true, "one value")?;
    }
    let members = read.iter().map(|(_, member)| member).chain(kept.iter().map(|(_, member)| member));
    let row_bytes = members.map(|member| member.array.record_bytes()).fold(0, u64::saturating_add).max(1);
    let keys = read.iter().map(|&(key, _)| key).collect();
    let field = |(name, member): &mut (String, Member)| Ok(kept::field(name, member.take(0)?.to_arrow(0)?.data_type()));
    let kept_fields = kept.iter_mut().map(field).collect::<io::Result<_>>()?;
    let mut arrays = Arrays { read, kept, wanted: 0..count, count, row_bytes };
    Ok(Table { head: arrays.take(0)?, source: Box::new(arrays), keys, kept: kept_fields, style })
}

struct Arrays {
    read: Vec<(Key, Member)>,
    kept: Vec<(String, Member)>,
    /// The rows that are in no job yet.
    wanted: Range<u64>,
    count: u64,
    row_bytes: u64,
}

impl Arrays {
    fn take(&mut self, count: u64) -> io::Result<Piece<Rows>> {
        let read = self.read.iter_mut().map(|(key, member)| Ok((*key, member.take(count as usize)?)));
        let read = read.collect::<io::Result<Vec<_>>>()?;
        let kept =
            self.kept.iter_mut().map(|(_, member)| member.take(count as usize)).collect::<io::Result<Vec<_>>>()?;
        let decode = move || {
            let mut decoded = Decoded::default();
            read.into_iter().for_each(|(key, items)| decoded.columns.push(key, items.into_column()));
            let kept = kept.iter().map(|items| items.to_arrow(count as usize).map_err(|error| error.to_string()));
            Ok(Decoded { kept: kept.collect::<Result<_, _>>()?, ..decoded })
        };
        let rows = self.wanted.start..self.wanted.start + count;
        self.wanted.start = rows.end;
        Ok(Piece::of_rows(Rows::binary(decode), rows, count * self.row_bytes))
    }
}

impl Source<Rows> for Arrays {
    fn next(&mut self, size: JobSize) -> io::Result<Option<Piece<Rows>>> {
        let count = size.rows(self.row_bytes).min(self.wanted.end - self.wanted.start);
        (count > 0).then(|| self.take(count)).transpose()
    }

    fn extent(&self) -> Option<u64> {
        Some(self.count.saturating_mul(self.row_bytes))
    }

    fn row_count(&self) -> Option<u64> {
        Some(self.count)
    }

    fn select(&mut self, rows: Range<u64>) -> io::Result<()> {
        let mut members =
            self.read.iter_mut().map(|(_, member)| member).chain(self.kept.iter_mut().map(|(_, member)| member));
        members.try_for_each(|member| member.skip(rows.start))?;
        self.wanted = rows;
        Ok(())
    }
}
