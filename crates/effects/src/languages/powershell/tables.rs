//! Tables and lists in variables. A table is kept as the parameters that it gives when it is splatted: `-key`
//! and then its values, one to a line.

/// A variable's name, and the key or index after it, as in `table.key` and `list[0]`.
pub fn split_member(target: &str) -> (&str, Option<&str>) {
    match target.split_once(['.', '[']) {
        Some((name, member)) => (name, Some(member.trim_end_matches(']'))),
        None => (target, None),
    }
}

fn is_key(line: &str, key: &str) -> bool {
    line.strip_prefix('-')
        .is_some_and(|own| own.eq_ignore_ascii_case(key))
}

/// What a table holds under this key.
pub fn entry(table: &str, key: &str) -> Option<String> {
    let from_key = table.lines().skip_while(|line| !is_key(line, key));
    let values: Vec<&str> = from_key
        .skip(1)
        .take_while(|line| !line.starts_with('-'))
        .collect();
    (!values.is_empty()).then(|| values.join("\n"))
}

/// The table or list after one of its members has been given a value.
pub fn with_member(whole: &str, member: &str, value: &str) -> String {
    let mut lines: Vec<&str> = whole.lines().collect();
    if !whole.is_empty() && !whole.starts_with('-') {
        match member.parse().ok().and_then(|at: usize| lines.get_mut(at)) {
            Some(item) => *item = value,
            // Any item may be the one that goes.
            None => lines.push(value),
        }
        return lines.join("\n");
    }

    if let Some(start) = lines.iter().position(|line| is_key(line, member)) {
        let length = lines[start + 1..]
            .iter()
            .take_while(|line| !line.starts_with('-'))
            .count();
        lines.drain(start..=start + length);
    }
    let key = format!("-{member}");
    match value {
        "false" => {}
        "true" => lines.push(&key),
        _ => lines.extend([&key, value]),
    }
    lines.join("\n")
}
