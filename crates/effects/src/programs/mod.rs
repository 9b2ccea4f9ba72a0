//! What each program would do, given its arguments.
//!
//! A program with a grammar of its own has a function here. One of the form "these subcommands
//! destroy, unless these flags" is a row in [`tables`].

mod archives;
mod containers;
mod coverage;
pub mod databases;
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

use std::path::Path;

use model::{Command, Effect, Unfollowed};
use platform::paths;
use project::regenerable;

use crate::args::{among, owned};
use crate::holes::{self, is_known, shown};
use crate::tracer::{Site, Tracer};
pub use tables::is_service;

/// Takes the program's name and its arguments.
type Program = fn(&mut Tracer, &str, &[String]);

/// Where people keep their own scripts, below the home folder.
const USERS_SCRIPTS: [&str; 2] = [".local/bin", "bin"];

/// Programs that are known to fail when a tag or push of theirs does. Others, such as changesets, may not.
const FAILING_WITH_THEIR_STEPS: &str = "git npm pnpm yarn bun npx bump-my-version bump2version make just task sh bash zsh \
    dash python node env command timeout time";

/// Programs whose empty output is really empty. Any other that printed nothing known printed something unknown.
const SILENT: &str = "echo printf mkdir touch cp mv rm ln sleep chmod";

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
        "xargs" | "parallel" => wrappers::xargs,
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

/// Words as shell text that reads back as the same words.
pub fn quoted(words: &[String]) -> String {
    words
        .iter()
        .map(|word| format!("'{}'", word.replace('\'', r"'\''")))
        .collect::<Vec<String>>()
        .join(" ")
}

impl Tracer<'_> {
    /// Starts a program.
    pub fn exec(&mut self, words: &[String]) {
        let Some((first, arguments)) = words.split_first() else {
            return;
        };
        if !self.spend(words.iter().map(|word| 8 + word.len()).sum()) {
            return;
        }
        let printed = self.captured_length();
        for first in self.candidates(first) {
            let name = plain_name(&first);
            let start = self.position();
            self.record_run(&name, arguments);
            if first != name && is_known(&first) {
                self.record_run(&first, arguments);
            }
            self.check_origin(&first);
            let file = if first.contains('/') {
                Some(first.clone())
            } else {
                self.users_script(&first, &name)
            };
            let is_script = file.is_some_and(|file| self.run_file(&file, arguments));
            let is_projects =
                first.contains('/') && self.absolute(&first).starts_with(self.machine.project());
            if !is_script && (is_projects || !coverage::is_fully_known(&name, arguments)) {
                self.not_followed(Unfollowed::Program(shown(&name)));
            }
            if first.contains('/') && !is_script && !is_known_program(&name) {
                let path = self.absolute(&first);
                let own = path.strip_prefix(self.machine.project());
                self.git.has_run_unread_program |=
                    own.is_ok_and(|own| !regenerable::is_in_cache(own));
            }
            // A project's `bin/rails` is the tool of that name, but its `scripts/install` is not.
            match program(&name) {
                _ if matches!(arguments, [only] if only == "--help" || only == "--version") => {}
                Some(program) if !is_script => {
                    self.deeper(|tracer| program(tracer, &name, arguments))
                }
                _ => {
                    tables::run(self, &name, arguments);
                    if !is_script && !tables::is_service(&name) {
                        wrappers::unlisted(self, &name, arguments);
                    }
                }
            }
            if !is_script && !among(&name, FAILING_WITH_THEIR_STEPS) {
                self.ignore_failure_since(start);
            }
            if printed.is_some() && self.captured_length() == printed && !among(&name, SILENT) {
                self.print_unknown();
            }
        }
    }

    pub fn exec_words(&mut self, words: &[&str]) {
        self.exec(&owned(words));
    }

    /// Starts `program` with these arguments.
    pub fn exec_as(&mut self, program: &str, arguments: &[String]) {
        self.exec(&[&[program.to_owned()], arguments].concat());
    }

    /// The file of the user's own that a bare name starts, unless that is a program which is known.
    fn users_script(&self, word: &str, name: &str) -> Option<String> {
        if self.site != Site::Here
            || !is_known(name)
            || is_known_program(name)
            || coverage::is_fully_known(name, &[])
        {
            return None;
        }
        let mut files = USERS_SCRIPTS
            .iter()
            .map(|folder| self.machine.home.join(folder).join(word));
        files
            .find(|file| self.has_written(file) || file.is_file())
            .map(|file| file.display().to_string())
    }

    pub fn record_run(&mut self, name: &str, arguments: &[String]) {
        let arguments = arguments.iter().map(|word| holes::text(word)).collect();
        self.emit(Effect::Run(Command {
            program: holes::text(name),
            arguments,
        }));
    }

    /// The text of a script that is about to run, unless it is an installed program's own code.
    pub fn script_text(&mut self, file: &str) -> Option<String> {
        let path = self.locate(file)?;
        let is_installed = ["/bin", "/sbin", "/usr", "/opt", "/etc", "/nix"]
            .iter()
            .any(|system| path.starts_with(system))
            && !path.starts_with(self.machine.project());
        // Installers put links to their own folders among the user's scripts.
        let is_hidden = |path: &Path| {
            self.machine.below_home(path).is_some_and(|rest| {
                let agents = self.machine.user.agents.iter().map(|agent| agent.folder);
                let is_users = agents
                    .chain(USERS_SCRIPTS)
                    .any(|folder| rest.starts_with(folder));
                rest.to_string_lossy().starts_with('.')
                    && !is_users
                    && !rest.starts_with(".dotfiles")
            })
        };
        let in_toolchain = !path.starts_with(self.machine.project())
            && (is_hidden(&path) || is_hidden(&paths::resolve(&path)));
        let in_cache = regenerable::is_in_cache(path.strip_prefix(&self.cwd).unwrap_or(&path));
        if !self.has_written(&path) && (is_installed || in_toolchain || in_cache || !is_known(file))
        {
            self.not_followed(Unfollowed::Program(shown(paths::name(&path))));
            return None;
        }
        let text = self.source_of(file)?;
        if !path.exists() || self.has_written(&path) {
            self.check_origin(&text);
        }
        Some(
            text.replace(crate::holes::DOWNLOADED, "")
                .replace(crate::holes::DECODED, ""),
        )
    }

    /// Follows a file that is started by its path. False if it is no script.
    fn run_file(&mut self, file: &str, arguments: &[String]) -> bool {
        let is_binary =
            |path| platform::text::head(path, 256).is_ok_and(|start| start.contains(&0));
        if self
            .locate(file)
            .as_deref()
            .is_some_and(|path| !self.has_written(path) && is_binary(path))
        {
            return false;
        }
        let Some(text) = self.script_text(file) else {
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
            self,
            &interpreter.unwrap_or_default(),
            file,
            &text,
            arguments,
            words.contains(&"-e"),
        );
        true
    }
}
