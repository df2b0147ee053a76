from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from claudette.home import whole_file
from claudette.operations.backups import write_backup


class Command(BaseCommand):
    help = "Writes everything on the site to one new file. The site may keep running."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file.exists():
            raise CommandError(f"{file} exists already. Choose another name.", returncode=2)
        try:
            with whole_file(file, mode=0o600) as draft:
                manifest = write_backup(draft)
        except OSError as error:
            raise CommandError(f"{file} could not be written: {error.strerror}.", returncode=5) from error
        self.stdout.write(f"Wrote {file}. Documents: {manifest.rows['documents.Document']:,}.")
