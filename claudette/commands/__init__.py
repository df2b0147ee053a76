"""The `claudette` command. A subcommand is imported only when called, so start-up stays quick."""

import os
import sys
from importlib import import_module

import click

# Each is the `command` of the module with its name, and needs no database.
STANDALONE = {
    "analyze": "Find unfair clauses in files, folders or web pages.",
    "compare": "Show what changed between two versions of a contract.",
    "rules": "Check a rules file.",
    "data": "Fetch the public corpora.",
    "train": "Train a model.",
    "evaluate": "Run a published protocol.",
    "bench": "Time Claudette and its peers.",
}
# The commonest Django management commands; any other name also goes to Django.
SITE = {
    "serve": "Run the site and a worker.",
    "login-link": "Print a one-time sign-in link for the owner.",
    "apikey": "Create API keys.",
    "backup": "Save everything stored to a file.",
    "restore": "Load a backup into an empty database.",
    "help": "List the other commands for running a site.",
}


def main() -> None:
    name, *arguments = sys.argv[1:] or ["--help"]
    if name in STANDALONE:
        import_module(f"{__name__}.{name}").command(arguments, prog_name=f"claudette {name}")
    elif name in ("-h", "--help"):
        click.echo("Usage: claudette COMMAND [OPTIONS]\n")
        for command, summary in (STANDALONE | SITE).items():
            click.echo(f"  {command:<12}{summary}")
    elif name == "--version":
        from importlib.metadata import version

        click.echo(version("claudette-tos"))
    else:
        _run_site_command(name, arguments)


def _run_site_command(name: str, arguments: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "claudette.settings"
    import django
    from django.core.management import execute_from_command_line, get_commands

    django.setup()
    django_name = name.replace("-", "_")
    if django_name not in (*get_commands(), "help"):
        click.echo(f"There is no command {name!r}. `claudette --help` lists them.", err=True)
        sys.exit(2)
    execute_from_command_line(["claudette", django_name, *arguments])
