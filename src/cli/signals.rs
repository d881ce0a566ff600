//! Ending cleanly on a signal.

pub(super) fn install() {}
