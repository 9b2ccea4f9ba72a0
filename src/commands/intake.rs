use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use hosts::registration::{Entry, Kind, Syntax};
use intake::{Intake, Question};
use platform::{files, text};
use project::{Machine, addendum};
use serde_json::json;
use setup::install::json::Document;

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
    let (scope, open) = (intake.scope(), intake.open_questions());
    if args.json {
        print_json(
            &json!({"detected": intake.detected, "answers": intake.answers, "open": open, "proposed": scope, "deny_rules": intake.deny_rules(), "written": is_written.then_some(&file)}),
        )?;
        return Ok(0);
    }
    for question in open.iter().filter(|_| !is_written) {
        say!(
            "Open: {} ({}={})",
            question.text,
            question.id,
            if question.choices.is_empty() {
                "text".to_owned()
            } else {
                question
                    .choices
                    .iter()
                    .map(|choice| choice.key)
                    .collect::<Vec<&str>>()
                    .join("|")
            }
        );
    }
    say!(
        "Security level {}: {}. Threat modelling: {}.",
        scope.level,
        scope.why,
        scope.methods.join(", ")
    );
    match is_written {
        true => say!("Recorded in {}.", machine.display(&file)),
        false => say!(
            "Nothing was written. Answer with --answer ID=ANSWER and add --write, or run this in a terminal to be asked."
        ),
    }
    for rule in intake.deny_rules().iter().filter(|_| is_written) {
        say!("Agents are now denied {rule}, in .claude/settings.json.");
        let program = rule
            .strip_prefix("Bash(")
            .and_then(|command| command.split([' ', '*']).next());
        if let Some(word) = program.filter(|word| {
            !word.contains('/')
                && machine
                    .environment()
                    .installed(word, &machine.guard_dir())
                    .is_none()
        }) {
            say!(
                "But no program here is called \"{word}\". That rule only works if it is a command as it would be typed."
            );
        }
    }
    Ok(0)
}

fn target(machine: &Machine) -> PathBuf {
    machine
        .addendum()
        .map(|addendum| addendum.file)
        .filter(|file| file.starts_with(machine.project()))
        .unwrap_or_else(|| {
            machine
                .project()
                .join(hosts::DEFAULT.files().instructions[0])
        })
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
        "\nThe proposed security level is {} of 3: {}.\nA higher level means more checks before anything ships.",
        scope.level,
        scope.why
    );
    let chosen = read_answer("Press Enter to accept it, or type 1, 2 or 3:")?
        .and_then(|answer| answer.parse().ok());
    intake.chosen_level = chosen
        .filter(|level| (1..=3).contains(level))
        .or(intake.chosen_level);
    Ok(read_answer(&format!("Record this in {file}? [Y/n]"))?
        .is_some_and(|answer| !answer.to_lowercase().starts_with('n')))
}

fn ask(intake: &Intake, question: &Question) -> Result<Option<String>> {
    say!("\n{}", question.text);
    question
        .choices
        .iter()
        .zip(1..)
        .for_each(|(choice, number): (_, u8)| say!("  {number}. {}", choice.words));
    read_answer(
        &intake
            .answers
            .get(question.id)
            .map_or(">".to_owned(), |answer| format!("[{answer}] >")),
    )
}

fn write(machine: &Machine, intake: &Intake, file: &std::path::Path) -> Result<()> {
    ensure!(
        machine.project() != machine.real_home(),
        "This is your home folder. Run the intake inside a project."
    );
    let read = |file: &std::path::Path| {
        text::read_exact(file).with_context(|| format!("{} cannot be read", file.display()))
    };
    let document = intake.written_into(
        &read(file)?.unwrap_or_default(),
        jiff::ZonedDateTime::now().date(),
    );
    let settings_file = machine.project().join(".claude/settings.json");
    let rules: Vec<Entry> = intake
        .deny_rules()
        .into_iter()
        .map(|rule| Entry::new(Kind::Rule, &["permissions", "deny"], rule))
        .collect();
    if !rules.is_empty() {
        let settings = Document::parse(
            &settings_file,
            &read(&settings_file)?.unwrap_or_else(|| "{}\n".to_owned()),
            Syntax::Strict,
        )?;
        rules
            .iter()
            .filter(|rule| !rule.is_in(&settings.value()))
            .try_for_each(|rule| settings.add(rule, None))?;
        files::replace(&settings_file, settings.text().as_bytes(), 0o644)?;
    }
    Ok(files::replace(file, document.as_bytes(), 0o644)?)
}
