//! A pass belongs to a commit, and no waiting tag is missed.

use crate::*;

const RELEASE: &str = "#!/bin/sh\nset -e\nsed -i \"s/\\\"version\\\": \\\"[0-9.]*/\\\"version\\\": \\\"$1/\" package.json\n\
    git commit -qam \"Release $1\"\ngit tag -a \"v$1\" -m \"Release $1\"\ngit push -q --follow-tags\n";

#[test]
fn uncommitted_changes_to_tracked_files_refuse_a_tag() {
    let world = published(GATE, CHECKING);
    set_checklist(&world, ' ');
    says(&world, "git tag v1", "deny", "[ ] Step");
    run_as_agent(&world, "sed -i 's/\\[ \\]/[x]/' RELEASE.md").ok();
    for command in [
        "git tag v1",
        "git tag v1 && git push origin v1",
        "git push && gh release create v1",
        "npm version patch",
    ] {
        says(&world, command, "deny", "uncommitted changes to RELEASE.md");
    }
    says(&world, "git tag v1", "deny", "Commit first");
    assert_eq!(runs(&world), 1);

    world.sh("git commit -qam Done");
    run_as_agent(&world, "git tag v1 && git push -q origin v1").ok();
    assert_eq!(tags_on_server(&world), "v1");
}

#[test]
fn every_kind_of_change_to_a_tracked_file_counts() {
    for change in [
        "rm README.md",
        "echo x > new.js; git add new.js",
        "chmod +x README.md",
        "git update-index --assume-unchanged README.md; echo x >> README.md",
        "git update-index --skip-worktree README.md; echo x >> README.md",
        "git -c protocol.file.allow=always submodule -q add ~/origin.git part; git commit -qm Part; \
         echo x >> part/README.md",
    ] {
        let world = published(GATE, COUNTING);
        world.sh(change);
        says(&world, "git tag v1", "deny", "uncommitted changes to");
    }
    let world = published(GATE, COUNTING);
    world.sh("git update-index --skip-worktree README.md; touch package.json; echo x > debug.log");
    assert_eq!(world.bash("git tag v1").notice, "");
    world.expect_from_hook("pass", &["git tag v1"]);
}

#[test]
fn a_file_that_a_filter_stores_differently_is_not_a_change() {
    let world = published(GATE, COUNTING);
    world.sh("git config filter.upper.clean 'tr a-z A-Z'; echo '*.bin filter=upper' > .gitattributes; echo abc > a.bin
        git add -A; git commit -qm Filtered; touch -d tomorrow a.bin");
    world.expect_from_hook("pass", &["git tag v1"]);

    world.sh("echo abd > a.bin");
    says(&world, "git tag v1", "deny", "a.bin");
}

#[test]
fn untracked_files_draw_a_warning_that_the_model_gets_too() {
    let world = published(GATE, COUNTING);
    world.write("src/forgotten.js", "x");
    let answer = world.bash("git tag v1");
    assert_eq!(answer.verdict, "pass");
    has(&answer.notice, "src/forgotten.js");
    has(&answer.context, "src/forgotten.js");
}

#[test]
fn a_pass_with_uncommitted_changes_belongs_to_no_commit() {
    let world = published(GATE, CHECKING);
    set_checklist(&world, ' ');
    world.sh("git tag v1; echo '- [x] Step' > RELEASE.md");
    has(
        &world.run(&["gate", "run"]).ok().out,
        "does not count for a tag",
    );
    says(&world, "git push origin v1", "deny", "uncommitted");

    world.sh("git checkout -q .");
    says(&world, "git push origin v1", "deny", "[ ] Step");
}

#[test]
fn an_uncommitted_gate_cannot_stand_in_for_the_committed_one() {
    let world = published(
        "Taskfile.yml",
        "version: '3'\ntasks:\n  release:gate: 'false'\n",
    );
    world.write(GATE, COUNTING);
    says(&world, "git tag v1", "deny", "has taken its place");
}

#[test]
fn a_pass_stays_with_its_commit_in_every_worktree_until_the_gate_fails_there() {
    let world = published(GATE, &format!("{COUNTING}test ! -e \"$HOME/red\"\n"));
    world.sh("git worktree add -q --detach ~/tree; cd ~/tree; $HH gate run");
    world.sh("git tag -a v1 -m x; git commit -q --allow-empty -m Later; echo x >> README.md");
    world.expect_from_hook(
        "pass",
        &[
            "git push origin v1",
            "git push --follow-tags",
            "git tag stable HEAD~1",
        ],
    );
    assert_eq!(runs(&world), 1);

    world.sh("touch ~/red; cd ~/tree; ! $HH gate run");
    says(
        &world,
        "git push origin v1",
        "deny",
        "said no to that commit",
    );
}

#[test]
fn a_tag_on_a_failing_commit_is_not_published_behind_a_good_one() {
    let world = published(GATE, CHECKING);
    set_checklist(&world, ' ');
    world.sh("git tag -a v1 -m x");
    set_checklist(&world, 'x');
    run_as_agent(&world, "git push -q").ok();
    run_as_agent(&world, "git tag -a v2 -m x").ok();
    world.sh("git gc -q; git fetch -q");

    for push in [
        "git push --tags",
        "git push --follow-tags",
        "git -c push.followTags=true push",
        "git push origin 'refs/tags/*'",
        "npx release-it",
    ] {
        world.write("node_modules/.bin/release-it", "");
        says(&world, push, "ask", "the tag v1 on another commit");
    }
    run_as_agent(&world, "git push -q origin v2").ok();
    assert_eq!(tags_on_server(&world), "v2");

    world.sh("git switch -q --detach v1; ! $HH gate run; git switch -q main");
    says(&world, "git push --tags", "deny", "said no to that commit");
}

#[test]
fn all_waiting_tags_count_however_many_and_old() {
    let world = published(GATE, COUNTING);
    world.sh("GIT_COMMITTER_DATE=2001-01-01T00:00:00 git tag -a forgotten -m x HEAD~1
        for n in $(seq 40); do git tag -a v$n -m x; done; git push -q origin 'refs/tags/v*'; git commit -q --allow-empty -m Later");
    says(&world, "git push --tags", "ask", "the tag forgotten on");

    world.sh("git -C ~/origin.git tag -d $(seq -f v%g 30)");
    says(&world, "git push --follow-tags", "ask", "and 26 more");
}

#[test]
fn published_tags_are_never_asked_about() {
    let mut world = published(GATE, FAILING);
    world.sh("git tag -a v1 -m x HEAD~1; git tag v2; git push -q --tags; git clone -q ~/origin.git ~/clone");
    for folder in ["project", "clone"] {
        world.project = world.home.join(folder);
        world.expect_from_hook(
            "pass",
            &[
                "git push --tags",
                "git push --follow-tags",
                "git push origin v1 v2",
                "gh release create v1",
            ],
        );
    }
    // What the server said still counts when it is silent.
    world.sh("git remote set-url origin file://$HOME/origin.git");
    world.expect_from_hook("pass", &["git push --tags"]);

    world.sh("mv ~/origin.git ~/away.git");
    world.expect_from_hook("pass", &["git push --tags"]);
}

#[test]
fn each_remote_is_asked_for_itself() {
    let world = published(GATE, COUNTING);
    world.sh("git tag v1 HEAD~1; git push -q --tags; git init -q --bare ~/other.git; git remote add other ~/other.git");
    world.expect_from_hook(
        "pass",
        &["git push --tags", "git push ../origin.git --tags"],
    );
    world.expect_from_hook(
        "ask",
        &[
            "git push other --tags",
            "git push ../other.git --tags",
            "git -c remote.pushDefault=other push --tags",
        ],
    );
}

#[test]
fn tags_of_unknown_state_are_asked_about_once() {
    let world = published(GATE, COUNTING);
    world.sh("git tag v1 HEAD~1; git tag v2 HEAD~1; git remote set-url origin ~/missing.git");
    says(&world, "git push --tags", "ask", "could not be asked");
    says(&world, "git push --tags", "ask", "the tags v2 and v1");
    world.finished("git push --tags");
    world.expect_from_hook("pass", &["git push --tags", "git push origin v1"]);

    world.sh("git tag v3 HEAD~1");
    says(&world, "git push --tags", "ask", "the tag v3,");
}

#[test]
fn asking_the_server_runs_nothing_that_the_repository_names_and_reaches_no_host_that_a_call_names()
{
    let world = published(GATE, COUNTING);
    world.write(
        "../bin/ssh",
        "#!/bin/sh\necho \"$@\" >> \"$HOME/ssh\"\nexit 1\n",
    );
    world.sh("git tag v1 HEAD~1; git remote set-url origin localhost:app.git
        git config core.sshCommand 'touch ~/ran'; git config remote.origin.uploadpack 'touch ~/ran'");
    world.expect_from_hook("ask", &["git push localhost:named.git --tags"]);
    world.run(&["check", "git push --tags"]);
    assert!(!world.path("../ssh").exists());

    world.expect_from_hook("ask", &["git push --tags"]);
    has(&world.read("../ssh"), "BatchMode=yes");
    lacks(&world.read("../ssh"), "touch");
    assert!(!world.path("../ran").exists());
}

#[test]
fn following_takes_only_the_tags_that_git_would_push() {
    let world = published(GATE, FAILING);
    world.sh(
        "git switch -qc side; git commit -q --allow-empty -m Side; git tag -a side-1 -m x; git switch \
         -q main; git tag light",
    );
    run_as_agent(&world, "git push -q --follow-tags").ok();
    assert_eq!(tags_on_server(&world), "");
    world.expect_from_hook(
        "ask",
        &[
            "git push --follow-tags origin side",
            "git merge side && git push --follow-tags",
        ],
    );

    // Git also follows tags on branches that the server has already.
    world.sh("git push -q origin side");
    world.expect_from_hook("ask", &["git push --follow-tags"]);

    world.sh("git push -q --follow-tags");
    assert_eq!(tags_on_server(&world), "side-1");
}

#[test]
fn a_push_with_no_tag_waiting_is_no_release() {
    for gate in [COUNTING, FAILING] {
        let world = published(GATE, gate);
        world.sh("git tag -a v1 -m x; git push -q --tags; echo More >> README.md");
        run_as_agent(&world, "git commit -qam x && git push -q --follow-tags").ok();
        world.sh("git config push.followTags true; echo More >> README.md");
        run_as_agent(&world, "git commit -qam x && git push -q").ok();
        assert_eq!(runs(&world), 0);
    }
}

#[test]
fn a_release_script_is_left_to_gits_hooks_where_they_run() {
    let world = published(GATE, CHECKING);
    world.write("scripts/release.sh", RELEASE);
    world.sh("git add -A; git commit -qm Script");
    says(
        &world,
        "scripts/release.sh 2.0.0",
        "deny",
        "`handhold gate install`",
    );

    let world = with_hooks(world);
    run_as_agent(&world, "scripts/release.sh 2.0.0").ok();
    set_checklist(&world, ' ');
    has(
        &run_as_agent(&world, "scripts/release.sh 3.0.0").err,
        "[ ] Step",
    );
    assert_eq!(
        (
            tags_on_server(&world).as_str(),
            world.sh("git tag").as_str()
        ),
        ("v2.0.0", "v2.0.0\n")
    );
}

#[test]
fn nothing_is_left_to_hooks_that_the_call_skips() {
    let world = with_hooks(published(GATE, COUNTING));
    let commit = "git commit --allow-empty -m x";
    world.expect_from_hook(
        "pass",
        &[
            &format!("{commit} && git tag v1"),
            &format!("{commit} && npm version patch"),
        ],
    );
    for tagging in [
        "git -c core.hooksPath=/dev/null tag v1",
        "git -c handhold.gate=off tag v1",
        "HOME=/tmp git tag v1",
        "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=/dev/null npm version patch",
        "husky && git tag v1",
        "git push --no-verify origin HEAD:refs/tags/v1",
        "git symbolic-ref refs/tags/v1 refs/heads/main",
        "cog bump --auto",
        "git push && gh release create v1",
    ] {
        says(
            &world,
            &format!("{commit} && {tagging}"),
            "deny",
            "step of its own",
        );
    }
}

#[test]
fn a_forge_must_not_make_the_tag_that_git_refuses() {
    let world = with_hooks(published(GATE, COUNTING));
    let steps = [
        "git commit --allow-empty -m x",
        "git tag v1",
        "git push origin main v1",
        "gh release create v1",
    ];
    let (chain, lines) = (steps.join(" && "), steps.join("\n"));
    let checked = lines.replace("main v1", "main v1 || exit 1");
    world.expect_from_hook(
        "pass",
        &[
            &chain,
            &format!("set -e\n{lines}"),
            &format!("{lines} --verify-tag"),
            &checked,
        ],
    );
    for command in [
        &lines,
        &format!(
            "set -e\n{}",
            lines
                .replace("tag v1", "tag v1 || true")
                .replace("origin main v1", "--tags")
        ),
        &chain.replace(" main v1", " main:side"),
    ] {
        says(&world, command, "deny", "--verify-tag");
    }
}

#[test]
fn writing_release_notes_does_not_change_what_is_released() {
    let world = published(GATE, CHECKING);
    world.expect_from_hook(
        "pass",
        &[
            "git log > notes.txt && gh release create v1 -F notes.txt",
            "git log > notes.txt && git tag -a v1 -F notes.txt && rm notes.txt",
            "git log >> README.md && gh release create v1 -F README.md",
        ],
    );

    set_checklist(&world, ' ');
    says(
        &world,
        "git push && git log > notes.txt && gh release create v1 -F notes.txt",
        "deny",
        "[ ] Step",
    );
}

#[test]
fn a_forge_tags_its_own_latest_commit_whatever_was_last_fetched() {
    let world = published(GATE, COUNTING);
    world.expect_from_hook("pass", &["gh release create v1"]);

    world.sh(
        "git clone -q ~/origin.git ~/theirs; cd ~/theirs; git commit -q --allow-empty -m Theirs; git push -q",
    );
    says(
        &world,
        "gh release create v1",
        "deny",
        "merge or pull first",
    );

    world.sh(
        "git pull -q; git switch -qc side; git commit -q --allow-empty -m Side; git push -qu origin side",
    );
    world.expect_from_hook("pass", &["gh release create v1 --target side"]);
    says(
        &world,
        "gh release create v1",
        "deny",
        "its own copy of main",
    );
}

#[test]
fn the_gate_is_told_the_name_of_the_tag() {
    let world = with_hooks(published(
        GATE,
        "#!/bin/sh\necho \"[$HANDHOLD_TAG]\" >> \"$HOME/names\"\ntest \"$HANDHOLD_TAG\" != wrong\n",
    ));
    world.expect_from_hook(
        "pass",
        &["git tag v1", "gh release create v2", "npm version patch"],
    );
    world.expect_from_hook("deny", &["git tag wrong"]);

    world.sh("git tag v3; ! git tag wrong; $HH gate run --tag v4");
    assert_eq!(
        world.sh("xargs < ~/names"),
        "[v1] [v2] [] [wrong] [v3] [wrong] [v4]\n"
    );
}

#[test]
fn a_gate_that_changes_files_or_misses_a_bump_is_warned_of() {
    let world = published(GATE, "#!/bin/sh\necho fixed >> README.md\n");
    has(&world.bash("git tag v1").context, "it changed README.md");

    let world = published(GATE, COUNTING);
    let release = "npm version minor && git push --follow-tags";
    has(
        &world.bash(release).context,
        "before the version was bumped",
    );
    assert_eq!(
        world
            .bash("git tag \"v$(cat version)\" && git push --tags")
            .context,
        ""
    );
    has(
        &world
            .bash(&format!("{release} && gh release create v1.1.0"))
            .context,
        "before the version was bumped",
    );
    let by_forge = "npm version minor && git push && gh release create v1.1.0";
    says(&world, by_forge, "deny", "a step of its own");

    let world = with_hooks(world);
    assert_eq!(world.bash(release).context, "");
    world.expect_from_hook("pass", &[by_forge]);
}

#[test]
fn a_release_after_a_bump_relies_on_the_tool_having_tagged() {
    let world = with_hooks(published(GATE, COUNTING));
    let rest = "git push --follow-tags && gh release create v1.0.1";
    world.expect_from_hook(
        "pass",
        &[
            &format!("npm version patch && {rest}"),
            &format!("set -o pipefail; npm version patch | tail && {rest}"),
        ],
    );
    for bump in [
        "npm version patch 2>&1 | tail -5 &&",
        "npm version patch;",
        "! npm version patch &&",
        "export TAG=$(npm version patch) &&",
        "echo patch | xargs npm version &&",
    ] {
        says(&world, &format!("{bump} {rest}"), "deny", "--verify-tag");
    }

    // On a side branch, a name that is not the tag's would go on the server's main.
    world.sh("git switch -qc side");
    let push = "npm version patch && git push -u origin side --follow-tags";
    says(
        &world,
        &format!("{push} && gh release create 1.0.1"),
        "deny",
        "--verify-tag",
    );
    world.expect_from_hook(
        "pass",
        &[&format!("{push} && gh release create 1.0.1 --target side")],
    );
}

#[test]
fn a_release_counts_on_a_push_only_if_that_takes_its_tag_along() {
    let world = published(GATE, CHECKING);
    world.sh("git switch -qc fix; git commit -q --allow-empty -m Fix; git push -qu origin fix");
    for (tagging, verdict) in [
        ("git tag v1 && git push --follow-tags", "deny"),
        ("git tag -a v1 -m x && git push --follow-tags", "pass"),
        ("git tag v1 && git push --tags", "pass"),
        ("git tag v1 && git push origin v1", "pass"),
        ("git tag v1 && git push origin v1 | tail", "deny"),
        ("git tag v1 && git push ../fork.git v1", "deny"),
        (
            "git tag \"v$(cat name)\" && git push origin \"v$(cat name)\"",
            "deny",
        ),
        ("git tag v0 && git push origin v0", "deny"),
        (
            "git tag -a v1 -m x && git push --follow-tags origin main",
            "deny",
        ),
    ] {
        world.sh("rm -rf ~/.handhold");
        world.expect_from_hook(verdict, &[&format!("{tagging} && gh release create v1")]);
    }
    world.sh("git tag light; git tag -a heavy -m x");
    each(
        &world,
        "git push --follow-tags && gh release create",
        "deny",
        "@@ light",
        "@@ heavy",
    );
}

#[test]
fn a_release_does_not_count_on_a_push_that_may_have_failed() {
    let world = published(GATE, CHECKING);
    world.write(
        "release.js",
        "const {execSync} = require('child_process')\ntry { execSync('git push') } catch {}\n\
         execSync('gh release create v1')",
    );
    world.write(
        "Makefile",
        "sloppy:\n\t-git push\n\tgh release create v1\ncareful:\n\tgit push\n\tgh release create v1\n",
    );
    let steps = "cmds: [git push, gh release create v1]";
    world.write(
        "Taskfile.yml",
        &format!("version: '3'\ntasks:\n  sloppy: {{ignore_error: true, {steps}}}\n  careful: {{{steps}}}\n"),
    );
    world.sh("git add -A; git commit -qm Scripts");
    for command in [
        "git push origin main 2>&1 | tail -3 && gh release create v1",
        "git push origin main; gh release create v1",
        "set -e; if ./ready; then git push; fi; gh release create v1",
        "node release.js",
        "make sloppy",
        "make -i careful",
        "task sloppy",
        "set -e; echo \"$(git push)\"; gh release create v1",
        "pwsh -c 'git push; gh release create v1'",
    ] {
        says(&world, command, "deny", "if the push fails");
    }
    world.expect_from_hook(
        "pass",
        &[
            "git push && gh release create v1",
            "set -e; git push; gh release create v1",
            "make careful",
            "task careful",
        ],
    );

    world.sh("git push -q");
    world.expect_from_hook("pass", &["git push origin main; gh release create v1"]);
}

#[test]
fn a_folder_that_a_fallback_or_a_branch_prints_is_one_of_them() {
    let world = published(GATE, "#!/bin/sh\nexit 1\n");
    for root in [
        "git rev-parse --show-toplevel 2>/dev/null || pwd",
        "git rev-parse --show-toplevel || echo .",
        "git rev-parse --show-toplevel || echo src || echo .",
        "if ./maybe >/dev/null; then echo src; else pwd; fi",
        "case $PLACE in a) echo src;; *) pwd;; esac",
    ] {
        for tag in ["cd \"$ROOT\" && git tag v1", "git -C \"$ROOT\" tag v1"] {
            says(
                &world,
                &format!("ROOT=\"$({root})\"; {tag}"),
                "deny",
                "release gate",
            );
        }
    }
    says(
        &world,
        "cd \"$(echo ../a; echo ../b)\" && git tag v1",
        "ask",
        "only known once it runs",
    );

    let world = published(GATE, COUNTING);
    world.expect_from_hook(
        "pass",
        &["git -C \"$(git rev-parse --show-toplevel || echo .)\" tag v1"],
    );
}

#[test]
fn a_script_that_finds_its_own_folder_meets_the_gate() {
    let openings = [
        r#"cd "$(dirname "$(readlink -f "$0" 2>/dev/null || echo "$0")")/..""#,
        r#"SELF=$(realpath "$0" || echo "$0"); ROOT=$(cd "$(dirname "$SELF")/.." && pwd); cd "$ROOT""#,
        r#"cd "$(git rev-parse --git-dir)/..""#,
        r#"cd "$(git rev-parse --git-common-dir)"; cd .."#,
    ];
    for (gate, verdict) in [("#!/bin/sh\nexit 1\n", "deny"), (COUNTING, "pass")] {
        let world = published(GATE, gate);
        for opening in openings {
            world.write(
                "scripts/release.sh",
                &format!("set -e\n{opening}\ngit tag v1\n"),
            );
            assert_eq!(
                world.bash("bash scripts/release.sh").verdict,
                verdict,
                "{opening}"
            );
        }
    }
}

#[test]
fn a_tag_in_a_folder_that_is_not_understood_asks_once() {
    let world = published(GATE, COUNTING);
    for change in [
        "cd \"$(./where)/..\"",
        "cd \"$(./where)\"; cd ..",
        "cd ../made-by-something-else",
    ] {
        let answer = world.bash(&format!("{change} && git tag v1 && git push origin v1"));
        assert_eq!(
            (
                answer.verdict.as_str(),
                answer.reason.matches("only known once it runs").count()
            ),
            ("ask", 1),
            "{change}"
        );
    }
    world.expect_from_hook(
        "pass",
        &["mkdir /tmp/trial-repo && cd /tmp/trial-repo && git init && git tag v1"],
    );
}
