//! Reads the verdict of a security review: `Ship`, `Ship after fixing: ...` or `Do not ship: ...`.
//!
//! Models dress that line in Markdown, put a label before it, and sometimes write on after it.

use model::wording;

const LONGEST_QUOTE: usize = 400;
/// Words that may stand before the verdict, as in "My final verdict is".
const LABEL: &str = "my our the final overall security review release ship verdict recommendation conclusion \
    decision result status summary assessment bottom line tl dr is i recommend would say so therefore";
const REFUSALS: [&str; 12] = [
    "do not ship",
    "don t ship",
    "dont ship",
    "not ship",
    "no ship",
    "no go",
    "should not ship",
    "must not ship",
    "cannot ship",
    "not ready to ship",
    "not safe to ship",
    "not ok to ship",
];
const APPROVALS: [&str; 11] = [
    "ship it",
    "ship as is",
    "ship with no changes",
    "ship with confidence",
    "ship",
    "ok to ship",
    "okay to ship",
    "safe to ship",
    "ready to ship",
    "good to ship",
    "clear to ship",
];
/// After "Ship", each of these takes it back.
const CONDITIONS: &str = "after once only when if but unless until provided pending except with subject \
    assuming conditional conditionally not never blocked denied fix";

/// What a security review concluded. Only [`Self::Ship`] lets shipping go ahead unasked.
#[derive(Debug, PartialEq)]
pub enum Verdict {
    /// Without any condition.
    Ship,
    /// Holds the review's own words.
    Objects(String),
    /// No line of the answer gives one.
    Missing,
}

/// What one sentence says.
#[derive(Clone, Copy, PartialEq)]
enum Saying {
    Ship,
    /// In the brief's own form, which nothing else in the answer outweighs.
    Objects,
    /// Starts like an objection, and may be advice such as "Do not ship the test data".
    MayObject,
}

/// A sentence that gives a verdict.
struct Statement<'a> {
    saying: Saying,
    sentence: &'a str,
    /// Its position among the lines.
    at: usize,
    /// It is in a code block or a block quote.
    is_quoted: bool,
}

impl Verdict {
    /// An objection in the brief's own form wins. Otherwise the last statement does.
    pub fn of(answer: &str) -> Self {
        let lines = unwrapped(answer);
        let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
        let mut found = statements(&lines);

        // What is quoted, from a file or an earlier review, counts only if the review says nothing itself.
        let is_own =
            |statement: &Statement| !statement.is_quoted || statement.at + 1 == lines.len();
        if found.iter().any(is_own) {
            found.retain(is_own);
        } else if let Some(last) = found.last()
            && last.saying == Saying::Ship
            && last.at + 2 < lines.len()
        {
            return Self::Missing;
        }

        let objection = found
            .iter()
            .rfind(|statement| statement.saying == Saying::Objects);
        match objection.or(found.last()) {
            None => Self::Missing,
            Some(last) if last.saying == Saying::Ship => Self::Ship,
            Some(last) => Self::Objects(quote(last.sentence, &lines[last.at + 1..])),
        }
    }
}

/// The first statement of each line that has one.
fn statements<'a>(lines: &[&'a str]) -> Vec<Statement<'a>> {
    let mut found = Vec::new();
    let mut is_fenced = false;
    for (at, line) in lines.iter().enumerate() {
        is_fenced ^= line.starts_with("```");
        let is_quoted = is_fenced || line.starts_with('>');

        let first = sentences(line).find_map(|sentence| Some((saying(sentence)?, sentence)));
        if let Some((saying, sentence)) = first {
            found.push(Statement {
                saying,
                sentence,
                at,
                is_quoted,
            });
        }
    }
    found
}

/// The lines that are not blank. One that starts in lower case carries on a few words before it.
fn unwrapped(answer: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut is_open = false;
    for line in answer.lines().map(str::trim) {
        match lines.last_mut() {
            Some(last) if is_open && line.starts_with(char::is_lowercase) => {
                *last += &format!(" {line}")
            }
            _ if line.is_empty() => {}
            _ => lines.push(line.to_owned()),
        }

        is_open = line
            .trim_end_matches(['*', '_'])
            .ends_with(char::is_alphabetic)
            && !line.starts_with(['#', '`'])
            && line.len() < 20;
    }
    lines
}

/// The line from the start of each of its sentences or table cells.
fn sentences(line: &str) -> impl Iterator<Item = &str> {
    let ends = line.char_indices().filter(|(at, character)| {
        *character == '|'
            || (matches!(character, '.' | '!') && line[at + 1..].starts_with([' ', '*']))
    });
    [line]
        .into_iter()
        .chain(ends.map(|(at, _)| &line[at + 1..]))
}

/// A word in lower case, and whether punctuation or the line's end follows it.
struct Word {
    text: String,
    ends_clause: bool,
}

/// The first words, without markup, symbols or the number of a list item.
fn words(sentence: &str) -> Vec<Word> {
    const MOST_BYTES: usize = 300;
    let mut rest = &sentence[..sentence.floor_char_boundary(MOST_BYTES)];
    let mut words = Vec::new();
    while let Some(start) = rest.find(char::is_alphabetic) {
        let length = rest[start..]
            .find(|c: char| !c.is_alphabetic())
            .unwrap_or(rest.len() - start);
        let text = rest[start..start + length].to_lowercase();
        rest = &rest[start + length..];

        let gap = &rest[..rest.find(char::is_alphabetic).unwrap_or(rest.len())];
        let ends_clause = gap.len() == rest.len()
            || !matches!(
                gap.trim_matches(['*', '_', '`']),
                " " | "-" | "'" | "’" | ""
            );
        words.push(Word { text, ends_clause });
    }
    words
}

fn saying(sentence: &str) -> Option<Saying> {
    let words = words(sentence);
    let is_among = |word: &Word, list: &str| list.split_whitespace().any(|own| own == word.text);
    let label = words
        .iter()
        .take_while(|word| is_among(word, LABEL))
        .count();

    // One part of the project may be named first, as in "Backend: Do not ship: ...".
    let is_history = words
        .iter()
        .take(3)
        .any(|word| is_among(word, "previous previously earlier last was if before old"));
    let after_name = words
        .iter()
        .take(3)
        .position(|word| word.ends_clause)
        .map(|at| &words[at + 1..]);
    if !is_history
        && after_name
            .and_then(|rest| strip_phrase(rest, &REFUSALS))
            .is_some_and(|(last, _)| last.ends_clause)
    {
        return Some(Saying::Objects);
    }

    // "Ship" can be part of the label too, as in "Ship decision: do not ship".
    (0..=label).rev().find_map(|start| {
        let words = &words[start..];
        if let Some((last, _)) = strip_phrase(words, &REFUSALS) {
            return Some(if last.ends_clause {
                Saying::Objects
            } else {
                Saying::MayObject
            });
        }

        let (last, rest) = strip_phrase(words, &APPROVALS)?;
        match rest {
            [next, ..] if is_among(next, CONDITIONS) => Some(Saying::Objects),
            [next, ..] if next.text == "no" && next.ends_clause => Some(Saying::Objects),
            [] if sentence.contains(['❌', '🚫', '⛔', '🛑', '✗']) => Some(Saying::Objects),
            _ if strip_phrase(rest, &REFUSALS).is_some() => Some(Saying::Objects),
            _ => (last.ends_clause && !sentence.trim_end_matches(['*', ' ']).ends_with('?'))
                .then_some(Saying::Ship),
        }
    })
}

/// If the words start with one of the phrases: its last word, and the words after it.
fn strip_phrase<'a>(words: &'a [Word], phrases: &[&str]) -> Option<(&'a Word, &'a [Word])> {
    phrases.iter().find_map(|phrase| {
        let (start, rest) = words.split_at_checked(phrase.split(' ').count())?;
        start
            .iter()
            .map(|word| word.text.as_str())
            .eq(phrase.split(' '))
            .then_some((start.last()?, rest))
    })
}

/// The verdict with its reason, which may stand on the lines below it.
fn quote(sentence: &str, below: &[&str]) -> String {
    let plain = |line: &str| {
        let line = line.replace(['*', '`'], "");
        line.trim_start_matches(|c: char| !c.is_alphanumeric())
            .trim_end_matches(['|', ' '])
            .to_owned()
    };

    let mut quote = plain(sentence);
    let is_bare = ["ship", "fixing"]
        .iter()
        .any(|end| words(&quote).last().is_some_and(|last| last.text == *end));
    if quote.ends_with(':') || is_bare {
        let reasons = below
            .iter()
            .take(4)
            .take_while(|line| !line.starts_with('#'));
        for line in reasons {
            quote += if quote.ends_with([':', '.']) {
                " "
            } else {
                ". "
            };
            quote += &plain(line);
        }
    }
    wording::shorten(quote.trim_end_matches(['.', ' ']), LONGEST_QUOTE)
}
