#!/bin/sh
# The release gate. While this script fails, no release tag is made.
cd "$(dirname "$0")/.." || exit 1
status=0
fail() {
  printf '%s\n' "$@"
  status=1
}

changes=$(git status --short) || fail 'git cannot read this repository.'
[ -z "$changes" ] || fail 'These changes are not committed:' "$changes"

# Prints each open clause: an unticked box, or a table row with a cell that says it is not done.
# It reads files named RELEASE, OATH or CHECKLIST, and sections with such a heading in any other.
open_clauses() {
  git -c core.quotePath=false ls-files '*.md' | while IFS= read -r file; do
    awk '
      NR == 1 { whole = toupper(FILENAME) ~ /(^|[\/_-])(RELEASE|OATH|CHECKLIST)\.MD$/ }
      { sub(/\r$/, ""); line = tolower($0); gsub(/[*_`]/, "", line) }
      /^ *(```|~~~)/ { fenced = !fenced }
      fenced { next }
      /^#+ / {
        level = index($0, " ")
        if (line ~ /(^| )oath( |:|$)|release checklist/) section = level
        else if (level <= section) section = 0
      }
      !whole && !section { next }
      /^[ \t]*([-*+]|[0-9]+[.)]) +\[ \]/ || line ~ /\| *(open|todo|pending|fail|failed|failing|not met|\[ \]|❌) *(\||$)/ {
        print FILENAME ":" NR ": " $0
      }
    ' "./$file"
  done
}
open=$(open_clauses)
[ -z "$open" ] || fail 'These clauses are still open:' "$open"

# TESTS

exit "$status"
