//! Every key here is made up at run time.

use handhold_secrets::{find, redact};

fn random(length: usize, alphabet: &str) -> String {
    let mut random = fastrand::Rng::with_seed(length as u64);
    (0..length)
        .map(|_| random.choice(alphabet.chars().collect::<Vec<_>>()).unwrap())
        .collect()
}

const MIXED: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

#[test]
fn real_looking_keys_are_found_and_redacted() {
    let armour = |edge: &str| format!("-----{edge} RSA PRIVATE KEY-----");
    let keys = [
        format!("ghp_{}", random(36, MIXED)),
        format!("github_pat_{}_{}", random(22, MIXED), random(59, MIXED)),
        format!("AKIA{}", random(16, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567")),
        format!("sk-ant-api03-{}", random(95, MIXED)),
        format!("sk-proj-{}", random(100, MIXED)),
        format!("sk_live_{}", random(24, MIXED)),
        format!(
            "xoxb-{}-{}-{}",
            random(12, "0123456789"),
            random(13, "0123456789"),
            random(24, MIXED)
        ),
        format!("AIza{}", random(35, MIXED)),
        format!(
            "Server=tcp:acme.database.windows.net;User ID=sa;Password={};",
            random(16, MIXED)
        ),
        format!(
            "jdbc:postgresql://db.acme.io/x?user=a&password={}",
            random(16, MIXED)
        ),
        format!("npm_{}", random(36, MIXED)),
        format!(
            "postgres://app:{}@db.internal.acme.io/app",
            random(14, MIXED)
        ),
        format!(
            "{}\n{}\n{}\n{}",
            armour("BEGIN"),
            random(64, MIXED),
            random(63, MIXED),
            armour("END")
        ),
    ];
    for key in keys {
        let text = format!("ü = \"{key}\";");
        assert_eq!(find(text.as_bytes()).len(), 1, "{key}");
        assert!(
            redact(&text).contains("[redacted]") && find(redact(&text).as_bytes()).is_empty(),
            "{key}"
        );
    }
}

#[test]
fn placeholders_examples_hashes_and_publishable_keys_are_not() {
    let texts = [
        format!("ghp_{}", "x".repeat(36)),
        format!("AKIA{}7EXAMPLE", "IOSFODNN"),
        format!("pk_live_{}", random(24, MIXED)),
        format!("\"integrity\": \"sha512-{}==\"", random(86, MIXED)),
        format!("ghp_{}", "A1b2C3d4E5f6G7h8I9".repeat(2)),
        format!(
            "https://{0}:{0}@sentry.io/1",
            random(32, "0123456789abcdef")
        ),
        format!("Server=localhost;Password={};", random(16, MIXED)),
        "sk-ant-your-key-here".to_owned(),
        "postgres://user:password@localhost/app".to_owned(),
        "postgres://app:${DB_PASSWORD}@db.acme.io/app".to_owned(),
        format!("if (pem.startsWith('-----{} PRIVATE KEY-----'))", "BEGIN"),
    ];
    for text in texts {
        assert_eq!(find(text.as_bytes()), [], "{text}");
    }
}

#[test]
fn redaction_also_hides_values_by_their_name() {
    assert_eq!(
        redact("DB_PASSWORD=swordfish PORT=80 run"),
        "DB_PASSWORD=[redacted] PORT=80 run"
    );
    assert_eq!(
        redact("echo swordfish | docker login --password-stdin"),
        "echo [redacted] | docker login --password-stdin"
    );
    for prose in [
        "The tests do not pass: npm test",
        "PASS: TestLogin",
        "Unexpected token: } at line 4",
    ] {
        assert_eq!(redact(prose), prose);
    }
    assert_eq!(redact("password: swordfish"), "password: [redacted]");
}
