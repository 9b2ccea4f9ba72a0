//! What an expression stands for, as far as that matters here.

use std::rc::Rc;

use crate::holes::{ENVIRONMENT, UNKNOWN, derived, is_known};
use crate::state;

#[derive(Clone, PartialEq)]
pub enum Value {
    Unknown,
    /// A string or a path, possibly with holes.
    Text(String),
    List(Vec<Value>),
    Object(Vec<(String, Value)>),
    /// Something imported or global, by its dotted name: `os.path.join`.
    Name(String),
    /// An open file.
    File(String),
    /// A regular expression.
    Pattern(String),
    /// One of the script's own, by the id of its node.
    Function(usize),
    /// `None`, `null` or `undefined`.
    Nothing,
    /// The outcome of a test on the command line or for a file that is there. No other kind is relied on.
    Certain(bool),
    /// The command line, as a list or parsed into options.
    Arguments {
        skipped: usize,
    },
}

impl Value {
    /// The value as text. Whatever is not known is a hole, and the marks inside it are kept.
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::List(items) => derived(&items.iter().map(Self::text).collect::<String>()),
            Self::Object(entries) => derived(
                &entries
                    .iter()
                    .map(|(_, value)| value.text())
                    .collect::<String>(),
            ),
            Self::Name(name) if matches!(name.as_str(), "os.environ" | "process.env") => {
                ENVIRONMENT.to_owned()
            }
            _ => UNKNOWN.to_owned(),
        }
    }

    /// The text of each item. `None` if this is no list.
    pub fn item_texts(&self) -> Option<Vec<String>> {
        let Self::List(items) = self else {
            return None;
        };
        Some(items.iter().map(Self::text).collect())
    }

    /// `+`, which joins lists and adds text to text.
    pub fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::List(left), Self::List(right)) => Self::List([left, right].concat()),
            (Self::List(items), Self::Unknown | Self::Name(_)) => {
                Self::List([items, vec![Self::Unknown]].concat())
            }
            (Self::Unknown | Self::Name(_), Self::List(items)) => {
                Self::List([vec![Self::Unknown], items].concat())
            }
            (left, right) => Self::Text(left.text() + &right.text()),
        }
    }

    /// The latest entry of an object under this key. `None` does not prove that the real one lacks it.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let Self::Object(entries) = self else {
            return None;
        };
        entries
            .iter()
            .rev()
            .find(|(own, _)| own == key)
            .map(|(_, value)| value)
    }

    /// False also if this is no list.
    pub fn has_item(&self, item: &Self) -> bool {
        matches!(self, Self::List(items) if items.contains(item))
    }

    /// `None` also if this is no list.
    pub fn item(&self, index: usize) -> Option<&Value> {
        match self {
            Self::List(items) => items.get(index),
            _ => None,
        }
    }

    /// What `keys`, `values`, `items` or `entries` gives for a table. `None` for anything else.
    pub fn table_method(&self, method: &str) -> Option<Self> {
        let Self::Object(entries) = self else {
            return None;
        };
        let item = |(key, value): (String, Self)| match method {
            "keys" => Some(Self::Text(key)),
            "values" => Some(value),
            "items" | "entries" => Some(Self::List(vec![Self::Text(key), value])),
            _ => None,
        };
        entries
            .iter()
            .cloned()
            .map(item)
            .collect::<Option<Vec<Self>>>()
            .map(Self::List)
    }

    /// The items of this list after a call of one of its methods, if that adds to it.
    pub fn grown(&self, method: &str, arguments: &[Self]) -> Option<Vec<Self>> {
        let (items, added) = match (self, method, arguments) {
            (Self::List(items), "extend", [Self::List(added)]) => (items, &added[..]),
            (Self::List(items), "insert", [_, added @ ..]) => (items, added),
            (Self::List(items), "append" | "push" | "extend" | "add" | "update" | "unshift", _) => {
                (items, arguments)
            }
            _ => return None,
        };

        // What is gathered from a secret file is mostly names and counts, so it carries no mark.
        let plain = |item: &Self| match item {
            // This is usually added under a condition, so it cannot be relied on.
            Self::Text(text) if text == "-n" || text.starts_with("--dry") => Self::Unknown,
            Self::Text(text) if is_known(text) => item.clone(),
            _ => Self::Unknown,
        };
        Some(
            items
                .iter()
                .cloned()
                .chain(added.iter().map(plain))
                .collect(),
        )
    }

    /// Only the literal `true` is. Nothing else is relied on to be truthy.
    pub fn is_true(&self) -> bool {
        matches!(self, Self::Name(name) if name == "true")
    }

    /// Also true of `{ where: {} }`: as a filter, it takes every row.
    pub fn is_empty_object(&self) -> bool {
        matches!(self, Self::Object(entries) if entries.iter().all(|(_, value)| value.is_empty_object()))
    }

    /// About how many bytes it holds, for the work budget.
    pub fn size(&self) -> usize {
        match self {
            Self::Text(text) | Self::Name(text) => text.len(),
            Self::List(items) => items.iter().map(|item| 1 + item.size()).sum(),
            Self::Object(entries) => entries.iter().map(|(_, value)| 1 + value.size()).sum(),
            _ => 0,
        }
    }
}

impl From<Value> for state::Value {
    fn from(value: Value) -> Self {
        match value {
            Value::Text(text) => text.as_str().into(),
            Value::Nothing => Self::Nothing,
            other => Self::other(Rc::new(other)),
        }
    }
}

impl From<state::Value> for Value {
    fn from(stored: state::Value) -> Self {
        match stored.as_other::<Self>() {
            Some(own) => Self::clone(&own),
            None if stored == state::Value::Nothing => Self::Nothing,
            None => Self::Text(stored.text().to_string()),
        }
    }
}

/// Joins path pieces, of which an absolute one discards what came before.
pub fn resolve_paths(pieces: &[String]) -> String {
    let start = pieces.iter().rposition(|piece| piece.starts_with('/'));
    join_paths(&pieces[start.unwrap_or(0)..])
}

/// Joins path pieces as Node's `path.join` does: an absolute one is a piece like any other.
pub fn join_paths(pieces: &[String]) -> String {
    let filled: Vec<&str> = pieces
        .iter()
        .map(String::as_str)
        .filter(|piece| !piece.is_empty())
        .collect();
    filled.join("/")
}
