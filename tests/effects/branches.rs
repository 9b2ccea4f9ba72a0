//! One engine follows branches in every language. Each case is written in all of them.

use crate::common::*;

const PYTHON: &str =
    "import os, shutil, sys\nfrom shutil import rmtree, copytree\nc = os.getenv('C')\n";
const NODE: &str = "const fs = require('fs'); const c = process.env.C; const all = {recursive: true};\n\
    const rm = (path) => fs.rmSync(path, all); const cp = (from, to) => fs.cpSync(from, to, all);\n";

/// The same program in shell, PowerShell, Python and JavaScript.
type Programs = [&'static str; 4];

/// Requires the verdict in each language, with `@@` replaced.
#[track_caller]
fn expect_all(expected: &str, filler: &str, programs: Programs) {
    let [shell, powershell, python, node] = programs.map(|program| program.replace("@@", filler));
    let world = World::new();
    world.write("a.py", &format!("{PYTHON}{python}\n"));
    world.write("a.js", &format!("{NODE}{node}\n"));
    world.write("a.sh", &shell);

    world.expect(
        expected,
        &["bash a.sh", "zsh a.sh", "python3 a.py", "node a.js"],
    );
    world.expect_of("PowerShell", expected, &[&powershell]);
}

/// With `notes` for `@@`, it may lose work. With `dist`, it cannot.
#[track_caller]
fn check(programs: Programs) {
    expect_all("lose-files", "notes", programs);
    expect_all("pass", "dist", programs);
}

#[test]
fn a_backup_in_one_branch_saves_nothing() {
    check([
        "if ./c; then cp -r @@ bak; fi; rm -rf @@",
        "if (Get-Random) { Copy-Item -Recurse @@ bak }; Remove-Item -Recurse @@",
        "if c: copytree('@@', 'bak')\nrmtree('@@')",
        "if (c) cp('@@', 'bak'); rm('@@')",
    ]);
    check([
        "./c && cp -r @@ bak; rm -rf @@",
        "./c && Copy-Item -Recurse @@ bak; Remove-Item -Recurse @@",
        "c and copytree('@@', 'bak')\nrmtree('@@')",
        "c && cp('@@', 'bak'); rm('@@')",
    ]);
}

#[test]
fn nor_does_one_in_a_loop_that_may_not_turn_or_after_an_early_return() {
    check([
        "while ./c; do cp -r @@ bak; done; rm -rf @@",
        "while (./c) { Copy-Item -Recurse @@ bak }; Remove-Item -Recurse @@",
        "while c: copytree('@@', 'bak')\nrmtree('@@')",
        "while (c) cp('@@', 'bak'); rm('@@')",
    ]);
    check([
        "f() { ./c && return; cp -r @@ bak; }; f; rm -rf @@",
        "function f { if (./c) { return }; Copy-Item -Recurse @@ bak }; f; Remove-Item -Recurse @@",
        "def f():\n  if c: return\n  copytree('@@', 'bak')\nf()\nrmtree('@@')",
        "function f() { if (c) return; cp('@@', 'bak') } f(); rm('@@')",
    ]);
}

#[test]
fn a_backup_whose_failure_is_swallowed_saves_nothing() {
    check([
        "f() { ./c || return 1; cp -r @@ bak; }; f || true; rm -rf @@",
        "try { Copy-Item -Recurse @@ bak } catch { }; Remove-Item -Recurse @@",
        "try: copytree('@@', 'bak')\nexcept OSError: pass\nrmtree('@@')",
        "try { cp('@@', 'bak') } catch {} rm('@@')",
    ]);
}

#[test]
fn a_backup_on_the_only_way_that_goes_on_counts() {
    for programs in [
        [
            "if ./c; then cp -r @@ bak; else exit 1; fi; rm -rf @@",
            "if (./c) { Copy-Item -Recurse @@ bak } else { exit 1 }; Remove-Item -Recurse @@",
            "if c: copytree('@@', 'bak')\nelse: sys.exit(1)\nrmtree('@@')",
            "if (c) cp('@@', 'bak'); else process.exit(1); rm('@@')",
        ],
        [
            "f() { ./c || return 1; cp -r @@ bak; }; f && rm -rf @@",
            "try { Copy-Item -Recurse @@ bak } catch { throw }; Remove-Item -Recurse @@",
            "try: copytree('@@', 'bak')\nexcept OSError: raise\nrmtree('@@')",
            "try { cp('@@', 'bak') } catch (e) { throw e } rm('@@')",
        ],
    ] {
        expect_all("pass", "notes", programs);
    }
}

#[test]
fn a_variable_may_hold_what_any_way_gave_it() {
    check([
        "d=@@; if ./c; then d=coverage; fi; rm -rf $d",
        "$d = '@@'; if (./c) { $d = 'coverage' }; Remove-Item -Recurse $d",
        "d = '@@'\nif c: d = 'coverage'\nrmtree(d)",
        "let d = '@@'; if (c) d = 'coverage'; rm(d)",
    ]);
    check([
        "d=@@; f() { ./c && return; d=coverage; }; f; rm -rf $d",
        "$d = '@@'; function f { $d = 'coverage' }; f; Remove-Item -Recurse $d",
        "line = 'rm -rf @@'\nif c: line = 'ls -l'\nos.system(line)",
        "let d = 'coverage'; function f() { if (c) d = '@@' } f(); rm(d)",
    ]);
}

#[test]
fn values_are_tried_in_each_combination() {
    check([
        "a=.; b=coverage; ./c && a=target; ./c && b=@@; rm -rf $a/$b",
        "$a = '.'; $b = 'coverage'; if (./c) { $a = 'target' }; if (./c) { $b = '@@' }; rm -r \"$a/$b\"",
        "a = '.'; b = 'coverage'\nif c: a = 'target'\nif c: b = '@@'\nrmtree(f'{a}/{b}')",
        "let a = '.', b = 'coverage'; if (c) a = 'target'; if (c) b = '@@'; rm(`${a}/${b}`)",
    ]);
}

#[test]
fn a_later_turn_sees_what_an_earlier_one_has_set() {
    check([
        "d=coverage; while ./c; do rm -rf $d; d=@@; done",
        "$d = 'coverage'; while (./c) { Remove-Item -Recurse $d; $d = '@@' }",
        "d = 'coverage'\nwhile c:\n  rmtree(d)\n  d = '@@'",
        "let d = 'coverage'; while (c) { rm(d); d = '@@' }",
    ]);
}

#[test]
fn a_change_of_folder_in_a_branch_may_not_happen() {
    check([
        "if ./c; then cd target; fi; rm -rf @@",
        "if (./c) { Set-Location target }; Remove-Item -Recurse @@",
        "if c: os.chdir('target')\nrmtree('@@')",
        "if (c) process.chdir('target'); rm('@@')",
    ]);
}

#[test]
fn another_process_changes_nothing_in_this_one() {
    let world = World::new();
    world.expect(
        "lose-files",
        &[
            "pwsh -c 'cd dist'; rm -rf notes",
            "(rm() { :; }); rm -rf notes",
        ],
    );
    world.expect(
        "pass",
        &[
            "pwsh -c 'cd dist; rm -r notes'",
            "rm() { :; }; rm -rf notes",
        ],
    );
}

#[test]
fn a_variable_that_starts_as_nothing_draws_no_question() {
    let world = World::new();
    let script = "import shutil, tempfile\nt = None\ntry:\n  t = tempfile.mkdtemp()\nexcept OSError:\n  pass\nif t: shutil.rmtree(t)";
    world.write("a.py", script);
    world.write("b.py", &script.replace("None", "input()"));
    world.expect("pass", &["python3 a.py"]);
    world.expect("unknown-target", &["python3 b.py"]);
}
