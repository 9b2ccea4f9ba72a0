//! `handhold hook`: one payload in, one reply out.

mod after;
mod before;
mod failsafe;
mod pending;
mod saving;
mod session;
mod stopping;

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use facts::Machine;
use hosts::registration::claude;
use hosts::{Agent, Event, MAX_PAYLOAD_BYTES, Payload, RawCall, Reply};
use platform::paths;
use store::Store;
use store::log::Record;

/// Which registration started this process.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Managed,
    User,
    Plugin,
}

struct Hook<'a> {
    /// As registered, which may differ from the agent that sent the payload.
    registered: Agent,
    source: Source,
    payload: &'a Payload<'a>,
    machine: &'a Machine,
    store: Store,
}

pub fn run(options: &[&OsStr]) -> ! {
    failsafe::arm();
    match respond(options) {
        Ok(()) => failsafe::finish(),
        Err(error) => failsafe::fail(&format!("{error:#}")),
    }
}

fn respond(options: &[&OsStr]) -> Result<()> {
    let (registered, source) = match options
        .iter()
        .map(|word| word.to_str().unwrap_or_default())
        .collect::<Vec<&str>>()[..]
    {
        [] => (Some(Agent::Claude), Source::User),
        ["--managed"] => (Some(Agent::Claude), Source::Managed),
        ["--plugin"] => (Some(Agent::Claude), Source::Plugin),
        ["--agent", name] => (Agent::named(name), Source::User),
        [option] => (
            option.strip_prefix("--agent=").and_then(Agent::named),
            Source::User,
        ),
        _ => (None, Source::User),
    };
    let Some(registered) = registered else {
        bail!("the hook is registered with options that it does not know")
    };
    let mut bytes = Vec::with_capacity(16 << 10);
    io::stdin()
        .lock()
        .take(MAX_PAYLOAD_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() <= MAX_PAYLOAD_BYTES,
        "the call is larger than 64 MiB, so it has to be split up"
    );
    let payload = Payload::parse(registered, &bytes)?;
    if !matches!(payload.event, Event::Before(_)) {
        failsafe::stop_blocking();
    }
    let cwd = payload
        .cwd
        .clone()
        .map_or_else(std::env::current_dir, Ok)
        .context("the working folder is not known")?;
    let launch_dir = std::env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from);
    // Another agent may have inherited the variable from a Claude Code session elsewhere.
    let launch_dir = launch_dir.filter(|folder| {
        folder.is_absolute() && (payload.agent == Agent::Claude || paths::is_within(&cwd, folder))
    });
    let machine = Machine::new(crate::cli::home()?, cwd.clone(), launch_dir.unwrap_or(cwd));
    let hook = Hook {
        registered,
        source,
        payload: &payload,
        machine: &machine,
        store: Store::of(&machine),
    };
    let reply = match &payload.event {
        _ if hook.is_superseded() => Reply::default(),
        Event::Before(call) => hook.before(call)?,
        Event::After { call, failed } => hook.after(call, *failed),
        Event::Batch(calls) => hook.after_batch(calls),
        Event::SubagentStop { answer } => hook.record_receipt(answer)?,
        Event::ConfigChange(file) => hook.check_settings_change(file.as_deref()),
        Event::SessionStart => hook.start_session(),
        Event::Other => Reply::default(),
    };
    if let Some(text) = reply.render(payload.agent, &payload.event) {
        io::stdout().write_all((text + "\n").as_bytes())?;
    }
    Ok(())
}

impl Hook<'_> {
    /// Claude Code runs every registration. Only the strongest acts, so that nothing is asked or logged twice.
    fn is_superseded(&self) -> bool {
        self.payload.agent == Agent::Claude
            && self.source != Source::Managed
            && (claude::guards_all_tools(&claude::managed_file())
                || (self.source == Source::Plugin
                    && claude::guards_all_tools(&self.machine.claude_dir.join("settings.json"))))
    }

    /// Some agents give their calls no id, but send the same input before and after.
    fn id_of(&self, call: &RawCall) -> String {
        call.id.clone().unwrap_or_else(|| {
            store::digest(format!(
                "{} {} {}",
                self.payload.session, call.tool, call.input
            ))
        })
    }

    fn record_of(&self, call: &RawCall) -> Record {
        Record {
            id: self.id_of(call),
            session: self.payload.session.clone(),
            agent: self.payload.agent.name().to_owned(),
            subagent: self.payload.subagent.clone(),
            model: self.payload.model.clone(),
            project: self.machine.launch_dir.to_string_lossy().into_owned(),
            tool: call.tool.clone(),
            ..Record::default()
        }
    }

    /// A log that cannot be written is reported, and changes no verdict.
    fn log(&self, record: Record, reply: &mut Reply) {
        if let Err(error) = self.store.log(record) {
            add_notice(
                reply,
                &format!("This call could not be written to the log: {error}."),
            );
        }
    }
}

/// For the person only.
fn add_notice(reply: &mut Reply, text: &str) {
    add_line(&mut reply.notice, text);
}

/// For the person, and for the model, which may be able to put it right.
fn add_warning(reply: &mut Reply, text: &str) {
    add_line(&mut reply.notice, text);
    add_line(&mut reply.context, text);
}

fn add_line(lines: &mut String, text: &str) {
    let separator = if lines.is_empty() { "" } else { "\n" };
    *lines += &format!("{separator}handhold: {}", facts::text::printable(text));
}
