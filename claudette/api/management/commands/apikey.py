from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from claudette.accounts.workspaces import workspace_named
from claudette.api.keys import create_key
from claudette.api.models import ApiKey, Scope

BY = "command line"


class Command(BaseCommand):
    help = "Creates, lists and revokes API keys."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="print a new key, and nothing else")
        create.add_argument("--workspace", required=True, help="created if need be")
        create.add_argument("--name", default="Command line", help="to tell the key by")
        create.add_argument("--scopes", nargs="+", choices=Scope.values, default=Scope.values)
        actions.add_parser("list", help="list the keys in use")
        actions.add_parser("revoke", help="end a key").add_argument("prefix", help="as `list` shows it")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        if ApiKey._meta.db_table not in connection.introspection.table_names():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        keys = ApiKey.objects.filter(revoked_at=None).select_related("workspace").order_by("pk")
        if action == "create":
            workspace = workspace_named(_name(options, "workspace"))
            self.stdout.write(create_key(workspace, _name(options, "name"), options["scopes"], BY))
        elif action == "list":
            for key in keys:
                self.stdout.write("\t".join([key.prefix, key.workspace.name, key.name, ",".join(key.scopes)]))
        elif named := keys.filter(prefix=options["prefix"][:12]).first():
            named.revoke(BY)
        else:
            raise CommandError(
                "No key in use starts like that. `claudette apikey list` shows them.", returncode=2
            )


def _name(options: dict[str, Any], option: str) -> str:
    name = " ".join(options[option].split())
    if not 0 < len(name) <= 100 or not name.isprintable():
        raise CommandError(f"--{option} must have 1 to 100 printable characters.", returncode=2)
    return name
