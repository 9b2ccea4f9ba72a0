//! Standard input and output, and who gets to see what flows through them.

use model::{Audience, Data, Effect, Requester, url};
use platform::text;

use super::{Player, Tracer};
use crate::holes::{self, DOWNLOADED, Source, UNKNOWN, is_known, shown};

/// Where output goes.
pub enum Sink {
    Model,
    Captured(String),
}

impl Tracer<'_> {
    /// Writes to standard output.
    pub fn print(&mut self, text: &str) {
        if !self.spend(text.len()) {
            return;
        }
        match &mut self.sink {
            Sink::Captured(output) => output.push_str(text),
            Sink::Model => self.disclose(text, &Audience::Model),
        }
    }

    /// How much has been printed, or `None` if nothing in the call reads the output.
    pub fn captured_length(&self) -> Option<usize> {
        if let Sink::Captured(output) = &self.sink {
            Some(output.len())
        } else {
            None
        }
    }

    /// Prints what one of several ways prints. Lists are put together, which errs wide, but single lines are not.
    pub fn print_either(&mut self, mut outputs: Vec<String>) {
        outputs.dedup();
        let is_line = |output: &String| {
            let line = output.trim_end();
            let is_plain = |source: &Source| {
                matches!(source, Source::Unknown | Source::Unset | Source::OneOf(_))
            };
            !line.contains(['\n', '\0']) && self.holes.sources(line).all(is_plain)
        };

        let text = if outputs.len() > 1 && outputs.iter().all(is_line) {
            self.one_of(
                outputs
                    .iter()
                    .map(|output| output.trim_end().to_owned())
                    .collect(),
            ) + "\n"
        } else {
            outputs.concat()
        };
        self.print(&text);
    }

    /// Notes that only one of the outputs that start at these [`Self::captured_length`]s is really printed.
    pub fn keep_either_output(&mut self, starts: &[Option<usize>]) {
        let Sink::Captured(output) = &mut self.sink else {
            return;
        };
        let mut starts: Vec<usize> = starts
            .iter()
            .flatten()
            .copied()
            .filter(|start| *start < output.len())
            .collect();
        starts.dedup();

        if starts.len() > 1 {
            let mut outputs: Vec<String> = starts
                .iter()
                .rev()
                .map(|start| output.split_off(*start))
                .collect();
            outputs.reverse();
            self.print_either(outputs);
        }
    }

    /// Prints something that is only known at run time.
    pub fn print_unknown(&mut self) {
        self.print(UNKNOWN);
    }

    /// Prints a credential, named in words.
    pub fn print_credential(&mut self, what: &str) {
        let hole = self.hole(Source::Credential(shown(what)));
        self.print(&hole);
    }

    /// All of standard input.
    pub fn input(&mut self) -> String {
        let input = self.stdin.as_deref().unwrap_or_default().to_owned();
        self.spend(input.len());
        input
    }

    /// Records that someone gets to see whatever fills the text's holes.
    pub fn disclose(&mut self, text: &str, to: &Audience) {
        let (sources, looked_at) = self.holes.origins(text);
        self.spend(looked_at / 16);

        for source in sources {
            let data = match source {
                Source::Content(files) => Data::Files(files),
                Source::Credential(what) => Data::Credential(what),
                Source::SecretVariable(name) => Data::Credential(format!("the variable {name}")),
                Source::Environment => Data::Environment {
                    secret: self.secret_variables().into_iter().next(),
                },
                _ => continue,
            };
            self.emit(Effect::Disclose {
                data,
                to: to.clone(),
            });
        }
    }

    /// Sends data to a host.
    pub fn send(&mut self, data: &str, host: &str) {
        self.disclose(data, &Audience::Host(holes::text(host)));
    }

    /// Requests an address, sending `data` along, and returns the reply.
    pub fn fetch(&mut self, address: &str, data: &str) -> String {
        if let Some(path) = address.strip_prefix("file://") {
            return self.read(path);
        }

        let mut reply = UNKNOWN;
        for address in self.candidates(address) {
            let host = url::host(&address);
            if !url::is_local(&host) {
                reply = DOWNLOADED;
            }
            self.send(&format!("{address}{data}"), &host);
            self.emit(Effect::Fetch {
                host: holes::text(&host),
                by: Requester::Model,
            });
        }
        reply.to_owned()
    }

    /// The text with the content of ordinary files filled in, for reading it as code or as a list.
    pub fn filled_in(&mut self, text: &str) -> String {
        if is_known(text) {
            return text.to_owned();
        }

        let mut filled = String::new();
        for character in text.chars() {
            let content = match self.holes.source(character) {
                Some(Source::Content(files))
                    if !files.is_tree() && !self.machine.is_secret(&files.root) =>
                {
                    text::read(&files.root)
                }
                _ => None,
            };
            match content {
                Some(content) if self.spend(content.len()) => {
                    filled.push_str(&holes::blanked(&content))
                }
                _ => filled.push(character),
            }
        }
        filled
    }

    /// Records that code runs, if it came from the network or out of a decoder.
    pub fn check_origin(&mut self, code: &str) {
        let origin = self.holes.sources(code).find_map(|source| match source {
            Source::Downloaded => Some("downloaded"),
            Source::Decoded => Some("decoded"),
            _ => None,
        });
        if let Some(origin) = origin {
            self.emit(Effect::RunUnseen(origin));
        }
    }

    /// Every text that this one may be, given the holes that stand for one of several values.
    pub fn candidates(&mut self, text: &str) -> Vec<String> {
        let choices = |character: char| match self.holes.source(character) {
            Some(Source::OneOf(values)) => Some((character, values.clone())),
            _ => None,
        };
        let Some((hole, values)) = text.chars().find_map(choices) else {
            return vec![text.to_owned()];
        };

        let mut all = Vec::new();
        for value in values {
            if self.spend(text.len() + value.len()) {
                all.extend(self.deeper(|tracer| tracer.candidates(&text.replace(hole, &value))));
            }
        }
        all
    }
}
