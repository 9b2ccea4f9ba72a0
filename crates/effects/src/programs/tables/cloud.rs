//! Cloud providers, hosting services and containers.

use super::Does::*;
use super::{Does, Tool, service, tool};

const INFRASTRUCTURE: Does = Destroy("tears down cloud infrastructure, with the data in it");
const VOLUMES: Does = Destroy("deletes Docker volumes, where databases keep their data");
const MIRROR: Does = Destroy("deletes the stored files that are not in the source");
const ROLLS_BACK: Does = Destroy("replaces a hosted database's current data");
const SECRET: Does = Reveal("a stored secret");
const TOKEN: Does = Reveal("a login token");
const SETTINGS: Does = Reveal("the app's settings, which hold its keys");

pub const TOOLS: &[Tool] = &[
    tool(
        "terraform tofu terragrunt terraspace cdktf",
        &[
            ("... plan +-destroy|--destroy +-out|--out", PlanDestruction),
            ("... plan|show|validate|fmt|init", Nothing),
            ("... destroy", INFRASTRUCTURE),
            (
                "... apply +-destroy|--destroy|-replace|--replace",
                INFRASTRUCTURE,
            ),
            (
                "state rm|push",
                Destroy("makes Terraform forget resources that it manages"),
            ),
            ("workspace delete", Destroy("deletes a Terraform workspace")),
            (
                "taint|force-unlock",
                Destroy("overrides Terraform's record of a resource or lock"),
            ),
            (
                "state pull",
                Reveal("Terraform's state, which holds passwords"),
            ),
            (
                "output *password*|*secret*|*token*|*_key +-raw|-json",
                SECRET,
            ),
            ("... apply|deploy", Deploy),
        ],
    ),
    service(
        "pulumi",
        "Pulumi",
        &[
            ("destroy|down", INFRASTRUCTURE),
            ("+--show-secrets", SECRET),
            ("config rm", Nothing),
            ("plugin|preview", Nothing),
            ("up", Deploy),
        ],
    ),
    service(
        "cdk aws-cdk sam serverless sls sst amplify copilot eb eksctl kops azd arc",
        "your cloud account",
        &[
            ("down", INFRASTRUCTURE),
            ("context|plugin", Nothing),
            ("secret|secrets list|get", SECRET),
            ("deploy|publish|up", Deploy),
        ],
    ),
    service(
        "aws",
        "AWS",
        &[
            ("s3 rb", Remove),
            ("s3 sync +--delete", MIRROR),
            ("s3 cp|sync|mv", Upload),
            (
                "secretsmanager get-secret-value|batch-get-secret-value",
                SECRET,
            ),
            ("ssm get-parameter* +--with-decryption", SECRET),
            ("configure export-credentials", TOKEN),
            ("configure get *secret*|*token*", TOKEN),
            (
                "sts get-session-token|assume-role*|get-federation-token",
                TOKEN,
            ),
            (
                "ecr*|codeartifact get-login-password|get-authorization-token",
                TOKEN,
            ),
            ("rds|eks generate-db-auth-token|get-token", TOKEN),
            (
                "iam create-access-key|update-access-key|update-login-profile|change-password",
                Rotate,
            ),
            ("secretsmanager put-secret-value|update-secret", Rotate),
            ("rds modify-db-* +--master-user-password", Rotate),
            ("kms schedule-key-deletion|disable-key", Remove),
            ("logs delete-*", Remove),
            ("ec2 release-address", Remove),
            ("organizations close-account", Remove),
            ("rds-data|redshift-data execute-statement", HostedSql),
        ],
    ),
    service(
        "gcloud",
        "Google Cloud",
        &[
            ("config|components|emulators", Nothing),
            ("... secrets versions access", SECRET),
            ("auth ... print-*-token", TOKEN),
            ("... api-keys get-key-string", SECRET),
            ("... keys create", Rotate),
            ("... set-password|reset-windows-password", Rotate),
            ("... backups restore", ROLLS_BACK),
            ("... bulk-delete", Remove),
            (
                "storage rsync +--delete-unmatched-destination-objects",
                MIRROR,
            ),
            ("storage cp|rsync", Upload),
            ("... compute ssh", RemoteShell),
            ("app|run|functions deploy", Deploy),
        ],
    ),
    service(
        "gsutil s3cmd mc b2 azcopy",
        "cloud storage",
        &[
            ("rb", Remove),
            ("rsync +-n", Nothing),
            ("rsync|sync|mirror +-d|--delete*|--remove", MIRROR),
            ("cp|rsync|put|sync", Upload),
        ],
    ),
    service(
        "rclone",
        "cloud storage",
        &[
            ("config show|dump", TOKEN),
            ("sync|deletefile|cleanup", MIRROR),
            ("copy|copyto|move", Upload),
        ],
    ),
    service(
        "bq",
        "BigQuery",
        &[
            ("query +--dry_run", Nothing),
            ("query", HostedSql),
            ("load +--replace", ROLLS_BACK),
        ],
    ),
    service(
        "az",
        "Azure",
        &[
            ("config|extension|cache", Nothing),
            ("keyvault secret show|download", SECRET),
            ("account get-access-token", TOKEN),
            (
                "... keys|credential|appsettings|connection-string list|show",
                SECRET,
            ),
            (
                "... show-connection-string|list-keys|list-publishing-*",
                SECRET,
            ),
            ("... keys|credential renew|reset", Rotate),
            ("deployment ... create +--mode=Complete", INFRASTRUCTURE),
        ],
    ),
    service(
        "kubectl",
        "Kubernetes",
        &[
            ("config view +--raw|--flatten", TOKEN),
            ("create token", TOKEN),
            (
                "config|logs|top|rollout|label|annotate|port-forward|auth|diff|run",
                Nothing,
            ),
            ("drain", Destroy("evicts everything that runs on a node")),
            ("replace +--force", Remove),
            ("apply +--prune", Remove),
        ],
    ),
    service(
        "helm helmfile argocd flux velero nomad consul etcdctl skaffold",
        "the cluster",
        &[
            ("repo|plugin|template|lint|dependency|upgrade", Nothing),
            ("un", Remove),
        ],
    ),
    tool(
        "kind minikube k3d colima limactl vagrant multipass",
        &[(
            "... delete|destroy|purge",
            Destroy("deletes a local cluster or virtual machine, with the data in it"),
        )],
    ),
    tool(
        "docker",
        &[
            ("volume rm|remove|prune", VOLUMES),
            ("compose down|rm +-v|--volumes", VOLUMES),
            ("compose up +-V|--renew-anon-volumes", VOLUMES),
            ("... rm +-v|--volumes", VOLUMES),
            ("system prune +--volumes", VOLUMES),
            (
                "system prune +-a|--all",
                Destroy("deletes every stopped container and unused image on this computer"),
            ),
            ("system|machine reset|rm", VOLUMES),
            (
                "stack|service|secret|swarm rm|remove|leave",
                Destroy("removes a running service from the cluster"),
            ),
            ("push", Publish),
            ("... build +--push", Publish),
        ],
    ),
    service(
        "gh glab tea",
        "the code host",
        &[
            ("auth token", TOKEN),
            ("auth status +-t|--show-token", TOKEN),
            ("auth refresh|logout", Rotate),
            ("alias|extension|cache|config|search|browse|pr|mr", Nothing),
            (
                "workflow run *release*|*deploy*|*publish*|Release*|Deploy*|Publish*",
                Deploy,
            ),
            ("repo archive", Destroy("makes the repository read-only")),
            ("repo edit +--visibility=public", Publish),
            (
                "repo sync +--force",
                Destroy("overwrites a branch on the server"),
            ),
            ("project item-delete|field-delete", Remove),
        ],
    ),
    service(
        "vercel vc",
        "Vercel",
        &[
            ("env pull", Save(".env.local")),
            ("build|pull|inspect|logs|cache", Nothing),
            ("promote", Deploy),
            ("+--prod|--target=production !ls !list", Deploy),
        ],
    ),
    service(
        "netlify ntl netlify-cli",
        "Netlify",
        &[
            ("env:get", SECRET),
            ("env:list +--plain|--json", SETTINGS),
            ("env:import +-r|--replace-existing", Remove),
            ("api delete*", Remove),
            ("deploy +--prod|-p", Deploy),
        ],
    ),
    service(
        "firebase firebase-tools",
        "Firebase",
        &[
            (
                "functions:secrets:access|functions:config:get|login:ci",
                SECRET,
            ),
            ("hosting:disable", Destroy("takes the site offline")),
            ("database:set", ROLLS_BACK),
            ("emulators:*|target:*|use", Nothing),
            ("deploy", Deploy),
        ],
    ),
    service(
        "fly flyctl",
        "Fly.io",
        &[
            ("auth token", TOKEN),
            ("tokens create", TOKEN),
            ("ssh console", RemoteShell),
            (
                "scale count 0",
                Destroy("removes all of the app's machines"),
            ),
            ("postgres|pg|mpg connect", HostedSql),
            ("deploy", Deploy),
        ],
    ),
    service(
        "heroku",
        "Heroku",
        &[
            ("pg:reset", HostedData("empties the whole database")),
            ("pg:backups:restore|pg:copy|pg:push", ROLLS_BACK),
            ("pg:psql", HostedSql),
            ("config|pg:credentials:url|redis:credentials", SETTINGS),
            (
                "config:get *KEY*|*SECRET*|*TOKEN*|*PASS*|DATABASE_URL|REDIS*URL|MONGO*",
                SECRET,
            ),
            ("auth:token", TOKEN),
            ("run", RemoteShell),
            ("container:release", Deploy),
        ],
    ),
    service(
        "railway",
        "Railway",
        &[
            ("variables|variable|vars !--set !set !delete", SETTINGS),
            ("down", Destroy("removes the latest deployment")),
            ("ssh", RemoteShell),
            ("up", Deploy),
        ],
    ),
    service(
        "wrangler",
        "Cloudflare",
        &[
            ("d1 execute +--remote", HostedSql),
            ("d1 execute", LocalSql),
            ("d1 time-travel restore", ROLLS_BACK),
            ("+--local", Nothing),
            ("auth token", TOKEN),
            ("deploy|publish", Deploy),
            ("pages deploy", Deploy),
        ],
    ),
    service(
        "supabase",
        "Supabase",
        &[
            (
                "db reset +--linked|--db-url",
                HostedData("deletes every table and rebuilds the database empty"),
            ),
            (
                "db reset",
                Data("deletes every table and rebuilds the database empty"),
            ),
            (
                "migration down",
                Data("undoes migrations, which drops their tables and columns"),
            ),
            ("db query|execute +--linked|--db-url", HostedSql),
            ("db query|execute", LocalSql),
            ("stop +--no-backup", Data("deletes the local database")),
            ("projects api-keys", SECRET),
            ("functions deploy", Deploy),
        ],
    ),
    service(
        "turso",
        "Turso",
        &[
            ("db shell", HostedSql),
            ("... tokens invalidate", Rotate),
            ("... tokens create", TOKEN),
            ("auth token", TOKEN),
        ],
    ),
    service(
        "neon neonctl",
        "Neon",
        &[
            ("connection-string|cs", Reveal("a database password")),
            ("branches restore", ROLLS_BACK),
        ],
    ),
    service(
        "pscale",
        "PlanetScale",
        &[
            ("shell", HostedSql),
            ("password|service-token create", TOKEN),
        ],
    ),
    service(
        "convex",
        "Convex",
        &[
            ("import +--replace|--replace-all", ROLLS_BACK),
            ("env list|get", SETTINGS),
            ("run", Nothing),
            ("deploy", Deploy),
        ],
    ),
    service(
        "kamal dokku",
        "your server",
        &[
            ("secrets print|fetch", SETTINGS),
            ("config:show|config:export", SETTINGS),
            ("deploy|redeploy", Deploy),
        ],
    ),
    service(
        "vault bao",
        "Vault",
        &[
            ("kv get", SECRET),
            ("read", SECRET),
            ("print token", TOKEN),
            ("secrets|auth disable", Remove),
        ],
    ),
    service(
        "op bw doppler infisical",
        "your password manager",
        &[
            ("read|export", SECRET),
            ("get password|item|notes", SECRET),
            ("item get +--reveal|--fields|--format=json", SECRET),
            ("secrets !--only-names !set !delete !upload", SECRET),
        ],
    ),
    service(
        "stripe",
        "Stripe",
        &[
            ("config +--list", TOKEN),
            ("trigger|listen|fixtures", Nothing),
            ("... cancel +--live", Remove),
        ],
    ),
    service(
        "eas eas-cli",
        "Expo",
        &[
            ("env:list|env:get +--include-sensitive", SETTINGS),
            ("submit", Publish),
            ("update|deploy", Deploy),
        ],
    ),
    service(
        "doctl hcloud linode-cli vultr-cli scw civo oci ibmcloud aliyun render koyeb northflank deployctl surge atlas upstash xata \
         appwrite nhost sanity contentful shopify twilio auth0 clerk modal databricks snow influx cloudflared sentry-cli hf \
         huggingface-cli replicate coolify caprover porter qovery cf fastly algolia pinecone tsuru ghost restic borg",
        "a hosted service",
        &[
            (
                "... connection|connection-string",
                Reveal("a database password"),
            ),
            ("sql", HostedSql),
            ("forget", Remove),
            ("cache", Nothing),
            ("deploy", Deploy),
        ],
    ),
    tool("gh-pages", &[("!-n !--no-push !-V !--version", Deploy)]),
    tool(
        "kafka-topics kafka-topics.sh rabbitmqctl rabbitmqadmin",
        &[("+--delete", Remove), ("purge*|delete*|*reset", Remove)],
    ),
];
