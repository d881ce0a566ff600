//! The rules that a file of prompts states beside each maze.

use crate::dataset::PromptRules;
use crate::read::{Job, Records};

/// Reads the rules of each record. Nearly all have those of the one before, so they are seldom parsed.
#[derive(Default)]
pub(super) struct RulesReader {
    text: Vec<u8>,
    rules: Option<PromptRules>,
}

impl RulesReader {
    /// The rules of the last record. A column of that name with any other text is the user's own.
    #[inline]
    pub fn of(&mut self, records: &Records) -> Option<PromptRules> {
        let text = records.prompt_rules();
        if text != self.text {
            text.clone_into(&mut self.text);
            self.rules = str::from_utf8(text).ok().filter(|text| !text.is_empty()).and_then(|text| text.parse().ok());
        }
        self.rules
    }
}

/// The rules of the first valid record of `job`.
pub(super) fn first_rules(job: &Job) -> Option<PromptRules> {
    let mut records = job.records();
    while records.read()?.is_err() {}
    RulesReader::default().of(&records)
}
