//! Runs one layer's two parties against each other, with no handshake and a one-frame window.

use crate::Fields;
use crate::channel::{Channel, Link};
use crate::context::Context;
use crate::suite::{Primitives, Rng, Suite};
use hushset_kernels::gf128::Multiplier;
use hushset_kernels::{Backend, Block};
use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Poll, Waker};

fn party(suite: Suite, seed: u64) -> (Rc<RefCell<Link>>, Context) {
    let link = Rc::new(RefCell::new(Link::new(0)));
    link.borrow_mut().open(&Fields::default());
    let (channel, primitives) = (Channel::new(link.clone()), Primitives::new(suite, [9; 32]));
    (link, Context::new(channel, Rng::from_seed(seed), primitives, Rc::default()))
}

/// Stops as soon as the first party is done, so the second may be left waiting.
pub fn run_against<A>(
    suite: Suite,
    seed: u64,
    first: impl AsyncFnOnce(&mut Context) -> A,
    second: impl AsyncFnOnce(&mut Context),
) -> A {
    drive(suite, seed, first, second, false).0
}

pub fn run_pair<A, B>(
    suite: Suite,
    seed: u64,
    first: impl AsyncFnOnce(&mut Context) -> A,
    second: impl AsyncFnOnce(&mut Context) -> B,
) -> (A, B) {
    let (a, b) = drive(suite, seed, first, second, true);
    (a, b.unwrap())
}

pub fn run_alone<A>(seed: u64, only: impl AsyncFnOnce(&mut Context) -> A) -> A {
    run_alone_in(Suite::ChaCha, seed, only)
}

pub fn run_alone_in<A>(suite: Suite, seed: u64, only: impl AsyncFnOnce(&mut Context) -> A) -> A {
    run_against(suite, seed, only, async |_| {})
}

fn drive<A, B>(
    suite: Suite,
    seed: u64,
    first: impl AsyncFnOnce(&mut Context) -> A,
    second: impl AsyncFnOnce(&mut Context) -> B,
    needs_both: bool,
) -> (A, Option<B>) {
    let [(link_a, mut run_a), (link_b, mut run_b)] =
        [0, 1].map(|side| party(suite, 2 * seed + side));
    let (mut first, mut second) = (pin!(first(&mut run_a)), pin!(second(&mut run_b)));
    let (mut a, mut b) = (Poll::Pending, Poll::Pending);
    let task = &mut std::task::Context::from_waker(Waker::noop());
    for _ in 0..1_000_000 {
        if a.is_pending() {
            a = first.as_mut().poll(task);
        }
        link_b.borrow_mut().feed(&link_a.borrow_mut().take_output());
        if b.is_pending() {
            b = second.as_mut().poll(task);
        }
        link_a.borrow_mut().feed(&link_b.borrow_mut().take_output());
        match (a, b) {
            (Poll::Ready(a), Poll::Ready(b)) => return (a, Some(b)),
            (Poll::Ready(a), Poll::Pending) if !needs_both => return (a, None),
            waiting => (a, b) = waiting,
        }
    }
    panic!("the parties are waiting for each other");
}

pub fn random_list<T: bytemuck::Pod>(seed: u64, count: usize) -> Vec<T> {
    let mut rng = Rng::from_seed(!seed);
    (0..count).map(|_| rng.random()).collect()
}

/// The products of `factor` with each value, in GF(2^128).
pub fn products(factor: Block, values: &[Block]) -> Vec<Block> {
    let mut sums = vec![0; values.len()];
    Multiplier::new(Backend::best(), factor).add_products(values, &mut sums);
    sums
}

/// The span over GF(2) of some vectors of bits.
#[derive(Default)]
pub struct Span(Vec<(usize, Vec<bool>)>);

impl Span {
    fn reduce(&self, mut vector: Vec<bool>) -> Option<(usize, Vec<bool>)> {
        for (pivot, basis) in &self.0 {
            if vector[*pivot] {
                vector.iter_mut().zip(basis).for_each(|(bit, other)| *bit ^= other);
            }
        }
        Some((vector.iter().position(|&bit| bit)?, vector))
    }

    /// Gives whether the span grew.
    pub fn add(&mut self, vector: Vec<bool>) -> bool {
        self.reduce(vector).map(|reduced| self.0.push(reduced)).is_some()
    }

    pub fn holds(&self, vector: Vec<bool>) -> bool {
        self.reduce(vector).is_none()
    }
}
