//! Functions and scripts, and how their parameters get their values.

use std::path::Path;
use std::rc::Rc;

use model::Unfollowed;

use super::syntax::{Statement, Tokens, statements};
use super::tokens::Token;
use super::{Session, variable_key};
use crate::holes::UNKNOWN;
use crate::state::{Branching, Ending, Key, Player, Position, Value};
use crate::words::among;

#[derive(PartialEq)]
struct Function {
    /// Those after its name. It may have a `param` block instead.
    parameters: Vec<Token>,
    body: Vec<Token>,
}

struct Parameter<'a> {
    name: &'a str,
    is_switch: bool,
    default: Option<&'a Token>,
}

impl Session<'_, '_> {
    pub(super) fn define(&mut self, name: &str, parameters: Tokens, body: Tokens) {
        let function = Function {
            parameters: parameters.to_vec(),
            body: body.to_vec(),
        };
        let key = Key::PowerShellFunction(name.to_lowercase().into());
        self.tracer
            .variables
            .set_value(key, Value::other(Rc::new(function)));
    }

    /// False if there is no function of this name.
    pub(super) fn call_function(&mut self, name: &str, arguments: &[String]) -> bool {
        let name = name.to_lowercase();
        let value = self
            .tracer
            .variables
            .value(Key::PowerShellFunction((&name).into()));
        let Some(function) = value.and_then(|value| value.as_other::<Function>()) else {
            return false;
        };
        if self.running_functions.contains(&name) {
            self.tracer
                .not_followed(Unfollowed::Limit("a function that calls itself"));
            return true;
        }

        self.running_functions.push(name);
        self.in_own_scope(|session| {
            session.invoke(&function.parameters, &function.body, arguments)
        });
        self.running_functions.pop();
        true
    }

    /// Runs a script file in the current scope, as a dot before its name does.
    pub(super) fn script(&mut self, path: &Path, text: &str, arguments: &[String]) {
        let outer = self.tracer.variables.save(variable_key("PSScriptRoot"));
        self.set(
            "PSScriptRoot",
            (*path.parent().unwrap_or(path).to_string_lossy()).into(),
        );
        if let Some(body) = self.read(text) {
            self.invoke(&[], &body, arguments);
        }
        self.tracer.variables.restore(outer);
    }

    /// Its own variables end with it. The folder and the environment stay as it leaves them.
    pub(super) fn in_own_scope(&mut self, run: impl FnOnce(&mut Self)) {
        let mark = self.tracer.variables.mark();
        let outer = std::mem::take(&mut self.assigned);
        self.deeper(run);
        self.assigned = outer;

        let mut changes = self.tracer.variables.take_back(mark);
        changes.retain(|key, _| {
            !matches!(key, Key::PowerShellVariable(_)) || self.shared.contains(key)
        });
        self.tracer.join(&[changes]);
    }

    pub(super) fn invoke(&mut self, parameters: Tokens, body: Tokens, arguments: &[String]) {
        let in_body = statements(body)
            .into_iter()
            .find_map(|statement| match statement {
                Statement::Parameters(list) => Some(list),
                _ => None,
            });
        self.bind(&declared(in_body.unwrap_or(parameters)), arguments);
        self.block(Ending::LeavesFunction, |session| session.run(body));
    }

    fn bind(&mut self, parameters: &[Parameter], arguments: &[String]) {
        let mut given: Vec<Option<Value>> = vec![None; parameters.len()];
        let (mut positional, mut rest) = (Vec::new(), arguments);
        while let Some(word) = rest.split_off_first() {
            let (name, attached) = word.split_once(':').unwrap_or((word, ""));
            let is_named = |parameter: &Parameter| {
                name.len() > 1
                    && name.strip_prefix('-').is_some_and(|start| {
                        parameter
                            .name
                            .to_lowercase()
                            .starts_with(&start.to_lowercase())
                    })
            };
            match parameters.iter().position(is_named) {
                Some(at) if parameters[at].is_switch && among(attached, "true false") => {
                    given[at] = Some(Value::Switch((attached == "true").into()))
                }
                Some(at) if !attached.is_empty() => given[at] = Some(attached.into()),
                Some(at) if parameters[at].is_switch => {
                    given[at] = Some(Value::Switch(Position::On))
                }
                Some(at) => given[at] = rest.split_off_first().map(|value| value.as_str().into()),
                None => positional.push(word.as_str()),
            }
        }

        let last_open =
            (0..parameters.len()).rfind(|at| given[*at].is_none() && !parameters[*at].is_switch);
        for (at, (parameter, given)) in parameters.iter().zip(given).enumerate() {
            let value = match (given, parameter.default) {
                (Some(value), _) => value,
                (None, None) if parameter.is_switch => Value::Switch(Position::Off),
                // The commas of a list are gone by now, so the last parameter takes all that is left.
                _ if !positional.is_empty() && Some(at) == last_open => {
                    positional.join("\n").as_str().into()
                }
                _ if !positional.is_empty() && !parameter.is_switch => positional.remove(0).into(),
                (None, Some(default)) => self.value(default).join("\n").as_str().into(),
                (None, None) => UNKNOWN.into(),
            };
            self.set(parameter.name, value);
        }
        self.set("args", positional.join("\n").as_str().into());
    }
}

/// The parameters in a list such as `[string]$Path = 'dist', [switch]$Force`.
fn declared(list: Tokens<'_>) -> Vec<Parameter<'_>> {
    let mut parameters = Vec::new();
    let (mut rest, mut is_switch) = (list, false);
    while let Some(token) = rest.split_off_first() {
        let (word, mut default) = match token {
            Token::Word(word) => (word, None),
            Token::Joined(parts) if let [Token::Word(word), default] = &parts[..] => {
                (word, Some(default))
            }
            _ => continue,
        };
        is_switch |= word.to_lowercase().contains("[switch]");
        let Some((_, name)) = word.split_once('$') else {
            continue;
        };

        if let [Token::Word(sign), value, after @ ..] = rest
            && sign == "="
        {
            (default, rest) = (Some(value), after);
        }
        let name = name.trim_end_matches('=');
        parameters.push(Parameter {
            name,
            is_switch: std::mem::take(&mut is_switch),
            default,
        });
    }
    parameters
}
