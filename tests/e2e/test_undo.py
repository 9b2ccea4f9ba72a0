"""Random turns through the real Claude Code, by a module that the guard does not read."""

import random
import shlex

import pytest
from world import bash

NAMES = ["a", "b c", "d/a", "d/e/f", "d", ".env", "app.js"]
ON_FILES = [
    'mkdir -p "$(dirname {a})"; echo {n} > {a}',
    "echo {n} >> {a}",
    "yes {n} | head -c 200000 > {a}",
    "rm -rf {a}",
    "mv -f {a} {b}",
    "rm -rf {a}; ln -s nowhere{n} {a}",
    "chmod 750 {a}",
]
ON_GIT = ["git add -A -- . ':!mine'; git commit -qm {n}", "git stash -q", "git switch -qc b{n}", "rm -rf .git"]
STATE = """find . -name .git -prune -o ! -name mine -printf '%p %y %m %l\\n' | sort
    find . -name .git -prune -o -type f ! -name mine -exec cksum {} + | sort
    if [ -e .git ]; then git ls-files -s; git for-each-ref; cat .git/HEAD; git stash list; fi"""


def operation(chance, forms):
    a, b = map(shlex.quote, chance.sample(NAMES, 2))
    return chance.choice(forms).format(a=a, b=b, n=chance.randrange(10**6))


@pytest.mark.parametrize("seed", range(4))
def test_random_turns_are_undone_and_redone_exactly(guarded, seed):
    chance, has_git = random.Random(seed), seed % 2 == 0
    if not has_git:
        guarded.sh("rm -rf .git")
    guarded.write("tool.py", "import subprocess\nsubprocess.run(['bash', '../work.sh'])\n")

    before = []
    for turn in range(3):
        before.append(guarded.sh(STATE))
        operations = [operation(chance, ON_FILES + ON_GIT if has_git else ON_FILES) for _ in range(6)]
        guarded.write("../work.sh", "\n".join([f"echo {turn} >> turns", *operations]))
        assert not guarded.claude([bash("python3 -Bc 'import tool'")], "bypassPermissions").prompts
        guarded.sh(f"echo {turn} >> mine")
    last = guarded.sh(STATE)

    for earlier in reversed(before):
        guarded.sh("$HH undo --turn --yes")
        assert guarded.sh(STATE) == earlier
    assert guarded.sh("cat mine") == "0\n1\n2\n"
    guarded.sh("$HH redo --yes;" * len(before))
    assert guarded.sh(STATE) == last
