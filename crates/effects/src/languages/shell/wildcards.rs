//! Patterns in arguments. zsh's groups, exclusions and qualifiers are brought to the form that bash has.

use platform::paths::text_matches;

use super::Shell;
use super::expand::Field;
use super::zsh_flags::modified;
use crate::holes::is_known;
use crate::state::{Limit, Player, Position, Switch};

/// More alternatives than this in one pattern are refused.
const MOST_ALTERNATIVES: usize = 256;

impl Shell<'_, '_> {
    /// What a field becomes. A pattern that matches nothing stays as it is written, since a program that is
    /// not followed may make such files first.
    pub(super) fn matches_of(&mut self, field: Field) -> Vec<String> {
        let pattern = &field.pattern;
        let is_extended = pattern.contains(['^', '~']) && self.is_on(Switch::ExtendedGlob);
        let is_pattern = is_extended || pattern.contains(['*', '?', '[', '(', '<']);
        if !field.has_wildcard || !is_pattern || field.text == "[" {
            return vec![field.text];
        }
        if !is_known(pattern) {
            return vec![split_qualifiers(&field.text).0.to_owned()];
        }

        // Bash would refuse most of these forms, so they are read in the same way whichever shell it is.
        let (pattern, qualifiers) = split_qualifiers(pattern);
        let matches = self.isolated(|shell| {
            if qualifiers.contains('D') {
                shell.tracer.variables.turn(Switch::DotGlob, Position::On);
            }
            if is_extended {
                shell.extended_matches(pattern)
            } else {
                shell.plain_matches(pattern)
            }
        });
        let matches = self.qualified(matches, qualifiers);

        let may_vanish = qualifiers.contains('N') || self.is_on(Switch::NullGlob);
        if matches.is_empty() && !may_vanish {
            vec![field.text]
        } else {
            matches
        }
    }

    /// With `^name` for all but that name, and `pattern~other` for all but what `other` matches.
    fn extended_matches(&mut self, pattern: &str) -> Vec<String> {
        let mut pieces = pattern.split('~');
        let negated = |part: &str| match part
            .split_once('^')
            .filter(|(before, _)| !before.ends_with(['[', '\\']))
        {
            Some((before, rest)) => format!(
                "{before}!({})",
                rest.strip_prefix('(')
                    .and_then(|rest| rest.strip_suffix(')'))
                    .unwrap_or(rest)
            ),
            None => part.to_owned(),
        };
        let wanted: Vec<String> = pieces
            .next()
            .unwrap_or(pattern)
            .split('/')
            .map(negated)
            .collect();
        let excluded: Vec<String> = pieces.flat_map(|piece| self.alternatives(piece)).collect();

        let mut matches = self.plain_matches(&wanted.join("/"));
        matches.retain(|path| !excluded.iter().any(|pattern| text_matches(pattern, path)));
        matches
    }

    fn plain_matches(&mut self, pattern: &str) -> Vec<String> {
        let alternatives = self.alternatives(&without_number_ranges(pattern));
        let mut matches: Vec<String> = alternatives
            .iter()
            .flat_map(|pattern| self.tracer.glob(pattern))
            .collect();
        if alternatives.len() > 1 {
            matches.sort();
            matches.dedup();
        }
        matches
    }

    /// One pattern for each choice in groups such as `(dist|build)`.
    fn alternatives(&mut self, pattern: &str) -> Vec<String> {
        let (mut done, mut pending) = (Vec::new(), vec![pattern.to_owned()]);
        while let Some(pattern) = pending.pop() {
            if done.len() + pending.len() > MOST_ALTERNATIVES || !self.tracer.spend(pattern.len()) {
                self.tracer.give_up(Limit::TooMuchWork);
                break;
            }
            match plain_group(&pattern) {
                Some((before, choices, after)) => {
                    pending.extend(
                        choices
                            .split('|')
                            .map(|choice| format!("{before}{choice}{after}")),
                    );
                }
                None => done.push(pattern),
            }
        }
        done
    }

    /// Applies the qualifiers that choose by kind, and modifiers such as `:t`. Others only narrow the match,
    /// so leaving them out errs wide.
    fn qualified(&mut self, mut matches: Vec<String>, qualifiers: &str) -> Vec<String> {
        let (tests, modifiers) = qualifiers.split_once(':').unwrap_or((qualifiers, ""));
        let kinds = tests.replace(['N', 'D'], "");
        let wants_folder = match kinds.as_str() {
            _ if kinds.contains(',') => None,
            "^/" => Some(false),
            "^." => Some(true),
            _ if kinds.starts_with('.') => Some(false),
            _ => kinds.starts_with('/').then_some(true),
        };
        if wants_folder.is_some() {
            matches.retain(|path| self.tracer.is_folder(path) == wants_folder);
        }

        if modifiers.is_empty() {
            return matches;
        }
        matches
            .iter()
            .map(|path| modified(self.tracer, path, modifiers))
            .collect()
    }
}

/// The pattern, and the content of a closing group such as `(N.)`.
fn split_qualifiers(pattern: &str) -> (&str, &str) {
    let Some((start, group)) = pattern
        .strip_suffix(')')
        .and_then(|open| open.rsplit_once('('))
    else {
        return (pattern, "");
    };
    let is_bashs_group = start.ends_with(['!', '@', '+', '?', '\\']);
    if is_bashs_group || group.contains('|') || start.is_empty() {
        (pattern, "")
    } else {
        (start, group.trim_start_matches("#q"))
    }
}

/// The text before, in and after the first innermost group, unless that is one of bash's extended ones.
fn plain_group(pattern: &str) -> Option<(&str, &str, &str)> {
    let (inside, after) = pattern.split_once(')')?;
    let (before, choices) = inside.rsplit_once('(')?;
    (!before.ends_with(['!', '@', '+', '?', '\\'])).then_some((before, choices, after))
}

/// `<1-12>` becomes any text that starts with a digit.
fn without_number_ranges(pattern: &str) -> String {
    let (mut plain, mut rest) = (String::new(), pattern);
    while let Some((before, after)) = rest.split_once('<') {
        let after_range = after
            .trim_start_matches(|c: char| c.is_ascii_digit() || c == '-')
            .strip_prefix('>');
        plain += before;
        plain += if after_range.is_some() && !before.ends_with('\\') {
            "[0-9]*"
        } else {
            "<"
        };
        rest = after_range
            .filter(|_| !before.ends_with('\\'))
            .unwrap_or(after);
    }
    plain + rest
}
