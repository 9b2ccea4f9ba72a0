//! Library calls that read, write, move or delete files.

use model::{Extent, WriteMode};

use super::Walker;
use super::calls::Call;
use super::value::Value;
use crate::holes::UNKNOWN;
use crate::state::sqlite_file;

/// Whether opening a file in this mode throws its content away. With `x`, opening it fails instead.
fn empties(mode: &str) -> bool {
    mode.contains('w') && !mode.contains('x')
}

impl<'a> Walker<'a, '_, '_> {
    pub(super) fn read(&mut self, path: &str) -> Value {
        self.read_files.push(path.to_owned());
        Value::Text(self.tracer.read(if path == "0" { "-" } else { path }))
    }

    pub(super) fn write(&mut self, path: &str, replaces: bool, content: &str) {
        let is_edit = !replaces
            || self
                .read_files
                .iter()
                .rev()
                .take(64)
                .any(|read| self.tracer.absolute(read) == self.tracer.absolute(path));
        self.tracer.write(
            path,
            if is_edit {
                WriteMode::Modify
            } else {
                WriteMode::Replace
            },
            content,
        );
    }

    pub(super) fn open(&mut self, path: String, mode: Option<String>) -> Value {
        let mut modes = mode.map_or_else(Vec::new, |mode| self.tracer.candidates(&mode));
        modes.retain(|mode| mode.contains(['w', 'a', 'x', '+']));
        if modes.is_empty() {
            self.read_files.push(path.clone());
        } else {
            self.write(&path, modes.iter().any(|mode| empties(mode)), "");
        }
        Value::File(path)
    }

    /// A file that is missing now may be made before the test runs.
    pub(super) fn exists(&self, path: &str) -> Value {
        if self.tracer.is_folder(path).is_some() && !path.is_empty() {
            Value::Certain(true)
        } else {
            Value::Unknown
        }
    }

    /// The paths that a wildcard matches, as a list of one item that stands for each of them.
    pub(super) fn matching(&mut self, pattern: &str) -> Value {
        let found = if crate::holes::is_known(pattern) {
            self.tracer.glob(pattern)
        } else {
            vec![pattern.replace('*', UNKNOWN)]
        };
        Value::List(vec![Value::Text(self.tracer.one_of(found))])
    }

    pub(super) fn file_call(&mut self, name: &str, call: &Call) -> Option<Value> {
        let (first, second) = (call.text(0), call.text(1));
        match name {
            "open" | "io.open" | "codecs.open" | "fs.open" => {
                return Some(
                    self.open(
                        first,
                        call.option("mode")
                            .or(call.arguments.get(1).map(Value::text)),
                    ),
                );
            }
            "os.path.exists" | "fs.exists" | "fs.pathExists" => return Some(self.exists(&first)),
            "fs.createWriteStream" => {
                return Some(self.open(first, call.option("flags").or(Some("w".to_owned()))));
            }
            "Bun.file" | "fs.createReadStream" => return Some(self.read(&first)),
            "fs.readFile" | "fs.readJson" | "Deno.readTextFile" => return Some(self.read(&first)),
            "glob.glob" | "glob.iglob" | "glob" | "glob.sync" | "fs.glob" | "fast-glob"
            | "fast-glob.sync" => return Some(self.matching(&first)),
            "os.listdir" | "fs.readdir" if crate::holes::is_known(&first) => {
                let names = self.tracer.list(&first);
                return Some(Value::List(vec![Value::Text(self.tracer.one_of(names))]));
            }
            "shutil.rmtree" | "fs.remove" | "fs.emptyDir" | "rimraf" | "rimraf.sync"
            | "rimraf.rimraf" | "del" | "del.delete" | "del.deleteAsync" => {
                let targets = if let Some(Value::List(items)) = call.arguments.first() {
                    items.iter().map(Value::text).collect()
                } else {
                    vec![first]
                };
                let targets: Vec<String> = targets
                    .iter()
                    .flat_map(|target| self.tracer.glob_or_literal(target))
                    .collect();
                targets
                    .iter()
                    .for_each(|target| self.tracer.delete(target, Extent::Tree));
            }
            "os.remove" | "os.unlink" | "fs.unlink" => self.tracer.delete(&first, Extent::Entry),
            "fs.rm" | "fs.rmdir" | "Deno.remove" => {
                let extent = if call.is_set("recursive") {
                    Extent::Tree
                } else {
                    Extent::Entry
                };
                self.tracer.delete(&first, extent)
            }
            "fs.writeFile" | "fs.outputFile" | "fs.writeJson" | "Bun.write"
            | "Deno.writeTextFile" => self.write(
                &first,
                call.option("flag").is_none_or(|flag| empties(&flag)),
                &second,
            ),
            "fs.appendFile" => self.write(&first, false, &second),
            "os.truncate" | "fs.truncate" => self.tracer.write(&first, WriteMode::Replace, ""),
            "os.rename" | "os.replace" | "shutil.move" | "fs.rename" | "fs.move" => {
                self.tracer.exec_words(&["mv", "--", &first, &second])
            }
            "shutil.copy" | "shutil.copy2" | "shutil.copyfile" | "fs.copyFile" => {
                self.tracer.exec_words(&["cp", "--", &first, &second])
            }
            "shutil.copytree" | "fs.cp" | "fs.copy" => self.tracer.copy(&first, &second, true),
            "os.makedirs" | "os.mkdir" | "fs.mkdir" => self.tracer.make_folder(&first),
            "os.chdir" | "process.chdir" => {
                self.tracer.change_folder(&self.tracer.absolute(&first))
            }
            "sqlite3.connect"
            | "duckdb.connect"
            | "better-sqlite3"
            | "sqlite3.Database"
            | "sqlite.Database"
            | "bun:sqlite.Database" => {
                self.database = Some(sqlite_file(self.tracer, &first));
            }
            _ => return None,
        }
        Some(Value::Unknown)
    }
}
