"""MariaDB, PostgreSQL and SQLite, each with an account that may only read."""

import contextlib
import shutil
import signal
import subprocess
from pathlib import Path

from lab.process import free_port, lab_folder, run, spawn, wait_until

# Every character here means something in XML, in a URL or in an ODBC connection string.
PASSWORD = "p;w&d={x} <%41é>"


class Database:
    """One database of a server. Its statements run as the owner."""

    def __init__(self, kind, url, client):
        self.kind = kind
        self.url = url
        self.client = [str(word) for word in client]

    def execute(self, sql):
        return run(*self.client, input=sql).strip()

    @contextlib.contextmanager
    def transaction(self, sql):
        """Runs the statements at once, and commits them when the block ends."""
        with subprocess.Popen(
            self.client, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as session:
            session.stdin.write(f"BEGIN; {sql}; SELECT 'written';\n")
            session.stdin.flush()
            assert session.stdout.readline().strip() == "written"
            yield
            session.communicate("COMMIT;\n")
        assert session.returncode == 0

    def numbers(self, count):
        """SQL for a table whose column seq counts from 1."""
        return {
            "mariadb": f"seq_1_to_{count}",
            "postgresql": f"generate_series(1, {count}) seq",
            "sqlite": f"(SELECT value AS seq FROM generate_series(1, {count}))",
        }[self.kind]

    def bytes(self, content):
        return f"'\\x{content.hex()}'" if self.kind == "postgresql" else f"x'{content.hex()}'"


class Server:
    def __init__(self, account):
        self.port = free_port()
        self.folder = lab_folder(f"{account}-{self.port}")
        shutil.chown(self.folder, account)
        self.account = {"user": account, "group": account, "cwd": self.folder}

    def start(self, command):
        self.process = spawn(command, self.folder / "log", **self.account)

        def answers():
            assert self.process.poll() is None, (self.folder / "log").read_text()
            with contextlib.suppress(RuntimeError):
                return self.database().execute("SELECT 1")

        wait_until(answers, "the database server")


class MariaDB(Server):
    def __init__(self):
        super().__init__("mysql")
        options = ["--no-defaults", f"--datadir={self.folder}/data", "--innodb-log-file-size=32M"]
        options += ["--innodb-flush-method=nosync", "--innodb-flush-log-at-trx-commit=0"]
        run("mariadb-install-db", *options, "--skip-test-db", **self.account)
        self.start(
            ["/usr/sbin/mariadbd", *options, "--bind-address=127.0.0.1", f"--port={self.port}"]
            + [f"--socket={self.folder}/socket", "--character-set-server=utf8mb4", "--sql-mode="]
        )
        self.database().execute(f"CREATE USER reader IDENTIFIED BY '{PASSWORD}'")

    def database(self, name="mysql"):
        client = ["mariadb", "--no-defaults", f"--socket={self.folder}/socket", "-BNn"]
        client += ["--default-character-set=utf8mb4", name]
        return Database("mariadb", f"jdbc:mysql://localhost:{self.port}/{name}", client)

    def create(self, name):
        self.database().execute(f"CREATE DATABASE {name}; GRANT SELECT ON {name}.* TO reader")
        return self.database(name)

    def stop(self):
        self.process.kill()
        self.process.wait()


class PostgreSQL(Server):
    def __init__(self):
        super().__init__("postgres")
        programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
        options = ["--encoding=UTF8", "--no-locale", "--no-sync", "--auth-host=scram-sha-256"]
        run(programs / "initdb", *options, "data", **self.account)
        self.start(
            [programs / "postgres", "-D", "data", "-F", "-h", "127.0.0.1", "-p", self.port]
            + ["-k", self.folder, "-c", "dynamic_shared_memory_type=mmap"]
        )
        self.database().execute(f"CREATE USER reader PASSWORD '{PASSWORD}'")

    def database(self, name="postgres"):
        client = ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "-h", self.folder, "-p", self.port]
        url = f"jdbc:postgresql://127.0.0.1:{self.port}/{name}"
        return Database("postgresql", url, [*client, name, "postgres"])

    def create(self, name):
        self.database().execute(f"CREATE DATABASE {name}")
        self.database(name).execute("ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO reader")
        return self.database(name)

    def stop(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()


class SQLite:
    def create(self, name):
        file = lab_folder("sqlite") / f"{name}.db"
        return Database("sqlite", f"jdbc:sqlite:{file}", ["sqlite3", "-bail", file])

    def stop(self):
        """There is no server."""


SERVERS = {"mariadb": MariaDB, "postgresql": PostgreSQL, "sqlite": SQLite}
