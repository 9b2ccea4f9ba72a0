//! Links release builds statically on Linux with glibc, where loading shared libraries would cost
//! more than judging a call.
//!
//! `-C target-feature=+crt-static` would need a Cargo config file, which `cargo install --git`
//! ignores. So each shared library that `std` asks for is shadowed by a linker script that names
//! its static twin. `hot-code.ld` then keeps the hook's code together, which saves page faults.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const STATIC_TWINS: &[(&str, &str)] = &[
    ("c", "GROUP(-l:libc.a -l:libgcc_eh.a -l:libgcc.a)"),
    ("gcc_s", "GROUP(-l:libgcc_eh.a -l:libgcc.a)"),
    ("m", "INPUT(-l:libm.a)"),
    ("dl", "INPUT(-l:libdl.a)"),
    ("pthread", "INPUT(-l:libpthread.a)"),
    ("rt", "INPUT(-l:librt.a)"),
    ("util", "INPUT(-l:libutil.a)"),
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=hot-code.ld");
    let var = |name: &str| env::var(name).unwrap_or_default();
    let native_glibc = var("TARGET") == var("HOST") && var("TARGET").ends_with("-linux-gnu");
    if !native_glibc || var("PROFILE") != "release" || var("CARGO_CFG_TARGET_FEATURE").contains("crt-static")
    {
        return Ok(());
    }
    if !has_static_libc() {
        println!(
            "cargo::warning=libc.a is not installed, so handhold is linked dynamically and starts slower"
        );
        return Ok(());
    }
    let scripts = PathBuf::from(var("OUT_DIR"));
    for (name, script) in STATIC_TWINS {
        fs::write(scripts.join(format!("lib{name}.so")), script)?;
    }
    let hot_code = format!("-Wl,--no-rosegment,-T,{}/hot-code.ld", var("CARGO_MANIFEST_DIR"));
    // These options are LLD's, and only this target links with it by default.
    let has_lld = var("TARGET") == "x86_64-unknown-linux-gnu"
        && var("RUSTC_LINKER").is_empty()
        && !var("CARGO_ENCODED_RUSTFLAGS").contains("link");
    let ordering = (has_lld && !var("CARGO_MANIFEST_DIR").contains(',')).then_some(hot_code.as_str());
    for argument in [&format!("-L{}", scripts.display()), "-static", "-no-pie"].into_iter().chain(ordering) {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}

fn has_static_libc() -> bool {
    let found = Command::new("cc").arg("-print-file-name=libc.a").output();
    found.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_absolute())
}
