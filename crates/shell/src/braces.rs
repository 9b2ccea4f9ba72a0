//! Brace expansion: `{a,b}` and `{1..3}`.

use crate::{MAX_DEPTH, Part, Word};

#[derive(Clone, Copy)]
enum Atom<'a> {
    Char(char),
    Opaque(&'a Part),
}

/// The words that a word's braces expand to, or `None` if they would take more than `budget`
/// characters. A long range is cut to its first values and its last, which are all of one kind.
pub fn expand_braces(word: &Word, mut budget: usize) -> Option<Vec<Word>> {
    let mut atoms = Vec::new();
    for part in word {
        match part {
            Part::Bare(text) => atoms.extend(text.chars().map(Atom::Char)),
            other => atoms.push(Atom::Opaque(other)),
        }
    }
    Some(
        expand(&atoms, 0, &mut budget)?
            .iter()
            .map(|atoms| assemble(atoms))
            .collect(),
    )
}

/// Each closed group by its opening position: the positions of its commas, then of its closing brace.
fn groups(atoms: &[Atom]) -> Vec<Vec<usize>> {
    let mut groups = vec![Vec::new(); atoms.len()];
    let mut open: Vec<(usize, Vec<usize>)> = Vec::new();
    for (position, atom) in atoms.iter().enumerate() {
        match atom {
            Atom::Char('{') => open.push((position, Vec::new())),
            Atom::Char(',') => {
                if let Some((_, commas)) = open.last_mut() {
                    commas.push(position);
                }
            }
            Atom::Char('}') => {
                if let Some((start, mut ends)) = open.pop() {
                    ends.push(position);
                    groups[start] = ends;
                }
            }
            _ => {}
        }
    }
    groups
}

fn expand<'a>(atoms: &[Atom<'a>], depth: usize, budget: &mut usize) -> Option<Vec<Vec<Atom<'a>>>> {
    if depth > MAX_DEPTH {
        return None;
    }
    let groups = groups(atoms);

    let mut words = vec![Vec::new()];
    let mut at = 0;
    while at < atoms.len() {
        let mut choices = Vec::new();
        match groups[at].as_slice() {
            [] => {}
            [close] => choices = range(&atoms[at + 1..*close]).unwrap_or_default(),
            ends => {
                let mut from = at + 1;
                for end in ends {
                    choices.extend(expand(&atoms[from..*end], depth + 1, budget)?);
                    from = end + 1;
                }
            }
        }

        if choices.is_empty() {
            *budget = budget.checked_sub(words.len())?;
            for word in &mut words {
                word.push(atoms[at]);
            }
        } else {
            let mut product = Vec::new();
            for (word, choice) in words
                .iter()
                .flat_map(|word| choices.iter().map(move |choice| (word, choice)))
            {
                *budget = budget.checked_sub(1 + word.len() + choice.len())?;
                product.push([word.as_slice(), choice].concat());
            }
            words = product;
            at = *groups[at].last()?;
        }
        at += 1;
    }
    Some(words)
}

fn range<'a>(atoms: &[Atom]) -> Option<Vec<Vec<Atom<'a>>>> {
    const LONGEST_TEXT: usize = 40;
    const MOST_VALUES: usize = 256;
    if atoms.len() > LONGEST_TEXT {
        return None;
    }

    let text: Option<String> = atoms
        .iter()
        .map(|atom| {
            if let Atom::Char(c) = atom {
                Some(*c)
            } else {
                None
            }
        })
        .collect();
    let text = text?;
    let mut ends = text.split("..");
    let (first, last) = (ends.next()?, ends.next()?);
    let step = ends
        .next()
        .map_or(Some(1), |step| step.parse::<isize>().ok())?
        .unsigned_abs()
        .max(1);

    let letter = |end: &str| {
        end.parse::<char>()
            .ok()
            .filter(char::is_ascii_alphabetic)
            .map(|c| c as i64)
    };
    let letters = letter(first).zip(letter(last));
    let (from, to) = letters.or_else(|| first.parse().ok().zip(last.parse().ok()))?;

    let padded = [first, last]
        .iter()
        .any(|end| end.len() > 1 && end.starts_with('0'));
    let width = if padded {
        first.len().max(last.len())
    } else {
        0
    };

    let mut values: Vec<i64> = if from <= to {
        (from..=to).step_by(step).take(MOST_VALUES).collect()
    } else {
        (to..=from).rev().step_by(step).take(MOST_VALUES).collect()
    };
    if values.len() == MOST_VALUES {
        values.push(to);
    }

    let spell = |value: i64| {
        if letters.is_some() {
            char::from(value as u8).to_string()
        } else {
            format!("{value:0width$}")
        }
    };
    Some(
        values
            .into_iter()
            .map(|value| spell(value).chars().map(Atom::Char).collect())
            .collect(),
    )
}

fn assemble(atoms: &[Atom]) -> Word {
    let mut word = Word::new();
    for atom in atoms {
        match (atom, word.last_mut()) {
            (Atom::Char(c), Some(Part::Bare(text))) => text.push(*c),
            (Atom::Char(c), _) => word.push(Part::Bare(c.to_string())),
            (Atom::Opaque(part), _) => word.push((*part).clone()),
        }
    }
    word
}
