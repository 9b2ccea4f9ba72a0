//! The tools that agents have in common, and their fields, in the terms that all share.

use model::{Action, Edit, Requester, ToolCall};
use project::Machine;
use serde_json::{Value, json};

use crate::{Agent, BadPayload, patch};

const PATH: &str = "file_path path filePath notebook_path absolute_path";
const FOLDER: &str = "dir_path workdir working_dir working_directory cwd";
const CONTENT: &str = "content file_text contents";
const OLD: &str = "old_string old_str oldString oldText";
const NEW: &str = "new_string new_str newString newText new_source";
/// Takes the first of these fields that holds text.
pub(crate) fn take(input: &mut Value, names: &str) -> Option<String> {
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

/// A tool's actions, or `None` for a tool that is not known. An error names the field that is missing.
pub type Found = Option<Result<Vec<Action>, &'static str>>;

/// A call in the terms that all agents share.
pub struct Translated {
    /// What it does.
    pub call: ToolCall,
    /// The folder that it names to run in, if any.
    pub folder: Option<String>,
}

pub(crate) fn translate(
    agent: &dyn Agent,
    machine: &Machine,
    tool: &str,
    input: Value,
) -> Result<Translated, BadPayload> {
    let mut input = agent.arguments(input);
    if !input.is_object() {
        return Err(BadPayload(format!("the input of {tool} is not an object")));
    }

    let mut call = ToolCall {
        tool: tool.to_owned(),
        actions: Vec::new(),
        shell: agent.shell(machine.environment()),
    };
    if let Some(actions) = agent.actions(&tool.to_ascii_lowercase(), &mut input, machine) {
        call.actions = actions.map_err(|field| BadPayload(format!("{tool} has no {field}")))?;
        let folder = take(&mut input, FOLDER).filter(|folder| !folder.is_empty());
        return Ok(Translated { call, folder });
    }

    let is_standard = tool.starts_with("mcp__");
    if let Some(name) = is_standard
        .then(|| tool.to_owned())
        .or_else(|| agent.mcp_name(tool))
    {
        (call.tool, call.actions) = (name, vec![Action::Mcp(input)]);
    }
    Ok(Translated { call, folder: None })
}

/// The rest of a name that says that it is an MCP tool's.
pub(crate) fn without_mcp_prefix(tool: &str) -> Option<&str> {
    tool.strip_prefix("mcp_").or(tool.strip_prefix("MCP:"))
}

/// `mcp__server__tool`, from a name in which `separator` follows the server's.
pub(crate) fn mcp_name(name: &str, separator: char) -> String {
    let (server, tool) = name.split_once(separator).unwrap_or(("", name));
    format!("mcp__{server}__{tool}")
}

/// For an agent that gives MCP tools no prefix: any compound name is one, unless it is listed in `built_in`.
pub(crate) fn bare_mcp_name(tool: &str, separator: char, built_in: &[&str]) -> Option<String> {
    let is_bare =
        tool.contains(['-', '_']) && !built_in.contains(&tool.to_ascii_lowercase().as_str());
    let name = without_mcp_prefix(tool).or(is_bare.then_some(tool))?;
    Some(mcp_name(name, separator))
}

/// For an agent that may send the arguments as JSON inside a string. Any other string is a patch.
pub(crate) fn unquoted(input: Value) -> Value {
    match input {
        Value::String(text) => {
            serde_json::from_str(&text).unwrap_or_else(|_| json!({"patchText": text}))
        }
        input => input,
    }
}

/// Changes each action that was found.
pub(crate) fn adjusted(mut found: Found, adjust: impl Fn(&mut Action)) -> Found {
    for action in found.iter_mut().flatten().flatten() {
        adjust(action);
    }
    found
}

/// Reads a tool by the names in common use. A search is taken to show the lines that it finds.
pub(crate) fn common(name: &str, input: &mut Value) -> Found {
    let one = |action: Option<Action>, field: &'static str| {
        action.map(|action| vec![action]).ok_or(field)
    };
    let folder = |input: &mut Value| take(input, "path dir_path").unwrap_or_else(|| ".".to_owned());
    Some(match name {
        "monitor" if input["ws"].is_object() => {
            one(take(&mut input["ws"], "url").map(fetch), "address")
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
            let shows_lines = Some(
                input["output_mode"]
                    .as_str()
                    .is_none_or(|mode| mode == "content"),
            );
            let ignore_case = input["-i"] == true || input["ignoreCase"] == true;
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
            let mut actions: Vec<Action> = addresses.into_iter().map(fetch).collect();
            actions.extend(actions.is_empty().then(|| fetch(String::new())));
            actions.extend(take(input, PATH).map(|path| Action::Write {
                path,
                content: String::new(),
            }));
            Ok(actions)
        }
        _ => return None,
    })
}

fn fetch(address: String) -> Action {
    Action::Fetch {
        address,
        by: Requester::Model,
    }
}
