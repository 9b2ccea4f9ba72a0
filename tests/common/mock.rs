//! An HTTP server on loopback.

use std::sync::{Arc, Mutex};

use serde_json::Value;

pub struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Mock {
    /// `reply` takes the path and the body, and gives a status and a body.
    pub fn start(reply: impl Fn(&str, &Value) -> (u16, Value) + Send + Sync + 'static) -> Self {
        let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let mock = Self {
            url: format!("http://{}", server.server_addr()),
            requests: Arc::default(),
        };
        let (requests, reply) = (Arc::clone(&mock.requests), Arc::new(reply));
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let body = request
                    .body_length()
                    .map(|_| std::io::read_to_string(request.as_reader()).unwrap())
                    .unwrap_or_default();
                requests
                    .lock()
                    .unwrap()
                    .push(format!("{} {body}", request.url()));
                let reply = Arc::clone(&reply);
                std::thread::spawn(move || {
                    let (status, value) = reply(
                        request.url(),
                        &serde_json::from_str(&body).unwrap_or_default(),
                    );
                    let text = value
                        .as_str()
                        .map_or_else(|| value.to_string(), str::to_owned);
                    _ = request
                        .respond(tiny_http::Response::from_string(text).with_status_code(status));
                });
            }
        });
        mock
    }

    /// Each request so far, one to a line.
    pub fn requests(&self) -> String {
        self.requests.lock().unwrap().join("\n")
    }
}
