//! JSON over HTTP, with a deadline.

use std::sync::Arc;
use std::time::Instant;

use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::tls::{RootCerts, TlsConfig};

const LARGEST_REPLY: u64 = 64 << 20;

/// Posts `body`, or else gets. `None` means that the server has no such thing.
pub(crate) fn json<T: DeserializeOwned>(
    url: &str,
    accept: &str,
    body: Option<&Value>,
    deadline: Instant,
) -> Result<Option<T>, String> {
    let agent = agent(url, deadline);
    let reply = match body {
        Some(body) => agent
            .post(url)
            .content_type("application/json")
            .send(body.to_string()),
        None => agent.get(url).header("Accept", accept).call(),
    };
    let bytes = reply.and_then(|mut reply| {
        reply
            .body_mut()
            .with_config()
            .limit(LARGEST_REPLY)
            .read_to_vec()
    });

    match bytes {
        Ok(bytes) => serde_json::from_slice(&bytes)
            .map(Some)
            .map_err(|_| "the reply was not the expected JSON".to_owned()),
        Err(ureq::Error::StatusCode(404 | 410)) => Ok(None),
        Err(error) => Err(secrets::redact(&error.to_string())),
    }
}

fn agent(url: &str, deadline: Instant) -> ureq::Agent {
    #[allow(
        deprecated,
        reason = "the other provider runs code at every start of the program"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider);
    let is_local = model::url::is_local(&model::url::host(url));
    let proxy = if is_local {
        None
    } else {
        ureq::Proxy::try_from_env()
    };

    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .proxy(proxy)
        .timeout_global(Some(deadline.saturating_duration_since(Instant::now())));
    config.build().new_agent()
}
