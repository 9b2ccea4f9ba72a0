//! The common cmdlets, in terms of the programs that do the same.

use model::{Effect, Extent, WriteMode};

use crate::args::among;
use crate::holes::{self, DECODED, ENVIRONMENT, UNKNOWN, derived, is_known};
use crate::state::{Branching, Key, Player, Switch, Tracer, with_home};

const SWITCHES: &str = "recurse force whatif confirm raw append file directory hidden nonewline passthru usebasicparsing useb verbose \
    quiet simplematch casesensitive noclobber name wait list notmatch";

const EVERY_PROCESS: &str = "every process\n";

/// Parameter names can be cut short, in any letter case.
struct Parameters {
    named: Vec<(String, Vec<String>)>,
    positional: Vec<String>,
}

impl Parameters {
    fn new(words: &[String]) -> Self {
        let (mut named, mut positional): (Vec<(String, Vec<String>)>, _) = (Vec::new(), Vec::new());
        for word in words {
            let is_switch = |name: &str| {
                among(name, "rf fr")
                    || SWITCHES
                        .split_whitespace()
                        .any(|switch| switch.starts_with(name))
            };
            match (
                word.strip_prefix('-').map(str::to_lowercase),
                named.last_mut(),
            ) {
                (Some(name), _) if name.ends_with(":false") => {}
                (Some(name), _) => {
                    let name = name.split(':').next().unwrap_or(&name);
                    let attached = word
                        .split_once(':')
                        .map(|(_, value)| value)
                        .filter(|value| !value.is_empty() && !is_switch(name));
                    named.push((
                        name.to_owned(),
                        attached.map(str::to_owned).into_iter().collect(),
                    ));
                }
                // Only lists of paths and patterns take several values.
                (None, Some((name, values)))
                    if !is_switch(name)
                        && (values.is_empty()
                            || among(name, "path literalpath include exclude")) =>
                {
                    values.push(word.clone())
                }
                (None, _) => positional.push(word.clone()),
            }
        }
        Self { named, positional }
    }

    fn has(&self, name: &str) -> bool {
        self.named
            .iter()
            .any(|(given, _)| name.starts_with(given.as_str()))
    }

    fn values(&self, names: &str) -> Vec<String> {
        let given = self.named.iter().filter(|(given, _)| {
            names
                .split(' ')
                .any(|name| name.starts_with(given.as_str()))
        });
        given.flat_map(|(_, values)| values.clone()).collect()
    }

    /// A named value, or else the next positional one.
    fn take(&mut self, names: &str) -> Option<String> {
        self.values(names)
            .pop()
            .or_else(|| (!self.positional.is_empty()).then(|| self.positional.remove(0)))
    }

    /// The paths that the cmdlet acts on: named, positional or piped in.
    fn paths(&mut self, tracer: &mut Tracer) -> Vec<String> {
        let mut given = [
            self.values("path literalpath"),
            std::mem::take(&mut self.positional),
        ]
        .concat();
        if given.is_empty() {
            given = tracer.input().lines().map(str::to_owned).collect();
        }
        let excluded = self.values("exclude");
        let is_excluded = |path: &String| {
            excluded.iter().any(|pattern| {
                platform::paths::text_matches(pattern, path.rsplit('/').next().unwrap_or_default())
            })
        };
        let expanded: Vec<String> = given
            .iter()
            .flat_map(|text| tracer.glob_or_literal(&path(tracer, text)))
            .collect();
        expanded
            .into_iter()
            .filter(|path| !is_excluded(path))
            .collect()
    }
}

/// A Windows spelling as a path here. A drive's root is the root.
pub fn path(tracer: &Tracer, text: &str) -> String {
    let text = text.replace('\\', "/");
    let without_drive = text
        .get(1..)
        .and_then(|rest| rest.strip_prefix(':'))
        .filter(|rest| rest.is_empty() || rest.starts_with('/'));
    with_home(
        tracer.machine,
        without_drive.map_or(&text, |rest| if rest.is_empty() { "/" } else { rest }),
    )
}

fn earlier_folders(tracer: &mut Tracer) -> Vec<String> {
    let earlier = tracer
        .variables
        .value(Key::EarlierFolders)
        .map_or_else(Vec::new, |list| list.items());
    tracer.spend(earlier.iter().map(String::len).sum());
    earlier
}

fn is_environment(path: &str) -> bool {
    path.to_lowercase().starts_with("env:")
}

pub fn run(tracer: &mut Tracer, words: &[String]) {
    let Some((name, arguments)) = words.split_first() else {
        return;
    };
    let mut given = Parameters::new(arguments);
    let lower = name.to_lowercase();
    let is_web_alias = among(&lower, "curl wget")
        && (given
            .named
            .iter()
            .any(|(name, _)| among(name, "uri outfile usebasicparsing")));
    match lower.as_str() {
        _ if given.named.iter().any(|(name, _)| name == "whatif") => {}
        "remove-item" | "ri" | "rm" | "del" | "erase" | "rd" | "rmdir" => {
            let recursive = given.has("recurse")
                || given.has("rf")
                || given.has("fr")
                || tracer.stdin.is_some();
            let extent = if recursive {
                Extent::Tree
            } else {
                Extent::Entry
            };
            if given.values("include filter").is_empty() {
                given
                    .paths(tracer)
                    .iter()
                    .filter(|path| !is_environment(path))
                    .for_each(|path| tracer.delete(path, extent));
            } else {
                let found = tracer.capture(|tracer| list(tracer, given)).1;
                found.lines().for_each(|path| tracer.delete(path, extent));
            }
        }
        "get-content" | "gc" | "cat" | "type" | "import-csv" | "format-hex" => {
            for path in given.paths(tracer) {
                let content = if is_environment(&path) {
                    tracer.variable(path[4..].trim_start_matches('/'))
                } else {
                    tracer.read(&path)
                };
                tracer.print(&content);
            }
        }
        "get-childitem" | "gci" | "ls" | "dir" | "get-item" | "gi" => list(tracer, given),
        "select-string" | "sls" => {
            let pattern = given.take("pattern").unwrap_or_default();
            let piped = tracer.input();
            let is_listing = piped.lines().next().is_some_and(|line| {
                matches!(
                    tracer.holes.sole(line),
                    Some(crate::holes::Source::Names(_))
                )
            });
            let files = if piped.is_empty() || is_listing {
                given.paths(tracer)
            } else {
                Vec::new()
            };
            tracer.exec(
                &[
                    crate::args::owned(&[
                        "grep",
                        if given.has("quiet") { "-qe" } else { "-iEe" },
                        &pattern,
                    ]),
                    files,
                ]
                .concat(),
            );
        }
        "set-content" | "sc" | "out-file" | "add-content" | "ac" | "clear-content" | "clc"
        | "export-csv" | "tee-object" => {
            let file = path(
                tracer,
                &given.take("path literalpath filepath").unwrap_or_default(),
            );
            let content = given.take("value").unwrap_or_else(|| tracer.input());
            let is_edit = tracer.holes.sources(&content).any(|source| matches!(source, crate::holes::Source::Content(files) if files.root == holes::path(tracer.absolute(&file))));
            let keeps = is_edit
                || among(&lower, "add-content ac")
                || given.has("append")
                || given.has("noclobber");
            tracer.write(
                &file,
                if keeps {
                    WriteMode::Modify
                } else {
                    WriteMode::Replace
                },
                &content,
            );
        }
        "new-item" | "ni" | "mkdir" | "md" => {
            let target = path(tracer, &given.take("path").unwrap_or_default());
            if among(&lower, "mkdir md")
                || given
                    .values("itemtype type")
                    .iter()
                    .any(|kind| kind.eq_ignore_ascii_case("directory"))
            {
                tracer.make_folder(&target);
            } else {
                tracer.write(
                    &target,
                    if given.has("force") {
                        WriteMode::Replace
                    } else {
                        WriteMode::Modify
                    },
                    &given.values("value").concat(),
                );
            }
        }
        "copy-item" | "cp" | "copy" | "cpi" | "move-item" | "mv" | "move" | "mi"
        | "rename-item" | "ren" => {
            let target = given
                .values("destination newname")
                .pop()
                .or_else(|| given.positional.pop())
                .unwrap_or_default();
            let moves = !lower.starts_with('c');
            let start = crate::args::owned(&[
                if moves { "mv" } else { "cp" },
                if moves && !given.has("force") {
                    "-n"
                } else {
                    "-f"
                },
                "--",
            ]);
            let words = [start, given.paths(tracer), vec![path(tracer, &target)]].concat();
            tracer.exec(&words);
        }
        "set-location" | "cd" | "sl" | "push-location" | "pushd" => {
            let folder = path(tracer, &given.take("path literalpath").unwrap_or_default());
            // After a failure the script carries on where it was. An earlier program may have made the folder.
            let is_missing =
                is_known(&folder) && !folder.contains('*') && tracer.is_folder(&folder).is_none();
            let stops = given
                .values("erroraction ea")
                .iter()
                .any(|action| action.eq_ignore_ascii_case("stop"));
            let may_stay = is_missing && !stops && !tracer.variables.is_on(Switch::ExitOnError);
            if may_stay && tracer.latest_run(|_| true).is_none() {
                return;
            }
            if lower.starts_with("push") {
                let mut earlier = earlier_folders(tracer);
                earlier.push(tracer.cwd.to_string_lossy().into_owned());
                tracer
                    .variables
                    .set_value(Key::EarlierFolders, earlier.into());
            }
            let enter = |tracer: &mut Tracer| tracer.change_folder(&tracer.absolute(&folder));
            if may_stay {
                tracer.maybe(enter)
            } else {
                enter(tracer)
            }
        }
        "pop-location" | "popd" => {
            let mut earlier = earlier_folders(tracer);
            if let Some(latest) = earlier.pop() {
                tracer
                    .variables
                    .set_value(Key::EarlierFolders, earlier.into());
                tracer.change_folder(&tracer.absolute(&latest));
            }
        }
        "new-temporaryfile" => tracer.exec_words(&["mktemp"]),
        "resolve-path" | "convert-path" => given
            .paths(tracer)
            .iter()
            .for_each(|path| tracer.print(&format!("{path}\n"))),
        "get-location" => tracer.exec_words(&["pwd"]),
        "join-path" => tracer.print(
            &([
                given.values("path"),
                given.values("childpath"),
                given.positional,
            ]
            .concat()
            .join("/")
                + "\n"),
        ),
        _ if is_web_alias
            || among(
                &lower,
                "invoke-webrequest iwr invoke-restmethod irm start-bitstransfer",
            ) =>
        {
            let address = given.take("uri source").unwrap_or_default();
            let uploaded: String = given
                .values("infile")
                .iter()
                .map(|file| tracer.read(&path(tracer, file)))
                .collect();
            let method = given.values("method").pop().unwrap_or_default();
            let sent = given.values("body").concat() + &uploaded + &tracer.input();
            let reply = (tracer.programs.request)(tracer, &method, &address, &sent);
            match given.values("outfile destination").pop() {
                Some(file) => tracer.write(&path(tracer, &file), WriteMode::Replace, &reply),
                None => tracer.print(&reply),
            }
        }
        "invoke-sqlcmd" => tracer.exec_words(&[
            "sqlcmd",
            "-S",
            &given.values("serverinstance").concat(),
            "-Q",
            &given.take("query").unwrap_or_default(),
        ]),
        "write-output" | "write-host" | "echo" | "write" => {
            tracer.print(&(arguments.join(" ") + "\n"))
        }
        "where-object"
        | "where"
        | "?"
        | "select-object"
        | "select"
        | "sort-object"
        | "out-string"
        | "out-host"
        | "format-table"
        | "ft"
        | "format-list"
        | "fl"
        | "convertfrom-json"
        | "convertto-json"
        | "convertfrom-stringdata" => {
            let input = tracer.input();
            let names_only = lower.starts_with("select")
                && arguments
                    .last()
                    .is_some_and(|last| among(&last.to_lowercase(), "name key"));
            let some_processes = input == EVERY_PROCESS && among(&lower, "where-object where ?");
            tracer.print(if names_only || some_processes {
                UNKNOWN
            } else {
                &input
            });
        }
        "stop-computer" | "restart-computer" => tracer.exec_words(&["shutdown"]),
        "stop-process" | "spps"
            if given.positional.is_empty()
                && given.named.iter().all(|(name, _)| name == "force")
                && tracer.input() == EVERY_PROCESS =>
        {
            tracer.exec_words(&["kill", "-9", "-1"]);
        }
        "get-process" | "gps" | "ps" if arguments.is_empty() => tracer.print(EVERY_PROCESS),
        "clear-recyclebin" => tracer.emit(Effect::Destroy("empties the Recycle Bin".to_owned())),
        "cmd" | "cmd.exe" => {
            let words: Vec<String> = arguments
                .iter()
                .skip(1)
                .flat_map(|word| word.split(' '))
                .map(|word| {
                    if word.eq_ignore_ascii_case("/s") {
                        "-recurse"
                    } else {
                        word
                    }
                })
                .filter(|word| !among(&word.to_lowercase(), "/q /f"))
                .map(str::to_owned)
                .collect();
            tracer.deeper(|tracer| run(tracer, &words));
        }
        _ if lower.starts_with("remove-az") || lower.starts_with("remove-s3") => {
            tracer.emit(Effect::Destroy(format!(
                "deletes something in your cloud account (`{name}`)"
            )))
        }

        _ => {
            let as_path = |word: &String| {
                if word.contains(' ') || word.contains("://") {
                    word.clone()
                } else {
                    path(tracer, word)
                }
            };
            let words: Vec<String> = words.iter().map(as_path).collect();
            tracer.exec(&words);
        }
    }
}

fn list(tracer: &mut Tracer, mut given: Parameters) {
    let mut roots = [
        given.values("path literalpath"),
        given
            .positional
            .drain(..given.positional.len().min(1))
            .collect(),
    ]
    .concat();
    roots.extend(roots.is_empty().then(|| ".".to_owned()));
    let patterns = [given.values("filter include"), given.positional.clone()].concat();
    for root in roots
        .iter()
        .map(|root| path(tracer, root))
        .collect::<Vec<String>>()
    {
        if is_environment(&root) {
            let name = root[4..].trim_start_matches('/');
            let is_all = name.is_empty() || (name.contains('*') && secrets::mentions_secrets(name));
            let shown = if is_all {
                ENVIRONMENT.to_owned()
            } else {
                tracer.variable(name)
            };
            tracer.print(if given.named.iter().any(|(name, _)| name == "name") {
                UNKNOWN
            } else {
                &shown
            });
            continue;
        }
        let (folder, own_pattern) = match root.rsplit_once('/').unwrap_or((".", &root)) {
            (folder, last) if last.contains('*') => (folder, Some(last.to_owned())),
            _ => (root.as_str(), None),
        };
        let is_folder = tracer.is_folder(folder) != Some(false);
        let hidden = ["/.*", "/*/.*"].map(|below| folder.trim_end_matches('/').to_owned() + below);
        let mut find = vec![
            "find",
            folder,
            "-mindepth",
            if is_folder { "1" } else { "0" },
        ];
        find.extend(if given.has("recurse") {
            &[][..]
        } else {
            &["-maxdepth", "1"]
        });
        find.extend(if given.named.iter().any(|(name, _)| name == "file") {
            &["-type", "f"][..]
        } else {
            &[]
        });
        find.extend(if given.has("directory") {
            &["-type", "d"][..]
        } else {
            &[]
        });
        if !given.has("force") && !given.has("hidden") {
            find.extend(hidden.iter().flat_map(|pattern| ["!", "-path", pattern]));
        }
        let wanted: Vec<&String> = if patterns.is_empty() {
            own_pattern.iter().collect()
        } else {
            patterns.iter().collect()
        };
        if !wanted.is_empty() {
            find.push("(");
            find.extend(
                wanted
                    .iter()
                    .flat_map(|pattern| ["-o", "-iname", pattern.as_str()])
                    .skip(1),
            );
            find.push(")");
        }
        tracer.exec_words(&find);
    }
}

/// `[System.IO.File]::Delete(...)` and its like.
pub fn static_call(tracer: &mut Tracer, name: &str, arguments: &[String]) {
    let first = path(tracer, arguments.first().map_or(UNKNOWN, String::as_str));
    match name.rsplit("::").next().unwrap_or_default() {
        "delete" => tracer.delete(
            &first,
            if name.contains("directory") {
                Extent::Tree
            } else {
                Extent::Entry
            },
        ),
        "readalltext" | "readalllines" | "readallbytes" => {
            tracer.exec_words(&["cat", "--", &first])
        }
        "writealltext" | "writealllines" | "writeallbytes" => tracer.write(
            &first,
            WriteMode::Replace,
            &arguments[1.min(arguments.len())..].concat(),
        ),
        "getenvironmentvariable" => tracer.exec_words(&["printenv", &first]),
        "gettempfilename" => tracer.exec_words(&["mktemp"]),
        "gettemppath" => tracer.print("/tmp/\n"),
        "getenvironmentvariables" => tracer.print(ENVIRONMENT),
        "frombase64string" => tracer.print(&derived(&(arguments.concat() + DECODED))),
        method if method.ends_with("getstring") || method == "tobase64string" => {
            tracer.print(&derived(&arguments.concat()))
        }
        _ => tracer.print_unknown(),
    }
}
