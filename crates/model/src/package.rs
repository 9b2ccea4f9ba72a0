//! A package as a command line or a manifest names it.

use std::path::{Path, PathBuf};

use pep508_rs::pep440_rs::Operator;
use pep508_rs::{PackageName, Pep508Url, Requirement, VersionOrUrl};

/// From here up, a character stands for a part that is only known at run time.
const FIRST_HOLE: char = '\u{40000}';
const FILE_ENDINGS: [&str; 5] = [".whl", ".tgz", ".gz", ".zip", ".txt"];

/// A family of package managers that share their names and registries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ecosystem {
    /// Also pnpm, Yarn and Bun.
    Npm,
    /// pip, uv, Poetry and the like.
    Python,
    /// Rust's crates.
    Cargo,
}

/// Something to be fetched from a registry. Every part of it is known.
#[derive(Clone, Debug, PartialEq)]
pub struct Package {
    /// Decides how the name and the range are read.
    pub ecosystem: Ecosystem,
    /// As it was written. A registry may take several spellings for one.
    pub name: String,
    /// An exact version, if one is asked for.
    pub version: Option<String>,
    /// Or else the range of versions, as the ecosystem writes it. With neither, any version may be meant.
    pub range: Option<String>,
    /// Where the package manager runs, which decides its configuration.
    pub folder: PathBuf,
    /// A registry that the command line names.
    pub registry: Option<String>,
}

/// What speaks against adding a package. Each holds its name and the reason, as in "x, which is malware".
#[derive(Clone, Debug)]
pub enum Concern {
    /// It does not exist, or is malware.
    Bad(String),
    /// It is new, vulnerable or oddly named, or is unfamiliar and could not be checked.
    Risky(String),
    /// It could not be checked, and is familiar enough to go ahead.
    Unchecked(String),
}

impl Package {
    /// Reads `name`, `name@1.2.3` or, for Python, a PEP 508 requirement.
    ///
    /// `None` for a path or an address, and for a name that is not wholly known. A version that is not wholly
    /// known is left out, since the name can be checked without it.
    pub fn parse(
        ecosystem: Ecosystem,
        spec: &str,
        folder: &Path,
        registry: Option<&str>,
    ) -> Option<Self> {
        let (name, wanted) = match ecosystem {
            Ecosystem::Python => python_requirement(spec)?,
            Ecosystem::Npm | Ecosystem::Cargo => semver_requirement(ecosystem, spec)?,
        };
        let is_file = FILE_ENDINGS.iter().any(|ending| name.ends_with(ending));
        if (is_file && !name.starts_with('@')) || !is_known(name) {
            return None;
        }

        let (version, range) = match wanted {
            Wanted::Exactly(version) if is_known(&version) => (Some(version), None),
            Wanted::Within(range) if is_known(&range) && !range.is_empty() => (None, Some(range)),
            _ => (None, None),
        };
        Some(Self {
            ecosystem,
            name: name.to_owned(),
            version,
            range,
            folder: folder.to_path_buf(),
            registry: registry.map(str::to_owned),
        })
    }
}

/// Which versions of a package will do.
enum Wanted {
    Any,
    Exactly(String),
    Within(String),
}

fn is_known(text: &str) -> bool {
    text.chars().all(|c| c < FIRST_HOLE)
}

/// Whether this is one version, and not a range such as `^1.2`, `1.x` or `1.*`.
fn is_exact(version: &str) -> bool {
    let release = version.split('-').next().unwrap_or(version);
    release.starts_with(|c: char| c.is_ascii_digit()) && !release.contains(['x', '*', ','])
}

/// The name, and all that follows it. An npm scope's `@` is part of the name.
fn split_name(spec: &str) -> (&str, &str) {
    let mut characters = spec.char_indices().skip(1);
    let end = characters.find(|(_, c)| "@=<>~![(; \t".contains(*c));
    spec.split_at(end.map_or(spec.len(), |(at, _)| at))
}

fn semver_requirement(ecosystem: Ecosystem, spec: &str) -> Option<(&str, Wanted)> {
    let spec = spec.split_once("@npm:").map_or(spec, |(_, real)| real);
    let (name, rest) = split_name(spec);
    let is_scoped =
        ecosystem == Ecosystem::Npm && name.starts_with('@') && name.matches('/').count() == 1;
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric()) && !name.contains('/');
    if spec.contains(':') || !(is_scoped || is_plain) {
        return None;
    }

    let range = rest.trim_start_matches('@').trim();
    let version = range.trim_start_matches('=');
    let wanted = if is_exact(version) && version.matches('.').count() >= 2 && !version.contains(' ')
    {
        Wanted::Exactly(version.to_owned())
    } else if range.starts_with('-') {
        // It would be taken for an option when the registry is asked.
        Wanted::Any
    } else {
        Wanted::Within(range.to_owned())
    };
    Some((name, wanted))
}

fn python_requirement(spec: &str) -> Option<(&str, Wanted)> {
    // A package is checked whether or not its marker holds here. Options such as `--hash` are pip's own.
    let spec = spec.split(';').next()?.split(" -").next()?;
    let (name, rest) = split_name(spec.trim_end_matches('\\').trim());
    // Names and extras are settled first, because the parser panics on one that ends in `-`, `_` or `.`.
    name.parse::<PackageName>().ok()?;
    let rest = match rest.trim_start().strip_prefix('[') {
        Some(extras) => extras.split_once(']').map_or("", |(_, rest)| rest),
        None => rest,
    };

    if rest.trim_start().starts_with('[') {
        return Some((name, Wanted::Any));
    }

    let wanted = match format!("{name} {rest}").parse::<Requirement<AfterAt>>() {
        Ok(requirement) => match requirement.version_or_url {
            Some(VersionOrUrl::VersionSpecifier(specifiers)) => match &specifiers[..] {
                [only] if matches!(only.operator(), Operator::Equal | Operator::ExactEqual) => {
                    Wanted::Exactly(only.version().to_string())
                }
                _ => Wanted::Within(specifiers.to_string()),
            },
            Some(VersionOrUrl::Url(AfterAt(text))) => after_at(&text)?,
            None => Wanted::Any,
        },
        // A tool may take more than PEP 508 does, so the name is checked all the same.
        Err(_) => match rest.trim_start().strip_prefix('@') {
            Some(text) => after_at(text.trim())?,
            None => Wanted::Any,
        },
    };
    Some((name, wanted))
}

/// Reads the `1.2`, `^1.2` or `latest` that uvx and Poetry take after `@`. `None` for a path or an address.
fn after_at(text: &str) -> Option<Wanted> {
    if text.contains([':', '/']) || text.starts_with('.') {
        return None;
    }

    let version = text.trim_start_matches('=');
    Some(if is_exact(version) && !version.contains(' ') {
        Wanted::Exactly(version.to_owned())
    } else {
        Wanted::Within(text.to_owned())
    })
}

/// What PEP 508 takes for an address, as written. The library's own type would expand environment variables.
#[derive(Debug)]
struct AfterAt(String);

impl Pep508Url for AfterAt {
    type Err = std::convert::Infallible;

    fn parse_url(text: &str, _: Option<&Path>) -> Result<Self, Self::Err> {
        Ok(Self(text.to_owned()))
    }
}

impl std::fmt::Display for AfterAt {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each with its name, exact version and range. An empty one is no registry's.
    const PEP_508: [(&str, &str); 13] = [
        ("Odd_Name", "Odd_Name||"),
        ("a == 1.0", "a|1.0|"),
        ("a\t==1.0", "a|1.0|"),
        ("a(==1.0)", "a|1.0|"),
        ("a===1.0", "a|1.0|"),
        ("a==v1.0RC1", "a|1.0rc1|"),
        ("a[x, y] (>=1, <2)", "a||>=1, <2"),
        ("a==1.*", "a||==1.*"),
        ("a==1 ; platform_version != 'x:[1]'", "a|1|"),
        ("a @ https://example.com/a.zip", ""),
        ("a @ ./a", ""),
        ("a- ==1", ""),
        ("./a", ""),
    ];

    fn read(ecosystem: Ecosystem, spec: &str) -> String {
        let Some(package) = Package::parse(ecosystem, spec, Path::new("/"), None) else {
            return String::new();
        };
        [Some(package.name), package.version, package.range]
            .map(Option::unwrap_or_default)
            .join("|")
    }

    #[test]
    fn python_requirements() {
        let others = [
            ("a@1.2", "a|1.2|"),
            ("a[x]@^1.2", "a||^1.2"),
            ("a@>=1, <2", "a||>=1, <2"),
            ("a@latest", "a||latest"),
            ("a@", "a||"),
            ("a==1 \\", "a|1|"),
            ("a==1 --hash=sha256:00", "a|1|"),
            ("a[x-]==1", "a|1|"),
            ("a-1-py3-none-any.whl", ""),
            ("git+https://example.com/a", ""),
            ("a==\u{40000}", "a||"),
            ("a==1.\u{40000}", "a||"),
            ("a@1.\u{40000}", "a||"),
            ("a[\u{40000}]==1", "a|1|"),
            ("a\u{40000}==1", ""),
        ];
        for (spec, expected) in PEP_508.into_iter().chain(others) {
            assert_eq!(read(Ecosystem::Python, spec), expected, "{spec}");
        }
    }

    #[test]
    fn npm_requirements() {
        for (spec, expected) in [
            ("@s/a@1.2.3", "@s/a|1.2.3|"),
            ("a@=1.2.3", "a|1.2.3|"),
            ("a@1.2", "a||1.2"),
            ("a@1.0.0 || 2.0.0", "a||1.0.0 || 2.0.0"),
            ("b@npm:a@^1", "a||^1"),
            ("a@1.2.\u{40000}", "a||"),
            ("a@workspace:*", ""),
            ("user/repo", ""),
        ] {
            assert_eq!(read(Ecosystem::Npm, spec), expected, "{spec}");
        }
    }

    #[test]
    fn text_after_extras_is_no_part_of_the_name() {
        for spec in ["a[]b-é", "a[b][c-]"] {
            assert!(
                matches!(python_requirement(spec), Some(("a", Wanted::Any))),
                "{spec}"
            );
        }
    }

    #[test]
    #[ignore = "needs python3 with pip"]
    fn agrees_with_pip() {
        const SCRIPT: &str = "
import sys
from pip._vendor.packaging.requirements import InvalidRequirement, Requirement
from pip._vendor.packaging.specifiers import SpecifierSet
from pip._vendor.packaging.version import Version
try:
    found = Requirement(sys.argv[1])
except InvalidRequirement:
    found = None
if not sys.argv[2]:
    assert found is None or found.url
    sys.exit()
name, version, within = sys.argv[2].split('|')
assert found.name == name and not found.url
if version:
    [only] = found.specifier
    assert only.operator in ('==', '===') and Version(only.version) == Version(version)
else:
    assert found.specifier == SpecifierSet(within)
";
        for (spec, expected) in PEP_508 {
            let pip = std::process::Command::new("python3")
                .args(["-c", SCRIPT, spec, expected])
                .status();
            assert!(pip.unwrap().success(), "{spec}");
        }
    }
}
