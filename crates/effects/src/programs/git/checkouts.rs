//! Subcommands that make or enter another working tree: init, clone, worktree and submodule.

use model::Effect;
use platform::paths;
use shell::Args;

use super::Git;
use super::nested::Depth;
use super::worktree::or_everything;
use crate::holes::{self, UNKNOWN};
use crate::languages::shell::run_text;
use crate::state::{Player, Tracer};

impl Git<'_, '_> {
    pub(super) fn init(&mut self, words: &[String]) {
        let args = Args::parse(words, "-b --initial-branch --template");
        self.tracer.git.has_made_repo = true;

        if let Some(folder) = self.tracer.locate(args.operands.first().unwrap_or(&"."))
            && folder.is_dir()
            && !args.has("--bare")
        {
            self.tracer.machine.expect_repo(&paths::resolve(&folder));
        }
    }

    pub(super) fn clone_repo(&mut self, words: &[String]) {
        let valued = "-b -o -c -j --branch --depth --origin --config --filter --reference";
        note_clone(self.tracer, &Args::parse(words, valued).operands);
    }

    /// `name` is `worktree` or `submodule`.
    pub(super) fn nested(&mut self, name: &str, words: &[String]) {
        let args = Args::parse(words, "-b -B -j --reason --jobs --depth --reference");
        match (name, args.operand(0)) {
            ("worktree", "add") => self.add_worktree(&args),
            ("worktree", "remove") => self.remove_worktree(&args),
            ("submodule", "deinit") if args.has("--all") => self.remove_submodules(&args, &[":/"]),
            ("submodule", "deinit") => self.remove_submodules(&args, args.operands_from(1)),
            ("submodule", "update") if args.has("-f --force") => {
                let depth = if args.has("--recursive") {
                    Depth::Recursive
                } else {
                    Depth::Direct
                };
                self.reset_submodules(or_everything(args.operands_from(1)), depth);
            }
            ("submodule", "foreach") => self.in_each_submodule(words),
            _ => {}
        }
    }

    fn add_worktree(&mut self, args: &Args) {
        let Some(folder) = self.tracer.locate(args.operand(1)) else {
            return;
        };

        let named = args.value("-b -B").or(args.operands.get(2).copied());
        let branch = named.unwrap_or(paths::name(&folder)).to_owned();
        self.tracer.git.checkouts.push((folder, branch));
    }

    fn in_each_submodule(&mut self, words: &[String]) {
        let (_, from_foreach) = Args::leading(words, "");
        let (_, command) = Args::leading(&from_foreach[1..], "");
        let command = command.join(" ");

        let folders = self.look(|repo| Ok(repo.try_submodules()?.to_vec()));
        for folder in folders.unwrap_or_default() {
            self.tracer
                .in_folder(Some(&folder.to_string_lossy()), |tracer| {
                    run_text(tracer, &command)
                });
        }
    }
}

/// Takes a repository's address and, optionally, the folder for it.
pub fn note_clone(tracer: &mut Tracer, operands: &[&str]) {
    let folder = match operands {
        [] => return,
        [address] => {
            let bare = address.trim_end_matches('/').trim_end_matches(".git");
            bare.rsplit(['/', ':']).next().unwrap_or(bare)
        }
        [_, folder, ..] => folder,
    };
    let Some(folder) = tracer.locate(folder) else {
        return;
    };

    let checkout = (folder.clone(), UNKNOWN.to_owned());
    tracer.git.checkouts.push(checkout);
    tracer.emit(Effect::Clone(holes::path(folder)));
}
