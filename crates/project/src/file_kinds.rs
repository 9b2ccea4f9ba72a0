//! What a file's name, and sometimes its first bytes, say about who made it.

use std::path::Path;

use platform::paths::name;
use platform::text;

use crate::regenerable::is_throwaway_file;

/// What compilers, bundlers and packagers write.
const PRODUCTS: &str = "js mjs cjs css html map wasm class jar war apk aab o a so dylib dll exe pdb \
    rlib pyc whl tgz gz br ninja tsbuildinfo lcov woff woff2 ttf eot";
const PRODUCT_NAMES: &str = "lcov.info coverage-final.json coverage.xml clover.xml CMakeCache.txt \
    project.assets.json";
const DATABASES: &str = "sqlite sqlite3 db db3 duckdb rdb mdb realm";
/// Build tools keep their own notes in these.
const TOOL_DATABASES: &str = "build.db cache.db Thumbs.db";
const WEIGHTS: &str = "ckpt safetensors pt pth gguf onnx h5 keras tflite pkl joblib npz";
const UPLOAD_FOLDERS: &str = "uploads attachments user-uploads user_uploads";
const MEDIA: &str = "png jpg jpeg gif webp avif heic tif tiff bmp svg ico icns psd ai blend obj stl \
    glb mp3 wav flac m4a mp4 mov webm pdf";
const DOCUMENTS: &str = "md doc docx odt xls xlsx ods ppt pptx csv tsv jsonl parquet ipynb tex";
/// Languages that people write and that builds seldom emit.
const SOURCE_CODE: &str = "py rb go rs sh sql ts tsx jsx vue svelte swift dart plist";
/// Where report and documentation tools put their own pictures.
const TOOL_ASSET_FOLDERS: &str = "lcov-report jacoco-resources _static static.files _next _astro";
const TOOL_ASSETS: &str = "sort-arrow-sprite.png";

/// The kinds of file, as far as they matter to whether a build made one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// What a build writes.
    Product,
    /// A database, model weights or an upload, which a build can at most have copied.
    Data,
    /// A picture, a recording or a PDF, which a build may have converted.
    Media,
    /// Prose or a table.
    Document,
    /// Source code.
    Code,
    /// The name does not tell.
    Other,
}

/// Whether the word is in a list that is separated by spaces.
pub(crate) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// In lower case, and empty if there is none.
fn extension(name: &str) -> String {
    name.rsplit_once('.')
        .map_or(String::new(), |(_, extension)| extension.to_lowercase())
}

/// Goes by the path alone, which is relative so that folders above the project do not count.
pub(crate) fn kind_of(relative: &Path) -> Kind {
    let name = name(relative);
    let without_journal = ["-wal", "-shm", "-journal"]
        .iter()
        .find_map(|suffix| name.strip_suffix(suffix))
        .unwrap_or(name);
    let extension = extension(without_journal);
    let is = |list| is_among(&extension, list);

    let is_database = is(DATABASES) && !is_among(without_journal, TOOL_DATABASES);
    let is_dump = name.ends_with(".sql.gz") || is("dump");
    let is_declaration = name.ends_with(".d.ts") || name.ends_with(".d.mts");
    if is_database || is_dump || is(WEIGHTS) {
        Kind::Data
    } else if is(PRODUCTS) || is_declaration || is_among(name, PRODUCT_NAMES) {
        // Before uploads, since the code that handles them is often in a folder of that name.
        Kind::Product
    } else if is_below(relative, UPLOAD_FOLDERS) {
        Kind::Data
    } else if is(MEDIA) {
        Kind::Media
    } else if is(DOCUMENTS) {
        Kind::Document
    } else if is(SOURCE_CODE) {
        Kind::Code
    } else {
        Kind::Other
    }
}

fn is_below(relative: &Path, folders: &str) -> bool {
    relative
        .iter()
        .rev()
        .skip(1)
        .any(|part| part.to_str().is_some_and(|part| is_among(part, folders)))
}

/// Whether a bundler or a report tool named or placed this file, as in `logo-B4x9kQ2a.png`.
pub(crate) fn is_tool_asset(relative: &Path) -> bool {
    // A date or a counter has no letters, and a word has no digits.
    let is_hash = |word: &str| {
        let changes = word.as_bytes().windows(2);
        let changes = changes.filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
        word.len() >= 8 && word.chars().all(char::is_alphanumeric) && changes.count() >= 2
    };
    let is_random = |word: &str| word.len() >= 8 && word.chars().all(|c| c.is_ascii_hexdigit());
    let name = name(relative);
    let is_coverage_icon = name == "favicon.png" && relative.starts_with("coverage");

    // A name that is random from its start, such as a UUID, is how uploads are stored.
    let words: Vec<&str> = name.split(['.', '-', '_']).collect();
    let is_hashed = matches!(words[..], [first, .., last, _] if is_hash(last) && !is_random(first));

    is_hashed
        || is_coverage_icon
        || is_among(name, TOOL_ASSETS)
        || is_below(relative, TOOL_ASSET_FOLDERS)
}

/// Whether a tool's extension is also a person's: `teapot.obj` is a 3D model, `level.map` a game's level.
pub(crate) fn has_two_meanings(name: &str) -> bool {
    match name.rsplit_once('.') {
        Some((_, "obj")) => true,
        Some((stem, "map")) => !is_among(&extension(stem), "js mjs cjs css ts mts cts wasm"),
        _ => false,
    }
}

/// Whether the file is a log, a lockfile, object code or the like. False if that takes a look which fails.
pub(crate) fn is_throwaway(file: &Path) -> bool {
    let name = name(file);
    if !has_two_meanings(name) {
        return is_throwaway_file(name);
    }

    text::head(file, 64).is_ok_and(|start| {
        if name.ends_with(".obj") {
            start.contains(&0)
        } else {
            start.starts_with(b"{\"version\":3")
        }
    })
}

/// An ELF or Mach-O program, as `go build` leaves beside the source.
pub(crate) fn is_compiled(file: &Path) -> bool {
    text::head(file, 4).is_ok_and(|magic| magic == b"\x7fELF" || magic == b"\xcf\xfa\xed\xfe")
}

/// Whether a file is a SQLite database whatever it is called, or cannot be read to rule that out.
pub(crate) fn may_be_sqlite(file: &Path) -> bool {
    text::head(file, 16).map_or(true, |magic| magic == b"SQLite format 3\0")
}
