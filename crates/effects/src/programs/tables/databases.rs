//! The commands with which frameworks empty or rebuild a project's database.

use super::Does::*;
use super::{Does, Tool, tool};

const RESET: Does = Data("deletes every table and rebuilds the database empty");
const DROP: Does = Data("deletes the whole database");
const EMPTY: Does = Data("deletes every row of every table");
const UNDO: Does = Data("undoes migrations, which drops their tables and columns");
const FORCE: Does = Data("changes the tables even where that deletes data");

pub const TOOLS: &[Tool] = &[
    tool(
        "prisma",
        &[
            ("migrate reset", RESET),
            ("db push +--force-reset", RESET),
            ("db push +--accept-data-loss", FORCE),
            ("db execute", LocalSql),
        ],
    ),
    tool("drizzle-kit", &[("push* +--force", FORCE), ("drop", UNDO)]),
    tool(
        "rails rake",
        &[
            ("... db:drop*|db:purge*", DROP),
            (
                "... db:reset*|db:migrate:reset|db:schema:load*|db:structure:load|db:setup",
                RESET,
            ),
            (
                "... db:seed:replant|db:truncate_all|db:fixtures:load",
                EMPTY,
            ),
            ("... db:rollback*|db:migrate:down|db:migrate:redo", UNDO),
            ("db:migrate +VERSION=0", UNDO),
            ("runner|r|console|c", Console),
            ("db|dbconsole", LocalSql),
            ("credentials:show", Reveal("the app's credentials")),
            ("release", MakeTag),
            ("new", Scaffold),
        ],
    ),
    tool(
        "django-admin django",
        &[
            ("flush", EMPTY),
            ("startproject", Scaffold),
            ("reset_db|reset_schema", RESET),
            ("migrate * zero !--fake !--plan", UNDO),
            ("shell|shell_plus", Console),
            ("dbshell", LocalSql),
        ],
    ),
    tool(
        "artisan",
        &[
            ("migrate:fresh|migrate:refresh|db:wipe", RESET),
            ("migrate:reset|migrate:rollback", UNDO),
            ("tinker", Console),
            ("key:generate|passport:keys +--force", Rotate),
        ],
    ),
    tool(
        "console symfony",
        &[
            (
                "... doctrine:database:drop|doctrine:schema:drop|d:d:d|d:s:d",
                DROP,
            ),
            ("... doctrine:fixtures:load|d:f:l !--append", EMPTY),
        ],
    ),
    tool("alembic aerich", &[("downgrade", UNDO)]),
    tool("flask", &[("db downgrade", UNDO)]),
    tool(
        "dotnet dotnet-ef",
        &[
            ("... database drop", DROP),
            ("... database update 0", UNDO),
            ("nuget push|delete", Publish),
            ("user-secrets list", Reveal("the app's secrets")),
            ("format !--verify-no-changes", Edit),
        ],
    ),
    tool(
        "sequelize sequelize-cli",
        &[
            ("db:drop", DROP),
            ("db:migrate:undo*", UNDO),
            ("db:seed:undo*", EMPTY),
        ],
    ),
    tool(
        "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm",
        &[
            ("schema:drop", DROP),
            ("schema:fresh|migration:fresh", RESET),
            ("migration:revert|migration:down", UNDO),
            ("query", LocalSql),
        ],
    ),
    tool(
        "knex ace payload",
        &[
            ("migrate:rollback|migrate:down|migration:rollback", UNDO),
            (
                "migrat*:fresh|migrat*:reset|migrat*:refresh|db:wipe|db:truncate",
                RESET,
            ),
        ],
    ),
    tool(
        "flyway liquibase",
        &[
            ("... clean|drop-all|dropAll", RESET),
            ("... undo|rollback|rollback-count|rollbackCount", UNDO),
        ],
    ),
    tool(
        "mix",
        &[
            ("... ecto.drop*", DROP),
            ("... ecto.reset*|ash.reset*", RESET),
            ("... ecto.rollback*", UNDO),
            ("hex.publish", Publish),
        ],
    ),
    tool(
        "sqlx diesel sea-orm-cli",
        &[
            ("database|db|migrate drop|reset|fresh|refresh", RESET),
            ("migrate|migration revert|redo|down", UNDO),
        ],
    ),
    tool(
        "goose dbmate migrate node-pg-migrate db-migrate migrate-mongo",
        &[
            ("... drop|reset", RESET),
            ("... down|down-to|rollback|redo", UNDO),
        ],
    ),
    tool(
        "wp",
        &[
            ("db drop|reset|clean|import", RESET),
            ("site empty", EMPTY),
            ("db query", LocalSql),
        ],
    ),
    tool("etcdctl", &[("del +--prefix|--from-key", EMPTY)]),
    tool("influx", &[("delete", EMPTY), ("bucket delete", DROP)]),
    tool(
        "rabbitmqctl rabbitmqadmin",
        &[(
            "reset|force_reset|purge*|delete*",
            Data("deletes queued messages"),
        )],
    ),
    tool(
        "kafka-topics kafka-topics.sh",
        &[("+--delete", Data("deletes a topic with all its messages"))],
    ),
    tool("pg_dropcluster pg_resetwal", &[("", DROP)]),
];
