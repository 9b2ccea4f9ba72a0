//! Subcommands that print files' content.

use shell::Args;

use super::Git;
use crate::holes::derived;

impl Git<'_, '_> {
    /// Only files that are named like secrets are noted, so that an ordinary `git diff` needs no look at the
    /// disk.
    pub(super) fn show(&mut self, name: &str, words: &[String]) {
        let valued = match name {
            "grep" => "-e -f -m -A -B -C",
            "blame" => "-L -S",
            "cat-file" => "",
            _ => "-S -G -n -L --grep --format --author",
        };
        let args = Args::parse(words, valued);
        if name == "grep" && args.has("--no-index --no-exclude-standard") {
            let arguments = [&["-r".to_owned()], words].concat();
            return self.tracer.exec_as("grep", &arguments);
        }

        for operand in shown_operands(name, &args) {
            let file = operand.split_once(':').map_or(operand, |(_, path)| path);
            let is_magic = [":!", ":^", ":("]
                .iter()
                .any(|magic| operand.starts_with(magic));
            let path = self.tracer.absolute(file);

            if args.has("--no-index") || (!is_magic && self.tracer.machine.is_named_secret(&path)) {
                let content = self.tracer.read(file);
                self.tracer.print(&derived(&content));
            }
        }
    }
}

/// The operands whose content is printed, if they are files.
fn shown_operands<'a>(name: &str, args: &Args<'a>) -> Vec<&'a str> {
    let starts_with_pattern = name == "grep" && !args.has("-e -f");
    let mut operands = args
        .operands_from(usize::from(starts_with_pattern))
        .to_vec();

    let brief = match name {
        "grep" => {
            "-l -L -q -c --name-only --quiet --count --files-with-matches --files-without-match"
        }
        "blame" => "",
        "cat-file" => "-e -s -t",
        _ => "-s -q --quiet --no-patch --stat --numstat --shortstat --name-only --name-status",
    };
    if !args.has("-p -u --patch") && (name == "log" || args.has(brief)) {
        // No option shortens `git show COMMIT:FILE`.
        operands.retain(|operand| name == "show" && operand.contains(':'));
    }

    if name == "log" {
        let ranges = args.values("-L").into_iter();
        operands.extend(ranges.filter_map(|range| range.rsplit(':').next()));
    }
    operands
}
