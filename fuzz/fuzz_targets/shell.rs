#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = shell::parse(text, shell::Dialect::Bash);
    _ = shell::parse(text, shell::Dialect::Zsh);
    shell::without_heredocs(text);
    shell::unescape(text);
});
