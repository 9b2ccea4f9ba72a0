//! A cmdlet's arguments. Parameter names can be cut short, in any letter case.
//!
//! Names are asked for in lower case, and several as one string: `"path literalpath"`.

use platform::paths::text_matches;

use super::path;
use crate::state::Tracer;
use crate::words::among;

/// Parameters that take no value.
const SWITCHES: &str = "recurse force whatif confirm raw append file directory hidden nonewline passthru \
    usebasicparsing useb verbose quiet simplematch casesensitive noclobber name wait list notmatch";
/// Only lists of paths and patterns take several values.
const LISTS: &str = "path literalpath include exclude";

pub struct Parameters {
    named: Vec<Named>,
    pub positional: Vec<String>,
}

struct Named {
    /// As far as it was written, in lower case.
    name: String,
    values: Vec<String>,
}

impl Named {
    /// `written` is `Name` or `Name:value`.
    fn new(written: &str) -> Self {
        let (name, attached) = written.split_once(':').unwrap_or((written, ""));
        let mut named = Self {
            name: name.to_lowercase(),
            values: Vec::new(),
        };
        if !attached.is_empty() && !named.is_switch() {
            named.values.push(attached.to_owned());
        }
        named
    }

    fn may_be(&self, names: &str) -> bool {
        names
            .split_ascii_whitespace()
            .any(|name| name.starts_with(&self.name))
    }

    fn is_switch(&self) -> bool {
        among(&self.name, "rf fr") || self.may_be(SWITCHES)
    }

    fn takes_value(&self) -> bool {
        !self.is_switch() && (self.values.is_empty() || among(&self.name, LISTS))
    }
}

impl Parameters {
    pub fn new(words: &[String]) -> Self {
        let mut named: Vec<Named> = Vec::new();
        let mut positional = Vec::new();
        for word in words {
            if let Some(written) = word.strip_prefix('-') {
                if !written.to_lowercase().ends_with(":false") {
                    named.push(Named::new(written));
                }
            } else if let Some(latest) = named.last_mut()
                && latest.takes_value()
            {
                latest.values.push(word.clone());
            } else {
                positional.push(word.clone());
            }
        }
        Self { named, positional }
    }

    /// Whether any of these is given, in full or cut short.
    pub fn has(&self, names: &str) -> bool {
        self.named.iter().any(|given| given.may_be(names))
    }

    /// For names whose first letters would more likely mean something else.
    pub fn has_exactly(&self, names: &str) -> bool {
        self.named.iter().any(|given| among(&given.name, names))
    }

    /// Also true if nothing is given at all.
    pub fn has_nothing_but(&self, name: &str) -> bool {
        self.positional.is_empty() && self.named.iter().all(|given| given.name == name)
    }

    /// Whether one of these parameters has this value, in any letter case.
    pub fn is_set_to(&self, names: &str, wanted: &str) -> bool {
        self.values(names)
            .iter()
            .any(|value| value.eq_ignore_ascii_case(wanted))
    }

    pub fn values(&self, names: &str) -> Vec<String> {
        self.named
            .iter()
            .filter(|given| given.may_be(names))
            .flat_map(|given| given.values.clone())
            .collect()
    }

    /// A named value, or else the next positional one.
    pub fn take(&mut self, names: &str) -> Option<String> {
        self.values(names).pop().or_else(|| self.take_positional())
    }

    pub fn take_positional(&mut self) -> Option<String> {
        if self.positional.is_empty() {
            return None;
        }
        Some(self.positional.remove(0))
    }

    /// Like [`Self::take`], as a path here. Empty if there is none.
    pub fn take_path(&mut self, tracer: &Tracer, names: &str) -> String {
        path(tracer, &self.take(names).unwrap_or_default())
    }

    /// The paths that the cmdlet acts on: named, positional or piped in.
    pub fn paths(&mut self, tracer: &mut Tracer) -> Vec<String> {
        let mut given = self.values("path literalpath");
        given.append(&mut self.positional);
        if given.is_empty() {
            given = tracer.input().lines().map(str::to_owned).collect();
        }

        let mut paths: Vec<String> = given
            .iter()
            .flat_map(|text| tracer.glob_or_literal(&path(tracer, text)))
            .collect();

        let excluded = self.values("exclude");
        paths.retain(|path| {
            let name = path.rsplit('/').next().unwrap_or_default();
            !excluded.iter().any(|pattern| text_matches(pattern, name))
        });
        paths
    }
}
