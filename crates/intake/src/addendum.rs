//! Writes the answers into an instructions file, and changes nothing else in it.

use jiff::ToSpan;
use jiff::civil::Date;
use project::addendum::{HEADING, entry, section};

use crate::Intake;

impl Intake {
    fn entries(&self, today: Date) -> Vec<(&'static str, String)> {
        let answer = |id: &str, text: &str| {
            self.answers
                .get(id)
                .cloned()
                .unwrap_or_else(|| format!("OPEN: {text}"))
        };
        let mut entries: Vec<(&str, String)> = self
            .questions()
            .map(|question| (question.label, answer(question.id, question.text)))
            .collect();

        let scope = self.scope();
        let why = |method: &&str| match *method {
            "LINDDUN" => "LINDDUN for the personal data",
            "PHANTOM-B" => "PHANTOM-B for the model calls",
            "PASTA" => "PASTA for the business impact",
            _ => "STRIDE, always",
        };

        let summary = self.detected.summary();
        if !summary.is_empty() {
            entries.push(("Found in the repository", summary));
        }
        entries.push((
            "ASVS level (and why)",
            format!("{}, {}", scope.level, scope.why),
        ));
        entries.push((
            "Threat modelling method (and why)",
            scope
                .methods
                .iter()
                .map(why)
                .collect::<Vec<&str>>()
                .join("; "),
        ));
        entries.push(("Review by", today.saturating_add(6.months()).to_string()));
        entries
    }

    /// The document with its addendum brought up to date. Lines that the user added to it stay.
    pub fn written_into(&self, document: &str, today: Date) -> String {
        let newline = if document.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        let entries = self.entries(today);
        if let Some(range) = section(document) {
            let new = updated(&document[range.clone()], entries, newline);
            return format!(
                "{}{new}{}",
                &document[..range.start],
                &document[range.end..]
            );
        }

        let gap = match document.chars().next_back() {
            None => String::new(),
            Some('\n') => newline.to_owned(),
            Some(_) => newline.repeat(2),
        };
        let bullets: String = entries.iter().map(|entry| bullet(entry, newline)).collect();
        format!("{document}{gap}{HEADING}{newline}{newline}{bullets}")
    }
}

fn bullet((label, answer): &(&str, String), newline: &str) -> String {
    format!("- {label}: {answer}{newline}")
}

/// The section with each entry in its old place, or else at the end. One that says the same keeps its layout.
fn updated(section: &str, mut entries: Vec<(&str, String)>, newline: &str) -> String {
    let body = section.trim_end();
    let mut parts = parts(body, newline);
    for part in &mut parts {
        let Some((label, answer)) = entry(part) else {
            continue;
        };
        let Some(at) = entries
            .iter()
            .position(|(own, _)| own.eq_ignore_ascii_case(&label))
        else {
            continue;
        };

        let new = entries.remove(at);
        let old_words = answer
            .split_whitespace()
            .filter(|word| !["-", "*"].contains(word));
        if !old_words.eq(new.1.split_whitespace()) {
            *part = bullet(&new, newline);
        }
    }

    let has_only_heading = parts.len() == 1;
    if has_only_heading {
        parts.push(newline.to_owned());
    }
    parts.extend(entries.iter().map(|entry| bullet(entry, newline)));
    if let Some((_, blank_lines)) = section[body.len()..].split_once('\n') {
        parts.push(blank_lines.to_owned());
    }
    parts.concat()
}

/// Each part is a line, with the indented lines that continue it if it is an entry.
fn parts(body: &str, newline: &str) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    for line in body.lines() {
        match parts.last_mut() {
            Some(part) if line.starts_with([' ', '\t']) && entry(part).is_some() => {
                part.extend([line, newline])
            }
            _ => parts.push(format!("{line}{newline}")),
        }
    }
    parts
}
