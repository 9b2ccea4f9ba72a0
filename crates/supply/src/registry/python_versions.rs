//! Which release an installer picks for a requirement, by PEP 440.

use pep440_rs::{Version, VersionSpecifiers};

/// The newest that the range allows. A pre-release is picked only if the range names one, or nothing else fits.
pub(crate) fn pick(versions: Vec<Version>, range: Option<&str>) -> Option<Version> {
    let range = range.unwrap_or_default();
    let allowed: Vec<Version> = match range.parse::<VersionSpecifiers>() {
        Ok(specifiers) => {
            let allowed = versions
                .into_iter()
                .filter(|version| specifiers.contains(version));
            if specifiers
                .iter()
                .any(|specifier| specifier.any_prerelease())
            {
                return allowed.max();
            }
            allowed.collect()
        }
        Err(_) => versions
            .into_iter()
            .filter(|version| poetry_allows(range, version))
            .collect(),
    };
    allowed
        .into_iter()
        .max_by_key(|version| (!version.any_prerelease(), version.clone()))
}

/// Poetry also has `^1.2`, `~1.2` and `1.*`, which mean what they do in semver. Any other text, such as
/// `latest`, allows every version.
fn poetry_allows(range: &str, version: &Version) -> bool {
    let part = |at: usize| version.release().get(at).copied().unwrap_or(0);
    let Ok(range) = semver::VersionReq::parse(range) else {
        return true;
    };
    range.matches(&semver::Version::new(part(0), part(1), part(2)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASES: [&str; 9] = [
        "0.9",
        "1.0",
        "1.4.2",
        "1.4.2.post1",
        "1.5.0",
        "1.5.0.1",
        "2.0rc1",
        "2.0",
        "3.0b1",
    ];

    fn picked(range: &str) -> Option<String> {
        let versions = RELEASES.map(|version| version.parse().unwrap()).to_vec();
        pick(versions, Some(range)).map(|version| version.to_string())
    }

    #[test]
    fn poetrys_own_ranges() {
        for (range, expected) in [
            ("^1.0", "1.5.0.1"),
            ("~1.4", "1.4.2.post1"),
            ("0.*", "0.9"),
            ("latest", "2.0"),
        ] {
            assert_eq!(picked(range).as_deref(), Some(expected), "{range}");
        }
    }

    #[test]
    #[ignore = "needs python3 with pip"]
    fn agrees_with_pip() {
        const SCRIPT: &str = "import sys\n\
            from pip._vendor.packaging.specifiers import SpecifierSet\n\
            from pip._vendor.packaging.version import Version\n\
            print(max(SpecifierSet(sys.argv[1]).filter(map(Version, sys.argv[2:])), default=''))";
        let ranges = [
            "",
            "<2",
            "!=2.0",
            "~=1.4",
            "~=1.4.0",
            "==1.4.*",
            ">=1, !=1.5.*, <2",
            ">=2.0rc1",
            "<=1.5",
            ">9",
        ];
        for range in ranges {
            let pip = std::process::Command::new("python3")
                .args(["-c", SCRIPT, range])
                .args(RELEASES)
                .output()
                .unwrap();
            assert!(pip.status.success());
            assert_eq!(
                picked(range).unwrap_or_default(),
                String::from_utf8_lossy(&pip.stdout).trim(),
                "{range}"
            );
        }
    }
}
