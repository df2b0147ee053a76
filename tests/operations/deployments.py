"""Real sites on this machine, to break and to load. The tests and the benchmarks share them."""

import os
import random
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from importlib.resources import files
from pathlib import Path

import httpx
import psutil
import psycopg

CLAUDETTE = [sys.executable, "-m", "claudette"]
PATIENCE_SECONDS = 180


def until(condition, seconds=PATIENCE_SECONDS, pause=0.1):
    """Takes a server that does not answer for a no."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.HTTPError):
            if value := condition():
                return value
        time.sleep(pause)
    raise TimeoutError(f"waited {seconds} s in vain")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def postgres_programs():
    """Debian keeps them off the path."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


def short_contract(number, clauses=8):
    """Sentences of the sample, each made unique so that none comes from the cache."""
    sample = (files("claudette.documents") / "sample.md").read_text()
    sentences = random.Random(number).sample(re.findall(r"[A-Z][^.\n#]{40,}(?=\.)", sample), clauses)
    return "\n\n".join(["Terms of Service", *(f"{each} under plan {number}." for each in sentences)])


class Program:
    def __init__(self, command, log, **options):
        self.command, self.log, self.options = [str(part) for part in command], log, options
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self.process = psutil.Popen(self.command, stdout=log, stderr=log, **self.options)

    def kill(self):
        """SIGKILL for it and all that it started, as in a power cut."""
        if self.process.poll() is None:
            self.process.suspend()  # or it would replace its children
            family = [*self.process.children(recursive=True), self.process]
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            self.process.wait()
            until(lambda: not any(map(_lives, family)), pause=0.02)

    def kill_analysis(self):
        """SIGKILL for its analysis process alone."""
        for child in self.process.children():
            if child.cmdline()[-2:] == ["consume", "analysis"]:
                child.kill()


def _lives(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


class Deployment:
    """Started by `with`. `api` is a client with a key, and `web` the program that serves it."""

    def __init__(self, **environment):
        self.folder = Path(tempfile.mkdtemp(prefix="claudette-site-"))
        self.port, self.programs = free_port(), []
        # Never the settings of a real site.
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if name not in ("DATABASE_URL", "CELERY_BROKER_URL", "CLAUDETTE_URL", "EMAIL_URL")
        } | environment

    def __enter__(self):
        try:
            self.start_servers()
            key = self.run("apikey", "create", "--workspace", "Trial").strip()
            self.url = f"http://127.0.0.1:{self.port}"
            headers = {"Authorization": f"Bearer {key}"}
            self.api = httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=PATIENCE_SECONDS)
            self.start_site()
            until(lambda: self.api.get(f"{self.url}/healthz").is_success)
        except BaseException:
            self.__exit__(True)
            raise
        return self

    def __exit__(self, failed, *details):
        for program in reversed(self.programs):
            program.kill()
            if failed:
                print(program.log.name, program.log.read_text()[-3000:], sep="\n", file=sys.stderr)
        shutil.rmtree(self.folder)

    def run(self, *arguments):
        environment = self.environment | {"CLAUDETTE_HOME": str(self.folder / "web")}
        return subprocess.check_output([*CLAUDETTE, *arguments], env=environment, text=True)

    def launch(self, name, command, **options):
        """Each has a data folder of its own, as on a machine of its own."""
        environment = self.environment | {"CLAUDETTE_HOME": str(self.folder / name)}
        self.programs.append(Program(command, self.folder / f"{name}.log", env=environment, **options))
        return self.programs[-1]

    def count(self, rows):
        with closing(self.connect()) as database:
            return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


class Single(Deployment):
    """`claudette serve` with its defaults."""

    name = "SQLite"

    def start_servers(self):
        pass

    def start_site(self):
        self.web = self.launch("web", [*CLAUDETTE, "serve", "--port", self.port])

    def connect(self):
        return sqlite3.connect(self.folder / "web" / "claudette.sqlite3", timeout=60)


class Team(Deployment):
    """PostgreSQL, Redis, the web server and several workers."""

    name = "PostgreSQL"

    def __init__(self, workers, **environment):
        super().__init__(**environment)
        self.worker_count = workers

    def start_servers(self):
        programs, data, port = postgres_programs(), self.folder / "postgres", free_port()
        data.mkdir(0o700)
        as_user = {"cwd": data}
        if os.geteuid() == 0:  # which PostgreSQL refuses
            as_user["user"] = "nobody"
            self.folder.chmod(0o711)
            shutil.chown(data, "nobody")
        initdb = [programs / "initdb", "--no-sync", "--auth=trust", "--encoding=UTF8", "-U", "postgres", data]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **as_user)
        postgres = [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", data]
        self.postgres = self.launch("postgres", postgres, **as_user)
        self.environment["DATABASE_URL"] = f"postgres://postgres@127.0.0.1:{port}/postgres"
        until(lambda: not subprocess.call([programs / "pg_isready", "-q", "-h", "127.0.0.1", f"-p{port}"]))

        port = free_port()
        redis = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
        self.redis = self.launch("redis", redis, cwd=self.folder)
        self.environment["CELERY_BROKER_URL"] = f"redis://127.0.0.1:{port}/0"

    def start_site(self):
        self.web = self.launch("web", [*CLAUDETTE, "web", "--port", self.port, "--processes", 2])
        self.workers = [
            self.launch(f"worker{number}", [*CLAUDETTE, "worker", "--queues", "analysis", "background"])
            for number in range(self.worker_count)
        ]
        ready = "leases_worker WHERE queue = 'analysis' AND problem = ''"
        until(lambda: self.count(ready) == self.worker_count)

    def connect(self):
        return psycopg.connect(self.environment["DATABASE_URL"])
