//! Lists and tables: what a loop over one sees, and the functions that make one.

use std::collections::VecDeque;

use model::Unfollowed;
use project::regenerable;

use super::Walker;
use super::calls::Call;
use super::value::Value;
use crate::holes::{Source, UNKNOWN, is_known};

/// A loop plays at least this many items one by one, however much work has been done.
const SURE_TURNS: usize = 16;
/// `os.walk` is followed into this many folders, nearest first.
const MOST_FOLDERS: usize = 200;

impl Walker<'_, '_, '_> {
    /// Plays `run` for each item. Once work runs short, one value stands for all that are left.
    pub(super) fn for_items(&mut self, iterable: Value, mut run: impl FnMut(&mut Self, Value)) {
        let sure_turns = SURE_TURNS >> self.running.len().min(3);
        let mut items = self.items_of(iterable).into_iter();
        let mut turns = 0;
        while let Some(mut item) = items.next() {
            turns += 1;
            if turns > sure_turns && items.len() > 0 && !self.tracer.has_work_to_spare() {
                self.tracer
                    .not_followed(Unfollowed::Limit("each turn of a long loop"));
                let rest = [item].into_iter().chain(&mut items);
                item = Value::Text(self.tracer.one_of(rest.map(|item| item.text()).collect()));
            }

            self.loop_items.push(item.clone());
            run(self, item);
            self.loop_items.pop();
        }
    }

    /// Never empty, since a list that seems so may have been filled unseen.
    fn items_of(&mut self, iterable: Value) -> Vec<Value> {
        match iterable {
            Value::List(items) if !items.is_empty() => items
                .into_iter()
                .flat_map(|item| self.opened(item))
                .collect(),
            Value::Object(entries) if !entries.is_empty() => entries
                .into_iter()
                .map(|(key, _)| Value::Text(key))
                .collect(),
            Value::File(path) => vec![self.read(&path)],
            Value::Arguments { skipped } => {
                self.items_of(Value::List(self.arguments_from(skipped)))
            }
            Value::Text(text) if !is_known(&text) => vec![Value::Text(text)],
            _ => vec![Value::Unknown],
        }
    }

    /// Each of the names that an item stands for.
    fn opened(&self, item: Value) -> Vec<Value> {
        match self.tracer.holes.sole(&item.text()) {
            Some(Source::OneOf(names)) if !names.is_empty() => {
                names.iter().cloned().map(Value::Text).collect()
            }
            _ => vec![item],
        }
    }

    /// One value for an item whose position or key is not known.
    pub(super) fn any_of(&mut self, mut values: Vec<Value>) -> Value {
        values.dedup();
        match &values[..] {
            [] => Value::Unknown,
            [only] => only.clone(),
            [Value::Object(first), ..] => {
                let mut entries = Vec::new();
                for (key, _) in first {
                    self.tracer.spend(values.len() * first.len());
                    let column = values.iter().filter_map(|value| value.get(key).cloned());
                    entries.push((key.clone(), self.any_of(column.collect())));
                }
                Value::Object(entries)
            }
            [Value::List(first), ..] => {
                let column = |at: usize| {
                    values
                        .iter()
                        .filter_map(|value| value.item(at).cloned())
                        .collect()
                };
                Value::List((0..first.len()).map(|at| self.any_of(column(at))).collect())
            }
            _ => Value::Text(self.tracer.one_of(values.iter().map(Value::text).collect())),
        }
    }

    /// `None` if the name is no such function, or nothing is known of its argument.
    pub(super) fn items_call(&mut self, name: &str, call: &Call) -> Option<Value> {
        let first = call.arguments.first()?;
        Some(match (name, first) {
            ("enumerate", Value::List(_) | Value::Object(_) | Value::Arguments { .. }) => {
                let items = self.items_of(first.clone()).into_iter();
                Value::List(
                    items
                        .map(|item| Value::List(vec![Value::Unknown, item]))
                        .collect(),
                )
            }
            ("zip", _) => self.zipped(&call.arguments),
            (
                "reversed" | "set" | "tuple" | "iter" | "tqdm" | "tqdm.tqdm" | "Set",
                Value::List(_),
            ) => first.clone(),
            ("Object.keys" | "Object.values" | "Object.entries", _) => {
                first.table_method(name.trim_start_matches("Object."))?
            }
            ("os.walk", Value::Text(top)) if is_known(top) => self.walk(top),
            _ => return None,
        })
    }

    fn zipped(&mut self, lists: &[Value]) -> Value {
        let columns: Vec<Vec<Value>> = lists
            .iter()
            .map(|list| self.items_of(list.clone()))
            .collect();
        let length = columns.iter().map(Vec::len).max().unwrap_or(0);

        // A list of which nothing is known has one item, which stands for all.
        let row = |at: usize| {
            columns
                .iter()
                .map(|column| column[at.min(column.len() - 1)].clone())
                .collect()
        };
        Value::List((0..length).map(|at| Value::List(row(at))).collect())
    }

    /// What `os.walk` gives. It names caches and git's folder, but leaves out what is in them.
    pub(super) fn walk(&mut self, top: &str) -> Value {
        let mut pending = VecDeque::from([top.to_owned()]);
        let mut rows = Vec::new();
        while let Some(folder) = pending.pop_front() {
            if rows.len() == MOST_FOLDERS {
                self.tracer
                    .not_followed(Unfollowed::Limit("200 folders of a walk"));
                let anything = Value::List(vec![Value::Unknown]);
                rows.push(Value::List(vec![
                    Value::Text(format!("{top}/{UNKNOWN}")),
                    anything.clone(),
                    anything,
                ]));
                break;
            }

            let (mut folders, mut files) = (Vec::new(), Vec::new());
            for name in self.tracer.list(&folder) {
                let path = format!("{folder}/{name}");
                if self.tracer.is_folder(&path) != Some(true) {
                    files.push(name);
                    continue;
                }
                if name != ".git"
                    && !regenerable::is_cache_folder(&name)
                    && !self.tracer.absolute(&path).is_symlink()
                {
                    pending.push_back(path);
                }
                folders.push(name);
            }
            rows.push(Value::List(vec![
                Value::Text(folder),
                self.listing(folders),
                self.listing(files),
            ]));
        }
        Value::List(rows)
    }

    /// Names in no certain order, as a list of one item that stands for each of them.
    pub(super) fn listing(&mut self, names: Vec<String>) -> Value {
        Value::List(vec![Value::Text(self.tracer.one_of(names))])
    }
}
