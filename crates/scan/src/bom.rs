//! A CycloneDX 1.6 bill of materials: packages, the models that wrote the code, and those that it calls.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use model::Ecosystem;
use platform::{paths, text};
use project::Machine;
use serde_json::{Value, json};
use store::Store;
use supply::lockfiles::{self, Dependency};

const MODEL_FAMILIES: [&str; 12] = [
    "claude-",
    "gpt-",
    "gemini-",
    "o1-",
    "o3-",
    "o4-",
    "llama",
    "mistral-",
    "text-embedding-",
    "command-r",
    "deepseek-",
    "whisper-",
];
const SOURCE_EXTENSIONS: [&str; 11] = [
    "js", "jsx", "mjs", "ts", "tsx", "py", "rs", "go", "rb", "php", "java",
];

/// The document, and what is missing from it.
pub fn bom(machine: &Machine) -> io::Result<(Value, Vec<String>)> {
    let files = crate::project_files(machine, machine.project())?;
    let inventory = lockfiles::inventory(machine, &files);
    let gaps: Vec<String> = inventory
        .gaps
        .iter()
        .map(|(file, cause)| format!("dependencies in {}, because {cause}", machine.display(file)))
        .collect();
    let sdks = intake::detect(machine).model_sdks;
    let called = called_models(machine, if sdks.is_empty() { &[] } else { &files });
    let components = inventory.dependencies.iter().map(library).chain(
        called
            .iter()
            .map(|(name, source)| model(name, "called-at-runtime", source)),
    );
    let services = sdks.iter().map(|sdk| json!({"bom-ref": format!("service:{sdk}"), "name": format!("model provider reached through {sdk}"), "x-trust-boundary": true}));
    let authors: BTreeSet<String> = Store::of(machine)
        .calls(|call| {
            !call.model.is_empty() && Path::new(&call.project).starts_with(machine.project())
        })?
        .into_iter()
        .map(|call| call.model)
        .collect();
    let tools = authors
        .iter()
        .map(|name| model(name, "wrote-the-code", "handhold's log"))
        .chain([json!({"type": "application", "name": "handhold", "version": env!("CARGO_PKG_VERSION")})]);
    let document = json!({
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "version": 1,
        "metadata": {
            "timestamp": jiff::Timestamp::now().strftime("%FT%TZ").to_string(),
            "component": {"type": "application", "bom-ref": "project", "name": paths::name(machine.project())},
            "tools": {"components": tools.collect::<Vec<Value>>()},
            "properties": gaps.iter().map(|gap| json!({"name": "handhold:not-listed", "value": gap})).collect::<Vec<Value>>(),
        },
        "components": components.collect::<Vec<Value>>(),
        "services": services.collect::<Vec<Value>>(),
        "compositions": [{"aggregate": if gaps.is_empty() { "unknown" } else { "incomplete" }, "assemblies": ["project"]}],
    });
    Ok((document, gaps))
}

/// Percent-encodes a name or path.
pub(crate) fn escaped(text: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_');
    percent_encoding::utf8_percent_encode(text, RESERVED).to_string()
}

fn library(dependency: &Dependency) -> Value {
    let (kind, name) = match dependency.ecosystem {
        Ecosystem::Npm => ("npm", dependency.name.clone()),
        Ecosystem::Python => ("pypi", dependency.name.to_lowercase().replace('_', "-")),
        Ecosystem::Cargo => ("cargo", dependency.name.clone()),
    };
    let purl = format!(
        "pkg:{kind}/{}@{}",
        escaped(&name),
        escaped(&dependency.version)
    );
    json!({"type": "library", "bom-ref": purl, "name": dependency.name, "version": dependency.version, "purl": purl})
}

fn model(name: &str, role: &str, source: &str) -> Value {
    let properties = json!([{"name": "handhold:role", "value": role}, {"name": "handhold:source", "value": source}]);
    json!({"type": "machine-learning-model", "bom-ref": format!("{role}:{name}"), "name": name, "properties": properties})
}

fn is_model_name(word: &str) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word);
    MODEL_FAMILIES.iter().any(|family| name.starts_with(family))
        && name.contains(|c: char| c.is_ascii_digit())
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-.:/".contains(c))
}

/// Each name, with where it was found.
fn called_models(machine: &Machine, files: &[PathBuf]) -> BTreeMap<String, String> {
    let mut models = BTreeMap::new();
    for file in files.iter().filter(|file| {
        file.extension()
            .is_some_and(|own| SOURCE_EXTENSIONS.iter().any(|extension| own == *extension))
    }) {
        let content = text::read(file).unwrap_or_default();
        models.extend(
            content
                .split(['"', '\'', '`'])
                .filter(|word| is_model_name(word))
                .map(|name| (name.to_owned(), machine.display(file))),
        );
    }
    let addendum = machine.addendum();
    let answer = addendum
        .as_ref()
        .and_then(|addendum| addendum.answer("models called"))
        .filter(|answer| intake::is_affirmative(answer) && !answer.starts_with("through "));
    let named: Vec<&str> = answer
        .into_iter()
        .flat_map(|answer| answer.split([' ', ',', ';', '(', ')', '`']))
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| is_model_name(word))
        .collect();
    let described = answer.filter(|_| named.is_empty());
    models.extend(
        named
            .into_iter()
            .chain(described)
            .map(|name| (name.to_owned(), "the project addendum".to_owned())),
    );
    models
}
