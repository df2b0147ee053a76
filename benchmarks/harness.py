"""What the scripts share: a stopwatch, table rows, and a site to throw away.

Importing it also lets a script use the tests' factories.
"""

import argparse
import atexit
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import django

sys.path.append(str(Path(__file__).parents[1]))


def seconds(action: Callable[..., object], *arguments: object, clock=time.perf_counter) -> float:
    started = clock()
    action(*arguments)
    return clock() - started


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: object) -> None:
    row(*cells)
    row(*["---"] * len(cells))


def real_documents(description: str, part: str) -> Path:
    """One part of the folder of real contracts that the command line names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("documents", nargs="?", type=Path, default=os.environ.get("CLAUDETTE_DOCUMENTS"))
    if (documents := parser.parse_args().documents) is None or not any(documents.glob(f"{part}/*")):
        parser.error(f"Give the folder that holds {part}/, here or in CLAUDETTE_DOCUMENTS.")
    return documents / part


def scratch_site(*, any_database: bool = False) -> Path:
    """Sets Django up in a new data folder, away from any real site. Call it before importing models.

    With `any_database`, DATABASE_URL stays, and all work must be done within `scratch_database`.
    """
    atexit.register(shutil.rmtree, home := tempfile.mkdtemp(), ignore_errors=True)
    os.environ |= {"CLAUDETTE_HOME": home, "DJANGO_SETTINGS_MODULE": "claudette.settings"}
    os.environ |= {"CELERY_BROKER_URL": "", "CLAUDETTE_URL": ""}
    if not any_database:
        os.environ["DATABASE_URL"] = ""
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs an event loop in this thread
    django.setup()
    return Path(home)


@contextmanager
def scratch_database(name: str, keep: bool = False) -> Iterator[None]:
    """Beside the one that DATABASE_URL names, or on SQLite."""
    from django.db import connection

    usual, in_home = connection.settings_dict["NAME"], f"{os.environ['CLAUDETTE_HOME']}/{name}"
    connection.settings_dict["TEST"]["NAME"] = in_home if connection.vendor == "sqlite" else name
    connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False, keepdb=keep)
    try:
        yield
    finally:
        connection.creation.destroy_test_db(usual, verbosity=0, keepdb=keep)
