from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import Error

from claudette.accounts.models import Workspace
from claudette.leases.models import Worker
from claudette.operations.backups import DAMAGE, BackupError, restore_backup


class Command(BaseCommand):
    help = "Fills the database from a backup, which may come from SQLite or PostgreSQL. Stop the site first."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="discard what the database holds now")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        try:
            file.stat()
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
            if Worker.alive().exists():
                raise BackupError("Workers are using this database. Stop the site and its workers first.")
            if Workspace.objects.exists() and not replace:
                raise BackupError("The database is not empty. To discard what it holds, add --replace.")
            manifest = restore_backup(file)
        except OSError as error:
            raise _refusal(f"{file} could not be read: {error.strerror}.") from error
        except DAMAGE as error:
            raise _refusal(f"{file} is damaged, or was not written by `claudette backup`.") from error
        except (BackupError, Error) as error:
            raise _refusal(str(error)) from error
        self.stdout.write(f"Restored {file}. Documents: {manifest.rows['documents.Document']:,}.")


def _refusal(cause: str) -> CommandError:
    return CommandError(f"{cause} Nothing was restored.", returncode=2)
