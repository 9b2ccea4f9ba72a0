//! Tools of any MCP server, judged by the verb in their name and by what their arguments hold.

use model::{Effect, Extent, Forge, Location, Route, TagKind, Text, WriteMode, url};
use serde_json::Value;

use crate::args::{among, quoted};
use crate::languages::code::{self, Language};
use crate::languages::shell::run_text;
use crate::languages::sql;
use crate::programs;
use crate::programs::forges::{commit_on_forge, merge_on_forge, tag_on_forge};
use crate::programs::git::tag_here;
use crate::state::{Player, Tracer, with_home};

const READING: &str = "get list read search find describe show view fetch lookup resolve count explain check inspect preview docs analyze";
const DESTROYING: &str = "delete destroy drop remove purge truncate terminate wipe erase flush flushall flushdb reset uninstall teardown rm";
/// Things whose removal loses nothing, or that live only in a browser.
const MINOR: &str = "browser page tab cookies label labels reaction assignee assignees reviewer reviewers breakpoint highlight cache \
    selection watcher star background filter mock listener session context pending viewport";
const RUNNING: &str =
    "run exec execute start call bash shell terminal command process cli eval repl interact";
const MAKING: &str = "create new add make cut publish push";
/// With one of these in its name, a tool's "tag" or "release" is about something else.
const NOT_A_RELEASE: &str =
    "note notes asset assets attachment link evidence comment protection issue";
const PATH_KEYS: &str = "path file_path filepath file filename paths directory dir relative_path absolute_path path_in_project file_paths files target_file notebook_path local_path uri";

/// Every string among the arguments, with the snake-case name of the field that holds it.
fn strings<'a>(key: &str, value: &'a Value, found: &mut Vec<(String, &'a str)>) {
    match value {
        Value::String(text) => found.push((key.to_owned(), text)),
        Value::Array(items) => items.iter().for_each(|item| strings(key, item, found)),
        Value::Object(fields) => fields
            .iter()
            .for_each(|(key, value)| strings(&secrets::words(key).join("_"), value, found)),
        _ => {}
    }
}

/// The arguments that say what a call is about. Any other may hold a file's content.
pub fn summary(input: &Value) -> String {
    const TELLING: &str = "command cmd cli_command sql query url owner repo name id action tag tag_name source destination project_id";
    let mut fields = Vec::new();
    strings("", input, &mut fields);
    let telling = fields
        .iter()
        .filter(|(key, _)| among(key, TELLING) || among(key, PATH_KEYS));
    telling
        .map(|(key, text)| format!("{key}={}", shell::without_heredocs(text)))
        .collect::<Vec<String>>()
        .join(" ")
}

struct Tool<'a> {
    /// The words of its own name, without the server's.
    words: Vec<String>,
    server: String,
    fields: Vec<(String, &'a str)>,
}

impl<'a> Tool<'a> {
    fn says(&self, list: &str) -> bool {
        self.words.iter().any(|word| among(word, list))
    }

    fn all(&self, keys: &str) -> Vec<&'a str> {
        self.fields
            .iter()
            .filter(|(key, _)| among(key, keys))
            .map(|(_, text)| *text)
            .collect()
    }

    fn one(&self, keys: &str) -> Option<&'a str> {
        keys.split(' ')
            .find_map(|key| self.all(key).into_iter().next())
    }

    /// Whether the name's first verb only looks.
    fn only_reads(&self) -> bool {
        self.words
            .iter()
            .find(|word| among(word, READING) || among(word, DESTROYING) || among(word, RUNNING))
            .is_some_and(|verb| among(verb, READING))
    }

    /// Whether its paths are on a service and not on this machine.
    fn is_remote(&self) -> bool {
        self.one("owner repo project_id bucket branch").is_some()
    }
}

pub fn run(tracer: &mut Tracer, name: &str, input: &Value) {
    let (server, own) = name.rsplit_once("__").unwrap_or(("", name));
    let mut tool = Tool {
        words: secrets::words(own),
        server: server.trim_start_matches("mcp__").to_lowercase(),
        fields: Vec::new(),
    };
    strings("", input, &mut tool.fields);
    tracer.not_followed(model::Unfollowed::Call(name.to_owned()));
    if ["dry_run", "dryRun"].iter().any(|key| input[key] == true) {
        return;
    }
    let spoken = tool.words.join(" ");
    let action = ["action", "operation", "method", "op", "verb", "command"]
        .iter()
        .find_map(|key| {
            input[key]
                .as_str()
                .filter(|text| *key != "command" || !text.contains(' '))
        })
        .map(secrets::words)
        .unwrap_or_default();
    if makes_tag(&tool, &action, input) {
        return note_tag(tracer, &tool);
    }
    let mut understood = runs_commands(tracer, &tool) | runs_queries(tracer, &tool);
    understood |= !tool.is_remote() && touches_files(tracer, &tool);
    for address in tool
        .all("url urls uri href link")
        .into_iter()
        .filter(|address| address.starts_with("http"))
    {
        if tool.says(
            "fetch navigate scrape crawl browse download request extract goto open visit http curl url page",
        ) && !url::is_local(&url::host(address))
        {
            programs::network::request(tracer, tool.one("method").unwrap_or("GET"), address, "");
        }
    }
    for file in tool
        .all("url")
        .into_iter()
        .filter_map(|address| address.strip_prefix("file://"))
    {
        tracer.exec_words(&["cat", "--", file]);
    }
    if tool.is_remote()
        && let Some(key) = tool
            .all("content body message")
            .iter()
            .find_map(|text| secrets::find(text.as_bytes()).pop())
    {
        tracer.emit(Effect::Disclose {
            data: model::Data::Key(key.kind.to_owned()),
            to: model::Audience::Host(tool.server.as_str().into()),
        });
    }
    let destroys = (tool.says(DESTROYING) && !tool.only_reads())
        || action.first().is_some_and(|verb| among(verb, DESTROYING));
    let described = format!(
        "{spoken}{}",
        if tool.server.is_empty() {
            String::new()
        } else {
            format!(" in {}", tool.server)
        }
    );
    if tool.says("rotate regenerate revoke")
        && !tool.only_reads()
        && tool.says("key keys token secret password credential credentials")
    {
        tracer.emit(Effect::RotateCredential(format!(
            "replaces or revokes a key or password (`{described}`)"
        )));
    } else if destroys
        && !understood
        && !tool.says(MINOR)
        && !action.iter().any(|word| among(word, MINOR))
    {
        tracer.emit(Effect::Destroy(format!(
            "deletes or resets something (`{described}`)"
        )));
    } else if tool.says("get read reveal access retrieve")
        && !understood
        && !tool.says("publishable anon scanning list names metadata")
    {
        if tool.says("secret password credentials") || spoken.ends_with("connection string") {
            tracer.print_credential(&format!("a stored secret (`{described}`)"));
        }
    } else if tool.says("request pr mr")
        && tool
            .words
            .first()
            .into_iter()
            .chain(action.first())
            .any(|verb| among(verb, "merge accept"))
    {
        merge_on_forge(tracer);
    } else if tool.says("file files")
        && tool.says("push create update")
        && tool.one("repo repository branch").is_some()
    {
        commit_on_forge(tracer, tool.one("branch branch_name"));
    } else if tool.says("publish") && tool.says("package crate") {
        tracer.emit(Effect::Publish(described));
    }
}

/// By its name, as `create_tag`, or by its name and action, as `tag_write` with the method `create`.
fn makes_tag(tool: &Tool, action: &[String], input: &Value) -> bool {
    const PLAIN_NAMES: [&str; 6] = [
        "tag create",
        "create tag",
        "release create",
        "create release",
        "tbd ship",
        "create git tag",
    ];
    let says = |list: &str| tool.says(list) || action.iter().any(|word| among(word, list));
    let names_tag_ref = tool
        .all("ref ref_name")
        .iter()
        .any(|name| name.starts_with("refs/tags/"));
    let is_draft = ["draft", "is_draft", "isDraft"]
        .iter()
        .any(|key| input[key] == true);
    if is_draft || tool.only_reads() || says(DESTROYING) {
        return false;
    }
    if PLAIN_NAMES
        .iter()
        .any(|ending| tool.words.join(" ").ends_with(ending))
    {
        return true;
    }

    // Notes, tickets and cloud resources have tags too.
    let is_about_git = tool.server.contains("git")
        || among(&tool.server, "gh glab forgejo codeberg")
        || tool.says("git")
        || tool.one("repo repository repo_path tag_name").is_some();
    let is_named =
        says("tag tags release releases") || (says("ref refs reference") && names_tag_ref);
    let only_writes = tool.says("write") && action.is_empty();
    let publishes_draft = says("edit update")
        && ["draft", "is_draft", "isDraft"]
            .iter()
            .any(|key| input[key] == false);
    let is_git_tag = tool.words == ["git", "tag"]
        && action.is_empty()
        && tool.one("tag_name tag name").is_some();
    is_about_git
        && is_named
        && !says(NOT_A_RELEASE)
        && (says(MAKING) || only_writes || publishes_draft || is_git_tag)
}

fn note_tag(tracer: &mut Tracer, tool: &Tool) {
    let reference = tool
        .one("ref ref_name")
        .and_then(|name| name.strip_prefix("refs/tags/"));
    let name = tool
        .one("tag_name tag args")
        .or(reference)
        .or(tool.one("name"));
    let targets = "target target_commitish sha commit ref"
        .split(' ')
        .flat_map(|key| tool.all(key));
    let target = targets
        .into_iter()
        .find(|target| !target.is_empty() && !target.starts_with("refs/tags/"));
    if tool.words.first().is_some_and(|first| first == "git") && !tool.is_remote() {
        let folder = tool
            .one("repo_path path")
            .map(|folder| with_home(tracer.machine, folder));
        let tag = |tracer: &mut Tracer| {
            tag_here(
                tracer,
                name.map(str::to_owned),
                target.map(Text::from),
                TagKind::Lightweight,
                Route::Unhooked,
            )
        };
        return tracer.in_folder(folder.as_deref(), tag);
    }

    let repo = match (tool.one("owner"), tool.one("repo repository")) {
        (Some(owner), Some(repo)) => Some(format!("{owner}/{repo}")),
        (None, Some(repo)) => Some(repo.to_owned()),
        (_, None) => tool
            .one("project_id")
            .filter(|id| id.contains(['/', '%']))
            .map(|id| id.replace("%2F", "/")),
    };
    // `tbd_ship` merges the work at hand before it tags.
    let target = target.or(tool.says("ship").then_some("HEAD"));
    tag_on_forge(tracer, name, target, Forge::of(repo));
}

fn runs_commands(tracer: &mut Tracer, tool: &Tool) -> bool {
    if tool.words == ["git", "push"] {
        let mut words = vec![
            "git",
            "-C",
            tool.one("repo_path path").unwrap_or("."),
            "push",
        ];
        if let Some(branch) = tool.one("branch") {
            words.extend([tool.one("remote").unwrap_or("origin"), branch]);
        }
        tracer.exec_words(&words);
        return true;
    }
    if let Some(repo) = tool
        .one("repo_path")
        .filter(|_| tool.words.first().is_some_and(|first| first == "git"))
    {
        let mut words = vec![
            "git",
            "-C",
            repo,
            tool.words.get(1).map_or("status", String::as_str),
        ];
        words.extend(
            tool.one("mode")
                .filter(|mode| *mode == "hard")
                .map(|_| "--hard"),
        );
        tracer.exec_words(&words);
        return !tool.says("clean delete");
    }
    // A tool that is named after a program, and is given that program's arguments.
    if let Some(program) = tool
        .words
        .iter()
        .find(|word| programs::is_service(word))
        .filter(|_| {
            tool.says(RUNNING) && tool.one("command cmd").is_none() && tool.one("args").is_some()
        })
    {
        tracer.exec_words(&[vec![program.as_str()], tool.all("args")].concat());
        return true;
    }
    let commands = tool.all("command cmd cli_command commands shell_command script input");
    let is_bare_verb = matches!(commands[..], [only] if among(only, DESTROYING) && only != "rm");
    if is_bare_verb
        || tool.only_reads()
        || !(tool.says(RUNNING) || tool.one("cli_command command").is_some())
    {
        return false;
    }
    let folder = tool
        .one("cwd workdir working_directory")
        .map(|folder| with_home(tracer.machine, folder));
    let site = tool
        .one("host hostname pod")
        .map(|host| crate::state::Site::Remote(host.to_owned()));
    let code = tool.one("code");
    let language = match tool.one("language").map(str::to_lowercase) {
        Some(language) if among(&language, "bash sh shell") => None,
        Some(language) if language.starts_with("py") => Some(Language::Python),
        None if !tool.says("js javascript node browser") && !tool.server.contains("node") => {
            Some(Language::Python)
        }
        _ => Some(Language::JavaScript),
    };
    let is_command = !commands.is_empty() && !tool.says("browser page sql query");
    let run = |tracer: &mut Tracer| {
        tracer.in_folder(folder.as_deref(), |tracer| {
            if is_command {
                let arguments = quoted(&crate::args::owned(&tool.all("args")));
                let text = format!(
                    "{} {arguments}",
                    commands.join(if tool.one("command").is_some() {
                        " "
                    } else {
                        "\n"
                    })
                );
                // A field called `script` or `input` may hold any language.
                if tool.one("script input").is_none()
                    || shell::parse(&text, shell::Dialect::Bash).is_ok()
                {
                    run_text(tracer, &text);
                }
            }
            match (code.filter(|_| !tool.says("browser page")), language) {
                (Some(code), Some(language)) => code::run(tracer, language, code, None, &[]),
                (Some(code), None) => run_text(tracer, code),
                (None, _) => {}
            }
        });
    };
    match site {
        Some(site) => tracer.at_site(site, run),
        None => run(tracer),
    }
    is_command
}

fn runs_queries(tracer: &mut Tracer, tool: &Tool) -> bool {
    let is_database_tool = tool.says("sql query execute exec migration statement transaction")
        && !tool.says("search docs documentation explain analyze");
    let queries = tool.all(if is_database_tool {
        "sql query statement statements sql_statements migration_sql sql_query"
    } else {
        ""
    });
    let location = if tool.server.contains("sqlite") {
        Location::Local
    } else {
        Location::Elsewhere
    };
    if !queries.is_empty() {
        sql::run(
            tracer,
            &queries.join("\n;\n"),
            &location,
            tool.server.contains("mysql"),
        );
    }
    !queries.is_empty()
}

fn touches_files(tracer: &mut Tracer, tool: &Tool) -> bool {
    let local =
        |tracer: &Tracer, path: &str| with_home(tracer.machine, path.trim_start_matches("file://"));
    if let (Some(from), Some(to)) = (
        tool.one("source source_path from"),
        tool.one("destination destination_path to"),
    ) && tool.says("move rename copy")
    {
        tracer.exec_words(&[
            if tool.says("copy") { "cp" } else { "mv" },
            "--",
            &local(tracer, from),
            &local(tracer, to),
        ]);
        return true;
    }
    let paths: Vec<String> = tool
        .all(PATH_KEYS)
        .iter()
        .filter(|path| !path.trim_start_matches("file://").contains("://"))
        .map(|path| local(tracer, path))
        .collect();
    let content = tool
        .all("content text new_text new_string contents")
        .join("\n");
    let is_about_files = tool.says("file files directory folder path") || tool.words.len() == 1;
    for path in &paths {
        if tool.says(DESTROYING) && !tool.only_reads() {
            if !is_about_files {
                return false;
            }
            tracer.delete(path, Extent::Tree);
        } else if tool.says("write save overwrite create") && !tool.says("directory folder") {
            tracer.write(
                path,
                if tool.one("mode") == Some("append") {
                    WriteMode::Modify
                } else {
                    WriteMode::Rewrite
                },
                &content,
            );
        } else if tool.says("edit replace append patch insert update") {
            tracer.write(path, WriteMode::Modify, &content);
        } else if tool.says("upload attach send") {
            let content = tracer.read(path);
            tracer.send(&content, &tool.server);
        } else if tool.says("read cat view open contents content text head tail")
            || tool.words == ["get", "file"]
        {
            let content = tracer.read(path);
            tracer.print(&content);
        }
    }
    !paths.is_empty()
}
