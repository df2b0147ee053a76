"""`claudette compare`"""

import sys

import click

from claudette.analysis import Analyzer
from claudette.analysis.comparison import compare
from claudette.analysis.comparison.writing import write
from claudette.analysis.exports import printable, terminal
from claudette.commands.analyzer_options import with_analyzer
from claudette.commands.common import language_option
from claudette.commands.failures import Exit
from claudette.translation import translator


@click.command()
@click.argument("old")
@click.argument("new")
@click.option("--format", "format_name", type=click.Choice(["text", "json", "html"]), default="text")
@language_option
@with_analyzer
def command(old: str, new: str, format_name: str, language: str, analyzer: Analyzer) -> None:
    """Show what changed between two versions of a contract, each a file or a web address.

    Exit codes: 0 done; 2 wrong call, pack or rules; 3 a version failed or was read in part; 4 no encoder.
    """
    comparison = compare(*analyzer.analyze_many([old, new]))
    click.echo(write(format_name, comparison, language=language, **terminal()), nl=False)
    if comparison.status != "analyzed":
        for notice in comparison.notices_in(translator(language)):
            click.echo(printable(notice), err=True)
        sys.exit(Exit.INCOMPLETE)
