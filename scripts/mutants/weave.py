"""Builds one copy of the project that holds every mutant of cargo-mutants' list, each behind a switch."""

import json
import re
import shutil
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import tree_sitter
import tree_sitter_rust

ROOT = Path(__file__).resolve().parents[2]
OPERATIONS = {"binary_expression", "unary_expression", "compound_assignment_expr"}
SURVEYED_JUDGE = """
pub fn judge(case: &Case) -> Result<Judgement, Error> {
    std::sync::LazyLock::force(&rules::ALL);
    let outcome = || match judge_once(&Case { wait: None, ..*case }) {
        Ok(it) => switch::Outcome {
            stops: it.verdict() != Verdict::Pass,
            rules: format!("{:?} {:?}", it.verdict(), it.rule_ids()),
            words: format!("{} {:?} {}", it.reasons(), it.notices, it.saves_anyway),
        },
        Err(error) => switch::Outcome { stops: true, rules: String::new(), words: error.to_string() },
    };
    // Which files of a tree are selected shows only in the outcome.
    let effects = || match format!("{:?}", effects::trace(case.machine, case.call)) {
        steps if steps.contains("/**") => steps + &outcome().words,
        steps => steps,
    };
    switch::survey(|| judge_once(case), &effects, &outcome)
}
"""
# A rule's fields can only be switched if the rule is made at run time.
PATCHES = [
    ("crates/policy/src/rules/*.rs", r"pub const RULE: Rule = ", "pub const RULE: fn() -> Rule = || "),
    ("crates/policy/src/rules/*.rs", r"\bRULE(?=[.,])", "RULE()"),
    (
        "crates/policy/src/rules/mod.rs",
        r"(?s)pub static ALL: &\[Rule\] = &(\[.*?\]);",
        r"pub static ALL: std::sync::LazyLock<Vec<Rule>> = std::sync::LazyLock::new(|| vec!\1);",
    ),
    ("*.rs", r"\b((?:policy::)?rules::ALL)(?!\.)", r"&\1[..]"),
    ("crates/policy/src/lib.rs", r"pub fn judge\(", SURVEYED_JUDGE + "fn judge_once("),
    ("crates/effects/src/file_set.rs", r'is_tree\(\) \{ "/\*\*"', 'is_tree() || !self.confirm.is_empty() { "/**"'),
    ("crates/[ep]*/Cargo.toml", r"\[dependencies\]", '[dependencies]\nswitch.path = "../../scripts/mutants/switch"'),
    ("Cargo.toml", r"\[workspace.lints.rust\]", '[workspace.lints.rust]\nwarnings = "allow"'),
    ("scripts/mutants/switch/Cargo.toml", r"\[workspace\]", ""),
    ("Cargo.toml", r"\[profile.dev\]", "[profile.dev]\nopt-level = 1\nincremental = false"),
    (
        "tests/common/mod.rs",
        r"\.env_clear\(\)",
        '.env_clear().envs(std::env::vars().filter(|(name, _)| name.starts_with("MUTANT")))',
    ),
]


@dataclass
class Site:
    """A stretch of source, and what each of its mutants puts there."""

    start: int
    end: int
    kind: str
    texts: dict[int, bytes] = field(default_factory=dict)

    def around(self, original: bytes) -> bytes:
        if not self.texts:
            return original
        pick = b"switch::pick(&%s)" % str(list(self.texts)).encode()
        if self.kind == "arm":
            [only] = self.texts
            return b" if %s != %s " % (pick, marked(only, b"%d" % only))
        body = b"{ return %s; }" if self.kind == "body" else b"%s"
        arms = b"".join(marked(id, b"%d => %s," % (id, body % text)) for id, text in self.texts.items())
        if self.kind == "body":
            return b"match %s { %s _ => {} }" % (pick, arms)
        # The original comes first, so that the compiler blames the mutant when their types differ.
        others = b" | ".join(b"%d" % id for id in self.texts)
        return b"(match %s { __id if !matches!(__id, %s) => %s, %s _ => unreachable!() })" % (
            pick,
            others,
            original,
            arms,
        )


def marked(id: int, text: bytes) -> bytes:
    return b"/*<%d*/%s/*>*/" % (id, text)


def find_sites(source: bytes, mutants: dict[int, Any]) -> list[Site]:
    root = tree_sitter.Parser(tree_sitter.Language(tree_sitter_rust.language())).parse(source).root_node
    lines = source.decode().splitlines(keepends=True)
    sites: dict[tuple[int, int, str], Site] = {}
    for id, mutant in mutants.items():
        start, end = (
            len(("".join(lines[: at["line"] - 1]) + lines[at["line"] - 1][: at["column"] - 1]).encode())
            for at in (mutant["span"]["start"], mutant["span"]["end"])
        )
        node = root.descendant_for_byte_range(start, start + 1)
        assert node
        text = mutant["replacement"].encode()
        if mutant["genre"] == "FnValue":
            key = (start, start, "body")
        elif mutant["genre"] == "MatchArm":
            pattern = enclosing(node, {"match_pattern"})
            key = (pattern.end_byte, pattern.end_byte, "arm")
            arms = enclosing(node, {"match_block"}).named_children
            # With no catch-all, the match would no longer be exhaustive.
            if not any(re.match(rb"(_|[a-z_]+) =>", arm.text or b"") for arm in arms):
                continue
        elif mutant["genre"] == "MatchArmGuard":
            key = (start, end, "expression")
        else:
            if mutant["genre"] == "StructField":
                node = enclosing(enclosing(node, {"field_initializer_list"}), {"struct_expression"})
                end += source[end:].startswith(b",")
            else:
                node = enclosing(node, OPERATIONS | {"let_chain"})
                while node.parent and node.parent.type in OPERATIONS:
                    node = node.parent
            key = (node.start_byte, node.end_byte, "expression")
            text = source[node.start_byte : start] + text + source[end : node.end_byte]
        # `||` cannot join a `let`.
        if node.type != "let_chain":
            sites.setdefault(key, Site(*key)).texts[id] = text
    return sorted(sites.values(), key=lambda site: (site.start, site.kind != "body", -site.end))


def enclosing(node: tree_sitter.Node, kinds: set[str]) -> tree_sitter.Node:
    while node.type not in kinds:
        assert node.parent, kinds
        node = node.parent
    return node


def woven(source: bytes, sites: list[Site], start: int, end: int) -> bytes:
    """Consumes the sites that lie between `start` and `end`."""
    text = b""
    while sites and sites[0].start < end:
        site = sites.pop(0)
        text += source[start : site.start] + site.around(woven(source, sites, site.start, site.end))
        start = site.end
    return text + source[start:end]


def patched(name: str, text: str) -> str:
    for files, pattern, replacement in PATCHES:
        if fnmatch(name, files):
            text = re.sub(pattern, replacement, text)
    return text


def copy_file(name: str, copy: Path, content: bytes) -> None:
    if name.endswith((".rs", ".toml")):
        content = patched(name, content.decode()).encode()
    if not (copy / name).exists() or (copy / name).read_bytes() != content:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(content)
        shutil.copymode(ROOT / name, copy / name)


def project_files(*folders: str) -> list[str]:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", *folders]
    return [
        name for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines() if (ROOT / name).exists()
    ]


def rejected(copy: Path) -> set[int]:
    """The mutants that the compiler objects to."""
    check = ["cargo", "check", "--package=handhold-policy", "--message-format=json"]
    output = subprocess.run(check, cwd=copy, stdout=subprocess.PIPE, text=True).stdout
    blamed: set[int] = set()
    for line in output.splitlines():
        message = json.loads(line).get("message", {})
        if message.get("level") != "error" or not message["spans"]:
            continue
        suspects: list[int] = []
        for span in sorted(message["spans"], key=lambda span: not span["is_primary"]):
            while span["expansion"]:
                span = span["expansion"]["span"]
            marks = re.finditer(rb"(?s)/\*<(\d+)\*/.*?/\*>\*/", (copy / span["file_name"]).read_bytes())
            spans = [(int(mark[1]), *mark.span()) for mark in marks]
            inside = [id for id, start, end in spans if start <= span["byte_start"] < end]
            suspects += inside or [id for id, start, _ in spans if span["byte_start"] <= start < span["byte_end"]]
            if inside:
                suspects = inside
                break
        assert suspects, message["rendered"]
        blamed.update(suspects)
    return blamed


def weave(copy: Path) -> dict[str, dict[int, str]]:
    """The names of the mutants by id, under "woven", "unviable", and "apart" for those that no switch can hold."""
    listing = subprocess.check_output(["cargo", "mutants", "--workspace", "--list", "--json"], cwd=ROOT)
    mutants = dict(enumerate(json.loads(listing), start=1))
    sources = {name: (ROOT / name).read_bytes() for name in project_files()}
    apart = {id for id, mutant in mutants.items() if is_apart(mutant)}
    by_file: dict[str, dict[int, Any]] = defaultdict(dict)
    for id in mutants.keys() - apart:
        by_file[mutants[id]["file"]][id] = mutants[id]
    sites = {name: find_sites(sources[name], dict(sorted(own.items()))) for name, own in by_file.items()}
    every_site = [site for own in sites.values() for site in own]
    while True:
        for name, source in sources.items():
            copy_file(name, copy, woven(source, list(sites.get(name, [])), 0, len(source)))
        if not (unviable := rejected(copy)):
            break
        for site in every_site:
            site.texts = {id: text for id, text in site.texts.items() if id not in unviable}
    kept = {id for site in every_site for id in site.texts}
    groups = {"woven": kept, "apart": apart, "unviable": mutants.keys() - kept - apart}
    return {group: {id: mutants[id]["name"] for id in sorted(ids)} for group, ids in groups.items()}


def is_apart(mutant: Any) -> bool:
    """Constants are fixed when they are compiled, and `impl` stands for one type."""
    if not mutant["function"]:
        return "/rules/" not in mutant["file"]
    line = (ROOT / mutant["file"]).read_text().splitlines()[mutant["function"]["span"]["start"]["line"] - 1]
    return "const fn" in line or (mutant["genre"] == "FnValue" and "impl" in mutant["function"]["return_type"])
