#!/usr/bin/env bash
# Runs cargo for another target, with zig as the C compiler and linker: cross.sh TARGET build|check [OPTION...]
# It needs cargo-zigbuild, and either `rustup target add TARGET` or the toolchain that .ci/tools installs.
set -euo pipefail
cd "$(dirname "$0")/.."

target=$1
command=(cargo-zigbuild "$2" --locked --target "$target" "${@:3}")

if [[ ! -d $(rustc --print target-libdir --target "$target") ]]; then
  if [[ ! -d .tools/cross ]]; then
    echo "Rust's standard library for $target is missing. Run: rustup target add $target" >&2
    exit 1
  fi
  # That toolchain has the library's source, and builds it for any target.
  export PATH="$PWD/.tools/cross/bin:$PATH" RUSTC_BOOTSTRAP=1 RUSTFLAGS="-C link-self-contained=no"
  command+=("-Zbuild-std=std,panic_abort")
fi
exec "${command[@]}"
