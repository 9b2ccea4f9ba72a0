//! JSON over HTTP, with a deadline.

use std::sync::Arc;
use std::time::Instant;

use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::tls::{RootCerts, TlsConfig};

const LARGEST_REPLY: u64 = 64 << 20;

/// Posts `body`, or else gets. `None` means that the server has no such thing.
pub fn json<T: DeserializeOwned>(
    url: &str,
    accept: &str,
    body: Option<&Value>,
    deadline: Instant,
) -> Result<Option<T>, String> {
    #[allow(
        deprecated,
        reason = "the other provider runs code at every start of the program"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider);

    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .proxy(
            ureq::Proxy::try_from_env().filter(|_| !model::url::is_local(&model::url::host(url))),
        )
        .timeout_global(Some(deadline.saturating_duration_since(Instant::now())));
    let agent = config.build().new_agent();
    let reply = match body {
        Some(body) => agent
            .post(url)
            .content_type("application/json")
            .send(body.to_string()),
        None => agent.get(url).header("Accept", accept).call(),
    };
    match reply.and_then(|mut reply| {
        reply
            .body_mut()
            .with_config()
            .limit(LARGEST_REPLY)
            .read_to_vec()
    }) {
        Ok(bytes) => serde_json::from_slice(&bytes)
            .map(Some)
            .map_err(|_| "the reply was not the expected JSON".to_owned()),
        Err(ureq::Error::StatusCode(404 | 410)) => Ok(None),
        Err(error) => Err(secrets::redact(&error.to_string())),
    }
}
