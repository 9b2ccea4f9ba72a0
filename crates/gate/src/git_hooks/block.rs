//! The block at the top of a hook's script. It uses only shell builtins unless a tag is involved, and
//! hands the input on to whatever follows it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use platform::{files, paths, text};

use super::SWITCH;

const BEGIN: &str = "# >>> handhold release gate >>>\n";
const END: &str = "# <<< handhold release gate <<<\n";

/// `then` is run after the gate, as part of the block.
pub(super) fn block(hook: &str, then: &str) -> String {
    let applies = if hook == "pre-push" {
        "true"
    } else {
        r#"[ "$1" = prepared ]"#
    };
    // Without handhold, a fetch cannot be told from making a tag, and must go on working.
    let if_missing = if hook == "pre-push" { "; exit 1" } else { "" };

    format!(
        r#"{BEGIN}handhold_refs=
while IFS= read -r handhold_line; do handhold_refs="$handhold_refs${{handhold_refs:+
}}$handhold_line"; done
case $handhold_refs in *" refs/tags/"*)
  if {applies} && [ "$(git config --get {SWITCH})" = on ]; then
    if [ -x "$HOME/.handhold/bin/handhold" ]; then
      printf '%s\n' "$handhold_refs" | "$HOME/.handhold/bin/handhold" gate git-hook {hook} "$PPID" || exit 1
    else
      echo 'handhold is not installed, so no release gate checks tags here. To work without it: git config {SWITCH} off' >&2{if_missing}
    fi
  fi
esac
if [ -n "$handhold_refs" ]; then exec <<HANDHOLD_REFS
$handhold_refs
HANDHOLD_REFS
fi
{then}{END}"#
    )
}

pub(super) fn is_in(script: &Path) -> bool {
    text::read(script).is_some_and(|script| script.contains(BEGIN))
}

/// Puts the block at the top of a shell script. Any other program is set aside, and run after the block.
/// `is_active` says whether the file has been running; if not, it must not start to.
pub(super) fn add(path: &Path, hook: &str, is_active: impl Fn(&Path) -> bool) -> io::Result<()> {
    let script = match text::read_exact(path) {
        Ok(Some(script)) if is_shell(&script) && is_active(path) && !path.is_symlink() => {
            let shebang_length = match script.find('\n') {
                Some(end) if script.starts_with("#!") => end + 1,
                _ => 0,
            };
            let (shebang, rest) = script.split_at(shebang_length);
            format!("{shebang}{}{rest}", block(hook, ""))
        }
        // This takes in whatever cannot be read as text.
        _ if paths::exists(path) => {
            fs::rename(path, set_aside(path))?;
            let then =
                "if [ -x \"$0.before-handhold\" ]; then exec \"$0.before-handhold\" \"$@\"; fi\n";
            format!("#!/bin/sh\n{}", block(hook, then))
        }
        _ => format!("#!/bin/sh\n{}", block(hook, "")),
    };
    files::replace(path, script.as_bytes(), 0o755)
}

/// Takes the block out, and brings back what was set aside for it. A file without one is left alone.
pub(super) fn remove(path: &Path) -> io::Result<()> {
    // A block is only ever put into readable text.
    let Ok(Some(script)) = text::read_exact(path) else {
        return Ok(());
    };
    let Some((before, rest)) = script.split_once(BEGIN) else {
        return Ok(());
    };
    let Some((_, after)) = rest.split_once(END) else {
        return Ok(());
    };

    match (before, after) {
        ("#!/bin/sh\n", "") if paths::exists(&set_aside(path)) => fs::rename(set_aside(path), path),
        ("#!/bin/sh\n", "") => fs::remove_file(path),
        _ => files::replace(path, format!("{before}{after}").as_bytes(), 0o755),
    }
}

fn is_shell(script: &str) -> bool {
    let Some(interpreter) = script
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("#!"))
    else {
        return true;
    };
    interpreter
        .split([' ', '/'])
        .any(|word| ["sh", "bash", "dash", "zsh"].contains(&word))
}

fn set_aside(path: &Path) -> PathBuf {
    path.with_added_extension("before-handhold")
}
