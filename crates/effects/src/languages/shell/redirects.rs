//! Redirections of a command's input and output.

use std::rc::Rc;

use model::{Audience, WriteMode};
use shell::{Redirect, RedirectKind, Word};

use super::{Flow, Shell};
use crate::state::Player;

impl Shell<'_, '_> {
    pub(super) fn redirected(
        &mut self,
        redirects: &[Redirect],
        run: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let mut input = self.tracer.stdin.as_deref().map(str::to_owned);
        let mut outputs: Vec<(String, WriteMode)> = Vec::new();
        for Redirect { descriptor, kind } in redirects {
            match kind {
                RedirectKind::Input(word) => {
                    let files = self.fields(std::slice::from_ref(word));
                    input = Some(files.iter().map(|file| self.tracer.read(file)).collect());
                }
                RedirectKind::HereString(word) => input = Some(self.text(word) + "\n"),
                RedirectKind::Heredoc(body) => input = body.get().map(|body| self.text(body)),
                RedirectKind::Duplicate {
                    target,
                    output: false,
                } => _ = self.text(target),
                RedirectKind::Output { target, .. } | RedirectKind::Duplicate { target, .. } => {
                    let targets = self.output_files(kind, target);
                    if descriptor.is_none_or(|descriptor| descriptor == 1) {
                        outputs.extend(targets);
                        continue;
                    }
                    for (file, mode) in targets {
                        self.tracer.write(&file, mode, "");
                    }
                }
            }
        }
        if outputs.is_empty() {
            return self.with_input(input.as_deref(), run);
        }

        let cwd = Rc::clone(&self.tracer.cwd);
        let (flow, output) = self.capture(|shell| shell.with_input(input.as_deref(), run));
        self.tracer.cwd = cwd;
        for (file, mode) in outputs {
            // A descriptor that `exec` opened earlier may lead anywhere, the model included.
            let descriptor = file
                .strip_prefix("/dev/fd/")
                .and_then(|number| number.parse::<u8>().ok());
            if descriptor.is_some_and(|number| number > 2) {
                self.tracer.disclose(&output, &Audience::Model);
            }
            self.tracer.write(&file, mode, &output);
        }
        flow
    }

    fn output_files(&mut self, kind: &RedirectKind, target: &Word) -> Vec<(String, WriteMode)> {
        let mode = match kind {
            RedirectKind::Output { append: true, .. } => WriteMode::Modify,
            _ => WriteMode::Replace,
        };
        let as_file = |target: String| {
            let is_descriptor = matches!(kind, RedirectKind::Duplicate { .. })
                && (target == "-" || target.parse::<u8>().is_ok());
            if is_descriptor {
                format!("/dev/fd/{target}")
            } else {
                target
            }
        };

        let targets = self.fields(std::slice::from_ref(target)).into_iter();
        targets
            .map(|target| (as_file(target), mode.clone()))
            .collect()
    }
}
