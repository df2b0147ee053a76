"""The whole site in one file, which either kind of database can take back.

The file is a ZIP: a manifest, and for each table its rows as JSON Lines. Django's own `dumpdata` reads no
snapshot and rounds times to the millisecond, and `loaddata` saves row by row.
"""

import os
import subprocess
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from io import BufferedReader
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
from django.apps import apps
from django.apps.registry import Apps
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import BinaryField, Model

from claudette.documents.bulk import insert_rows
from claudette.home import home

MANIFEST = "manifest.json"
DAMAGE = (BadZipFile, EOFError, KeyError, ValueError, ValidationError, zlib.error)
CHUNK_BYTES = 4_000_000
# `migrate` fills the first two, and the others only matter to the processes now running.
LEFT_OUT = {
    "contenttypes.ContentType",
    "auth.Permission",
    "sessions.Session",
    "leases.Worker",
    "accounts.Allowance",
    "accounts.SentForm",
}


class BackupError(Exception):
    """The message says what is wrong."""


@dataclass
class Manifest:
    release: str
    migrations: list[str]
    rows: dict[str, int]


def write_backup(file: IO[bytes]) -> Manifest:
    """Of one moment, while the site goes on working."""
    with _snapshot(), ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        manifest = Manifest(version("claudette-tos"), _migrations(), {})
        for model in _models(apps):
            with archive.open(_member(model), "w", force_zip64=True) as table:
                manifest.rows[model._meta.label] = _write_table(model, table)
        archive.writestr(MANIFEST, msgspec.json.encode(manifest))
    return manifest


def restore_backup(path: Path) -> Manifest:
    """Replaces everything in the database, or else nothing."""
    with ZipFile(path) as archive:
        manifest = _manifest(archive)
        if manifest.migrations == _migrations():
            return _load(archive, apps)
    if not set(manifest.migrations) < set(_migrations()):
        raise BackupError(f"The backup is from a later release ({manifest.release}). Upgrade first.")
    # Migrations cannot be undone, so an earlier release's rows go through them in a scratch database.
    with TemporaryDirectory(dir=home(), prefix="restoring-") as scratch:
        upgraded = Path(scratch) / "upgraded.zip"
        upgrade = subprocess.run(
            [sys.executable, "-P", "-m", "claudette", "upgrade-backup", path, upgraded],
            env=os.environ | {"DATABASE_URL": f"sqlite:///{quote(scratch)}/scratch.sqlite3"},
            capture_output=True,
            text=True,
        )
        if upgrade.returncode:
            cause = upgrade.stderr.strip().rpartition("\n")[2].removeprefix("CommandError: ")
            raise BackupError(f"The backup could not be upgraded. {cause}")
        return restore_backup(upgraded)


def load_and_migrate(path: Path) -> None:
    """Gives a database without tables those of the backup's release, fills them, and migrates."""
    with ZipFile(path) as archive:
        # They are sorted, so each app's last one stays.
        latest = dict(name.split(".") for name in _manifest(archive).migrations)
        _load(archive, MigrationExecutor(connection).migrate(list(latest.items())).apps)
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _manifest(archive: ZipFile) -> Manifest:
    return msgspec.json.decode(archive.read(MANIFEST), type=Manifest)


@transaction.atomic
def _load(archive: ZipFile, registry: Apps) -> Manifest:
    manifest, models = _manifest(archive), _models(registry)
    # A session left behind would sign its holder in as whoever now has that id.
    tables = [model._meta.db_table for model in (*models, registry.get_model("sessions.Session"))]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
    for model in models:
        with archive.open(_member(model)) as table:
            _read_table(model, table)
        if model._base_manager.count() != manifest.rows[model._meta.label]:
            raise BackupError(f"The backup is damaged: rows of {model._meta.label} are missing.")
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    return manifest


def _models(registry: Apps) -> list[type[Model]]:
    models = registry.get_models(include_auto_created=True)
    return [model for model in models if model._meta.label not in LEFT_OUT]


def _member(model: type[Model]) -> str:
    return f"{model._meta.db_table}.jsonl"


def _migrations() -> list[str]:
    return sorted(f"{app}.{name}" for app, name in MigrationRecorder(connection).applied_migrations())


def _write_table(model: type[Model], table: IO[bytes]) -> int:
    fields = model._meta.concrete_fields
    names = [field.attname for field in fields]
    holds_files = any(isinstance(field, BinaryField) for field in fields)
    table.write(msgspec.json.encode(names) + b"\n")
    count = 0
    for row in model._base_manager.order_by("pk").values_list(*names).iterator(20 if holds_files else 2_000):
        table.write(msgspec.json.encode(row) + b"\n")
        count += 1
    return count


def _read_table(model: type[Model], table: Any) -> None:
    lines = BufferedReader(table)
    names = msgspec.json.decode(lines.readline())
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    database = transaction.get_connection()  # the proxy would be looked up for each value
    while chunk := lines.readlines(CHUNK_BYTES):
        rows = (
            [
                field.get_db_prep_save(field.to_python(value), database)
                for field, value in zip(fields, row, strict=True)
            ]
            for row in map(msgspec.json.decode, chunk)
        )
        insert_rows(model, {}, names, rows)


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
