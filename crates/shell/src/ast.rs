//! The syntax tree.

use std::cell::OnceCell;
use std::rc::Rc;

/// Commands that run one after another.
pub type List = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    pub first: Pipeline,
    pub rest: Vec<(Connector, Pipeline)>,
    pub background: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Connector {
    And,
    Or,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pipeline {
    pub negated: bool,
    pub commands: Vec<Command>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub kind: CommandKind,
    pub redirects: Vec<Redirect>,
    /// Where the command starts, counted from 1.
    pub line: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CommandKind {
    Simple {
        assignments: Vec<Assignment>,
        words: Vec<Word>,
    },
    Subshell(List),
    Group(List),
    /// Each branch is a condition and its body.
    If {
        branches: Vec<(List, List)>,
        otherwise: List,
    },
    While {
        until: bool,
        condition: List,
        body: List,
    },
    /// `for` and `select`. Without `words` the loop runs over the positional parameters.
    For {
        name: String,
        words: Option<Vec<Word>>,
        body: List,
    },
    CountedFor {
        header: Word,
        body: List,
    },
    Case {
        subject: Word,
        arms: Vec<CaseArm>,
    },
    Function {
        name: String,
        body: Rc<Command>,
    },
    /// `[[ ... ]]`, with its operators as words.
    Test(Vec<Word>),
    Arithmetic(Word),
}

#[derive(Clone, Debug, PartialEq)]
pub struct CaseArm {
    pub patterns: Vec<Word>,
    pub body: List,
    /// Ends in `;&` or `;;&`, so later arms may run too.
    pub falls_through: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub name: String,
    pub index: Option<Word>,
    pub append: bool,
    pub value: Word,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Redirect {
    /// The descriptor written before the operator, if any.
    pub descriptor: Option<u32>,
    pub kind: RedirectKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RedirectKind {
    Input(Word),
    Output {
        target: Word,
        append: bool,
    },
    /// `>&` and `<&`: a descriptor, `-`, or a file name.
    Duplicate {
        target: Word,
        output: bool,
    },
    HereString(Word),
    /// The body follows the end of the line, so the parser fills it in later.
    Heredoc(Rc<OnceCell<Word>>),
}

pub type Word = Vec<Part>;

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// Unquoted text, in which braces, tildes and globs are active.
    Bare(String),
    /// Text that stands for itself.
    Quoted(String),
    DoubleQuoted(Word),
    Parameter(Box<Parameter>),
    /// `$(...)` or backticks.
    Substitution(List),
    /// `<(...)`, or `>(...)` when `output` is set.
    Process {
        body: List,
        output: bool,
    },
    Arithmetic(Word),
    /// The right side of `name=(...)`.
    Array(Vec<Word>),
}

/// `$name` or `${name[index]<operator><operand>}`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameter {
    /// `#` for a length, `!` for indirection, `(` for zsh flags.
    pub prefix: Option<char>,
    pub name: String,
    pub index: Option<Word>,
    pub operator: &'static str,
    pub operand: Word,
}

/// The word's text, if it is a single unquoted run.
pub fn bare_text(word: &[Part]) -> Option<&str> {
    match word {
        [Part::Bare(text)] => Some(text),
        _ => None,
    }
}
