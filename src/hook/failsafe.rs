//! Turns a panic, an error or a missed deadline into a refusal. Every agent blocks a call when its hook
//! exits with status 2 and a message, while several let it run after any other failure.

#![allow(unsafe_code)]

use std::io::{self, Write};
use std::sync::atomic::{AtomicI32, Ordering};

const DEADLINE_SECONDS: u64 = 30;

static STATUS: AtomicI32 = AtomicI32::new(2);

pub fn arm() {
    std::panic::set_hook(Box::new(|panic| {
        fail(&format!("it has a bug ({})", secrets::redact(&panic.to_string())))
    }));
    let handler: extern "C" fn(libc::c_int) = on_deadline;
    // SAFETY: the handler only calls functions that are safe inside one.
    unsafe { libc::signal(libc::SIGALRM, handler as libc::sighandler_t) };
    allow_seconds(0);
}

/// Restarts the deadline, with room for something that has a time limit of its own.
pub fn allow_seconds(seconds: u64) {
    // SAFETY: `alarm` takes a number and touches no memory.
    unsafe { libc::alarm((DEADLINE_SECONDS + seconds) as libc::c_uint) };
}

/// After events that gate nothing, status 2 would keep the agent from stopping.
pub fn set_blocking(blocks: bool) {
    STATUS.store(if blocks { 2 } else { 1 }, Ordering::Relaxed);
}

pub fn fail(cause: &str) -> ! {
    let message = format!(
        "handhold could not check this, because {cause}. If that keeps happening, run `handhold doctor` in a terminal.\n"
    );
    // With nowhere to write, the status still blocks.
    _ = io::stderr().write_all(facts::text::printable(&message).as_bytes());
    exit(STATUS.load(Ordering::Relaxed))
}

pub fn finish() -> ! {
    exit(0)
}

fn exit(status: i32) -> ! {
    // SAFETY: `_exit` takes a number and does not return.
    unsafe { libc::_exit(status) }
}

extern "C" fn on_deadline(_: libc::c_int) {
    const MESSAGE: &str = "handhold could not check this within 30 seconds. Split it into smaller calls, or run `handhold doctor` in a terminal.\n";
    // SAFETY: the pointer and length are those of one constant.
    unsafe { libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len()) };
    exit(STATUS.load(Ordering::Relaxed))
}
