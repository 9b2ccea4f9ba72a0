//! Talking to the person at the terminal.

use std::io::{self, IsTerminal, Write};

use anyhow::{Result, ensure};
use model::wording::printable;
use serde::Serialize;

/// Like `println!`, but no text can drive the terminal.
macro_rules! say {
    ($($part:tt)*) => { println!("{}", model::wording::printable(&format!($($part)*))) };
}
pub(crate) use say;

pub fn print_json(value: &impl Serialize) -> Result<()> {
    let mut output = io::BufWriter::new(io::stdout().lock());
    serde_json::to_writer_pretty(&mut output, value)?;
    writeln!(output)?;
    Ok(output.flush()?)
}

/// `None` at the end of input.
pub fn read_answer(prompt: &str) -> Result<Option<String>> {
    print!("{} ", printable(prompt));
    io::stdout().flush()?;
    Ok(io::stdin()
        .lines()
        .next()
        .transpose()?
        .map(|line| line.trim().to_owned()))
}

/// Whether the person says yes. Fails if there is no terminal to ask in.
pub fn confirm(question: &str) -> Result<bool> {
    ensure!(
        io::stdin().is_terminal(),
        "Nothing was changed, since there is no terminal to ask in. Add --yes to go ahead."
    );

    let answer = read_answer(&format!("{question} [y/N]"))?;
    let is_yes =
        answer.is_some_and(|answer| ["y", "yes"].contains(&answer.to_lowercase().as_str()));
    if !is_yes {
        say!("Nothing was changed.");
    }
    Ok(is_yes)
}

/// "1 file", "2 files"
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
