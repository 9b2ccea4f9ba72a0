//! `$name` and `${...}`: what the name stands for, and the fields that the result makes.

use shell::{Parameter, Part, Word, bare_text};

use super::Shell;
use super::expand::{Fields, Quoting, Treatment};
use super::zsh_flags::Flags;
use crate::holes::{Source, UNKNOWN, derived, is_known};
use crate::state::{Switch, Value};

/// A parameter's value while it is expanded.
pub(super) struct Expansion {
    /// Exactly one, unless it is a list or is not set.
    pub items: Vec<String>,
    pub is_list: bool,
}

impl Expansion {
    pub fn text(text: impl Into<String>) -> Self {
        Self {
            items: vec![text.into()],
            is_list: false,
        }
    }

    pub fn list(items: Vec<String>) -> Self {
        Self {
            items,
            is_list: true,
        }
    }

    fn unset() -> Self {
        Self {
            items: Vec::new(),
            is_list: false,
        }
    }

    pub fn is_known(&self) -> bool {
        self.items.iter().all(|item| is_known(item))
    }

    /// Something that is not known, and that keeps the marks of any secret in this.
    pub fn blurred(&self) -> Self {
        Self::text(derived(&self.items.concat()))
    }
}

impl Shell<'_, '_> {
    pub(super) fn parameter(
        &mut self,
        parameter: &Parameter,
        quoting: Quoting,
        fields: &mut Fields,
    ) {
        let mut flags = Flags::read(&self.text(&parameter.flags));
        if fields.stay_whole() {
            flags.forget_splitting();
        }
        let Expansion { mut items, is_list } = self.expansion(parameter, &flags, quoting);

        let is_star = parameter.name == "*" || index_is(parameter, "*");
        if quoting == Quoting::Quoted && is_list && is_star {
            items = vec![self.joined(&items)];
        } else if items.is_empty() && !is_list {
            items.push(String::new());
        }

        let treatment = self.treatment(&items, &flags, quoting);
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                fields.end();
            }
            match treatment {
                Some(treatment) => self.push_value(item, treatment, fields),
                None => fields.push(item, Quoting::Quoted),
            }
        }
    }

    /// zsh's `${^list}.txt`: one word for each item, with the rest of the word around it. `None` for any other word.
    pub(super) fn distributed(&mut self, word: &Word) -> Option<Vec<Word>> {
        let sign = Part::Bare("^".to_owned());
        let (at, parameter) = word.iter().enumerate().find_map(|(at, part)| match part {
            Part::Parameter(parameter) if parameter.flags.contains(&sign) => Some((at, parameter)),
            _ => None,
        })?;

        let flags = Flags::read(&self.text(&parameter.flags));
        let items = self.expansion(parameter, &flags, Quoting::Bare).items;
        let with_item =
            |item: String| [&word[..at], &[Part::Quoted(item)], &word[at + 1..]].concat();
        self.tracer
            .spend(64 * word.len() * items.len())
            .then(|| items.into_iter().map(with_item).collect())
    }

    /// `None` for a result that stays as it is, even if it is empty.
    fn treatment(
        &mut self,
        items: &[String],
        flags: &Flags,
        quoting: Quoting,
    ) -> Option<Treatment> {
        if quoting == Quoting::Quoted {
            return flags.has('=').then_some(Treatment {
                is_split: true,
                has_wildcards: false,
            });
        }

        let separators = self.separators();
        let is_special = |c: char| separators.contains(c) || "*?[(\0".contains(c);
        let is_choice =
            |item: &String| matches!(self.tracer.holes.sole(item), Some(Source::OneOf(_)));
        if !items
            .iter()
            .any(|item| item.contains(is_special) || is_choice(item))
        {
            return Some(Treatment::default());
        }

        let is_bash = !self.is_zsh();
        Some(Treatment {
            is_split: is_bash
                || flags.has('=')
                || (self.is_on(Switch::WordSplit) && !flags.splits()),
            has_wildcards: is_bash || flags.has('~') || self.is_on(Switch::GlobValues),
        })
    }

    fn expansion(&mut self, parameter: &Parameter, flags: &Flags, quoting: Quoting) -> Expansion {
        let mut value = self.subject(parameter, quoting);
        if flags.has('P') || (parameter.prefix == Some('!') && parameter.index.is_none()) {
            value = self.indirect(&value);
        }
        value = self.indexed(value, parameter);

        let keeps_items = flags.has('@')
            || matches!(&*parameter.name, "@" | "*")
            || index_is(parameter, "@")
            || index_is(parameter, "*");
        match parameter.prefix {
            Some('#') if value.is_list && value.is_known() => {
                return Expansion::text(value.items.len().to_string());
            }
            Some('#' | '+') => return Expansion::text(UNKNOWN),
            Some('!') if parameter.index.is_some() => return Expansion::text(UNKNOWN),
            // Only zsh has a list here that does not keep its items in quotes.
            _ if value.is_list && quoting == Quoting::Quoted && !keeps_items && !flags.joins() => {
                value = Expansion::text(self.joined(&value.items));
            }
            _ => {}
        }

        let value = self.operate(value, parameter, flags);
        flags.apply(value)
    }

    /// What the name, or the expansion in its place, stands for.
    fn subject(&mut self, parameter: &Parameter, quoting: Quoting) -> Expansion {
        match (&parameter.inner[..], parameter.name.as_str()) {
            ([Part::Parameter(inner)], _) => {
                let flags = Flags::read(&self.text(&inner.flags));
                self.expansion(inner, &flags, quoting)
            }
            ([Part::Substitution(_)], _) if quoting == Quoting::Bare => Expansion::list(
                self.fields_without_wildcards(std::slice::from_ref(&parameter.inner)),
            ),
            ([_, ..], _) => Expansion::text(self.text(&parameter.inner)),
            (_, "") => Expansion::unset(),
            (_, "@" | "*") => Expansion::list(self.arguments()),
            (_, "argv") if self.is_zsh() => Expansion::list(self.arguments()),
            (_, "#") => match Expansion::list(self.arguments()) {
                all if all.is_known() => Expansion::text(all.items.len().to_string()),
                _ => Expansion::text(UNKNOWN),
            },
            (_, name) => match name.parse::<usize>() {
                Ok(position @ 1..) => item_at(Expansion::list(self.arguments()), position - 1),
                _ => self.named(name),
            },
        }
    }

    fn named(&mut self, name: &str) -> Expansion {
        match self.variable(name) {
            Value::List(items) => Expansion::list(items.to_vec()),
            Value::Nothing => Expansion::unset(),
            other => Expansion::text(&*other.text()),
        }
    }

    /// A variable's value, which is a hole if nobody has set it.
    pub(super) fn variable(&mut self, name: &str) -> Value {
        let Some(value) = self.tracer.variables.value(name) else {
            return self.tracer.variable(name).as_str().into();
        };
        self.tracer
            .spend(value.items().iter().map(|item| 1 + item.len()).sum());
        value
    }

    fn indirect(&mut self, names: &Expansion) -> Expansion {
        let Some(name) = names.items.first() else {
            return Expansion::text(UNKNOWN);
        };
        match &self.tracer.candidates(name)[..] {
            [only] => self.named(only),
            several => Expansion::text(
                several
                    .iter()
                    .map(|name| self.tracer.variable(name))
                    .collect::<Vec<String>>()
                    .join(" "),
            ),
        }
    }

    fn indexed(&mut self, value: Expansion, parameter: &Parameter) -> Expansion {
        let Some(index) = &parameter.index else {
            let is_array = value.is_list
                && parameter.inner.is_empty()
                && !matches!(&*parameter.name, "@" | "*");
            return if is_array && self.counts_from_zero() {
                item_at(value, 0)
            } else {
                value
            };
        };
        let index = self.text(index);
        if matches!(&*index, "@" | "*") {
            return Expansion::list(value.items);
        }

        let is_substring = !value.is_list && !self.counts_from_zero();
        let items: Vec<String> = match value.items.first() {
            Some(text) if is_substring && !is_known(text) => {
                return super::operators::sliced_unknown(text, &index);
            }
            Some(text) if is_substring => text.chars().map(String::from).collect(),
            _ => value.items.clone(),
        };
        let (first, last) = index.split_once(',').unwrap_or((&index, &index));
        match (
            self.position_in(&items, first),
            self.position_in(&items, last),
        ) {
            (Some(at), _) if !index.contains(',') => item_at(Expansion::list(items), at),
            (Some(first), Some(last)) if value.is_known() => {
                let range = items.into_iter().take(last + 1).skip(first);
                if is_substring {
                    Expansion::text(range.collect::<String>())
                } else {
                    Expansion::list(range.collect())
                }
            }
            _ if let Some(entry) = by_key(&value, &index) => entry,
            _ if value.is_list
                && !index.contains(',')
                && !items.iter().any(|item| item.starts_with('[')) =>
            {
                Expansion::text(self.tracer.one_of(items))
            }
            _ => value.blurred(),
        }
    }

    /// The position that an index names, counted from 0. `None` if it is no number that is known.
    pub(super) fn position_in(&mut self, items: &[String], index: &str) -> Option<usize> {
        let named = self.tracer.variables.get(index.trim());
        let number: isize = named.as_deref().unwrap_or(index).trim().parse().ok()?;

        let is_known = items.iter().all(|item| is_known(item));
        match number {
            ..0 if is_known => items.len().checked_add_signed(number),
            ..0 => None,
            _ if self.counts_from_zero() => Some(number.unsigned_abs()),
            0 => Some(usize::MAX - 1),
            _ => Some(number.unsigned_abs() - 1),
        }
    }

    pub(super) fn counts_from_zero(&mut self) -> bool {
        !self.is_zsh() || self.is_on(Switch::ZeroBasedArrays)
    }

    fn joined(&mut self, items: &[String]) -> String {
        let separator: String = self.separators().chars().take(1).collect();
        items.join(&separator)
    }
}

fn index_is(parameter: &Parameter, text: &str) -> bool {
    parameter.index.as_deref().and_then(bare_text) == Some(text)
}

/// An item with a hole may be any number of words, so a list that has one may be longer than it seems.
fn item_at(mut list: Expansion, position: usize) -> Expansion {
    if position < list.items.len() {
        Expansion::text(list.items.swap_remove(position))
    } else if list.is_known() {
        Expansion::unset()
    } else {
        list.blurred()
    }
}

/// In zsh, an associative array is assigned as its keys and values in turn.
fn by_key(table: &Expansion, key: &str) -> Option<Expansion> {
    let pair = table
        .items
        .chunks_exact(2)
        .rfind(|pair| pair[0] == key && is_known(key))?;
    Some(Expansion::text(&pair[1]))
}
