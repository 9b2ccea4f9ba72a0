//! Words to arguments: braces, tildes, substitutions and splitting.

use std::rc::Rc;

use platform::paths;
use shell::{List, Part, Word};

use super::Shell;
use crate::holes::{Source, UNKNOWN, is_known};
use crate::state::{Limit, Player, Position, Switch};

const BRACE_BUDGET: usize = 1 << 20;
/// With one of these, a word may be a pattern. The last three are zsh's.
const WILDCARDS: [char; 8] = ['*', '?', '[', '(', '\\', '<', '^', '~'];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    Bare,
    Quoted,
}

/// What happens to the result of an expansion. In quotes, neither does.
#[derive(Clone, Copy, Default)]
pub(super) struct Treatment {
    pub is_split: bool,
    pub has_wildcards: bool,
}

#[derive(Default)]
pub(super) struct Field {
    pub text: String,
    /// The same text with its quoted wildcards escaped.
    pub pattern: String,
    pub has_wildcard: bool,
}

/// Collects the fields that a word splits into.
#[derive(Default)]
pub(super) struct Fields {
    done: Vec<Field>,
    current: Option<Field>,
    /// `None` in assignments and patterns, where a word stays whole.
    separators: Option<Rc<str>>,
}

impl Fields {
    pub(super) fn push(&mut self, text: &str, quoting: Quoting) {
        let field = self.current.get_or_insert_default();
        field.text.push_str(text);

        let has_wildcard = text.contains(WILDCARDS);
        if quoting == Quoting::Bare || !has_wildcard {
            field.pattern.push_str(text);
            field.has_wildcard |= has_wildcard;
            return;
        }
        for character in text.chars() {
            if WILDCARDS.contains(&character) {
                field.pattern.push('\\');
            }
            field.pattern.push(character);
        }
    }

    pub(super) fn stay_whole(&self) -> bool {
        self.separators.is_none()
    }

    pub(super) fn end(&mut self) {
        if self.separators.is_some() {
            self.done.extend(self.current.take());
        } else {
            self.push(" ", Quoting::Quoted);
        }
    }
}

impl Shell<'_, '_> {
    pub(super) fn separators(&mut self) -> Rc<str> {
        let set = self.tracer.variables.get("IFS");
        set.filter(|set| !set.is_empty() && is_known(set))
            .unwrap_or_else(|| " \t\n".into())
    }

    /// Adds the unquoted result of an expansion. One that is empty makes no field.
    pub(super) fn push_value(&mut self, value: &str, treatment: Treatment, fields: &mut Fields) {
        let quoting = if treatment.has_wildcards {
            Quoting::Bare
        } else {
            Quoting::Quoted
        };
        let separators = fields.separators.clone().filter(|_| treatment.is_split);
        let splits = |c: char| {
            separators
                .as_ref()
                .is_some_and(|set| c == '\0' || set.contains(c))
        };

        // One of several values becomes one of the words that they split into.
        if separators.is_some() && matches!(self.tracer.holes.sole(value), Some(Source::OneOf(_))) {
            let values = self.tracer.candidates(value);
            let words = values.iter().flat_map(|value| value.split(splits));
            let words: Vec<String> = words
                .flat_map(|word| self.tracer.glob_or_literal(word))
                .collect();
            if words != values {
                return fields.push(&self.tracer.one_of(words), quoting);
            }
        }

        for (index, piece) in value.split(splits).enumerate() {
            if index > 0 {
                fields.end();
            }
            if !piece.is_empty() {
                fields.push(piece, quoting);
            }
        }
    }

    /// Expands words into arguments.
    pub(super) fn fields(&mut self, words: &[Word]) -> Vec<String> {
        let mut arguments = Vec::with_capacity(words.len());
        for word in words {
            match word.as_slice() {
                [Part::Bare(text)]
                    if !text.contains(WILDCARDS)
                        && !text.contains('{')
                        && !text.starts_with('=') =>
                {
                    arguments.push(text.clone());
                }
                _ => {
                    for field in self.split(word) {
                        arguments.extend(self.matches_of(field));
                    }
                }
            }
        }
        arguments
    }

    /// For zsh's `noglob`.
    pub(super) fn fields_without_wildcards(&mut self, words: &[Word]) -> Vec<String> {
        let fields = words.iter().flat_map(|word| self.split(word));
        fields.map(|field| field.text).collect()
    }

    /// The fields of a word, before their wildcards are matched.
    pub(super) fn split(&mut self, word: &Word) -> Vec<Field> {
        if let Some(words) = self.distributed(word) {
            return self.deeper(|shell| words.iter().flat_map(|word| shell.split(word)).collect());
        }

        let mut fields = Fields {
            separators: Some(self.separators()),
            ..Fields::default()
        };
        let mut add = |shell: &mut Self, word: &Word| {
            shell.parts(word, Quoting::Bare, &mut fields);
            fields.end();
        };

        if !word
            .iter()
            .any(|part| matches!(part, Part::Bare(text) if text.contains('{')))
        {
            add(self, word);
        } else if let Some(words) = shell::expand_braces(word, BRACE_BUDGET) {
            for word in &words {
                add(self, word);
            }
        } else {
            self.tracer.give_up(Limit::TooMuchWork);
        }

        self.tracer
            .spend(fields.done.iter().map(|field| 8 + field.text.len()).sum());
        fields.done
    }

    fn whole(&mut self, word: &Word) -> Field {
        let mut fields = Fields::default();
        self.parts(word, Quoting::Bare, &mut fields);
        fields.current.unwrap_or_default()
    }

    /// Expands a word that is neither split nor matched against the disk.
    pub(super) fn text(&mut self, word: &Word) -> String {
        self.whole(word).text
    }

    /// Like [`Self::text`], with a backslash before each wildcard that is quoted.
    pub(super) fn pattern(&mut self, word: &Word) -> String {
        self.whole(word).pattern
    }

    pub(super) fn parts(&mut self, word: &Word, quoting: Quoting, fields: &mut Fields) {
        for (index, part) in word.iter().enumerate() {
            match part {
                Part::Bare(text) if index == 0 && quoting == Quoting::Bare => {
                    self.start_of_word(text, word, fields)
                }
                Part::Bare(text) => fields.push(text, quoting),
                Part::Quoted(text) => fields.push(text, Quoting::Quoted),
                Part::DoubleQuoted(parts) if parts.is_empty() => fields.push("", Quoting::Quoted),
                Part::DoubleQuoted(parts) => self.parts(parts, Quoting::Quoted, fields),
                Part::Parameter(parameter) => self.parameter(parameter, quoting, fields),
                Part::Substitution(list) => self.push_output(list, quoting, fields),
                Part::Process {
                    body,
                    output: false,
                } => {
                    let content = self.substitute(body);
                    fields.push(&self.tracer.anonymous_file(content), Quoting::Quoted);
                }
                Part::Process { body, output: true } => {
                    let here = [Rc::clone(&self.tracer.cwd)];
                    self.with_input(Some(UNKNOWN), |shell| {
                        shell.subshell(&here, |shell| shell.list(body, &here))
                    });
                    fields.push("/dev/stdout", Quoting::Quoted);
                }
                Part::Arithmetic(expression) => {
                    self.arithmetic(expression);
                    fields.push(UNKNOWN, Quoting::Quoted);
                }
                Part::Array(words) => fields.push(&self.fields(words).join(" "), Quoting::Quoted),
            }
        }
    }

    fn push_output(&mut self, list: &List, quoting: Quoting, fields: &mut Fields) {
        let output = self.substitute(list);
        let output = output.trim_end_matches('\n');
        if quoting == Quoting::Quoted {
            return fields.push(output, quoting);
        }

        let has_wildcards =
            output.contains(WILDCARDS) && (!self.is_zsh() || self.is_on(Switch::GlobValues));
        self.push_value(
            output,
            Treatment {
                is_split: true,
                has_wildcards,
            },
            fields,
        );
    }

    /// `~/path`, bash's `name=~/path`, and zsh's `=program`.
    fn start_of_word(&mut self, text: &str, word: &Word, fields: &mut Fields) {
        if let Some(program) = text.strip_prefix('=').filter(|name| shell::is_name(name))
            && self.is_zsh()
        {
            return fields.push(&format!("/usr/bin/{program}"), Quoting::Quoted);
        }

        let start = text
            .find("=~")
            .filter(|at| shell::is_name(&text[..*at]))
            .map_or(0, |at| at + 1);
        let after_tilde = text[start..].strip_prefix('~');
        let Some(after) = after_tilde.filter(|after| word.len() == 1 || after.contains('/')) else {
            return fields.push(text, Quoting::Bare);
        };

        let (user, rest) = after.split_at(after.find('/').unwrap_or(after.len()));
        let own_home = &self.tracer.machine.home;
        let home = match user {
            "" => self.tracer.variable("HOME"),
            "+" => self.tracer.variable("PWD"),
            "-" => self.tracer.variable("OLDPWD"),
            _ if user == paths::name(own_home) => own_home.to_string_lossy().into_owned(),
            _ if shell::is_name(user) => format!("/home/{user}"),
            _ => format!("~{user}"),
        };
        fields.push(&text[..start], Quoting::Bare);
        fields.push(&home, Quoting::Quoted);
        fields.push(rest, Quoting::Bare);
    }

    fn substitute(&mut self, list: &List) -> String {
        let here = [Rc::clone(&self.tracer.cwd)];
        let run = |shell: &mut Self| {
            // Bash does not hand `set -e` on to a substitution.
            shell
                .tracer
                .variables
                .turn(Switch::ExitOnError, Position::Off);
            shell.list(list, &here)
        };

        let start = self.tracer.position();
        let (_, output) = self.capture(|shell| shell.subshell(&here, run));
        self.tracer.ignore_failure_since(start);
        output
    }
}
