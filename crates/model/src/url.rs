//! Hosts in addresses as people type them, with or without a scheme.

use std::net::IpAddr;

/// The host in lower case, without user, port or brackets. Empty if the address has none.
pub fn host(address: &str) -> String {
    let address = address.trim();
    let rest = match address.split_once("://") {
        Some((scheme, rest)) if !scheme.contains(['/', '?']) => rest,
        _ => address,
    };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();

    // Clients disagree on what a backslash means here, so such an address counts as no known host.
    let host = if authority.contains('\\') {
        authority
    } else {
        authority.rsplit('@').next().unwrap_or_default()
    };

    let host = match host.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next(),
        None if host.parse::<IpAddr>().is_ok() || host.contains('\\') => Some(host),
        None => host.split(':').next(),
    };
    host.unwrap_or_default()
        .trim_end_matches('.')
        .to_lowercase()
}

/// Whether a host is this machine. An empty one is, as in a database address that names none.
pub fn is_local(host: &str) -> bool {
    let is_loopback =
        |address: IpAddr| address.to_canonical().is_loopback() || address.is_unspecified();
    matches!(host, "" | "localhost" | "host.docker.internal" | "0")
        || (host.ends_with(".localhost") && !host.contains('\\'))
        || host.parse().is_ok_and(is_loopback)
}
