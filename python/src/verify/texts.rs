//! A language model's completions, as strings or as chat messages.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString};

use crate::Object;
use crate::errors::Argument;

/// Copies of some texts, which can be read without the GIL.
#[derive(Default)]
pub(super) struct Texts {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Texts {
    /// The text of each item. Of a list of messages, that is the last one from `role`.
    pub fn of_each(items: &Object<'_>, role: &str, argument: Argument) -> PyResult<Self> {
        if items.is_instance_of::<PyString>() || items.is_instance_of::<PyBytes>() {
            return Err(argument.exception("this is one text; give a list of them"));
        }
        let (mut texts, to_list) = (Self::default(), items.getattr_opt(intern!(items.py(), "to_pylist"))?);
        for item in to_list.map_or_else(|| Ok(items.clone()), |to_list| to_list.call0())?.try_iter()? {
            texts.push(&item?, role)?;
        }
        Ok(texts)
    }

    /// A model may give anything, so what is no text counts as an empty one.
    pub fn push(&mut self, item: &Object<'_>, role: &str) -> PyResult<()> {
        if !self.append(item) {
            let content = last_content(item, role)?.filter(|content| !self.append(content));
            // The content of a message may be a list of parts.
            for part in content.and_then(|content| content.try_iter().ok()).into_iter().flatten() {
                if let Some(text) = member(&part?, intern!(item.py(), "text"))? {
                    self.append(&text);
                }
            }
        }
        self.ends.push(self.bytes.len());
        Ok(())
    }

    /// Whether `text` is a string, which is then appended.
    fn append(&mut self, text: &Object<'_>) -> bool {
        match (text.cast::<PyString>(), text.cast::<PyBytes>()) {
            (Ok(text), _) => self.bytes.extend_from_slice(text.to_string_lossy().as_bytes()),
            (_, Ok(text)) => self.bytes.extend_from_slice(text.as_bytes()),
            _ => return false,
        }
        true
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        &self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }
}

/// The content of the last message that is from `role`, or names no role. `chat` may be a single message.
fn last_content<'py>(chat: &Object<'py>, role: &str) -> PyResult<Option<Object<'py>>> {
    let content = |message: &Object<'py>| match member(message, intern!(chat.py(), "role"))? {
        Some(other) if !other.extract::<&str>().is_ok_and(|other| other.trim().eq_ignore_ascii_case(role)) => Ok(None),
        _ => member(message, intern!(chat.py(), "content")),
    };
    match chat.try_iter() {
        Ok(mut messages) if !chat.is_instance_of::<PyDict>() => {
            messages.try_fold(None, |last, message| Ok(content(&message?)?.or(last)))
        }
        _ => content(chat),
    }
}

fn member<'py>(object: &Object<'py>, key: &Bound<'py, PyString>) -> PyResult<Option<Object<'py>>> {
    object.cast::<PyDict>().map_or(Ok(None), |dict| dict.get_item(key))
}
