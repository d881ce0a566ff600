//! What must hold for any bytes at all. The fuzz targets and the seeded tests share it.

use std::io::Cursor;

use mazemill::read::{Endpoint, Input, ReadOptions, SideBits, Units};
use mazemill::{CostRule, InstructionSet, Record};

/// Every record or its problem, or why the input as a whole is refused.
pub fn outcomes(bytes: &[u8], options: &ReadOptions) -> Result<Vec<Result<Record, String>>, String> {
    let mut input =
        Input::from_reader("in", Cursor::new(bytes.to_vec()), options).map_err(|error| error.to_string())?;
    let mut all = Vec::new();
    while let Some(job) = input.next_job().map_err(|error| error.to_string())? {
        let mut records = job.records();
        while let Some(record) = records.read() {
            all.push(record.cloned().map_err(|fault| job.explain(&fault).to_string()));
        }
    }
    Ok(all)
}

/// Reading never panics, and depends neither on where jobs are cut nor on the instruction set.
pub fn check(bytes: &[u8], choice: u8) {
    let is_chosen = |bit: u8| choice >> bit & 1 == 1;
    let options = with!(
        ReadOptions::default(),
        open = if is_chosen(0) { "0" } else { "" }.into(),
        source = (is_chosen(1) && is_chosen(2)).then_some(Endpoint::Mark('2')),
        costs = (is_chosen(1) && !is_chosen(2)).then_some(CostRule::Enter),
        cell = (choice >> 5 >= 6).then(|| if is_chosen(5) { "auto" } else { "1x2" }.parse().unwrap()),
        units = if choice % 32 == 2 { Units::Map } else { Units::Cells },
        grids_only = true,
        side_bits = (choice % 8 == 4).then(|| SideBits::Walls("NESW".parse().unwrap()))
    );
    let instruction_set = InstructionSet::available().last().unwrap();
    let tiny = with!(options.clone(), job_bytes = Some(usize::from(choice >> 3) + 1), instruction_set);
    // An archive with two faults may show either first.
    assert_eq!(outcomes(bytes, &options).ok(), outcomes(bytes, &tiny).ok(), "{choice}: b\"{}\"", bytes.escape_ascii());
}
