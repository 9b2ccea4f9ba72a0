//! What each program would do, given its arguments.
//!
//! A program with a grammar of its own has a function here. One of the form "these subcommands
//! destroy, unless these flags" is a row in [`tables`].

mod archives;
mod containers;
mod coverage;
pub mod databases;
mod each_item;
mod files;
mod filters;
mod find;
pub mod forges;
pub mod git;
mod guard;
mod installs;
mod interpreters;
pub mod network;
mod printing;
mod remote;
pub mod search;
mod system;
mod tables;
mod tasks;
mod unpacking;
mod versions;
mod wrappers;

use model::Unfollowed;
use project::regenerable;

use crate::args::among;
use crate::holes::{is_known, shown};
use crate::state::{Player, Programs, Site, Switch, Tracer, USERS_SCRIPTS};
pub use tables::is_service;

/// Takes the program's name and its arguments.
type Program = fn(&mut Tracer, &str, &[String]);

/// Programs that are known to fail when a tag or push of theirs does. Others, such as changesets, may not.
const FAILING_WITH_THEIR_STEPS: &str = "git npm pnpm yarn bun npx bump-my-version bump2version make just task sh bash zsh \
    dash python node env command timeout time";

/// Programs whose empty output is really empty. Any other that printed nothing known printed something unknown.
const SILENT: &str = "echo printf mkdir touch cp mv rm ln sleep chmod";

/// What the tracer is given, so that languages can start programs.
pub const ALL: Programs = Programs {
    start,
    request: network::request,
};

fn program(name: &str) -> Option<Program> {
    Some(match name {
        "git" => git::run,
        "echo" | "print" => printing::echo,
        "printf" => printing::printf,
        "printenv" => printing::printenv,
        "pwd" | "dirname" | "basename" | "realpath" | "readlink" | "which" => printing::names,
        "ls" => printing::ls,
        "cat" | "bat" | "batcat" | "less" | "more" | "zcat" | "pv" => filters::cat,
        "head" | "tail" | "sort" | "uniq" | "tac" | "shuf" => filters::lines,
        "nl" | "od" | "hexdump" | "strings" | "diff" | "sdiff" | "colordiff" | "comm" | "paste"
        | "join" | "column" | "fold" | "fmt" | "pr" | "expand" | "iconv" | "cut" | "view"
        | "vim" | "vi" | "nano" | "look" | "envsubst" | "plutil" | "yq" | "jq" => {
            filters::transform
        }
        "base64" | "base32" | "xxd" | "rev" | "tr" | "gunzip" | "uudecode" | "openssl" => {
            filters::recode
        }
        "sed" | "gsed" => filters::sed,
        "awk" | "gawk" | "mawk" => filters::awk,
        "tee" | "sponge" => filters::tee,
        "grep" | "egrep" | "fgrep" | "ggrep" | "zgrep" | "rg" | "ag" | "ack" | "ugrep" => {
            search::grep
        }
        "find" | "gfind" | "bfs" => find::find,
        "fd" | "fdfind" => find::fd,
        "rm" | "unlink" | "shred" | "srm" | "rimraf" | "del-cli" | "premove" | "grm" => {
            files::remove
        }
        "trash" | "trash-put" => files::trash,
        "cp" | "mv" | "install" | "ditto" => files::copy_or_move,
        "ln" => files::link,
        "mkdir" | "touch" | "mktemp" => files::create,
        "truncate" | "dd" => files::overwrite,
        "chmod" | "chown" | "chgrp" => files::permissions,
        "tar" | "gtar" | "bsdtar" => archives::tar,
        "zip" | "unzip" => archives::zip,
        "curl" => network::curl,
        "wget" | "aria2c" => network::wget,
        "http" | "https" | "xh" | "curlie" => network::httpie,
        "lynx" | "w3m" | "links" | "elinks" => network::text_browser,
        "nc" | "ncat" | "netcat" | "telnet" | "socat" | "mail" | "sendmail" => network::socket,
        "ssh" => remote::ssh,
        "scp" | "rsync" => remote::copy,
        "sh" | "bash" | "zsh" | "dash" | "ksh" | "ash" | "fish" => interpreters::shell,
        "python" | "pypy" | "py" | "ipython" => interpreters::python,
        "node" | "nodejs" | "tsx" | "ts-node" | "deno" | "nodemon" | "vite-node" | "jiti"
        | "zx" => interpreters::node,
        "ruby" | "perl" | "php" => interpreters::other,
        "pwsh" | "powershell" => interpreters::powershell,
        "npm" | "pnpm" | "yarn" | "bun" | "npx" | "bunx" | "pnpx" => tasks::npm::run,
        "turbo" | "npm-run-all" | "run-s" | "run-p" | "concurrently" => tasks::npm::fan_out,
        "make" | "gmake" => tasks::make::run,
        "task" | "go-task" => tasks::taskfile::run,
        "just" => tasks::just::run,
        "mise" => tasks::mise::run,
        "composer" | "poe" => tasks::manifests::run,
        "pip" | "uv" | "uvx" | "pipx" | "poetry" | "pipenv" | "pdm" | "cargo" => installs::run,
        "psql" | "pgcli" | "mysql" | "mariadb" | "mycli" | "sqlcmd" | "cqlsh"
        | "clickhouse-client" | "clickhouse" | "usql" | "snowsql" | "trino" | "cockroach" => {
            databases::server
        }
        "pg_dump" | "pg_dumpall" | "mysqldump" | "mariadb-dump" => databases::dump,
        "sqlite3" | "sqlite" | "duckdb" | "litecli" => databases::sqlite,
        "dropdb" | "mysqladmin" | "pg_restore" | "mongorestore" => databases::admin,
        "redis-cli" | "valkey-cli" => databases::redis,
        "cypher-shell" => databases::graph,
        "robocopy" => remote::mirror,
        "mongosh" | "mongo" => databases::mongo,
        "docker" | "podman" | "nerdctl" | "docker-compose" | "podman-compose" => containers::docker,
        "kubectl" | "oc" => containers::kubectl,
        "gh" | "glab" | "tea" => forges::run,
        "kill" | "pkill" | "killall" => system::kill,
        "ssh-keygen" => system::new_key,
        "patch" => unpacking::patch,
        "crontab" => system::crontab,
        "mkfs" | "mke2fs" | "mkswap" | "wipefs" | "blkdiscard" | "sgdisk" | "sfdisk" | "fdisk"
        | "parted" => system::format,
        "handhold" => guard::run,
        "cargo-workspaces" | "cargo-ws" | "cargo-release" => {
            |tracer, _, words| tables::run(tracer, "cargo", words)
        }
        "husky" => git::husky,
        "bump-my-version" | "bump2version" | "bumpversion" => versions::bump_version,
        "env" | "cross-env" => wrappers::env,
        "xargs" | "gxargs" => each_item::xargs,
        "parallel" => each_item::parallel,
        "zargs" => each_item::zargs,
        "dotenv" | "dotenvx" | "env-cmd" => wrappers::dotenv,
        _ => return wrappers::is_wrapper(name).then_some(wrappers::run),
    })
}

fn is_known_program(word: &str) -> bool {
    program(word).is_some() || tables::is_listed(word)
}

/// The name that a program is known by: `/usr/bin/python3.12` is `python`.
fn plain_name(word: &str) -> String {
    let name = word.rsplit('/').next().unwrap_or(word).to_ascii_lowercase();
    let name = name
        .strip_suffix(".exe")
        .or_else(|| name.strip_suffix(".cmd"))
        .unwrap_or(&name);
    match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        versioned @ ("python" | "pip" | "pypy" | "php") => versioned.to_owned(),
        _ if name.starts_with("mkfs.") => "mkfs".to_owned(),
        _ => name.to_owned(),
    }
}

/// Starts a program.
fn start(tracer: &mut Tracer, words: &[String]) {
    let Some((first, arguments)) = words.split_first() else {
        return;
    };
    if !tracer.spend(words.iter().map(|word| 8 + word.len()).sum()) {
        return;
    }
    let printed = tracer.captured_length();
    for first in tracer.candidates(first) {
        let name = plain_name(&first);
        let start = tracer.position();
        tracer.record_run(&name, arguments);
        if first != name && is_known(&first) {
            tracer.record_run(&first, arguments);
        }
        tracer.check_origin(&first);
        let file = if first.contains('/') {
            Some(first.clone())
        } else {
            users_script(tracer, &first, &name)
        };
        let is_script = file.is_some_and(|file| run_file(tracer, &file, arguments));
        let is_projects = first.contains('/')
            && tracer
                .absolute(&first)
                .starts_with(tracer.machine.project());
        if !is_script && (is_projects || !coverage::is_fully_known(&name, arguments)) {
            tracer.not_followed(Unfollowed::Program(shown(&name)));
        }
        if first.contains('/') && !is_script && !is_known_program(&name) {
            let path = tracer.absolute(&first);
            let own = path.strip_prefix(tracer.machine.project());
            tracer.git.has_run_unread_program |=
                own.is_ok_and(|own| !regenerable::is_in_cache(own));
        }
        // A project's `bin/rails` is the tool of that name, but its `scripts/install` is not.
        match program(&name) {
            _ if matches!(arguments, [only] if only == "--help" || only == "--version") => {}
            Some(program) if !is_script => {
                tracer.deeper(|tracer| program(tracer, &name, arguments))
            }
            _ => {
                tables::run(tracer, &name, arguments);
                if !is_script && !tables::is_service(&name) {
                    wrappers::unlisted(tracer, &name, arguments);
                }
            }
        }
        if !is_script && !among(&name, FAILING_WITH_THEIR_STEPS) {
            tracer.ignore_failure_since(start);
        }
        if printed.is_some() && tracer.captured_length() == printed && !among(&name, SILENT) {
            tracer.print_unknown();
        }
    }
}

/// The file of the user's own that a bare name starts, unless that is a program which is known.
fn users_script(tracer: &Tracer, word: &str, name: &str) -> Option<String> {
    if tracer.site != Site::Here
        || !is_known(name)
        || is_known_program(name)
        || coverage::is_fully_known(name, &[])
    {
        return None;
    }
    let mut files = USERS_SCRIPTS
        .iter()
        .map(|folder| tracer.machine.home.join(folder).join(word));
    files
        .find(|file| tracer.has_written(file) || file.is_file())
        .map(|file| file.display().to_string())
}

/// Follows a file that is started by its path. False if it is no script.
fn run_file(tracer: &mut Tracer, file: &str, arguments: &[String]) -> bool {
    let is_binary = |path| platform::text::head(path, 256).is_ok_and(|start| start.contains(&0));
    if tracer
        .locate(file)
        .as_deref()
        .is_some_and(|path| !tracer.has_written(path) && is_binary(path))
    {
        return false;
    }
    let Some(text) = tracer.script_text(file) else {
        return false;
    };
    let shebang = text
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("#!"))
        .unwrap_or("sh");
    let words: Vec<&str> = shebang.split_whitespace().collect();
    let interpreter = words
        .iter()
        .map(|word| plain_name(word))
        .find(|name| name != "env" && !name.starts_with('-'));
    interpreters::run_script(
        tracer,
        &interpreter.unwrap_or_default(),
        file,
        &text,
        arguments,
        if words.contains(&"-e") {
            &[Switch::ExitOnError]
        } else {
            &[]
        },
    );
    true
}
