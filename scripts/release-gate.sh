#!/bin/sh
# What must hold before handhold is tagged.
set -eu

fail() {
  echo "$1" >&2
  exit 1
}

version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
[ -z "$(git status --porcelain)" ] || fail 'There are uncommitted changes.'
grep -q "^## $version" CHANGELOG.md || fail "CHANGELOG.md has no section for $version."
cargo fmt --all --check
cargo clippy --locked --all-targets --quiet -- -D warnings
cargo test --locked --quiet
