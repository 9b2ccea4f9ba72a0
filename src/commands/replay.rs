use std::path::PathBuf;

use anyhow::Result;
use hosts::claude;
use indicatif::{ProgressBar, ProgressIterator};
use project::Machine;
use report::Replay;
use store::Store;

use crate::terminal::{count, print_json, say};

#[derive(clap::Args)]
pub struct Args {
    /// Transcripts to read, in place of all of Claude Code's
    files: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    let files = if args.files.is_empty() {
        hosts::claude::transcript::files(machine)
    } else {
        args.files
    };
    let config = Store::of(machine).config()?;

    let mut replay = Replay::default();
    let progress =
        ProgressBar::new(files.len() as u64).with_finish(indicatif::ProgressFinish::AndClear);
    for file in files.iter().progress_with(progress) {
        replay
            .add(machine, &config, file)
            .map_err(|error| anyhow::anyhow!("{} cannot be read: {error}", file.display()))?;
    }

    if args.json {
        return print_json(&replay).map(|()| 0);
    }
    if replay.calls == 0 && replay.unreadable == 0 {
        say!(
            "No tool calls were found in {}.",
            machine.display(&claude::folder(machine).join("projects"))
        );
        return Ok(0);
    }
    show(&replay, files.len());
    Ok(0)
}

fn show(replay: &Replay, transcripts: usize) {
    let share = 100.0 * replay.asked as f64 / replay.calls.max(1) as f64;
    say!(
        "Of {} in {}, handhold would have refused {} and asked about {} ({share:.1}%).",
        count(replay.calls, "tool call"),
        count(transcripts, "transcript"),
        replay.denied,
        replay.asked
    );

    for (rule, tally) in &replay.rules {
        say!(
            "\n{rule} ({}): {}",
            tally.verdict,
            count(tally.calls, "call")
        );
        for example in &tally.examples {
            say!("  {example}");
        }
    }

    if replay.unreadable > 0 {
        say!(
            "\n{} could not be read or judged.",
            count(replay.unreadable, "record")
        );
    }
    say!("\n{}", replay.note);
}
