from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from claudette.operations.backups import DAMAGE, BackupError, load_and_migrate


class Command(BaseCommand):
    help = "Rewrites an earlier release's backup for this one. `restore` runs it; use that."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("old", type=Path)
        parser.add_argument("new", type=Path)

    def handle(self, *args: Any, old: Path, new: Path, **options: Any) -> None:
        if connection.introspection.table_names():
            raise CommandError("DATABASE_URL must name a database without tables.", returncode=2)
        try:
            load_and_migrate(old)
        except (*DAMAGE, BackupError) as error:
            raise CommandError(f"It may be damaged ({type(error).__name__}).", returncode=2) from error
        call_command("backup", new)
