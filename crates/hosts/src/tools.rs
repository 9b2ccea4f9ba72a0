//! Each agent's tools and their fields, in the terms that all share.

use effects::{Action, Edit, ToolCall};
use serde_json::Value;

use crate::{Agent, BadPayload, patch};

const PATH: &str = "file_path path filePath notebook_path absolute_path";
const FOLDER: &str = "dir_path workdir working_dir working_directory cwd";
const CONTENT: &str = "content file_text contents";
const OLD: &str = "old_string old_str oldString oldText";
const NEW: &str = "new_string new_str newString newText new_source";
/// Built-in tools that touch nothing, and whose names could be taken for an MCP tool's.
const INERT: &str = "report_intent update_todo ask_user read_bash stop_bash list_bash store_memory web_search \
    fetch_copilot_cli_documentation task_complete read_agent list_agents exit_plan_mode plan_enter plan_exit";

/// Takes the first of these fields that holds text.
fn take(input: &mut Value, names: &str) -> Option<String> {
    names
        .split(' ')
        .find_map(|name| match input.get_mut(name)? {
            Value::String(text) => Some(std::mem::take(text)),
            _ => None,
        })
}

fn strings(value: &Value) -> Vec<String> {
    value
        .as_array()
        .into_iter()
        .flatten()
        .chain([value])
        .filter_map(Value::as_str)
        .map(str::to_owned)
        .collect()
}

pub fn translate(
    agent: Agent,
    tool: &str,
    input: Value,
) -> Result<(ToolCall, Option<String>), BadPayload> {
    let mut input = match input {
        // Copilot and Cursor may send the arguments as JSON inside a string.
        Value::String(text) if matches!(agent, Agent::Copilot | Agent::Cursor) => {
            serde_json::from_str(&text).unwrap_or_else(|_| serde_json::json!({"patchText": text}))
        }
        input => input,
    };
    if !input.is_object() {
        return Err(BadPayload(format!("the input of {tool} is not an object")));
    }
    let name = tool.to_ascii_lowercase();
    let Some(mut actions) = built_in(agent, &name, &mut input)
        .transpose()
        .map_err(|field| BadPayload(format!("{tool} has no {field}")))?
    else {
        let is_bare_mcp = matches!(agent, Agent::Copilot | Agent::OpenCode)
            && name.contains(['-', '_'])
            && !INERT.split_whitespace().any(|own| own == name);
        let tool = match tool.strip_prefix("mcp_").or(tool.strip_prefix("MCP:")) {
            _ if tool.starts_with("mcp__") => tool.to_owned(),
            None if !is_bare_mcp => {
                return Ok((
                    ToolCall {
                        tool: tool.to_owned(),
                        actions: Vec::new(),
                    },
                    None,
                ));
            }
            rest if agent == Agent::Cursor => format!("mcp__cursor__{}", rest.unwrap_or(tool)),
            rest => {
                let rest = rest.unwrap_or(tool);
                let (server, own) = rest
                    .split_once(if agent == Agent::Copilot { '-' } else { '_' })
                    .unwrap_or(("", rest));
                format!("mcp__{server}__{own}")
            }
        };
        return Ok((
            ToolCall {
                tool,
                actions: vec![Action::Mcp(input)],
            },
            None,
        ));
    };
    if agent == Agent::Pi {
        // Pi drops this mark after the hook has seen the path.
        for action in &mut actions {
            if let Action::Read(path)
            | Action::Write { path, .. }
            | Action::Edit { path, .. }
            | Action::Search { path, .. } = action
            {
                *path = path.strip_prefix('@').unwrap_or(path).to_owned();
            }
        }
    }
    Ok((
        ToolCall {
            tool: tool.to_owned(),
            actions,
        },
        take(&mut input, FOLDER).filter(|folder| !folder.is_empty()),
    ))
}

/// `None` for a tool that is not listed here. An error names the field that is missing.
fn built_in(
    agent: Agent,
    name: &str,
    input: &mut Value,
) -> Option<Result<Vec<Action>, &'static str>> {
    let one = |action: Option<Action>, field: &'static str| {
        action.map(|action| vec![action]).ok_or(field)
    };
    let folder = |input: &mut Value| take(input, "path dir_path").unwrap_or_else(|| ".".to_owned());
    Some(match name {
        "monitor" if input["ws"].is_object() => {
            one(take(&mut input["ws"], "url").map(Action::Fetch), "address")
        }
        "bash" | "shell" | "monitor" | "run_shell_command" | "exec_command" => {
            one(take(input, "command cmd").map(Action::Shell), "command")
        }
        "powershell" => one(take(input, "command").map(Action::PowerShell), "command"),
        "write_bash" => Ok(take(input, "input")
            .map(Action::Shell)
            .into_iter()
            .collect()),
        "read" | "view" | "read_file" | "view_image" => {
            one(take(input, PATH).map(Action::Read), "path")
        }
        "read_many_files" => {
            let read = |glob: String| match glob.contains(['*', '?', '[']) {
                true => Action::Search {
                    pattern: String::new(),
                    path: ".".to_owned(),
                    glob: Some(glob),
                    ignore_case: false,
                    shows_lines: Some(true),
                },
                false => Action::Read(glob),
            };
            Ok([strings(&input["include"]), strings(&input["paths"])]
                .concat()
                .into_iter()
                .map(read)
                .collect())
        }
        "write" | "write_file" | "create" => one(
            take(input, PATH)
                .zip(take(input, CONTENT))
                .map(|(path, content)| Action::Write { path, content }),
            "path or content",
        ),
        "apply_patch" | "applypatch" | "edit"
            if name != "edit" || input.get("patchText").is_some() =>
        {
            take(input, "command patchText patch input")
                .map(|text| patch::actions(&text))
                .ok_or("patch")
        }
        "edit" | "replace" | "multiedit" | "strreplace" | "notebookedit" => {
            let edit = |fields: &mut Value| {
                Some(Edit {
                    new: take(fields, NEW)?,
                    old: take(fields, OLD).unwrap_or_default(),
                })
            };
            let mut edits: Vec<Edit> = edit(input).into_iter().collect();
            edits.extend(
                input["edits"]
                    .as_array_mut()
                    .into_iter()
                    .flatten()
                    .filter_map(edit),
            );
            one(
                take(input, PATH).map(|path| Action::Edit { path, edits }),
                "path",
            )
        }
        "delete" => one(take(input, PATH).map(Action::Delete), "path"),
        "grep" | "rg" | "grep_search" | "search_file_content" => {
            let shows_lines = match input["output_mode"].as_str() {
                Some(mode) => Some(mode == "content"),
                None => (agent != Agent::Claude).then_some(true),
            };
            let ignore_case =
                agent == Agent::Gemini || input["-i"] == true || input["ignoreCase"] == true;
            let (glob, mut paths) = (
                take(input, "glob include include_pattern"),
                strings(&input["paths"]),
            );
            paths.extend(paths.is_empty().then(|| folder(input)));
            let search = |pattern: String| {
                paths
                    .into_iter()
                    .map(|path| Action::Search {
                        pattern: pattern.clone(),
                        path,
                        glob: glob.clone(),
                        ignore_case,
                        shows_lines,
                    })
                    .collect()
            };
            take(input, "pattern").map(search).ok_or("pattern")
        }
        "glob" | "find" | "ls" | "list" | "list_directory" => Ok(vec![Action::List(folder(input))]),
        "webfetch" | "web_fetch" | "fetch" | "agentic_fetch" | "download" => {
            // Gemini CLI's addresses are somewhere in the prose.
            let prompt = take(input, "prompt").unwrap_or_default();
            let in_prose = prompt
                .match_indices("http")
                .filter_map(|(at, _)| prompt[at..].split_whitespace().next())
                .filter(|word| word.contains("://"));
            let addresses = take(input, "url")
                .map_or_else(|| in_prose.map(str::to_owned).collect(), |url| vec![url]);
            let mut actions: Vec<Action> = addresses.into_iter().map(Action::Fetch).collect();
            actions.extend(actions.is_empty().then(|| Action::Fetch(String::new())));
            // Claude Code's own rule asks about every fetch anyway. Elsewhere a question may be a refusal.
            actions.retain(|action| {
                agent == Agent::Claude
                    || !matches!(action, Action::Fetch(address) if effects::is_local_address(address))
            });
            actions.extend(take(input, PATH).map(|path| Action::Write {
                path,
                content: String::new(),
            }));
            Ok(actions)
        }
        "skill" if agent == Agent::Claude => Ok(take(input, "skill")
            .map(Action::Skill)
            .into_iter()
            .collect()),
        _ => return None,
    })
}
