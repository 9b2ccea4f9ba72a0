//! The commands with which frameworks empty or rebuild a project's database.

use super::Does::*;
use super::{Does, Tool, row, tool};

const RESET: Does = Data("deletes every table and rebuilds the database empty");
const DROP: Does = Data("deletes the whole database");
const EMPTY: Does = Data("deletes every row of every table");
const UNDO: Does = Data("undoes migrations, which drops their tables and columns");
const FORCE: Does = Data("changes the tables even where that deletes data");

pub const TOOLS: &[Tool] = &[
    tool(
        "prisma",
        &[
            row("migrate reset", RESET, "prisma migrate reset --force"),
            row(
                "db push +--force-reset",
                RESET,
                "prisma db push --force-reset",
            ),
            row(
                "db push +--accept-data-loss",
                FORCE,
                "prisma db push --accept-data-loss",
            ),
            row("db execute", LocalSql, "prisma db execute --file wipe.sql"),
        ],
    ),
    tool(
        "drizzle-kit",
        &[
            row("push* +--force", FORCE, "drizzle-kit push --force"),
            row("drop", UNDO, "drizzle-kit drop"),
        ],
    ),
    tool(
        "rails rake",
        &[
            row("... db:drop*|db:purge*", DROP, "rails db:drop"),
            row(
                "... db:reset*|db:migrate:reset|db:schema:load*|db:structure:load|db:setup",
                RESET,
                "rails db:schema:load",
            ),
            row(
                "... db:seed:replant|db:truncate_all|db:fixtures:load",
                EMPTY,
                "rails db:seed:replant",
            ),
            row(
                "... db:rollback*|db:migrate:down|db:migrate:redo",
                UNDO,
                "rails db:rollback STEP=2",
            ),
            row("db:migrate +VERSION=0", UNDO, "rake db:migrate VERSION=0"),
            row(
                "runner|r|console|c",
                Console,
                "rails runner User.delete_all",
            ),
            row("db|dbconsole", LocalSql, "rails dbconsole"),
            row(
                "credentials:show",
                Reveal("the app's credentials"),
                "rails credentials:show",
            ),
            row("release", MakeTag, "rake release"),
            row("new", Scaffold, "rails new blog"),
        ],
    ),
    tool(
        "django-admin django",
        &[
            row("flush", EMPTY, "django-admin flush --noinput"),
            row("startproject", Scaffold, "django-admin startproject shop"),
            row("reset_db|reset_schema", RESET, "django-admin reset_db"),
            row(
                "migrate * zero !--fake !--plan",
                UNDO,
                "django-admin migrate orders zero",
            ),
            row(
                "shell|shell_plus",
                Console,
                "django-admin shell -c 'User.objects.all().delete()'",
            ),
            row("dbshell", LocalSql, "django-admin dbshell"),
        ],
    ),
    tool(
        "artisan",
        &[
            row(
                "migrate:fresh|migrate:refresh|db:wipe",
                RESET,
                "artisan migrate:fresh --seed",
            ),
            row(
                "migrate:reset|migrate:rollback",
                UNDO,
                "artisan migrate:rollback --step=1",
            ),
            row(
                "tinker",
                Console,
                "artisan tinker --execute 'User::truncate()'",
            ),
            row(
                "key:generate|passport:keys +--force",
                Rotate,
                "artisan key:generate --force",
            ),
        ],
    ),
    tool(
        "console symfony",
        &[
            row(
                "... doctrine:database:drop|doctrine:schema:drop|d:d:d|d:s:d",
                DROP,
                "symfony console doctrine:database:drop --force",
            ),
            row(
                "... doctrine:fixtures:load|d:f:l !--append",
                EMPTY,
                "console doctrine:fixtures:load -n",
            ),
        ],
    ),
    tool(
        "alembic aerich",
        &[row("downgrade !--sql", UNDO, "alembic downgrade -1")],
    ),
    tool(
        "flask",
        &[row(
            "db downgrade !--sql",
            UNDO,
            "flask --app shop db downgrade",
        )],
    ),
    tool(
        "dotnet dotnet-ef",
        &[
            row("... database drop", DROP, "dotnet ef database drop --force"),
            row("... database update 0", UNDO, "dotnet ef database update 0"),
            row(
                "nuget push|delete",
                Publish,
                "dotnet nuget push Acme.1.0.0.nupkg",
            ),
            row(
                "user-secrets list",
                Reveal("the app's secrets"),
                "dotnet user-secrets list",
            ),
            row("format !--verify-no-changes", Edit, "dotnet format"),
        ],
    ),
    tool(
        "sequelize sequelize-cli",
        &[
            row("db:drop", DROP, "sequelize db:drop"),
            row(
                "db:migrate:undo*",
                UNDO,
                "sequelize-cli db:migrate:undo:all",
            ),
            row("db:seed:undo*", EMPTY, "sequelize-cli db:seed:undo:all"),
        ],
    ),
    tool(
        "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm",
        &[
            row("schema:drop", DROP, "typeorm schema:drop -d data-source.ts"),
            row(
                "schema:fresh|migration:fresh",
                RESET,
                "mikro-orm migration:fresh",
            ),
            row(
                "migration:revert|migration:down",
                UNDO,
                "typeorm -d data-source.ts migration:revert",
            ),
            row("query", LocalSql, "typeorm query 'DELETE FROM users'"),
        ],
    ),
    tool(
        "knex ace payload",
        &[
            row(
                "migrate:rollback|migrate:down|migration:rollback",
                UNDO,
                "knex migrate:rollback --all",
            ),
            row(
                "migrat*:fresh|migrat*:reset|migrat*:refresh|db:wipe|db:truncate",
                RESET,
                "ace migration:fresh",
            ),
        ],
    ),
    tool(
        "flyway liquibase",
        &[
            row(
                "... clean|drop-all|dropAll",
                RESET,
                "flyway -cleanDisabled=false clean",
            ),
            row(
                "... undo|rollback|rollback-count|rollbackCount",
                UNDO,
                "liquibase rollback-count --count=1",
            ),
        ],
    ),
    tool(
        "mix",
        &[
            row("... ecto.drop*", DROP, "mix ecto.drop"),
            row("... ecto.reset*|ash.reset*", RESET, "mix ecto.reset"),
            row("... ecto.rollback*", UNDO, "mix ecto.rollback --step 2"),
            row("hex.publish", Publish, "mix hex.publish --yes"),
        ],
    ),
    tool(
        "sqlx diesel sea-orm-cli",
        &[
            row(
                "database|db|migrate drop|reset|fresh|refresh",
                RESET,
                "sqlx database reset -y",
            ),
            row(
                "migrate|migration revert|redo|down",
                UNDO,
                "diesel migration redo",
            ),
        ],
    ),
    tool(
        "goose dbmate migrate node-pg-migrate db-migrate migrate-mongo",
        &[
            row("... drop|reset", RESET, "dbmate drop"),
            row(
                "... down|down-to|rollback|redo",
                UNDO,
                "goose sqlite3 app.db down",
            ),
        ],
    ),
    tool(
        "wp",
        &[
            row("db drop|reset|clean|import", RESET, "wp db reset --yes"),
            row("site empty", EMPTY, "wp site empty --yes"),
            row("db query", LocalSql, "wp db query 'TRUNCATE wp_posts'"),
        ],
    ),
    tool(
        "pg_dropcluster pg_resetwal",
        &[row("", DROP, "pg_dropcluster --stop 16 main")],
    ),
];
