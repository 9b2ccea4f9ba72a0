use project::Protected;

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::Rule;

pub const RULE: Rule = Rule {
    id: "change-startup",
    summary: "Changing git hooks or shell start-up files",
    explanation: "What is written there runs later, by itself, where no guard sees it.",
    advice: "Set what you need for this one command, or give the user the line to add.",
    stops: &[
        "echo 'alias ls=sl' >> ~/.bashrc",
        "echo 'exit 0' > .git/hooks/pre-push",
    ],
    passes: &["cat ~/.bashrc"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Answer {
    context
        .object_to_protected(
            Protected::Startup,
            "which takes effect whenever you log in or open a terminal",
        )
        .or_else(|| {
            context
                .object_to_protected(Protected::GitHooks, "which decides what git runs by itself")
        })
}
