from typing import Any

from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from claudette.accounts.links import issue
from claudette.accounts.models import Link
from claudette.accounts.workspaces import site_owner


class Command(BaseCommand):
    help = "Prints a one-time sign-in link for the site's owner, or for somebody else."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--email", help="the person to sign in")

    def handle(self, *args: Any, email: str | None, **options: Any) -> None:
        if Link._meta.db_table not in connection.introspection.table_names():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        user = User.objects.filter(username=email.strip().lower()).first() if email else site_owner()
        if user is None:
            raise CommandError(f"Nobody has the address {email}.", returncode=2)
        self.stdout.write(issue(Link.Purpose.SIGN_IN, user=user))
