//! The `apply_patch` format of GPT models.

use model::{Action, Edit};

pub fn actions(patch: &str) -> Vec<Action> {
    let (mut actions, mut moves) = (Vec::new(), Vec::new());
    for line in patch.lines() {
        let header = line
            .trim()
            .strip_prefix("*** ")
            .and_then(|header| header.split_once(':'))
            .map(|(kind, path)| (kind, path.trim().to_owned()));
        let blank = || Edit {
            old: String::new(),
            new: String::new(),
        };
        match (header, actions.last_mut()) {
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
            (_, Some(Action::Write { content, .. })) => content.extend(
                line.strip_prefix('+')
                    .into_iter()
                    .flat_map(|text| [text, "\n"]),
            ),
            (_, Some(Action::Edit { edits, .. })) if line.starts_with("@@") => edits.push(blank()),
            (_, Some(Action::Edit { edits, .. })) => {
                let (Some(edit), (mark, text)) = (
                    edits.last_mut(),
                    line.split_at_checked(1).unwrap_or((" ", "")),
                ) else {
                    continue;
                };
                for (side, own) in [(&mut edit.old, "-"), (&mut edit.new, "+")] {
                    if mark == " " || mark == own {
                        side.extend([text, "\n"]);
                    }
                }
            }
            _ => {}
        }
    }
    actions.extend(moves);
    actions
}
