//! Command-line arguments, read the way `getopt` would.
//!
//! Lists of options are written as one string: `"-r -R --recursive"`.

/// A command's options and operands. An option that nobody asks about is ignored, so reading never fails.
pub struct Args<'a> {
    /// Names come without their dashes.
    options: Vec<Given<'a>>,
    /// The words that are neither an option nor its value.
    pub operands: Vec<&'a str>,
    /// How many operands came before `--`.
    pub separator: Option<usize>,
    spelling: Spelling,
}

/// How much of a long option's name has to be written.
#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Full,
    Abbreviated,
}

struct Given<'a> {
    name: &'a str,
    long: bool,
    value: Option<&'a str>,
}

impl Given<'_> {
    fn is_any(&self, names: &str, spelling: Spelling) -> bool {
        names
            .split_ascii_whitespace()
            .any(|name| self.is(name, spelling))
    }

    fn is(&self, name: &str, spelling: Spelling) -> bool {
        let Some(long) = name.strip_prefix("--") else {
            return !self.long && name.get(1..) == Some(self.name);
        };

        match long.strip_prefix(self.name) {
            _ if !self.long => false,
            None => false,
            Some("") => true,
            // `--force` is an option of its own, and not short for `--force-with-lease`.
            Some(rest) => {
                spelling == Spelling::Abbreviated && !self.name.is_empty() && !rest.starts_with('-')
            }
        }
    }
}

impl<'a> Args<'a> {
    /// `valued` lists the options that take the next word as their value.
    pub fn parse(words: &'a [String], valued: &str) -> Self {
        Self::read(words, valued, Spelling::Full)
    }

    /// As git and the GNU tools read them: any start of a long option's name will do.
    pub fn abbreviated(words: &'a [String], valued: &str) -> Self {
        Self::read(words, valued, Spelling::Abbreviated)
    }

    /// The options before the first operand, and the words from that operand on.
    pub fn leading(words: &'a [String], valued: &str) -> (Self, &'a [String]) {
        let mut args = Self::new(Spelling::Full);
        let mut rest = words;
        while let [word, after @ ..] = rest
            && !args.is_operand(word)
        {
            rest = after;
            args.read_option(word, &mut rest, valued);
        }
        (args, rest)
    }

    fn new(spelling: Spelling) -> Self {
        Self {
            options: Vec::new(),
            operands: Vec::new(),
            separator: None,
            spelling,
        }
    }

    fn read(mut words: &'a [String], valued: &str, spelling: Spelling) -> Self {
        let mut args = Self::new(spelling);
        while let Some(word) = next_word(&mut words) {
            if args.is_operand(word) {
                args.operands.push(word);
            } else {
                args.read_option(word, &mut words, valued);
            }
        }
        args
    }

    fn is_operand(&self, word: &str) -> bool {
        self.separator.is_some() || word == "-" || !word.starts_with('-')
    }

    /// Takes the option's value from `rest`, if it needs one.
    fn read_option(&mut self, word: &'a str, rest: &mut &'a [String], valued: &str) {
        match word.strip_prefix("--") {
            Some("") => self.separator = Some(self.operands.len()),
            Some(option) => self.read_long(option, rest, valued),
            None => self.read_letters(&word[1..], rest, valued),
        }
    }

    fn read_long(&mut self, option: &'a str, rest: &mut &'a [String], valued: &str) {
        let mut given = Given {
            name: option,
            long: true,
            value: None,
        };
        if let Some((name, value)) = option.split_once('=') {
            given.name = name;
            given.value = Some(value);
        } else if given.is_any(valued, self.spelling) {
            given.value = next_word(rest);
        }
        self.options.push(given);
    }

    /// A letter that takes a value ends the cluster.
    fn read_letters(&mut self, letters: &'a str, rest: &mut &'a [String], valued: &str) {
        for (at, letter) in letters.char_indices() {
            let (name, attached) = letters[at..].split_at(letter.len_utf8());
            let given = Given {
                name,
                long: false,
                value: None,
            };
            if given.is_any(valued, self.spelling) {
                let value = if attached.is_empty() {
                    next_word(rest)
                } else {
                    Some(attached)
                };
                return self.options.push(Given { value, ..given });
            }
            self.options.push(given);
        }
    }

    /// Whether any of these options is given.
    pub fn has(&self, names: &str) -> bool {
        self.options
            .iter()
            .any(|given| given.is_any(names, self.spelling))
    }

    /// `Some(true)` if one of `on` comes last, `Some(false)` if one of `off` does.
    pub fn switch(&self, on: &str, off: &str) -> Option<bool> {
        for given in self.options.iter().rev() {
            if given.is_any(on, self.spelling) {
                return Some(true);
            }
            if given.is_any(off, self.spelling) {
                return Some(false);
            }
        }
        None
    }

    /// In the order given. An option that was not listed as `valued` only has one after `=`.
    pub fn values(&self, names: &str) -> Vec<&'a str> {
        self.options
            .iter()
            .filter(|given| given.is_any(names, self.spelling))
            .filter_map(|given| given.value)
            .collect()
    }

    /// The last of [`Self::values`], which is the one that programs go by.
    pub fn value(&self, names: &str) -> Option<&'a str> {
        self.values(names).pop()
    }

    /// The operand at this position, or an empty string.
    pub fn operand(&self, index: usize) -> &'a str {
        self.operands.get(index).copied().unwrap_or_default()
    }

    /// Empty if there are not that many.
    pub fn operands_from(&self, index: usize) -> &[&'a str] {
        self.operands.get(index..).unwrap_or_default()
    }
}

fn next_word<'a>(words: &mut &'a [String]) -> Option<&'a str> {
    words.split_off_first().map(String::as_str)
}
