//! ssh, scp and rsync. Paths on the other machine are never taken for local ones.

use std::path::Path;

use model::file_set::Select;
use model::{Effect, Extent, url};

use super::archives::all_except;
use super::files::destinations;
use crate::args::Args;
use crate::holes::{Source, UNKNOWN, shown};
use crate::languages::shell::run_text;
use crate::state::{Player, Site, Tracer};

const SSH_VALUED: &str = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w";
const RSYNC_VALUED: &str = "-e -f --rsh --exclude --include --filter --exclude-from --files-from --chmod --chown --port --rsync-path \
    --backup-dir --link-dest --bwlimit --timeout";

pub fn ssh(tracer: &mut Tracer, _: &str, words: &[String]) {
    let Some((destination, rest)) = Args::leading(words, SSH_VALUED).1.split_first() else {
        return;
    };
    let command = Args::leading(rest, SSH_VALUED).1.join(" ");
    let host = url::host(destination);
    let input = tracer.input();
    tracer.send(&(input.clone() + &command), &host);
    let input = tracer.filled_in(&input);
    let (script, input) = if command.is_empty() {
        (input, None)
    } else {
        (command, Some(input))
    };
    tracer.with_input(input.as_deref(), |tracer| {
        if url::is_local(&host) {
            let home = tracer.variable("HOME");
            tracer.in_folder(Some(&home), |tracer| run_text(tracer, &script));
        } else {
            tracer.at_site(Site::Remote(host), |tracer| run_text(tracer, &script));
        }
    });
}

/// Splits `user@host:path`.
fn remote(operand: &str) -> Option<(String, &str)> {
    let (host, path) = operand
        .trim_start_matches("rsync://")
        .split_once(':')
        .filter(|(host, _)| !host.contains('/'))?;
    Some((url::host(host), path))
}

pub fn copy(tracer: &mut Tracer, name: &str, words: &[String]) {
    let args = Args::parse(
        words,
        if name == "scp" {
            "-c -F -i -J -l -o -P -S"
        } else {
            RSYNC_VALUED
        },
    );
    let Some((target, sources)) = args
        .operands
        .split_last()
        .filter(|_| !args.has("-n --dry-run --list-only"))
    else {
        return;
    };
    let mirrors = words.iter().any(|word| word.starts_with("--del"));
    let select = all_except(&args.values("--exclude"));
    if let Some((host, path)) = remote(target) {
        let filtered_elsewhere = args.has("-f --filter --exclude-from --files-from");
        for source in sources.iter().filter(|source| remote(source).is_none()) {
            let is_folder = tracer.is_folder(source) == Some(true);
            let content = if is_folder && filtered_elsewhere {
                String::new()
            } else {
                tracer.read_tree(source, &select)
            };
            tracer.send(&content, &host);
        }
        if mirrors && matches!(path.trim_end_matches('/'), "" | "~" | ".") {
            tracer.emit(Effect::Wipe(format!(
                "deletes everything in {}/ on {host} that is not in the upload",
                path.trim_end_matches('/')
            )));
        } else if mirrors {
            tracer.emit(Effect::Destroy(format!(
                "deletes everything in {} on {host} that is not in the upload",
                shown(path)
            )));
        }
        return;
    }
    for source in sources {
        let contents_only = name == "rsync" && source.ends_with('/');
        let named = remote(source).map_or(*source, |(_, path)| path);
        let Some((from, to)) = destinations(tracer, &[named], target, !contents_only).pop() else {
            continue;
        };
        if let Some((_, path)) = remote(source) {
            let is_secret = tracer.machine.is_named_secret(Path::new(path));
            let content = if is_secret {
                tracer.hole(Source::Credential(shown(source)))
            } else {
                UNKNOWN.to_owned()
            };
            match (mirrors, tracer.is_folder(&to)) {
                (true, Some(true)) => tracer.delete(&to, Extent::Tree),
                (_, Some(true)) => {}
                _ => tracer.write(&to, model::WriteMode::Replace, &content),
            }
            continue;
        }
        synchronise(
            tracer,
            &Sync {
                from: &from,
                to: &to,
                select: &select,
                mirrors,
                overwrites: !args.has("-b --backup --ignore-existing"),
            },
            Path::new(""),
        );
        if args.has("--remove-source-files") {
            tracer.delete(&from, Extent::Tree);
        }
    }
}

struct Sync<'a> {
    from: &'a str,
    to: &'a str,
    select: &'a Select,
    mirrors: bool,
    overwrites: bool,
}

fn synchronise(tracer: &mut Tracer, sync: &Sync, relative: &Path) {
    let spell = |base: &str| {
        Path::new(base)
            .join(relative)
            .to_string_lossy()
            .trim_end_matches('/')
            .to_owned()
    };
    let (from, to) = (spell(sync.from), spell(sync.to));
    match (tracer.is_folder(&from), tracer.is_folder(&to)) {
        (None | Some(true), Some(true))
            if !tracer.machine.is_disposable(&tracer.absolute(&to))
                || relative == Path::new("") =>
        {
            let mut names = tracer.list(&from);
            names.extend(if sync.mirrors {
                tracer.list(&to)
            } else {
                Vec::new()
            });
            names.sort();
            names.dedup();
            for child in names
                .iter()
                .map(|name| relative.join(name))
                .filter(|child| (sync.select)(child, false).selected)
            {
                match tracer.is_folder(&format!("{}/{}", sync.from, child.display())) {
                    Some(_) => tracer.deeper(|tracer| synchronise(tracer, sync, &child)),
                    None => {
                        tracer.delete(&format!("{}/{}", sync.to, child.display()), Extent::Tree)
                    }
                }
            }
        }
        (_, Some(true)) => {}
        _ => tracer.copy(&from, &to, sync.overwrites),
    }
}

/// Windows' `robocopy`, in terms of rsync.
pub fn mirror(tracer: &mut Tracer, _: &str, words: &[String]) {
    let has = |switches: &str| {
        words
            .iter()
            .any(|word| crate::args::among(&word.to_lowercase(), switches))
    };
    if let [from, to, ..] = words
        && !has("/l")
    {
        tracer.exec_words(&[
            "rsync",
            "-r",
            if has("/mir /purge") { "--delete" } else { "-a" },
            &format!("{from}/"),
            to,
        ]);
    }
}
