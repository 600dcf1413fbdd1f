//! Shares work between the caller's threads. No result depends on how many there are.
//!
//! A step shares out some two hundred jobs of a few microseconds each, and waking a pool's thread
//! takes longer than that. So a helper, once called, watches for more jobs until none has come for
//! a while.

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicU8, Ordering},
    },
    time::{Duration, Instant},
};

/// The most threads that take part. Beyond this, the serial stages of a step are all that is left.
const MOST_THREADS: usize = 8;

/// How long a helper waits for its next job. It spans the serial stages of a large step.
const PATIENCE: Duration = Duration::from_micros(1500);

/// Looks at a flag between one offer of the processor to other threads and the next.
const SPINS: u32 = 256;

/// Has some other thread run a function soon. Nothing waits for it to start.
pub type Spawn = fn(Box<dyn FnOnce() + Send>);

/// The threads that a world may use. The default is the calling thread alone.
#[derive(Clone, Default)]
pub struct Threads(Option<Arc<Crew>>);

struct Crew {
    spawn: Spawn,
    /// Held while a job is out. A second caller works alone.
    turn: Mutex<()>,
    desks: Vec<Desk>,
}

type Job = &'static (dyn Fn(usize) + Sync);

/// Where one helper finds its share. Each has a cache line to itself.
#[derive(Default)]
#[repr(align(128))]
struct Desk {
    state: AtomicU8,
    is_staffed: AtomicBool,
    job: Mutex<Option<Job>>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

const IDLE: u8 = 0;
const OFFERED: u8 = 1;
const TAKEN: u8 = 2;

impl std::fmt::Debug for Threads {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Threads({})", self.count())
    }
}

impl Threads {
    /// The calling thread, and helpers that `spawn` starts, to make `count` in all.
    pub fn new(count: usize, spawn: Spawn) -> Self {
        let desks: Vec<_> = (1..count.min(MOST_THREADS)).map(|_| Desk::default()).collect();
        Self((!desks.is_empty()).then(|| Arc::new(Crew { spawn, turn: Mutex::new(()), desks })))
    }

    /// With the calling thread.
    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(1, |crew| crew.desks.len() + 1)
    }

    /// These if the work is enough to repay them, or else the calling thread alone.
    pub(crate) fn only_if(&self, is_enough: bool) -> &Self {
        static ALONE: Threads = Threads(None);
        if is_enough { self } else { &ALONE }
    }

    /// Does the `work` of each part, in no set order. The same thread tends to get the part at the
    /// same place, and so has it in its cache. There should be no more parts than threads.
    pub fn share<T: Send>(&self, parts: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
        let mut parts = parts.into_iter();
        let crew = self.0.as_ref().filter(|_| parts.size_hint().1 != Some(1));
        let Some((crew, _turn)) = crew.and_then(|crew| Some((crew, crew.turn.try_lock().ok()?)))
        else {
            return parts.for_each(work);
        };
        let shares: [_; MOST_THREADS] = std::array::from_fn(|thread| {
            Mutex::new(if thread < self.count() { parts.next() } else { None })
        });
        let helpers = shares[1..].iter().take_while(|share| lock(share).is_some()).count();
        crew.run(helpers, &|thread| lock(&shares[thread]).take().into_iter().for_each(&work));
        parts.for_each(work);
    }
}

impl Crew {
    /// Calls `job` once with each number up to `helpers`.
    #[expect(
        unsafe_code,
        reason = "helpers outlive a job that borrows; with a Rayon scope for each job, a pile of \
                  10,000 took 1.3 times as long on two threads"
    )]
    fn run(self: &Arc<Self>, helpers: usize, job: &(dyn Fn(usize) + Sync)) {
        // SAFETY: only a desk holds this copy. A helper takes it only from an offer, and is done
        // with it before the desk is idle again. `Offers` takes back or waits out every offer
        // before this function returns or unwinds.
        let lasting = unsafe { std::mem::transmute::<&(dyn Fn(usize) + Sync), Job>(job) };
        let offers = Offers(&self.desks[..helpers]);
        for (index, desk) in offers.0.iter().enumerate() {
            *lock(&desk.job) = Some(lasting);
            desk.state.store(OFFERED, Ordering::Release);
            if !desk.is_staffed.load(Ordering::Relaxed) {
                desk.is_staffed.store(true, Ordering::Relaxed);
                let crew = self.clone();
                (self.spawn)(Box::new(move || crew.desks[index].staff(index + 1)));
            }
        }
        job(0);
        for (index, desk) in offers.0.iter().enumerate() {
            if desk.take_back() {
                job(index + 1);
            }
        }
        drop(offers);
        if let Some(panic) = self.desks[..helpers].iter().find_map(|desk| lock(&desk.panic).take())
        {
            resume_unwind(panic);
        }
    }
}

struct Offers<'a>(&'a [Desk]);

impl Drop for Offers<'_> {
    fn drop(&mut self) {
        for desk in self.0 {
            desk.take_back();
            while !desk.comes_to(IDLE) {}
        }
    }
}

impl Desk {
    fn take_back(&self) -> bool {
        self.state.load(Ordering::Relaxed) == OFFERED && self.claim(IDLE)
    }

    fn claim(&self, state: u8) -> bool {
        self.state.compare_exchange(OFFERED, state, Ordering::Acquire, Ordering::Relaxed).is_ok()
    }

    /// Watches for a moment.
    fn comes_to(&self, state: u8) -> bool {
        for _ in 0..SPINS {
            if self.state.load(Ordering::Acquire) == state {
                return true;
            }
            std::hint::spin_loop();
        }
        std::thread::yield_now();
        false
    }

    fn staff(&self, thread: usize) {
        let mut idle_since = None;
        loop {
            if self.comes_to(OFFERED) && self.claim(TAKEN) {
                let job = lock(&self.job).take();
                let work = AssertUnwindSafe(|| job.into_iter().for_each(|job| job(thread)));
                if let Err(panic) = catch_unwind(work) {
                    *lock(&self.panic) = Some(panic);
                }
                self.state.store(IDLE, Ordering::Release);
                idle_since = None;
            } else if idle_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
                return self.is_staffed.store(false, Ordering::Relaxed);
            }
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_is_done_once_whether_helpers_come_or_not() {
        let spawns: [Spawn; 2] = [|help| _ = std::thread::spawn(help), drop];
        for spawn in spawns {
            let threads = Threads::new(3, spawn);
            let mut counts = [0; 5];
            for parts in (0..6).cycle().take(6000) {
                threads.share(&mut counts[..parts], |count| *count += 1);
            }
            assert_eq!(counts, [5000, 4000, 3000, 2000, 1000]);
        }
    }

    #[test]
    fn a_panic_in_any_part_reaches_the_caller() {
        let threads = Threads::new(2, |help| _ = std::thread::spawn(help));
        let work = |part| {
            std::thread::sleep(Duration::from_millis(5));
            assert_eq!(part, 0);
        };
        assert!(catch_unwind(AssertUnwindSafe(|| threads.share(0..2, work))).is_err());
    }
}
