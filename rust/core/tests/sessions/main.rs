//! Two whole runs, stepped against each other on one thread.

mod cases;
mod cheating;
mod correctness;
mod faults;
mod frozen;
mod handshake;
mod harness;
mod membership;
mod privacy;
mod sweep;
