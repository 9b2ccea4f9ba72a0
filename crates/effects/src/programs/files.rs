//! Programs that make, copy, move and remove files.

use std::path::Path;

use model::{Effect, Extent, WriteMode};
use platform::paths;

use crate::args::{Args, among};
use crate::holes::{self, UNKNOWN, is_known};
use crate::state::{Branching, Tracer};

pub fn remove(tracer: &mut Tracer, name: &str, words: &[String]) {
    let args = Args::abbreviated(
        words,
        if name == "shred" {
            "-n -s --iterations --size"
        } else {
            ""
        },
    );
    let is_node_tool = among(name, "rimraf del-cli premove");
    if is_node_tool && args.has("--dry-run") {
        return;
    }
    let extent = if args.has("-r -R --recursive") {
        Extent::Tree
    } else {
        Extent::Entry
    };
    for operand in &args.operands {
        if name == "shred" && operand.starts_with("/dev/") {
            tracer.write(operand, WriteMode::Replace, "");
        } else if is_node_tool {
            tracer
                .glob_or_literal(operand)
                .iter()
                .for_each(|path| tracer.delete(path, Extent::Tree));
        } else {
            tracer.delete(operand, extent);
        }
    }
}

/// The content can be had back from the trash.
pub fn trash(tracer: &mut Tracer, _: &str, words: &[String]) {
    for from in Args::parse(words, "")
        .operands
        .iter()
        .filter_map(|operand| tracer.locate(operand))
        .collect::<Vec<_>>()
    {
        tracer.emit(Effect::Move {
            from: holes::path(from),
            to: None,
        });
    }
}

/// Pairs each source with the exact path that it lands on.
pub fn destinations(
    tracer: &mut Tracer,
    sources: &[&str],
    target: &str,
    into_folder: bool,
) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    for source in sources
        .iter()
        .flat_map(|source| {
            tracer
                .expand_names(source, Extent::Tree)
                .unwrap_or_default()
        })
        .collect::<Vec<String>>()
    {
        // `for f in ...; do mv "$f" "$f.bak"` uses the same hole on both sides.
        let target = match sources {
            [only] if !is_known(only) => target.replace(only, &source),
            _ => target.to_owned(),
        };
        let name = source
            .trim_end_matches('/')
            .rsplit('/')
            .next()
            .unwrap_or_default();
        let is_folder = into_folder
            && (sources.len() > 1
                || target.ends_with('/')
                || tracer.is_folder(&target) == Some(true));
        let landing = if is_folder {
            format!("{}/{name}", target.trim_end_matches('/'))
        } else {
            target
        };
        pairs.push((source, landing));
    }
    pairs
}

fn sources_and_target<'a>(args: &'a Args) -> Option<(&'a [&'a str], String)> {
    match args.value("-t --target-directory") {
        Some(folder) => Some((&args.operands, format!("{folder}/"))),
        None => args
            .operands
            .split_last()
            .map(|(target, sources)| (sources, (*target).to_owned())),
    }
}

pub fn copy_or_move(tracer: &mut Tracer, name: &str, words: &[String]) {
    let args = Args::parse(
        words,
        if name == "install" {
            "-t -m -o -g --mode --target-directory"
        } else {
            "-t -S --target-directory --suffix"
        },
    );
    if name == "install" && args.has("-d") {
        return args
            .operands
            .iter()
            .for_each(|folder| tracer.make_folder(folder));
    }
    let Some((sources, target)) = sources_and_target(&args) else {
        return;
    };
    // With no terminal, `-i` gets a yes only from its input.
    let keeps_old = (args.switch("-i --interactive", "-f --force") == Some(true)
        && tracer.input().is_empty())
        || args.switch(
            "-n --no-clobber",
            if name == "mv" { "-f --force" } else { "" },
        ) == Some(true)
        || args.value("--update") == Some("none");
    let backs_up =
        args.has("-b --backup") && !matches!(args.value("--backup"), Some("none" | "off"));
    let loses_old = !keeps_old && !backs_up;
    for (from, to) in destinations(
        tracer,
        sources,
        &target,
        !args.has("-T --no-target-directory") && name != "ditto",
    ) {
        if backs_up && !keeps_old && tracer.is_folder(&to) == Some(false) {
            let content = tracer.read(&from);
            tracer.write(&to, WriteMode::Modify, &content);
        }
        // A copy into a folder that is not there may fail, so it cannot be relied on.
        let made: &str = if tracer.is_folder(&from) == Some(true) {
            &target
        } else {
            &to
        };
        let folder = made
            .trim_end_matches('/')
            .rsplit_once('/')
            .map(|(folder, _)| format!("{folder}/"));
        let may_fail = name == "cp"
            && !args.has("--parents")
            && folder
                .is_some_and(|folder| is_known(&folder) && tracer.is_folder(&folder).is_none());
        let transfer = |tracer: &mut Tracer| {
            if name == "mv" {
                tracer.rename(&from, &to, loses_old)
            } else {
                tracer.copy(&from, &to, loses_old)
            }
        };
        if may_fail {
            tracer.maybe(transfer)
        } else {
            transfer(tracer)
        }
    }
}

pub fn link(tracer: &mut Tracer, _: &str, words: &[String]) {
    let args = Args::parse(words, "-t --target-directory");
    let only_source = (args.operands.len() == 1 && !args.has("-t --target-directory"))
        .then(|| (args.operands.as_slice(), "./".to_owned()));
    let Some((sources, target)) = only_source.or_else(|| sources_and_target(&args)) else {
        return;
    };
    let replaces_link = args.has("-n -h -T --no-dereference --no-target-directory")
        && tracer.absolute(&target).is_symlink();
    for (from, to) in destinations(tracer, sources, &target, !replaces_link) {
        let link = tracer.absolute(&to);
        let base = if args.has("-s --symbolic") && !args.has("-r --relative") {
            link.parent().unwrap_or(Path::new("/"))
        } else {
            &tracer.cwd
        };
        tracer.link(
            paths::absolute(base, &*holes::blanked(&from)),
            &to,
            args.has("-f --force"),
        );
    }
}

pub fn create(tracer: &mut Tracer, name: &str, words: &[String]) {
    let args = Args::parse(
        words,
        if name == "mktemp" {
            "-p --suffix"
        } else if name == "mkdir" {
            "-m --mode"
        } else {
            "-t -d -r"
        },
    );
    match name {
        "mkdir" => args
            .operands
            .iter()
            .for_each(|folder| tracer.make_folder(folder)),
        "touch" => args
            .operands
            .iter()
            .for_each(|file| tracer.write(file, WriteMode::Modify, "")),
        _ => {
            let template = args.operand(0).trim_end_matches('X');
            let folder = args
                .value("-p --tmpdir")
                .or((template.is_empty() || args.has("-t --tmpdir")).then_some("/tmp"));
            let start = folder.map_or_else(
                || template.to_owned(),
                |folder| format!("{folder}/{template}"),
            );
            let path = tracer.fresh_name(if is_known(&start) { &start } else { "/tmp/" });
            if args.has("-d --directory") {
                tracer.make_folder(&path);
            }
            tracer.print(&(path + "\n"));
        }
    }
}

pub fn overwrite(tracer: &mut Tracer, name: &str, words: &[String]) {
    if name == "truncate" {
        let args = Args::parse(words, "-s -r --size --reference");
        let grows = args
            .value("-s --size")
            .is_some_and(|size| size.starts_with(['+', '>']));
        return args.operands.iter().for_each(|file| {
            tracer.write(
                file,
                if grows {
                    WriteMode::Modify
                } else {
                    WriteMode::Replace
                },
                "",
            )
        });
    }
    let operand = |key: &str| words.iter().find_map(|word| word.strip_prefix(key));
    let content = tracer.read(operand("if=").unwrap_or("-"));
    match operand("of=") {
        Some(file) => tracer.write(file, WriteMode::Replace, &content),
        None => tracer.print(&content),
    }
}

pub fn permissions(tracer: &mut Tracer, name: &str, words: &[String]) {
    // In `chmod -x file` the mode looks like an option.
    let is_option = |word: &&String| {
        word.starts_with("--") || (word.starts_with('-') && !word.contains(['r', 'w', 'x']))
    };
    let (options, operands): (Vec<&String>, Vec<&String>) = words.iter().partition(is_option);
    let Some((mode, files)) = operands.split_first() else {
        return;
    };
    let recursive = options
        .iter()
        .any(|option| option.contains('R') || *option == "--recursive");
    let others = u32::from_str_radix(mode, 8).map(|bits| bits & 0o002 != 0);
    let for_everyone = name == "chmod"
        && others.unwrap_or_else(|_| {
            mode.split(',').any(|part| {
                part.split_once(['+', '='])
                    .is_some_and(|(who, what)| who.contains(['a', 'o']) && what.contains('w'))
            })
        });
    for file in files
        .iter()
        .flat_map(|file| {
            tracer
                .expand_names(file, Extent::Tree)
                .unwrap_or_else(|| vec![UNKNOWN.to_owned()])
        })
        .collect::<Vec<String>>()
    {
        if let Some(path) = tracer.locate(&file) {
            tracer.emit(Effect::SetPermissions {
                path: holes::path(path),
                extent: if recursive {
                    Extent::Tree
                } else {
                    Extent::Entry
                },
                for_everyone,
            });
        }
    }
}
