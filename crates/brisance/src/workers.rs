//! Shares whole jobs, such as frames or effects, among threads.

use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Built without optimisation, the renderer can need more than a thread's usual 2 MiB.
const STACK_BYTES: usize = 8 << 20;

/// Does numbered jobs on a thread for each worker, and gives their results in order. An error ends them.
///
/// The first worker has the caller's thread. Each takes its jobs in rising order.
pub(crate) fn share<W: Send, T: Send, E: Send>(
    workers: impl IntoIterator<Item = W>,
    jobs: Range<usize>,
    work: impl Fn(&mut W, usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let next = AtomicUsize::new(jobs.start);
    let run = &|mut worker: W| {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let results =
            taken.take_while(|job| jobs.contains(job)).map(|job| Ok((job, work(&mut worker, job)?)));
        results.collect::<Result<Vec<_>, E>>().inspect_err(|_| next.store(jobs.end, Ordering::Relaxed))
    };
    let mut workers = workers.into_iter().peekable();
    let first = workers.next();
    // Even an empty scope makes a handle for the calling thread, which a leak checker holds against a C host.
    if workers.peek().is_none() {
        let results = first.map_or(Ok(Vec::new()), run)?;
        return Ok(results.into_iter().map(|(_, result)| result).collect());
    }
    let shares: Result<Vec<_>, E> = thread::scope(|scope| {
        // If a thread cannot be started, the others do its share.
        let start =
            |worker| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || run(worker));
        let others: Vec<_> = workers.flat_map(start).collect();
        let own = first.map(run);
        let joined =
            others.into_iter().map(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic)));
        own.into_iter().chain(joined).collect()
    });
    let mut results: Vec<_> = shares?.into_iter().flatten().collect();
    results.sort_unstable_by_key(|(job, _)| *job);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
