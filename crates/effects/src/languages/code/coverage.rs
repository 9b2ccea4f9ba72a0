//! Notes where Python or JavaScript may do more than its effects say.

use model::{Unfollowed, wording};

use super::value::Value;
use super::{Language, Walker};
use crate::words::among;

/// Modules of the standard libraries, which do nothing when they are loaded.
const INERT_MODULES: &str = "argparse ast base64 collections csv dataclasses datetime functools glob hashlib \
    io itertools json math os pathlib pprint re shlex shutil statistics string subprocess sys textwrap time \
    tomllib typing urllib assert buffer child_process crypto fs path process url util";
/// Functions and methods that change nothing outside the program, or that have an effect when they do.
const PURE: &str = "print pprint log len range enumerate zip sorted reversed list dict set tuple str repr \
    int float bool sum min max any all abs round isinstance type format open read readline readlines \
    read_text exists isfile isdir is_file is_dir listdir iterdir glob rglob getsize basename dirname abspath \
    Path load loads dumps get items keys values append extend add pop update join split splitlines strip \
    lstrip rstrip startswith endswith lower upper count find index sort search match findall sub compile \
    group decode encode exit close Counter defaultdict require readFileSync existsSync readdirSync parse \
    stringify String Number Set Map entries from isArray push slice map filter forEach includes trim \
    toString startsWith endsWith toLowerCase toUpperCase test has resolve";

impl Walker<'_, '_, '_> {
    /// Loading a module runs its code, which is not read.
    pub(super) fn note_import(&mut self, module: &str) {
        let top = module.split(['.', '/']).next().unwrap_or(module);
        if !among(top, INERT_MODULES) || self.is_shadowed(top) {
            self.tracer
                .not_followed(Unfollowed::Import(module.to_owned()));
        }
    }

    /// A file beside the script takes the place of Python's own module.
    fn is_shadowed(&self, module: &str) -> bool {
        let beside = self
            .file
            .and_then(|file| file.rsplit_once('/'))
            .map_or(".", |(folder, _)| folder);
        self.language == Language::Python
            && self
                .tracer
                .is_folder(&format!("{beside}/{module}.py"))
                .is_some()
    }

    /// For a call of anything but the script's own functions. `name` is the last part of what is called.
    pub(super) fn note_call(&mut self, name: &str, arguments: &[Value]) {
        // In `map(os.remove, names)`, it is the argument that acts.
        let hands_on = among(name, "map filter forEach sorted")
            && matches!(arguments.first(), Some(Value::Name(_)));
        if hands_on || !among(name, PURE) {
            self.tracer
                .not_followed(Unfollowed::Call(wording::shorten(name, 60)));
        }
    }
}
