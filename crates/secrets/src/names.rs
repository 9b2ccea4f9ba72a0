//! Which variable, option and field names announce a secret.

const SECRET_WORDS: &[&str] = &[
    "secret",
    "secrets",
    "token",
    "password",
    "passwd",
    "pass",
    "passphrase",
    "credential",
    "credentials",
    "apikey",
    "pat",
    "dsn",
    "pgpassword",
    "authtoken",
    "sshpass",
    "authorization",
    "cookie",
];
/// `KEY` is a secret unless one of these describes it.
const PLAIN_KEYS: &[&str] = &[
    "cache",
    "sort",
    "primary",
    "foreign",
    "partition",
    "object",
    "s3",
    "issue",
    "jira",
    "project",
    "config",
    "site",
    "anon",
    "public",
    "publishable",
    "pub",
    "idempotency",
    "ssh",
    "gpg",
    "row",
    "map",
];
/// A name that ends in one of these describes a secret and does not hold it.
const DESCRIPTIONS: &[&str] = &[
    "file", "path", "dir", "name", "names", "id", "count", "len", "length", "limit", "ttl",
    "expiry", "type", "url", "uri", "endpoint", "prefix", "header", "arn", "enabled", "helper",
    "size", "rate", "usage", "budget", "stdin",
];
const DATABASES: &[&str] = &[
    "database",
    "db",
    "postgres",
    "postgresql",
    "mysql",
    "mongo",
    "mongodb",
    "redis",
    "amqp",
];

/// Splits `AWS_SECRET`, `api-key` and `apiKey` alike into lower-case words.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len() + 4);
    let mut after_lower = false;
    for character in name.chars() {
        if after_lower && character.is_ascii_uppercase() {
            spaced.push(' ');
        }
        after_lower = character.is_ascii_lowercase();
        spaced.push(character.to_ascii_lowercase());
    }

    spaced
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Whether a value under this name is a credential: `GITHUB_TOKEN`, `dbPassword`, `DATABASE_URL`.
pub fn is_secret_name(name: &str) -> bool {
    let words = words(name);
    let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    match words.last().map(String::as_str) {
        None => false,
        Some("url" | "uri") => has(DATABASES),
        Some("string") => has(&["connection"]),
        Some("pwd") => words.len() > 1,
        Some(last) if DESCRIPTIONS.contains(&last) => false,
        Some("key") if words.len() > 1 && !has(PLAIN_KEYS) => true,
        Some(_) => has(SECRET_WORDS) || (has(&["private"]) && has(&["key"])),
    }
}

/// Whether a search pattern is looking for credentials.
pub fn mentions_secrets(pattern: &str) -> bool {
    let lower = pattern.to_ascii_lowercase();
    ["secret", "token", "passw", "credential", "key"]
        .iter()
        .any(|word| lower.contains(word))
        || pattern.split('|').any(is_secret_name)
}
