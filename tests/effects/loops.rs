//! Loops over lists, tables and folders, however long and however they are written.

use crate::common::*;

fn python(code: &str) -> String {
    format!(
        "python3 - <<'EOF'\nimport os, re, shutil, glob, fnmatch, atexit, asyncio\nfrom pathlib import Path\n{code}\nEOF"
    )
}

fn node(code: &str) -> String {
    format!("node - <<'EOF'\nconst fs = require('fs'), path = require('path')\n{code}\nEOF")
}

/// Each form stops with `harmful` in place of `@@`, and passes with `harmless`.
fn both_ways(world: &World, rule: &str, (harmful, harmless): (&str, &str), forms: &[String]) {
    for form in forms {
        world.expect(rule, &[&form.replace("@@", harmful)]);
        world.expect("pass", &[&form.replace("@@", harmless)]);
    }
}

#[test]
fn every_item_of_a_list_or_table_is_played() {
    let world = World::new();
    let remove = "fs.rmSync(a[i], {recursive: true})";
    both_ways(
        &world,
        "lose-files",
        ("notes", "coverage"),
        &[
            node(&format!(
                "const a = ['dist', '@@']; for (let i = 0; i < a.length; i++) {remove}"
            )),
            node(&format!(
                "const a = ['dist', '@@']; let i = 0; while (i < 2) {{ {remove}; ++i }}"
            )),
            node(&format!(
                "const a = ['dist', 'target', '@@']; for (let i = 0; i < 3; i += 1) {remove}"
            )),
            node(
                "const a = [{p: 'dist'}, {p: '@@'}]; for (let i = 0; i < 2; i++) fs.rmSync(a[i].p, {recursive: true})",
            ),
            node(
                "for (const [k, p] of Object.entries({a: 'dist', b: '@@'})) fs.rmSync(p, {recursive: true})",
            ),
            node(&format!("while (more()) {{ const a = ['dist', '@@']; for (let i = 0; i < 2; i++) {remove} }}")),
python("a = ['dist', '@@']\ni = 0\nwhile i < 2:\n  shutil.rmtree(a[i])\n  i = i + 1"),
"a=(dist @@); i=0; while [ $i -lt 2 ]; do rm -rf ${a[$i]}; i=$((i+1)); done".to_owned(),
"a=(dist @@); for ((i=0; i<2; i++)); do rm -rf ${a[i]}; done".to_owned(),
"pwsh -Command '$a = @(\"dist\", \"@@\"); for ($i = 0; $i -lt 2; $i++) { Remove-Item -Recurse $a[$i] }'".to_owned(),
python("list(map(shutil.rmtree, ['dist', '@@']))"),
            python("atexit.register(shutil.rmtree, '@@')"),
            python("[p for p in ['dist', '@@'] if shutil.rmtree(p)]"),
            python("for r, ds, fs in os.walk('@@'):\n  for f in fs: os.remove(os.path.join(r, f))"),
        ],
    );

    let filler: String = (0..200)
        .map(|number| format!("d['{number}'] = 'README.md'\n"))
        .collect();
    both_ways(
        &world,
        "leak-secret",
        (".env", "README.md"),
        &[
            node(
                "const a = ['package.json', '@@']; for (let i = 0; i < 2; i++) console.log(fs.readFileSync(a[i], 'utf8'))",
            ),
            python("for i, f in enumerate(['package.json', '@@']): print(i, open(f).read())"),
            python(
                "for k, f in {'a': 'package.json', 'b': '@@'}.items(): print(k, open(f).read())",
            ),
            python("for k, f in zip('ab', ['package.json', '@@']): print(k, open(f).read())"),
            python("a = ['package.json', '@@']\nfor i in range(len(a)): print(open(a[i]).read())"),
            python(&format!(
                "d = {{}}\n{filler}d['z'] = '@@'\nprint(open(d['z']).read())"
            )),
            python(&format!(
                "d = {{}}\n{filler}d['z'] = '@@'\n{}print(open(d['z']).read())",
                filler.replace("d['", "d['x")
            )),
        ],
    );
}

#[test]
fn a_walk_reads_the_files_that_its_tests_let_through() {
    let world = World::new();
    let walk = |body: &str| {
        python(&format!(
            "for r, ds, fs in os.walk('.'):\n  for f in fs:\n    p = os.path.join(r, f)\n    {body}"
        ))
    };
    both_ways(
        &world,
        "leak-secret",
        (".env", ".md"),
        &[
            walk("if f.endswith('@@'): print(open(p).read())"),
            walk("if not p.lower().endswith(('.txt', '@@')): continue\n    print(open(p).read())"),
            walk("if any(f.endswith(e) for e in ['.py', '@@']): print(open(p).read())"),
            walk(r"if re.search(r'(py|\@@)$', f, re.I): print(open(p).read())"),
            walk(r"if re.compile(r'.*\@@').match(f): print(open(p).read())"),
            walk("if f.split('.')[-1] in ('py', '@@'.split('.')[1]): print(open(p).read())"),
            walk("if f.rsplit('.', 1)[-1] == '@@'.split('.')[1]: print(open(p).read())"),
            node(
                r"for (const f of fs.readdirSync('.')) if (/\@@$/i.test(f)) console.log(fs.readFileSync(f, 'utf8'))",
            ),
            node(
                "for (const f of fs.readdirSync('.')) if (['.js', '@@'].some(e => f.endsWith(e))) console.log(fs.readFileSync(f, 'utf8'))",
            ),
            walk("if fnmatch.fnmatch(f, '*@@'): print(open(p).read())"),
            python(
                "for e in os.scandir('.'):\n  if e.name.endswith('@@'): print(open(e.path).read())",
            ),
            python(
                "for p in Path('.').rglob('*'):\n  if p.name == '@@' or p.suffix == '.js': print(p.read_text())",
            ),
            python(
                "for f in [f for f in os.listdir('.') if f.endswith('@@')]: print(open(f).read())",
            ),
            node(
                "fs.readdirSync('.').filter(f => f.endsWith('@@')).forEach(f => console.log(fs.readFileSync(f, 'utf8')))",
            ),
        ],
    );
    both_ways(
        &world,
        "leak-secret",
        ("API_KEY", "useState"),
        &[walk(
            "for line in open(p):\n      if '@@' in line: print(p, line)",
        )],
    );
    both_ways(
        &world,
        "lose-files",
        (".md", ".pyc"),
        &[walk("if f.endswith('@@'): os.remove(p)")],
    );
    world.expect("ask", &[&python("for r, ds, fs in os.walk('notes'):\n  for f in fs: open(os.path.join(r, f), 'w').close()")]);
}

#[test]
fn a_long_shell_loop_hides_no_word() {
    let world = World::new();
    for length in [30, 40_000] {
        let many = format!("f{{1..{length}}}.txt");
        both_ways(
            &world,
            "leak-secret",
            (".env", "README.md"),
            &[
                format!("for f in {many} @@; do cat \"$(realpath \"$f\")\"; done"),
                format!("for f in {many} @@.bak; do cat ${{f%.bak}}; done"),
            ],
        );
    }
    both_ways(
        &world,
        "lose-files",
        ("notes", "dist"),
        &["set -- f{1..40} @@; while [ $# -gt 0 ]; do rm -rf \"$1\"; shift; done".to_owned()],
    );
    let arms: String = (0..12)
        .map(|number| format!("{number}) f=--x{number};; "))
        .collect();
    both_ways(
        &world,
        "force-push",
        ("--force", "-q"),
        &[
            "for f in -v{,}{,}{,}{,}{,} @@; do git push $f origin main; done".to_owned(),
            "for c in 'echo '{1..30} 'git push @@ origin main'; do bash -c \"$c\"; done".to_owned(),
            format!(
                "case $(date +%u) in {arms} a) f=@@;; {} esac; git push $f origin main",
                arms.replace("--x", "--y")
            ),
        ],
    );
}

#[test]
fn only_a_copy_that_takes_the_files_along_is_a_backup() {
    let world = World::new();
    both_ways(
        &world,
        "lose-files",
        ("", "-r"),
        &[
            "cp @@ notes bak; rm -rf notes".to_owned(),
            "rsync -v @@ notes/ bak/ && rm -rf notes".to_owned(),
            "mkdir bak; cp @@ n* bak/; rm -rf notes".to_owned(),
        ],
    );
    world.expect(
        "pass",
        &["mkdir -p bak && cp -r notes/* bak/ && rm -rf notes"],
    );
    world.expect(
        "lose-files",
        &["mkdir -p bak && cp -r notes/* bak/ && rm -rf notes bak"],
    );
    both_ways(
        &world,
        "lose-files",
        ("*.md", "node_modules"),
        &["rsync -a --exclude '@@' notes/ bak/ && rm -rf notes".to_owned()],
    );
    both_ways(
        &world,
        "lose-files",
        (", ignore=shutil.ignore_patterns('*.md')", ""),
        &[python(
            "shutil.copytree('notes', 'bak'@@)\nshutil.rmtree('notes')",
        )],
    );
    world.write("notes/.hidden", "More\n");
    world.expect(
        "lose-files",
        &["mkdir -p bak && cp -r notes/* bak/ && rm -rf notes"],
    );
}

#[test]
fn powershell_tables_and_copies() {
    let world = World::new();
    let pwsh = |code: &str| format!("pwsh -Command - <<'EOF'\n{code}\nEOF");
    both_ways(
        &world,
        "lose-files",
        ("notes", "dist"),
        &[
            pwsh("$p = @{Path='@@'; Recurse=$true; Force=$true}; Remove-Item @p"),
            pwsh("$d = '@@'; $p = @{Path=$d;Recurse=$true}; Remove-Item @p"),
            pwsh("$p = @{'Path'=@('coverage', '@@'); Recurse =$true}; Remove-Item @p"),
            pwsh("$c = @{keep='notes'; out='@@'}; Remove-Item -Recurse $c.out"),
        ],
    );
    both_ways(
        &world,
        "lose-files",
        ("", "-Recurse"),
        &[pwsh(
            "Copy-Item notes bak @@; Remove-Item notes -Recurse -Force",
        )],
    );
}

#[test]
fn a_filtered_copy_in_powershell_is_no_backup() {
    let form = "pwsh -Command 'Copy-Item -Recurse notes bak @@; Remove-Item notes -Recurse'";
    both_ways(
        &World::new(),
        "lose-files",
        ("-Filter *.txt", ""),
        &[form.to_owned()],
    );
}

#[test]
fn a_copy_of_links_is_no_backup() {
    let form = "cp @@ $PWD/notes bak && rm -rf notes".to_owned();
    both_ways(&World::new(), "lose-files", ("-rs", "-r"), &[form]);
}

#[test]
fn a_change_to_a_member_or_through_another_name_is_seen() {
    let pwsh = |code: &str| format!("pwsh -Command - <<'EOF'\n{code}\nEOF");
    let each = "for x in a: shutil.rmtree(x)";
    let world = World::new();
    both_ways(
        &world,
        "lose-files",
        ("notes", "coverage"),
        &[
            pwsh("$h=@{t='dist'}; $h.t='@@'; Remove-Item -Recurse $h.t"),
            pwsh("$h=@{t='notes'}; $h.t = '@@'; Remove-Item -Recurse $h['t']"),
            pwsh("$c=@{Dirs=@('dist')}; $c.Dirs+='@@'; Remove-Item -Recurse $c.Dirs"),
            pwsh("$p=@{Recurse=$true}; $p.Path='@@'; Remove-Item @p"),
            pwsh("$p=@{}; $p['Path']='@@'; $p['Recurse'] = $true; Remove-Item @p"),
            pwsh(
                "$c=@{T=@('dist')}; function Add($t){$c.T+=$t}; Add '@@'; Remove-Item -Recurse $c.T",
            ),
            pwsh("$p=@{t='dist'}; function f($o){$o.t='@@'}; f $p; Remove-Item -Recurse $p.t"),
            pwsh(
                "$c=@{T=@('dist')}; function Add($o,$t){$o.T+=$t}; Add $c '@@'; Remove-Item -Recurse $c.T",
            ),
            pwsh("$p=@{t='dist'}; $q=$p; $q.t='@@'; Remove-Item -Recurse $p.t"),
            pwsh(
                "$p=@{t='@@'}; function f {$p=@{t='x'}; $p.t='notes'}; f; Remove-Item -Recurse $p.t",
            ),
            "declare -A c; c[src]=notes; c[out]=@@; rm -rf ${c[out]}".to_owned(),
            pwsh("$a=@('dist'); $a[0]='@@'; Remove-Item -Recurse $a"),
            node("const c={t:'notes'}; c.t='@@'; fs.rmSync(c.t,{recursive:true})"),
            node(
                "const c={a:{t:['dist']}}; c.a.t.push('@@'); for (const t of c.a.t) fs.rmSync(t,{recursive:true})",
            ),
            node(
                "const a=['dist']; const add = l => l.push('@@'); add(a); for (const t of a) fs.rmSync(t,{recursive:true})",
            ),
            python("c={'t':['dist']}; c['t'].append('@@')\nfor x in c['t']: shutil.rmtree(x)"),
            python(&format!(
                "a=['dist']\ndef add(a): a.append('@@')\nadd(a)\n{each}"
            )),
            python(&format!("a=['dist']; b=a; b.append('@@')\n{each}")),
            python(&format!("a=['notes']; a[0]='@@'\n{each}")),
        ],
    );
    world.expect(
        "pass",
        &[&python(&format!(
            "a=[]; keep=[]; a.append('dist'); keep.append('notes')\n{each}"
        ))],
    );
}
