//! Command-line arguments, read the way `getopt` would.
//!
//! Lists of options are written as one string: `"-r -R --recursive"`.

pub struct Args<'a> {
    /// Names come without their dashes.
    options: Vec<Given<'a>>,
    pub operands: Vec<&'a str>,
    /// How many operands came before `--`.
    pub separator: Option<usize>,
    abbreviates: bool,
}

struct Given<'a> {
    name: &'a str,
    long: bool,
    value: Option<&'a str>,
}

impl Given<'_> {
    fn is_any(&self, names: &str, abbreviates: bool) -> bool {
        names
            .split_ascii_whitespace()
            .any(|name| match name.strip_prefix("--") {
                Some(long) => {
                    self.long
                        && (long == self.name
                            || (abbreviates
                                && !self.name.is_empty()
                                && long
                                    .strip_prefix(self.name)
                                    .is_some_and(|rest| !rest.starts_with('-'))))
                }
                None => !self.long && name.get(1..) == Some(self.name),
            })
    }
}

impl<'a> Args<'a> {
    /// `valued` lists the options that take the next word as their value.
    pub fn parse(words: &'a [String], valued: &str) -> Self {
        Self::read(words, valued, false, false).0
    }

    /// As git and the GNU tools read them: any start of a long option's name will do.
    pub fn abbreviated(words: &'a [String], valued: &str) -> Self {
        Self::read(words, valued, true, false).0
    }

    /// The options before the first operand, and the words from that operand on.
    pub fn leading(words: &'a [String], valued: &str) -> (Self, &'a [String]) {
        Self::read(words, valued, false, true)
    }

    fn read(
        words: &'a [String],
        valued: &str,
        abbreviates: bool,
        leading_only: bool,
    ) -> (Self, &'a [String]) {
        let mut args = Self {
            options: Vec::new(),
            operands: Vec::new(),
            separator: None,
            abbreviates,
        };
        let mut rest = words;
        while let [word, after @ ..] = rest {
            let is_operand = args.separator.is_some() || word == "-" || !word.starts_with('-');
            if is_operand && leading_only {
                break;
            }
            rest = after;
            let mut next_word = || rest.split_off_first().map(String::as_str);
            if is_operand {
                args.operands.push(word);
            } else if word == "--" {
                args.separator = Some(args.operands.len());
            } else if let Some(option) = word.strip_prefix("--") {
                let (name, value) = option
                    .split_once('=')
                    .map_or((option, None), |(name, value)| (name, Some(value)));
                let mut given = Given {
                    name,
                    long: true,
                    value,
                };
                if value.is_none() && given.is_any(valued, abbreviates) {
                    given.value = next_word();
                }
                args.options.push(given);
            } else {
                for (at, letter) in word.char_indices().skip(1) {
                    let (name, attached) = word[at..].split_at(letter.len_utf8());
                    let given = Given {
                        name,
                        long: false,
                        value: None,
                    };
                    if given.is_any(valued, false) {
                        let value = if attached.is_empty() {
                            next_word()
                        } else {
                            Some(attached)
                        };
                        args.options.push(Given { value, ..given });
                        break;
                    }
                    args.options.push(given);
                }
            }
        }
        (args, rest)
    }

    pub fn has(&self, names: &str) -> bool {
        self.options
            .iter()
            .any(|given| given.is_any(names, self.abbreviates))
    }

    /// `Some(true)` if one of `on` comes last, `Some(false)` if one of `off` does.
    pub fn switch(&self, on: &str, off: &str) -> Option<bool> {
        let mut options = self.options.iter().rev();
        options
            .find_map(|given| {
                [(on, true), (off, false)]
                    .into_iter()
                    .find(|(names, _)| given.is_any(names, self.abbreviates))
            })
            .map(|row| row.1)
    }

    pub fn values(&self, names: &str) -> Vec<&'a str> {
        self.options
            .iter()
            .filter(|given| given.is_any(names, self.abbreviates))
            .filter_map(|given| given.value)
            .collect()
    }

    pub fn value(&self, names: &str) -> Option<&'a str> {
        self.values(names).pop()
    }

    /// The operand at this position, or an empty string.
    pub fn operand(&self, index: usize) -> &'a str {
        self.operands.get(index).copied().unwrap_or_default()
    }

    pub fn operands_from(&self, index: usize) -> &[&'a str] {
        self.operands.get(index..).unwrap_or_default()
    }
}

/// Whether a word is in a space-separated list.
pub fn among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

pub fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}

/// Words as shell text that reads back as the same words.
pub fn quoted(words: &[String]) -> String {
    words
        .iter()
        .map(|word| format!("'{}'", word.replace('\'', r"'\''")))
        .collect::<Vec<String>>()
        .join(" ")
}
