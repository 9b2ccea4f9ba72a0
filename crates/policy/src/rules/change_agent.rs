use project::Protected;

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::Rule;

pub const RULE: Rule = Rule {
    id: "change-agent",
    summary: "Changing an agent's settings, hooks, subagents, skills or MCP servers",
    explanation: "One line in these files can switch the guard off or run a program at every start. A \
        project's own `CLAUDE.md` is not covered.",
    advice: "Tell the user which setting you want to change and why.",
    stops: &[
        "echo '{}' > ~/.claude/settings.json",
        "echo '{}' > .mcp.json",
    ],
    passes: &[
        "cat ~/.claude/settings.json",
        "echo \"Use tabs.\" >> CLAUDE.md",
    ],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Answer {
    context.object_to_protected(
        Protected::AgentConfig,
        "which decides what coding agents may do",
    )
}
