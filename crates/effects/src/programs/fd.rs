//! fd. It also skips what git ignores, which is not modelled, so the match errs wide.

use std::cell::LazyCell;
use std::path::Path;
use std::rc::Rc;

use model::FileSet;
use model::file_set::{Choice, Select};
use platform::paths::{self, text_matches};
use regex_lite::Regex;
use shell::Args;

use super::archives::all_except;
use super::each_item::Template;
use crate::holes::{self, Source, UNKNOWN};
use crate::state::Tracer;
use crate::words::{among, owned};

const VALUED: &str = "-e -t -d -E -S --extension --type --max-depth --exclude --size --changed-within \
    --changed-before";

pub fn run(tracer: &mut Tracer, _: &str, words: &[String]) {
    let mut parts = words.splitn(2, |word| among(word, "-x -X --exec --exec-batch"));
    let args = Args::parse(parts.next().unwrap_or_default(), VALUED);
    let command = parts.next();

    let select = selection(&args);
    let roots = match args.operands_from(1) {
        [] => &["."],
        named => named,
    };
    for root in roots {
        let matched = match tracer.locate(root) {
            Some(folder) => {
                let files = FileSet::tree(holes::path(folder), Rc::clone(&select));
                tracer.hole(Source::Names(files))
            }
            // A folder on another machine cannot be searched, but the command still runs there.
            None => format!("{root}/{UNKNOWN}"),
        };

        match command {
            Some(command) => Template::of(command).run(tracer, &[matched]),
            None => tracer.print(&(matched + "\n")),
        }
    }
}

/// A pattern that does not compile is taken to match every name.
fn selection(args: &Args) -> Select {
    let pattern = args.operand(0).to_owned();
    let is_glob = args.has("-g --glob");
    let any_case = format!("(?i){pattern}");
    let regex = LazyCell::new(move || Regex::new(&any_case).ok());

    let hidden_too = args.has("-H -u --hidden");
    let allowed = all_except(&args.values("-E --exclude"));
    let extensions = owned(&args.values("-e --extension"));
    let wants_folders = args.value("-t --type").map(|kind| kind.starts_with('d'));

    Rc::new(move |relative: &Path, is_folder| {
        let name = paths::name(relative);
        let is_visible =
            (hidden_too || !name.starts_with('.')) && allowed(relative, is_folder).selected;
        let is_named = if is_glob {
            text_matches(&pattern, name)
        } else {
            regex.as_ref().is_none_or(|regex| regex.is_match(name))
        };
        let has_extension = extensions.is_empty()
            || extensions
                .iter()
                .any(|extension| name.ends_with(&format!(".{extension}")));
        let has_kind = wants_folders.is_none_or(|wanted| wanted == is_folder);

        Choice {
            selected: is_visible && !name.is_empty() && is_named && has_extension && has_kind,
            descend: is_visible,
        }
    })
}
