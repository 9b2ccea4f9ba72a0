//! What SQL and database clients would lose, and whether the database is plainly local.

use crate::common::*;

/// Gives each script to a client on its input.
#[track_caller]
fn expect_sql(world: &World, client: &str, expected: &str, scripts: &[&str]) {
    let commands: Vec<String> = scripts
        .iter()
        .map(|sql| format!("{client} <<'SQL'\n{sql}\nSQL"))
        .collect();
    world.expect(
        expected,
        &commands.iter().map(String::as_str).collect::<Vec<_>>(),
    );
}

#[test]
fn a_change_to_every_row_asks() {
    expect_sql(
        &World::clean(),
        "psql",
        "lose-data",
        &[
            "DELETE FROM users WHERE 1 = 1",
            "UPDATE users SET plan = (SELECT id FROM plans WHERE free)",
            "UPDATE users SET plan = (SELECT id FROM plans LIMIT 1)",
            "UPDATE users SET plan = CASE WHEN paid THEN 1 ELSE 2 END",
            "UPDATE plans SET \"limit\" = 0",
            "WITH a AS (DELETE FROM users RETURNING id), b AS (SELECT 1 FROM a WHERE id = 1) SELECT 1",
            "EXPLAIN ANALYZE DELETE FROM users",
        ],
    );
}

#[test]
fn a_change_to_some_rows_passes() {
    expect_sql(
        &World::clean(),
        "psql",
        "pass",
        &[
            "DELETE FROM users WHERE id = 7",
            "DELETE FROM users LIMIT 1",
            "UPDATE users SET name = lower(name) WHERE id = 7",
            "WITH a AS (DELETE FROM users WHERE id = 7 RETURNING id) SELECT * FROM a",
            "WITH a AS (SELECT 1) INSERT INTO users SELECT * FROM a ON CONFLICT (id) DO UPDATE SET n = 1",
            "UPDATE STATISTICS users",
            "EXPLAIN VERBOSE DELETE FROM users",
        ],
    );
}

#[test]
fn a_rollback_takes_back_only_its_own_transaction() {
    let world = World::clean();
    let undone = [
        "BEGIN; DROP TABLE users; ROLLBACK;",
        "START TRANSACTION; DELETE FROM users; ROLLBACK WORK;",
    ];
    expect_sql(&world, "psql", "pass", &undone);
    expect_sql(
        &world,
        "psql",
        "lose-data",
        &[
            "BEGIN; DROP TABLE users; COMMIT; ROLLBACK;",
            "DROP TABLE users; BEGIN; ROLLBACK;",
            "BEGIN; DROP TABLE users; SAVEPOINT a; ROLLBACK TO a; COMMIT;",
        ],
    );
}

#[test]
fn a_table_that_the_script_made_may_go() {
    let world = World::clean();
    expect_sql(
        &world,
        "psql",
        "pass",
        &[
            "CREATE TABLE a (id int); DROP TABLE a",
            "CREATE TEMP TABLE a (id int); CREATE TABLE b (id int); TRUNCATE a, b; DROP TABLE a, b",
        ],
    );
    expect_sql(
        &world,
        "psql",
        "lose-data",
        &[
            "CREATE TABLE IF NOT EXISTS users (id int); DROP TABLE IF EXISTS users",
            "CREATE TABLE a (id int); DROP TABLE a, users",
            "CREATE TABLE a (id int); TRUNCATE a, users",
        ],
    );
}

#[test]
fn users_types_and_passwords() {
    let (world, live) = (World::clean(), "psql -h db.example.com");
    expect_sql(&world, live, "drop-database", &["DROP OWNED BY app"]);
    expect_sql(
        &world,
        live,
        "lose-data",
        &["DROP ROLE app", "DROP EXTENSION postgis CASCADE"],
    );
    expect_sql(
        &world,
        live,
        "rotate-credential",
        &[
            "ALTER USER app PASSWORD 'x'",
            "ALTER USER app IDENTIFIED BY 'x'",
        ],
    );
    expect_sql(
        &world,
        live,
        "pass",
        &["DROP TYPE mood", "ALTER ROLE app SET search_path = app"],
    );
    expect_sql(&world, "psql", "pass", &["ALTER USER app PASSWORD 'x'"]);
}

#[test]
fn a_block_that_runs_counts_and_text_that_is_only_stored_does_not() {
    let world = World::clean();
    expect_sql(
        &world,
        "psql",
        "lose-data",
        &[
            "DO $$ BEGIN DROP TABLE users; END $$",
            "DO $$ BEGIN IF true THEN TRUNCATE users; END IF; END $$",
            "DO $$ BEGIN EXECUTE 'DROP TABLE users'; END $$",
            "SELECT 1;\nSELECT 'DROP TABLE ' || tablename FROM pg_tables \\gexec",
        ],
    );
    expect_sql(
        &world,
        "psql",
        "pass",
        &[
            "CREATE FUNCTION clear() RETURNS void AS $$ DELETE FROM users; $$ LANGUAGE sql",
            "DO $$ BEGIN RAISE NOTICE 'DROP TABLE users'; END $$",
            "EXECUTE add_note('DROP TABLE users')",
        ],
    );
}

#[test]
fn a_clients_own_commands_are_followed() {
    let (world, sqlite) = (World::new(), "sqlite3 data/app.sqlite");
    expect_sql(&world, "psql", "lose-files", &["\\! rm -rf notes"]);
    expect_sql(&world, "psql", "lose-data", &["\\c app\nDROP TABLE users;"]);
    expect_sql(
        &world,
        "sqlcmd",
        "lose-data",
        &["USE app\nGO\nDROP TABLE users\nGO"],
    );
    expect_sql(&world, sqlite, "lose-files", &[".shell rm -rf notes"]);
    expect_sql(
        &world,
        sqlite,
        "lose-data",
        &[".restore old.db", ".mode csv\nDELETE FROM users;"],
    );
    expect_sql(
        &world,
        sqlite,
        "pass",
        &[".shell rm -rf dist", ".backup old.db"],
    );
}

#[test]
fn a_drop_on_this_machine_asks() {
    each(
        &World::clean(),
        "psql 'dbname=app host=localhost' -c, psql postgres://localhost/app -c, psql -h ::1 -c, \
            psql -h db.localhost -c, sqlcmd -S localhost -Q, docker compose exec app psql -h db -c, \
            docker --context colima exec db psql -c, docker -H unix:///run/docker.sock exec db psql -c",
        "lose-data",
        "@@ 'DROP TABLE users'",
        "@@ 'SELECT 1'",
    );
}

#[test]
fn a_drop_on_another_machine_is_refused() {
    each(
        &World::clean(),
        "psql 'dbname=app host=db.example.com' -c, psql postgres://db.example.com/app -c, psql \"$TARGET\" -c, \
            psql -h ::ffff:192.0.2.1 -c, sqlcmd -S db.example.com -Q, kubectl exec db -- psql -c, \
            docker exec app psql -h db.example.com -c, docker run postgres psql -h db.example.com -c, \
            docker -H ssh://example.com exec db psql -c, docker --context live exec db psql -c",
        "drop-database",
        "@@ 'DROP TABLE users'",
        "@@ 'SELECT 1'",
    );
}

#[test]
fn an_address_with_a_password_is_looked_up_in_the_environment() {
    let mut world = World::clean();
    for (host, expected) in [
        ("localhost", "lose-data"),
        ("db.example.com", "drop-database"),
    ] {
        world.env = vec![(
            "DATABASE_URL".into(),
            format!("postgres://app:{}@{host}/app", key()),
        )];
        world.expect(expected, &["psql \"$DATABASE_URL\" -c 'DROP TABLE users'"]);
    }
}

#[test]
fn a_framework_resets_the_database_that_the_project_names() {
    let world = World::clean();
    for (address, expected) in [
        ("postgres://db.example.com/app", "drop-database"),
        ("postgres://db:5432/app", "lose-data"),
        ("postgres://127.0.0.1/app", "lose-data"),
        ("sqlite://app.db", "lose-data"),
        ("file://dev.db", "lose-data"),
    ] {
        world.write(".env", &format!("DATABASE_URL={address}\n"));
        world.expect(expected, &["sqlx database reset"]);
    }
}

#[test]
fn the_command_line_can_name_the_stage_or_the_address() {
    let world = World::clean();
    world.expect(
        "pass",
        &[
            "RAILS_ENV=test rails db:reset",
            "rails db:reset RAILS_ENV=test",
        ],
    );
    world.expect(
        "lose-data",
        &[
            "rails db:reset",
            "sqlx database drop --database-url=sqlite://app.db",
        ],
    );
    world.expect(
        "drop-database",
        &[
            "rails db:drop RAILS_ENV=production",
            "php artisan migrate:fresh --env production",
            "sqlx database drop --database-url=postgres://db.example.com/app",
            "RAILS_ENV=test DATABASE_URL=postgres://db.example.com/app rails db:reset",
        ],
    );
}

#[test]
fn restores_and_dumps_count_only_when_they_drop_first() {
    let world = World::clean();
    world.expect(
        "lose-data",
        &[
            "mysqladmin drop app",
            "mongorestore --drop dump",
            "mysqldump app | mysql copy",
        ],
    );
    world.expect(
        "pass",
        &[
            "mysqladmin status",
            "mongorestore dump",
            "mongorestore --drop --dryRun dump",
            "mysqldump --no-create-info app | mysql copy",
            "docker run --rm postgres psql -c 'DROP TABLE users'",
        ],
    );
}

#[test]
fn redis_and_cypher_ask_when_everything_matches() {
    let world = World::clean();
    world.expect(
        "lose-data",
        &[
            "redis-cli --scan | xargs redis-cli DEL",
            "redis-cli EVAL \"return redis.judge_call('DEL', unpack(redis.judge_call('KEYS', '*')))\" 0",
            "cypher-shell 'DROP DATABASE films'",
            "cypher-shell 'MATCH (n) DETACH DELETE n'",
        ],
    );
    world.expect(
        "pass",
        &[
            "redis-cli DEL session:1",
            "redis-cli EVAL \"return redis.judge_call('GET', 'a')\" 0",
            "cypher-shell 'DROP INDEX titles'",
            "cypher-shell 'SHOW DATABASE films'",
        ],
    );
}

#[test]
fn a_sqlite_file_that_could_be_anywhere_asks() {
    World::clean().expect(
        "lose-data",
        &["cd /tmp && sqlite3 \"$DB\" 'DROP TABLE users'"],
    );
}

#[test]
fn a_computed_sqlite_file_in_the_temp_folder_passes() {
    let world = World::clean();
    world.expect(
        "pass",
        &["sqlite3 \"/tmp/test-$(date +%s).db\" 'DROP TABLE users'"],
    );
    world.expect(
        "lose-data",
        &["sqlite3 \"data/$STAGE.db\" 'DROP TABLE users'"],
    );
}

#[test]
fn mysql_cannot_roll_back_past_a_change_of_schema() {
    let world = World::clean();
    expect_sql(
        &world,
        "mysql",
        "lose-data",
        &[
            "BEGIN; DROP TABLE users; ROLLBACK;",
            "BEGIN; TRUNCATE users; ROLLBACK;",
            "BEGIN; DELETE FROM users; CREATE INDEX a ON b (c); ROLLBACK;",
        ],
    );
    expect_sql(
        &world,
        "mysql",
        "pass",
        &["BEGIN; DELETE FROM users; ROLLBACK;"],
    );
}

#[test]
fn a_string_that_is_executed_counts() {
    let world = World::clean();
    expect_sql(
        &world,
        "mariadb",
        "lose-data",
        &["EXECUTE IMMEDIATE 'DROP TABLE users'"],
    );
    expect_sql(
        &world,
        "sqlcmd",
        "lose-data",
        &[
            "EXEC('DROP TABLE users')",
            "EXEC sp_executesql N'DROP TABLE users'",
        ],
    );
    expect_sql(
        &world,
        "sqlcmd",
        "pass",
        &["EXEC add_note 'DROP TABLE users'"],
    );
}

#[test]
fn sql_server_addresses_have_ports_and_instances() {
    let world = World::clean();
    for server in [
        "localhost,1433",
        "tcp:127.0.0.1,1433",
        r"'.\SQLEXPRESS'",
        r"'(localdb)\app'",
    ] {
        world.expect(
            "lose-data",
            &[&format!("sqlcmd -S {server} -Q 'DROP TABLE users'")],
        );
    }
    world.expect(
        "drop-database",
        &["sqlcmd -S tcp:db.example.com,1433 -Q 'DROP TABLE users'"],
    );
}

#[test]
fn each_client_takes_its_host_from_its_own_variable() {
    let world = World::clean();
    world.expect(
        "drop-database",
        &[
            "MYSQL_HOST=db.example.com mysqladmin drop app",
            "SQLCMDSERVER=db.example.com sqlcmd -Q 'DROP TABLE users'",
            "DOCKER_HOST=ssh://example.com docker exec db psql -c 'DROP TABLE users'",
        ],
    );
    world.expect(
        "lose-data",
        &[
            "PGHOST=db.example.com mysqladmin drop app",
            "DOCKER_HOST=tcp://localhost:2375 docker exec db dropdb app",
        ],
    );
}
