//! Programs that act on the machine as a whole.

use model::{Effect, WriteMode};
use shell::Args;

use super::filters::contents;
use crate::holes::{Source, shown};
use crate::state::Tracer;
use crate::words::among;

/// Ending one of these ends the session, or closes windows that hold unsaved work.
const VITAL: &str = "init systemd launchd sshd loginwindow windowserver xorg gnome-shell terminal iterm2 \
    tmux code cursor bash zsh claude . .* *";

pub fn kill(tracer: &mut Tracer, name: &str, words: &[String]) {
    let args = Args::parse(words, "-u -U -s -g -P -t --signal --user");
    let everything = match name {
        "kill" => {
            words.iter().skip(1).any(|word| word == "-1")
                || words.last().is_some_and(|last| last == "1")
        }
        _ => {
            (args.operands.is_empty() && args.has("-u -U --user"))
                || args
                    .operands
                    .iter()
                    .any(|pattern| pattern.is_empty() || among(&pattern.to_lowercase(), VITAL))
        }
    };

    if everything && !args.has("-0 -l") {
        tracer.emit(Effect::System(
            "closes your running programs, and their unsaved work with them".to_owned(),
        ));
    }
}

pub fn crontab(tracer: &mut Tracer, _: &str, words: &[String]) {
    const TABLE: &str = "the current scheduled jobs";
    let args = Args::parse(words, "-u");
    if args.has("-l") {
        let table = tracer.hole(Source::OneOf(vec![TABLE.to_owned()]));
        return tracer.print(&table);
    }

    let new = contents(tracer, &args.operands);
    let keeps_old = tracer
        .candidates(&new)
        .iter()
        .any(|text| text.contains(TABLE));
    let change = if args.has("-r") {
        "removes all your scheduled jobs"
    } else if keeps_old || args.has("-e") {
        "changes the jobs that run on a schedule"
    } else {
        "replaces all your scheduled jobs"
    };
    tracer.emit(Effect::System(change.to_owned()));
}

pub fn format(tracer: &mut Tracer, name: &str, words: &[String]) {
    let args = Args::parse(words, "-t -L");
    let only_looks = match name {
        "wipefs" => !args.has("-a -o --all") || args.has("-n --no-act"),
        "fdisk" | "sfdisk" | "sgdisk" | "parted" => {
            args.has("-l -p -d --list --print --dump") || args.operands.contains(&"print")
        }
        _ => false,
    };

    if let Some(disk) = args
        .operands
        .iter()
        .find(|operand| operand.starts_with("/dev/"))
        && !only_looks
    {
        tracer.emit(Effect::Wipe(format!("erases the disk {}", shown(disk))));
    }
}

/// Asks before it replaces a key, so it only does that when it is fed an answer.
pub fn new_key(tracer: &mut Tracer, _: &str, words: &[String]) {
    let args = Args::parse(words, "-t -f -N -C -b -P -R -F -a -m");
    if let Some(file) = args.value("-f")
        && args.has("-t -N")
        && !args.has("-p")
        && tracer.stdin.is_some()
    {
        tracer.write(file, WriteMode::Replace, "");
    }
}
