//! What sets variables: assignments, declarations and `read`.

use shell::{Args, Assignment, Part};

use super::{Flow, Shell};
use crate::holes::{ENVIRONMENT, UNKNOWN, derived, is_known};
use crate::state::{Key, Switch, Value};
use crate::words::owned;

/// Whether programs get to see a variable that is assigned.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Unchanged,
    Exported,
}

impl Shell<'_, '_> {
    pub(super) fn assign(&mut self, assignment: &Assignment, reach: Reach) {
        let Assignment {
            name,
            index,
            append,
            value,
        } = assignment;
        let mut value = match &value[..] {
            [Part::Array(words)] => Value::from(self.fields(words)),
            _ => Value::from(self.text(value).as_str()),
        };

        if let Some(index) = index {
            let index = self.text(index);
            value = self.with_item(name, &index, &value);
        } else if *append {
            value = self.appended(name, &value);
        }
        self.set(name, value, reach);
    }

    fn set(&mut self, name: &str, value: Value, reach: Reach) {
        self.tracer.variables.set_value(name, value);
        if reach == Reach::Exported || self.is_on(Switch::ExportAll) {
            self.tracer.variables.export(name);
        }
    }

    fn appended(&mut self, name: &str, more: &Value) -> Value {
        let old = self.tracer.variables.value(name).unwrap_or(Value::Nothing);
        let mut items = old.items();
        self.tracer
            .spend(items.iter().map(|item| 1 + item.len() / 16).sum());

        match (&old, more) {
            (Value::List(_), Value::Text(text)) if !items.is_empty() && self.counts_from_zero() => {
                items[0] += text
            }
            (Value::List(_), _) | (_, Value::List(_)) => items.extend(as_items(more)),
            _ => return Value::from(format!("{}{}", old.text(), more.text()).as_str()),
        }
        items.into()
    }

    /// The array once the item at `index` is set.
    fn with_item(&mut self, name: &str, index: &str, item: &Value) -> Value {
        let mut items = self
            .tracer
            .variables
            .value(name)
            .map_or_else(Vec::new, |old| old.items());
        self.tracer.spend(items.len());

        match self.position_in(&items, index) {
            Some(at) if at <= items.len() => {
                let replaced = at..items.len().min(at + 1);
                items.splice(replaced, as_items(item));
                items.into()
            }
            // A table is kept as its keys and values in turn.
            None if shell::is_name(index)
                && !self.tracer.variables.has(&Key::Variable(index.into()))
                && items.len().is_multiple_of(2)
                && let [value] = &as_items(item)[..] =>
            {
                items.extend([index.to_owned(), value.clone()]);
                items.into()
            }
            // Any other key, or a gap: from here on, any item may be any of them.
            _ => {
                items.extend(as_items(item));
                vec![self.tracer.one_of(items)].into()
            }
        }
    }

    /// `export`, `declare` and their like. `arguments` starts with the builtin's name.
    pub(super) fn declare(&mut self, arguments: &[String], assignments: &[Assignment]) -> Flow {
        let (builtin, args) = (arguments[0].as_str(), Args::parse(&arguments[1..], ""));
        let reach = if builtin == "export" || args.has("-x") {
            Reach::Exported
        } else {
            Reach::Unchanged
        };
        if args.has("-f -F") {
            for function in args.operands.iter().filter(|_| reach == Reach::Exported) {
                self.tracer
                    .variables
                    .export(Key::Function((*function).into()));
            }
            return self.here(Some(true));
        }
        if assignments.is_empty() && args.operands.is_empty() && builtin != "local" {
            self.tracer.record_run(builtin, &arguments[1..]);
            self.tracer.print(ENVIRONMENT);
        }

        let is_local = !matches!(builtin, "export" | "readonly")
            && !self.running_functions.is_empty()
            && !args.has("-g");
        if is_local {
            let assigned = assignments
                .iter()
                .map(|assignment| assignment.name.as_str());
            let named = args
                .operands
                .iter()
                .filter_map(|operand| operand.split('=').next());
            self.locals.extend(
                assigned
                    .chain(named)
                    .map(|name| self.tracer.variables.save(name)),
            );
        }

        for assignment in assignments {
            self.assign(assignment, reach);
            // Here, unlike in a plain assignment, bash expands braces, and the last word wins.
            if matches!(&assignment.value[..], [Part::Bare(text)] if text.contains('{'))
                && !self.is_zsh()
            {
                let last = self.fields(std::slice::from_ref(&assignment.value)).pop();
                self.tracer
                    .variables
                    .set(&assignment.name, last.as_deref().unwrap_or(""));
            }
        }
        for operand in &args.operands {
            self.tracer.load_secrets_in(operand);
            match operand.split_once('=') {
                Some((name, value)) => self.set(name, value.into(), reach),
                None if args.has("-p") => {
                    let value = self.variable(operand).items().join(" ");
                    self.tracer.print(&value);
                }
                None if reach == Reach::Exported => self.tracer.variables.export(*operand),
                None if is_local && !args.has("-r") => {
                    self.tracer.variables.set_value(*operand, Value::Nothing)
                }
                None => {}
            }
        }
        self.here(Some(true))
    }

    /// `read`, `mapfile` and `getopts`. Inside a loop, the line that is read may be any of the input's.
    pub(super) fn read_line(&mut self, builtin: &str, words: &[String]) -> Flow {
        let valued = if builtin == "read" {
            "-d -n -N -p -t -u -i"
        } else {
            "-d -n -O -s -u"
        };
        let args = Args::parse(words, valued);
        let input = self.tracer.input();
        let lines: Vec<String> = input
            .split(['\n', '\0'])
            .filter(|line| !line.is_empty())
            .map(str::to_owned)
            .collect();

        let values = match (builtin, args.operands.len()) {
            ("getopts", _) => vec![UNKNOWN.into()],
            _ if lines.is_empty() => vec![UNKNOWN.into()],
            ("mapfile" | "readarray", _) if is_known(&input) => vec![lines.into()],
            (_, 1) if args.has("-a -A") && is_known(&input) => vec![self.words_of(&lines)],
            (_, 0 | 1) if is_known(&input) || lines.len() == 1 => vec![self.any_of(lines)],
            (_, count) if is_known(&input) => self.columns(&lines, count),
            // In `IFS== read key value`, only what follows the sign is secret.
            (_, 2..) if &*self.separators() == "=" => {
                vec![UNKNOWN.into(), derived(&input).as_str().into()]
            }
            _ => vec![derived(&input).as_str().into()],
        };

        self.read_into = owned(&args.operands);
        for (at, name) in args.operands.iter().chain(&["REPLY", "OPTARG"]).enumerate() {
            self.tracer
                .variables
                .set_value(*name, values[at.min(values.len() - 1)].clone());
        }
        self.here(None)
    }

    fn any_of(&mut self, mut texts: Vec<String>) -> Value {
        let text = if texts.len() == 1 {
            texts.remove(0)
        } else {
            self.tracer.one_of(texts)
        };
        text.as_str().into()
    }

    fn words_of(&mut self, lines: &[String]) -> Value {
        let separators = self.separators();
        let words = lines
            .iter()
            .flat_map(|line| line.split(|c| separators.contains(c)));
        let words: Vec<String> = words
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect();
        if lines.len() == 1 {
            words.into()
        } else {
            self.any_of(words)
        }
    }

    /// What each of `count` variables may get. The last takes the rest of its line.
    fn columns(&mut self, lines: &[String], count: usize) -> Vec<Value> {
        let separators = self.separators();
        let is_separator = |c: char| separators.contains(c);
        let is_blank = |c: char| c.is_whitespace() && is_separator(c);

        let mut columns = vec![Vec::new(); count];
        for line in lines {
            self.tracer.spend(count);
            let mut rest = line.trim_matches(is_blank);
            for column in &mut columns[..count - 1] {
                let (word, after) = rest.split_once(is_separator).unwrap_or((rest, ""));
                column.push(word.to_owned());
                rest = after.trim_start_matches(is_blank);
            }
            columns[count - 1].push(rest.to_owned());
        }
        columns
            .into_iter()
            .map(|column| self.any_of(column))
            .collect()
    }
}

/// Even an empty text is an item.
fn as_items(value: &Value) -> Vec<String> {
    match value {
        Value::List(items) => items.to_vec(),
        other => vec![other.text().to_string()],
    }
}
