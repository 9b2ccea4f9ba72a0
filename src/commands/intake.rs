use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hosts::claude::project_rules;
use hosts::registration::Entry;
use intake::{Intake, Question};
use platform::{files, text};
use project::{Machine, addendum};
use serde_json::json;

use crate::terminal::{print_json, read_answer, say};

#[derive(clap::Args)]
pub struct Args {
    /// Answer a question without being asked; may be repeated
    #[arg(long = "answer", value_name = "ID=ANSWER")]
    answers: Vec<String>,
    /// Use this ASVS level in place of the derived one
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=3))]
    level: Option<u8>,
    /// Record the result in the project's CLAUDE.md
    #[arg(long)]
    write: bool,
    /// Print what was found, the open questions and the proposed level as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    let file = target(machine);
    let mut intake = Intake::begin(machine, addendum::Addendum::read(&file).as_ref());
    intake.chosen_level = args.level;
    for pair in &args.answers {
        let (id, answer) = pair
            .split_once('=')
            .context("--answer takes the form ID=ANSWER")?;
        intake.answer(id, answer)?;
    }

    let is_interview =
        io::stdin().is_terminal() && !args.json && !args.write && args.answers.is_empty();
    if !args.json && !intake.detected.summary().is_empty() {
        say!("Found in this project: {}.", intake.detected.summary());
    }
    if is_interview && !interview(&mut intake, &machine.display(&file))? {
        return Ok(1);
    }

    let is_written = args.write || is_interview;
    if is_written {
        write(machine, &intake, &file)?;
    }

    if args.json {
        print_json(&json!({
            "detected": intake.detected,
            "answers": intake.answers,
            "open": intake.open_questions(),
            "proposed": intake.scope(),
            "deny_rules": deny_rules(&intake),
            "written": is_written.then_some(&file),
        }))?;
    } else if is_written {
        show_scope(&intake);
        say!("Recorded in {}.", machine.display(&file));
        show_deny_rules(machine, &intake);
    } else {
        show_open_questions(&intake);
        show_scope(&intake);
        say!(
            "Nothing was written. Answer with --answer ID=ANSWER and add --write, or run this in a \
             terminal to be asked."
        );
    }
    Ok(0)
}

fn deny_rules(intake: &Intake) -> Vec<String> {
    let commands = intake.destructive_commands();
    commands.into_iter().map(project_rules::rule_for).collect()
}

fn show_open_questions(intake: &Intake) {
    for question in intake.open_questions() {
        let form = if question.choices.is_empty() {
            "text".to_owned()
        } else {
            question.keys().join("|")
        };
        say!("Open: {} ({}={form})", question.text, question.id);
    }
}

fn show_scope(intake: &Intake) {
    let scope = intake.scope();
    say!(
        "Security level {}: {}. Threat modelling: {}.",
        scope.level,
        scope.why,
        scope.methods.join(", ")
    );
}

fn show_deny_rules(machine: &Machine, intake: &Intake) {
    let environment = machine.environment();
    for rule in deny_rules(intake) {
        say!("Agents are now denied {rule}, in {}.", project_rules::FILE);
        if let Some(word) = project_rules::program_of(&rule)
            && !word.contains('/')
            && environment.installed(word, &machine.guard_dir()).is_none()
        {
            say!(
                "But no program here is called \"{word}\". That rule only works if it is a command as \
                 it would be typed."
            );
        }
    }
}

/// The project's file that holds the addendum, or else the one that will.
fn target(machine: &Machine) -> PathBuf {
    match machine.addendum() {
        Some(addendum) if addendum.file.starts_with(machine.project()) => addendum.file,
        _ => machine
            .project()
            .join(hosts::DEFAULT.files().instructions[0]),
    }
}

/// Returns whether the person wants the result recorded.
fn interview(intake: &mut Intake, file: &str) -> Result<bool> {
    say!("Press Enter to keep an answer, or to leave a question open.");
    for question in &intake::QUESTIONS {
        while intake
            .questions()
            .any(|applying| applying.id == question.id)
        {
            let Some(answer) = ask(intake, question)?.filter(|answer| !answer.is_empty()) else {
                break;
            };
            match intake.answer(question.id, &answer) {
                Ok(()) => break,
                Err(_) => say!("Type one of the numbers."),
            }
        }
    }

    let scope = intake.scope();
    say!(
        "\nThe proposed security level is {} of 3: {}.\nA higher level means more checks before \
         anything ships.",
        scope.level,
        scope.why
    );
    if let Some(answer) = read_answer("Press Enter to accept it, or type 1, 2 or 3:")?
        && let Ok(level @ 1..=3) = answer.parse()
    {
        intake.chosen_level = Some(level);
    }

    let answer = read_answer(&format!("Record this in {file}? [Y/n]"))?;
    Ok(answer.is_some_and(|answer| !answer.to_lowercase().starts_with('n')))
}

fn ask(intake: &Intake, question: &Question) -> Result<Option<String>> {
    say!("\n{}", question.text);
    for (at, choice) in question.choices.iter().enumerate() {
        say!("  {}. {}", at + 1, choice.words);
    }

    match intake.answers.get(question.id) {
        Some(answer) => read_answer(&format!("[{answer}] >")),
        None => read_answer(">"),
    }
}

fn write(machine: &Machine, intake: &Intake, file: &Path) -> Result<()> {
    ensure!(
        machine.project() != machine.real_home(),
        "This is your home folder. Run the intake inside a project."
    );

    let old =
        text::read_exact(file).with_context(|| format!("{} cannot be read", file.display()))?;
    let document = intake.written_into(&old.unwrap_or_default(), jiff::ZonedDateTime::now().date());

    let rules: Vec<Entry> = deny_rules(intake)
        .iter()
        .map(|rule| project_rules::denying(rule))
        .collect();
    let settings = project_rules::file(machine.project());
    setup::install::add_entries(&settings, &rules, project_rules::SYNTAX)?;

    Ok(files::replace(file, document.as_bytes(), 0o644)?)
}
