//! What the repository tells by itself. Secret files are named and never opened.

use std::collections::BTreeSet;
use std::path::PathBuf;

use model::wording;
use platform::{paths, text};
use project::Machine;
use serde::Serialize;

const LANGUAGES: &str = "js=JavaScript jsx=JavaScript mjs=JavaScript ts=TypeScript tsx=TypeScript \
    py=Python rs=Rust go=Go rb=Ruby php=PHP java=Java kt=Kotlin swift=Swift cs=C# dart=Dart";
const MANIFESTS: &str = "package.json pyproject.toml requirements.txt requirements-dev.txt Pipfile \
    Cargo.toml go.mod Gemfile composer.json pubspec.yaml docker-compose.yml docker-compose.yaml \
    compose.yml compose.yaml";
const FRAMEWORKS: &str = "next react vue nuxt svelte astro express fastify hono @nestjs/core \
    @angular/core expo electron django flask fastapi streamlit gradio axum actix-web rocket tauri rails \
    laravel/framework flutter";
const DATABASES: &str = "pg postgres postgresql psycopg psycopg2 psycopg2-binary asyncpg mysql mysql2 \
    pymysql sqlite sqlite3 better-sqlite3 rusqlite mongodb mongoose pymongo redis ioredis prisma \
    @prisma/client drizzle-orm sequelize typeorm knex sqlalchemy sqlx diesel @supabase/supabase-js \
    supabase firebase";
const LOGINS: &str = "next-auth @auth/core better-auth @clerk/nextjs @auth0/nextjs-auth0 auth0 passport \
    lucia jsonwebtoken bcrypt bcryptjs argon2 flask-login django-allauth authlib pyjwt passlib devise";
const MODEL_SDKS: &str = "openai async-openai anthropic @anthropic-ai/sdk \
    @anthropic-ai/claude-agent-sdk claude-agent-sdk @ai-sdk/openai @ai-sdk/anthropic @ai-sdk/google \
    @google/genai @google/generative-ai google-genai google-generativeai langchain @langchain/core \
    llama-index llamaindex litellm ollama transformers cohere cohere-ai mistralai @mistralai/mistralai \
    groq groq-sdk replicate";
const CI: [(&str, &str); 5] = [
    (".github/workflows", "GitHub Actions"),
    (".gitea/workflows", "Gitea Actions"),
    (".gitlab-ci.yml", "GitLab CI"),
    (".circleci", "CircleCI"),
    ("Jenkinsfile", "Jenkins"),
];

/// Hints for the intake. Only well-known names are looked for, so an empty list proves nothing.
#[derive(Default, Serialize)]
pub struct Detected {
    /// By the files' extensions.
    pub languages: Vec<String>,
    /// Packages that a manifest names, as are the next three.
    pub frameworks: Vec<String>,
    /// Drivers, mappers and hosted databases.
    pub databases: Vec<String>,
    /// Libraries and services for logging in.
    pub logins: Vec<String>,
    /// Clients for AI models.
    pub model_sdks: Vec<String>,
    /// The services that have a configuration here.
    pub ci: Vec<String>,
    /// Secret files that git ignores. At most 20 are named.
    pub ignored_secrets: Vec<String>,
    /// Secret files that git would commit.
    pub unignored_secrets: Vec<String>,
    /// Why the project's files could not be listed, if so. The lists above are then short of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_seen: Vec<String>,
}

/// Looks at file names and manifests. A manifest that cannot be read gives no hints.
pub fn detect(machine: &Machine) -> Detected {
    let root = machine.project();
    let mut not_seen = Vec::new();
    let files = match machine.source_files(root) {
        Ok(files) => files,
        Err(error) => {
            not_seen.push(error.to_string());
            Vec::new()
        }
    };

    let declared = declared_names(&files);
    let among = |names: &str| {
        names
            .split_whitespace()
            .filter(|name| declared.contains(*name))
            .map(str::to_owned)
            .collect()
    };
    let ci = CI.iter().filter(|(path, _)| root.join(path).exists());
    Detected {
        languages: languages(&files),
        frameworks: among(FRAMEWORKS),
        databases: among(DATABASES),
        logins: among(LOGINS),
        model_sdks: among(MODEL_SDKS),
        ci: ci.map(|(_, name)| (*name).to_owned()).collect(),
        ignored_secrets: secret_names(machine, &ignored_files(machine)),
        unignored_secrets: secret_names(machine, &files),
        not_seen,
    }
}

fn languages(files: &[PathBuf]) -> Vec<String> {
    let extensions: BTreeSet<&str> = files
        .iter()
        .filter_map(|file| file.extension()?.to_str())
        .collect();
    let names: BTreeSet<&str> = LANGUAGES
        .split_whitespace()
        .filter_map(|pair| pair.split_once('='))
        .filter(|(extension, _)| extensions.contains(extension))
        .map(|(_, name)| name)
        .collect();
    names.into_iter().map(str::to_owned).collect()
}

/// A name counts where it starts a line, a string or a value in a manifest, and not inside a sentence.
fn declared_names(files: &[PathBuf]) -> BTreeSet<String> {
    let is_manifest = |file: &&PathBuf| {
        MANIFESTS
            .split_whitespace()
            .any(|name| name == paths::name(file))
    };
    let ends_name = |c: char| !c.is_ascii_alphanumeric() && !"@/-_".contains(c);

    let mut names = BTreeSet::new();
    for file in files.iter().filter(is_manifest) {
        let content = text::read(file).unwrap_or_default();
        let pieces = content.split(['\n', '"', '\'', ':']);
        let starts = pieces.filter_map(|piece| piece.trim_start().split(ends_name).next());
        names.extend(starts.map(str::to_lowercase));
    }
    names
}

/// Empty if git fails. The listing of the project's files then fails too, and that is reported.
fn ignored_files(machine: &Machine) -> Vec<PathBuf> {
    let Some(repo) = machine.repo_at(machine.project()) else {
        return Vec::new();
    };
    repo.files(&[
        "ls-files",
        "-z",
        "-o",
        "-i",
        "--directory",
        "--exclude-standard",
    ])
    .unwrap_or_default()
}

fn secret_names(machine: &Machine, files: &[PathBuf]) -> Vec<String> {
    let secret = files.iter().filter(|file| {
        machine.is_named_secret(file) || (file.is_dir() && file.ends_with("secrets"))
    });
    secret.take(20).map(|file| machine.display(file)).collect()
}

impl Detected {
    /// One printable line, which is empty if nothing was found.
    pub fn summary(&self) -> String {
        let lists = [
            ("languages", &self.languages),
            ("frameworks", &self.frameworks),
            ("databases", &self.databases),
            ("login", &self.logins),
            ("model SDKs", &self.model_sdks),
            ("CI", &self.ci),
            ("secret files that git ignores", &self.ignored_secrets),
            (
                "secret files that git does NOT ignore",
                &self.unignored_secrets,
            ),
            ("its files could NOT be listed", &self.not_seen),
        ];

        let parts = lists
            .iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(what, names)| format!("{what} ({})", names.join(", ")));
        wording::printable(&parts.collect::<Vec<String>>().join("; ").replace('\n', " "))
    }
}
