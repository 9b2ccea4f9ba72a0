//! zsh's flags, as in `${(f)text}`, and its modifiers, as in `$file:t:r`.

use platform::paths;

use super::parameters::Expansion;
use crate::holes::{derived, is_known};
use crate::state::Tracer;
use crate::words::{owned, quoted};

/// The flags whose effect is known, or that change nothing which matters.
const UNDERSTOOD: &str = "@=~^PMfFsj0zLUuoOinaqQkve";

#[derive(Default)]
pub(super) struct Flags {
    letters: String,
    split_at: Option<String>,
    joined_by: Option<String>,
}

impl Flags {
    pub fn read(text: &str) -> Self {
        let mut flags = Self::default();
        let mut rest = text.chars();
        while let Some(letter) = rest.next() {
            flags.letters.push(letter);
            match letter {
                's' => flags.split_at = Some(argument(&mut rest)),
                'j' => flags.joined_by = Some(argument(&mut rest)),
                'f' => flags.split_at = Some("\n".to_owned()),
                '0' => flags.split_at = Some("\0".to_owned()),
                'F' => flags.joined_by = Some("\n".to_owned()),
                'p' => _ = flags.letters.pop(),
                _ => {}
            }
        }
        flags
    }

    pub fn has(&self, letter: char) -> bool {
        self.letters.contains(letter)
    }

    /// An assignment to a plain variable splits nothing.
    pub fn forget_splitting(&mut self) {
        self.split_at = None;
    }

    pub fn splits(&self) -> bool {
        self.split_at.is_some()
    }

    pub fn joins(&self) -> bool {
        self.joined_by.is_some()
    }

    pub fn apply(&self, mut value: Expansion) -> Expansion {
        let evaluates = self.has('e') && value.items.iter().any(|item| item.contains(['$', '`']));
        if evaluates
            || !self
                .letters
                .chars()
                .all(|letter| UNDERSTOOD.contains(letter))
        {
            return value.blurred();
        }

        if value.is_list && self.has('k') != self.has('v') && value.items.len().is_multiple_of(2) {
            value.items = value
                .items
                .into_iter()
                .skip(usize::from(self.has('v')))
                .step_by(2)
                .collect();
        }
        if let Some(separator) = &self.joined_by {
            value = Expansion::text(value.items.join(separator));
        }
        if let Some(separator) = &self.split_at {
            let text = value.items.join(" ");
            value = Expansion::list(
                text.split(separator.as_str())
                    .filter(|item| !item.is_empty())
                    .map(str::to_owned)
                    .collect(),
            );
        }
        if self.has('z') {
            let text = value.items.join(" ");
            value =
                Expansion::list(shlex::split(&text).unwrap_or_else(|| owned(&[&derived(&text)])));
        }

        self.change_items(&mut value.items);
        value
    }

    fn change_items(&self, items: &mut Vec<String>) {
        for item in items.iter_mut() {
            if self.has('L') {
                *item = item.to_lowercase();
            } else if self.has('U') {
                *item = item.to_uppercase();
            }
            if self.has('q') {
                *item = quoted(std::slice::from_ref(item));
            }
        }

        if self.has('u') {
            let mut seen = std::collections::BTreeSet::new();
            items.retain(|item| seen.insert(item.clone()));
        }
        if (self.has('o') || self.has('O')) && !self.has('a') {
            items.sort();
        }
        if self.has('O') {
            items.reverse();
        }
    }
}

/// The text between a pair of delimiters, such as `:,:` or `[,]`.
fn argument(rest: &mut std::str::Chars) -> String {
    let closing = match rest.next() {
        Some('[') => ']',
        Some('(') => ')',
        Some('{') => '}',
        other => other.unwrap_or(':'),
    };
    shell::unescape(
        &rest
            .take_while(|character| *character != closing)
            .collect::<String>(),
    )
}

/// The text after modifiers such as `t:r`. One that is not known makes it unknown.
pub(super) fn modified(tracer: &mut Tracer, text: &str, modifiers: &str) -> String {
    let mut results = Vec::new();
    for mut text in tracer.candidates(text) {
        for modifier in modifiers.split(':') {
            text = modify(tracer, &text, modifier).unwrap_or_else(|| derived(&text));
        }
        results.push(text);
    }
    if results.len() == 1 {
        results.remove(0)
    } else {
        tracer.one_of(results)
    }
}

fn modify(tracer: &Tracer, text: &str, modifier: &str) -> Option<String> {
    if !is_known(text) {
        return None;
    }
    let trimmed = if text.len() > 1 {
        text.trim_end_matches('/')
    } else {
        text
    };
    let (folder, name) = trimmed.rsplit_once('/').unwrap_or((".", trimmed));
    let extension = text
        .rsplit_once('.')
        .filter(|(_, extension)| !extension.contains('/'));

    Some(match modifier {
        "h" if folder.is_empty() => "/".to_owned(),
        "h" => folder.to_owned(),
        "t" => name.to_owned(),
        "r" => extension.map_or(text, |(stem, _)| stem).to_owned(),
        "e" => extension.map_or("", |(_, extension)| extension).to_owned(),
        "l" => text.to_lowercase(),
        "u" => text.to_uppercase(),
        "a" => tracer.absolute(text).to_string_lossy().into_owned(),
        "A" | "P" => paths::resolve(&tracer.absolute(text))
            .to_string_lossy()
            .into_owned(),
        _ => {
            let (old, rest) = modifier
                .trim_start_matches('g')
                .strip_prefix("s/")?
                .split_once('/')?;
            let count = if modifier.starts_with('g') {
                usize::MAX
            } else {
                1
            };
            text.replacen(old, rest.trim_end_matches('/'), count)
        }
    })
}
