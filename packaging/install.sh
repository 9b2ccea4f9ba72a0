#!/bin/sh
# Downloads one version of handhold, verifies it, and only then installs it.
# Its arguments go to `handhold install`. scripts/dist.sh fills in the three values below.
set -eu

version='@VERSION@'
checksums_sha256='@CHECKSUMS_SHA256@'
release_url='@RELEASE_URL@'

fail() {
  echo "handhold: $1 Nothing was installed." >&2
  exit 1
}

# fetch NAME SHA256
fetch() {
  curl --fail --silent --show-error --location --output "$1" "$url/$1" || fail "$1 could not be downloaded."
  actual=$(if command -v sha256sum >/dev/null; then sha256sum "$1"; else shasum -a 256 "$1"; fi)
  [ "${actual%% *}" = "$2" ] || fail "$1 does not match its checksum."
}

main() {
  url=${HANDHOLD_RELEASE_URL:-$release_url}
  [ -n "$url" ] || fail 'Set HANDHOLD_RELEASE_URL to the address of the release files.'
  name="handhold-$version-$(uname -sm | tr 'A-Z ' 'a-z-')"
  stage=$(mktemp -d)
  trap 'rm -rf "$stage"' EXIT
  (
    cd "$stage"
    fetch SHA256SUMS "$checksums_sha256"
    expected=$(awk -v file="$name.tar.gz" '$2 == file { print $1 }' SHA256SUMS)
    [ -n "$expected" ] || fail "This release has no $name."
    fetch "$name.tar.gz" "$expected"
    tar -xzf "$name.tar.gz"
  )
  "$stage/$name/handhold" install "$@"
}

# Called last, so that a copy of this script that was cut short does nothing.
main "$@"
