//! find and fd. What they match is worked out against the disk, when something acts on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use model::file_set::{Choice, Select};
use model::{Extent, FileSet};
use platform::paths::{self, text_matches};

use super::each_item::Template;
use crate::args::{Args, among};
use crate::holes::{self, Source, UNKNOWN, is_known};
use crate::state::{Limit, Tracer};

const VALUED: &str = "-mtime -mmin -atime -amin -ctime -cmin -newer -newermt -size -user -group -uid -gid -perm -links -inum \
    -regex -iregex -regextype -lname -samefile -printf -fprint -fstype -Bmin -Btime";

enum Test {
    Name {
        pattern: String,
        any_case: bool,
    },
    Path {
        pattern: String,
        any_case: bool,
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

struct Entry<'a> {
    spelled: &'a str,
    path: &'a Path,
    is_folder: bool,
    action: usize,
    acted: bool,
    pruned: bool,
}

impl Test {
    /// `certain` is whether evaluation certainly gets here.
    fn holds(&self, entry: &mut Entry, certain: bool) -> Option<bool> {
        let fold = |text: &str, any_case: bool| {
            if any_case {
                text.to_lowercase()
            } else {
                text.to_owned()
            }
        };
        match self {
            Self::Name { pattern, any_case } => {
                let name = entry
                    .spelled
                    .trim_end_matches('/')
                    .rsplit('/')
                    .next()
                    .unwrap_or_default();
                Some(text_matches(
                    &fold(pattern, *any_case),
                    &fold(name, *any_case),
                ))
            }
            Self::Path { pattern, any_case } => Some(text_matches(
                &fold(pattern, *any_case),
                &fold(entry.spelled, *any_case),
            )),
            Self::Folder(wanted) => Some(entry.is_folder == *wanted),
            Self::Empty if entry.is_folder => {
                Some(fs::read_dir(entry.path).is_ok_and(|mut entries| entries.next().is_none()))
            }
            Self::Empty => Some(fs::metadata(entry.path).is_ok_and(|file| file.len() == 0)),
            Self::Maybe => None,
            Self::Prune | Self::Act(_) => {
                entry.pruned |= matches!(self, Self::Prune) && certain;
                entry.acted |= matches!(self, Self::Act(number) if *number == entry.action);
                Some(true)
            }
            Self::Not(test) => test.holds(entry, certain).map(|holds| !holds),
            Self::All(tests) | Self::Any(tests) => {
                let decisive = matches!(self, Self::Any(_));
                let mut sure = true;
                for test in tests {
                    match test.holds(entry, certain && sure) {
                        Some(holds) if holds == decisive => return Some(decisive),
                        holds => sure &= holds.is_some(),
                    }
                }
                sure.then_some(!decisive)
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
        let mut value = || self.rest.split_off_first().cloned().unwrap_or_default();
        Some(match word {
            _ if depth > shell::MAX_DEPTH => return None,
            "(" => self.any(depth + 1)?,
            "!" | "-not" => Test::Not(Box::new(self.one(depth + 1)?)),
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => match value() {
                pattern if !is_known(&pattern) => Test::Maybe,
                pattern if word.ends_with("name") && word != "-wholename" => Test::Name {
                    pattern,
                    any_case: word == "-iname",
                },
                pattern => Test::Path {
                    pattern,
                    any_case: word == "-ipath",
                },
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
            _ if among(word, VALUED) => (value(), Test::Maybe).1,
            _ if among(word, "-depth -xdev -mount -follow") => Test::All(Vec::new()),
            _ => Test::Maybe,
        })
    }
}

pub fn find(tracer: &mut Tracer, _: &str, words: &[String]) {
    let words = &words[words
        .iter()
        .take_while(|word| among(word, "-H -L -P -E -x -s"))
        .count()..];
    let (roots, rest) = words.split_at(
        words
            .iter()
            .take_while(|word| !word.starts_with('-') && !among(word, "( !"))
            .count(),
    );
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
    let is_unfiltered = rest
        .iter()
        .all(|word| among(word, "-delete -depth -xdev -type f -mindepth 1"));
    let (
        test,
        Expression {
            min_depth,
            max_depth,
            ..
        },
    ) = (Rc::new(test), &expression);
    for root in if roots.is_empty() {
        vec![".".to_owned()]
    } else {
        roots.to_vec()
    } {
        for (action, words) in expression.actions.iter().enumerate() {
            let located = tracer.locate(&root).filter(|_| is_known(&root));
            let matched = match located {
                Some(folder) => {
                    let (test, root, base, depths) = (
                        Rc::clone(&test),
                        root.clone(),
                        folder.clone(),
                        *min_depth..=max_depth.unwrap_or(usize::MAX),
                    );
                    let select = move |relative: &Path, is_folder: bool| {
                        let depth = relative.iter().count();
                        let spelled = if depth == 0 {
                            PathBuf::from(&root)
                        } else {
                            Path::new(&root).join(relative)
                        };
                        let (spelled, path) = (spelled.to_string_lossy(), base.join(relative));
                        let mut entry = Entry {
                            spelled: &spelled,
                            path: &path,
                            is_folder,
                            action,
                            acted: false,
                            pruned: false,
                        };
                        if depths.contains(&depth) {
                            test.holds(&mut entry, true);
                        }
                        Choice {
                            selected: entry.acted,
                            descend: !entry.pruned && depth < *depths.end(),
                        }
                    };
                    tracer.hole(Source::Names(FileSet::tree(
                        holes::path(folder),
                        Rc::new(select),
                    )))
                }
                None => format!(
                    "{root}/{}",
                    rest.iter()
                        .skip_while(|word| *word != "-name")
                        .nth(1)
                        .map_or(UNKNOWN, String::as_str)
                ),
            };
            match words[0].as_str() {
                "-delete"
                    if is_unfiltered
                        && tracer.is_folder(&root) == Some(true)
                        && paths::is_within(&tracer.machine.home, &tracer.absolute(&root)) =>
                {
                    tracer.delete(&root, Extent::Tree)
                }
                "-delete" => tracer.delete(&matched, Extent::Entry),
                "-print" | "-print0" => tracer.print(&(matched + "\n")),
                _ => {
                    // find adds nothing to a command that has no place for the name.
                    let has_place = words.iter().any(|word| word.contains("{}"));
                    Template::of(&words[1..])
                        .run(tracer, &Vec::from_iter(has_place.then_some(matched)));
                }
            }
        }
    }
}

/// fd also skips what git ignores, which is not modelled, so the match errs wide.
pub fn fd(tracer: &mut Tracer, _: &str, words: &[String]) {
    let own = words
        .iter()
        .position(|word| among(word, "-x -X --exec --exec-batch"))
        .unwrap_or(words.len());
    let args = Args::parse(
        &words[..own],
        "-e -t -d -E -S --extension --type --max-depth --exclude --size --changed-within --changed-before",
    );
    let (pattern, is_glob, hidden_too) = (
        args.operand(0).to_owned(),
        args.has("-g --glob"),
        args.has("-H -u --hidden"),
    );
    let extensions = crate::args::owned(&args.values("-e --extension"));
    let allowed = super::archives::all_except(&args.values("-E --exclude"));
    let kind = args.value("-t --type").map(|kind| kind.starts_with('d'));
    let regex = std::cell::LazyCell::new({
        let pattern = pattern.clone();
        move || regex_lite::Regex::new(&format!("(?i){pattern}"))
    });
    let select = move |relative: &Path, is_folder: bool| {
        let name = paths::name(relative);
        let is_visible =
            (hidden_too || !name.starts_with('.')) && allowed(relative, is_folder).selected;
        let is_named = if is_glob {
            text_matches(&pattern, name)
        } else {
            regex.as_ref().ok().is_none_or(|regex| regex.is_match(name))
        };
        let has_extension = extensions.is_empty()
            || extensions
                .iter()
                .any(|extension| name.ends_with(&format!(".{extension}")));
        Choice {
            selected: is_visible
                && !name.is_empty()
                && is_named
                && has_extension
                && kind.is_none_or(|kind| kind == is_folder),
            descend: is_visible,
        }
    };
    let select: Select = Rc::new(select);
    for root in if args.operands.len() > 1 {
        args.operands_from(1)
    } else {
        &["."]
    } {
        let Some(folder) = tracer.locate(root) else {
            continue;
        };
        let matched = tracer.hole(Source::Names(FileSet::tree(
            holes::path(folder),
            Rc::clone(&select),
        )));
        match words.get(own + 1..) {
            Some(command) => Template::of(command).run(tracer, &[matched]),
            None => tracer.print(&(matched + "\n")),
        }
    }
}
