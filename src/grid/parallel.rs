//! Loops that run on all threads, and give their results in order.
//!
//! Each use of rayon's iterators compiles its whole scheduler again. These loops share one copy.

use std::{
    ops::Range,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use rayon::prelude::*;

/// A loop is split into at most this many tasks. The number does not depend on the threads, so
/// neither do the results.
const MOST_TASKS: usize = 128;

/// Items of which a task can skip to its own at once, such as a range or a slice.
pub trait Items: IntoIterator<IntoIter: ExactSizeIterator + Clone + Sync> {}
impl<I: IntoIterator<IntoIter: ExactSizeIterator + Clone + Sync>> Items for I {}

/// The result for each item.
pub fn map<I: Items, R: Send>(items: I, result: impl Fn(I::Item) -> R + Sync) -> Vec<R> {
    flat_map(items, |item| Some(result(item)))
}

/// All the results of each item.
pub fn flat_map<I: Items, R: IntoIterator<Item: Send>>(
    items: I,
    results: impl Fn(I::Item) -> R + Sync,
) -> Vec<R::Item> {
    let items = items.into_iter();
    gather(items.len(), 1, &|span| {
        let mut gathered = Vec::with_capacity(span.len());
        for item in items.clone().skip(span.start).take(span.len()) {
            gathered.extend(results(item));
        }
        gathered
    })
}

/// The result for each item, given a workspace that each task makes once. A task has at least
/// `least` items.
pub fn map_with<I: Items, W, R: Send>(
    items: I,
    least: usize,
    workspace: impl Fn() -> W + Sync,
    result: impl Fn(&mut W, I::Item) -> R + Sync,
) -> Vec<R> {
    let items = items.into_iter();
    gather(items.len(), least, &|span| {
        let mut workspace = workspace();
        let own = items.clone().skip(span.start).take(span.len());
        own.map(|item| result(&mut workspace, item)).collect()
    })
}

/// Works on each item, and starts no more once one has failed.
pub fn try_for_each<I: Items, E: Send>(
    items: I,
    work: impl Fn(I::Item) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let has_failed = AtomicBool::new(false);
    let failure = |item| if has_failed.load(Relaxed) { None } else { work(item).err() };
    let errors = flat_map(items, |item| failure(item).inspect(|_| has_failed.store(true, Relaxed)));
    errors.into_iter().next().map_or(Ok(()), Err)
}

/// The result for each item, which it takes over. See [`for_each`].
pub fn map_owned<I: IntoIterator<Item: Send>, R: Send>(
    items: I,
    result: impl Fn(I::Item) -> R + Sync,
) -> Vec<R> {
    flat_map(&slots(items), |slot| take(slot).map(&result))
}

/// Hands over each item, which may be a mutable part of something. It suits rows and bands, and
/// costs too much for single cells.
pub fn for_each<I: IntoIterator<Item: Send>>(items: I, work: impl Fn(I::Item) + Sync) {
    let slots = slots(items);
    run(&spans(slots.len(), 1), &|_, span| slots[span].iter().filter_map(take).for_each(&work));
}

/// The results of all the spans into which `0..count` is split, each of at least `least` indices.
pub fn gather<R: Send>(
    count: usize,
    least: usize,
    results: &(dyn Fn(Range<usize>) -> Vec<R> + Sync),
) -> Vec<R> {
    let spans = spans(count, least);
    let parts: Vec<_> = spans.iter().map(|_| Mutex::new(None)).collect();
    run(&spans, &|task, span| put(&parts[task], results(span)));
    let parts: Vec<_> = parts.iter().filter_map(take).collect();
    let mut all = Vec::with_capacity(parts.iter().map(Vec::len).sum());
    parts.into_iter().for_each(|mut part| all.append(&mut part));
    all
}

/// Does two things at once.
pub fn join<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    fn both(first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
        rayon::join(first, second);
    }
    let (mut first, mut second, mut a, mut b) = (Some(first), Some(second), None, None);
    both(&mut || a = first.take().map(|it| it()), &mut || b = second.take().map(|it| it()));
    a.zip(b).expect("both have run")
}

fn spans(count: usize, least: usize) -> Vec<Range<usize>> {
    let length = count.div_ceil(MOST_TASKS).max(least).max(1);
    (0..count).step_by(length).map(|start| start..count.min(start + length)).collect()
}

fn run(spans: &[Range<usize>], work: &(dyn Fn(usize, Range<usize>) + Sync)) {
    match spans {
        [only] => work(0, only.clone()),
        _ => spans
            .par_iter()
            .enumerate()
            .with_max_len(1)
            .for_each(|(task, span)| work(task, span.clone())),
    }
}

fn slots<I: IntoIterator>(items: I) -> Vec<Mutex<Option<I::Item>>> {
    items.into_iter().map(|item| Mutex::new(Some(item))).collect()
}

// Only one task uses each slot, and no lock is held while it works.
fn take<T>(slot: &Mutex<Option<T>>) -> Option<T> {
    slot.lock().expect("nothing panics under this lock").take()
}

fn put<T>(slot: &Mutex<Option<T>>, value: T) {
    *slot.lock().expect("nothing panics under this lock") = Some(value);
}
