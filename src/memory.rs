//! How much memory this process may use, and getting it quickly.

use std::str::FromStr;
use std::sync::OnceLock;

/// A number of bytes as people write it, such as `500M` or `1.5 GB`. Each of K, M, G and T is 1024 of the one before.
///
/// ```
/// assert_eq!("1.5G".parse(), Ok(mazemill::MemorySize(3 << 29)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemorySize(pub u64);

impl FromStr for MemorySize {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = text.trim_end_matches(char::is_alphabetic);
        let unit = text[number.len()..].to_ascii_uppercase();
        let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(&unit);
        let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit);
        match (number.trim().parse(), power) {
            (Ok(number @ 0.0..), Some(power)) => Ok(Self((number * 1024_f64.powi(power as i32)) as u64)),
            _ => Err("give a number of bytes, or a size such as 500M or 2G"),
        }
    }
}

/// An empty vector with room for `count` items, all of which are about to be written.
///
/// Touching fresh memory a page at a time took 0.7 ms a megabyte. Linux takes a seventh of that with huge pages, and
/// half if it is asked for all the small ones at once.
pub(crate) fn ready_vec<T>(count: usize) -> Vec<T> {
    let items = Vec::<T>::with_capacity(count);
    #[cfg(target_os = "linux")]
    {
        /// A multiple of every size of small page.
        const PAGES: usize = 64 << 10;
        const HUGE_PAGE: usize = 2 << 20;
        let (start, end) = (items.as_ptr().addr(), items.as_ptr().addr() + count * size_of::<T>());
        let whole = |unit: usize| start.next_multiple_of(unit)..end / unit * unit;
        let (small, huge) = (whole(PAGES), Some(whole(HUGE_PAGE)).filter(|huge| !huge.is_empty()));
        let huge = huge.unwrap_or(small.start..small.start);
        let populate = |range| (range, libc::MADV_POPULATE_WRITE);
        let advice = [populate(small.start..huge.start), populate(huge.end..small.end), (huge, libc::MADV_HUGEPAGE)];
        for (range, advice) in advice.into_iter().filter(|(range, _)| !range.is_empty()) {
            // SAFETY: the range is inside the vector, and neither advice changes a byte. A refusal does no harm.
            unsafe { libc::madvise(items.as_ptr().with_addr(range.start).cast_mut().cast(), range.len(), advice) };
        }
    }
    items
}

/// Empties `items`, and leaves it as [`ready_vec`] would.
pub(crate) fn make_room<T>(items: &mut Vec<T>, count: usize) {
    items.clear();
    if items.capacity() < count {
        items.shrink_to_fit();
        *items = ready_vec(count);
    }
}

/// The least of the machine's memory, its control group's limit, and the process's limits on data and address space.
pub(crate) fn available() -> u64 {
    /// For a system that does not say.
    const ASSUMED: u64 = 8 << 30;
    static LIMIT: OnceLock<u64> = OnceLock::new();
    *LIMIT.get_or_init(|| limits().into_iter().flatten().min().unwrap_or(ASSUMED))
}

#[cfg(unix)]
fn limits() -> [Option<u64>; 4] {
    #[allow(clippy::unnecessary_cast, reason = "a limit has another type on some systems")]
    let soft_limit = |resource| {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the pointer is to a whole `rlimit`.
        (unsafe { libc::getrlimit(resource, &mut limit) } == 0).then_some(limit.rlim_cur as u64)
    };
    // SAFETY: `sysconf` only reads a setting.
    let [pages, page_bytes] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
    let machine = (pages > 0).then(|| pages as u64 * page_bytes as u64);
    [machine, control_group_limit(), soft_limit(libc::RLIMIT_AS), soft_limit(libc::RLIMIT_DATA)]
}

#[cfg(windows)]
fn limits() -> [Option<u64>; 1] {
    use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};

    let mut status = MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
    // SAFETY: the pointer is to a whole `MEMORYSTATUSEX`, which states its size.
    [(unsafe { GlobalMemoryStatusEx(&mut status) } != 0).then_some(status.ullTotalPhys)]
}

#[cfg(not(any(unix, windows)))]
fn limits() -> [Option<u64>; 0] {
    []
}

/// The tightest limit on this process's control groups and their ancestors, as containers and job schedulers set it.
#[cfg(unix)]
fn control_group_limit() -> Option<u64> {
    use std::fs::read_to_string;
    use std::path::Path;

    let limit_of = |line: &str| {
        let (root, file, group) = match line.split_once(':')?.1.split_once(":/")? {
            ("", group) => ("/sys/fs/cgroup", "memory.max", group),
            ("memory", group) => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => return None,
        };
        let limit = |group: &Path| read_to_string(Path::new(root).join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group).ancestors().filter_map(limit).min()
    };
    read_to_string("/proc/self/cgroup").ok()?.lines().filter_map(limit_of).min()
}
