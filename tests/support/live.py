"""A real `claudette serve`, and Chromium to use it with."""

import os
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from django.conf import settings
from django.db import connections

from claudette.accounts.models import Role, Workspace
from tests.support.factories import client_for, make_member, make_workspace

ROOT = Path(__file__).parents[2]
PATIENCE_SECONDS = 60


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=PATIENCE_SECONDS):
    """Waits for a condition to be true, and returns its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def once_loaded(locator):
    """An element of a new page, after that page's scripts have run. Playwright would act before them."""
    locator.wait_for()
    locator.page.wait_for_load_state()
    return locator


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Server:
    """`claudette serve` in a process of its own. It is ready for requests when this returns."""

    def __init__(self, **environment):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.environment = os.environ | environment
        command = [sys.executable, "-m", "claudette", "serve", "--port", str(port)]
        self.process = subprocess.Popen(
            command, cwd=ROOT, env=self.environment, stdout=subprocess.PIPE, text=True
        )
        self.link = next(line.strip() for line in self.process.stdout if "/sign-in/" in line)

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def stop(self):
        self.process.terminate()
        self.process.wait(PATIENCE_SECONDS)
        self.process.stdout.close()


@pytest.fixture(scope="session")
def server(django_db_blocker):
    """One site for the whole run, on the kind of database that the tests use."""
    default = connections["default"]
    # The tests' webhook and web page servers are on loopback.
    environment = {"CLAUDETTE_FETCH_ALLOWED_HOSTS": "127.0.0.1"}
    if default.vendor == "sqlite":
        name = f"{os.environ['CLAUDETTE_HOME']}/site.sqlite3"
        environment["DATABASE_URL"] = f"sqlite:///{name}"
    else:
        name = f"test_claudette_site_{os.getpid()}"
        environment["DATABASE_URL"] = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
        with django_db_blocker.unblock(), default._nodb_cursor() as cursor:
            cursor.execute(f"CREATE DATABASE {name}")
    server = Server(**environment)
    server.database = default.settings_dict | {"NAME": name}
    yield server
    # SIGTERM must stop everything. Checking that here spares the run a second start.
    children = server.children()
    server.stop()
    assert server.process.returncode == 0
    eventually(lambda: all(map(has_ended, children)))
    if default.vendor != "sqlite":
        with django_db_blocker.unblock(), default._nodb_cursor() as cursor:
            cursor.execute(f"DROP DATABASE {name} WITH (FORCE)")


@dataclass
class Site:
    url: str
    workspace: Workspace


@pytest.fixture
def site(server, django_db_blocker):
    """A new workspace on the running site. Meanwhile the ORM talks to that site's database."""
    usual = connections["default"]
    connections["default"] = type(usual)(server.database)
    try:
        with django_db_blocker.unblock():
            yield Site(server.url, make_workspace())
            connections["default"].close()
    finally:
        connections["default"] = usual


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_SECONDS * 500)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_page(site, browser):
    """Opens a tab for a new member, or a visitor. A script error or a CSP violation fails the test."""
    contexts, errors = [], []

    def open_page(role=Role.OWNER, **options):
        contexts.append(context := browser.new_context(base_url=site.url, **options))
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        if role:
            page.user = make_member(site.workspace, role)
            cookie = client_for(page.user).cookies[settings.SESSION_COOKIE_NAME]
            context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": site.url}])
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(open_page):
    return open_page()
