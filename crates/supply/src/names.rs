//! Package names that most developers would recognise, and names that imitate them.

use model::Ecosystem;

fn well_known(ecosystem: Ecosystem) -> impl Iterator<Item = &'static str> {
    match ecosystem {
        Ecosystem::Npm => include_str!("well_known/npm.txt"),
        Ecosystem::Python => include_str!("well_known/python.txt"),
        Ecosystem::Cargo => include_str!("well_known/cargo.txt"),
    }
    .split_ascii_whitespace()
}

/// The spelling under which a registry takes two names for one.
pub(crate) fn normalised(ecosystem: Ecosystem, name: &str) -> String {
    match ecosystem {
        Ecosystem::Npm => name.to_owned(),
        _ => name
            .to_lowercase()
            .split(['-', '_', '.'])
            .filter(|part| !part.is_empty())
            .collect::<Vec<&str>>()
            .join("-"),
    }
}

/// An entry that ends in `/` is a whole npm scope, where only its owner can publish.
pub(crate) fn is_well_known(ecosystem: Ecosystem, name: &str) -> bool {
    let name = normalised(ecosystem, name);
    well_known(ecosystem)
        .any(|known| known == name || (known.ends_with('/') && name.starts_with(known)))
}

/// The well-known name that this one is a slip of the finger away from.
pub(crate) fn imitated(ecosystem: Ecosystem, name: &str) -> Option<&'static str> {
    // Short names are all one letter from each other.
    const SHORTEST: usize = 5;
    if is_well_known(ecosystem, name) {
        return None;
    }

    let name = normalised(ecosystem, name).to_lowercase();
    let letters = |name: &str| name.replace(['-', '_', '.', '@', '/'], "");
    let own_letters = letters(&name);
    well_known(ecosystem).find(|known| {
        let compared = if known.ends_with('/') {
            name.split_inclusive('/').next().unwrap_or(&name)
        } else {
            &name
        };
        let known_letters = letters(known);
        let is_decorated = own_letters.strip_suffix("js") == Some(&known_letters);
        (known_letters.len() >= SHORTEST
            && (is_decorated || strsim::osa_distance(known, compared) == 1))
            || (own_letters == known_letters && !known.ends_with('/'))
    })
}
