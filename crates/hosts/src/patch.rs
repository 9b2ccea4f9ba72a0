//! The `apply_patch` format of GPT models.

use model::{Action, Edit};

/// What a patch does, with moves last. Lines that belong to no file are ignored.
pub(crate) fn actions(patch: &str) -> Vec<Action> {
    let mut actions = Vec::new();
    let mut moves = Vec::new();
    for line in patch.lines() {
        match (header(line), actions.last_mut()) {
            (Some(("Add File", path)), _) => actions.push(Action::Write {
                path,
                content: String::new(),
            }),
            (Some(("Delete File", path)), _) => actions.push(Action::Delete(path)),
            (Some(("Update File", path)), _) => actions.push(Action::Edit {
                path,
                edits: vec![blank()],
            }),
            (Some(("Move to", to)), Some(Action::Edit { path, .. })) => moves.push(Action::Move {
                from: path.clone(),
                to,
            }),
            (_, Some(Action::Write { content, .. })) => {
                if let Some(text) = line.strip_prefix('+') {
                    content.extend([text, "\n"]);
                }
            }
            (_, Some(Action::Edit { edits, .. })) => add_to_hunks(edits, line),
            _ => {}
        }
    }

    actions.extend(moves);
    actions
}

/// Splits `*** Add File: path`.
fn header(line: &str) -> Option<(&str, String)> {
    let (kind, path) = line.trim().strip_prefix("*** ")?.split_once(':')?;
    Some((kind, path.trim().to_owned()))
}

fn add_to_hunks(edits: &mut Vec<Edit>, line: &str) {
    if line.starts_with("@@") {
        return edits.push(blank());
    }
    let Some(edit) = edits.last_mut() else { return };

    let (mark, text) = line.split_at_checked(1).unwrap_or((" ", ""));
    if matches!(mark, " " | "-") {
        edit.old.extend([text, "\n"]);
    }
    if matches!(mark, " " | "+") {
        edit.new.extend([text, "\n"]);
    }
}

fn blank() -> Edit {
    Edit {
        old: String::new(),
        new: String::new(),
    }
}
