//! Ending cleanly on a signal: no unfinished file stays.

#[cfg(not(unix))]
pub(super) fn install() {}

#[cfg(unix)]
pub(super) fn install() {
    use libc::{SIG_IGN, SIGHUP, SIGINT, SIGTERM, SIGXFSZ, sighandler_t, signal};

    let handler = |function: extern "C" fn(i32)| function as sighandler_t;
    // SAFETY: the handlers call only what is safe in a signal handler, and never wait for a lock.
    unsafe {
        for number in [SIGINT, SIGTERM, SIGHUP] {
            // A signal that the caller ignores, as nohup does, stays ignored.
            if signal(number, handler(stop)) == SIG_IGN {
                signal(number, SIG_IGN);
            }
        }
        // A write past the size limit then fails like one to a full disk.
        signal(SIGXFSZ, SIG_IGN);
    }
}

/// Dies of the signal after all, so that a shell's loop stops too.
#[cfg(unix)]
extern "C" fn stop(number: i32) {
    if crate::write::prepare_to_end(number) {
        let _ = signal_hook::low_level::emulate_default_handler(number);
    }
}
