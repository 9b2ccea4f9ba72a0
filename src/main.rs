//! The `handhold` binary. The hook runs before every tool call, so it starts before anything else does.

// Rust's usual start-up reads /proc and sets up signal stacks, which costs as much as judging a call.
#![no_main]

mod cli;
mod commands;
mod hook;
mod terminal;

use std::ffi::{CStr, OsStr, c_char, c_int};
use std::os::unix::ffi::OsStrExt;

#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn main(count: c_int, values: *const *const c_char) -> c_int {
    // SAFETY: the C runtime passes `count` valid strings that live as long as the process.
    let argument = |index: usize| OsStr::from_bytes(unsafe { CStr::from_ptr(*values.add(index)) }.to_bytes());
    let arguments: Vec<&OsStr> = (0..count as usize).map(argument).collect();
    match arguments.split_at_checked(2) {
        Some(([_, command], options))
            if *command == "hook" && !options.iter().any(|word| *word == "--help" || *word == "-h") =>
        {
            hook::run(options)
        }
        _ => std::process::exit(cli::run(&arguments).into()),
    }
}
