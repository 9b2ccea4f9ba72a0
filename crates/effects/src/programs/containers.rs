//! Commands that run inside containers and pods. Their other subcommands are rows in the tables.

use std::path::PathBuf;

use model::{Effect, url};

use super::tables;
use crate::args::{Args, among};
use crate::holes::{UNKNOWN, is_known, shown};
use crate::state::{Player, Site, Tracer};

const DOCKER_GLOBAL: &str = "-H -c -f -p -l --host --context --file --project-name --profile --env-file --project-directory --config";
const DOCKER_RUN: &str = "-e -u -w -v -p -l -m -h --env --env-file --user --workdir --volume --mount --publish --name --network --net \
    --platform --entrypoint --label --memory --cpus --hostname --add-host --restart --gpus --index --pull --device --cap-add --link --shm-size \
    --volumes-from";
const KUBECTL_VALUED: &str = "-n -c -o -l -f --namespace --container --context --kubeconfig --output --selector --filename --template";

pub fn docker(tracer: &mut Tracer, name: &str, words: &[String]) {
    let (global, mut rest) = Args::leading(words, DOCKER_GLOBAL);
    let mut is_compose = name.ends_with("compose");
    let mut group_options = None;
    if let Some(group) = rest
        .first()
        .filter(|first| among(first, "compose container"))
    {
        is_compose |= group == "compose";
        let (options, after) = Args::leading(&rest[1..], DOCKER_GLOBAL);
        (group_options, rest) = (Some(options), after);
    }
    let Some((subcommand, rest)) = rest.split_first() else {
        return;
    };
    if is_compose && among(subcommand, "config convert") {
        return super::tasks::compose::config(
            tracer,
            group_options.as_ref().unwrap_or(&global),
            rest,
        );
    }
    if subcommand == "rm" && !rest.iter().all(|word| is_known(word)) {
        return tracer.emit(Effect::RemoveContainers);
    }
    if !among(subcommand, "exec run") {
        let words = [
            &["compose".to_owned()][..usize::from(name.ends_with("compose"))],
            words,
        ]
        .concat();
        return tables::run(tracer, "docker", &words);
    }
    let (options, rest) = Args::leading(rest, DOCKER_RUN);
    let Some((container, command)) = rest.split_first() else {
        return;
    };
    let mut mounts = Vec::new();
    let mut has_volume = is_compose || subcommand == "exec" || options.has("--volumes-from");
    for (outer, inner) in volumes(&options) {
        has_volume |= !outer.starts_with(['/', '.']);
        if let Some(outer) = tracer
            .locate(outer)
            .filter(|_| outer.starts_with(['/', '.']) && !inner.is_empty())
        {
            mounts.push((PathBuf::from(inner), outer));
        }
    }
    let inherited = tracer
        .setting("DOCKER_HOST")
        .or_else(|| tracer.setting("DOCKER_CONTEXT"));
    let site = match global
        .value("-H -c --host --context")
        .or(inherited.as_deref())
        .filter(|host| {
            !host.starts_with("unix") && !among(host, "default desktop-linux colima orbstack")
        })
        .filter(|host| !url::is_local(&url::host(host)))
    {
        Some(host) => Site::Remote(shown(host)),
        None => Site::Container {
            name: format!("the container {}", shown(container)),
            throwaway: !has_volume,
            mounts,
        },
    };
    let command: Vec<String> = options
        .value("--entrypoint")
        .map(str::to_owned)
        .into_iter()
        .chain(command.iter().cloned())
        .collect();
    let input = tracer.input();
    let input = tracer.filled_in(&input);
    tracer.at_site(site, |tracer| {
        options
            .values("-e --env")
            .iter()
            .filter_map(|pair| pair.split_once('='))
            .for_each(|(name, value)| tracer.variables.set_exported(name, value));
        tracer.with_input(Some(&input), |tracer| {
            tracer.in_folder(options.value("-w --workdir"), |tracer| {
                tracer.exec(&command)
            })
        });
    });
}

/// Each folder or named volume that is mounted, and its path inside.
fn volumes<'a>(options: &Args<'a>) -> Vec<(&'a str, &'a str)> {
    let short = options.values("-v --volume").into_iter().map(|volume| {
        let mut parts = volume.split(':');
        (
            parts.next().unwrap_or_default(),
            parts.next().unwrap_or_default(),
        )
    });
    let long = options.values("--mount").into_iter().filter_map(|mount| {
        let field = |keys: &str| {
            mount
                .split(',')
                .filter_map(|pair| pair.split_once('='))
                .find(|(key, _)| among(key, keys))
        };
        Some((field("source src")?.1, field("target destination dst")?.1))
    });
    short.chain(long).collect()
}

pub fn kubectl(tracer: &mut Tracer, _: &str, words: &[String]) {
    let args = Args::parse(words, KUBECTL_VALUED);
    let shows_data = args.value("-o --output --template").is_some_and(|format| {
        !among(format, "name wide")
            && (format.contains("data}") || format.contains(".data") || !format.contains('='))
    });
    match (args.operand(0), args.separator) {
        ("exec", Some(separator)) => {
            let pod = format!(
                "the pod {}",
                shown(args.operands.get(1).unwrap_or(&UNKNOWN))
            );
            tracer.at_site(Site::Remote(pod), |tracer| {
                tracer.exec_words(args.operands_from(separator))
            });
        }
        ("get", _)
            if shows_data
                && args
                    .operand(1)
                    .split([',', '/'])
                    .any(|kind| among(kind, "secret secrets")) =>
        {
            tracer.print_credential("a Kubernetes secret")
        }
        _ => tables::run(tracer, "kubectl", words),
    }
}
