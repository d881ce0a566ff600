//! Ending cleanly on a signal: no unfinished file stays.

use libc::{SIG_IGN, SIGINT, sighandler_t, signal};

use crate::write::prepare_to_end;

/// Has [`stop`] handle a signal. One that the caller ignores, as nohup does, stays ignored.
fn catch(number: i32) {
    // SAFETY: `stop` calls only what is safe in a signal handler, and never waits for a lock.
    unsafe {
        if signal(number, stop as *const () as sighandler_t) == SIG_IGN {
            signal(number, SIG_IGN);
        }
    }
}

#[cfg(unix)]
pub(super) fn install() {
    [SIGINT, libc::SIGTERM, libc::SIGHUP].into_iter().for_each(catch);
    // SAFETY: no code of ours runs. A write past the size limit then fails like one to a full disk.
    unsafe { signal(libc::SIGXFSZ, SIG_IGN) };
}

/// Dies of the signal after all, so that a shell's loop stops too.
#[cfg(unix)]
extern "C" fn stop(number: i32) {
    if prepare_to_end(number) {
        let _ = signal_hook::low_level::emulate_default_handler(number);
    }
}

/// Ctrl-Break, or the closing of the console.
#[cfg(windows)]
const SIGBREAK: i32 = 21;

#[cfg(windows)]
pub(super) fn install() {
    [SIGINT, SIGBREAK].into_iter().for_each(catch);
}

/// Ends with the status that Windows gives to Ctrl-C. A signal from the console runs this on a thread of its own.
#[cfg(windows)]
extern "C" fn stop(number: i32) {
    // Windows forgets a handler each time it calls it.
    catch(number);
    if prepare_to_end(number) {
        std::process::exit(windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT);
    } else if number == SIGBREAK {
        // A closing console ends the process when this returns, and allows it this long.
        std::thread::sleep(std::time::Duration::from_secs(5));
    }
}
