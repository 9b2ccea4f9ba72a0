#!/usr/bin/env bash
# Builds the release files in dist/.
#   build     this platform's archive and Claude Code plugin; the program itself is left in target/handhold
#   assemble  the npm package, SHA256SUMS and install.sh, from all the archives that are there
# With no argument it does both. RELEASE_URL becomes the install script's download address.
set -euo pipefail
cd "$(dirname "$0")/.."

version=$(cargo pkgid | sed 's/.*[@#]//')
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

build() {
  local platform name target program=target/handhold
  platform=$(uname -sm | tr 'A-Z ' 'a-z-')
  name="handhold-$version-$platform"
  if [[ $platform == linux-* ]]; then
    # Static, so that it starts fast and runs anywhere. Static glibc would crash when it looks up a host name.
    target=$(uname -m)-unknown-linux-musl
    scripts/cross.sh "$target" build --release --package handhold
    install "target/$target/release/handhold" "$program"
  else
    cargo build --release --locked --package handhold
    install target/release/handhold "$program"
  fi
  rm -rf dist
  mkdir -p dist "$stage/$name/completions"
  cp "$program" README.md LICENSE "$stage/$name"
  "$program" man >"$stage/$name/handhold.1"
  for shell in bash zsh fish; do
    "$program" completions "$shell" >"$stage/$name/completions/handhold.$shell"
  done
  "$program" write-plugin "$stage/handhold-plugin"
  tar -czf "dist/$name.tar.gz" -C "$stage" "$name"
  tar -czf "dist/handhold-plugin-$version-$platform.tar.gz" -C "$stage" handhold-plugin
}

assemble() {
  local archive name checksums
  cp -R packaging/npm "$stage/npm"
  cp README.md LICENSE "$stage/npm"
  for archive in "dist/handhold-$version-"*.tar.gz; do
    name=$(basename "$archive" .tar.gz)
    mkdir "$stage/npm/${name#"handhold-$version-"}"
    tar -xzf "$archive" -C "$stage/npm/${name#"handhold-$version-"}" --strip-components=1 "$name/handhold"
  done
  (cd "$stage/npm" && npm pkg set "version=$version" && npm pack --silent --pack-destination "$OLDPWD/dist")
  (cd dist && shasum -a 256 handhold-* >SHA256SUMS)
  checksums=$(shasum -a 256 dist/SHA256SUMS)
  sed -e "s|@VERSION@|$version|" -e "s|@CHECKSUMS_SHA256@|${checksums%% *}|" -e "s|@RELEASE_URL@|${RELEASE_URL:-}|" \
    packaging/install.sh >dist/install.sh
}

[[ ${1:-} == assemble ]] || build
[[ ${1:-} == build ]] || assemble
