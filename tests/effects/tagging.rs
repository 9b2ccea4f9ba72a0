//! The less common routes to a tag, through git and forges, and their neighbours that make none.

use crate::common::*;

const REFUSED: &str = "G2 does not hold";
const ELSEWHERE: &str = "on another commit";

/// Everything is pushed. The tag `v1.0.0` and the branch `old` are one commit behind `main`.
fn with_gate(script: &str) -> World {
    let world = World::clean();
    world.write("scripts/release-gate.sh", &format!("#!/bin/sh\n{script}\n"));
    world.sh("git add -A; git commit -qm Gate; git tag -a v1.0.0 -m x; git branch old; git commit -q --allow-empty -m Next
        git init -q --bare ~/origin.git; git remote add origin ~/origin.git; git push -qu --tags origin main old
        git remote set-url origin git@forge.example:me/app.git; git config url.$HOME/origin.git.insteadOf git@forge.example:me/app.git");
    world
}

fn failing() -> World {
    with_gate(&format!("echo '{REFUSED}'; exit 1"))
}

fn passing() -> World {
    with_gate("echo run >> \"$HOME/runs\"")
}

/// Requires that each command is stopped with these words.
#[track_caller]
fn says(world: &World, words: &str, commands: &[&str]) {
    let answers = commands
        .iter()
        .map(|command| (command, world.judge(command)));
    let wrong: Vec<_> = answers
        .filter(|(_, answer)| !answer.reason.contains(words))
        .collect();
    assert!(wrong.is_empty(), "expected {words:?}: {wrong:#?}");
}

#[test]
fn listing_tags_with_an_operand_makes_none() {
    let world = failing();
    world.expect(
        "pass",
        &[
            "git tag",
            "git tag -l 'v*'",
            "git tag --points-at HEAD",
            "git tag -d v1.0.0",
        ],
    );
    says(&world, REFUSED, &["git tag v2"]);
}

#[test]
fn git_flow_tags_when_it_finishes_a_release() {
    let world = failing();
    says(
        &world,
        REFUSED,
        &[
            "git flow release finish 2.0",
            "git flow hotfix finish 1.0.1",
        ],
    );
    world.expect(
        "pass",
        &[
            "git flow release start 2.0",
            "git flow feature finish search",
            "git flow release finish -n 2.0",
            "git flow hotfix finish --notag 1.0.1",
        ],
    );
}

#[test]
fn plumbing_makes_tags_too() {
    let world = failing();
    says(
        &world,
        REFUSED,
        &[
            "git fetch . HEAD:refs/tags/v2",
            "git update-ref refs/tags/v2 HEAD",
            "git update-ref refs/tags/v1.0.0 HEAD v1.0.0",
        ],
    );
    world.expect(
        "pass",
        &[
            "git fetch . main:old",
            "git fetch origin refs/tags/v2:refs/tags/v2",
            "git update-ref -d refs/tags/v1.0.0",
            "git update-ref -d refs/tags/v1.0.0 v1.0.0",
            "git symbolic-ref -q refs/tags/v1.0.0",
        ],
    );
}

#[test]
fn a_stream_of_ref_updates_is_read_for_tags() {
    let world = failing();
    says(
        &world,
        REFUSED,
        &[
            "echo 'create refs/tags/v2 HEAD' | git update-ref --stdin",
            "printf 'tag v2\\nfrom refs/heads/main\\n' | git fast-import",
            "./export-history | git fast-import",
        ],
    );
    world.expect(
        "pass",
        &[
            "echo 'create refs/heads/next HEAD' | git update-ref --stdin",
            "echo 'delete refs/tags/v1.0.0' | git update-ref --stdin",
            "echo 'verify refs/tags/v1.0.0 v1.0.0' | git update-ref --stdin",
        ],
    );
}

#[test]
fn the_question_names_the_tag() {
    let world = passing();
    says(
        &world,
        "the tag v2 on another commit",
        &[
            "git tag v2 old",
            "git tag v2 \"$(git rev-parse HEAD~1)\"",
            "git push origin old:refs/tags/v2",
            "gh release create v2 --target old",
        ],
    );
    world.sh("git -C ~/origin.git tag -d v1.0.0");
    says(
        &world,
        "the tag v1.0.0 on another commit",
        &["git push origin tag v1.0.0"],
    );
    says(
        &world,
        "a release tag on another commit",
        &[
            "gh release create \"$(./version)\" --target old",
            "gh release create --target old",
        ],
    );
}

#[test]
fn pushing_a_tag_reuses_the_pass_that_made_it() {
    let world = passing();
    world.expect("pass", &["git tag v2"]);
    world.sh("git tag v2");
    world.expect("pass", &["git push origin v2"]);
    assert_eq!(world.read("../runs"), "run\n");
}

#[test]
fn a_tag_made_in_the_same_call_is_the_one_that_is_pushed() {
    let world = passing();
    world.expect(
        "pass",
        &[
            "npm version patch && git push --tags",
            "./bump && git push origin refs/tags/v2",
        ],
    );
    world.sh("git -C ~/origin.git tag -d v1.0.0");
    world.expect(
        "pass",
        &[
            "git tag -f v1.0.0; git push origin v1.0.0",
            "git tag -d v1.0.0; git push --tags",
        ],
    );
    // The name is taken, so `git tag` fails and the old tag is pushed.
    says(
        &world,
        ELSEWHERE,
        &[
            "git push origin v1.0.0",
            "git tag v1.0.0; git push origin v1.0.0",
        ],
    );
}

#[test]
fn a_program_that_cannot_be_read_may_have_made_the_tags_that_are_pushed() {
    let world = failing();
    says(
        &world,
        REFUSED,
        &[
            "./bump && git push --tags",
            "./bump && git push --follow-tags",
        ],
    );
    world.expect(
        "pass",
        &["./bump && git push", ".venv/bin/pytest && git push --tags"],
    );
}

#[test]
fn a_wildcard_pushes_tags_if_it_covers_them() {
    let world = failing();
    world.sh("git tag v2");
    says(
        &world,
        REFUSED,
        &[
            "git push origin 'refs/tags/*'",
            "git push origin 'refs/*:refs/*'",
        ],
    );
    world.expect(
        "pass",
        &[
            "git push origin 'refs/heads/*:refs/heads/*'",
            "git push origin 'refs/tags/v1*'",
        ],
    );
}

#[test]
fn the_destination_decides_between_a_tag_and_a_branch() {
    let world = failing();
    says(&world, REFUSED, &["git push origin HEAD:refs/tags/v2"]);
    says(
        &world,
        ELSEWHERE,
        &[
            "git push origin v1.0.0:refs/tags/stable",
            "git push origin v1.0.0:stable",
        ],
    );
    world.sh("git branch tag");
    world.expect(
        "pass",
        &[
            "git push origin v1.0.0:refs/heads/hotfix",
            "git push origin refs/heads/main",
            "git push origin heads/main",
            "git push origin tag",
        ],
    );
}

#[test]
fn a_version_that_names_nothing_yet_is_a_tag() {
    let world = failing();
    says(
        &world,
        REFUSED,
        &[
            "./bump && git push origin v2",
            "./bump && git push origin 2.0.0",
            "./bump && git push origin tags/nightly",
            "./bump && git push origin tag nightly",
            "./bump && git push origin tag nightly main",
        ],
    );
}

#[test]
fn a_branch_may_be_named_like_a_version() {
    let world = failing();
    world.sh("git branch 1.x");
    world.expect(
        "pass",
        &[
            "git push origin 1.x",
            "git switch -c 2.x && git push origin 2.x",
            "./start-work && git push origin 12-fix-login",
            "./start-work && git push origin fix-readme.md",
        ],
    );
}

#[test]
fn a_computed_name_is_a_tag_if_it_looks_like_one() {
    let world = failing();
    says(
        &world,
        REFUSED,
        &[
            "git push origin \"v$(./version)\"",
            "git push origin \"refs/tags/$(./version)\"",
        ],
    );
    let latest = "git push origin \"$(git describe --tags --abbrev=0)\"";
    world.expect(
        "pass",
        &[
            "git push origin \"$(./name)\"",
            "git push origin \"fix/$(./name)\"",
            latest,
        ],
    );
    world.sh("git tag v2");
    says(&world, REFUSED, &[latest]);
}

#[test]
fn a_computed_name_may_be_a_tag_that_is_waiting() {
    let world = failing();
    world.sh("git tag v2");
    says(&world, REFUSED, &["git push origin \"$(./name)\""]);
    world.expect(
        "pass",
        &[
            "git push origin \"$(git branch --show-current)\"",
            "git push origin \"$(git rev-parse --abbrev-ref HEAD)\"",
            "git push origin \"fix/$(./name)\"",
            "git push origin \"$(./commit):preview\"",
        ],
    );
}

#[test]
fn a_new_branch_changes_the_code_only_if_it_starts_elsewhere() {
    let world = passing();
    world.expect(
        "pass",
        &[
            "git checkout -b release && git tag v2",
            "git checkout main && git tag v2",
        ],
    );
    says(
        &world,
        "step of its own",
        &[
            "git checkout -b release old && git tag v2",
            "git checkout old && git tag v2",
        ],
    );
}

#[test]
fn a_draft_release_is_tagged_when_it_is_published() {
    let world = failing();
    says(
        &world,
        REFUSED,
        &[
            "gh release create v2 --draft=false",
            "gh release edit v2 --draft=false",
            "gh release edit v1.0.0 --tag v2",
        ],
    );
    world.expect(
        "pass",
        &[
            "gh release create v2 --draft",
            "gh release create v2 -d",
            "gh release edit v1.0.0 --title First",
            "gh release edit v1.0.0 --draft=true",
        ],
    );
}

#[test]
fn each_forge_has_its_own_option_for_the_commit() {
    let world = passing();
    each(
        &world,
        "gh release create v2 --target, glab release create v2 --ref, tea release create --tag v2 --target",
        "release-gate",
        "@@ old",
        "@@ main",
    );
}

#[test]
fn a_clone_from_a_forge_has_not_been_checked() {
    says(
        &passing(),
        "only known once it runs",
        &["gh repo clone me/app copy && cd copy && git tag v2"],
    );
}

#[test]
fn rest_requests_that_make_a_tag() {
    says(
        &failing(),
        REFUSED,
        &[
            "gh api repos/me/app/releases -f tag_name=v2",
            "gh api /repos/me/app/releases/ -f tag_name=v2 -F draft=false",
            "gh api repos/me/app/git/tags -f tag=v2 -f object=main",
            "gh api repos/me/app/git/refs -f ref=refs/tags/v2 -f sha=main",
            "gh api repos/me/app/git/refs -f ref=\"$(./ref)\" -f sha=main",
            "gh api -X PATCH repos/me/app/git/refs/tags/v1.0.0 -f sha=main",
            "gh api -X PATCH repos/me/app/releases/7 -F draft=false",
            "gh api -X PATCH repos/me/app/releases/7 -f tag_name=v2",
            "curl https://forge.example/api/v1/repos/me/app/tags -d '{\"tag_name\": \"v2\"}'",
            "glab api projects/:id/releases -f tag_name=v2 -f ref=main",
            "glab api -X POST 'projects/7/repository/tags?tag_name=v2&ref=main'",
        ],
    );
}

#[test]
fn rest_requests_that_make_none() {
    failing().expect(
        "pass",
        &[
            "gh api repos/me/app/releases",
            "gh api repos/me/app/git/refs/tags/v1.0.0",
            "gh api repos/me/app/releases -f tag_name=v2 -F draft=true",
            "gh api repos/me/app/git/refs -f ref=refs/heads/next -f sha=main",
            "gh api -X PATCH repos/me/app/releases/7 -f name=First",
            "gh api -X PATCH repos/me/app/releases/7 -F draft=true",
            "gh api repos/me/app/issues -f title=refs/tags/v2",
            "glab api projects/:id/issues -f title=Release",
        ],
    );
}

#[test]
fn graphql_makes_a_tag_by_creating_its_ref() {
    let world = failing();
    let create = |name: &str| {
        format!(
            "gh api graphql -f query='mutation {{ createRef(input: {{name: \"{name}\"}}) {{ ref {{ id }} }} }}'"
        )
    };
    says(&world, REFUSED, &[&create("refs/tags/v2")]);
    world.expect(
        "pass",
        &[
            &create("refs/heads/next"),
            "gh api graphql -f query='{ repository { refs(refPrefix: \"refs/tags/\") { totalCount } } }'",
        ],
    );
}

#[test]
fn a_request_says_which_tag_commit_and_repository() {
    let world = passing();
    says(
        &world,
        "the tag v2 on another commit",
        &[
            "gh api repos/me/app/git/refs -f ref=refs/tags/v2 -f sha=old",
            "curl https://forge.example/repos/me/app/releases -d '{\"tag_name\": \"v2\", \"target_commitish\": \"old\"}'",
            "glab api -X POST 'projects/7/repository/tags?tag_name=v2&ref=old'",
        ],
    );
    says(
        &world,
        "in you/app, which is not this repository",
        &[
            "gh api repos/you/app/releases -f tag_name=v2",
            "glab api projects/you%2Fapp/releases -f tag_name=v2",
        ],
    );
    world.expect(
        "pass",
        &[
            "gh api repos/me/app/releases -f tag_name=v2",
            "glab api projects/me%2Fapp/releases -f tag_name=v2 -f ref=main",
        ],
    );
}

#[test]
fn preparing_notes_or_a_branch_through_the_api_makes_no_tag() {
    failing().expect(
        "pass",
        &[
            "gh api repos/me/app/releases/generate-notes -f tag_name=v2",
            "gh api repos/me/app/git/refs -f ref=refs/heads/next -f sha=\"$(./commit)\"",
        ],
    );
}

#[test]
fn words_in_release_notes_are_not_fields() {
    passing().expect(
        "pass",
        &[
            "gh api repos/me/app/releases -f tag_name=v2 -f body='Fix the object cache'",
            "gh api repos/me/app/releases -f tag_name=v2 -f body='Add a target for ARM'",
            "gh api repos/me/app/releases -f tag_name=v2 -f body='Set build_target=arm'",
        ],
    );
}
