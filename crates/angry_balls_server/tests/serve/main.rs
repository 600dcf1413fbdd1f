//! Plays through real servers on loopback, each a process of its own.

mod abuse;
mod faults;
mod harness;
mod play;
mod process;
mod proxy;
mod storage;
