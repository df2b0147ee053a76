"""`claudette compare`"""

import sys

import click

from claudette.analysis import Analyzer
from claudette.analysis.comparison import compare
from claudette.analysis.comparison.writing import write
from claudette.analysis.exports import printable, terminal
from claudette.commands.analyzer_options import with_analyzer


@click.command()
@click.argument("old")
@click.argument("new")
@click.option("--format", "format_name", type=click.Choice(["text", "json", "html"]), default="text")
@with_analyzer
def command(old: str, new: str, format_name: str, analyzer: Analyzer) -> None:
    """Show what changed between two versions of a contract, each a file or a web address.

    Exit codes: 0 done; 2 wrong call, pack or rules; 3 a version failed or was read in part.
    """
    comparison = compare(*analyzer.analyze_many([old, new]))
    click.echo(write(format_name, comparison, **terminal()), nl=False)
    if comparison.status != "analyzed":
        for notice in comparison.notices:
            click.echo(printable(notice), err=True)
        sys.exit(3)
