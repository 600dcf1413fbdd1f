//! libFuzzer's way in to the reader that `$READER` names. `.ci/fuzz` runs it.

#![no_main]

mod readers;

use std::{cell::RefCell, env};

thread_local! {
    static READER: RefCell<readers::Reader> =
        RefCell::new(readers::named(&env::var("READER").unwrap_or_default()));
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    READER.with_borrow_mut(|read| read(input));
});
