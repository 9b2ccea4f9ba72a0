//! Passwords in connection strings, and webhook addresses that are themselves the credential.

use memchr::memmem;

use crate::placeholder::is_random;
use crate::{Found, run_length};

const SERVICES: &[&str] = &[
    "postgres",
    "mysql",
    "mariadb",
    "mongodb",
    "redis",
    "amqp",
    "mssql",
    "sqlserver",
    "smtp",
    "clickhouse",
    "libsql",
];
const WEBHOOKS: [&str; 2] = ["hooks.slack.com/services/", "discord.com/api/webhooks/"];

pub(crate) fn find(text: &[u8], found: &mut Vec<Found>) {
    let in_url = |byte: u8| byte.is_ascii_graphic() && !b"\"'`".contains(&byte);
    for separator in memmem::find_iter(text, "://") {
        let start = separator + 3;
        let rest = &text[start..text.len().min(start + 512)];
        if let Some(webhook) = WEBHOOKS
            .iter()
            .find(|webhook| rest.starts_with(webhook.as_bytes()))
        {
            let range = start + webhook.len()..start + run_length(rest, in_url);
            let key = text[range.clone()]
                .rsplit(|byte| *byte == b'/')
                .next()
                .unwrap_or_default();
            found.push(Found {
                kind: "a webhook address",
                looks_real: key.len() >= 24 && is_random(key),
                range,
            });
        }
        let authority = &rest[..run_length(rest, |byte| {
            (in_url(byte) || !byte.is_ascii()) && byte != b'/'
        })];
        let Some(at) = memchr::memrchr(b'@', authority) else {
            continue;
        };
        let Some(colon) = memchr::memchr(b':', &authority[..at]) else {
            continue;
        };
        let (password, host) = (&authority[colon + 1..at], &authority[at + 1..]);
        let scheme = &text[separator.saturating_sub(24)..separator];
        let is_service = SERVICES
            .iter()
            .any(|service| memmem::find(scheme, service.as_bytes()).is_some());
        let is_template =
            password.starts_with(b"$") || password.iter().any(|byte| b"<>{}[]()".contains(byte));
        let is_remote = host.contains(&b'.')
            && !host.starts_with(b"127.")
            && !host.starts_with(b"host.docker.");
        let long_enough = password.len() >= if is_service { 8 } else { 16 };
        // A Sentry address is made to ship inside applications.
        let is_publishable = memmem::find(host, b"sentry.io").is_some();
        let looks_real =
            !is_publishable && long_enough && is_remote && !is_template && is_random(password);
        found.push(Found {
            kind: "a password in a connection string",
            range: start + colon + 1..start + at,
            looks_real,
        });
    }
}
