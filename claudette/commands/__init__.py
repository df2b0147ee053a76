"""The `claudette` command. A subcommand is imported only when called, so start-up stays quick."""

import os
import sys
from importlib import import_module
from importlib.util import find_spec

import click

from claudette.commands.failures import CommandFailure, Exit, fail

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
NEED_TORCH = ("train", "evaluate", "bench")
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
    try:
        _run(name, arguments)
        sys.stdout.flush()
    except (Exception, KeyboardInterrupt) as error:
        fail(error)


def _run(name: str, arguments: list[str]) -> None:
    if name in STANDALONE:
        _run_standalone(name, arguments)
    elif name in ("-h", "--help"):
        click.echo("Usage: claudette COMMAND [OPTIONS]\n")
        for command, summary in (STANDALONE | SITE).items():
            click.echo(f"  {command:<12}{summary}")
    elif name == "--version":
        from importlib.metadata import version

        click.echo(version("claudette-tos"))
    else:
        _run_site_command(name, arguments)


def _run_standalone(name: str, arguments: list[str]) -> None:
    if name in NEED_TORCH and not all(map(find_spec, ("torch", "transformers", "onnx", "sklearn"))):
        from memnet.engines import INSTALL_EXTRA

        message = f"`claudette {name}` needs the torch extra. In a clone, run: {INSTALL_EXTRA}"
        raise CommandFailure(message, Exit.PART_MISSING)
    command, language = import_module(f"{__name__}.{name}").command, None
    # Not click's own main, which exits 1 on an interrupt or a closed pipe.
    try:
        with command.make_context(f"claudette {name}", arguments) as context:
            language = context.params.get("language")
            command.invoke(context)
    except click.exceptions.Exit as done:
        sys.exit(done.exit_code)
    except click.exceptions.NoArgsIsHelpError as usage:
        usage.show()
        sys.exit(Exit.WRONG_CALL)
    except Exception as error:
        fail(error, language)


def _run_site_command(name: str, arguments: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "claudette.settings"
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line, get_commands
    from django.db import Error

    try:
        django.setup()
    except (ImproperlyConfigured, ValueError) as error:
        raise click.UsageError(f"A setting is wrong: {error}") from error
    django_name = name.replace("-", "_")
    if django_name not in (*get_commands(), "help"):
        raise click.UsageError(f"There is no command {name!r}. `claudette --help` lists them.")
    try:
        execute_from_command_line(["claudette", django_name, *arguments])
    except Error as error:
        advice = "Check DATABASE_URL and CLAUDETTE_HOME, and that `claudette migrate` has run."
        raise CommandFailure(f"The database cannot be used. {advice} {error}", Exit.DATABASE) from error
