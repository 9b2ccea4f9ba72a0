//! Static methods of .NET classes.

use model::{Extent, WriteMode};

use super::path;
use crate::holes::{DECODED, ENVIRONMENT, UNKNOWN, derived};
use crate::state::Tracer;

/// Plays `[System.IO.File]::Delete(...)` and its like, and prints the result. `name` is in lower case.
pub fn static_call(tracer: &mut Tracer, name: &str, arguments: &[String]) {
    let method = name.rsplit("::").next().unwrap_or_default();
    let first = path(tracer, arguments.first().map_or(UNKNOWN, String::as_str));

    match method {
        "delete" if name.contains("directory") => tracer.delete(&first, Extent::Tree),
        "delete" => tracer.delete(&first, Extent::Entry),
        "readalltext" | "readalllines" | "readallbytes" => {
            tracer.exec_words(&["cat", "--", &first])
        }
        "writealltext" | "writealllines" | "writeallbytes" => {
            let content = arguments.get(1..).unwrap_or_default().concat();
            tracer.write(&first, WriteMode::Replace, &content);
        }
        "getenvironmentvariable" => tracer.exec_words(&["printenv", &first]),
        "getenvironmentvariables" => tracer.print(ENVIRONMENT),
        "gettempfilename" => tracer.exec_words(&["mktemp"]),
        "gettemppath" => tracer.print("/tmp/\n"),
        "frombase64string" => tracer.print(&derived(&(arguments.concat() + DECODED))),
        _ if method.ends_with("getstring") || method == "tobase64string" => {
            tracer.print(&derived(&arguments.concat()))
        }
        _ => tracer.print_unknown(),
    }
}
