//! Statements that decide what runs: blocks, conditions, loops and `try`.

use tree_sitter::Node;

use super::value::Value;
use super::{Walker, children};
use crate::holes::{Source, is_known};
use crate::state::{Branching, Ending};
use crate::words::among;

impl<'a> Walker<'a, '_, '_> {
    /// Plays a statement.
    pub(super) fn run(&mut self, node: Node<'a>) -> Ending {
        let ending = self.nested(|walker| match node.kind() {
            "module" | "program" | "block" | "statement_block" | "with_statement"
            | "else_clause" | "finally_clause" => walker.run_all(&children(node)),
            "if_statement" => walker.conditional(node),
            "switch_statement" => walker.switch(node),
            "match_statement" => walker.pattern_match(node),
            "try_statement" => walker.try_statement(node),
            "for_statement" | "for_in_statement" if node.child_by_field_name("right").is_some() => {
                walker.for_each(node)
            }
            "for_statement" | "while_statement" | "do_statement" => walker.open_loop(node),
            "labeled_statement" => walker.run_field(node, "body"),
            _ => walker.simple_statement(node),
        });
        ending.unwrap_or_default()
    }

    fn run_field(&mut self, node: Node<'a>, field: &str) -> Ending {
        node.child_by_field_name(field)
            .map_or(Ending::GoesOn, |child| self.run(child))
    }

    fn run_all(&mut self, statements: &[Node<'a>]) -> Ending {
        // JavaScript lets a function be called above its declaration.
        for statement in statements {
            let declaration = statement
                .child_by_field_name("declaration")
                .unwrap_or(*statement);
            if declaration.kind() == "function_declaration" {
                self.eval(declaration);
            }
        }

        let mut endings = statements.iter().map(|statement| self.run(*statement));
        endings
            .find(|ending| *ending != Ending::GoesOn)
            .unwrap_or_default()
    }

    fn simple_statement(&mut self, node: Node<'a>) -> Ending {
        self.statement(|walker| walker.eval(node));

        let called = self.text(node).split_once('(').map(|(name, _)| name);
        self.tracer.leave(match node.kind() {
            "continue_statement" => Ending::LeavesTurn,
            "break_statement" => Ending::LeavesLoop,
            "return_statement" => Ending::LeavesFunction,
            "raise_statement" | "throw_statement" => Ending::Exits,
            "expression_statement"
                if called.is_some_and(|name| among(name, "sys.exit process.exit exit")) =>
            {
                Ending::Exits
            }
            _ => return Ending::GoesOn,
        })
    }

    /// A field's value on each way that leads here.
    fn values_of(&mut self, node: Node<'a>, field: &str) -> Vec<Value> {
        let mut values = self.statement(|walker| walker.field(node, field));
        values.dedup();
        values
    }

    /// Whether the node's condition holds. `None` unless that is certain. An `else` has none, and holds.
    fn holds(&mut self, node: Node<'a>) -> Option<bool> {
        if node.child_by_field_name("condition").is_none() {
            return Some(true);
        }
        match self.values_of(node, "condition")[..] {
            [Value::Certain(holds)] => Some(holds),
            _ => None,
        }
    }

    fn conditional(&mut self, node: Node<'a>) -> Ending {
        let mut cursor = node.walk();
        let clauses = [node]
            .into_iter()
            .chain(node.children_by_field_name("alternative", &mut cursor));

        // `None` is the way on which no clause runs.
        let mut bodies: Vec<Option<Node>> = Vec::new();
        for clause in clauses.map(Some).chain([None]) {
            let holds = clause.map_or(Some(true), |clause| self.holds(clause));
            if holds != Some(false) {
                bodies.push(
                    clause
                        .map(|clause| clause.child_by_field_name("consequence").unwrap_or(clause)),
                );
            }
            if holds == Some(true) {
                break;
            }
        }
        self.either(bodies, |walker, body| {
            body.map_or(Ending::GoesOn, |body| walker.run(body))
        })
    }

    /// A switch on an argument runs from the case that matches. Any other may start at any case.
    fn switch(&mut self, node: Node<'a>) -> Ending {
        let subjects = self.values_of(node, "value");
        let cases = node
            .child_by_field_name("body")
            .map_or_else(Vec::new, children);

        let (mut starts, mut is_matched) = (Vec::new(), false);
        for (at, case) in cases
            .iter()
            .enumerate()
            .filter(|(_, case)| case.kind() == "switch_case")
        {
            let labels = self.values_of(*case, "value");
            let is_equal = match (&subjects[..], &labels[..]) {
                ([subject], [label]) => self.argument_equals(subject, label),
                _ => None,
            };
            if !is_matched && is_equal != Some(false) {
                starts.push(at);
            }
            is_matched |= is_equal == Some(true);
        }
        if !is_matched {
            let default = cases
                .iter()
                .position(|case| case.kind() == "switch_default");
            starts.push(default.unwrap_or(cases.len()));
        }

        let run_from = |walker: &mut Self, start: usize| {
            let mut endings = cases[start..].iter().map(|case| {
                let body: Vec<Node> = case
                    .children_by_field_name("body", &mut case.walk())
                    .collect();
                walker.run_all(&body)
            });
            endings
                .find(|ending| *ending != Ending::GoesOn)
                .unwrap_or_default()
        };
        self.either(starts, |walker, start| {
            match walker.block(Ending::LeavesLoop, |walker| run_from(walker, start)) {
                Ending::LeavesLoop => Ending::GoesOn,
                other => other,
            }
        })
    }

    /// Python's `match`, of which any one case may run, or none.
    fn pattern_match(&mut self, node: Node<'a>) -> Ending {
        self.values_of(node, "subject");
        let cases = node
            .child_by_field_name("body")
            .map_or_else(Vec::new, children);
        let ways = cases.into_iter().map(Some).chain([None]).collect();
        self.either(ways, |walker, case| {
            case.map_or(Ending::GoesOn, |case| walker.run_field(case, "consequence"))
        })
    }

    fn try_statement(&mut self, node: Node<'a>) -> Ending {
        let parts = children(node);
        let of_kind = |kinds: &str| -> Vec<Node<'a>> {
            parts
                .iter()
                .copied()
                .filter(|part| among(part.kind(), kinds))
                .collect()
        };

        let completed = of_kind("block statement_block else_clause");
        let handle = |walker: &mut Self, handler: Node<'a>| {
            children(handler)
                .pop()
                .map_or(Ending::GoesOn, |body| walker.run(body))
        };
        let ending = self.attempt(
            |walker| walker.run_all(&completed),
            of_kind("except_clause catch_clause"),
            handle,
        );

        ending.max(self.run_all(&of_kind("finally_clause")))
    }

    fn for_each(&mut self, node: Node<'a>) -> Ending {
        let iterables = self.values_of(node, "right");
        self.either(iterables, |walker, iterable| {
            walker.block(Ending::LeavesLoop, |walker| {
                // Items may be those of several ways put together, so a `break` in one turn skips no other.
                walker.for_items(iterable, |walker, item| walker.turn(node, &item));
            });
            walker.maybe(|walker| walker.run_field(node, "alternative"));
            Ending::GoesOn
        })
    }

    fn turn(&mut self, node: Node<'a>, item: &Value) {
        let run = |walker: &mut Self| {
            if let Some(target) = node.child_by_field_name("left") {
                walker.bind(target, item.clone());
            }
            walker.block(Ending::LeavesTurn, |walker| walker.run_field(node, "body"))
        };

        let is_there = match item {
            Value::Text(text) => {
                is_known(text) || matches!(self.tracer.holes.sole(text), Some(Source::OneOf(_)))
            }
            other => *other != Value::Unknown,
        };

        if is_there {
            run(self)
        } else {
            self.maybe(run)
        };
    }

    /// `while`, `do` and JavaScript's counted `for`.
    fn open_loop(&mut self, node: Node<'a>) -> Ending {
        self.run_field(node, "initializer");
        let is_endless = among(self.field_text(node, "condition"), "True (true)");
        let holds = if is_endless || node.kind() == "do_statement" {
            Some(true)
        } else {
            self.holds(node)
        };

        let turn = |walker: &mut Self| {
            walker.block(Ending::LeavesTurn, |walker| walker.run_field(node, "body"));
            walker.run_field(node, "increment");
        };
        self.block(Ending::LeavesLoop, |walker| match holds {
            Some(true) => {
                let mark = walker.tracer.variables.mark();
                turn(walker);
                if walker.tracer.variables.has_gained_values(mark) {
                    walker.repeatedly(turn);
                }
            }
            Some(false) => {}
            None => walker.repeatedly(turn),
        });
        if node.kind() == "do_statement" {
            self.holds(node);
        }
        self.maybe(|walker| walker.run_field(node, "alternative"));
        Ending::GoesOn
    }
}
