//! YAML files that a project supplies.

use yaml_rust2::{Yaml, YamlLoader};

/// The first document, or `Null` if there is none. Fails with the cause, as a clause.
pub fn parse(text: &str) -> Result<Yaml, String> {
    // Each alias is expanded to a copy, so aliases of aliases can grow without bound.
    const MOST_ANCHORS_IN_USE: usize = 200;
    let anchors = text.matches('&').count() - 2 * text.matches("&&").count();
    if anchors > 8 && text.matches('*').count() > MOST_ANCHORS_IN_USE {
        return Err("it uses too many YAML aliases".to_owned());
    }

    let documents = YamlLoader::load_from_str(text).map_err(|error| error.to_string())?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// A list, where a single item may stand for a list of one.
pub fn list(value: &Yaml) -> &[Yaml] {
    value
        .as_vec()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}
