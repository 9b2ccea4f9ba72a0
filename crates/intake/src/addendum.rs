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
        entries.extend(
            Some(("Found in the repository", self.detected.summary()))
                .filter(|(_, summary)| !summary.is_empty()),
        );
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
        let bullet = |(label, answer): (&str, String)| format!("- {label}: {answer}{newline}");
        let mut entries = self.entries(today);
        let Some(range) = section(document) else {
            let gap = if document.is_empty() {
                0
            } else {
                2 - usize::from(document.ends_with('\n'))
            };
            return format!(
                "{document}{}{HEADING}{newline}{newline}{}",
                newline.repeat(gap),
                entries.into_iter().map(bullet).collect::<String>()
            );
        };
        let old = &document[range.clone()];
        let body = old.trim_end();
        // Each part is a line with the indented lines that continue it.
        let mut parts: Vec<String> = Vec::new();
        for line in body.lines() {
            match parts.last_mut() {
                Some(part) if line.starts_with([' ', '\t']) && entry(part).is_some() => {
                    part.extend([line, newline])
                }
                _ => parts.push(format!("{line}{newline}")),
            }
        }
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
            if !answer
                .split_whitespace()
                .filter(|word| !["-", "*"].contains(word))
                .eq(new.1.split_whitespace())
            {
                *part = bullet(new);
            }
        }
        parts.extend((parts.len() == 1).then(|| newline.to_owned()));
        let ending = old[body.len()..]
            .split_once('\n')
            .map_or("", |(_, blank_lines)| blank_lines);
        format!(
            "{}{}{}{ending}{}",
            &document[..range.start],
            parts.concat(),
            entries.into_iter().map(bullet).collect::<String>(),
            &document[range.end..]
        )
    }
}
