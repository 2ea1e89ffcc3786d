//! Shares a job's work among threads of its own, so that it never holds up the short jobs of other sessions.

use std::sync::atomic::{AtomicUsize, Ordering};

#[derive(Clone, Copy)]
pub struct Threads(usize);

impl Threads {
    pub fn new(count: usize) -> Self {
        Self(count.max(1))
    }

    /// What is left for each of so many tasks that run at once.
    pub fn among(self, tasks: usize) -> Self {
        Self::new(self.0 / tasks.max(1))
    }

    /// The results of `task` for each number below `count`, in order.
    pub fn map<T: Send>(self, count: usize, task: impl Fn(usize) -> T + Sync) -> Vec<T> {
        if cfg!(target_family = "wasm") || self.0.min(count) <= 1 {
            return (0..count).map(task).collect();
        }
        let next = AtomicUsize::new(0);
        let work = || -> Vec<(usize, T)> {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            numbers
                .take_while(|&number| number < count)
                .map(|number| (number, task(number)))
                .collect()
        };
        let mut results = std::thread::scope(|scope| {
            // If the system refuses a thread, the rest do its share.
            let start = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
            let others: Vec<_> = (1..self.0.min(count)).map_while(start).collect();
            let mut results = work();
            results.extend(
                others.into_iter().flat_map(|other| other.join().expect("a task panicked")),
            );
            results
        });
        results.sort_unstable_by_key(|result| result.0);
        results.into_iter().map(|result| result.1).collect()
    }
}
