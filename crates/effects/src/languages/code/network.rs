//! Library calls that make requests or connect to a database.

use model::{Effect, Requester, url};

use super::Walker;
use super::calls::Call;
use super::value::Value;
use crate::args::among;
use crate::holes::{self, DOWNLOADED};
use crate::state::sqlite_file;

const REQUESTS: &str = "requests httpx axios got ky fetch node-fetch urllib.request https http";

impl<'a> Walker<'a, '_, '_> {
    pub(super) fn network_call(&mut self, name: &str, call: &Call) -> Option<Value> {
        let (module, function) = name
            .rsplit_once('.')
            .filter(|_| !among(name, REQUESTS))
            .unwrap_or((name, "get"));
        if !among(module, REQUESTS)
            && among(
                function,
                "connect create_engine MongoClient Pool Client createPool createConnection createClient Redis from_url Sequelize",
            )
            || among(name, "postgres ioredis")
        {
            let address = ["connectionString", "host", "url"]
                .iter()
                .find_map(|key| call.option(key))
                .or(call
                    .arguments
                    .first()
                    .filter(|first| matches!(first, Value::Text(_)))
                    .map(Value::text));
            if let Some(address) = address
                .filter(|address| crate::holes::is_known(address) && !address.starts_with("http"))
            {
                self.database = Some(match address.strip_prefix("sqlite:///") {
                    Some(file) => sqlite_file(self.tracer, file),
                    None => self
                        .tracer
                        .database_at(Some(address.as_str()).filter(|address| {
                            !address.contains('=')
                                || address.contains("host=")
                                || address.contains("://")
                        })),
                });
            }
            return None;
        }
        // A client or session takes the same calls as its library.
        if among(module, REQUESTS) && among(function, "Client AsyncClient Session create") {
            return Some(Value::Name(format!(
                "{module} {}",
                call.option("base_url")
                    .or(call.option("baseURL"))
                    .unwrap_or_default()
                    .replace('.', " ")
            )));
        }
        let (module, base) = module
            .split_once(' ')
            .map_or((module, String::new()), |(module, base)| {
                (module, base.replace(' ', "."))
            });
        let (method, target) = match function {
            _ if !among(module, REQUESTS) => return None,
            "request" if among(module, "requests httpx") => (call.text(0), call.text(1)),
            _ if among(
                function,
                "get post put patch delete head urlopen urlretrieve",
            ) =>
            {
                (function.to_owned(), call.text(0))
            }
            _ => return None,
        };
        let target = call.option("url").unwrap_or(target);
        let mut sent = call.texts().concat() + &call.options.text();
        if let Value::Object(options) = &call.options {
            let values = options.iter().flat_map(|(_, value)| {
                if let Value::Object(inner) = value {
                    inner.iter().map(|(_, value)| value).collect()
                } else {
                    vec![value]
                }
            });
            for value in values {
                if let Value::File(path) = value {
                    sent += &self.read(path).text();
                }
            }
        }
        let address = if target.contains("://") {
            target
        } else {
            base + &target
        };
        let method = call.option("method").unwrap_or(method);
        // Code on the command line is the model's, and so is the choice to run a program that deletes.
        if self.file.is_none()
            || method.eq_ignore_ascii_case("delete") && crate::holes::is_known(&url::host(&address))
        {
            return Some(Value::Text((self.tracer.programs.request)(
                self.tracer,
                &method,
                &address,
                &sent,
            )));
        }
        let host = url::host(&address);
        self.tracer.send(&sent, &host);
        self.tracer.emit(Effect::Fetch {
            host: holes::text(&host),
            by: Requester::Program,
        });
        Some(Value::Text(DOWNLOADED.to_owned()))
    }
}
