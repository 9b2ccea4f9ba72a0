//! Words to arguments: braces, tildes, substitutions, splitting and globs.

use std::rc::Rc;

use shell::{List, Part, Word};

use crate::Limit;
use crate::holes::{Source, UNKNOWN, is_known};
use crate::tracer::{Switch, Tracer};

const BRACE_BUDGET: usize = 1 << 20;

#[derive(Default)]
struct Field {
    text: String,
    /// The same text with its quoted wildcards escaped.
    pattern: String,
    has_wildcard: bool,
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
    pub(super) fn push(&mut self, text: &str, quoted: bool) {
        let field = self.current.get_or_insert_default();
        field.text.push_str(text);
        let has_wildcard = text.bytes().any(|byte| b"*?[(\\".contains(&byte));
        if quoted && has_wildcard {
            field.pattern.extend(
                text.chars()
                    .flat_map(|c| "*?[(\\".contains(c).then_some('\\').into_iter().chain([c])),
            );
        } else {
            field.pattern.push_str(text);
            field.has_wildcard |= has_wildcard;
        }
    }

    pub(super) fn end(&mut self) {
        if self.separators.is_some() {
            self.done.extend(self.current.take())
        } else {
            self.push(" ", true)
        }
    }
}

impl Tracer<'_> {
    pub(super) fn separators(&mut self) -> Rc<str> {
        self.variables
            .get("IFS")
            .filter(|set| !set.is_empty() && is_known(set))
            .unwrap_or_else(|| " \t\n".into())
    }

    /// Adds the result of an expansion, which is split unless it is quoted.
    pub(super) fn push_value(&mut self, value: &str, quoted: bool, fields: &mut Fields) {
        let Some(separators) = fields.separators.clone().filter(|_| !quoted) else {
            return fields.push(value, quoted);
        };
        let splits = |c: char| c == '\0' || separators.contains(c);
        // One of several values becomes one of the words that they split into.
        if matches!(self.holes.sole(value), Some(Source::OneOf(_))) {
            let values = self.candidates(value);
            let words = values.iter().flat_map(|value| value.split(splits));
            let words: Vec<String> = words.flat_map(|word| self.glob_or_literal(word)).collect();
            if words != values {
                return fields.push(&self.one_of(words), false);
            }
        }
        for (index, piece) in value.split(splits).enumerate() {
            if index > 0 {
                fields.end();
            }
            if !piece.is_empty() {
                fields.push(piece, false);
            }
        }
    }

    /// Expands words into arguments.
    pub(super) fn fields(&mut self, words: &[Word]) -> Vec<String> {
        let mut arguments = Vec::with_capacity(words.len());
        for word in words {
            match word.as_slice() {
                // zsh's way to say "everything else".
                [Part::Bare(text)] if text.starts_with('^') && self.is_on(Switch::ExtendedGlob) => {
                    arguments.extend(self.glob(&format!("!({})", &text[1..])))
                }
                [Part::Bare(text)] if !text.bytes().any(|byte| b"*?[({~".contains(&byte)) => {
                    arguments.push(text.clone())
                }
                _ if word
                    .iter()
                    .any(|part| matches!(part, Part::Bare(text) if text.contains('{'))) =>
                {
                    let Some(words) = shell::expand_braces(word, BRACE_BUDGET) else {
                        self.give_up(Limit::TooMuchWork);
                        break;
                    };
                    words
                        .iter()
                        .for_each(|word| self.split(word, &mut arguments));
                }
                _ => self.split(word, &mut arguments),
            }
        }
        arguments
    }

    fn split(&mut self, word: &Word, arguments: &mut Vec<String>) {
        let mut fields = Fields {
            separators: Some(self.separators()),
            ..Fields::default()
        };
        self.parts(word, false, &mut fields);
        fields.end();
        for field in fields.done {
            self.spend(8 + field.text.len());
            let matches = if field.has_wildcard && field.text != "[" {
                self.glob(&field.pattern)
            } else {
                Vec::new()
            };
            if matches.is_empty() {
                arguments.push(field.text)
            } else {
                arguments.extend(matches)
            }
        }
    }

    fn whole(&mut self, word: &Word) -> Field {
        let mut fields = Fields::default();
        self.parts(word, false, &mut fields);
        fields.current.unwrap_or_default()
    }

    /// Expands a word that is neither split nor globbed.
    pub(super) fn text(&mut self, word: &Word) -> String {
        self.whole(word).text
    }

    pub(super) fn pattern(&mut self, word: &Word) -> String {
        self.whole(word).pattern
    }

    pub(super) fn parts(&mut self, word: &Word, quoted: bool, fields: &mut Fields) {
        for (index, part) in word.iter().enumerate() {
            match part {
                Part::Bare(text) if index == 0 && !quoted => {
                    self.with_tilde(text, word.len() == 1, fields)
                }
                Part::Bare(text) => fields.push(text, quoted),
                Part::Quoted(text) => fields.push(text, true),
                Part::DoubleQuoted(parts) if parts.is_empty() => fields.push("", true),
                Part::DoubleQuoted(parts) => self.parts(parts, true, fields),
                Part::Parameter(parameter) => self.parameter(parameter, quoted, fields),
                Part::Substitution(list) => {
                    let output = self.substitute(list);
                    self.push_value(output.trim_end_matches('\n'), quoted, fields);
                }
                Part::Process {
                    body,
                    output: false,
                } => {
                    let content = self.substitute(body);
                    fields.push(&self.anonymous_file(content), true);
                }
                Part::Process { body, output: true } => {
                    let here = [Rc::clone(&self.cwd)];
                    self.with_input(Some(UNKNOWN), |tracer| {
                        tracer.subshell(&here, |tracer| tracer.list_from(body, &here))
                    });
                    fields.push("/dev/stdout", true);
                }
                Part::Arithmetic(expression) => {
                    self.arithmetic(expression);
                    fields.push(UNKNOWN, true);
                }
                Part::Array(words) => self
                    .fields(words)
                    .iter()
                    .for_each(|item| fields.push(&format!("{item}\0"), true)),
            }
        }
    }

    /// Bash also expands a tilde after the `=` of `name=~/path`.
    fn with_tilde(&mut self, text: &str, is_whole_word: bool, fields: &mut Fields) {
        let start = text
            .find("=~")
            .filter(|at| shell::is_name(&text[..*at]))
            .map_or(0, |at| at + 1);
        let Some(after) = text[start..]
            .strip_prefix('~')
            .filter(|after| is_whole_word || after.contains('/'))
        else {
            return fields.push(text, false);
        };
        let (user, rest) = after.split_at(after.find('/').unwrap_or(after.len()));
        let home = match user {
            "" => self.variable("HOME"),
            "+" => self.variable("PWD"),
            "-" => self.variable("OLDPWD"),
            _ if user == platform::paths::name(&self.machine.home) => {
                self.machine.home.to_string_lossy().into_owned()
            }
            _ if shell::is_name(user) && is_known(user) => format!("/home/{user}"),
            _ => format!("~{user}"),
        };
        fields.push(&text[..start], false);
        fields.push(&home, true);
        fields.push(rest, false);
    }

    fn substitute(&mut self, list: &List) -> String {
        let here = [Rc::clone(&self.cwd)];
        let run = |tracer: &mut Self| {
            // Bash does not hand `set -e` on to a substitution.
            tracer.variables.set(Switch::ExitOnError, "");
            tracer.list_from(list, &here)
        };
        let start = self.position();
        let output = self.capture(|tracer| tracer.subshell(&here, run)).1;
        self.ignore_failure_since(start);
        output
    }
}
