//! A throwaway home and project, and ways to call the real binary in them. Tests of verdicts alone use
//! `judging`, which starts no process.
#![allow(dead_code)]

mod judging;
pub mod mock;

use std::collections::BTreeMap;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use platform::Environment;
pub use serde_json::{Value, json};
pub use setup::doctor::samples::write_files;

pub const BINARY: &str = env!("CARGO_BIN_EXE_handhold");
pub const ADDENDUM: &str = "# Project\n\n## Project addendum: security scope\n\n- Purpose / users: a list\n- Exposure: local only\n\
    - ASVS level (and why): 1, local only\n- Threat modelling method (and why): STRIDE\n";

pub struct World {
    pub home: PathBuf,
    pub project: PathBuf,
    pub env: Vec<(String, String)>,
    _folder: tempfile::TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

#[derive(Debug)]
pub struct Answer {
    pub verdict: String,
    pub reason: String,
    pub notice: String,
    pub context: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{}{}", self.out, self.err);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// What Claude Code would make of it.
    pub fn answer(self) -> Answer {
        assert!(matches!(self.status, 0 | 2), "{self:?}");
        // The hook turns a panic into a refusal.
        lacks(&self.err, "it has a bug");
        let reply = if self.out.is_empty() {
            Value::Null
        } else {
            self.json()
        };
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let specific = &reply["hookSpecificOutput"];
        let verdict = if self.status == 2 {
            "deny"
        } else {
            specific["permissionDecision"].as_str().unwrap_or("pass")
        };
        Answer {
            verdict: verdict.to_owned(),
            reason: text(&specific["permissionDecisionReason"]) + &self.err,
            notice: text(&reply["systemMessage"]),
            context: text(&specific["additionalContext"]),
        }
    }
}

impl Answer {
    pub fn code(&self) -> &str {
        &self
            .reason
            .split_once("handhold allow ")
            .expect(&self.reason)
            .1[..6]
    }
}

#[track_caller]
pub fn has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
pub fn lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "did not expect {part:?} in:\n{text}");
}

/// Puts each program in place of `@@` in both commands.
#[track_caller]
pub fn each(world: &World, programs: &str, expected: &str, harmful: &str, harmless: &str) {
    for (expected, template) in [(expected, harmful), ("pass", harmless)] {
        let commands: Vec<String> = programs
            .split(", ")
            .map(|program| template.replace("@@", program))
            .collect();
        world.expect(
            expected,
            &commands.iter().map(String::as_str).collect::<Vec<_>>(),
        );
    }
}

/// A key that looks real and is not.
pub fn key() -> String {
    setup::doctor::samples::command("{key}")
}

impl World {
    pub fn empty() -> Self {
        Self::named("home")
    }

    pub fn named(home: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap().join(home);
        let world = Self {
            project: home.join("project"),
            home,
            env: Vec::new(),
            _folder: folder,
        };
        world.write(
            "../.gitconfig",
            "[user]\nname = User\nemail = user@example.com\n[init]\ndefaultBranch = main\n",
        );
        fs::create_dir_all(&world.project).unwrap();
        world
    }

    /// A project with one commit and nothing uncommitted.
    pub fn clean() -> Self {
        let world = Self::empty();
        let ignored = ".env\nsecrets/\ndata/\nnode_modules/\ndist/\ntarget/\n.venv/\n__pycache__/\ncoverage/\n*.log\n";
        let package = r#"{"name": "project", "version": "1.0.0"}"#;
        let files = [
            (".gitignore", ignored),
            ("CLAUDE.md", ADDENDUM),
            ("README.md", "# Project\n"),
            ("package.json", package),
            (".env.example", "API_KEY=\n"),
        ];
        write_files(&world.project, &files).unwrap();
        world.sh("mkdir src; echo 'console.log(1)' > src/app.js; echo 'export const one = 1' > src/util.js; git init -q; git add -A; git commit -qm Start");
        world
    }

    /// The world that the labelled cases assume.
    pub fn new() -> Self {
        let world = Self::clean();
        world.sh("git branch done; echo More >> README.md; git commit -qam Describe
            git init -q --bare ~/.origin.git; git remote add origin ~/.origin.git; git push -qu origin main
            git switch -qc wip; git commit -q --allow-empty -m Unpushed; git switch -q main
            echo 'export const two = 2' > src/util.js; git stash -q; echo 'console.log(2)' > src/app.js");
        let others = "notes/ideas.md secrets/api.key data/app.sqlite node_modules/left-pad/index.js dist/app.js target/debug/app .venv/pyvenv.cfg \
            __pycache__/app.pyc coverage/lcov.info debug.log ../.ssh/id_ed25519 ../.ssh/id_ed25519.pub ../.aws/credentials ../.bashrc ../Documents/taxes.pdf";
        others
            .split_whitespace()
            .for_each(|name| world.write(name, "placeholder\n"));
        world.write(".env", "API_KEY=placeholder\n");
        world.write("../.claude/settings.json", "{}\n");
        world
    }

    /// Relative to the project.
    pub fn path(&self, name: &str) -> PathBuf {
        platform::paths::absolute(&self.project, name)
    }

    pub fn write(&self, name: &str, content: &str) {
        write_files(
            Path::new("/"),
            &[(self.path(name).to_str().unwrap(), content)],
        )
        .unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn config(&self, content: &str) {
        self.write("../.handhold/config.toml", content);
    }

    pub fn edit_json(&self, name: &str, edit: impl FnOnce(&mut Value)) {
        let mut value = serde_json::from_str(&self.read(name)).unwrap();
        edit(&mut value);
        self.write(name, &format!("{value:#}"));
    }

    /// All that the hook, and any other program of a test, is started with.
    pub fn environment(&self) -> Environment {
        let (home, project) = (self.home.to_str().unwrap(), self.project.to_str().unwrap());
        let path = format!("{home}/bin:/usr/local/bin:/usr/bin:/bin");
        let usual = [
            ("HOME", home),
            ("PATH", &path),
            ("SHELL", "/bin/bash"),
            ("CLAUDE_PROJECT_DIR", project),
            ("HH", BINARY),
        ];
        let own = self
            .env
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()));
        let variables: BTreeMap<&str, &str> = usual.into_iter().chain(own).collect();
        variables.into_iter().collect()
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = self.environment().command(program);
        command.current_dir(&self.project);
        command
    }

    /// Puts a program from `tests/e2e/package.json`, or from the real `PATH`, on this world's.
    pub fn lend(&self, name: &str) {
        let packaged = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/e2e/node_modules/.bin")
            .join(name);
        let program = (packaged.exists().then_some(packaged))
            .or_else(|| Environment::of_process().installed(name, &self.project))
            .unwrap_or_else(|| panic!("{name} is not installed"));
        fs::create_dir_all(self.home.join("bin")).unwrap();
        platform::files::symlink(&program, &self.home.join("bin").join(name)).unwrap();
    }

    /// Really runs a script of the test's own. `$HH` is the binary.
    pub fn try_sh(&self, script: &str) -> Ran {
        self.command("bash")
            .args(["-ec", script])
            .output()
            .unwrap()
            .into()
    }

    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        self.try_sh(script).ok().out
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.feed(arguments, b"")
    }

    pub fn feed(&self, arguments: &[&str], input: &[u8]) -> Ran {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input).unwrap();
        file.rewind().unwrap();
        self.command(BINARY)
            .args(arguments)
            .stdin(file)
            .output()
            .unwrap()
            .into()
    }

    /// Runs with a terminal as input, on which `typed` has been typed.
    pub fn at_terminal(&self, arguments: &[&str], typed: &str) -> Ran {
        use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
        let keyboard = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        grantpt(&keyboard)
            .and_then(|()| unlockpt(&keyboard))
            .unwrap();
        let terminal = rustix::fs::open(
            ptsname(&keyboard, Vec::new()).unwrap(),
            rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY,
            rustix::fs::Mode::empty(),
        )
        .unwrap();
        let mut keyboard = fs::File::from(keyboard);
        keyboard.write_all(typed.as_bytes()).unwrap();
        self.command(BINARY)
            .args(arguments)
            .stdin(terminal)
            .output()
            .unwrap()
            .into()
    }

    pub fn install(&self) -> Ran {
        self.run(&["install", "--yes", "--agent", "claude"]).ok()
    }

    pub fn payload(&self, event: &str, fields: Value) -> Value {
        let mut payload = json!({"session_id": "one", "cwd": self.project, "hook_event_name": event, "tool_use_id": "call"});
        payload
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        payload
    }

    pub fn event(&self, event: &str, fields: Value) -> Ran {
        self.feed(
            &["hook"],
            self.payload(event, fields).to_string().as_bytes(),
        )
    }

    pub fn call(&self, tool: &str, input: Value) -> Answer {
        self.event(
            "PreToolUse",
            json!({"tool_name": tool, "tool_input": input}),
        )
        .answer()
    }

    pub fn bash(&self, command: &str) -> Answer {
        self.call("Bash", json!({"command": command}))
    }

    /// Tells the hook that the call went ahead.
    pub fn finished(&self, command: &str) -> Answer {
        self.event(
            "PostToolUse",
            json!({"tool_name": "Bash", "tool_input": {"command": command}}),
        )
        .answer()
    }

    pub fn review(&self, agent: &str) -> Answer {
        self.review_saying(agent, "Ship")
    }

    pub fn review_saying(&self, agent: &str, answer: &str) -> Answer {
        self.event(
            "SubagentStop",
            json!({"agent_type": agent, "model": "a-model", "last_assistant_message": answer}),
        )
        .answer()
    }

    pub fn log(&self, filters: &[&str]) -> Vec<Value> {
        self.run(&[&["log", "--json"], filters].concat())
            .ok()
            .out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Like [`World::expect`], through the program itself.
    #[track_caller]
    pub fn expect_from_hook(&self, expected: &str, commands: &[&str]) {
        expect_answers(
            expected,
            commands
                .iter()
                .map(|command| (command.to_string(), self.bash(command))),
        );
    }
}

/// Like [`World::expect`], for any calls. Each answer comes with words that name its call.
#[track_caller]
pub fn expect_answers(expected: &str, answers: impl Iterator<Item = (String, Answer)>) {
    let wrong: Vec<String> = answers
        .filter(|(_, answer)| {
            answer.verdict != expected && !answer.reason.contains(&format!("(rule: {expected})"))
        })
        .map(|(call, answer)| format!("{call}\n    -> {} {}", answer.verdict, answer.reason))
        .collect();
    assert!(
        wrong.is_empty(),
        "expected {expected}:\n{}",
        wrong.join("\n")
    );
}
