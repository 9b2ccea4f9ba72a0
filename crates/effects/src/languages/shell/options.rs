//! `set`, `shopt`, and zsh's `setopt` and `emulate`.

use shell::Args;

use super::Shell;
use crate::holes::ENVIRONMENT;
use crate::state::{Key, Position, Switch};

/// Each option that matters, by its names in both shells, in lower case and without underscores.
const NAMES: [(&str, Switch); 13] = [
    ("errexit", Switch::ExitOnError),
    ("allexport", Switch::ExportAll),
    ("xtrace", Switch::Trace),
    ("pipefail", Switch::Pipefail),
    ("dotglob", Switch::DotGlob),
    ("globdots", Switch::DotGlob),
    ("nullglob", Switch::NullGlob),
    ("cshnullglob", Switch::NullGlob),
    ("extendedglob", Switch::ExtendedGlob),
    ("lastpipe", Switch::LastPipe),
    ("shwordsplit", Switch::WordSplit),
    ("globsubst", Switch::GlobValues),
    ("ksharrays", Switch::ZeroBasedArrays),
];
const LETTERS: [(char, Switch); 3] = [
    ('e', Switch::ExitOnError),
    ('a', Switch::ExportAll),
    ('x', Switch::Trace),
];
/// What zsh turns on to read commands as another shell does.
const LIKE_SH: [Switch; 3] = [
    Switch::WordSplit,
    Switch::GlobValues,
    Switch::ZeroBasedArrays,
];

/// The option of this name, if it is one that matters.
pub fn switch_named(name: &str) -> Option<Switch> {
    let plain = name.replace('_', "").to_ascii_lowercase();
    NAMES
        .iter()
        .find(|(own, _)| *own == plain)
        .map(|(_, switch)| *switch)
}

impl Shell<'_, '_> {
    /// `set`
    pub(super) fn set_options(&mut self, words: &[String]) {
        if words.is_empty() {
            self.tracer.print(ENVIRONMENT);
        }

        let mut rest = words;
        while let [word, after @ ..] = rest {
            if word == "--" || !word.starts_with(['-', '+']) {
                let arguments = if word == "--" { after } else { rest };
                return self
                    .tracer
                    .variables
                    .set_value(Key::Arguments, arguments.to_vec().into());
            }
            if let ("-A", [name, items @ ..]) = (word.as_str(), after) {
                return self.tracer.variables.set_value(name, items.to_vec().into());
            }

            rest = after;
            let position = Position::from(word.starts_with('-'));
            for (letter, switch) in LETTERS {
                if word.contains(letter) {
                    self.tracer.variables.turn(switch, position);
                }
            }
            if word.ends_with('o')
                && let Some(name) = rest.split_off_first()
            {
                self.turn_named(name, position);
            }
        }
    }

    /// `shopt`, `setopt` and `unsetopt`.
    pub(super) fn named_options(&mut self, builtin: &str, words: &[String]) {
        let args = Args::parse(words, "");
        let position = match builtin {
            "shopt" if !args.has("-s -u") => return,
            "shopt" => Position::from(args.has("-s")),
            _ => Position::from(builtin == "setopt"),
        };
        for name in args.operands {
            self.turn_named(name, position);
        }
    }

    pub(super) fn emulate(&mut self, words: &[String]) {
        let args = Args::parse(words, "-c -o");
        let Some(mode) = args.operands.first() else {
            return;
        };

        for switch in LIKE_SH {
            if args.has("-L") && !self.running_functions.is_empty() {
                self.locals.push(self.tracer.variables.save(switch));
            }
            self.tracer
                .variables
                .turn(switch, Position::from(*mode != "zsh"));
        }
        for name in args.values("-o") {
            self.turn_named(name, Position::On);
        }
        if let Some(text) = args.value("-c") {
            self.eval(text);
        }
    }

    /// In zsh, `no` before a name turns it around.
    fn turn_named(&mut self, name: &str, position: Position) {
        let negated = name
            .get(..2)
            .filter(|start| start.eq_ignore_ascii_case("no"));
        if let Some(switch) = switch_named(name) {
            self.tracer.variables.turn(switch, position);
        } else if let Some(switch) = negated.and_then(|_| switch_named(&name[2..])) {
            self.tracer
                .variables
                .turn(switch, Position::from(position == Position::Off));
        }
    }
}
