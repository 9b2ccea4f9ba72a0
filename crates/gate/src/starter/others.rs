//! The starter gate's checks for the kinds of project that take a few lines each.

use super::{Check, Folder, Proves, quoted};

const DOTNET_PROJECTS: &str = "**/*.csproj **/*.fsproj **/*.vbproj";

pub(super) fn dotnet(folder: &Folder) -> Option<Check> {
    let is_test = |project: &&str| {
        let content = folder.read(project).to_lowercase();
        ["microsoft.net.test.sdk", "mstest", "xunit", "nunit"]
            .iter()
            .any(|name| content.contains(name))
    };
    let projects = folder.matching(DOTNET_PROJECTS);
    if projects.is_empty() {
        return None;
    }
    let has_tests = projects.iter().any(is_test);

    // Named outright, since dotnet refuses to choose when a folder holds more than one.
    let solutions = folder.matching("*.sln *.slnx");
    let command = |target: &&str| {
        let verb = if is_test(target) || (has_tests && !solutions.is_empty()) {
            "test"
        } else {
            "build"
        };
        format!("dotnet {verb} {}", quoted(&format!("./{target}")))
    };
    let commands: Vec<String> = solutions
        .get(..1)
        .unwrap_or(&projects)
        .iter()
        .map(command)
        .collect();

    let proves = if has_tests {
        Proves::Tests
    } else {
        Proves::Build
    };
    Some(Check::new(proves, commands.join(" && ")).leaving("bin/ obj/ TestResults/"))
}

pub(super) fn rust(folder: &Folder) -> Option<Check> {
    folder
        .has("Cargo.toml")
        .then(|| Check::new(Proves::Tests, "cargo test").leaving("target/ Cargo.lock"))
}

pub(super) fn go(folder: &Folder) -> Option<Check> {
    folder
        .has("go.mod")
        .then(|| Check::new(Proves::Tests, "go test ./..."))
}

pub(super) fn ruby(folder: &Folder) -> Option<Check> {
    let has_tests = folder.holds("test/**/*.rb");
    let check =
        if folder.mentions("Gemfile *.gemspec", "rspec") && folder.holds("spec/**/*_spec.rb") {
            Check::new(Proves::Tests, "bundle exec rspec")
        } else if has_tests && folder.has("bin/rails") {
            Check::new(Proves::Tests, "bundle exec rails test")
        } else if has_tests && folder.has("Gemfile") && folder.mentions("Rakefile", "TestTask") {
            Check::new(Proves::Tests, "bundle exec rake test")
        } else if folder.mentions("Gemfile", "jekyll") {
            Check::new(Proves::Build, "bundle exec jekyll build")
        } else {
            return None;
        };
    Some(
        check
            .after("bundle install")
            .leaving("_site/ .jekyll-cache/ coverage/"),
    )
}

pub(super) fn php(folder: &Folder) -> Option<Check> {
    let manifest = folder.json("composer.json");
    let requires = |package: &str| {
        manifest["require-dev"][package].is_string() && folder.holds("phpunit.xml*")
    };
    let command = if !manifest["scripts"]["test"].is_null() {
        "composer test"
    } else if requires("pestphp/pest") {
        "vendor/bin/pest"
    } else if requires("phpunit/phpunit") {
        "vendor/bin/phpunit"
    } else {
        return None;
    };
    Some(
        Check::new(Proves::Tests, command)
            .after("composer install")
            .leaving("vendor/ .phpunit*.cache"),
    )
}

pub(super) fn java(folder: &Folder) -> Option<Check> {
    // An app's `android` folder is built by the framework around it.
    if folder.name() == "android" && !folder.has(".git") {
        return None;
    }

    let builds = [
        ("gradlew", "sh gradlew test"),
        ("mvnw", "sh mvnw test"),
        ("pom.xml", "mvn test"),
        ("build.gradle build.gradle.kts", "gradle test"),
    ];
    let (_, command) = builds.into_iter().find(|(files, _)| folder.has(files))?;
    Some(Check::new(Proves::Tests, command).leaving("build/ target/ .gradle/"))
}

pub(super) fn deno(folder: &Folder) -> Option<Check> {
    let has_task = !folder.json("deno.json")["tasks"]["test"].is_null();
    let command = if has_task {
        "deno task test"
    } else if folder.has("deno.json deno.jsonc") && folder.mentions("**/*test.*", "Deno.test") {
        "deno test"
    } else {
        return None;
    };
    Some(Check::new(Proves::Tests, command).after("npm install --global deno"))
}

pub(super) fn dart(folder: &Folder) -> Option<Check> {
    let program = if folder.mentions("pubspec.yaml", "sdk: flutter") {
        "flutter"
    } else {
        "dart"
    };
    let has_tests = folder.has("pubspec.yaml") && folder.holds("test/**/*_test.dart");
    has_tests
        .then(|| Check::new(Proves::Tests, format!("{program} test")).leaving(".dart_tool/ build/"))
}

/// For a project whose tests none of the others found.
pub(super) fn make(folder: &Folder) -> Option<Check> {
    let makefile = folder.read("Makefile");
    let is_defined = |target: &&str| {
        makefile
            .lines()
            .any(|line| line.split(':').next() == Some(target) && line.contains(':'))
    };
    match ["test", "check", "build", "all"]
        .into_iter()
        .find(is_defined)?
    {
        target @ ("test" | "check") => Some(Check::new(Proves::Tests, format!("make {target}"))),
        target => Some(Check::new(Proves::Build, format!("make {target}"))),
    }
}
