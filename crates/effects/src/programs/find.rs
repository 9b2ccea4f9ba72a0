//! find. What it matches is worked out against the disk, when something acts on it.

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use model::file_set::{Choice, Select};
use model::{Extent, FileSet};
use platform::paths::{self, text_matches};

use super::each_item::Template;
use super::search::Case;
use crate::holes::{self, Source, UNKNOWN, is_known};
use crate::state::{Limit, Tracer};
use crate::words::among;

const VALUED: &str = "-mtime -mmin -atime -amin -ctime -cmin -newer -newermt -size -user -group -uid -gid \
    -perm -links -inum -regex -iregex -regextype -lname -samefile -printf -fprint -fstype -Bmin -Btime";

enum Test {
    Name {
        pattern: String,
        case: Case,
    },
    Path {
        pattern: String,
        case: Case,
    },
    Folder(bool),
    Empty,
    Prune,
    /// The action with this number.
    Act(usize),
    /// Cannot be told, such as a file's age when the command finally runs.
    Maybe,
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

/// Whether evaluation gets to a test.
#[derive(Clone, Copy, PartialEq)]
enum Reached {
    Certainly,
    Perhaps,
}

/// A file or folder under test, and what the tests have done with it.
struct Entry<'a> {
    spelled: &'a str,
    path: &'a Path,
    is_folder: bool,
    /// The number of the action that is asked about.
    action: usize,
    acted: bool,
    pruned: bool,
}

impl Test {
    /// `None` if that cannot be told.
    fn holds(&self, entry: &mut Entry, mut reached: Reached) -> Option<bool> {
        let fits = |pattern: &str, text: &str, case: Case| match case {
            Case::Matters => text_matches(pattern, text),
            Case::Ignored => text_matches(&pattern.to_lowercase(), &text.to_lowercase()),
        };

        match self {
            Self::Name { pattern, case } => {
                let name = entry.spelled.trim_end_matches('/').rsplit('/').next();
                Some(fits(pattern, name.unwrap_or_default(), *case))
            }
            Self::Path { pattern, case } => Some(fits(pattern, entry.spelled, *case)),
            Self::Folder(wanted) => Some(entry.is_folder == *wanted),
            Self::Empty if entry.is_folder => {
                Some(fs::read_dir(entry.path).is_ok_and(|mut entries| entries.next().is_none()))
            }
            Self::Empty => Some(fs::metadata(entry.path).is_ok_and(|file| file.len() == 0)),
            Self::Maybe => None,
            Self::Prune => {
                entry.pruned |= reached == Reached::Certainly;
                Some(true)
            }
            Self::Act(number) => {
                entry.acted |= *number == entry.action;
                Some(true)
            }
            Self::Not(test) => test.holds(entry, reached).map(|holds| !holds),
            Self::All(tests) | Self::Any(tests) => {
                let decisive = matches!(self, Self::Any(_));
                let mut answer = Some(!decisive);
                for test in tests {
                    match test.holds(entry, reached) {
                        Some(holds) if holds == decisive => return Some(decisive),
                        Some(_) => {}
                        None => {
                            answer = None;
                            reached = Reached::Perhaps;
                        }
                    }
                }
                answer
            }
        }
    }
}

#[derive(Default)]
struct Expression<'a> {
    rest: &'a [String],
    /// Each is `-delete`, `-print`, or `-exec` with its command.
    actions: Vec<&'a [String]>,
    min_depth: usize,
    max_depth: Option<usize>,
}

impl Expression<'_> {
    /// Reads up to the end, or to a closing parenthesis. `None` if it nests too deep.
    fn any(&mut self, depth: usize) -> Option<Test> {
        let mut alternatives = vec![Vec::new()];
        while let Some(word) = self.rest.first() {
            if among(word, ") -o -or -a -and ,") {
                self.rest = &self.rest[1..];
            }
            match word.as_str() {
                ")" => break,
                "-o" | "-or" => alternatives.push(Vec::new()),
                "-a" | "-and" | "," => {}
                _ => alternatives.last_mut()?.push(self.one(depth)?),
            }
        }
        Some(Test::Any(alternatives.into_iter().map(Test::All).collect()))
    }

    /// `None` if it nests too deep.
    fn one(&mut self, depth: usize) -> Option<Test> {
        let start = self.rest;
        let word = self.rest.split_off_first().map_or("", String::as_str);
        let case = if among(word, "-iname -ipath") {
            Case::Ignored
        } else {
            Case::Matters
        };
        let mut value = || self.rest.split_off_first().cloned().unwrap_or_default();

        Some(match word {
            _ if depth > shell::MAX_DEPTH => return None,
            "(" => self.any(depth + 1)?,
            "!" | "-not" => Test::Not(Box::new(self.one(depth + 1)?)),
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => match value() {
                pattern if !is_known(&pattern) => Test::Maybe,
                pattern if word.ends_with("name") && word != "-wholename" => {
                    Test::Name { pattern, case }
                }
                pattern => Test::Path { pattern, case },
            },
            "-type" => match value().as_str() {
                kind @ ("d" | "f") => Test::Folder(kind == "d"),
                "l" | "s" | "p" => Test::Any(Vec::new()),
                _ => Test::Maybe,
            },
            "-maxdepth" | "-mindepth" => {
                let limit = value().parse().ok();
                if word == "-maxdepth" {
                    self.max_depth = limit
                } else {
                    self.min_depth = limit.unwrap_or_default()
                }
                Test::All(Vec::new())
            }
            "-empty" => Test::Empty,
            "-prune" => Test::Prune,
            "-delete" | "-print" | "-print0" | "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let command = self
                    .rest
                    .iter()
                    .position(|word| word == ";" || word == "+")
                    .unwrap_or(self.rest.len());
                let length = if word.starts_with("-e") || word.starts_with("-o") {
                    command
                } else {
                    0
                };
                self.actions.push(&start[..=length]);
                self.rest = self
                    .rest
                    .get(length + usize::from(length > 0)..)
                    .unwrap_or_default();

                let act = Test::Act(self.actions.len() - 1);
                if length > 0 {
                    Test::All(vec![act, Test::Maybe])
                } else {
                    act
                }
            }
            _ if among(word, VALUED) => {
                value();
                Test::Maybe
            }
            _ if among(word, "-depth -xdev -mount -follow") => Test::All(Vec::new()),
            _ => Test::Maybe,
        })
    }
}

pub fn find(tracer: &mut Tracer, _: &str, words: &[String]) {
    let is_option = |word: &&String| among(word, "-H -L -P -E -x -s");
    let words = &words[words.iter().take_while(is_option).count()..];
    let is_root = |word: &&String| !word.starts_with('-') && !among(word, "( !");
    let (roots, rest) = words.split_at(words.iter().take_while(is_root).count());
    let here = [".".to_owned()];
    let roots = if roots.is_empty() { &here } else { roots };

    let mut expression = Expression {
        rest,
        ..Expression::default()
    };
    let Some(mut test) = expression.any(0) else {
        return tracer.give_up(Limit::TooDeep);
    };
    let print = ["-print".to_owned()];
    if expression.actions.is_empty() {
        expression.actions.push(&print);
        test = Test::All(vec![test, Test::Act(0)]);
    }
    let test = Rc::new(test);
    let depths = expression.min_depth..=expression.max_depth.unwrap_or(usize::MAX);

    for root in roots {
        for (number, action) in expression.actions.iter().enumerate() {
            let matched = match tracer.locate(root) {
                Some(folder) if is_known(root) => {
                    let select = selection(
                        Rc::clone(&test),
                        number,
                        root.clone(),
                        folder.clone(),
                        depths.clone(),
                    );
                    tracer.hole(Source::Names(FileSet::tree(holes::path(folder), select)))
                }
                // The folder cannot be searched, so the name that is asked for has to stand for what is found.
                _ => {
                    let name = rest.iter().skip_while(|word| *word != "-name").nth(1);
                    format!("{root}/{}", name.map_or(UNKNOWN, String::as_str))
                }
            };

            match action[0].as_str() {
                "-delete" if empties_home(tracer, root, rest) => tracer.delete(root, Extent::Tree),
                "-delete" => tracer.delete(&matched, Extent::Entry),
                "-print" | "-print0" => tracer.print(&(matched + "\n")),
                _ if action.iter().any(|word| word.contains("{}")) => {
                    Template::of(&action[1..]).run(tracer, &[matched])
                }
                // find adds nothing to a command that has no place for the name.
                _ => Template::of(&action[1..]).run(tracer, &[]),
            }
        }
    }
}

/// Whether the expression takes every file, in the home folder or one above it.
fn empties_home(tracer: &Tracer, root: &str, expression: &[String]) -> bool {
    let is_unfiltered = expression
        .iter()
        .all(|word| among(word, "-delete -depth -xdev -type f -mindepth 1"));
    is_unfiltered
        && tracer.is_folder(root) == Some(true)
        && paths::is_within(&tracer.machine.home, &tracer.absolute(root))
}

/// The entries on which the action with this number may run. `root` is how the call spells `folder`.
fn selection(
    test: Rc<Test>,
    action: usize,
    root: String,
    folder: PathBuf,
    depths: RangeInclusive<usize>,
) -> Select {
    Rc::new(move |relative: &Path, is_folder| {
        let depth = relative.iter().count();
        let spelled = if depth == 0 {
            PathBuf::from(&root)
        } else {
            Path::new(&root).join(relative)
        };
        let mut entry = Entry {
            spelled: &spelled.to_string_lossy(),
            path: &folder.join(relative),
            is_folder,
            action,
            acted: false,
            pruned: false,
        };

        if depths.contains(&depth) {
            test.holds(&mut entry, Reached::Certainly);
        }
        Choice {
            selected: entry.acted,
            descend: !entry.pruned && depth < *depths.end(),
        }
    })
}
