//! What the repository tells by itself. Secret files are named and never opened.

use std::collections::BTreeSet;
use std::path::PathBuf;

use model::wording;
use platform::{paths, text};
use project::Machine;
use serde::Serialize;

const LANGUAGES: &str = "js=JavaScript jsx=JavaScript mjs=JavaScript ts=TypeScript tsx=TypeScript py=Python rs=Rust go=Go \
    rb=Ruby php=PHP java=Java kt=Kotlin swift=Swift cs=C# dart=Dart";
const MANIFESTS: &str = "package.json pyproject.toml requirements.txt requirements-dev.txt Pipfile Cargo.toml go.mod Gemfile \
    composer.json pubspec.yaml docker-compose.yml docker-compose.yaml compose.yml compose.yaml";
const FRAMEWORKS: &str = "next react vue nuxt svelte astro express fastify hono @nestjs/core @angular/core expo electron django \
    flask fastapi streamlit gradio axum actix-web rocket tauri rails laravel/framework flutter";
const DATABASES: &str = "pg postgres postgresql psycopg psycopg2 psycopg2-binary asyncpg mysql mysql2 pymysql sqlite sqlite3 \
    better-sqlite3 rusqlite mongodb mongoose pymongo redis ioredis prisma @prisma/client drizzle-orm sequelize typeorm knex \
    sqlalchemy sqlx diesel @supabase/supabase-js supabase firebase";
const LOGINS: &str = "next-auth @auth/core better-auth @clerk/nextjs @auth0/nextjs-auth0 auth0 passport lucia jsonwebtoken bcrypt \
    bcryptjs argon2 flask-login django-allauth authlib pyjwt passlib devise";
const MODEL_SDKS: &str = "openai async-openai anthropic @anthropic-ai/sdk @anthropic-ai/claude-agent-sdk claude-agent-sdk \
    @ai-sdk/openai @ai-sdk/anthropic @ai-sdk/google @google/genai @google/generative-ai google-genai google-generativeai langchain \
    @langchain/core llama-index llamaindex litellm ollama transformers cohere cohere-ai mistralai @mistralai/mistralai groq groq-sdk replicate";
const CI: [(&str, &str); 5] = [
    (".github/workflows", "GitHub Actions"),
    (".gitea/workflows", "Gitea Actions"),
    (".gitlab-ci.yml", "GitLab CI"),
    (".circleci", "CircleCI"),
    ("Jenkinsfile", "Jenkins"),
];

#[derive(Default, Serialize)]
pub struct Detected {
    pub languages: Vec<String>,
    pub frameworks: Vec<String>,
    pub databases: Vec<String>,
    pub logins: Vec<String>,
    pub model_sdks: Vec<String>,
    pub ci: Vec<String>,
    pub ignored_secrets: Vec<String>,
    /// Secret files that git would commit.
    pub unignored_secrets: Vec<String>,
}

pub fn detect(machine: &Machine) -> Detected {
    let root = machine.project();
    let files = machine.source_files(root).unwrap_or_default();
    let extensions: BTreeSet<&str> = files
        .iter()
        .filter_map(|file| file.extension()?.to_str())
        .collect();
    let languages = LANGUAGES
        .split_whitespace()
        .filter_map(|pair| pair.split_once('='))
        .filter(|(extension, _)| extensions.contains(extension));
    let manifests = files.iter().filter(|file| {
        MANIFESTS
            .split_whitespace()
            .any(|name| name == paths::name(file))
    });
    let declared: String = manifests
        .filter_map(|file| text::read(file))
        .collect::<Vec<String>>()
        .join("\n")
        .to_lowercase();
    // A name counts where it starts a line, a string or a value, and not inside a sentence.
    let pieces = declared.split(['\n', '"', '\'', ':']).map(str::trim_start);
    let words: BTreeSet<&str> = pieces
        .filter_map(|piece| {
            piece
                .split(|c: char| !c.is_ascii_alphanumeric() && !"@/-_".contains(c))
                .next()
        })
        .collect();
    let among = |names: &str| {
        names
            .split_whitespace()
            .filter(|name| words.contains(name))
            .map(str::to_owned)
            .collect()
    };
    let secret_names = |files: &[PathBuf]| {
        let secret = files.iter().filter(|file| {
            machine.is_named_secret(file) || (file.is_dir() && file.ends_with("secrets"))
        });
        secret.take(20).map(|file| machine.display(file)).collect()
    };
    let ignored = machine.repo_at(root).and_then(|repo| {
        repo.files(&[
            "ls-files",
            "-z",
            "-o",
            "-i",
            "--directory",
            "--exclude-standard",
        ])
        .ok()
    });
    Detected {
        languages: languages
            .map(|(_, name)| name.to_owned())
            .collect::<BTreeSet<String>>()
            .into_iter()
            .collect(),
        frameworks: among(FRAMEWORKS),
        databases: among(DATABASES),
        logins: among(LOGINS),
        model_sdks: among(MODEL_SDKS),
        ci: CI
            .iter()
            .filter(|(path, _)| root.join(path).exists())
            .map(|(_, name)| (*name).to_owned())
            .collect(),
        ignored_secrets: secret_names(&ignored.unwrap_or_default()),
        unignored_secrets: secret_names(&files),
    }
}

impl Detected {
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
        ];
        let parts = lists
            .iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(what, names)| format!("{what} ({})", names.join(", ")));
        wording::printable(&parts.collect::<Vec<String>>().join("; ").replace('\n', " "))
    }
}
