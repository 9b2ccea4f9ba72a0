//! Subcommands that print files' content.

use super::Git;
use crate::args::Args;

impl Git<'_, '_> {
    pub(super) fn show(&mut self, name: &str, words: &[String]) {
        let (valued, brief) = match name {
            "grep" => (
                "-e -f -m -A -B -C",
                "-l -L -q -c --name-only --quiet --count --files-with-matches --files-without-match",
            ),
            "blame" => ("-L -S", ""),
            "cat-file" => ("", "-e -s -t"),
            _ => (
                "-S -G -n -L --grep --format --author",
                "-s -q --quiet --no-patch --stat --numstat --shortstat --name-only --name-status",
            ),
        };
        let args = Args::parse(words, valued);
        if name == "grep" && args.has("--no-index --no-exclude-standard") {
            return self
                .tracer
                .exec_as("grep", &[&["-r".to_owned()], words].concat());
        }
        let mut operands = args
            .operands_from(usize::from(name == "grep" && !args.has("-e -f")))
            .to_vec();
        if !args.has("-p -u --patch") && (name == "log" || args.has(brief)) {
            // No option shortens `git show COMMIT:FILE`.
            operands.retain(|operand| name == "show" && operand.contains(':'));
        }
        if name == "log" {
            operands.extend(
                args.values("-L")
                    .into_iter()
                    .filter_map(|range| range.rsplit(':').next()),
            );
        }
        for operand in operands {
            let file = operand.split_once(':').map_or(operand, |(_, path)| path);
            let is_magic = [":!", ":^", ":("]
                .iter()
                .any(|magic| operand.starts_with(magic));
            if args.has("--no-index")
                || (!is_magic
                    && self
                        .tracer
                        .machine
                        .is_named_secret(&self.tracer.absolute(file)))
            {
                let content = self.tracer.read(file);
                self.tracer.print(&crate::holes::derived(&content));
            }
        }
    }
}
