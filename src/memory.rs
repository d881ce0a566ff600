//! How much memory this process may use.

use std::sync::OnceLock;

/// The least of the machine's memory, its control group's limit, and the process's limits on data and address space.
pub(crate) fn available() -> u64 {
    /// For a system that does not say.
    const ASSUMED: u64 = 8 << 30;
    static LIMIT: OnceLock<u64> = OnceLock::new();
    *LIMIT.get_or_init(|| limits().into_iter().flatten().min().unwrap_or(ASSUMED))
}

#[cfg(unix)]
fn limits() -> [Option<u64>; 4] {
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

#[cfg(not(unix))]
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
