//! grep, ripgrep and their like. A recursive search reads only the files in which it would find something.

use std::cell::OnceCell;
use std::path::Path;
use std::rc::Rc;

use model::FileSet;
use model::file_set::Choice;
use platform::paths::{self, path_matches};
use platform::text;
use project::Machine;
use regex_lite::{Regex, RegexBuilder};

use super::filters::some_lines;
use crate::args::{Args, among, owned};
use crate::holes::{ENVIRONMENT, Source, UNKNOWN, is_known};
use crate::state::Tracer;

const GREP_VALUED: &str = "-e -f -m -A -B -C -d -D --regexp --file --max-count --after-context --before-context --context \
    --include --exclude --exclude-dir --directories";
const RIPGREP_VALUED: &str = "-e -f -m -A -B -C -d -g -t -T -j -M -E -r --regexp --file --max-count --after-context \
    --before-context --context --glob --iglob --type --type-not --max-depth --max-columns --replace --sort --sortr --color \
    --threads --pre --ignore --ignore-dir --max-filesize --type-add";
/// More operands than this came from a wildcard, and were not picked one by one.
const MOST_NAMED: usize = 3;

#[derive(Clone, Copy, Default, PartialEq)]
enum Syntax {
    Fixed,
    Basic,
    #[default]
    Extended,
}

#[derive(Default)]
pub struct Search {
    patterns: Vec<String>,
    syntax: Syntax,
    ignore_case: bool,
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
    pub fn of_tool(pattern: &str, glob: Option<&str>, ignore_case: bool) -> Self {
        let mut search = Self {
            patterns: vec![pattern.to_owned()],
            ignore_case,
            recursive: true,
            skips_ignored: true,
            ..Self::default()
        };
        glob.into_iter()
            .flat_map(str::split_whitespace)
            .for_each(|glob| search.add_glob(glob));
        search
    }

    fn add_glob(&mut self, glob: &str) {
        let (list, glob) = glob
            .strip_prefix('!')
            .map_or((&mut self.include, glob), |glob| (&mut self.exclude, glob));
        let words = shell::expand_braces(&vec![shell::Part::Bare(glob.to_owned())], 4096)
            .unwrap_or_default();
        list.extend(
            words
                .iter()
                .filter_map(|word| shell::bare_text(word))
                .map(|glob| {
                    glob.trim_start_matches("./")
                        .trim_end_matches('/')
                        .to_owned()
                }),
        );
    }

    fn matches(&self, content: &str) -> bool {
        let compile = || {
            let translated = self
                .patterns
                .iter()
                .flat_map(|pattern| pattern.split('\n'))
                .map(|pattern| match self.syntax {
                    Syntax::Fixed => regex_lite::escape(pattern),
                    Syntax::Basic => basic_to_extended(pattern),
                    Syntax::Extended => pattern.to_owned(),
                });
            let any = translated.collect::<Vec<String>>().join("|");
            let pattern = if self.whole_words {
                format!(r"\b(?:{any})\b")
            } else {
                any
            };
            RegexBuilder::new(&pattern)
                .case_insensitive(self.ignore_case)
                .build()
                .ok()
                .filter(|_| is_known(&pattern))
        };
        self.matches_anything
            || self
                .compiled
                .get_or_init(compile)
                .as_ref()
                .is_none_or(|regex| content.lines().any(|line| regex.is_match(line)))
    }

    fn choose(&self, relative: &Path, is_folder: bool) -> Choice {
        let name = Path::new(paths::name(relative));
        let is_in = |globs: &[String]| {
            globs
                .iter()
                .any(|glob| path_matches(glob, name) || path_matches(glob, relative))
        };
        let is_hidden =
            self.skips_hidden && paths::name(relative).starts_with('.') && !is_in(&self.include);
        let allowed = !is_hidden && !is_in(&self.exclude);
        Choice {
            selected: allowed
                && (self.include.is_empty() || is_in(&self.include) || name == Path::new("")),
            descend: allowed && is_folder,
        }
    }

    fn would_print(&self, machine: &Machine, root: &Path, file: &Path) -> bool {
        // Looking inside a folder of secrets is looking for secrets, whatever the pattern.
        let is_vault = machine.is_named_secret(&root.join("credentials"));
        let is_skipped = || {
            let repo = machine.repo_at(&paths::resolve(root));
            // A glob that names the file beats the ignore rules, but not those of a folder above it.
            let ignorable = if self.include.is_empty() {
                file
            } else {
                file.parent().unwrap_or(file)
            };
            self.skips_ignored
                && file != root
                && repo.is_some_and(|repo| {
                    matches!(
                        (repo.is_ignored(ignorable), repo.is_ignored(root)),
                        (Ok(true), Ok(false))
                    )
                })
        };
        (is_vault || text::read(file).is_some_and(|content| self.matches(&content)))
            && !is_skipped()
    }

    /// Returns text that stands for the lines found.
    pub fn run(self, tracer: &mut Tracer, operands: &[&str]) -> String {
        let (search, machine) = (Rc::new(self), tracer.machine);
        let from_wildcard =
            operands.len() > MOST_NAMED && !operands.iter().all(|operand| operand.contains(".env"));
        let mut found = String::new();
        for operand in operands {
            let is_list = matches!(
                tracer.holes.sole(operand),
                Some(Source::Names(_) | Source::OneOf(_))
            );
            let is_tree = search.recursive && tracer.is_folder(operand) == Some(true);
            found += &tracer.read_with(operand, |listed| {
                let (chooser, confirmer, root) =
                    (Rc::clone(&search), Rc::clone(&search), listed.root.clone());
                let files = if is_tree {
                    FileSet::tree(
                        root.clone(),
                        Rc::new(move |path, is_folder| chooser.choose(path, is_folder)),
                    )
                } else {
                    listed
                };
                match is_tree || is_list || from_wildcard {
                    true => {
                        let machine = machine.with_cwd(machine.cwd.clone());
                        files.confirmed_by(Rc::new(move |file| {
                            confirmer.would_print(&machine, &root, file)
                        }))
                    }
                    false => files,
                }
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
    let is_ripgrep = among(name, "rg ag ack");
    let args = Args::parse(
        words,
        if is_ripgrep {
            RIPGREP_VALUED
        } else {
            GREP_VALUED
        },
    );
    let has_pattern_option = args.has("-e -f --regexp --file");
    let patterns = if has_pattern_option {
        args.values("-e --regexp")
    } else {
        vec![args.operand(0)]
    };
    let mut operands = args
        .operands_from(usize::from(!has_pattern_option))
        .to_vec();
    let unrestricted: usize = words
        .iter()
        .filter(|word| word.starts_with('-') && !word.starts_with("--"))
        .map(|word| word.matches('u').count())
        .sum();
    let mut search = Search {
        syntax: match () {
            () if name == "fgrep" || args.has("-F --fixed-strings") => Syntax::Fixed,
            () if is_ripgrep
                || name == "egrep"
                || args.has("-E -P --extended-regexp --perl-regexp") =>
            {
                Syntax::Extended
            }
            () => Syntax::Basic,
        },
        patterns: owned(&patterns),
        ignore_case: args.has("-i -S --ignore-case --smart-case"),
        whole_words: args.has("-w --word-regexp"),
        matches_anything: args.has("-v -f --invert-match --file --passthru"),
        recursive: is_ripgrep
            || args.has("-r -R --recursive --dereference-recursive")
            || args.value("-d --directories") == Some("recurse"),
        skips_hidden: among(name, "rg ag") && !args.has("-. --hidden") && unrestricted < 2,
        skips_ignored: among(name, "rg ag")
            && unrestricted == 0
            && !args.has("--no-ignore --no-ignore-vcs"),
        ..Search::default()
    };
    args.values("-g --glob --iglob --include")
        .iter()
        .for_each(|glob| search.add_glob(glob));
    args.values("-t --type")
        .iter()
        .for_each(|kind| search.add_glob(&format!("*.{}", kind.replace("yaml", "y*ml"))));
    args.values("--exclude --exclude-dir --ignore --ignore-dir")
        .iter()
        .for_each(|glob| search.add_glob(&format!("!{glob}")));
    if operands.is_empty() && search.recursive && !(is_ripgrep && tracer.stdin.is_some()) {
        operands.push(".");
    }
    if args.has("-q -c -l -L --quiet --silent --count --count-matches --files-with-matches --files-without-match --files") {
        return;
    }
    let found = if operands.is_empty() {
        search.filter_input(tracer)
    } else {
        search.run(tracer, &operands)
    };
    if !(args.has("-o --only-matching")
        && patterns.iter().all(|pattern| stops_before_value(pattern)))
    {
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
