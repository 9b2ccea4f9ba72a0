//! git's own `reference-transaction` and `pre-push` hooks, which bind everything that calls git.
//!
//! A block is put at the top of the hook's script. It uses only shell builtins unless a tag is
//! involved, and hands the input on to whatever follows it.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use facts::git::Repo;
use facts::{paths, text};

const HOOKS: [&str; 2] = ["reference-transaction", "pre-push"];
const BEGIN: &str = "# >>> handhold release gate >>>\n";
const END: &str = "# <<< handhold release gate <<<\n";
/// A husky hook is committed, so this local setting says whether it applies in this clone.
const SWITCH: &str = "handhold.gate";
/// These write tags that already exist elsewhere.
const COPYING: [&str; 9] =
    ["fetch", "clone", "pull", "remote", "gc", "pack-refs", "maintenance", "submodule", "receive-pack"];

fn block(hook: &str, then: &str) -> String {
    let applies = if hook == "pre-push" { "true" } else { r#"[ "$1" = prepared ]"# };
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

fn hook_path(repo: &Repo, hook: &str) -> io::Result<PathBuf> {
    // `Repo::command` overrides this setting, so git itself cannot be asked.
    let folder = match repo.setting("core.hooksPath") {
        Some(folder) => paths::absolute(&repo.root, folder),
        None => repo.common_dir().join("hooks"),
    };
    if repo.setting("core.hooksPath").is_some_and(|folder| folder.starts_with('~'))
        || !(folder.starts_with(&repo.root) || folder.starts_with(repo.common_dir()))
    {
        return Err(io::Error::other(
            "core.hooksPath points outside this repository, to hooks that others share. To give this one its own, run `git config core.hooksPath .git/hooks`",
        ));
    }
    // Husky rewrites its own folder on every install, and runs the script of the same name above it.
    Ok(if folder.ends_with(".husky/_") && hook == "pre-push" {
        folder.with_file_name(hook)
    } else {
        folder.join(hook)
    })
}

fn set_aside(path: &Path) -> PathBuf {
    path.with_extension("before-handhold")
}

/// Returns the files that were written.
pub fn install(repo: &Repo) -> io::Result<Vec<PathBuf>> {
    let mut written = Vec::new();
    for hook in HOOKS {
        let path = hook_path(repo, hook)?;
        remove(&path)?;
        let is_husky = path.parent().is_some_and(|folder| folder.ends_with(".husky"));
        let is_active =
            is_husky || fs::metadata(&path).is_ok_and(|file| file.permissions().mode() & 0o100 != 0);
        let is_shell = |script: &String| {
            script.strip_prefix("#!").is_none_or(|rest| {
                rest.lines().next().is_some_and(|line| {
                    line.split([' ', '/']).any(|word| ["sh", "bash", "dash", "zsh"].contains(&word))
                })
            })
        };
        let script = match text::read_exact(&path)
            .ok()
            .flatten()
            .filter(|script| is_shell(script) && is_active && !path.is_symlink())
        {
            Some(script) => {
                let (shebang, rest) = script.split_at(if script.starts_with("#!") {
                    script.find('\n').map_or(0, |end| end + 1)
                } else {
                    0
                });
                format!("{shebang}{}{rest}", block(hook, ""))
            }
            None if paths::exists(&path) => {
                fs::rename(&path, set_aside(&path))?;
                format!(
                    "#!/bin/sh\n{}",
                    block(
                        hook,
                        "if [ -x \"$0.before-handhold\" ]; then exec \"$0.before-handhold\" \"$@\"; fi\n"
                    )
                )
            }
            None => format!("#!/bin/sh\n{}", block(hook, "")),
        };
        store::replace_file(&path, script.as_bytes(), 0o755)?;
        written.push(path);
    }
    repo.text(&["config", "--local", SWITCH, "on"])
        .ok_or_else(|| io::Error::other("git could not change this repository's configuration"))?;
    Ok(written)
}

pub fn uninstall(repo: &Repo) -> io::Result<()> {
    repo.text(&["config", "--local", "--remove-section", "handhold"]);
    HOOKS.iter().try_for_each(|hook| {
        remove(&repo.common_dir().join("hooks").join(hook))?;
        hook_path(repo, hook).map_or(Ok(()), |path| remove(&path))
    })
}

/// `None` if they were never asked for, and `Some(false)` if git has stopped running them.
pub fn are_in_force(repo: &Repo) -> Option<bool> {
    let has_block = |hook: &&str| {
        hook_path(repo, hook)
            .ok()
            .and_then(|path| text::read(&path))
            .is_some_and(|script| script.contains(BEGIN))
    };
    (repo.setting(SWITCH) == Some("on")).then(|| HOOKS.iter().all(has_block))
}

fn remove(path: &Path) -> io::Result<()> {
    let script = text::read_exact(path).ok().flatten().unwrap_or_default();
    let Some((before, (_, after))) =
        script.split_once(BEGIN).and_then(|(before, rest)| Some((before, rest.split_once(END)?)))
    else {
        return Ok(());
    };
    match (before, after) {
        ("#!/bin/sh\n", "") if paths::exists(&set_aside(path)) => fs::rename(set_aside(path), path),
        ("#!/bin/sh\n", "") => fs::remove_file(path),
        _ => store::replace_file(path, format!("{before}{after}").as_bytes(), 0o755),
    }
}

/// The tags that a hook's input makes or publishes, each with its object.
pub fn new_tags<'a>(repo: &Repo, hook: &str, git_process: &str, input: &'a str) -> Vec<(&'a str, &'a str)> {
    if hook != "pre-push" && is_copying(git_process) {
        return Vec::new();
    }
    let updates = input.lines().filter_map(|line| match line.split(' ').collect::<Vec<&str>>()[..] {
        [_, new, reference, ..] => Some((reference.strip_prefix("refs/tags/")?, new)),
        _ => None,
    });
    let is_unchanged = |name: &str, new: &str| {
        hook != "pre-push"
            && repo.text(&["rev-parse", "-q", "--verify", &format!("refs/tags/{name}")]).as_deref()
                == Some(new)
    };
    updates.filter(|(name, new)| new.bytes().any(|digit| digit != b'0') && !is_unchanged(name, new)).collect()
}

/// A fetch looks exactly like making a tag. Only the command line of the git process tells them apart.
fn is_copying(git_process: &str) -> bool {
    let words: Vec<String> = if cfg!(target_os = "linux") {
        String::from_utf8_lossy(&fs::read(format!("/proc/{git_process}/cmdline")).unwrap_or_default())
            .split('\0')
            .map(str::to_owned)
            .collect()
    } else {
        let listing = facts::git::output(Command::new("/bin/ps").args(["-o", "args=", "-p", git_process]))
            .unwrap_or_default();
        String::from_utf8_lossy(&listing).split_whitespace().map(str::to_owned).collect()
    };
    let is_subcommand = |at: &usize| {
        !words[*at].starts_with('-')
            && !["-C", "-c", "--git-dir", "--work-tree"].contains(&words[*at - 1].as_str())
    };
    let own_name = words.first().and_then(|program| paths::name(Path::new(program)).strip_prefix("git-"));
    let subcommand = own_name.or_else(|| (1..words.len()).find(is_subcommand).map(|at| words[at].as_str()));
    let from_itself =
        words.iter().any(|word| word == ".") && words.iter().any(|word| word.contains(":refs/tags/"));
    subcommand.is_some_and(|subcommand| COPYING.contains(&subcommand)) && !from_itself
}
