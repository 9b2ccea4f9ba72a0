//! Programs that run the rest of their command line.

use crate::args::{Args, among};
use crate::holes::{ENVIRONMENT, Source, UNKNOWN};
use crate::tracer::Tracer;

struct Wrapper {
    names: &'static str,
    /// Its options that take a value.
    valued: &'static str,
    /// The subcommands that run something, if it has subcommands.
    subcommands: &'static str,
    /// How many operands of its own come before the command.
    operands: usize,
}

const fn plain(names: &'static str, valued: &'static str, operands: usize) -> Wrapper {
    Wrapper { names, valued, subcommands: "", operands }
}

const fn with(
    subcommands: &'static str,
    names: &'static str,
    valued: &'static str,
    operands: usize,
) -> Wrapper {
    Wrapper { names, valued, subcommands, operands }
}

const WRAPPERS: &[Wrapper] = &[
    plain("sudo doas pkexec", "-u -g -h -p -C -D -R -T -U --user --group --chdir", 0),
    plain("su runuser", "-c -s -u -g --command --shell", 0),
    plain("command nohup setsid unbuffer caffeinate chronic busybox shx corepack xvfb-run sail", "", 0),
    plain("exec", "-a", 0),
    plain("time nice ionice stdbuf strace arch", "-n -c -f -o -e -i -p --format --adjustment", 0),
    plain("timeout gtimeout", "-s -k --signal --kill-after", 1),
    plain("flock taskset chrt repeat gosu", "-w -c", 1),
    plain("watch", "-n --interval", 0),
    plain("sshpass", "-p -f", 0),
    plain("script", "-c", 1),
    plain("rtk", "", 0),
    with("exec", "bundle asdf rbenv pyenv fnm composer", "--using", 0),
    with("run", "hatch rye pixi volta conda mamba micromamba", "-n -p -e --name --prefix --node", 0),
    with("exec", "direnv aws-vault", "", 1),
    with(
        "run",
        "doppler infisical op railway foreman honcho",
        "-p -c -e -s --project --config --env --env-file --service --environment --command",
        0,
    ),
];

pub fn is_wrapper(name: &str) -> bool {
    WRAPPERS.iter().any(|wrapper| among(name, wrapper.names))
}

pub fn run(tracer: &mut Tracer, name: &str, words: &[String]) {
    let Some(wrapper) = WRAPPERS.iter().find(|wrapper| among(name, wrapper.names)) else { return };
    let words = match words.split_first() {
        _ if wrapper.subcommands.is_empty() => words,
        Some((subcommand, rest)) if among(subcommand, wrapper.subcommands) => rest,
        _ => return super::tables::run(tracer, name, words),
    };
    let (options, rest) = Args::leading(words, wrapper.valued);
    let command = rest.get(wrapper.operands..).unwrap_or_default();
    let command = command.strip_prefix(&["--".to_owned()]).unwrap_or(command);
    let text_option = if among(name, "su runuser flock script") { "-c --command" } else { "--command" };
    let text = if among(name, "su runuser flock script doppler") {
        Args::parse(words, text_option).value(text_option)
    } else {
        None
    };
    // These exist to hand the command a set of secrets.
    if among(name, "doppler infisical op railway aws-vault") {
        let secret = tracer.hole(Source::Credential(format!("the secrets from {name}")));
        tracer.variables.set_exported("secrets", &secret);
    }
    match (name, text) {
        (_, Some(text)) => tracer.run_text(text),
        ("command", _) if options.has("-v -V") => tracer.exec_as("which", command),
        ("sudo", _) if options.has("-l -v -K") => {}
        ("sudo", _) if options.has("-s -i") && command.is_empty() => tracer.exec_words(&["sh"]),
        ("watch", _) => tracer.run_text(&command.join(" ")),
        ("rtk", _) if command.first().is_some_and(|first| first == "read") => {
            tracer.exec_as("cat", &command[1..])
        }
        ("rtk", _) if command.first().is_some_and(|first| among(first, "proxy err test summary")) => {
            tracer.exec(&command[1..])
        }
        _ => tracer.in_folder(options.value("-D --chdir"), |tracer| with_assignments(tracer, command)),
    }
}

fn with_assignments(tracer: &mut Tracer, mut command: &[String]) {
    while let Some(word) = command.first() {
        match (word.split_once('=').filter(|(name, _)| shell::is_name(name)), tracer.holes.sole(word)) {
            (Some((name, value)), _) => tracer.variables.set_exported(name, value),
            (None, Some(Source::Content(_))) => tracer.load_secrets_in(word),
            _ => break,
        }
        command = &command[1..];
    }
    tracer.exec(command);
}

pub fn env(tracer: &mut Tracer, _: &str, words: &[String]) {
    let words = words.strip_prefix(&["-".to_owned()]).unwrap_or(words);
    let (options, command) = Args::leading(words, "-u -C -S -P --unset --chdir --split-string");
    tracer.in_folder(options.value("-C --chdir"), |tracer| match options.value("-S --split-string") {
        Some(text) => tracer.run_text(&format!("{text} {}", super::quoted(command))),
        None if command.iter().all(|word| word.contains('=')) && !options.has("-i") => {
            tracer.print(ENVIRONMENT)
        }
        None => {
            options.values("-u --unset").iter().for_each(|name| tracer.variables.unset(name));
            with_assignments(tracer, command);
        }
    });
}

/// Tools that load an environment file and then run a command.
pub fn dotenv(tracer: &mut Tracer, _: &str, words: &[String]) {
    let valued = "-e -f -c -v -p --file --env-file";
    let (before, rest) = Args::leading(words, valued);
    let (after, command) = Args::leading(rest.strip_prefix(&["run".to_owned()]).unwrap_or(rest), valued);
    let file = tracer.absolute(
        after.value("-e -f --file --env-file").or(before.value("-e -f --file --env-file")).unwrap_or(".env"),
    );
    let content = tracer.hole(Source::Content(crate::FileSet::file(file)));
    if before.has("-p") || command.first().is_some_and(|first| among(first, "list get")) {
        return tracer.print(&content);
    }
    tracer.isolated(|tracer| {
        tracer.load_secrets_in(&content);
        tracer.exec(command);
    });
}

pub fn xargs(tracer: &mut Tracer, name: &str, words: &[String]) {
    let (options, command) = Args::leading(
        words,
        "-I -J -n -L -P -s -d -a -E -j --max-args --max-procs --delimiter --arg-file --jobs",
    );
    let (command, listed) =
        command.split_at(command.iter().position(|word| word == ":::").unwrap_or(command.len()));
    let input = match options.value("-a --arg-file") {
        _ if !listed.is_empty() => listed[1..].join("\n"),
        Some(file) => tracer.read(file),
        None => tracer.stdin.as_deref().unwrap_or(UNKNOWN).to_owned(),
    };
    let input = tracer.filled_in(&input);
    let is_implied =
        options.has("-i --replace") || (name == "parallel" && command.iter().any(|word| word.contains("{}")));
    let placeholder =
        options.value("-I -J --replace").or(is_implied.then_some("{}")).filter(|text| !text.is_empty());
    let whole_lines = placeholder.is_some() || options.has("-0 -d --null");
    let items = input
        .split(|c: char| c == '\n' || c == '\0' || (!whole_lines && c.is_whitespace()))
        .filter(|item| !item.is_empty());
    let items: Vec<String> = items.map(str::to_owned).collect();
    tracer.with_input(None, |tracer| match placeholder {
        _ if command.is_empty() => tracer.exec_as("echo", &items),
        Some(placeholder) => {
            for item in &items {
                tracer.exec(
                    &command.iter().map(|word| word.replace(placeholder, item)).collect::<Vec<String>>(),
                );
            }
        }
        None => tracer.exec(&[command, &items].concat()),
    });
}
