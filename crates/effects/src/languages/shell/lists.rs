//! Lists, `&&` and `||` chains, pipelines and subshells.

use std::path::Path;
use std::rc::Rc;

use shell::{Chain, Command, CommandKind, Connector, List, Pipeline, bare_text};

use super::{Flow, Lines, Shell};
use crate::state::{Branching, Limit, Player, Switch};
use crate::words::among;

/// Scripts, functions and `eval` can stack trees that are each within the parser's limit.
const DEEPEST_LIST: usize = 3 * shell::MAX_DEPTH;

/// A chain, as far as it has been played.
struct Progress {
    flow: Flow,
    /// The position of its first step.
    start: usize,
    /// How much had been printed before it.
    printed: Option<usize>,
    /// How many `||` are still to come.
    fallbacks: usize,
}

impl Shell<'_, '_> {
    pub(super) fn list(&mut self, list: &List, from: &[Rc<Path>]) -> Flow {
        if self.tracer.nesting > DEEPEST_LIST {
            self.tracer.give_up(Limit::TooDeep);
        }
        self.tracer.nesting += 1;
        let has_fallback = self.has_fallback;

        let mut flow = Flow::new(from, Some(true));
        let mut start = self.tracer.position();
        for (index, chain) in list.iter().enumerate() {
            let from = flow.any();
            if from.is_empty() || !self.tracer.spend(1) {
                break;
            }
            if !flow.failed.is_empty() {
                self.tracer.ignore_failure_since(start);
            }

            start = self.tracer.position();
            self.has_fallback = has_fallback && index + 1 == list.len();
            flow = if chain.background {
                self.in_background(chain, &from)
            } else {
                self.chain(chain, &from)
            };

            let may_end_script = chain.rest.is_empty()
                && !chain.first.negated
                && !self.is_testing
                && !flow.ok.is_empty();
            if may_end_script && self.is_on(Switch::ExitOnError) {
                flow.failed.clear();
            }
        }

        self.has_fallback = has_fallback;
        self.tracer.nesting -= 1;
        flow
    }

    fn in_background(&mut self, chain: &Chain, from: &[Rc<Path>]) -> Flow {
        let start = self.tracer.position();
        let outer = std::mem::replace(&mut self.is_in_background, true);
        self.subshell(from, |shell| shell.chain(chain, from));
        self.is_in_background = outer;

        self.tracer.ignore_failure_since(start);
        Flow::new(from, Some(true))
    }

    /// Whatever happens inside, the shell outside stays where it was.
    pub(super) fn subshell(
        &mut self,
        from: &[Rc<Path>],
        run: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let outer_left = std::mem::take(&mut self.left);
        let outer_traps = std::mem::take(&mut self.traps);
        let outer_locals = std::mem::take(&mut self.locals);
        let flow = self.isolated(|shell| {
            let flow = run(shell);
            shell.run_traps(&flow);
            flow
        });
        (self.traps, self.locals) = (outer_traps, outer_locals);

        let left = std::mem::replace(&mut self.left, outer_left);
        let left_early = !left.shell.is_empty() || !left.function.is_empty();
        Flow::new(from, if left_early { None } else { flow.succeeds() })
    }

    fn chain(&mut self, chain: &Chain, from: &[Rc<Path>]) -> Flow {
        let (was_testing, trusted) = (self.is_testing, self.trusted);
        self.is_testing |= !chain.rest.is_empty();

        let mut progress = Progress {
            flow: Flow::default(),
            start: self.tracer.position(),
            printed: self.tracer.captured_length(),
            fallbacks: chain
                .rest
                .iter()
                .filter(|(connector, _)| *connector == Connector::Or)
                .count(),
        };
        let outer = std::mem::replace(&mut self.shrugs_off_failure, shrugs_off_failure(chain));
        progress.flow = self.pipeline(&chain.first, from, progress.fallbacks);
        self.shrugs_off_failure = outer;
        for links in chain.rest.chunk_by(|a, b| a.0 == b.0) {
            self.alike_links(links, &mut progress);
        }
        self.is_testing = was_testing;

        // What follows `cat file && exit` is its fallback.
        if !chain.rest.is_empty() && self.trusted != trusted && progress.flow.any().is_empty() {
            return Flow::new(from, Some(false));
        }
        progress.flow
    }

    /// Pipelines after the same connector. Once one of them may be skipped, so may the rest, and with it.
    fn alike_links(&mut self, mut links: &[(Connector, Pipeline)], progress: &mut Progress) {
        while let [link, rest @ ..] = links {
            let skipped = match link.0 {
                Connector::And => &progress.flow.failed,
                Connector::Or => &progress.flow.ok,
            };
            if !skipped.is_empty() {
                break;
            }
            self.link(link, progress);
            links = rest;
        }

        if !links.is_empty() {
            self.maybe(|shell| {
                for link in links {
                    shell.link(link, progress);
                }
            });
        }
    }

    fn link(&mut self, (connector, pipeline): &(Connector, Pipeline), progress: &mut Progress) {
        let taken = match connector {
            Connector::And => std::mem::take(&mut progress.flow.ok),
            Connector::Or => {
                progress.fallbacks -= 1;
                std::mem::take(&mut progress.flow.failed)
            }
        };
        if taken.is_empty() {
            return;
        }

        let result = match connector {
            Connector::And => self.pipeline(pipeline, &taken, progress.fallbacks),
            Connector::Or => self.fallback(pipeline, &taken, progress),
        };
        progress.flow = result.or(&progress.flow);
    }

    fn fallback(&mut self, pipeline: &Pipeline, from: &[Rc<Path>], progress: &Progress) -> Flow {
        let relied_on = self.tracer.reliance.clone();
        self.tracer.ignore_failure_since(progress.start);
        let printed = self.tracer.captured_length();

        let result = self.pipeline(pipeline, from, progress.fallbacks);

        if !progress.flow.ok.is_empty() {
            self.tracer.keep_either_output(&[progress.printed, printed]);
        }
        // A fallback that ends the script ignores nothing.
        if result.any().is_empty() {
            self.tracer.reliance = relied_on;
        } else {
            self.tracer.ignore_failure_since(progress.start);
        }
        result
    }

    /// `fallbacks` is how many `||` follow it.
    fn pipeline(&mut self, pipeline: &Pipeline, from: &[Rc<Path>], fallbacks: usize) -> Flow {
        let (outer, start) = (self.has_fallback, self.tracer.position());
        self.has_fallback |= fallbacks > 0 || pipeline.negated;
        let flow = match pipeline.commands.as_slice() {
            [] => Flow::new(from, Some(true)),
            [only] => self.command(only, from),
            [earlier @ .., last] => self.stages(earlier, last, from),
        };
        self.has_fallback = outer;

        if !pipeline.negated {
            return flow;
        }
        self.tracer.ignore_failure_since(start);
        Flow {
            ok: flow.failed,
            failed: flow.ok,
        }
    }

    fn stages(&mut self, earlier: &[Command], last: &Command, from: &[Rc<Path>]) -> Flow {
        let apart = |shell: &mut Self, command: &Command| {
            shell.subshell(from, |shell| shell.command(command, from))
        };
        let start = self.tracer.position();
        let mut piped = self.tracer.stdin.as_deref().map(str::to_owned);
        for command in earlier {
            let stage = |shell: &mut Self| {
                shell.with_input(piped.as_deref(), |shell| apart(shell, command))
            };
            piped = Some(self.capture(stage).1);
        }
        if !self.is_on(Switch::Pipefail) {
            self.tracer.ignore_failure_since(start);
        }

        let is_in_place =
            self.may_change_shell(last) && (self.is_zsh() || self.is_on(Switch::LastPipe));
        let flow = self.with_input(piped.as_deref(), |shell| {
            if is_in_place {
                shell.command(last, from)
            } else {
                apart(shell, last)
            }
        });
        Flow::new(&flow.any(), None)
    }

    pub(super) fn command(&mut self, command: &Command, from: &[Rc<Path>]) -> Flow {
        if self.lines == Lines::Counted {
            self.tracer.set_line(command.line);
        }
        if command.redirects.is_empty() {
            return self.compound(&command.kind, from);
        }

        self.in_each_way(from, |shell| {
            let here = [Rc::clone(&shell.tracer.cwd)];
            shell.redirected(&command.redirects, |shell| {
                shell.compound(&command.kind, &here)
            })
        })
    }

    /// [`Branching::each_way`], with the flows of all ways together.
    pub(super) fn in_each_way(
        &mut self,
        from: &[Rc<Path>],
        run: impl Fn(&mut Self) -> Flow,
    ) -> Flow {
        let mut flow = Flow::default();
        self.each_way(from, |shell| {
            flow = std::mem::take(&mut flow).or(&run(shell))
        });
        flow
    }
}

fn shrugs_off_failure(chain: &Chain) -> bool {
    let [(Connector::Or, fallback)] = &chain.rest[..] else {
        return false;
    };
    match fallback.commands.first().map(|command| &command.kind) {
        Some(CommandKind::Simple { words, .. }) => words
            .first()
            .and_then(|word| bare_text(word))
            .is_some_and(|name| among(name, "true : echo printf")),
        _ => false,
    }
}
