//! Words: quoting and substitutions.

use super::{MAX_DEPTH, Parsed, Parser, ends_word};
use crate::{List, Part, Word};

/// Where a word stands, which decides what ends it and which quotes are active.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    Plain,
    /// Where zsh takes a pattern, which may start with a group such as `(#i)`.
    Pattern,
    /// The right side of `=~`, where `|` and parentheses are text.
    Regex,
    DoubleQuoted,
    Heredoc,
    /// The operand in `${...}`.
    Operand {
        in_quotes: bool,
    },
    /// Between a pair of brackets that may nest.
    Bracketed {
        open: u8,
        close: u8,
    },
}

impl Context {
    pub(super) fn in_quotes(self) -> bool {
        matches!(
            self,
            Self::DoubleQuoted | Self::Heredoc | Self::Operand { in_quotes: true }
        )
    }
}

#[derive(Clone, Copy)]
enum Quoting {
    Bare,
    Quoted,
}

/// Adds to the last part if that is quoted in the same way.
fn push_text(word: &mut Word, text: &str, quoting: Quoting) {
    match (word.last_mut(), quoting) {
        (Some(Part::Quoted(last)), Quoting::Quoted) | (Some(Part::Bare(last)), Quoting::Bare) => {
            last.push_str(text)
        }
        (_, Quoting::Quoted) => word.push(Part::Quoted(text.to_owned())),
        (_, Quoting::Bare) => word.push(Part::Bare(text.to_owned())),
    }
}

impl Parser<'_> {
    /// Parses one word. It is empty if the cursor is at whatever ends a word in this context.
    pub(super) fn word(&mut self, context: Context) -> Parsed<Word> {
        // Most words have one part, and room for more would double the size of a large tree.
        let mut word = Word::with_capacity(1);
        let mut open_brackets = 0;
        while let Some(byte) = self.peek() {
            let opens_list = self.peek_at(1) == Some(b'(');
            match (byte, context) {
                (b'\\', _) => self.escape(&mut word, context),
                (b'$', _) => self.dollar(&mut word, context)?,
                (b'`', _) => word.push(Part::Substitution(self.backticks(context)?)),
                (b'"', Context::DoubleQuoted) | (b'}', Context::Operand { .. }) => break,
                (b'"', _) if context != Context::Heredoc => word.push(self.double_quoted()?),
                (b'\'', _) if !context.in_quotes() => {
                    word.push(Part::Quoted(self.single_quoted()?))
                }
                (b'\'', Context::Operand { .. }) => self.quotes_in_quoted_operand(&mut word)?,
                (b'<' | b'>', Context::Plain | Context::Operand { in_quotes: false })
                    if opens_list =>
                {
                    self.at += 1;
                    word.push(Part::Process {
                        body: self.substitution()?,
                        output: byte == b'>',
                    });
                }
                (b'=', Context::Plain) if opens_list && word.is_empty() => {
                    self.at += 1;
                    word.push(Part::Process {
                        body: self.substitution()?,
                        output: false,
                    });
                }
                (b'(', Context::Plain) if word.is_empty() && !self.at_zsh_pattern() => break,
                (b'<', Context::Plain | Context::Pattern) if self.number_range_length() > 0 => {
                    push_text(
                        &mut word,
                        self.take(self.number_range_length()),
                        Quoting::Bare,
                    );
                }
                (b'(', Context::Plain | Context::Pattern | Context::Regex) => {
                    self.pattern_group(&mut word)?
                }
                (b'|', Context::Regex) => push_text(&mut word, self.take(1), Quoting::Bare),
                (_, Context::Plain | Context::Pattern | Context::Regex) if ends_word(byte) => break,
                (_, Context::Bracketed { close, .. }) if byte == close && open_brackets == 0 => {
                    break;
                }
                _ => {
                    if let Context::Bracketed { open, close } = context {
                        open_brackets += i32::from(byte == open) - i32::from(byte == close);
                    }
                    let is_plain = |byte: &u8| !ends_word(*byte) && !b"\\$`\"'}[]".contains(byte);
                    let length = 1 + self.rest().bytes().skip(1).take_while(is_plain).count();
                    push_text(
                        &mut word,
                        self.take(length),
                        if context.in_quotes() {
                            Quoting::Quoted
                        } else {
                            Quoting::Bare
                        },
                    );
                }
            }
        }
        Ok(word)
    }

    /// In zsh a pattern may start with a group, as in `(dist|build)`.
    fn at_zsh_pattern(&self) -> bool {
        let group = self.rest().split([')', ' ', '\n']).next().unwrap_or("");
        self.is_zsh() && group.contains('|')
    }

    /// The length of zsh's pattern for a number, such as `<1-12>`, or 0 if none is here.
    pub(super) fn number_range_length(&self) -> usize {
        let Some(after) = self.rest().strip_prefix('<').filter(|_| self.is_zsh()) else {
            return 0;
        };
        let length = after
            .bytes()
            .take_while(|byte| byte.is_ascii_digit() || *byte == b'-')
            .count();
        let is_range = after[..length].contains('-') && after[length..].starts_with('>');
        if is_range { length + 2 } else { 0 }
    }

    fn escape(&mut self, word: &mut Word, context: Context) {
        self.at += 1;
        let escaped = self.take_char();
        let is_special = match escaped {
            "\n" => return,
            "" => false,
            "$" | "`" | "\\" => true,
            "\"" => context != Context::Heredoc,
            "}" if matches!(context, Context::Operand { .. }) => true,
            _ => !context.in_quotes(),
        };
        push_text(word, if is_special { "" } else { "\\" }, Quoting::Quoted);
        push_text(word, escaped, Quoting::Quoted);
    }

    fn single_quoted(&mut self) -> Parsed<String> {
        let Some(length) = self.rest()[1..].find('\'') else {
            return self.fail("a closing '");
        };
        Ok(self.take(length + 2)[1..=length].to_owned())
    }

    /// In `"${x:-'...'}"` single quotes hide a closing brace but not a substitution.
    fn quotes_in_quoted_operand(&mut self, word: &mut Word) -> Parsed<()> {
        let (line, text) = (self.line(), self.single_quoted()?);
        let inner = self
            .for_part(&text, line)
            .nested(|inner| inner.word(Context::Heredoc));
        match inner {
            Err(super::ParseError::Syntax { .. }) => word.push(Part::Quoted(text)),
            parts => word.extend(parts?),
        }
        Ok(())
    }

    pub(super) fn double_quoted(&mut self) -> Parsed<Part> {
        self.at += 1;
        let parts = self.word(Context::DoubleQuoted)?;
        if self.eat("\"") {
            Ok(Part::DoubleQuoted(parts))
        } else {
            self.fail("a closing \"")
        }
    }

    /// An extended glob such as `!(keep)`, or a zsh qualifier such as `*(N)`.
    fn pattern_group(&mut self, word: &mut Word) -> Parsed<()> {
        push_text(word, self.take(1), Quoting::Bare);
        for part in self.bracketed(b'(', ")")? {
            match part {
                Part::Bare(text) => push_text(word, &text, Quoting::Bare),
                other => word.push(other),
            }
        }
        push_text(word, ")", Quoting::Bare);
        Ok(())
    }

    pub(super) fn bracketed(&mut self, open: u8, close: &'static str) -> Parsed<Word> {
        let inner = self.nested(|parser| {
            parser.word(Context::Bracketed {
                open,
                close: close.as_bytes()[0],
            })
        })?;
        self.expect(close)?;
        Ok(inner)
    }

    pub(super) fn index(&mut self) -> Parsed<Option<Word>> {
        self.eat("[").then(|| self.bracketed(b'[', "]")).transpose()
    }

    /// Whether `((` opens arithmetic, and not two subshells as in `((a); b)`.
    pub(super) fn at_arithmetic(&self) -> bool {
        let Some(inner) = self.rest().strip_prefix("((") else {
            return false;
        };
        let mut open = 1;
        let close = inner.bytes().position(|byte| {
            open += usize::from(byte == b'(');
            open -= usize::from(byte == b')');
            open == 0 || open > MAX_DEPTH
        });
        open == 0 && close.is_some_and(|close| inner[close..].starts_with("))"))
    }

    pub(super) fn arithmetic(&mut self) -> Parsed<Word> {
        self.at += 2;
        self.bracketed(b'(', "))")
    }

    pub(super) fn dollar(&mut self, word: &mut Word, context: Context) -> Parsed<()> {
        self.at += 1;
        let part = match self.peek() {
            Some(b'(') if self.at_arithmetic() => Part::Arithmetic(self.arithmetic()?),
            Some(b'(') => Part::Substitution(self.substitution()?),
            Some(b'[') => Part::Arithmetic(self.index()?.unwrap_or_default()),
            // `${ command; }` runs a command in bash 5.3 and in zsh.
            Some(b'{') if matches!(self.peek_at(1), Some(b' ' | b'\t' | b'\n' | b'|')) => {
                self.at += 2;
                let body = self.nested(Self::list)?;
                self.expect("}")?;
                Part::Substitution(body)
            }
            Some(b'{') => Part::Parameter(Box::new(
                self.nested(|parser| parser.braced_parameter(context))?,
            )),
            Some(b'\'') if !matches!(context, Context::DoubleQuoted | Context::Heredoc) => {
                Part::Quoted(self.c_string()?)
            }
            Some(b'"') if !context.in_quotes() => self.double_quoted()?,
            _ => match self.short_parameter()? {
                Some(parameter) => Part::Parameter(Box::new(parameter)),
                None => {
                    push_text(word, "$", Quoting::Quoted);
                    return Ok(());
                }
            },
        };
        word.push(part);
        Ok(())
    }

    fn substitution(&mut self) -> Parsed<List> {
        self.at += 1;
        let outer_heredocs = std::mem::take(&mut self.heredocs);
        self.open_substitutions += 1;
        let body = self.nested(Self::list)?;
        self.open_substitutions -= 1;
        let inner_heredocs = std::mem::replace(&mut self.heredocs, outer_heredocs);
        self.heredocs.extend(inner_heredocs);
        self.expect(")")?;
        Ok(body)
    }

    fn backticks(&mut self, context: Context) -> Parsed<List> {
        let line = self.line();
        self.at += 1;
        let mut text = String::new();
        loop {
            match self.take_char() {
                "" => return self.fail("a closing `"),
                "`" => return self.for_part(&text, line).nested(Parser::script),
                "\\" => {
                    let escaped = self.take_char();
                    if !(matches!(escaped, "$" | "`" | "\\")
                        || escaped == "\"" && context == Context::DoubleQuoted)
                    {
                        text.push('\\');
                    }
                    text.push_str(escaped);
                }
                other => text.push_str(other),
            }
        }
    }

    fn c_string(&mut self) -> Parsed<String> {
        self.at += 1;
        let start = self.at;
        loop {
            match self.take_char() {
                "" => return self.fail("a closing '"),
                "'" => return Ok(crate::unescape(&self.text[start..self.at - 1])),
                "\\" => self.take_char(),
                other => other,
            };
        }
    }
}
