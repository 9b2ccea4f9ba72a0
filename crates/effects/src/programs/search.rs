//! grep, ripgrep and their like. A recursive search reads only the files in which it would find something.

use std::cell::OnceCell;
use std::io::ErrorKind;
use std::path::Path;
use std::rc::Rc;

use model::file_set::{Choice, Select};
use model::{Access, FileSet};
use platform::paths::{self, path_matches};
use platform::text;
use project::Machine;
use regex_lite::{Regex, RegexBuilder};
use shell::Args;

use super::filters::some_lines;
use crate::holes::{ENVIRONMENT, Source, UNKNOWN, is_known};
use crate::state::Tracer;
use crate::words::{among, owned};

const GREP_VALUED: &str = "-e -f -m -A -B -C -d -D --regexp --file --max-count --after-context \
    --before-context --context --include --exclude --exclude-dir --directories";
const RIPGREP_VALUED: &str = "-e -f -m -A -B -C -d -g -t -T -j -M -E -r --regexp --file --max-count \
    --after-context --before-context --context --glob --iglob --type --type-not --max-depth --max-columns \
    --replace --sort --sortr --color --threads --pre --ignore --ignore-dir --max-filesize --type-add";
const RIPGREP_LIKE: &str = "rg ag ack";
const SHOWING_NO_LINES: &str = "-q -c -l -L --quiet --silent --count --count-matches --files-with-matches \
    --files-without-match --files";
/// More operands than this came from a wildcard, and were not picked one by one.
const MOST_NAMED: usize = 3;

#[derive(Clone, Copy, Default, PartialEq)]
enum Syntax {
    Fixed,
    Basic,
    #[default]
    Extended,
}

/// Whether upper and lower case are told apart.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Case {
    #[default]
    Matters,
    Ignored,
}

/// What a search looks for, and in which files.
#[derive(Default)]
pub struct Search {
    patterns: Vec<String>,
    syntax: Syntax,
    case: Case,
    whole_words: bool,
    /// Prints lines whatever the patterns say, as `-v` and `-f` may.
    matches_anything: bool,
    recursive: bool,
    skips_hidden: bool,
    skips_ignored: bool,
    include: Vec<String>,
    exclude: Vec<String>,
    compiled: OnceCell<Option<Regex>>,
}

impl Search {
    /// The search tools of agents run ripgrep over hidden files too.
    pub fn of_tool(pattern: &str, globs: Option<&str>, case: Case) -> Self {
        let mut search = Self {
            patterns: vec![pattern.to_owned()],
            case,
            recursive: true,
            skips_ignored: true,
            ..Self::default()
        };
        for glob in globs.unwrap_or_default().split_whitespace() {
            search.add_glob(glob);
        }
        search
    }

    /// `words` are what `args` was read from.
    fn of_command(name: &str, args: &Args, words: &[String], patterns: &[&str]) -> Self {
        let is_ripgrep = among(name, RIPGREP_LIKE);
        let syntax = if name == "fgrep" || args.has("-F --fixed-strings") {
            Syntax::Fixed
        } else if is_ripgrep || name == "egrep" || args.has("-E -P --extended-regexp --perl-regexp")
        {
            Syntax::Extended
        } else {
            Syntax::Basic
        };
        let case = if args.has("-i -S --ignore-case --smart-case") {
            Case::Ignored
        } else {
            Case::Matters
        };

        // One `-u` takes in ignored files, and a second one hidden files.
        let unrestricted: usize = words
            .iter()
            .filter(|word| word.starts_with('-') && !word.starts_with("--"))
            .map(|word| word.matches('u').count())
            .sum();
        let skips = among(name, "rg ag");

        let mut search = Self {
            syntax,
            case,
            patterns: owned(patterns),
            whole_words: args.has("-w --word-regexp"),
            matches_anything: args.has("-v -f --invert-match --file --passthru"),
            recursive: is_ripgrep
                || args.has("-r -R --recursive --dereference-recursive")
                || args.value("-d --directories") == Some("recurse"),
            skips_hidden: skips && !args.has("-. --hidden") && unrestricted < 2,
            skips_ignored: skips && unrestricted == 0 && !args.has("--no-ignore --no-ignore-vcs"),
            ..Self::default()
        };

        for glob in args.values("-g --glob --iglob --include") {
            search.add_glob(glob);
        }
        for kind in args.values("-t --type") {
            search.add_glob(&format!("*.{}", kind.replace("yaml", "y*ml")));
        }
        for glob in args.values("--exclude --exclude-dir --ignore --ignore-dir") {
            search.add_glob(&format!("!{glob}"));
        }
        search
    }

    /// A glob that starts with `!` leaves files out.
    fn add_glob(&mut self, glob: &str) {
        // One whose braces are too many to spell out may take in any file, and is not relied on to leave one out.
        let (list, glob, widest) = match glob.strip_prefix('!') {
            Some(glob) => (&mut self.exclude, glob, None),
            None => (&mut self.include, glob, Some("*")),
        };
        let word = vec![shell::Part::Bare(glob.to_owned())];
        let Some(words) = shell::expand_braces(&word, 4096) else {
            return list.extend(widest.map(str::to_owned));
        };

        for glob in words.iter().filter_map(|word| shell::bare_text(word)) {
            let glob = glob.trim_start_matches("./").trim_end_matches('/');
            list.push(glob.to_owned());
        }
    }

    /// True also if the patterns cannot be compiled.
    fn matches(&self, content: &str) -> bool {
        if self.matches_anything {
            return true;
        }
        match self.compiled.get_or_init(|| self.compile()) {
            Some(regex) => content.lines().any(|line| regex.is_match(line)),
            None => true,
        }
    }

    fn compile(&self) -> Option<Regex> {
        let translated: Vec<String> = self
            .patterns
            .iter()
            .flat_map(|pattern| pattern.split('\n'))
            .map(|pattern| match self.syntax {
                Syntax::Fixed => regex_lite::escape(pattern),
                Syntax::Basic => basic_to_extended(pattern),
                Syntax::Extended => pattern.to_owned(),
            })
            .collect();
        let mut pattern = translated.join("|");
        if !is_known(&pattern) {
            return None;
        }

        if self.whole_words {
            pattern = format!(r"\b(?:{pattern})\b");
        }
        RegexBuilder::new(&pattern)
            .case_insensitive(self.case == Case::Ignored)
            .build()
            .ok()
    }

    /// The files of a tree that the search opens.
    fn selection(self: Rc<Self>) -> Select {
        Rc::new(move |relative: &Path, is_folder| {
            let name = paths::name(relative);
            let is_in = |globs: &[String]| {
                globs
                    .iter()
                    .any(|glob| path_matches(glob, Path::new(name)) || path_matches(glob, relative))
            };

            let is_hidden = self.skips_hidden && name.starts_with('.') && !is_in(&self.include);
            let is_allowed = !is_hidden && !is_in(&self.exclude);
            let is_wanted = self.include.is_empty() || is_in(&self.include) || name.is_empty();
            Choice {
                selected: is_allowed && is_wanted,
                descend: is_allowed && is_folder,
            }
        })
    }

    fn would_print(&self, machine: &Machine, access: Access, root: &Path, file: &Path) -> bool {
        // Looking inside a folder of secrets is looking for secrets, whatever the pattern.
        let is_vault = machine.is_named_secret(&root.join("credentials"));
        let has_match = is_vault
            || match text::try_read(file) {
                Ok(content) => content.is_some_and(|content| self.matches(&content)),
                Err(error) => {
                    error.kind() != ErrorKind::PermissionDenied || access == Access::Widened
                }
            };
        has_match && !self.skips(machine, root, file)
    }

    /// Whether git's ignore rules keep the search out of the file. False if git cannot say.
    fn skips(&self, machine: &Machine, root: &Path, file: &Path) -> bool {
        if !self.skips_ignored || file == root {
            return false;
        }
        let Some(repo) = machine.repo_at(&paths::resolve(root)) else {
            return false;
        };

        // A glob that names the file beats the ignore rules, but not those of a folder above it.
        let ignorable = if self.include.is_empty() {
            file
        } else {
            file.parent().unwrap_or(file)
        };
        matches!(repo.is_ignored(ignorable), Ok(true)) && matches!(repo.is_ignored(root), Ok(false))
    }

    /// Returns text that stands for the lines found. A file that is named counts as read, whatever it holds.
    pub fn run(self, tracer: &mut Tracer, operands: &[&str]) -> String {
        let search = Rc::new(self);
        let (machine, access) = (tracer.machine, Access::of(&tracer.steps));
        let from_wildcard =
            operands.len() > MOST_NAMED && !operands.iter().all(|operand| operand.contains(".env"));

        let mut found = String::new();
        for operand in operands {
            let is_list = matches!(
                tracer.holes.sole(operand),
                Some(Source::Names(_) | Source::OneOf(_))
            );
            let is_tree = search.recursive && tracer.is_folder(operand) == Some(true);
            let is_named = !is_tree && !is_list && !from_wildcard;

            found += &tracer.read_with(operand, |mut files| {
                if is_named {
                    return files;
                }

                let root = files.root.clone();
                if is_tree {
                    files = FileSet::tree(root.clone(), Rc::clone(&search).selection());
                }
                let search = Rc::clone(&search);
                let machine = machine.with_cwd(machine.cwd.clone());
                files.confirmed_by(Rc::new(move |file| {
                    search.would_print(&machine, access, &root, file)
                }))
            });
        }
        found
    }

    fn filter_input(&self, tracer: &mut Tracer) -> String {
        let mut input = tracer.input();
        if input.contains(ENVIRONMENT) {
            let finds_secret = self.matches_anything
                || self
                    .patterns
                    .iter()
                    .any(|pattern| secrets::mentions_secrets(pattern))
                || tracer
                    .secret_variables()
                    .iter()
                    .any(|name| self.matches(&format!("{name}=x")));
            input = input.replace(
                ENVIRONMENT,
                if finds_secret { ENVIRONMENT } else { UNKNOWN },
            );
        }
        input
    }
}

fn basic_to_extended(pattern: &str) -> String {
    let mut extended = String::new();
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        let (escaped, character) = if character == '\\' {
            (true, characters.next().unwrap_or('\\'))
        } else {
            (false, character)
        };
        if escaped != "|(){}+?".contains(character) {
            extended.push('\\');
        }
        extended.push(character);
    }
    extended
}

pub fn grep(tracer: &mut Tracer, name: &str, words: &[String]) {
    let is_ripgrep = among(name, RIPGREP_LIKE);
    let valued = if is_ripgrep {
        RIPGREP_VALUED
    } else {
        GREP_VALUED
    };
    let args = Args::parse(words, valued);
    if args.has(SHOWING_NO_LINES) {
        return;
    }

    let (patterns, operands) = if args.has("-e -f --regexp --file") {
        (args.values("-e --regexp"), args.operands_from(0))
    } else {
        (vec![args.operand(0)], args.operands_from(1))
    };
    let search = Search::of_command(name, &args, words, &patterns);
    let found = if !operands.is_empty() {
        search.run(tracer, operands)
    } else if search.recursive && !(is_ripgrep && tracer.stdin.is_some()) {
        search.run(tracer, &["."])
    } else {
        search.filter_input(tracer)
    };

    let shows_names_only = args.has("-o --only-matching")
        && patterns.iter().all(|pattern| stops_before_value(pattern));
    if !shows_names_only {
        let lines = some_lines(tracer, &found);
        tracer.print(&lines);
    }
}

/// Whether a pattern can only match the name in `NAME=value`.
fn stops_before_value(pattern: &str) -> bool {
    let name = pattern
        .replace("[^=]", "")
        .replace("[^#=]", "")
        .replace("[^=#]", "")
        .replace("(?==)", "=");
    let is_anchored = name.starts_with('^') || name.ends_with('=');
    is_anchored
        && !name.trim_end_matches('=').contains(['.', '='])
        && !["[^", "\\S", "[:print:]", "[:graph:]", "[:punct:]"]
            .iter()
            .any(|class| name.contains(class))
}
