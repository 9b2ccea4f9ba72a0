//! Spreads slow work over threads that end with the call.

use std::sync::atomic::{AtomicUsize, Ordering};

/// The results, in the order of the items. The calling thread works too, so 0 or 1 starts no other. A panic
/// in any thread is passed on.
pub fn map<T: Sync, R: Send>(items: &[T], threads: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indexes
            .map_while(|index| Some((index, work(items.get(index)?))))
            .collect::<Vec<(usize, R)>>()
    };

    let mut results = std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads.min(items.len()))
            .map(|_| scope.spawn(worker))
            .collect();
        let mut results = worker();
        for helper in helpers {
            match helper.join() {
                Ok(more) => results.extend(more),
                Err(panic) => std::panic::resume_unwind(panic),
            }
        }
        results
    });

    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// How many threads suit work on local files.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, |count| count.get().min(8))
}
