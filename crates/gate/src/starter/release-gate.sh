#!/bin/sh
# The release gate. While this script fails, no release tag is made.
# $HANDHOLD_TAG holds the tag's name, where that is known.
cd "$(dirname "$0")/.." || exit 1
status=0
fail() {
  printf '%s\n' "$@"
  status=1
}

changes=$(git status --short --untracked-files=no -- . ':!.claude/settings.local.json') ||
  fail 'git cannot read this repository.'
[ -z "$changes" ] || fail 'These changes are not committed:' "$changes"

# In CI the checkout is fresh, and any new file comes from installing what the tests need.
if [ -z "${CI-}" ]; then
  new=$(git ls-files --others --exclude-standard -x settings.local.json -x OUTPUT | head -n 20)
  [ -z "$new" ] || fail 'These files are not committed. Commit them, or list them in .gitignore:' "$new"
fi

# Prints each open item: an unticked box, or a table row with a cell that says it is not done.
# It reads files named RELEASE, OATH or CHECKLIST, and sections with such a heading in any other.
open_items() {
  git -c core.quotePath=false ls-files '*.md' ':!:.github/*' ':!:.gitlab/*' | while IFS= read -r file; do
    # Dropping these bytes makes Windows line ends and UTF-16 readable.
    LC_ALL=C tr -d '\r\000\376\377' <"./$file" | FILE=$file LC_ALL=C awk '
      function heading(level, title) {
        if (level <= section) section = 0
        if (!section && title ~ /(^| )oath( |:|$)|release checklist/) section = level
      }
      NR == 1 { sub(/^\357\273\277/, ""); whole = toupper(ENVIRON["FILE"]) ~ /(^|[\/_-])(RELEASE|OATH|CHECKLIST)\.MD$/ }
      { gsub(/\t/, " "); above = line; line = tolower($0); gsub(/[*_`]/, "", line) }
      # A row is held back until the next line shows that it is not the head of its table.
      held && !/^[ >]*\|[ |:]*-[ |:-]*$/ { print held }
      { held = "" }
      /^ *(```|~~~)/ { fenced = !fenced }
      fenced { next }
      /^#+ / { heading(index($0, " ") - 1, line) }
      /^(=+|--+) *$/ && above ~ /^ *[^ #|>+-]/ { heading(/^=/ ? 1 : 2, above) }
      !whole && !section { next }
      /^[ >]*([-*+]|[0-9]+[.)]) +\[ \]/ || line ~ /\| *(open|todo|pending|fail|failed|failing|not met|\[ \]|❌) *(\||$)/ {
        held = ENVIRON["FILE"] ":" NR ": " $0
      }
      END { if (held) print held }
    '
  done
}
open=$(open_items)
[ -z "$open" ] || fail 'These items of the release checklist are still open:' "$open"

export PYTHONDONTWRITEBYTECODE=1
# CHECKS

# Looks for leaked keys and vulnerable packages. Status 2 means that it found none, and could not look everywhere.
PATH=$PATH:$HOME/.handhold/bin
if command -v handhold >/dev/null; then
  report=$(handhold scan 2>&1)
  case $? in
    0) ;;
    2) echo 'Release gate warning: part of the project was not scanned. To see which, run: handhold scan' ;;
    *) fail 'This must be fixed first, says handhold scan:' "$report" ;;
  esac
else
  echo 'Release gate warning: nothing was scanned, because handhold is not installed here.'
fi

exit "$status"
