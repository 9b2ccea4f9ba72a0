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

/// The document, and what is missing from it, in words. Fails if the project's files or the log cannot be read.
pub fn bom(machine: &Machine) -> io::Result<(Value, Vec<String>)> {
    let files = crate::project_files(machine, machine.project())?;
    let inventory = lockfiles::inventory(machine, &files);
    let mut gaps: Vec<String> = inventory
        .gaps
        .iter()
        .map(|(file, cause)| format!("dependencies in {}, because {cause}", machine.display(file)))
        .collect();

    let sdks = intake::detect(machine).model_sdks;
    let mut called = BTreeMap::new();
    if !sdks.is_empty() {
        called = models_in_code(machine, &files, &mut gaps);
    }
    for name in models_in_addendum(machine) {
        called.insert(name, "the project addendum".to_owned());
    }

    let libraries = inventory.dependencies.iter().map(library);
    let models = called
        .iter()
        .map(|(name, source)| model(name, "called-at-runtime", source));
    let components: Vec<Value> = libraries.chain(models).collect();
    let services: Vec<Value> = sdks.iter().map(|sdk| service(sdk)).collect();
    let not_listed: Vec<Value> = gaps
        .iter()
        .map(|gap| json!({"name": "handhold:not-listed", "value": gap}))
        .collect();
    let aggregate = if gaps.is_empty() {
        "unknown"
    } else {
        "incomplete"
    };

    let document = json!({
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "version": 1,
        "metadata": {
            "timestamp": jiff::Timestamp::now().strftime("%FT%TZ").to_string(),
            "component": {"type": "application", "bom-ref": "project", "name": paths::name(machine.project())},
            "tools": {"components": tools(machine)?},
            "properties": not_listed,
        },
        "components": components,
        "services": services,
        "compositions": [{"aggregate": aggregate, "assemblies": ["project"]}],
    });
    Ok((document, gaps))
}

/// The models that the log shows at work in this project, and handhold itself.
fn tools(machine: &Machine) -> io::Result<Vec<Value>> {
    let calls = Store::of(machine).calls(|call| {
        !call.model.is_empty() && Path::new(&call.project).starts_with(machine.project())
    })?;
    let authors: BTreeSet<String> = calls.into_iter().map(|call| call.model).collect();

    let mut tools: Vec<Value> = authors
        .iter()
        .map(|name| model(name, "wrote-the-code", "handhold's log"))
        .collect();
    tools.push(
        json!({"type": "application", "name": "handhold", "version": env!("CARGO_PKG_VERSION")}),
    );
    Ok(tools)
}

fn service(sdk: &str) -> Value {
    json!({
        "bom-ref": format!("service:{sdk}"),
        "name": format!("model provider reached through {sdk}"),
        "x-trust-boundary": true,
    })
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
    json!({
        "type": "library",
        "bom-ref": purl,
        "name": dependency.name,
        "version": dependency.version,
        "purl": purl,
    })
}

fn model(name: &str, role: &str, source: &str) -> Value {
    json!({
        "type": "machine-learning-model",
        "bom-ref": format!("{role}:{name}"),
        "name": name,
        "properties": [
            {"name": "handhold:role", "value": role},
            {"name": "handhold:source", "value": source},
        ],
    })
}

fn is_model_name(word: &str) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word);
    MODEL_FAMILIES.iter().any(|family| name.starts_with(family))
        && name.contains(|c: char| c.is_ascii_digit())
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-.:/".contains(c))
}

/// Each name, with the file that holds it. A file that cannot be read is added to `gaps`.
fn models_in_code(
    machine: &Machine,
    files: &[PathBuf],
    gaps: &mut Vec<String>,
) -> BTreeMap<String, String> {
    let is_source = |file: &&PathBuf| {
        file.extension()
            .is_some_and(|own| SOURCE_EXTENSIONS.iter().any(|extension| own == *extension))
    };

    let mut models = BTreeMap::new();
    for file in files.iter().filter(is_source) {
        let Some(content) = text::read(file) else {
            if !crate::holds_nothing(file) {
                gaps.push(format!(
                    "models in {}, because it cannot be read",
                    machine.display(file)
                ));
            }
            continue;
        };
        for name in content
            .split(['"', '\'', '`'])
            .filter(|word| is_model_name(word))
        {
            models.insert(name.to_owned(), machine.display(file));
        }
    }
    models
}

/// The names in the owner's answer, or the whole answer if it only describes the models.
fn models_in_addendum(machine: &Machine) -> Vec<String> {
    let Some(addendum) = machine.addendum() else {
        return Vec::new();
    };
    let answer = match addendum.answer("models called") {
        Some(answer) if intake::is_affirmative(answer) && !answer.starts_with("through ") => answer,
        _ => return Vec::new(),
    };

    let named: Vec<String> = answer
        .split([' ', ',', ';', '(', ')', '`'])
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| is_model_name(word))
        .map(str::to_owned)
        .collect();
    if named.is_empty() {
        vec![answer.to_owned()]
    } else {
        named
    }
}
