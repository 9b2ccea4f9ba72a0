//! Programs described by rows of subcommands and flags.
//!
//! A row's pattern is a list of words. `a|b` is either, `*` is a wildcard within a word, and `...`
//! skips any words. `+--flag` must be present and `!--flag` absent, anywhere on the line. The first
//! row that fits decides. If none does, a tool that manages a service is judged by its verb, so that
//! subcommands nobody listed are covered.

mod cloud;
mod databases;
mod local;
mod releases;

use model::{Effect, GitChange, Location, Route, TagKind, WriteMode, wording};
use platform::paths::text_matches;

use crate::args::among;
use crate::holes::shown;
use crate::languages::shell::run_text;
use crate::languages::sql;
use crate::programs::git::tag_here;
use crate::programs::unpacking::fill_folder;
use crate::state::{Player, Tracer};

const DESTROYING: &str = "delete destroy remove rm rmdir del purge drop terminate wipe erase truncate teardown uninstall deregister \
    flush reset empty nuke unset expire deprovision clear prune";
const ROTATING: &str = "rotate regenerate revoke roll reset-password";
/// What follows one of these is a name, whatever it looks like.
const HARMLESS: &str = "list ls get describe show view search create add new set put update edit exec ssh help can-i explain status \
    info wait download upload cp comment install plan dev init checkout clone open tail link";
const REHEARSING: &str = "--help -help --dry-run --dryrun --dry --dry-run=client --dry-run=server --dry-run=true --what-if --pretend \
    --preview-only --generate-cli-skeleton --sql --dump-sql";

const DESTROYING_PLAN: &str = "a plan to destroy";

/// What a subcommand does. Texts are verb phrases.
#[derive(Clone, Copy)]
enum Does {
    Nothing,
    /// Deletes something in the tool's service.
    Remove,
    Destroy(&'static str),
    /// Loses data in the project's database.
    Data(&'static str),
    /// Loses data in a hosted database.
    HostedData(&'static str),
    /// Runs its arguments or input as SQL on a hosted database.
    HostedSql,
    LocalSql,
    /// Runs its last argument as code against the project's database.
    Console,
    /// Runs the text of `-C`, `--command` or what follows `--` on a server.
    RemoteShell,
    /// Copies files to the service.
    Upload,
    /// Prints the named credential.
    Reveal(&'static str),
    /// Writes this file, unless another is named.
    Save(&'static str),
    /// Saves a plan that destroys, which applying then carries out.
    PlanDestruction,
    Rotate,
    Publish,
    Deploy,
    /// Has git make a tag.
    MakeTag,
    TagAndPublish,
    /// Makes a tag through a library or a forge, where none of git's hooks runs.
    TagWithoutGit,
    TagWithoutGitAndPublish,
    /// Changes files in the working tree.
    Edit,
    /// Starts a new project from a template.
    Scaffold,
    System(&'static str),
    Wipe(&'static str),
    Reconfigure(&'static str),
}

type Row = (&'static str, Does);

struct Tool {
    names: &'static str,
    /// What it manages, for a tool whose unlisted subcommands are judged by their verb.
    service: &'static str,
    rows: &'static [Row],
}

const fn tool(names: &'static str, rows: &'static [Row]) -> Tool {
    Tool {
        names,
        service: "",
        rows,
    }
}

const fn service(names: &'static str, service: &'static str, rows: &'static [Row]) -> Tool {
    Tool {
        names,
        service,
        rows,
    }
}

/// An argument that is not an option. After one that is, it may be that option's value.
struct Operand<'a> {
    text: &'a str,
    may_be_value: bool,
}

fn operands(words: &[String]) -> Vec<Operand<'_>> {
    let takes_value = |at: usize| words[at].starts_with('-') && !words[at].contains('=');
    let plain = words
        .iter()
        .enumerate()
        .filter(|(_, word)| !word.starts_with('-'));
    plain
        .map(|(at, text)| Operand {
            text,
            may_be_value: at > 0 && takes_value(at - 1),
        })
        .collect()
}

fn has_flag(words: &[String], flags: &str) -> bool {
    flags.split('|').any(|flag| {
        let letter = flag.strip_prefix('-').filter(|letter| letter.len() == 1);
        words.iter().enumerate().any(|(at, word)| {
            let in_cluster = letter.is_some_and(|letter| {
                word.len() <= 4
                    && word.starts_with('-')
                    && !word.starts_with("--")
                    && word.contains(letter)
            });
            let with_value = word
                .strip_prefix(flag)
                .is_some_and(|rest| rest.starts_with('=') && rest != "=false");
            let spaced = flag.split_once('=').is_some_and(|(name, value)| {
                word == name
                    && words
                        .get(at + 1)
                        .is_some_and(|next| text_matches(value, next))
            });
            in_cluster || with_value || spaced || text_matches(flag, word)
        })
    })
}

fn fits(pattern: &str, words: &[String], operands: &[Operand]) -> bool {
    let (mut rest, mut skips_any) = (operands, false);
    pattern
        .split_ascii_whitespace()
        .all(|part| match part.split_at(1) {
            ("+", flags) => has_flag(words, flags),
            ("!", flags) => !has_flag(words, flags),
            (".", "..") => !std::mem::replace(&mut skips_any, true),
            _ => {
                let is_match = |operand: &Operand| {
                    part.split('|')
                        .any(|choice| text_matches(choice, operand.text))
                };
                let stop = rest
                    .iter()
                    .position(|operand| is_match(operand) || !(skips_any || operand.may_be_value));
                let found = stop.filter(|at| is_match(&rest[*at]));
                (rest, skips_any) = (&rest[found.map_or(0, |at| at + 1)..], false);
                found.is_some()
            }
        })
}

/// The first verb on the line decides.
fn by_verb(operands: &[Operand]) -> Does {
    const DEEPEST_VERB: usize = 8;
    for (position, operand) in operands.iter().take(DEEPEST_VERB).enumerate() {
        let word = operand.text.rsplit(':').next().unwrap_or_default();
        // `delete-table` is a verb where a subcommand stands, and a name after `logs` or `deploy`.
        let is_subcommand = !operand.may_be_value
            && (position == 0
                || !among(
                    operands[position - 1].text,
                    "logs deploy run rollback restart scale",
                ));
        let verb = if is_subcommand {
            word.trim_start_matches("batch-")
                .trim_start_matches("admin-")
                .split('-')
                .next()
                .unwrap_or(word)
        } else {
            word
        };
        match verb {
            _ if among(verb, ROTATING) || among(word, ROTATING) => return Does::Rotate,
            _ if among(verb, DESTROYING) => return Does::Remove,
            _ if among(verb, HARMLESS) && !operand.may_be_value => break,
            _ => {}
        }
    }
    Does::Nothing
}

fn find(name: &str) -> Option<&'static Tool> {
    let mut tools = [
        cloud::TOOLS,
        databases::TOOLS,
        local::TOOLS,
        releases::TOOLS,
    ]
    .into_iter()
    .flatten();
    tools.find(|tool| tool.names.contains(name) && among(name, tool.names))
}

pub fn is_listed(name: &str) -> bool {
    find(name).is_some()
}

/// Whatever such a tool runs, it runs on its service.
pub fn is_service(name: &str) -> bool {
    find(name).is_some_and(|tool| !tool.service.is_empty())
}

pub fn run(tracer: &mut Tracer, name: &str, words: &[String]) {
    let Some(tool) = find(name) else { return };
    let operands = operands(words);
    let asks_for_help = words
        .last()
        .is_some_and(|last| last == "-h" || last == "help")
        || words.first().is_some_and(|first| first == "help");
    if asks_for_help
        || words
            .iter()
            .take_while(|word| *word != "--")
            .any(|word| among(word, REHEARSING))
    {
        return;
    }
    let does = match tool
        .rows
        .iter()
        .find(|(pattern, _)| fits(pattern, words, &operands))
    {
        Some((_, does)) => *does,
        None if tool.service.is_empty() => return,
        None => by_verb(&operands),
    };
    let command = operands
        .iter()
        .filter(|operand| !operand.may_be_value)
        .take(4)
        .fold(name.to_owned(), |line, operand| line + " " + operand.text);
    let command = wording::shorten(&shown(&command), 80);
    let place = if tool.service.is_empty() {
        name
    } else {
        tool.service
    };
    let value = |flags: &str| {
        let attached = words.iter().find_map(|word| {
            word.split_once('=')
                .filter(|(flag, _)| among(flag, flags))
                .map(|(_, value)| value)
        });
        attached.or_else(|| {
            words
                .iter()
                .skip_while(|word| !among(word, flags))
                .nth(1)
                .map(String::as_str)
        })
    };
    let last = operands.last().map_or("", |operand| operand.text);
    match does {
        Does::Nothing => {}
        Does::PlanDestruction => tracer.write(
            value("-out --out").unwrap_or_default(),
            WriteMode::Modify,
            DESTROYING_PLAN,
        ),
        Does::Deploy
            if tracer
                .locate(last)
                .is_some_and(|plan| tracer.has_written(&plan))
                && tracer
                    .source_of(last)
                    .is_some_and(|plan| plan.ends_with(DESTROYING_PLAN)) =>
        {
            tracer.emit(Effect::Destroy(format!(
                "carries out a plan that deletes your infrastructure (`{command}`)"
            )))
        }
        Does::Remove => tracer.emit(Effect::Destroy(format!(
            "deletes or resets something in {place} (`{command}`)"
        ))),
        Does::Destroy(change) => tracer.emit(Effect::Destroy(format!("{change} (`{command}`)"))),
        Does::Data(change) => {
            let is_test = ["RAILS_ENV", "MIX_ENV"].iter().any(|name| {
                tracer.setting(name).as_deref() == Some("test")
                    || words.contains(&format!("{name}=test"))
            });
            let address = words
                .iter()
                .map(|word| {
                    word.trim_start_matches(|c| c != '=')
                        .trim_start_matches('=')
                })
                .chain(words.iter().map(String::as_str))
                .find(|word| word.contains("://"));
            let location = match address {
                _ if has_flag(words, "--env=prod*|RAILS_ENV=prod*") => Location::Elsewhere,
                Some(address) => tracer.database_at(Some(address)),
                None => tracer.project_database(),
            };
            let is_disposable = is_test && location != Location::Elsewhere;
            tracer.lose_data(
                change,
                true,
                if is_disposable {
                    &Location::Disposable
                } else {
                    &location
                },
            );
        }
        Does::HostedData(change) => tracer.lose_data(change, true, &Location::Elsewhere),
        Does::HostedSql | Does::LocalSql => {
            let file = value("--file -f")
                .and_then(|file| tracer.source_of(file))
                .unwrap_or_default();
            let text = [
                value("--command -e -q --query --sql")
                    .or(value("-c"))
                    .unwrap_or(last),
                &file,
                &tracer.input(),
            ]
            .join("\n;\n");
            let location = if matches!(does, Does::HostedSql) {
                Location::Elsewhere
            } else {
                tracer.project_database()
            };
            sql::run(tracer, &text, &location, false);
        }
        Does::Console => {
            let location = tracer.project_database();
            let input = tracer.input();
            let code = format!(
                "{}\n{}",
                value("-c --command --execute").unwrap_or(last),
                tracer.filled_in(&input)
            );
            if name == "django-admin" {
                crate::languages::code::run_on_database(
                    tracer,
                    crate::languages::code::Language::Python,
                    &code,
                    location,
                );
            } else if [
                "delete_all",
                "destroy_all",
                "truncate",
                "drop_table",
                "Schema::drop",
            ]
            .iter()
            .any(|call| code.contains(call))
                && !code.contains("where")
            {
                tracer.lose_data("deletes every row of a table", false, &location);
            }
        }
        Does::RemoteShell => {
            let after = words
                .iter()
                .position(|word| word == "--")
                .or(words.iter().position(|word| word == "run"))
                .map(|at| &words[at + 1..]);
            let rest = after.map(|rest| crate::args::Args::leading(rest, "-a --app").1.join(" "));
            let text = value("-C --command")
                .map(str::to_owned)
                .or(rest)
                .unwrap_or_default();
            tracer.at_site(crate::state::Site::Remote(place.to_owned()), |tracer| {
                run_text(tracer, &text)
            });
        }
        Does::Upload => {
            let is_local = |text: &&str| !text.contains(':');
            let sources = operands
                .iter()
                .rev()
                .map(|operand| operand.text)
                .skip_while(is_local)
                .skip(1)
                .filter(is_local)
                .take(1);
            for source in sources.collect::<Vec<&str>>() {
                let content = tracer.read_tree(
                    source,
                    &super::archives::all_except(
                        &value("--exclude").into_iter().collect::<Vec<&str>>(),
                    ),
                );
                tracer.send(&content, place);
            }
        }
        Does::Reveal(what) => tracer.print_credential(what),
        Does::Save(file) => tracer.write(
            Some(last).filter(|last| last.contains('.')).unwrap_or(file),
            WriteMode::Replace,
            "",
        ),
        Does::Rotate => tracer.emit(Effect::RotateCredential(format!(
            "replaces or revokes a key or password in {place} (`{command}`)"
        ))),
        Does::Publish => tracer.emit(Effect::Publish(command)),
        Does::Deploy => tracer.emit(Effect::Deploy(command)),
        Does::MakeTag => releases::tag_and_push(tracer, name, words),
        Does::TagWithoutGit => tag_here(tracer, None, None, TagKind::ByTool, Route::Unhooked),
        Does::TagAndPublish => {
            releases::tag_and_push(tracer, name, words);
            tracer.emit(Effect::Publish(command));
        }
        Does::TagWithoutGitAndPublish => {
            tag_here(tracer, None, None, TagKind::ByTool, Route::Unhooked);
            tracer.emit(Effect::Publish(command));
        }
        Does::Scaffold => fill_folder(tracer, "."),
        Does::Edit => note_edit(tracer),
        Does::System(change) => tracer.emit(Effect::System(change.to_owned())),
        Does::Wipe(change) => tracer.emit(Effect::Wipe(change.to_owned())),
        Does::Reconfigure(change) => tracer.emit(Effect::Reconfigure(change.to_owned())),
    }
}

/// Notes that a tool changes files here, without knowing which.
pub fn note_edit(tracer: &mut Tracer) {
    if let Some(repo) = tracer
        .locate(".")
        .and_then(|folder| tracer.machine.repo_at(&platform::paths::resolve(&folder)))
    {
        tracer.emit(Effect::Git {
            repo: repo.root.clone(),
            change: GitChange::Advance,
        });
    }
}
