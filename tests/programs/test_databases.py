"""A database on another machine answers to `remote`."""

import pytest

from remit.model.effects import Remote
from tests.programs.judging import effects_of, is_unproven

INSERT = "-c 'insert into a values (1)'"
FAR = "db.example.com"


def levels(command, **variables):
    return {each.level for each in effects_of(command, **variables) if isinstance(each, Remote)}


@pytest.mark.parametrize(
    "command",
    [
        f"psql -h {FAR} {INSERT}",
        f"psql -Xqh{FAR} app -f seed.sql",
        f"psql --host=10.0.0.5 {INSERT}",
        f"psql -h localhost,{FAR} {INSERT}",
        f"psql postgres://me:localhost@{FAR}:5432/app {INSERT}",
        f"psql -h localhost -d 'postgresql:///app?host={FAR}' {INSERT}",
        f"psql 'dbname=app host = {FAR}' < dump.sql",
        f"psql service=prod {INSERT}",
        f'psql "$DATABASE_URL" {INSERT}',
        f'psql -h "$host" {INSERT}',
        f"PGHOST={FAR} psql {INSERT}",
        f"export PGHOST={FAR}; createdb app",
        f"cat dump.sql | psql -h {FAR}",
        f"psql -h {FAR} -c 'select 1; update a set b = 1'",
        f"psql -h {FAR} -c 'with a as (delete from b returning c) select 1'",
        f"psql -h {FAR} -c 'explain analyze delete from a where b'",
        f"psql -h {FAR} -c 'select 1' -c '\\i seed.sql'",
        f"psql -h {FAR} <<'EOF'\n\\dt\ninsert into a values (1);\nEOF",
        f"psql -h {FAR} <<'EOF'\nselect statement from a \\gexec\nEOF",
        f'psql -h {FAR} -c "$sql"',
        f"docker compose exec db psql -h {FAR} {INSERT}",
        f"pg_restore -h {FAR} -d app a.dump",
        f"mysql -h{FAR} -uroot -phunter app -e 'update a set b = 1'",
        f"mysqladmin --host {FAR} flush-logs",
        f"sqlcmd -S tcp:{FAR},1433 -Q 'exec wipe'",
        f"redis-cli -h {FAR} -n 2 set a get",
        f"redis-cli -u rediss://:pw@{FAR}:6380 --eval a.lua get",
        f"printf 'get a\\ndel a\\n' | valkey-cli -h {FAR}",
        f"mongosh mongodb+srv://{FAR}/app --eval 'db.a.insertOne({{}})'",
        f"mongosh {FAR}/app seed.js",
        f"mongoimport --uri mongodb://{FAR}/app a.json",
    ],
)
def test_a_change_on_another_machine_is_a_remote_write(command):
    assert levels(command) == {"write"}


@pytest.mark.parametrize(
    "command",
    [
        f"psql -h {FAR} -Atc \"select * from a where b = 'x; delete' and c = $id\"",
        f"psql -h {FAR} -c '\\d+ users' -c 'explain update a set b = 1'",
        f"psql -h {FAR} <<'EOF'\n\\x on\n-- delete them?\nSELECT 1\nFROM a;\nEOF",
        'psql "$DATABASE_URL" -l',
        f"echo 'show create table a' | mysql -h {FAR}",
        f"mysql -h {FAR} -e 'select 1\\G'",
        f"mysqladmin -h {FAR} ping",
        f"redis-cli -h {FAR} -a pw HGETALL del",
        f"redis-cli -h {FAR} --scan --pattern 'a*'",
        f"mongosh --host {FAR} --eval 'db.a.find({{updated: 1}})'",
    ],
)
def test_a_query_there_is_a_remote_read_and_still_unproven(command):
    assert levels(command) == {"read"}
    assert is_unproven(command)


@pytest.mark.parametrize(
    "command",
    [
        f'psql -U "$user" app {INSERT}',
        f'psql -h localhost -p "$port" "$name" {INSERT}',
        f'psql "test_$n" {INSERT}',
        f"psql -h /var/run/postgresql {INSERT}",
        f"psql -h ::1 {INSERT}",
        f'psql "postgres://me:$pw@127.0.0.1:$port/app" {INSERT}',
        f"psql 'postgres://[::1]:5432/app' {INSERT}",
        f"psql -c \"insert into a values ('postgres://{FAR}')\"",
        f"docker compose run web psql -h db {INSERT}",
        "pg_restore --list a.dump",
        'dropdb "$name"',
        "mysql -phunter app < seed.sql",
        "sqlcmd -S localhost,1433 -i seed.sql",
        f"redis-cli set url redis://{FAR} -h {FAR}",
        "mongosh app scripts/seed.js",
    ],
)
def test_a_database_on_this_machine_is_not_remote(command):
    assert levels(command) == set()


def test_the_host_in_the_environment_counts_unless_the_command_names_one():
    assert levels(f"psql {INSERT}", PGHOST=FAR) == {"write"}
    assert levels(f"psql -h localhost {INSERT}", PGHOST=FAR) == set()
    assert levels("psql --version", PGHOST=FAR) == set()


def test_a_worker_may_change_only_the_database_on_this_machine(guard):
    guard.policy('[subagents]\naccess = "worker"')
    assert not guard.bash(f"psql -h localhost {INSERT}").denied
    assert not guard.bash(f"psql -h {FAR} -c 'select 1'").denied
    assert "-h localhost" in guard.bash(f'psql "$DATABASE_URL" {INSERT}').reason
