//! Surviving a mapped file that shrinks.
//!
//! Touching a page that its file has lost raises SIGBUS, which would end the process. The handler here maps zeros over
//! the lost pages and notes the loss, so that the reader goes on and then fails like any other.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use libc::{MAP_ANONYMOUS, MAP_FAILED, MAP_FIXED, MAP_PRIVATE, PROT_READ, SA_ONSTACK, SA_SIGINFO, SIGBUS, sigaction};

/// A whole number of pages on every system.
const PAGES_BYTES: usize = 64 << 10;

/// A handler can neither lock nor allocate, so the watched mappings are kept in a table of fixed size.
static SLOTS: [Slot; 1024] = [const { Slot::free() }; _];
/// The action that ours replaced, for a SIGBUS that is not about one of our mappings.
static PREVIOUS: AtomicPtr<sigaction> = AtomicPtr::new(null_mut());

struct Slot {
    /// 0 if the slot is free.
    start: AtomicUsize,
    end: AtomicUsize,
    has_lost_pages: AtomicBool,
}

impl Slot {
    const fn free() -> Self {
        Self { start: AtomicUsize::new(0), end: AtomicUsize::new(0), has_lost_pages: AtomicBool::new(false) }
    }
}

/// Guards a mapping until it is dropped, which must be before the mapping is.
pub(super) struct Guard(&'static Slot);

impl Guard {
    /// Nothing, if too many files are mapped already.
    pub fn new(mapping: &[u8]) -> Option<Self> {
        install();
        let start = mapping.as_ptr().addr();
        let slot = SLOTS.iter().find(|slot| slot.start.compare_exchange(0, start, SeqCst, SeqCst).is_ok())?;
        slot.has_lost_pages.store(false, SeqCst);
        slot.end.store(start + mapping.len(), SeqCst);
        Some(Self(slot))
    }

    pub fn has_lost_pages(&self) -> bool {
        self.0.has_lost_pages.load(SeqCst)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.0.end.store(0, SeqCst);
        self.0.start.store(0, SeqCst);
    }
}

/// This is done for each mapping, since the host program may have set a handler of its own since the last.
fn install() {
    static INSTALLING: Mutex<()> = Mutex::new(());
    let _turn = INSTALLING.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: zeros are a valid `sigaction`, and both pointers are to live ones.
    unsafe {
        let (mut ours, mut replaced): (sigaction, sigaction) = std::mem::zeroed();
        (ours.sa_sigaction, ours.sa_flags) = (handle as *const () as usize, SA_SIGINFO | SA_ONSTACK);
        if sigaction(SIGBUS, &ours, &mut replaced) == 0 && replaced.sa_sigaction != ours.sa_sigaction {
            PREVIOUS.store(Box::into_raw(Box::new(replaced)), SeqCst);
        }
    }
}

extern "C" fn handle(_: i32, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel gives a valid `info` to a handler that has `SA_SIGINFO`.
    let address = unsafe { (*info).si_addr() }.addr();
    for slot in &SLOTS {
        let (start, end) = (slot.start.load(SeqCst), slot.end.load(SeqCst));
        if start != 0 && (start..end).contains(&address) {
            slot.has_lost_pages.store(true, SeqCst);
            let (from, flags) = (address - (address - start) % PAGES_BYTES, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS);
            // SAFETY: the range is the end of one read-only mapping of ours, which the thread that faulted is still borrowing.
            if unsafe { libc::mmap(from as *mut c_void, end - from, PROT_READ, flags, -1, 0) } != MAP_FAILED {
                return;
            }
        }
    }
    // The previous action gets the signal only once, since it may hand it back.
    let previous = PREVIOUS.swap(null_mut(), SeqCst);
    // SAFETY: `previous` is null or was leaked by `install`, and all three calls are allowed in a handler.
    unsafe {
        if previous.is_null() || sigaction(SIGBUS, previous, null_mut()) != 0 {
            libc::signal(SIGBUS, libc::SIG_DFL);
        }
        libc::raise(SIGBUS);
    }
}
