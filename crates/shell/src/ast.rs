//! The syntax tree.

use std::cell::OnceCell;
use std::rc::Rc;

/// Commands that run one after another.
pub type List = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    /// It always runs.
    pub first: Pipeline,
    /// Each with the connector before it. Both connectors bind equally, from the left.
    pub rest: Vec<(Connector, Pipeline)>,
    /// Whether it ends in `&`.
    pub background: bool,
}

/// When the next pipeline of a chain runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Connector {
    /// After success: `&&`.
    And,
    /// After failure: `||`.
    Or,
}

/// Commands joined by `|`. A `time` or `coproc` before them is dropped.
#[derive(Clone, Debug, PartialEq)]
pub struct Pipeline {
    /// Whether it starts with `!`.
    pub negated: bool,
    /// Empty for a lone `time` or `!`.
    pub commands: Vec<Command>,
}

/// One stage of a pipeline.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    /// What it is.
    pub kind: CommandKind,
    /// In the order that they are written.
    pub redirects: Vec<Redirect>,
    /// Where the command starts, counted from 1.
    pub line: usize,
}

/// A command without its redirections.
#[derive(Clone, Debug, PartialEq)]
pub enum CommandKind {
    /// `a=b program argument`. Either list may be empty.
    Simple {
        /// Those before the words, and those that `export` and its like are given.
        assignments: Vec<Assignment>,
        /// The program and its arguments.
        words: Vec<Word>,
    },
    /// `( ... )`
    Subshell(List),
    /// `{ ...; }`
    Group(List),
    /// zsh's `{ ... } always { ... }`.
    Always {
        /// The first block.
        body: List,
        /// Runs however that one ends.
        cleanup: List,
    },
    /// `if`, with each `elif`.
    If {
        /// Each is a condition and its body.
        branches: Vec<(List, List)>,
        /// Empty if there is no `else`.
        otherwise: List,
    },
    /// `while` and `until`.
    While {
        /// Which of the two it is.
        repeats: Repeats,
        /// Runs before each turn.
        condition: List,
        /// One turn.
        body: List,
    },
    /// `for`, `select` and zsh's `foreach`.
    For {
        /// Only zsh takes more than one, and then as many words at each turn.
        names: Vec<String>,
        /// With `None`, the loop runs over the positional parameters.
        words: Option<Vec<Word>>,
        /// One turn.
        body: List,
    },
    /// `for ((...))` and zsh's `repeat`.
    CountedFor {
        /// The arithmetic that decides how often it turns.
        header: Word,
        /// One turn.
        body: List,
    },
    /// `case`
    Case {
        /// What the patterns are tried on.
        subject: Word,
        /// In order.
        arms: Vec<CaseArm>,
    },
    /// The definition of a function, which runs nothing yet.
    Function {
        /// What it is called by.
        name: String,
        /// Shared, so that a definition can outlive the tree.
        body: Rc<Command>,
    },
    /// zsh's function with no name, which runs at once.
    Anonymous {
        /// What runs.
        body: Rc<Command>,
        /// Its positional parameters.
        arguments: Vec<Word>,
    },
    /// `[[ ... ]]`, with its operators as words.
    Test(Vec<Word>),
    /// `(( ... ))`
    Arithmetic(Word),
}

/// What keeps a loop going.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repeats {
    /// `while`
    OnSuccess,
    /// `until`
    OnFailure,
}

/// `a | b) ... ;;`
#[derive(Clone, Debug, PartialEq)]
pub struct CaseArm {
    /// Any of them will do.
    pub patterns: Vec<Word>,
    /// May be empty.
    pub body: List,
    /// Ends in `;&`, `;;&` or `;|`, so later arms may run too.
    pub falls_through: bool,
}

/// `name=value`, `name+=value` or `name[index]=value`.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    /// A valid variable name.
    pub name: String,
    /// What is between the brackets.
    pub index: Option<Word>,
    /// Whether it is `+=`.
    pub append: bool,
    /// For `name=(...)`, one [`Part::Array`].
    pub value: Word,
}

/// Sends one of a command's streams elsewhere.
#[derive(Clone, Debug, PartialEq)]
pub struct Redirect {
    /// The descriptor written before the operator, if any.
    pub descriptor: Option<u32>,
    /// The operator, with its word.
    pub kind: RedirectKind,
}

/// A redirection's operator, with its word.
#[derive(Clone, Debug, PartialEq)]
pub enum RedirectKind {
    /// `< file`
    Input(Word),
    /// `>`, `>>`, `&>`, `<>` and their like.
    Output {
        /// The file.
        target: Word,
        /// Whether what the file holds is kept.
        append: bool,
    },
    /// `>&` and `<&`.
    Duplicate {
        /// A descriptor, `-`, or a file name.
        target: Word,
        /// Whether it is `>&`.
        output: bool,
    },
    /// `<<< text`
    HereString(Word),
    /// The body follows the end of the line, so the parser fills it in later.
    Heredoc(Rc<OnceCell<Word>>),
}

/// Parts with no space between them.
pub type Word = Vec<Part>;

/// A piece of a word, with its quotes and escapes gone.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// Unquoted text, in which braces, tildes and globs are active.
    Bare(String),
    /// Text that stands for itself.
    Quoted(String),
    /// `"..."`
    DoubleQuoted(Word),
    /// `$name` or `${...}`.
    Parameter(Box<Parameter>),
    /// `$(...)` or backticks.
    Substitution(List),
    /// `<(...)`, `>(...)` or zsh's `=(...)`.
    Process {
        /// What runs.
        body: List,
        /// Whether it is `>(...)`.
        output: bool,
    },
    /// `$((...))`
    Arithmetic(Word),
    /// The right side of `name=(...)`.
    Array(Vec<Word>),
}

/// `${(flags)<prefix>name[index]<operator><operand>}`, of which `$name` is the shortest form.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameter {
    /// zsh's flags, as written. The signs `=`, `~` and `^` before the name are added to them.
    pub flags: Word,
    /// `#` for a length, `!` for indirection, zsh's `+` for whether it is set.
    pub prefix: Option<char>,
    /// Empty if there is none, or if `inner` stands in its place.
    pub name: String,
    /// In zsh, another expansion in place of the name.
    pub inner: Word,
    /// What is between the brackets.
    pub index: Option<Word>,
    /// Such as `:-` or `##`, or empty. zsh's modifiers, as in `$file:h`, are `:` with their letters as operand.
    pub operator: &'static str,
    /// What follows the operator.
    pub operand: Word,
}

/// The word's text, if it is a single unquoted run.
pub fn bare_text(word: &[Part]) -> Option<&str> {
    match word {
        [Part::Bare(text)] => Some(text),
        _ => None,
    }
}
