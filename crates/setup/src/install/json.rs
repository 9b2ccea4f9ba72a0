//! Edits a JSON file and leaves the rest of its bytes alone.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use hosts::claude::settings::Settings;
use hosts::registration::{BINARY, Entry, Kind, Syntax};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use platform::text;
use serde_json::Value;

pub struct Document {
    mark: &'static str,
    root: CstRootNode,
    top: CstObject,
}

impl Document {
    /// [`Syntax::Strict`] also applies Claude Code's checks: it drops a whole file that fails one.
    pub fn parse(file: &Path, content: &str, syntax: Syntax) -> Result<Self> {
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

    pub fn value(&self) -> Value {
        self.root.to_serde_value().unwrap_or_default()
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.mark, self.root)
    }

    fn object(&self, keys: &[String]) -> Option<CstObject> {
        keys.iter()
            .try_fold(self.top.clone(), |object, key| object.object_value(key))
    }

    /// Adds an item at `position` or else at the end, or sets a value.
    pub fn add(&self, entry: &Entry, position: Option<usize>) -> Result<()> {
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

    pub fn remove(&self, entry: &Entry) -> Option<()> {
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
    pub fn remove_hooks(&self, wanted: &[Entry]) {
        let is_own = |node: &CstNode| {
            node.to_serde_value()
                .is_some_and(|value| value.to_string().contains(BINARY))
        };
        for event in self
            .top
            .object_value("hooks")
            .map(|hooks| hooks.properties())
            .unwrap_or_default()
        {
            let name = event.name().and_then(|name| name.decoded_value().ok());
            let mut kept = wanted
                .iter()
                .find(|entry| entry.kind == Kind::Hook && entry.keys.last() == name.as_ref());
            for group in event
                .array_value()
                .map(|groups| groups.elements())
                .unwrap_or_default()
                .into_iter()
                .filter(is_own)
            {
                let hooks = group
                    .as_object()
                    .and_then(|group| group.array_value("hooks"))
                    .map(|hooks| hooks.elements())
                    .unwrap_or_default();
                if kept
                    .take_if(|entry| group.to_serde_value().as_ref() == Some(&entry.value))
                    .is_some()
                {
                    continue;
                } else if hooks.iter().all(is_own) {
                    group.remove();
                } else {
                    hooks.into_iter().filter(is_own).for_each(CstNode::remove);
                }
            }
        }
    }

    pub fn remove_if_empty(&self, keys: &[String]) -> Option<()> {
        let (last, above) = keys.split_last()?;
        let property = self.object(above)?.get(last)?;
        let value = property.value()?.to_serde_value()?;
        (value.as_array().is_some_and(Vec::is_empty)
            || value.as_object().is_some_and(|object| object.is_empty()))
        .then(|| property.remove())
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
