//! Two whole runs, stepped against each other on one thread.

mod cheating;
mod correctness;
mod faults;
mod handshake;
mod harness;
mod membership;
mod privacy;
