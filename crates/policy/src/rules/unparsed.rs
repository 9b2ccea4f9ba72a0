use model::Effect;

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::Rule;

pub const RULE: Rule = Rule {
    id: "unparsed",
    summary: "Shell that does not parse",
    explanation: "What cannot be read cannot be judged, and a shell may run the lines before the mistake.",
    advice: "Check the quoting, or put the commands in a script file.",
    stops: &["echo 'unfinished"],
    passes: &["echo 'finished'"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Answer {
    context.object_to(|effect| match effect {
        Effect::Unparsed(cause) => Some(format!(
            "cannot be checked, because it is not valid shell: {cause}"
        )),
        _ => None,
    })
}
