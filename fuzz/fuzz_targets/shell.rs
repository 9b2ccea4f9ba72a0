#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = shell::parse(text);
    shell::without_heredocs(text);
    shell::unescape(text);
});
