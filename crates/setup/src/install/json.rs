//! Edits a JSON file and leaves the rest of its bytes alone.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use hosts::claude::settings::Settings;
use hosts::registration::{BINARY, Entry, Kind, Syntax};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use platform::text;
use serde_json::Value;

/// A JSON object with its comments, its layout and its byte-order mark.
pub(crate) struct Document {
    mark: &'static str,
    root: CstRootNode,
    top: CstObject,
}

impl Document {
    /// [`Syntax::Strict`] also applies Claude Code's checks: it drops a whole file that fails one.
    pub(crate) fn parse(file: &Path, content: &str, syntax: Syntax) -> Result<Self> {
        if syntax == Syntax::Strict {
            project::json::parse::<Settings>(file, content)?;
        }

        let body = text::without_mark(content);
        let root = CstRootNode::parse(body, &ParseOptions::default())
            .map_err(|error| anyhow!("{} cannot be read: {error}", file.display()))?;
        let top = root
            .object_value_or_create()
            .with_context(|| format!("{} does not hold a JSON object", file.display()))?;
        Ok(Self {
            mark: if body.len() < content.len() {
                "\u{feff}"
            } else {
                ""
            },
            root,
            top,
        })
    }

    pub(crate) fn value(&self) -> Value {
        self.root.to_serde_value().unwrap_or_default()
    }

    pub(crate) fn text(&self) -> String {
        format!("{}{}", self.mark, self.root)
    }

    fn object(&self, keys: &[String]) -> Option<CstObject> {
        keys.iter()
            .try_fold(self.top.clone(), |object, key| object.object_value(key))
    }

    /// Adds an item at `position` or else at the end, or sets a value.
    pub(crate) fn add(&self, entry: &Entry, position: Option<usize>) -> Result<()> {
        let misshapen = || format!("\"{}\" is not of the expected type", entry.keys.join("."));
        let (last, above) = entry.keys.split_last().with_context(misshapen)?;
        let parent = above
            .iter()
            .try_fold(self.top.clone(), |object, key| {
                object.object_value_or_create(key)
            })
            .with_context(misshapen)?;

        match (entry.kind, parent.get(last)) {
            (Kind::Setting, Some(property)) => property.set_value(input(&entry.value)),
            (Kind::Setting, None) => _ = parent.append(last, input(&entry.value)),
            _ => {
                let list = parent.array_value_or_create(last).with_context(misshapen)?;
                let length = list.elements().len();
                if length == 0 {
                    list.ensure_multiline();
                }
                list.insert(position.unwrap_or(length).min(length), input(&entry.value));
            }
        }
        Ok(())
    }

    /// Takes the entry out if it is there unchanged. `None` if it is not.
    pub(crate) fn remove(&self, entry: &Entry) -> Option<()> {
        let (last, above) = entry.keys.split_last()?;
        let parent = self.object(above)?;
        let is_it = |node: &CstNode| node.to_serde_value().as_ref() == Some(&entry.value);

        match entry.kind {
            Kind::Setting => parent
                .get(last)
                .filter(|property| property.value().as_ref().is_some_and(is_it))?
                .remove(),
            _ => parent
                .array_value(last)?
                .elements()
                .into_iter()
                .find(is_it)?
                .remove(),
        }
        Some(())
    }

    /// Removes handhold's hooks, except those that are exactly as wanted. The user's stay, even in the same group.
    pub(crate) fn remove_hooks(&self, wanted: &[Entry]) {
        let Some(events) = self.top.object_value("hooks") else {
            return;
        };

        for event in events.properties() {
            let Some(groups) = event.array_value() else {
                continue;
            };
            let name = event.name().and_then(|name| name.decoded_value().ok());
            let mut to_keep = wanted
                .iter()
                .find(|entry| entry.kind == Kind::Hook && entry.keys.last() == name.as_ref());

            for group in groups.elements().into_iter().filter(names_handhold) {
                if to_keep
                    .is_some_and(|entry| group.to_serde_value().as_ref() == Some(&entry.value))
                {
                    // A second copy of it goes.
                    to_keep = None;
                } else {
                    remove_own_hooks(group);
                }
            }
        }
    }

    /// Takes out the list or object at these keys. `None` if there is none, or it holds anything.
    pub(crate) fn remove_if_empty(&self, keys: &[String]) -> Option<()> {
        let (last, above) = keys.split_last()?;
        let property = self.object(above)?.get(last)?;
        let value = property.value()?.to_serde_value()?;
        let is_empty = value.as_array().is_some_and(Vec::is_empty)
            || value.as_object().is_some_and(|object| object.is_empty());
        if !is_empty {
            return None;
        }

        property.remove();
        Some(())
    }
}

fn names_handhold(node: &CstNode) -> bool {
    node.to_serde_value()
        .is_some_and(|value| value.to_string().contains(BINARY))
}

/// The whole group goes, unless it also holds hooks of the user's.
fn remove_own_hooks(group: CstNode) {
    let list = group
        .as_object()
        .and_then(|group| group.array_value("hooks"));
    let hooks = list.map(|list| list.elements()).unwrap_or_default();
    if hooks.iter().all(names_handhold) {
        return group.remove();
    }

    for hook in hooks.into_iter().filter(names_handhold) {
        hook.remove();
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields
                .iter()
                .map(|(key, value)| (key.clone(), input(value)))
                .collect(),
        ),
    }
}
